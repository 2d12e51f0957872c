// Kernels whose threads wait, one for each way in which the program counter misleads.
// Run: ./hangs SCENE      Dumps refer to this file by line number: add to its end only.
#include <cooperative_groups.h>
#include <cstring>
#include <cub/block/block_reduce.cuh>
#include <cuda/atomic>
#include <cuda/barrier>

namespace cg = cooperative_groups;

// The barrier wants one thread more than the block has.
__global__ void library_barrier(volatile int *flag) {
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  if (threadIdx.x == 0)
    init(&barrier, blockDim.x + 1);
  __syncthreads();
  if (threadIdx.x < 32) {
    barrier.arrive_and_wait(); // @first_wait
    flag[1] = 1;
  } else {
    flag[2] = 2;
    barrier.wait(barrier.arrive()); // @second_wait
    flag[3] = 3;
  }
}

// One thread polls. The rest of its warp waits for it, and the other warps at the barrier.
__global__ void leader(volatile int *flag) {
  if (threadIdx.x == 0)
    while (*flag == 0) {} // @leader_spin
  __syncthreads(); // @leader_barrier
  flag[1] = 1;
}

// Warp 1 gets stuck between the two barriers, in the third turn.
__global__ void tiles(volatile int *flag, int turns) {
  for (int turn = 0; turn < turns; turn++) {
    flag[1] = turn;
    __syncthreads();
    if (threadIdx.x / 32 == 1 && turn == 2)
      while (*flag == 0) {} // @tiles_spin
    __syncthreads(); // @tiles_barrier
  }
  flag[2] = 1;
}

// The same with one barrier, which the others might as well have passed.
__global__ void rounds(volatile int *flag, int turns) {
  for (int turn = 0; turn < turns; turn++) {
    if (threadIdx.x / 32 == 1 && turn == 2)
      while (*flag == 0) {} // @rounds_spin
    __syncthreads(); // @rounds_barrier
    flag[1] = turn;
  }
}

__device__ __noinline__ void meet(volatile int *flag) {
  flag[1] = 1;
  __syncthreads(); // @meet_barrier
}

__global__ void callee(volatile int *flag) {
  meet(flag);
  if (threadIdx.x / 32 == 1)
    while (*flag == 0) {} // @callee_spin
  meet(flag); // @callee_call
  flag[2] = 1;
}

// Block 0 waits in cooperative groups, block 1 in CUB, and block 2 at a barrier that counts.
__global__ void collectives(volatile int *flag) {
  __shared__ cub::BlockReduce<int, 96>::TempStorage storage;
  int value = threadIdx.x;
  if (threadIdx.x / 32 == 1)
    while (*flag == 0) {} // @collectives_spin
  if (blockIdx.x == 0) {
    cg::this_thread_block().sync(); // @group_sync
    flag[1] = value;
  } else if (blockIdx.x == 1) {
    value = cub::BlockReduce<int, 96>(storage).Sum(value); // @block_reduce
    flag[2] = value;
  } else {
    value = __syncthreads_count(value > 5); // @count
    flag[3] = value;
  }
}

// Warps 0 and 1 meet at barrier 1 and go on. Warp 2 waits at barrier 2 for warp 3, which polls.
__global__ void pairs(volatile int *flag) {
  if (threadIdx.x < 64) {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    while (flag[1] == 0) {} // @pairs_passed
  } else {
    if (threadIdx.x >= 96)
      while (*flag == 0) {} // @pairs_spin
    asm volatile("bar.sync 2, 64;" ::: "memory"); // @pairs_barrier
    flag[2] = 1;
  }
}

// All have passed the barrier, and poll right behind it.
__global__ void passed(volatile int *flag) {
  flag[1] = 0;
  __syncthreads();
  while (*flag == 0) {} // @passed_spin
}

// Lanes 0 to 7 poll. Lanes 8 to 15 wait at the end of the inner "if", the others of the outer.
__global__ void nested(volatile int *flag) {
  if (threadIdx.x < 16) {
    if (threadIdx.x >= 8)
      flag[1] = 1;
    else
      while (*flag == 0) {} // @nested_spin
  } else {
    flag[2] = 2; // @nested_else
  }
  flag[3] = 3; // @nested_after
}

__global__ void wild_atomic(int *counter) {
  cuda::atomic_ref<int, cuda::thread_scope_device> wild(counter[(threadIdx.x == 5) * (1L << 36)]);
  counter[1] = wild.fetch_add(1); // @wild_atomic
  counter[2] = 2;
}

int main(int argc, char **argv) {
  auto is = [&](const char *scene) { return argc > 1 && !strcmp(argv[1], scene); };
  int *flag;
  cudaMalloc(&flag, 64);
  cudaMemset(flag, 0, 64);

  if (is("library")) library_barrier<<<1, 96>>>(flag);
  if (is("leader")) leader<<<1, 96>>>(flag);
  if (is("tiles")) tiles<<<1, 96>>>(flag, 4);
  if (is("rounds")) rounds<<<1, 96>>>(flag, 4);
  if (is("callee")) callee<<<1, 96>>>(flag);
  if (is("collectives")) collectives<<<3, 96>>>(flag);
  if (is("pairs")) pairs<<<1, 128>>>(flag);
  if (is("passed")) passed<<<1, 96>>>(flag);
  if (is("nested")) nested<<<1, 32>>>(flag);
  if (is("atomic")) wild_atomic<<<1, 32>>>(flag);
  return cudaDeviceSynchronize();
}
