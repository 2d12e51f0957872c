// Kernels as people write them with the toolkit's libraries. The argument names a scene.
#include <cstdio>
#include <cstring>
#include <cub/block/block_reduce.cuh>
#include <mma.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/sequence.h>
#include <thrust/transform.h>

template <int SIZE> __global__ void block_sum(int *out) {
  using Reduce = cub::BlockReduce<int, SIZE>;
  __shared__ typename Reduce::TempStorage storage;
  int mine = threadIdx.x + 1; // @block_sum
  int total = Reduce(storage).Sum(mine); // @cub
  if (threadIdx.x == 0) // @cub_end
    *out = total + mine;
}

struct Scale {
  int factor;
  __device__ int operator()(int x) const {
    int scaled = x * factor; // @functor
    return scaled + x; // @functor_end
  }
};

__global__ void product(float *out) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, col_major> b;
  fragment<accumulator, 16, 16, 16, float> c;
  fill_fragment(a, __float2half(0.5f));
  fill_fragment(b, __float2half(3.0f));
  fill_fragment(c, 1.0f);
  mma_sync(c, a, b, c); // @mma
  store_matrix_sync(out, c, 16, mem_row_major); // @mma_end
}

__global__ void node(int *out, int order) {
  out[threadIdx.x] += order; // @node
}

static void launch_graph(int *out) {
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  for (int order = 1; order <= 3; order++)
    node<<<1, 32, 0, stream>>>(out, order);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&executable, graph);
  cudaGraphLaunch(executable, stream);
}

int main(int argc, char **argv) {
  auto is = [&](const char *scene) { return argc > 1 && strcmp(argv[1], scene) == 0; };
  thrust::device_vector<int> numbers(256);
  int *out = thrust::raw_pointer_cast(numbers.data());

  if (is("cub"))
    block_sum<64><<<1, 64>>>(out);
  if (is("thrust")) {
    thrust::sequence(numbers.begin(), numbers.end());
    thrust::transform(numbers.begin(), numbers.end(), numbers.begin(), Scale{7});
  }
  if (is("mma"))
    product<<<1, 32>>>((float *)out);
  if (is("graph"))
    launch_graph(out);
  printf("%s\n", cudaGetErrorString(cudaDeviceSynchronize()));
}
