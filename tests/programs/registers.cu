// Variables that live in registers. Each has a value that its name and the thread's index tell.
// Build: nvcc -g -G -arch=native registers.cu -o registers      Run: ./registers SCENE
#include <cassert>
#include <cstdio>
#include <cstring>

struct Pair {
  int first;
  int second;
};

const long HIGH = 1L << 32;

__device__ __noinline__ int bottom(int t) {
  int last = 9000 + t;
  assert(t != 37); // @assert
  return last;     // @bottom
}

// What it needs after its call is in the registers in which its callers keep their own variables.
__device__ __noinline__ int leaf(int t) {
  int own = 8000 + t;
  long own_wide = 8 * HIGH + t;
  double own_real = 8.5 + t;
  int below = bottom(t);
  return own + (int)own_wide + (int)own_real + below; // @leaf
}

__device__ __forceinline__ int inlined(int t, long given) {
  int folded = 7000 + t;
  int answer = leaf(t);
  return folded + answer + (int)given;
}

__device__ __noinline__ int middle(int t, int *cell, long passed, Pair copy) {
  int spent = 6000 + t;
  long held = 6 * HIGH + t;
  float ratio = 6.5f + t;
  *cell = spent;
  int result = inlined(t, held);
  return result + (int)passed + (int)ratio + copy.second + *cell;
}

__global__ void calls(int *out, int base) {
  int t = base + threadIdx.x;
  int early = 1000 + t;
  long wide = 2 * HIGH + t;
  double real = 3.5 + t;
  short narrow = 400 + t;
  bool odd = t % 2;
  int *mine = out + t;
  Pair pair = {5000 + t, 5500 + t};
  int late;
  *mine = early;
  int total = middle(t, mine, wide, pair);
  late = 1500 + t;
  *mine = total + late + (int)wide + (int)real + narrow + odd; // @calls
}

__device__ __noinline__ int twice(int seed) {
  int doubled = seed * 2;
  return doubled; // @twice
}

__global__ void paths(int *out) {
  int t = threadIdx.x;
  int chosen;
  int sum = 0;
  if (t % 2) {
    int only_odd = 100 + t;
    chosen = twice(only_odd);
  } else {
    long only_even = 3 * HIGH + t;
    chosen = 300 + (int)only_even; // @even
  }
  for (int i = 0; i < 2; i++) {
    int step = 400 + 100 * i + t;
    sum += twice(step); // @loop
  }
  int after = 600 + t;
  {
    int t = 700 + threadIdx.x;
    out[threadIdx.x] = twice(t);
  }
  out[t] = chosen + sum + after; // @paths
}

__device__ __noinline__ long descend(int t, int depth) {
  long mark = depth * HIGH + t;
  int level = depth * 100 + t;
  long rest = depth < 3 ? descend(t, depth + 1) : bottom(t);
  return mark + level + rest;
}

__global__ void recursion(int *out, int base) {
  int t = base + threadIdx.x;
  out[t] = (int)descend(t, 1);
}

__device__ __noinline__ void insist(int t, int *cell) {
  int small = 1100 + t;
  long large = 11 * HIGH + t;
  float real = 11.5f + t;
  if (t == 5) {
    int inner = 1200 + t;
    assert(inner < small);
  }
  *cell = small + (int)large + (int)real;
}

__global__ void asserts(int *out) {
  int t = threadIdx.x;
  long wide = 2 * HIGH + t;
  int *mine = out + t;
  insist(t, mine);
  *mine += (int)wide;
}

__global__ void bad_load(int *out, int *nowhere) {
  int t = threadIdx.x;
  int before = 1000 + t;
  int *source = t == 37 ? nowhere : out + t;
  int loaded = *source; // @bad_load
  int derived = loaded + 1;
  out[t] = before + derived;
}

__global__ void bad_store(int *out, int *nowhere) {
  int t = threadIdx.x;
  int stage = 1000 + t;
  int steady = 3000 + t;
  int *target = t == 37 ? nowhere : out + t;
  *target = stage; // @bad_store
  stage += 1000;
  target += 64;
  int next = 4000 + t;
  out[t] = stage + steady + next + *target;
}

// More values than registers, so some are spilled to the stack.
#define TEN(f, n) f(n##0) f(n##1) f(n##2) f(n##3) f(n##4) f(n##5) f(n##6) f(n##7) f(n##8) f(n##9)
#define MAKE(n) int v##n = n * 1000 + t; long w##n = n * HIGH + t;
#define USE(n) +v##n + w##n

__global__ void __launch_bounds__(1024, 2) spills(int *out) {
  int t = threadIdx.x;
  TEN(MAKE, 1)
  int below = leaf(t);
  out[t] = below TEN(USE, 1); // @spills
}

struct Counter {
  int start;
  __device__ __noinline__ int count(int t, const long &wide);
};

// Its members are reached through `this`, and `wide` through an address. Both are in registers.
__device__ int Counter::count(int t, const long &wide) {
  double zero = -0.0;
  char letter = 'A' + t;
  __int128 huge = (__int128)HIGH * HIGH + t;
  int below = leaf(t);
  return start + below + (int)wide + (int)zero + letter + (int)(huge >> t); // @count
}

__global__ void methods(int *out) {
  int t = threadIdx.x;
  long wide = 2 * HIGH + t;
  Counter counter = {1300 + t};
  out[t] = counter.count(t, wide);
}

// Nothing reads the later values of `latest` and `branch`, so the compiler does not merge them.
__global__ void unread(int *out) {
  int t = threadIdx.x;
  int latest = -1 - t;
  int branch = 100 + t;
  out[t] = latest + branch;
  for (int i = 0; i < 2; i++) {
    out[t] += i; // @turn
    latest = 1000 * i + t;
  }
  if (t % 2)
    branch = 200 + t;
  else
    out[t] = 0; // @other
  int picked = 0;
  switch (t % 8) {
  case 0: picked = 300 + t; break;
  case 1: picked = 400 + t; break;
  case 2: picked = 500 + t; break;
  case 3: picked = 600 + t; break;
  case 4: picked = 700 + t; break;
  case 5: picked = 800 + t; break;
  default: picked = 900 + t;
  }
  int after = 600 + t;
  if (t < 32)
    out[t] += picked + after; // @picked
}

// The last warp comes to its mark while the others are inside printf().
__global__ void prints(int *out) {
  int t = threadIdx.x;
  int early = 1000 + t;
  long wide = 2 * HIGH + t;
  for (int i = 0; i < 200; i++) {
    if (t == 255 && i == 3)
      out[0] = early; // @prints
    printf("%.0d", 0);
    out[t] += early + (int)wide; // @printed
  }
}

int main(int argc, char **argv) {
  const char *scene = argc > 1 ? argv[1] : "calls";
  int *out;
  int *nowhere = (int *)0x1000;
  cudaMalloc(&out, 4096);
  cudaMemset(out, 0, 4096);

  if (!strcmp(scene, "calls")) calls<<<1, 32>>>(out, 0);
  if (!strcmp(scene, "deep_assert")) calls<<<1, 32>>>(out, 32);
  if (!strcmp(scene, "paths")) paths<<<1, 32>>>(out);
  if (!strcmp(scene, "recursion")) recursion<<<1, 32>>>(out, 0);
  if (!strcmp(scene, "asserts")) asserts<<<1, 32>>>(out);
  if (!strcmp(scene, "bad_load")) bad_load<<<1, 64>>>(out, nowhere);
  if (!strcmp(scene, "bad_store")) bad_store<<<1, 64>>>(out, nowhere);
  if (!strcmp(scene, "spills")) spills<<<1, 32>>>(out);
  if (!strcmp(scene, "methods")) methods<<<1, 32>>>(out);
  if (!strcmp(scene, "unread")) unread<<<1, 32>>>(out);
  if (!strcmp(scene, "prints")) prints<<<1, 256>>>(out);
  printf("%s\n", cudaGetErrorString(cudaDeviceSynchronize()));
}
