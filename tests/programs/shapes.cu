// Launches of awkward shapes: partial warps, three dimensions, and two kernels at once.
// Build: nvcc -g -G -arch=native shapes.cu -o shapes      Run: ./shapes SCENE
// A comment of the form @name marks a line on which to put a breakpoint.
#include <cstdio>
#include <cstring>

__device__ unsigned arrivals;
__device__ volatile int released;

// Returns once `count` threads have come here, so that a stop finds all their blocks resident.
__device__ void meet(unsigned count) {
  atomicAdd(&arrivals, 1);
  while (*(volatile unsigned *)&arrivals < count) {
  }
  __nanosleep(1000000);
  __syncthreads();
}

// Two blocks of 40 threads: warp 1 has eight lanes. Thread 3 has left by the marked line.
__global__ void partial(int *out) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 3)
    return;
  meet(2 * 39);
  out[index] = index; // @partial
}

// 2 x 2 x 2 blocks of 4 x 3 x 5 threads. Block (1,0,1) has finished by the marked line.
__global__ void cube(int *out) {
  int flat = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  if (block == 5)
    return;
  meet(7 * 60);
  out[block * 60 + flat] = flat; // @cube
}

// Two blocks of 64 threads, which wait for `worker`.
__global__ void waiter() {
  meet(2 * 64 + 3 * 32);
  while (!released) {} // @waiter
}

// Three blocks of 32 threads.
__global__ void worker(int *out) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  meet(2 * 64 + 3 * 32);
  __nanosleep(1000000);
  __syncthreads();
  out[index] = index; // @worker
  released = 1;
}

static void launch_pair(int *out) {
  cudaStream_t first, second;
  cudaFuncAttributes attributes;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  // A kernel that is loaded on first use would wait for the other one to end.
  cudaFuncGetAttributes(&attributes, worker);
  waiter<<<2, 64, 0, first>>>();
  worker<<<3, 32, 0, second>>>(out);
}

int main(int argc, char **argv) {
  const char *scene = argc > 1 ? argv[1] : "partial";
  int *out;
  cudaMalloc(&out, 4096);

  if (!strcmp(scene, "partial")) partial<<<2, 40>>>(out);
  if (!strcmp(scene, "cube")) cube<<<dim3(2, 2, 2), dim3(4, 3, 5)>>>(out);
  if (!strcmp(scene, "pair")) launch_pair(out);

  cudaError_t status = cudaDeviceSynchronize();
  printf("%s: %s\n", scene, cudaGetErrorString(status));
  return status != cudaSuccess;
}
