// Wide characters and numbers, and a namesake of a vector type, in device code.
namespace own {
struct float2 {
  double x, y;
};
struct half {
  int i;
};
} // namespace own

struct B {
  int b = 1;
  __device__ virtual int get() { return b; }
};
struct D : B {
  int d = 2;
  __device__ int get() override { return d; }
};

__global__ void widen(const wchar_t *text, own::float2 *points, own::half *halves, __int128 *out) {
  __shared__ char16_t units[3];
  units[0] = u'é', units[1] = u'世', units[2] = 0;
  wchar_t letter = text[1];
  __int128 large = -((__int128)1 << 100) + threadIdx.x;
  D object;
  B *base = &object;
  out[threadIdx.x] = large;
  out[32] = large + letter + units[1] + base->get() + halves->i + (int)points->x; // @kernel
}

template <typename T> T *upload(const T *source, int count) {
  T *copy;
  cudaMalloc(&copy, count * sizeof(T));
  cudaMemcpy(copy, source, count * sizeof(T), cudaMemcpyHostToDevice);
  return copy;
}

int main() {
  own::float2 points[] = {{1.5, 2.5}, {3.5, 4.5}};
  own::half halves[] = {{7}, {-8}};
  __int128 zeros[33] = {};
  wchar_t *gpu_text = upload(L"a世", 3);
  own::float2 *gpu_points = upload(points, 2);
  own::half *gpu_halves = upload(halves, 2);
  widen<<<1, 32>>>(gpu_text, gpu_points, gpu_halves, upload(zeros, 33)); // @host
  return cudaDeviceSynchronize();
}
