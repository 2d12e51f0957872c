// Stores for Find First NaN and Find Writer, one scene an argument. Recorded results refer to this file by line number.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <unistd.h>

// Each input is 1, but for a 0 at BAD and a -1 after it.
constexpr int N = 256, BAD = 70;

__global__ void start(float *in) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  in[i] = i == BAD ? 0 : i == BAD + 1 ? -1 : 1; // @start
}

// None of these stores a NaN, though each stores the bits of one.
__global__ void look_alikes(const float *in, int *integers, long long *longs, float *floats, __nv_bfloat16 *large) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  integers[i] = i - 1; // @minus_one
  longs[i] = (long long)in[i] * 3; // @minus_three
  floats[i] = in[i] * 1.0039f; // @low_half
  large[i] = __float2bfloat16(in[i] * 1e37f); // @large_bfloat16
}

template <typename T> __global__ void root(const float *in, T *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = T(sqrtf(in[i])); // @root
}

__global__ void double_root(const float *in, double *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = sqrt((double)in[i]); // @double_root
}

__global__ void vectors(const float4 *in, float4 *floats, __half2 *halves) {
  float4 v = in[threadIdx.x];
  floats[threadIdx.x] = make_float4(logf(v.x + 1), logf(v.y + 1), logf(v.z + 1), logf(v.w)); // @float4
  halves[threadIdx.x] = __hmul2(__floats2half2_rn(v.z, sqrtf(v.w)), __floats2half2_rn(v.x, v.y)); // @half2
}

struct alignas(8) Best { int index; float value; };

__global__ void pairs(const float *in, Best *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = Best{i - 200, in[i] * rsqrtf(in[i] * in[i])}; // @pair
}

__global__ void copy(const unsigned *in, unsigned *out) {
  out[threadIdx.x] = in[threadIdx.x]; // @copy
}

__global__ void invert(const float *in, float *out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 1 / in[i]; // @invert
}

__device__ __noinline__ void keep(float *place, float value) {
  *place = value * 2; // @keep
}

__global__ void rows(const float *in, float *out, int count) {
#pragma unroll 1
  for (int i = threadIdx.x; i < count; i += blockDim.x)
    keep(&out[i], sqrtf(in[i])); // @call
}

__global__ void pad(float *out) {
  out[threadIdx.x] = nanf(""); // @pad
}

__global__ void add(float *out, float amount) {
  out[blockIdx.x * blockDim.x + threadIdx.x] += amount; // @add
}

__global__ void count(float *out) {
  if (threadIdx.x == 3)
    atomicAdd(&out[BAD], 1); // @atomic
}

__global__ void slow(float *out, int turn) {
  for (long long begin = clock64(); clock64() - begin < 20000000;) {}
  if (blockIdx.y == 2 && threadIdx.z == 1 && threadIdx.x == 3)
    out[threadIdx.y] = sqrtf(threadIdx.y == 1 ? 23 - turn : turn); // @slow
}

__global__ void in_bulk(float *out) {
#if __CUDA_ARCH__ >= 900
  __shared__ alignas(16) float tile[4];
  tile[0] = nanf(""); // @tile
  asm volatile("fence.proxy.async; cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 16;"
               "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::"l"(out), "r"((unsigned)__cvta_generic_to_shared(tile)) : "memory");
#else
  printf("no bulk copies\n");
#endif
}

int main(int argc, char **argv) {
  auto is = [&](const char *scene) { return argc > 1 && !strcmp(argv[1], scene); };
  float *in, *out, host[N] = {};
  char *room;
  cudaMalloc(&in, N * sizeof(float));
  cudaMalloc(&out, N * sizeof(float)); // @allocate_out
  cudaMalloc(&room, 32 * N);
  cudaMemset(out, 0, N * sizeof(float));
  start<<<4, 64>>>(in); // @first_launch

  if (is("types") || is("look-alikes"))
    look_alikes<<<4, 64>>>(in, (int *)room, (long long *)(room + 8 * N), out, (__nv_bfloat16 *)(room + 16 * N));
  if (is("types")) {
    root<<<4, 64>>>(in, (__half *)room);
    root<<<4, 64>>>(in, (__nv_bfloat16 *)room);
    root<<<4, 64>>>(in, out);
    double_root<<<4, 64>>>(in, (double *)room);
    vectors<<<1, 64>>>((float4 *)in, (float4 *)room, (__half2 *)(room + 16 * N));
    pairs<<<4, 64>>>(in, (Best *)room);
    copy<<<1, N>>>((unsigned *)out, (unsigned *)room);
    invert<<<4, 64>>>(in, out);
  }
  if (is("bulk")) in_bulk<<<1, 1>>>(out);
  if (is("loop")) rows<<<1, 32>>>(in, out, N);
  if (is("padding") || is("endless")) {
    pad<<<1, 4>>>(out);
    root<<<4, 64>>>(in, out);
  }
  while (is("endless") && cudaDeviceSynchronize() == cudaSuccess)
    sleep(1);
  if (is("writers")) {
    for (int turn = 1; turn <= 3; turn++)
      add<<<4, 64>>>(out, turn);
    cudaMemcpy(out, host, sizeof host, cudaMemcpyHostToDevice);
    count<<<1, 32>>>(out);
    add<<<1, 64>>>(out, 1);
  }
  // The file's size chooses what this run does.
  if (is("moody")) {
    FILE *file = fopen(argv[2], "a");
    long mood = ftell(file);
    fputc('.', file);
    fclose(file);
    if (mood == 1) invert<<<4, 64>>>(in, out);
    else root<<<mood == 2 ? 2 : 4, 64>>>(mood == 3 ? out : in, out);
  }
  for (int turn = 0; is("queue") && turn < 40; turn++)
    slow<<<dim3(1, 3), dim3(8, 4, 2)>>>(out, turn);
  if (is("graph") || is("nodes")) {
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t instance;
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    for (int node = 0; node < (is("nodes") ? 3 : 1); node++) {
      root<<<4, 64, 0, stream>>>(in, out);
      add<<<4, 64, 0, stream>>>(in, is("nodes") ? -0.3f : -0.75f);
    }
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&instance, graph);
    add<<<4, 64>>>(in, is("nodes") ? 2 : 1);
    for (int turn = 0; turn < 4; turn++)
      cudaGraphLaunch(instance, stream);
  }
  printf("%s\n", cudaGetErrorString(cudaDeviceSynchronize())); // @end
  if (is("abrupt")) {
    root<<<4, 64>>>(in, out);
    cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
    _exit(1);
  }
}
