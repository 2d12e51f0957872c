// Variables of every kind, in every kind of memory, and the compiler's own results for the
// expressions over them that generated.h lists. It also compiles as plain C++.
//
//   expressions FILE warp      one launch of 32 lanes
//   expressions FILE single    a launch, or a call, for each of the first few lanes
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <type_traits>
#include <vector>

#ifndef __CUDACC__
#define __device__
#define __global__
#define __shared__ static
#define __constant__ const
#define __noinline__
#define __syncthreads()
struct float4 { float x, y, z, w; };
struct int2 { int x, y; };
struct uchar4 { unsigned char x, y, z, w; };
#endif

enum Colour { RED, GREEN = 5, BLUE };
enum Sign { MINUS = -2, PLUS = 2 };
enum Fixed : unsigned { ONE = 1, TWO };
enum Small : unsigned char { FEW = 3, MANY = 200 };
enum Big { TINY = 1, VAST = 0x80000000u };
enum class Phase : short { Solid = -1, Gas = 300 };

struct Bits {
  unsigned low : 3;
  int middle : 5;
  unsigned high : 20;
  unsigned whole : 32;
  unsigned long wide : 40;
  unsigned long narrow : 7;
  bool flag : 1;
};

struct First { int a; };
struct Second { double b; unsigned tail : 4; };
struct Both : First, Second { short c[4]; float *samples; };

// What the debugger and the compiler each assign to.
struct Slot {
  bool b; char c; unsigned char uc; short s; unsigned short us; int i; unsigned u; long l;
  unsigned long ul; float f; double d; unsigned low : 3; int middle : 5; float *p;
};

struct Result { char kind; int size; unsigned long long bits; };

template <typename T> __device__ __noinline__ void keep(Result *result, T value) {
  using Number = typename std::conditional_t<std::is_enum_v<T>, std::underlying_type<T>,
                                             std::common_type<T>>::type;
  result->kind = std::is_enum_v<T> ? 'e' : std::is_same_v<T, bool> ? 'b'
                 : std::is_floating_point_v<T> ? 'f' : std::is_signed_v<T> ? 'i' : 'u';
  result->size = sizeof(T);
  if constexpr (std::is_floating_point_v<T>) {
    double real = value;
    memcpy(&result->bits, &real, sizeof real);
  } else {
    result->bits = (long long)(Number)value;
  }
}

__device__ __noinline__ void fill(Both &both, int seed, float *samples) {
  both.a = 1000 - 77 * seed;
  both.b = seed / 3.0 - 2;
  both.tail = seed;
  for (int k = 0; k < 4; k++)
    both.c[k] = seed * k - 9;
  both.samples = samples;
}

constexpr int LANES = 32, SINGLES = 4, SLOTS = 1000;
__constant__ float weights[8] = {0.5f, -1.5f, 2.25f, 3, -4.75f, 5, 6.5f, 0};

#define KEEP(n, ...) keep(&results[n * LANES + lane], __VA_ARGS__);
#define ASSIGN(n, member, ...) if (lane == 0) expected[n].member = __VA_ARGS__;

__global__ void work(int first, float *far, Both *far_both, Result *results, Slot *expected,
                     Slot *written, int2 given) {
#ifdef __CUDACC__
  int lane = first + threadIdx.x;
  bool leads = threadIdx.x == 0;
#else
  int lane = first;
  bool leads = true;
  std::vector<int> list = {4, -8, 15, 16, -23, 42, lane, 0};
#endif
  __shared__ float tile[8];
  __shared__ int matrix[4][4];
  __shared__ Both near_both;
  float own[8];
  Both own_both;
  for (int k = 0; k < 8; k++)
    own[k] = lane * 0.25f - k;
  fill(own_both, lane, own);
  if (leads) {
    for (int k = 0; k < 16; k++)
      matrix[k / 4][k % 4] = 50 - k * k;
    for (int k = 0; k < 8; k++)
      tile[k] = 1.5f * k - 4;
    for (int k = 0; k < 8; k++)
      far[k] = 100 - 33.25f * k;
    fill(near_both, 40, tile);
    fill(*far_both, 50, far);
  }
  __syncthreads();

  bool b = lane % 2;
  char c = 'a' + lane % 26;
  signed char sc = -100 + 9 * lane;
  unsigned char uc = 250 + lane;
  short s = -3000 * (lane - 2);
  unsigned short us = 65533 + lane;
  int i = lane - 2;
  int large = 2000000000 - 123456789 * lane;
  unsigned u = lane - 1;
  long l = -5000000000L * (lane - 1);
  unsigned long ul = ~0UL / (lane + 1);
  long long ll = (1LL << 53) + lane;
  uint16_t u16 = 7 * lane;
  size_t size = lane;
  float f = 0.1f * (lane - 1);
  float zero = lane % 2 ? -0.0f : 0.0f;
  float odd = lane % 3 == 0 ? NAN : lane % 3 == 1 ? -INFINITY : 16777216;
  double d = (lane - 2) / 7.0;
  double vast = 1e19 - 4e17 * lane;
  Colour colour = lane % 2 ? GREEN : RED;
  Sign sign = lane % 2 ? MINUS : PLUS;
  Fixed fixed = lane % 2 ? ONE : TWO;
  Small small = lane % 2 ? FEW : MANY;
  Big big = lane % 2 ? TINY : VAST;
  Phase phase = lane % 2 ? Phase::Solid : Phase::Gas;
  Bits bits = {lane % 8u, lane % 16 - 3, 70000u + lane, 3u - lane, 5UL + lane, lane % 5UL, lane > 1};
  float4 quad = {1.5f, -2, 0.3f, float(lane)};
  int2 pair = {lane, -lane};
  uchar4 pixel = {255, 0, 7, (unsigned char)(40 * lane)};
  float *to_shared = tile + lane % 2;
  float *to_local = own + lane % 3;
  const float *to_constant = weights + lane % 4;
  float *to_any = lane % 3 == 0 ? far : lane % 3 == 1 ? tile : own;
  float *to_none = lane % 2 ? nullptr : far;
  float **to_pointer = &to_shared;
  Both *to_both = lane % 3 == 0 ? far_both : lane % 3 == 1 ? &near_both : &own_both;
  Second *to_second = to_both;
  int &int_ref = matrix[1][lane % 4];
  const float &float_ref = own[lane % 8];
  Both &both_ref = *to_both;
  Bits &bits_ref = bits;

  volatile int ready = 1; // @ready
#include "generated.h"

  // Keeps every variable in use to the end.
  far[8] = ready + b + c + sc + uc + s + us + i + large + u + l + ul + ll + u16 + size + f + zero +
           odd + d + vast + int(colour) + int(sign) + int(fixed) + int(small) + int(big) +
           int(phase) + bits.low + quad.w + pair.x + pixel.w + *to_shared + *to_local +
           *to_constant + *to_any + !to_none + **to_pointer + to_both->a + to_second->b + int_ref +
           float_ref + both_ref.a + bits_ref.low + given.x + lane + !written + !far_both;
}

template <typename T> T *allocate(int count) {
#ifdef __CUDACC__
  T *memory;
  cudaMalloc(&memory, count * sizeof(T));
  cudaMemset(memory, 0, count * sizeof(T));
  return memory;
#else
  return (T *)calloc(count, sizeof(T));
#endif
}

template <typename T> std::vector<T> fetch(const T *memory, int count) {
  std::vector<T> copy(count);
#ifdef __CUDACC__
  cudaMemcpy(copy.data(), memory, count * sizeof(T), cudaMemcpyDeviceToHost);
#else
  memcpy(copy.data(), memory, count * sizeof(T));
#endif
  return copy;
}

void print(FILE *file, const char *name, const std::vector<Slot> &slots) {
  for (const Slot &s : slots)
    fprintf(file, "%s %d %d %d %d %d %d %u %ld %lu %a %a %d %d %p\n", name, s.b, s.c, s.uc, s.s,
            s.us, s.i, s.u, s.l, s.ul, s.f != s.f ? NAN : s.f, s.d != s.d ? NAN : s.d, s.low,
            s.middle, (void *)s.p);
}

int main(int argc, char **argv) {
  bool is_warp = strcmp(argv[2], "warp") == 0;
  float *far = allocate<float>(16);
  Both *far_both = allocate<Both>(1);
  Result *results = allocate<Result>(SLOTS * LANES);
  Slot *expected = allocate<Slot>(SLOTS), *written = allocate<Slot>(SLOTS);

  for (int first = 0; first < (is_warp ? 1 : SINGLES); first++)
#ifdef __CUDACC__
    work<<<1, is_warp ? LANES : 1>>>(first, far, far_both, results, expected, written, {-7, 9});
#else
    work(first, far, far_both, results, expected, written, {-7, 9});
#endif

  FILE *file = fopen(argv[1], "w");
  int n = 0;
  for (const Result &result : fetch(results, SLOTS * LANES))
    if (n++, result.kind != 0)
      fprintf(file, "result %d %c %d %llu\n", (n - 1) / LANES, result.kind, result.size, result.bits);
  print(file, "expected", fetch(expected, SLOTS));
  print(file, "written", fetch(written, SLOTS));
  return fclose(file);
}
