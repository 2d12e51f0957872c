// A kernel that spins until the host has read a line: something to attach to.
#include <cstdio>
#include <sys/prctl.h>

__global__ void wait_for_host(volatile int *flags) {
  int mark = threadIdx.x * 3;
  flags[1] = 1;
  while (flags[0] == 0) { } // @wait
  flags[2 + threadIdx.x] = mark;
}

int main() {
  volatile int *flags;
  prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  setvbuf(stdout, nullptr, _IONBF, 0);
  cudaHostAlloc((void **)&flags, 64 * sizeof(int), cudaHostAllocMapped);
  flags[0] = flags[1] = 0;
  wait_for_host<<<1, 32>>>(flags);
  while (flags[1] == 0 && cudaStreamQuery(0) == cudaErrorNotReady) { }
  puts("ready");
  getchar();
  flags[0] = 1;
  cudaError_t status = cudaDeviceSynchronize();
  printf("%d %s\n", flags[2 + 7], cudaGetErrorString(status));
  return 0;
}
