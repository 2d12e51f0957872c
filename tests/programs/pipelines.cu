// Kernels that hang as warp-specialised and cooperative code does. They need sm_90 and CUTLASS.
// Run: ./pipelines SCENE      Dumps refer to this file by line number: add to its end only.
#include <cooperative_groups.h>
#include <cstring>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/ptx>
#include <cutlass/pipeline/pipeline.hpp>

#pragma nv_diag_suppress static_var_with_dynamic_init
namespace cg = cooperative_groups;
using Barrier = cuda::barrier<cuda::thread_scope_block>;
using Pipeline = cutlass::PipelineTmaAsync<3>;

struct Stages {
  alignas(128) float tiles[3][256];
  Pipeline::SharedStorage barriers;
};

// Warp 0 loads eight tiles through three stages, and a warp group of 128 threads uses them. In the
// block `faulty` the fifth load, which goes to stage 1, brings 768 of its 1,024 bytes. The other
// blocks hang too, as their consumers want a ninth tile, from stage 2.
__global__ void staged(const float *in, float *out, int tiles, int faulty) {
  extern __shared__ __align__(128) char memory[];
  Stages &stages = *reinterpret_cast<Stages *>(memory);
  Pipeline::Params params;
  params.transaction_bytes = 1024;
  params.role = threadIdx.x < 128 ? Pipeline::ThreadCategory::Producer
                                  : Pipeline::ThreadCategory::Consumer;
  params.is_leader = threadIdx.x == 0;
  params.num_consumers = 128;
  Pipeline pipeline(stages.barriers, params, cute::Shape<cute::_1, cute::_1, cute::_1>());
  __syncthreads();

  if (threadIdx.x == 0) {
    auto state = cutlass::make_producer_start_state<Pipeline>();
    for (int tile = 0; tile < tiles; tile++, ++state) {
      pipeline.producer_acquire(state); // @acquire
      cuda::ptx::cp_async_bulk(cuda::ptx::space_cluster, cuda::ptx::space_global,
                               stages.tiles[state.index()], in + 256 * tile,
                               blockIdx.x == faulty && tile == 4 ? 768 : 1024,
                               pipeline.producer_get_barrier(state));
    }
  } else if (threadIdx.x >= 128) {
    Pipeline::PipelineState state;
    for (int tile = 0; tile <= tiles; tile++, ++state) {
      pipeline.consumer_wait(state); // @consume
      out[threadIdx.x] += stages.tiles[state.index()][threadIdx.x];
      pipeline.consumer_release(state);
    }
  }
}

// The barrier counts all 128 threads, and those from `n` on have returned.
__global__ void early_return(float *out, int n) {
  __shared__ Barrier done;
  if (threadIdx.x == 0)
    init(&done, blockDim.x);
  __syncthreads();
  if (threadIdx.x >= n)
    return;
  out[threadIdx.x] = 1;
  done.arrive_and_wait(); // @early_return
  out[threadIdx.x] += out[n - 1 - threadIdx.x];
}

// Two buffers between a warp that fills and two that drain. In the fourth turn, which uses buffer
// 1, the last warp does not hand it back. The filler then waits in the sixth turn, as do the rest.
__global__ void buffers(float *out, int turns) {
  __shared__ Barrier filled[2], drained[2];
  __shared__ float buffer[2][32];
  if (threadIdx.x < 2) {
    init(&filled[threadIdx.x], 96);
    init(&drained[threadIdx.x], 96);
  }
  __syncthreads();
  for (int turn = 0; turn < turns; turn++) {
    if (threadIdx.x < 32) {
      if (turn >= 2)
        drained[turn % 2].arrive_and_wait(); // @wait_drained
      buffer[turn % 2][threadIdx.x] = turn;
      (void)filled[turn % 2].arrive();
    } else {
      filled[turn % 2].arrive_and_wait(); // @wait_filled
      out[threadIdx.x] += buffer[turn % 2][threadIdx.x % 32];
      if (turn != 3 || threadIdx.x < 64)
        (void)drained[turn % 2].arrive();
    }
  }
}

// In each cluster of two, warp 1 of the second block polls, and the rest wait for it.
__global__ void __cluster_dims__(2, 1, 1) across(volatile int *flag) {
  cg::cluster_group cluster = cg::this_cluster();
  if (cluster.block_rank() == 1 && threadIdx.x >= 32)
    while (*flag == 0) {} // @across_spin
  cluster.sync(); // @across_sync
  flag[1] = 1;
}

// Each block's barrier wants the 64 threads of the other block. Only 48 of block 1 arrive, so block
// 0 waits. Block 1 gets through, and waits for it at the cluster's barrier.
__global__ void __cluster_dims__(2, 1, 1) neighbours(int *out) {
  __shared__ uint64_t ready;
  cg::cluster_group cluster = cg::this_cluster();
  if (threadIdx.x == 0)
    cuda::ptx::mbarrier_init(&ready, 64);
  cluster.sync();
  if (cluster.block_rank() == 0 || threadIdx.x < 48)
    cuda::ptx::mbarrier_arrive(cuda::ptx::sem_release, cuda::ptx::scope_cluster,
                               cuda::ptx::space_cluster,
                               cluster.map_shared_rank(&ready, cluster.block_rank() ^ 1));
  while (!cuda::ptx::mbarrier_try_wait_parity(&ready, 0)) {} // @neighbours_wait
  out[threadIdx.x] = 1;
  cluster.sync(); // @neighbours_sync
}

// Of four blocks of 64 threads, block 2 returns before the second barrier of the grid.
__global__ void whole_grid(int *out, int absent) {
  cg::grid_group grid = cg::this_grid();
  grid.sync();
  if (blockIdx.x == absent)
    return;
  out[threadIdx.x] = 1;
  grid.sync(); // @grid_sync
  out[threadIdx.x] = 2;
}

// Lanes 0 to 7 poll, lanes 8 to 23 wait for them, and lanes 24 to 31 have returned.
__global__ void lanes(volatile int *flag, unsigned mask) {
  if (threadIdx.x >= 24)
    return;
  if (threadIdx.x < 8) {
    while (*flag == 0) {} // @lanes_spin
    __syncwarp(mask);
  } else {
    flag[1] = 1;
    __syncwarp(mask); // @lanes_sync
    flag[2] = 2;
  }
}

// The two halves of a warp name each other, with different masks.
__global__ void masks(volatile int *flag, unsigned first, unsigned second) {
  if (threadIdx.x < 16) {
    flag[1] = 1;
    __syncwarp(first); // @masks_first
    flag[2] = 2;
  } else {
    flag[3] = 3;
    __syncwarp(second); // @masks_second
    flag[4] = 4;
  }
}

__device__ int lock = 7;

// Each warp polls in its own way: shared memory, a lock, and an atomic with a pause.
__global__ void polls(int *counter) {
  __shared__ volatile int turn;
  turn = 3;
  __syncthreads();
  if (threadIdx.x < 32) {
    while (turn != 4) {} // @polls_shared
  } else if (threadIdx.x == 32) {
    while (atomicCAS(&lock, 0, 1) != 0) {} // @polls_lock
  } else if (threadIdx.x >= 64) {
    cuda::atomic_ref<int, cuda::thread_scope_device> count(counter[5]);
    while (count.load(cuda::memory_order_acquire) < 9) __nanosleep(200); // @polls_atomic
  }
  counter[1] = 1;
}

// Not a hang: warp 0 works for many seconds between arrivals, and warp 1 waits for each.
__global__ void slow(float *out, int turns, int work) {
  __shared__ Barrier step;
  if (threadIdx.x == 0)
    init(&step, blockDim.x);
  __syncthreads();
  float sum = 0;
  for (int turn = 0; turn < turns; turn++) {
    for (int i = 0; threadIdx.x < 32 && i < work; i++) sum = sum * 0.5f + i; // @slow_work
    step.arrive_and_wait(); // @slow_wait
  }
  out[threadIdx.x] = sum;
}

// Barrier 3 wants 96 threads, and warp 2 has returned.
__global__ void named_return(float *out) {
  if (threadIdx.x >= 64)
    return;
  cutlass::arch::NamedBarrier::sync(96, static_cast<cutlass::arch::ReservedNamedBarriers>(3)); // @named_return
  out[threadIdx.x] = 1;
}

// Warp 0 only arrives at barrier 1, which wants 128 threads, and waits at barrier 2 for 64. Warp 1
// waits at barrier 1. Warps 2 and 3 wait at the block's barrier.
__global__ void handoff(float *out) {
  if (threadIdx.x < 32) {
    asm volatile("bar.arrive 1, 128;" ::: "memory");
    asm volatile("bar.sync 2, 64;" ::: "memory"); // @handoff_2
    out[0] = 1;
  } else if (threadIdx.x < 64) {
    asm volatile("bar.sync 1, 128;" ::: "memory"); // @handoff_1
    out[1] = 2;
  } else {
    __syncthreads(); // @handoff_0
    out[2] = 3;
  }
}

// 1,024 bytes are announced, and 1,280 come.
__global__ void surplus(const float *in) {
  __shared__ alignas(128) float tile[320];
  __shared__ uint64_t landed;
  if (threadIdx.x == 0) {
    cuda::ptx::mbarrier_init(&landed, 1);
    cuda::ptx::fence_proxy_async();
    cuda::ptx::mbarrier_arrive_expect_tx(cuda::ptx::sem_release, cuda::ptx::scope_cta,
                                         cuda::ptx::space_shared, &landed, 1024);
    cuda::ptx::cp_async_bulk(cuda::ptx::space_cluster, cuda::ptx::space_global, tile, in, 1280,
                             &landed);
  }
  __syncthreads();
  while (!cuda::ptx::mbarrier_try_wait_parity(&landed, 0)) {} // @surplus_wait
}

// Even lanes wait on a barrier that wants 5 arrivals, and odd ones on one that wants 9. They give
// up after an hour or so.
__global__ void by_lane(int *out) {
  __shared__ uint64_t pair[2];
  if (threadIdx.x < 2)
    cuda::ptx::mbarrier_init(&pair[threadIdx.x], 5 + 4 * threadIdx.x);
  __syncthreads();
  long long start = clock64();
  while (!cuda::ptx::mbarrier_test_wait(&pair[threadIdx.x % 2], 0)) { // @by_lane_wait
    if (clock64() - start > 1ll << 43) {
      out[0] = 1;
      return;
    }
  }
}

// Warp 0 polls a flag for each lane. Warp 1 polls one that is not volatile, and the compiler may
// read that once. Warp 2 sums a volatile value, and waits for nothing.
__global__ void flags(int *plain, long long turns) {
  volatile int *flag = plain;
  int sum = 0;
  if (threadIdx.x < 32) {
    while (flag[threadIdx.x] == 0) {} // @flags_each
  } else if (threadIdx.x < 64) {
    int seen = plain[40];
    while (seen == 0) __nanosleep(100); // @flags_plain
  } else {
    for (long long i = 0; i < turns; i++) sum += flag[41]; // @flags_sum
  }
  plain[64] = sum;
}

// Each pair of warps has a barrier of its own, from 4 on, which wants a third warp.
__global__ void numbered(float *out, int first, int count) {
  for (int turn = 0; turn < count; turn++) {
    out[threadIdx.x] += 1;
    cutlass::arch::NamedBarrier::sync(count, first + threadIdx.x / 64); // @numbered
  }
}

int main(int argc, char **argv) {
  auto is = [&](const char *scene) { return argc > 1 && !strcmp(argv[1], scene); };
  int *flag, absent = 2;
  float *in, *out;
  void *arguments[] = {&flag, &absent};
  cudaMalloc(&flag, 1024);
  cudaMalloc(&in, 1 << 16);
  cudaMalloc(&out, 1 << 16);
  cudaMemset(flag, 0, 1024);

  if (is("staged")) staged<<<5, 256, sizeof(Stages)>>>(in, out, 8, 3);
  if (is("crowd")) staged<<<264, 256, sizeof(Stages)>>>(in, out, 8, 200);
  if (is("early-return")) early_return<<<1, 128>>>(out, 100);
  if (is("buffers")) buffers<<<1, 96>>>(out, 8);
  if (is("across")) across<<<4, 64>>>(flag);
  if (is("neighbours")) neighbours<<<2, 64>>>(flag);
  if (is("grid")) cudaLaunchCooperativeKernel((void *)whole_grid, 4, 64, arguments);
  if (is("lanes")) lanes<<<1, 32>>>(flag, 0xffffff);
  if (is("masks")) masks<<<1, 32>>>(flag, 0xffffffff, 0xffff0001);
  if (is("polls")) polls<<<1, 96>>>(flag);
  if (is("slow")) slow<<<1, 64>>>(out, 1 << 20, 1 << 20);
  if (is("named-return")) named_return<<<1, 96>>>(out);
  if (is("handoff")) handoff<<<1, 128>>>(out);
  if (is("surplus")) surplus<<<1, 64>>>(in);
  if (is("by-lane")) by_lane<<<1, 32>>>(flag);
  if (is("flags")) flags<<<1, 96>>>(flag, 1ll << 50);
  if (is("numbered")) numbered<<<1, 128>>>(out, 4, 96);
  return cudaDeviceSynchronize();
}
