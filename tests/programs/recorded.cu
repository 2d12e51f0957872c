// What the recorder lists. One scene an argument. Dumps and records refer to this file by line.
#include <chrono>
#include <cstdio>
#include <cstring>

#include <cuda.h>

struct Range {
  short first;
  long long count;
};

__global__ void fill(float *data, Range range, float value) {
  if (threadIdx.x < range.count)
    data[range.first + threadIdx.x] = value; // @fill
}

__global__ void add(const float *workspace, float *out) {
  out[threadIdx.x] += workspace[threadIdx.x]; // @add
}

__global__ void nothing() {}

template <typename Function> Function *driver(const char *name) {
  void *function = nullptr;
  cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableDefault);
  return (Function *)function;
}
#define DRIVER(name) driver<decltype(name)>(#name)

void kinds() {
  float *plain, *pitched, *managed, *async, *pooled, *pinned;
  alignas(4096) static char pageable[8192];
  size_t pitch;
  cudaStream_t stream;
  cudaMemPool_t pool;
  cudaMalloc(&plain, 4000); // @plain
  cudaMallocPitch(&pitched, &pitch, 512, 3); // @pitched
  cudaMallocManaged(&managed, 4002); // @managed
  cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -1); // @stream
  cudaMallocAsync(&async, 4003, stream); // @async
  cudaDeviceGetDefaultMemPool(&pool, 0);
  cudaMallocFromPoolAsync(&pooled, 4004, pool, stream); // @pooled
  cudaMallocHost(&pinned, 4005); // @pinned
  cudaHostRegister(pageable, sizeof pageable, 0); // @registered

  CUmemAllocationProp properties = {CU_MEM_ALLOCATION_TYPE_PINNED, {}, {CU_MEM_LOCATION_TYPE_DEVICE}};
  CUmemGenericAllocationHandle handle;
  CUdeviceptr mapped;
  DRIVER(cuMemCreate)(&handle, 2 << 20, &properties, 0);
  DRIVER(cuMemAddressReserve)(&mapped, 2 << 20, 0, 0, 0);
  DRIVER(cuMemMap)(mapped, 2 << 20, 0, handle, 0); // @mapped

  fill<<<2, 32>>>(plain, {3, 5}, 1.5f); // @first
  fill<<<1, 4096>>>(plain, {0, 1}, 0); // The driver refuses it.
  cudaGetLastError();
  nothing<<<dim3(2, 3, 4), dim3(8, 4), 128, stream>>>(); // @second
  cudaLaunchConfig_t configuration = {1, 16, 0, stream};
  cudaLaunchKernelEx(&configuration, add, plain, async); // @third
  void *arguments[] = {&plain, &managed};
  cudaLaunchCooperativeKernel(add, 1, 8, arguments); // @fourth
  cudaFreeAsync(async, stream); // @free_async
  DRIVER(cuMemUnmap)(mapped, 2 << 20); // @unmap
  cudaDeviceSynchronize();
  cudaFreeHost(pinned); // @free_pinned
  printf("%p\n", plain); // @listed
  cudaDeviceReset(); // @reset
}

void graph() {
  float *workspace, *out;
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaMalloc(&workspace, 4 << 20); // @allocate_workspace
  cudaMalloc(&out, 1024); // @allocate_out
  cudaStreamCreate(&stream); // @graph_stream
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMemsetAsync(out, 0, 1024, stream);
  fill<<<1, 32, 0, stream>>>(out, {0, 32}, 2); // @capture_fill
  add<<<1, 32, 0, stream>>>(workspace, out); // @capture_add
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&executable, graph); // @instantiate
  cudaGraphDestroy(graph);
  cudaGraphLaunch(executable, stream); // @replay
  cudaStreamSynchronize(stream);
  cudaFree(workspace); // @free_workspace
  cudaGraphLaunch(executable, stream); // @replay_freed
}

// Prints the microseconds that a launch takes, at best.
void launches() {
  float *data;
  double best = 1e9;
  cudaMalloc(&data, 1024);
  for (int round = 0; round < 200; round++) {
    cudaDeviceSynchronize();
    auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < 200; i++)
      fill<<<1, 32>>>(data, {0, 32}, i);
    std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
    best = time.count() / 200 < best ? time.count() / 200 : best;
  }
  printf("%f\n", best);
}

int main(int argc, char **argv) {
  auto is = [&](const char *scene) { return argc > 1 && !strcmp(argv[1], scene); };
  if (is("kinds")) kinds(); // @call_kinds
  if (is("graph")) graph(); // @call_graph
  if (is("launches")) launches();
  printf("%s\n", cudaGetErrorString(cudaDeviceSynchronize()));
}
