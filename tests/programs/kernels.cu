// Kernels of the shape and size that real programs have. The argument names a scene.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cstdio>
#include <cstring>
#include <cub/block/block_reduce.cuh>

namespace cg = cooperative_groups;

constexpr int TILE = 16;

// a is rows x depth, and b is depth x columns.
__global__ void product(const float *a, const float *b, float *c, int depth, int columns) {
  __shared__ float tile_a[TILE][TILE], tile_b[TILE][TILE];
  int row = blockIdx.y * TILE + threadIdx.y;
  int column = blockIdx.x * TILE + threadIdx.x;
  float sum = 0;
  for (int start = 0; start < depth; start += TILE) {
    tile_a[threadIdx.y][threadIdx.x] = a[row * depth + start + threadIdx.x];
    tile_b[threadIdx.y][threadIdx.x] = b[(start + threadIdx.y) * columns + column];
    __syncthreads();
    for (int k = 0; k < TILE; k++)
      sum += tile_a[threadIdx.y][k] * tile_b[k][threadIdx.x]; // @product
    __syncthreads();
  }
  c[row * columns + column] = sum; // @product_end
}

// A warp for each row.
__global__ void layer_norm(const float *in, float *out, int width) {
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  int row = blockIdx.x * warp.meta_group_size() + warp.meta_group_rank();
  const float *x = in + row * width;
  float sum = 0, squares = 0;
  for (int i = warp.thread_rank(); i < width; i += warp.size())
    sum += x[i], squares += x[i] * x[i];
  sum = cg::reduce(warp, sum, cg::plus<float>()); // @reduce
  squares = cg::reduce(warp, squares, cg::plus<float>()); // @reduce_again
  float mean = sum / width; // @mean
  float scale = rsqrtf(squares / width - mean * mean + 1e-5f);
  for (int i = warp.thread_rank(); i < width; i += warp.size())
    out[row * width + i] = (x[i] - mean) * scale;
}

__global__ void block_sums(const float *in, float *out) {
  using Reduce = cub::BlockReduce<float, 256>;
  __shared__ Reduce::TempStorage storage;
  float mine = in[blockIdx.x * blockDim.x + threadIdx.x];
  float total = Reduce(storage).Sum(mine); // @cub
  if (threadIdx.x == 0) // @cub_end
    out[blockIdx.x] = total;
}

__global__ void fill(float *data, float value) {
  data[blockIdx.x * blockDim.x + threadIdx.x] = value;
}

int main(int argc, char **argv) {
  auto is = [&](const char *scene) { return argc > 1 && strcmp(argv[1], scene) == 0; };
  const int count = 8192 * 768;
  float *in, *out;
  cudaMalloc(&in, count * sizeof(float));
  cudaMalloc(&out, count * sizeof(float));
  fill<<<count / 256, 256>>>(in, 2);

  if (is("product"))
    product<<<dim3(40, 20), dim3(TILE, TILE)>>>(in, in, out, 512, 40 * TILE); // 6,400 warps
  if (is("norm"))
    layer_norm<<<8192 / 8, 256>>>(in, out, 768); // @launch
  if (is("sums"))
    block_sums<<<4096, 256>>>(in, out);
  printf("%s\n", cudaGetErrorString(cudaDeviceSynchronize()));
}
