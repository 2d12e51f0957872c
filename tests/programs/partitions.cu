// The kinds of groups that a block can be split into, and a kernel whose types are parameters.
#include <cooperative_groups.h>

namespace cg = cooperative_groups;

// Launched with 2 blocks of 64 threads. Every third thread takes the branch.
template <typename Number, int WIDTH> __global__ void partitions(Number *out) {
  cg::thread_block block = cg::this_thread_block();
  auto warp = cg::tiled_partition<32>(block);
  auto quad = cg::tiled_partition<WIDTH>(warp);
  cg::thread_block_tile<16> plain = cg::tiled_partition<16>(block);
  cg::thread_block_tile<8> plain_of_warp = cg::tiled_partition<8>(warp);
  cg::thread_group any = cg::tiled_partition(block, 8);
  Number half = threadIdx.x / Number(2);
  if (threadIdx.x % 3 == 0) {
    cg::coalesced_group active = cg::coalesced_threads();
    out[threadIdx.x] = half; // @partitions
    out[threadIdx.x] += half + active.thread_rank() + active.size() + any.thread_rank();
  }
  out[threadIdx.x] += warp.meta_group_rank() + quad.meta_group_rank() + plain.meta_group_rank() +
                      plain_of_warp.meta_group_rank() + block.thread_rank();
}

int main() {
  double *out;
  cudaMalloc(&out, 64 * sizeof(double));
  partitions<double, 4><<<2, 64>>>(out);
  return cudaDeviceSynchronize();
}
