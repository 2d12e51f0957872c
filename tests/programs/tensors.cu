// The array-like types of libcu++, Thrust, CuTe and CUTLASS, in host code and in a kernel.
#include <cuda/std/array>
#include <cuda/std/complex>
#include <cuda/std/mdspan>
#include <cuda/std/span>
#include <cuda/std/tuple>
#include <cute/tensor.hpp>
#include <cutlass/array.h>
#include <cutlass/numeric_types.h>

namespace cs = cuda::std;
using namespace cute;

// Element i of `data` holds i, for 1,024 elements.
__host__ __device__ __noinline__ float standard(float *data, int rows) {
  cs::array<int, 3> triple = {7, 8, 9};
  cs::span<float> some(data + 10, rows);
  cs::span<float, 2> two(data + 20, 2);
  cs::tuple<int, float, int> record(1, 2.5f, 3);
  cs::complex<float> root(1.5f, -2);
  cs::mdspan<float, cs::dextents<int, 2>> right(data, rows, 3);
  cs::mdspan<float, cs::extents<int, 2, cs::dynamic_extent, 3>> cube(data, rows);
  cs::mdspan<float, cs::extents<size_t, 2, 3>, cs::layout_left> left(data);
  cs::layout_stride::mapping<cs::dextents<int, 2>> gaps(cs::dextents<int, 2>(rows, 2),
                                                        cs::array<int, 2>{100, 7});
  cs::mdspan<float, cs::dextents<int, 2>, cs::layout_stride> strided(data, gaps);
  float sum = triple[0] + some[0] + two[0] + cs::get<0>(record) + root.real(); // @standard
  return sum + right(0, 0) + cube(0, 0, 0) + left(0, 0) + strided(0, 0);
}

__host__ __device__ __noinline__ float tensors(float *data, float *shared, int rows, int thread) {
  auto fixed = make_layout(Shape<_128, _8>{});
  auto mixed = make_layout(make_shape(rows, _3{}), make_stride(_3{}, _1{}));
  auto nested = make_layout(make_shape(make_shape(_2{}, rows), 3),
                            make_stride(make_stride(1, _16{}), int64_t(100)));
  auto shape = make_shape(rows, _3{});
  auto eight = _8{};
  auto swizzled = composition(Swizzle<2, 0, 2>{}, Layout<Shape<_4, _4>, Stride<_4, _1>>{});
  Tensor matrix = make_tensor(make_gmem_ptr(data), mixed);
  Tensor folded = make_tensor(data, nested);
  Tensor line = make_tensor(make_gmem_ptr(data + 5), rows);
  Tensor tile = make_tensor(make_smem_ptr(shared), swizzled);
  Tensor banked = make_tensor(make_smem_ptr(shared, Swizzle<2, 2, 2>{}),
                              Layout<Shape<_4, _4>, Stride<_4, _1>>{});
  Tensor whole = make_tensor(make_gmem_ptr(data), Shape<_16, _8>{});
  Tensor mine = local_partition(whole, Layout<Shape<_8, _4>>{}, thread);
  Tensor registers = make_tensor<float>(Shape<_2, _2>{});
  copy(mine, registers);
  // What the library itself finds, by row.
  float of_tile[4][4], of_banked[4][4];
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 4; j++) of_tile[i][j] = tile(i, j), of_banked[i][j] = banked(i, j);

  cutlass::Array<float, 2> pair = {0.5f, 1.5f};
  cutlass::half_t half(1.5f);
  cutlass::bfloat16_t brain(-2.0f);
  cutlass::tfloat32_t tensor_float(0.25f);
  cutlass::float_e4m3_t small(3.5f);
  cutlass::Array<cutlass::half_t, 2> halves;
  halves[0] = half, halves[1] = cutlass::half_t(2.5f);
  float sum = size(fixed) + size(shape) + eight + pair[0] + float(half) + float(brain); // @tensors
  return sum + matrix(0) + folded(0) + line(0) + registers(0) + of_tile[1][1] + of_banked[1][1] +
         float(tensor_float) + float(small) + float(halves[1]);
}

__global__ void kernel(float *data, float *sums, int rows) {
  extern __shared__ __align__(128) float shared[];
  for (int i = threadIdx.x; i < 64; i += blockDim.x) shared[i] = i;
  __syncthreads();
  sums[threadIdx.x] = standard(data, rows) + tensors(data, shared, rows, threadIdx.x);
}

int main(int argc, char **) {
  alignas(128) static float data[1024];
  for (int i = 0; i < 1024; i++) data[i] = i;
  if (argc == 1) return standard(data, 4) + tensors(data, data, 4, 9) == 0;

  float *copy;
  cudaMalloc(&copy, sizeof data + 32 * sizeof(float));
  cudaMemcpy(copy, data, sizeof data, cudaMemcpyHostToDevice);
  kernel<<<1, 32, 64 * sizeof(float)>>>(copy, copy + 1024, 4);
  return cudaDeviceSynchronize() != cudaSuccess;
}
