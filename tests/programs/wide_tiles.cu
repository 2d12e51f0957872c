// Tiles of several warps, in 1 block of 256 threads.
#include <cooperative_groups.h>

namespace cg = cooperative_groups;

__global__ void wide_tiles(unsigned *out) {
  cg::thread_block block = cg::this_thread_block();
  auto half = cg::tiled_partition<128>(block);
  auto quarter = cg::tiled_partition<64>(half);
  auto warp = cg::tiled_partition<32>(quarter);
  cg::thread_block_tile<64> plain = cg::tiled_partition<64>(block);
  block.sync();
  out[threadIdx.x] = half.meta_group_rank(); // @wide
  out[threadIdx.x] += quarter.meta_group_rank() + warp.meta_group_rank() + plain.meta_group_rank();
}

int main() {
  unsigned *out;
  cudaMalloc(&out, 256 * sizeof(unsigned));
  wide_tiles<<<1, 256>>>(out);
  return cudaDeviceSynchronize();
}
