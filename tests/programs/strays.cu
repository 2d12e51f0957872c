// Jobs in which one rank differs from the rest. The argument is the scene, and RANK the rank.
// Dumps refer to this file by line number: add to its end only.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <unistd.h>

__global__ void wait_for(volatile int *flag) {
  while (flag[0] == 0) {} // @wait_for
}

// One wait, spread over several lines.
__global__ void back_off(volatile int *flag) {
  unsigned pause = 8;
  for (;;) {
    int seen = flag[0]; // @back_off
    if (seen != 0)
      break;
    __nanosleep(pause);
    if (pause < 64)
      pause *= 2;
  }
}

// These loops also store, so they are not plain waits.
__global__ void count_turns(volatile int *flag, volatile int *turns, int rank) {
  if (rank == 2)
    while (flag[1] == 0) { // @stray_count
      turns[32 + threadIdx.x] += 2;
      turns[96 + threadIdx.x] ^= 2;
    }
  else
    while (flag[0] == 0) { // @count
      turns[threadIdx.x] += 1;
      turns[64 + threadIdx.x] ^= 1;
      turns[128 + threadIdx.x] -= 3;
    }
}

__global__ void receive(volatile int *flag, int rank) {
  if (rank == 2)
    while (flag[3] == 0) {} // @stray_receive
  else
    while (flag[2] == 0) {} // @receive
}

// One thread of each block polls, and the others wait for it.
__global__ void gather(volatile int *flag, int *out, int rank) {
  if (threadIdx.x == 0)
    while (flag[0] == 0) {} // @gather
  __syncthreads(); // @gathered
  out[threadIdx.x] = rank;
}

__global__ void step(int *data, long offset) {
  data[offset + threadIdx.x] += 1; // @step
}

__global__ void rescale(int *data) {
  data[threadIdx.x] /= 2;
}

int main(int argc, char **argv) {
  auto is = [&](const char *scene) { return argc > 1 && !strcmp(argv[1], scene); };
  int rank = atoi(getenv("RANK")), *flag, *data;
  cudaStream_t streams[2];
  cudaMalloc(&flag, 1024);
  cudaMalloc(&data, 4096);
  cudaMemset(flag, 0, 1024);
  for (cudaStream_t &stream : streams)
    cudaStreamCreate(&stream);

  if (is("grid")) wait_for<<<rank == 4 ? 3 : 2, 64>>>(flag);
  if (is("loop")) back_off<<<1, 32>>>(flag);
  if (is("count")) count_turns<<<1, 32>>>(flag, data, rank);
  if (is("wide")) gather<<<64, 128>>>(flag, data, rank);
  if (is("fault") && rank == 1) step<<<1, 32>>>(data, 1l << 36);
  if (is("fault") && rank != 1) wait_for<<<1, 32>>>(flag);
  if (is("cooperative")) {
    void *arguments[] = {&flag};
    cudaLaunchCooperativeKernel((void *)wait_for, rank == 2 ? 3 : 2, 32, arguments);
  }
  if (is("pair")) {
    // Loading a kernel would wait for the one that hangs.
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, receive);
    wait_for<<<1, 32, 0, streams[0]>>>(flag);
    receive<<<1, 32, 0, streams[1]>>>(flag, rank);
  }
  if (is("launches")) {
    for (int turn = 0; turn < 5; turn++) {
      if (turn == 3 && rank == 1)
        rescale<<<1, 32>>>(data); // @launch_rescale
      step<<<1, 32>>>(data, 0); // @launch_step
    }
    wait_for<<<1, 32>>>(flag); // @launch_wait
  }
  printf("launched\n");
  fflush(stdout);
  printf("%s\n", cudaGetErrorString(cudaDeviceSynchronize())); // @synchronize
}
