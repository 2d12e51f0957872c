// Containers and smart pointers that hold the GPU's memory.
#include <memory>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <vector>

struct Release {
  void operator()(float *pointer) const { cudaFree(pointer); }
};

float *upload(const std::vector<float> &source) {
  float *copy;
  cudaMalloc(&copy, source.size() * sizeof(float));
  cudaMemcpy(copy, source.data(), source.size() * sizeof(float), cudaMemcpyHostToDevice);
  return copy;
}

int main() {
  std::vector<float> numbers = {0.5f, 1.5f, 2.5f};
  thrust::host_vector<float> on_host(numbers.begin(), numbers.end());
  thrust::device_vector<float> on_device = on_host; // @on_host
  thrust::device_ptr<float> second = on_device.data() + 1;
  std::unique_ptr<float, Release> owned(upload(numbers));
  std::shared_ptr<float> shared(upload(numbers), Release());
  std::vector<float *> buffers = {owned.get(), shared.get() + 2};
  return cudaDeviceSynchronize() != cudaSuccess; // @ready
}
