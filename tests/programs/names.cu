// Names that device code finds in a base class or a namespace, each with a global namesake.
__device__ int id = -1;
__device__ int level = -2;

struct Base {
  int id;
  float *data;
};

struct Derived : Base {
  int own;
  __device__ __noinline__ float sum() const {
    return id + data[1] + own; // @method
  }
};

namespace outer {
__device__ int level = 3;
__constant__ float2 origin = {1.5f, 2.5f};

namespace inner {
__device__ float numbers[3] = {0.5f, 1.5f, 2.5f};

__global__ void names(float *out) {
  __shared__ float tile[32];
  float *cursor = tile + threadIdx.x;
  *cursor = numbers[threadIdx.x % 3];
  Derived thing;
  thing.id = 7;
  thing.data = numbers;
  thing.own = 20;
  out[threadIdx.x] = thing.sum() + level + origin.y + ::id + ::level;
  out[threadIdx.x] += *cursor;
}
} // namespace inner
} // namespace outer

int main() {
  float *out;
  cudaMalloc(&out, 32 * sizeof *out);
  outer::inner::names<<<1, 32>>>(out);
  return cudaDeviceSynchronize() != cudaSuccess;
}
