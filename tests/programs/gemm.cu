// A matrix product in CuTe: c = a * transpose(b), all in column-major order.
// a and b are the same memory, whose element i holds i.
#include <cstdio>
#include <cute/tensor.hpp>
#include <numeric>
#include <vector>

using namespace cute;

__global__ void multiply(const float *a, const float *b, float *c, int rows, int columns, int depth) {
  using Tile = Layout<Shape<_64, _8>>;
  using Loaders = Layout<Shape<_32, _8>>;
  using Workers = Layout<Shape<_16, _16>>;
  __shared__ float buffer_a[cosize_v<Tile>], buffer_b[cosize_v<Tile>];

  Tensor whole_a = make_tensor(make_gmem_ptr(a), make_shape(rows, depth));
  Tensor whole_b = make_tensor(make_gmem_ptr(b), make_shape(columns, depth));
  Tensor whole_c = make_tensor(make_gmem_ptr(c), make_shape(rows, columns));
  Tensor strip_a = local_tile(whole_a, Shape<_64, _8>{}, make_coord(blockIdx.x, _));
  Tensor strip_b = local_tile(whole_b, Shape<_64, _8>{}, make_coord(blockIdx.y, _));
  Tensor tile_c = local_tile(whole_c, Shape<_64, _64>{}, make_coord(blockIdx.x, blockIdx.y));
  Tensor tile_a = make_tensor(make_smem_ptr(buffer_a), Tile{});
  Tensor tile_b = make_tensor(make_smem_ptr(buffer_b), Tile{});

  Tensor from_a = local_partition(strip_a, Loaders{}, threadIdx.x);
  Tensor from_b = local_partition(strip_b, Loaders{}, threadIdx.x);
  Tensor to_a = local_partition(tile_a, Loaders{}, threadIdx.x);
  Tensor to_b = local_partition(tile_b, Loaders{}, threadIdx.x);
  Tensor my_a = local_partition(tile_a, Workers{}, threadIdx.x, Step<_1, X>{});
  Tensor my_b = local_partition(tile_b, Workers{}, threadIdx.x, Step<X, _1>{});
  Tensor my_c = local_partition(tile_c, Workers{}, threadIdx.x);
  Tensor sums = make_tensor_like(my_c);
  clear(sums);

  int turns = size<2>(from_a); // @ready
  for (int turn = 0; turn < turns; turn++) {
    copy(from_a(_, _, turn), to_a);
    copy(from_b(_, _, turn), to_b);
    __syncthreads();
    gemm(my_a, my_b, sums); // @gemm
    __syncthreads(); // @gemm_end
  }
  copy(sums, my_c); // @store
}

// An argument makes the matrices small.
int main(int argc, char **) {
  const int rows = argc > 1 ? 128 : 1024, columns = argc > 1 ? 64 : 1024, depth = 64;
  std::vector<float> values(rows * depth);
  std::iota(values.begin(), values.end(), 0);
  float *a, *c;
  cudaMalloc(&a, values.size() * sizeof(float));
  cudaMalloc(&c, rows * columns * sizeof(float));
  cudaMemcpy(a, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice);
  multiply<<<dim3(rows / 64, columns / 64), 256>>>(a, a, c, rows, columns, depth);
  printf("%s\n", cudaGetErrorString(cudaDeviceSynchronize()));
}
