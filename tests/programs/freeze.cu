// Kernels whose calls, loops and barriers make it hard to step one warp alone.
#include <cstdio>
#include <cstring>

__device__ __noinline__ int twice(int x) { return 2 * x; }

__device__ __forceinline__ int thrice(int x) {
  int y = 3 * x; // @inlined
  return y;
}

__device__ __noinline__ void meet(int *slot) {
  *slot += 1;
  __syncthreads(); // @meet
  *slot += 1;
}

__global__ void calls(int *out) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  int total = 0;        // @calls
  total += twice(7);    // @twice
  total += thrice(index); // @thrice
  if (index == 0)       // @if
    printf("first\n");  // @printf
  float root = sqrtf(index); // @library
  meet(out + index);    // @call_meet
  out[index] += total + (int)root; // @after_meet
}

__global__ void rounds(int *out) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  int total = 0; // @rounds
  for (int round = 0; round < 3; round++) {
    total += round + index; // @round
    __syncthreads();
  }
  out[index] = total; // @store
} // @end

__global__ void forever(volatile int *flag) {
  int turns = 0; // @forever
  while (*flag == 0)
    turns++;
}

int main(int argc, char **argv) {
  const char *scene = argc > 1 ? argv[1] : "";
  int *out; // @main
  cudaMalloc(&out, 4096);
  cudaMemset(out, 0, 4096);
  if (!strcmp(scene, "calls")) calls<<<2, 64>>>(out);
  if (!strcmp(scene, "rounds")) rounds<<<2, 64>>>(out);
  if (!strcmp(scene, "forever")) forever<<<2, 64>>>(out);
  cudaDeviceSynchronize();
  return 0; // @done
}
