// Kernels that fault or hang, one for each kind of evidence that Diagnosis has to read.
// Build: nvcc -g -G -arch=native faults.cu -o faults      Run: ./faults SCENE
// A comment of the form @name marks the line at fault.
#include <cassert>
#include <cstdio>
#include <cstring>

struct Node {
  long key;
  int value;
};

// Threads 9 and 41 store far past the block's shared memory.
__global__ void shared_range(int *out, int far) {
  __shared__ int tile[64];
  int slot = threadIdx.x % 32 == 9 ? far : threadIdx.x;
  tile[slot] = threadIdx.x; // @shared_range
  __syncthreads();
  out[threadIdx.x] = tile[63 - threadIdx.x];
}

// Every address is a multiple of 4, but in threads 3, 11, 19… it is no multiple of 8.
__global__ void wide_load(char *bytes, double *out) {
  char *source = bytes + threadIdx.x * 8 + (threadIdx.x % 8 == 3 ? 4 : 0);
  out[threadIdx.x] = *(double *)(source + 16); // @wide_load
}

// All odd threads hold a wild address, but only threads 7 and 21 store.
__global__ void predicated(int *out, long far) {
  int *target = out + (threadIdx.x % 2 == 1 ? far : threadIdx.x);
  int stores = threadIdx.x % 2 == 0 || threadIdx.x == 7 || threadIdx.x == 21;
  asm volatile("{.reg .pred p; setp.ne.s32 p, %1, 0; @p st.s32 [%0+8], %1;}" ::"l"(target), "r"(stores)); // @predicated
}

// Thread (2,3,0) of block (1,0,0) reads a member through a null pointer.
__global__ void null_pointer(Node *nodes, int *out) {
  Node *node = blockIdx.x == 1 && threadIdx.x == 2 && threadIdx.y == 3 ? nullptr : nodes;
  out[threadIdx.y * 8 + threadIdx.x] = node->value; // @null_pointer
}

// Thread 70 reads far before the buffer.
__global__ void gather(const float *values, float *out, long far) {
  long index = threadIdx.x == 70 ? -far : threadIdx.x;
  out[threadIdx.x] = 2 * values[index]; // @gather
}

// Thread 12 counts in a bin that does not exist.
__global__ void histogram(int *bins, long far) {
  atomicAdd(bins + (threadIdx.x == 12 ? far : threadIdx.x), 1); // @histogram
}

// Threads 3, 4 and 40 fail.
__global__ void asserts(int limit) {
  assert(threadIdx.x != 3 && threadIdx.x != 4 && threadIdx.x != limit); // @asserts
}

// No address is at fault here.
__global__ void trap() {
  if (threadIdx.x == 6)
    __trap(); // @trap
}

// Every thread of a grid that fills the GPU reads a misaligned word.
__global__ void everyone(char *bytes, int *out) {
  out[threadIdx.x] = *(int *)(bytes + 2); // @everyone
}

// Warp 0 has passed the first barrier, and spins before the second.
__global__ void hang(volatile int *flag) {
  __syncthreads();
  if (threadIdx.x < 32)
    while (*flag == 0) {} // @hang_spin
  __syncthreads(); // @hang_barrier
  *flag = 1;
}

// Nobody waits: all have passed the barrier, and spin right behind it.
__global__ void past_barrier(volatile int *flag) {
  __syncthreads();
  while (*flag == 0) {} // @past_barrier
}

// As `predicated`, but the threads go on, so that an optimised build guards the store itself.
__global__ void guarded(int *out, long far) {
  int *target = out + (threadIdx.x % 2 == 1 ? far : threadIdx.x);
  if (threadIdx.x % 2 == 0 || threadIdx.x == 7 || threadIdx.x == 21)
    target[2] = 1; // @guarded
  __threadfence_system();
  target[threadIdx.x % 2 == 1 ? -far : 64] = 2;
}

// Thread 19 follows a null pointer that the compiler cannot see.
__global__ void follow(Node *nodes, Node *null) {
  Node *node = threadIdx.x == 19 ? null : nodes;
  node->key = node->value + 1; // @follow
}

// Every fourth thread stores, and 13 does so far away. The others skip the store, and meet them again.
__global__ void branch(int *out, long far) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index % 4 == 1)
    out[index == 13 ? far : index] = index; // @branch
}

// The stride takes the threads from 16 on out of the buffer, and out of all memory.
__global__ void saxpy(const float *x, float *y, int n, long stride) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    y[i] = 2 * x[i / 16 * stride] + y[i]; // @saxpy
}

// Thread 9 runs away in the third turn.
__global__ void loop(const int *values, int *out, int turns, long far) {
  int sum = 0;
  for (int turn = 0; turn < turns; turn++)
    sum += values[turn == 2 && threadIdx.x == 9 ? far : turn * 32 + threadIdx.x]; // @loop
  out[threadIdx.x] = sum;
}

// The address of thread 5 comes from memory, so nothing can bring it back once it is overwritten.
__global__ void chase(int **pointers, int *out) {
  out[threadIdx.x] = *pointers[threadIdx.x]; // @chase
}

// Threads 2, 18, 34 and 50 store 16 bytes at a multiple of 8.
__global__ void quads(char *bytes) {
  *(float4 *)(bytes + threadIdx.x * 32 + (threadIdx.x % 16 == 2 ? 8 : 0)) = make_float4(1, 2, 3, 4); // @quads
}

// Thread 11 reads far from its own stack.
__global__ void local_range(int *out, int far) {
  volatile int own[32];
  for (int i = 0; i < 32; i++)
    own[i] = out[i];
  out[threadIdx.x] = own[threadIdx.x == 11 ? -far : threadIdx.x]; // @local_range
}

// All threads share one address, which an optimised build keeps in uniform registers.
__global__ void uniform(int *out, int far) {
  __shared__ int cells[32];
  cells[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = cells[far]; // @uniform
}

__global__ void fill(int *out) {
  out[threadIdx.x] = 7; // @fill
}

// Overruns too small for the hardware to notice: threads 30 and 31 here, and thread 63 below.
__device__ __noinline__ void put(int *cell) {
  *cell = 1; // @overrun_store
}

__global__ void overrun_store(int *out) { put(out + 994 + threadIdx.x); }

__global__ void overrun_load(int *in, int *out) {
  out[threadIdx.x] = in[961 + threadIdx.x]; // @overrun_load
}

// In the second turn, warp 1 waits for a lock that nobody frees. A branch follows the barrier.
__global__ void locked(int *lock, int turns) {
  for (int turn = 0; turn < turns; turn++) {
    if (turn == 1 && threadIdx.x == 32)
      while (atomicCAS(lock, 1, 2) != 1) {} // @locked_spin
    __syncthreads(); // @locked_barrier
    if (threadIdx.x % 2 == 0)
      lock[1 + threadIdx.x] = turn;
  }
}

// Thread 6 of block 37 takes a wild index from a table, in a grid with a ragged end.
__global__ void scatter(const long *table, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  out[table[i == 37 * 48 + 6] + i % 1024] = i; // @scatter
}

// Row 5 of the threads multiplies a row that does not exist. The loop is unrolled with -O3.
__global__ void product(const float *a, const float *b, float *c, int n, long far) {
  long row = threadIdx.y == 5 ? far : threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; k++)
    sum += a[row * n + k] * b[k * n + threadIdx.x]; // @product
  c[threadIdx.y * n + threadIdx.x] = sum;
}

// Thread 33 hands a callee an odd address in shared memory.
__device__ __noinline__ short peek(const short *cell) {
  return *cell; // @callee
}

__global__ void callee(short *out) {
  extern __shared__ char pool[];
  pool[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = peek((short *)(pool + (threadIdx.x == 33 ? 3 : 2)));
}

// Thread 3 adds a partner far outside shared memory, in the second round of a reduction.
__global__ void reduce(float *out, int far) {
  extern __shared__ float partial[];
  partial[threadIdx.x] = threadIdx.x;
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    __syncthreads();
    if (threadIdx.x < step)
      partial[threadIdx.x] += partial[step == 16 && threadIdx.x == 3 ? far : threadIdx.x + step]; // @reduce
  }
  *out = partial[0];
}

int main(int argc, char **argv) {
  const char *scene = argc > 1 ? argv[1] : "";
  const long far = 1L << 34;
  char *in;
  int *out;
  cudaMalloc(&in, 4096);
  cudaMalloc(&out, 4096);
  cudaMemset(in, 0, 4096);
  cudaMemset(out, 0, 4096);

  if (!strcmp(scene, "shared_range")) shared_range<<<1, 64>>>(out, 100000);
  if (!strcmp(scene, "wide_load")) wide_load<<<1, 64>>>(in, (double *)out);
  if (!strcmp(scene, "predicated")) predicated<<<1, 32>>>(out, far);
  if (!strcmp(scene, "null_pointer")) null_pointer<<<2, dim3(8, 8)>>>((Node *)in, out);
  if (!strcmp(scene, "gather")) gather<<<1, 96>>>((float *)in, (float *)out, far);
  if (!strcmp(scene, "histogram")) histogram<<<1, 32>>>(out, far);
  if (!strcmp(scene, "asserts")) asserts<<<1, 64>>>(40);
  if (!strcmp(scene, "trap")) trap<<<1, 32>>>();
  if (!strcmp(scene, "everyone")) everyone<<<1024, 256>>>(in, out);
  if (!strcmp(scene, "hang")) hang<<<2, 96>>>(out);
  if (!strcmp(scene, "past_barrier")) past_barrier<<<1, 64>>>(out);
  if (!strcmp(scene, "guarded")) guarded<<<1, 32>>>(out, far);
  if (!strcmp(scene, "follow")) follow<<<1, 32>>>((Node *)in, nullptr);
  if (!strcmp(scene, "pinned")) { // the other threads of `histogram` reach host memory, and may
    cudaMallocHost(&out, 4096);
    histogram<<<1, 32>>>(out, far);
  }
  if (!strcmp(scene, "branch")) branch<<<1, 32>>>(out, far);
  if (!strcmp(scene, "saxpy")) saxpy<<<1, 32>>>((float *)in, (float *)out, 20, far);
  if (!strcmp(scene, "loop")) loop<<<1, 32>>>((int *)in, out, 5, far);
  if (!strcmp(scene, "chase")) {
    int *pointers[32];
    for (int i = 0; i < 32; i++)
      pointers[i] = out + (i == 5 ? far : i);
    cudaMemcpy(in, pointers, sizeof pointers, cudaMemcpyHostToDevice);
    chase<<<1, 32>>>((int **)in, out);
  }
  if (!strcmp(scene, "quads")) quads<<<1, 64>>>(in);
  if (!strcmp(scene, "local_range")) local_range<<<1, 32>>>(out, 100000);
  if (!strcmp(scene, "uniform")) uniform<<<1, 32>>>(out, 100000);
  if (!strcmp(scene, "host_pointer")) fill<<<1, 32>>>(new int[32]());
  if (!strcmp(scene, "managed")) {
    cudaMallocManaged(&in, 4096);
    memset(in, 0, 4096);
    gather<<<1, 96>>>((float *)in, (float *)out, far);
  }
  if (!strcmp(scene, "overrun")) {
    overrun_store<<<1, 32>>>(out);
    overrun_load<<<1, 64>>>(out, (int *)in);
  }
  if (!strcmp(scene, "locked")) locked<<<1, 96>>>(out, 3);
  if (!strcmp(scene, "scatter")) {
    cudaMemcpy(in + 8, &far, sizeof far, cudaMemcpyHostToDevice);
    scatter<<<40, 48>>>((long *)in, (float *)out, 1900);
  }
  if (!strcmp(scene, "product")) product<<<1, dim3(8, 8)>>>((float *)in, (float *)in, (float *)out, 8, far);
  if (!strcmp(scene, "callee")) callee<<<1, 64, 64>>>((short *)out);
  if (!strcmp(scene, "reduce")) reduce<<<1, 64, 256>>>((float *)out, 100000);

  cudaError_t status = cudaDeviceSynchronize();
  printf("%s: %s\n", scene, cudaGetErrorString(status));
  return status != cudaSuccess;
}
