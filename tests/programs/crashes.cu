// Crashes of release builds, one scene an argument. Dumps refer to this file by line number.
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda_fp16.h>

constexpr long long FAR = 1ll << 36; // elements

struct Shape { int rows, columns; };
struct View { int size; const float *data; };
struct Table { int entries[1250]; };
enum Mode { ADD, SCALE };

__global__ void mixed(char letter, short shift, bool is_on, double factor, const float *in, Shape shape, long long stride, __half bias, Mode mode, float4 tint, unsigned char level, float *out) {
  float sum = letter + shift + is_on + factor + shape.rows + shape.columns + (float)bias + mode + tint.w + level;
  out[threadIdx.x] = sum + in[(threadIdx.x == 3 && blockIdx.y == 1) * stride]; // @mixed
}

namespace tiles {
template <typename T, int N> __global__ void copy(const T *__restrict__ in, T *__restrict__ out, size_t pitch) {
  out[threadIdx.x] = in[threadIdx.x / N * pitch]; // @copy
}
}

extern "C" __global__ void plain(float *out, const char *bytes, size_t offset, int count) {
  if (threadIdx.x < count)
    out[threadIdx.x] = bytes[offset + threadIdx.x]; // @plain
}

__global__ void large(Table table, float *out, View view) {
  out[threadIdx.x] = view.data[table.entries[threadIdx.x] * FAR]; // @large
}

__global__ void add(const float *a, const float *b, float *out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    out[i] = a[i] + b[i]; // @add
}

template <typename T> __global__ void column(float *out, const T *matrix, int stride, int first) {
  int row = threadIdx.x;
  out[row] = matrix[row * stride + first]; // @column
}

__global__ void previous(const double *in, double *out) {
  out[threadIdx.x] = in[threadIdx.x - 1]; // @previous
}

__global__ void quads(float *out, const float *in, int first) {
  float4 quad = *(const float4 *)(in + first + 4 * threadIdx.x); // @quads
  out[threadIdx.x] = quad.x + quad.y + quad.z + quad.w;
}

__global__ void indirect(float *out, const float *const *rows) {
  out[threadIdx.x] = rows[0][threadIdx.x]; // @indirect
}

__global__ void lookup(float *out, const float *table, const int *keys) {
  out[threadIdx.x] = table[keys[threadIdx.x]]; // @lookup
}

__device__ __forceinline__ float load(const float *data, long long index) {
  return __ldg(data + index); // @load
}

template <int SCALE> __device__ __forceinline__ float sample(const float *data, long long step) {
  return SCALE * load(data, (threadIdx.x == 9) * step); // @sample
}

struct Filter {
  __device__ __forceinline__ float apply(const float *data, long long step) {
    return 1 + sample<3>(data, step); // @apply
  }
};

__global__ void nested(const float *data, float *out, long long step) {
  out[threadIdx.x] = Filter().apply(data, step); // @nested
}

__device__ __forceinline__ int check(int key, int size) {
  assert(key >= 0); // @not_negative
  assert(key < size && "the key is too large"); // @not_large
  return key;
}

__device__ __noinline__ int check_apart(int key) {
  assert(key % 2 == 0); // @even
  return key / 2;
}

__global__ void checked(float *out, const int *keys, int size, int apart) {
  int key = keys[threadIdx.x];
  if (apart)
    key = check_apart(key); // @checked_apart
  out[check(key, size)] = 1; // @checked
}

// The compiler may make one call of the two.
__global__ void either(const int *keys) {
  if (threadIdx.x < 4)
    assert(keys[threadIdx.x] < 5); // @low
  else
    assert(keys[threadIdx.x] < 6); // @high
}

template <typename T> T *allocate(size_t count) {
  T *data;
  cudaMalloc(&data, count * sizeof(T)); // @allocate
  cudaMemset(data, 0, count * sizeof(T));
  return data;
}

template <typename T> T *with(T *data, int index, T value) {
  cudaMemcpy(data + index, &value, sizeof value, cudaMemcpyHostToDevice);
  return data;
}

void launch_add(const float *a, const float *b, float *out) {
  add<<<2, 64>>>(a, b, out, 1000); // @launch_add
}

int main(int argc, char **argv) {
  auto is = [&](const char *scene) { return argc > 1 && !strcmp(argv[1], scene); };
  float *in = allocate<float>(1024), *out = allocate<float>(1024); // @allocate_in
  int *keys = allocate<int>(32);
  Table table = {};
  table.entries[2] = 1;

  if (is("mixed")) mixed<<<dim3(1, 2), 8>>>('x', -7, true, 2.5, in, {3, 4}, FAR, __half(1.5f), SCALE, {1, 2, 3, 4}, 200, out); // @launch_mixed
  if (is("template")) tiles::copy<short, 31><<<1, 32>>>((short *)in, (short *)out, FAR);
  if (is("plain")) plain<<<1, 32>>>(out, (char *)in, FAR, 4);
  if (is("large")) large<<<1, 32>>>(table, out, {1024, in});
  if (is("null")) launch_add(in, nullptr, out);
  if (is("host")) launch_add(in, (float *)calloc(1000, sizeof(float)), out);
  if (is("overflow")) column<<<1, 2>>>(out, in, 2147483647, 10); // row 1 overflows
  if (is("overflow-real")) column<<<1, 32>>>(out, allocate<char>(31 * 70000000ull + 1), 70000000, 0); // row 31 does
  if (is("negative")) column<<<1, 32>>>(out, in, 1, -2000000000);
  if (is("underflow")) previous<<<1, 32>>>((double *)in, (double *)out);
  if (is("misaligned-pointer")) quads<<<1, 32>>>(out, in + 1, 0);
  if (is("misaligned-offset")) quads<<<1, 32>>>(out, in, 2);
  if (is("indirect")) indirect<<<1, 32>>>(out, with(allocate<const float *>(1), 0, (const float *)in + FAR));
  if (is("lookup")) lookup<<<1, 32>>>(out, in, with(keys, 5, -2000000000));
  if (is("nested")) nested<<<1, 32>>>(in, out, FAR); // @launch_nested
  if (is("assert")) checked<<<1, 32>>>(out, with(keys, 6, 2000), 1024, 0);
  if (is("assert-apart")) checked<<<1, 32>>>(out, with(keys, 7, 3), 1024, 1);
  if (is("assert-either")) either<<<1, 32>>>(with(keys, 8, 9));
  if (is("freed") || is("graph") || is("twice")) {
    float *scratch = allocate<float>(1 << 20); // @allocate_scratch
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    if (is("graph")) {
      cudaStreamCreate(&stream);
      cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
      add<<<2, 64, 0, stream>>>(in, scratch + 256, out, 1000); // @capture
      cudaStreamEndCapture(stream, &graph);
      cudaGraphInstantiate(&executable, graph);
      cudaGraphLaunch(executable, stream);
      cudaStreamSynchronize(stream);
    }
    if (!is("graph")) launch_add(in, scratch + 256, out); // this one is sound
    cudaFree(scratch); // @free_scratch
    if (is("graph")) cudaGraphLaunch(executable, stream); // @replay
    else launch_add(in, scratch + 256, out); // @launch_freed
    if (is("twice")) launch_add(in, scratch + 256, out); // @launch_again
  }
  if (is("pinned") && cudaMallocHost(&in, 1024 * sizeof(float)) == cudaSuccess) nested<<<1, 32>>>(in, out, FAR);
  if (is("managed") && cudaMallocManaged(&in, 1024 * sizeof(float)) == cudaSuccess) nested<<<1, 32>>>(in, out, FAR);
  if (is("pool") && cudaMallocAsync(&in, 64 << 20, 0) == cudaSuccess) { // @allocate_pooled
    cudaFreeAsync(in, 0); // @free_pooled
    cudaStreamSynchronize(0);
    add<<<2, 64>>>(out, in, out, 1000);
  }
  printf("%s\n", cudaGetErrorString(cudaDeviceSynchronize()));
}
