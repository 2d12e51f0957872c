// One scene an argument, for each of compute-sanitizer's tools. Recorded findings refer to this file by line number.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cub/block/block_reduce.cuh>

__device__ __forceinline__ void put(float *slot, float value) {
  *slot = value; // @put
}

// Two races between warps, one of them through an inlined function, with two readers.
__global__ void neighbours(float *data) {
  __shared__ float left[64], last;
  put(&left[threadIdx.x], data[threadIdx.x]); // @write_left
  data[threadIdx.x] = left[63 - threadIdx.x]; // @read_mirror
  data[64 + threadIdx.x] = left[(threadIdx.x + 32) % 64]; // @read_across
  __syncthreads();
  if (threadIdx.x % 32 == 0)
    last = threadIdx.x; // @write_last
  __syncthreads();
  data[128 + threadIdx.x] = last;
}

// A race within a warp is only a warning.
__global__ void within_warp(float *data) {
  __shared__ volatile float row[32];
  row[threadIdx.x] = data[threadIdx.x]; // @warp_write
  data[threadIdx.x] = row[threadIdx.x ^ 1]; // @warp_read
}

// The second sum reuses the first one's storage with no barrier between them.
__global__ void two_sums(float *data) {
  using Reduce = cub::BlockReduce<float, 128>;
  __shared__ Reduce::TempStorage storage;
  float first = Reduce(storage).Sum(data[threadIdx.x]); // @first_sum
  float second = Reduce(storage).Sum(data[128 + threadIdx.x]); // @second_sum
  if (threadIdx.x == 0)
    data[0] = first + second;
}

__global__ void gather(const float *in, float *out) {
  out[threadIdx.x] = __ldg(&in[threadIdx.x]); // @gather
}

__device__ __forceinline__ void meet(unsigned mask) {
  __syncwarp(mask); // @meet
}
__global__ void wrong_mask(float *data) {
  if (threadIdx.x <= 8)
    meet(0xff);
  data[threadIdx.x] = 1;
}

float *allocate(int count) {
  float *memory;
  cudaMalloc(&memory, count * sizeof(float)); // @allocate
  return memory;
}

int main(int argc, char **argv) {
  auto is = [&](const char *scene) { return argc > 1 && !strcmp(argv[1], scene); };
  float *data, *partial, host[32];
  cudaMalloc(&data, 256 * sizeof(float));
  cudaMalloc(&partial, 32 * sizeof(float));
  cudaMemset(data, 0, 256 * sizeof(float));
  cudaMemset(partial, 0, 30 * sizeof(float));

  if (is("races")) {
    neighbours<<<2, 64>>>(data);
    within_warp<<<1, 32>>>(data);
  }
  if (is("warning")) within_warp<<<1, 32>>>(data);
  if (is("library")) two_sums<<<1, 128>>>(data);
  if (is("unwritten")) {
    gather<<<1, 32>>>(partial, data);
    cudaMemcpy(host, partial, sizeof host, cudaMemcpyDeviceToHost); // @copy_back
  }
  if (is("barrier")) wrong_mask<<<1, 32>>>(data);
  if (is("leaks")) {
    for (int i = 1; i <= 3; i++)
      allocate(100 * i); // @leak
    cudaMallocHost(&argv, 64); // @leak_host
  }
  printf("%s\n", cudaGetErrorString(cudaDeviceSynchronize()));
  cudaFree(data);
  cudaFree(partial);
}
