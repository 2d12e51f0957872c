// Kernels that use cooperative groups. The argument names a scene.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cstdio>
#include <cstring>

namespace cg = cooperative_groups;

__global__ void tiles(int *out) {
  extern __shared__ int sums[];
  auto block = cg::this_thread_block();
  auto tile = cg::tiled_partition<8>(block);
  int mine = 2 * threadIdx.x; // @tiles
  int sum = cg::reduce(tile, mine, cg::plus<int>()); // @tile_reduce
  int next = __shfl_down_sync(0xffffffff, mine, 1); // @shuffle
  sums[threadIdx.x] = sum; // @tile_store
  block.sync(); // @block_sync
  out[threadIdx.x] = sums[63 - threadIdx.x] + sum + next + mine; // @tiles_end
}

// A cooperative launch of 3 x 2 blocks.
__global__ void whole_grid(int *out) {
  auto grid = cg::this_grid();
  int block = blockIdx.y * gridDim.x + blockIdx.x;
  out[32 * block + threadIdx.x] = block + 1; // @grid
  grid.sync(); // @grid_sync
  int other = out[32 * (5 - block) + threadIdx.x]; // @grid_after
  out[192 + 32 * block + threadIdx.x] = other + block; // @grid_end
}

// Launched in clusters of two blocks.
__global__ void pair(int *out) {
#if __CUDA_ARCH__ >= 900
  __shared__ int own[32];
  auto cluster = cg::this_cluster();
  own[threadIdx.x] = 100 * blockIdx.x + threadIdx.x; // @cluster
  cluster.sync(); // @cluster_sync
  int *theirs = cluster.map_shared_rank(own, 1 - cluster.block_rank()); // @cluster_after
  int seen = theirs[threadIdx.x]; // @cluster_read
  out[32 * blockIdx.x + threadIdx.x] = seen + theirs[0]; // @cluster_end
  cluster.sync();
#endif
}

// In clusters too. Thread 5 of block 3 reads far outside shared memory.
__global__ void stray(int *out) {
  __shared__ int own[32];
  own[threadIdx.x] = threadIdx.x;
  volatile int *slot = own + (blockIdx.x == 3 && threadIdx.x == 5 ? 100000 : threadIdx.x);
  int seen = *slot; // @stray
  *slot = out[32 * blockIdx.x + threadIdx.x] = seen + 1;
}

static void launch_pairs(void (*kernel)(int *), int *out) {
  cudaLaunchAttribute cluster = {cudaLaunchAttributeClusterDimension};
  cluster.val.clusterDim = {2, 1, 1};
  cudaLaunchConfig_t launch = {dim3(4), dim3(32), 0, nullptr, &cluster, 1};
  cudaLaunchKernelEx(&launch, kernel, out);
}

int main(int argc, char **argv) {
  auto is = [&](const char *scene) { return argc > 1 && strcmp(argv[1], scene) == 0; };
  int *out;
  void *arguments[] = {&out};

  cudaMalloc(&out, 4096);
  if (is("tiles"))
    tiles<<<1, 64, 64 * sizeof(int)>>>(out);
  if (is("grid"))
    cudaLaunchCooperativeKernel((void *)whole_grid, dim3(3, 2), 32, arguments);
  if (is("cluster"))
    launch_pairs(pair, out);
  if (is("stray"))
    launch_pairs(stray, out);
  printf("%s\n", cudaGetErrorString(cudaDeviceSynchronize()));
}
