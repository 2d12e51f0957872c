// Compiles a kernel from a string with NVRTC. The kernel reads far outside its array.
#include <cuda.h>
#include <nvrtc.h>
#include <string>

static const char SOURCE[] = R"(#include "factor.h"
extern "C" __global__ void scale(float *data, long long step) {
  data[threadIdx.x] = FACTOR * data[(threadIdx.x == 2) * step];
})";

int main() {
  const char *header = "#define FACTOR 3\n", *header_name = "factor.h";
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  std::string architecture = "-arch=sm_" + std::to_string(10 * device.major + device.minor);
  const char *options[] = { architecture.c_str(), "-lineinfo" };
  nvrtcProgram program;
  size_t size;
  nvrtcCreateProgram(&program, SOURCE, "generated.cu", 1, &header, &header_name);
  nvrtcCompileProgram(program, 2, options);
  nvrtcGetCUBINSize(program, &size);
  std::string cubin(size, 0);
  nvrtcGetCUBIN(program, cubin.data());

  cudaLibrary_t library;
  cudaKernel_t kernel;
  float *data;
  long long step = 1ll << 36;
  void *arguments[] = { &data, &step };
  cudaMalloc(&data, 32 * sizeof(float));
  cudaLibraryLoadData(&library, cubin.data(), nullptr, nullptr, 0, nullptr, nullptr, 0);
  cudaLibraryGetKernel(&kernel, library, "scale");
  cudaLaunchKernel((const void *)kernel, 1, 32, arguments, 0, nullptr);
  return cudaDeviceSynchronize();
}
