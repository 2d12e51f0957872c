// A PyTorch extension, which torch_scale.py builds and calls.
#include <ATen/core/Tensor.h>
#include <torch/library.h>

__global__ void scale_kernel(at::PackedTensorAccessor32<float, 2> data, float factor) {
  float before = data[threadIdx.y][threadIdx.x];
  data[threadIdx.y][threadIdx.x] = before * factor; // @scale
}

static void scale(at::Tensor data, double factor) {
  at::Tensor turned = data.t();
  dim3 threads(data.size(1), data.size(0)); // @launch
  scale_kernel<<<1, threads>>>(data.packed_accessor32<float, 2>(), factor);
}

TORCH_LIBRARY(sample, library) { library.def("scale", scale); }
