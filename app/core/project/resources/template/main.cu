// Adds two vectors on the GPU. Click in the left margin to set a breakpoint, then press F5.

#include <cstdio>
#include <cstdlib>

constexpr int count = 64;

__global__ void add(const float *a, const float *b, float *sum, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    float value = a[i] + b[i];
    sum[i] = value;  // Stop here, and drag "value" from Locals to Warp Watch.
  }
}

static void check(cudaError_t status) {
  if (status != cudaSuccess) {
    std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
    std::exit(EXIT_FAILURE);
  }
}

int main() {
  float a[count] = {};
  float b[count] = {};
  float sum[count] = {};

  for (int i = 0; i < count; i++) {
    a[i] = i + 1;
    b[i] = 100 * a[i];
  }

  float *device_a, *device_b, *device_sum;
  check(cudaMalloc(&device_a, sizeof a));
  check(cudaMalloc(&device_b, sizeof b));
  check(cudaMalloc(&device_sum, sizeof sum));
  check(cudaMemcpy(device_a, a, sizeof a, cudaMemcpyHostToDevice));
  check(cudaMemcpy(device_b, b, sizeof b, cudaMemcpyHostToDevice));

  constexpr int threads = 32;
  add<<<(count + threads - 1) / threads, threads>>>(device_a, device_b, device_sum, count);
  check(cudaGetLastError());
  check(cudaMemcpy(sum, device_sum, sizeof sum, cudaMemcpyDeviceToHost));

  check(cudaFree(device_a));
  check(cudaFree(device_b));
  check(cudaFree(device_sum));

  for (int i = 0; i < 4; i++)
    std::printf("%g + %g = %g\n", a[i], b[i], sum[i]);
  return EXIT_SUCCESS;
}
