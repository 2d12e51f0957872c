// What becomes of a CUDA program that nobody watches. One scene an argument.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <unistd.h>

__device__ unsigned long long now() {
  unsigned long long nanoseconds;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
  return nanoseconds;
}

__global__ void work(int *out, int milliseconds) {
  __shared__ volatile int tile[32];
  tile[threadIdx.x] = 7 * threadIdx.x;
  for (auto end = now() + 1000000ull * milliseconds; now() < end;) {} // @work
  out[threadIdx.x] += tile[31 - threadIdx.x]; // @store
}

int main(int argc, char **argv) {
  auto is = [&](const char *scene) { return !strcmp(argv[1], scene); };
  int seconds = argc > 2 ? atoi(argv[2]) : 0, *out, first = 0;
  cudaMalloc(&out, 32 * sizeof(int));
  cudaMemset(out, 0, 32 * sizeof(int));
  work<<<1, 32>>>(out, 0);
  cudaDeviceSynchronize();
  puts("started");
  fflush(stdout);

  if (is("long")) work<<<1, 32>>>(out, 1000 * seconds);
  if (is("fault")) work<<<1, 32>>>(nullptr, 0); // @launch_fault
  if (is("host-crash")) {
    work<<<1, 32>>>(out, 1000 * seconds);
    usleep(100000);
    *(volatile int *)nullptr = 1; // @host_crash
  }
  // The host runs far ahead of the GPU, and then waits for it.
  for (int i = 0; is("queue") && i < 10 * seconds; i++)
    work<<<1, 32>>>(out, 100);
  for (int i = 0; is("steps") && i < 10 * seconds; i++) {
    work<<<1, 32>>>(out, 100);
    cudaDeviceSynchronize();
  }
  for (int i = 0; is("launches") && i < 100000 * seconds; i++)
    work<<<1, 32>>>(out, 0);
  cudaError_t error = cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost); // @wait
  printf("%s, %d\n", cudaGetErrorName(error), first);
  return error == cudaSuccess ? 0 : 1;
}
