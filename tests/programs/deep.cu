// Grids of more blocks than a GPU holds at once, and runs of many launches.
// The argument names a scene.
#include <cstdio>
#include <cstring>

__device__ __noinline__ int twice(int value) {
  return 2 * value; // @twice
}

// Only the threads of every third block take the branch.
__global__ void cube(int *out, int tag) {
  int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  int sum = tag; // @cube
  for (int turn = 0; turn < 3; turn++)
    sum += twice(turn); // @turn
  if (block % 3 == 0)
    sum++; // @third
  out[threadIdx.y * blockDim.x + threadIdx.x] = sum + block + tag; // @cube_end
}

__global__ void count(int *out, int launch) {
  out[threadIdx.x] = launch; // @count
  out[threadIdx.x] += launch;
}

// Takes a few milliseconds, so that the host gets ahead of the GPU.
__global__ void linger(int *out, int launch) {
  for (long long start = clock64(); clock64() - start < 4000000;) {}
  out[threadIdx.x] = launch; // @linger
  out[threadIdx.x] += launch;
}

int main(int argc, char **argv) {
  auto is = [&](const char *scene) { return argc > 1 && strcmp(argv[1], scene) == 0; };
  // Shared memory leaves room for only a few blocks on an SM, which keeps cuda-gdb's own
  // conditions fast enough to compare with.
  const int room = 48 * 1024;
  const dim3 grid(12, 10, 12), block(8, 4);
  cudaStream_t first, second;
  int *out;

  cudaMalloc(&out, 1 << 24);
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  if (is("cube") || is("pair"))
    cube<<<grid, block, room, first>>>(out, 100);
  if (is("pair"))
    cube<<<grid, block, room, second>>>(out, 200);
  if (is("wide"))
    cube<<<dim3(12, 10, 60), block, room>>>(out, 100);
  for (int launch = 1; is("slow") && launch <= 60; launch++)
    linger<<<1, 32>>>(out, launch);

  // The driver's own kernels, for filling and copying, are not launches of the program's.
  for (int launch = 1; is("many") && launch <= 60; launch++) {
    void *arguments[] = {&out, &launch};
    cudaLaunchConfig_t config = {dim3(1), dim3(32)};
    if (launch % 3 == 0)
      count<<<1, 32>>>(out, launch);
    else if (launch % 3 == 1)
      cudaLaunchKernelEx(&config, count, out, launch);
    else
      cudaLaunchCooperativeKernel((void *)count, 1, 32, arguments);
    cudaMemset(out + 33, launch, 1 << 20);
    cudaMemcpy(out + (1 << 21), out + 1, 1 << 20, cudaMemcpyDeviceToDevice);
  }

  if (is("graph")) {
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    count<<<1, 32, 0, first>>>(out, 1);
    cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
    for (int node = 0; node < 3; node++)
      count<<<1, 32, 0, first>>>(out, -node);
    cudaStreamEndCapture(first, &graph);
    cudaGraphInstantiate(&executable, graph);
    cudaGraphLaunch(executable, first);
    cudaGraphLaunch(executable, first);
    count<<<1, 32, 0, first>>>(out, 8);
  }
  printf("%s\n", cudaGetErrorString(cudaDeviceSynchronize()));
}
