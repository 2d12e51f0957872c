// A kernel that spins, in a program that takes signals by sigwait() and ends at the first.
// The first block and the first warp of the second have exited.
#include <csignal>
#include <cstdio>
#include <thread>
#include <unistd.h>

__global__ void spin(volatile int *flags) {
  if (blockIdx.x == 0 || threadIdx.x < 32) return;
  while (flags[0] == 0) // @wait
    flags[1] = 1;
}

int main() {
  static sigset_t set;
  volatile int *flags;
  setvbuf(stdout, nullptr, _IONBF, 0);
  sigaddset(&set, SIGINT);
  sigaddset(&set, SIGCONT);
  sigprocmask(SIG_BLOCK, &set, nullptr);
  std::thread([] {
    int number;
    sigwait(&set, &number);
    printf("got signal %d\n", number);
    _exit(3);
  }).detach();

  cudaHostAlloc((void **)&flags, 2 * sizeof(int), cudaHostAllocMapped);
  flags[0] = flags[1] = 0;
  spin<<<2, 64>>>(flags);
  while (flags[1] == 0 && cudaStreamQuery(0) == cudaErrorNotReady) { }
  puts("ready");
  return cudaDeviceSynchronize(); // @synchronize
}
