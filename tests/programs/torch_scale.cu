// A PyTorch extension, which torch_scale.py builds and calls.
#include <ATen/core/Tensor.h>
#include <torch/library.h>

__global__ void scale_kernel(float *data, float factor) {
  float before = data[threadIdx.x];
  data[threadIdx.x] = before * factor; // @scale
}

static void scale(at::Tensor data, double factor) {
  scale_kernel<<<1, data.numel()>>>(data.data_ptr<float>(), factor);
}

TORCH_LIBRARY(sample, library) { library.def("scale", scale); }
