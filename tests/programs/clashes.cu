// Types and namespaces that are called as the debugger calls the address spaces. Thrust has a
// namespace `generic`, and libcu++ has the structs `shared` and `global`.
namespace generic {
__device__ int twice(int x) { return 2 * x; }
}
struct shared { int a, b; };
struct local { int c; };
struct global { int d; };

__device__ __noinline__ int add(shared *near, local *own, global *far) {
  int sum = near->b + own->c + far->d; // @add
  return generic::twice(sum);
}

__global__ void clash(global *out) {
  __shared__ shared pairs[32];
  local mine = {100 + (int)threadIdx.x};
  pairs[threadIdx.x] = {1, 10 * (int)threadIdx.x};
  out[threadIdx.x].d = 1000 + threadIdx.x;
  out[threadIdx.x].d = add(&pairs[threadIdx.x], &mine, out + threadIdx.x);
}

int main() {
  global *out;
  cudaMalloc(&out, 32 * sizeof *out);
  clash<<<1, 32>>>(out);
  return cudaDeviceSynchronize();
}
