// Faults in asynchronous copies, bulk copies, TMA and matrix loads, for sm_90. One scene an argument.
// Dumps refer to this file by line number.
#include <cstdio>
#include <cstring>
#include <cuda.h>

#define SHARED(pointer) unsigned(__cvta_generic_to_shared(pointer))
#define FAR (1ll << 36) // floats, and so 256 GiB

__device__ __forceinline__ void init(unsigned barrier) {
  if (threadIdx.x == 0)
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1; fence.proxy.async;" ::"r"(barrier) : "memory");
  __syncthreads();
}

__device__ __forceinline__ void expect(unsigned barrier, unsigned size) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier), "r"(size) : "memory");
}

__device__ __forceinline__ void wait(unsigned barrier, unsigned phase) {
  asm volatile("{ .reg .pred p; AGAIN: mbarrier.try_wait.parity.shared::cta.b64 p, [%0], %1; @!p bra AGAIN; }" ::"r"(barrier), "r"(phase) : "memory");
}

// Thread 37 reads from `source` floats too far, and writes `target` floats too far.
__global__ void async_copy(const float *in, float *out, long long source, int target) {
  __shared__ alignas(16) float tile[256];
  bool is_stray = threadIdx.x == 37;
  const float *from = in + 4 * threadIdx.x + (is_stray ? source : 0);
  unsigned to = SHARED(tile) + 4 * (4 * threadIdx.x + (is_stray ? target : 0));
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(from) : "memory"); // @async_copy
  asm volatile("cp.async.wait_all;" ::: "memory");
  __syncthreads();
  out[threadIdx.x] = tile[255 - threadIdx.x];
}

// Threads 8 and up have wild addresses, but only threads up to `last` read. The others fill with zeros.
__global__ void async_fill(const float *in, float *out, int last) {
  __shared__ alignas(16) float tile[128];
  const float *from = in + 4 * threadIdx.x + (threadIdx.x >= 8 ? FAR : 0);
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(SHARED(tile + 4 * threadIdx.x)), "l"(from), "r"(threadIdx.x <= last ? 16 : 0) : "memory"); // @async_fill
  asm volatile("cp.async.wait_all;" ::: "memory");
  __syncthreads();
  out[threadIdx.x] = tile[127 - threadIdx.x];
}

// The same with a size that is not known at compile time.
__global__ void async_part(const float *in, float *out, int size) {
  __shared__ alignas(16) float tile[128];
  const float *from = in + 4 * threadIdx.x + (threadIdx.x >= 8 ? FAR : 0);
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(SHARED(tile + 4 * threadIdx.x)), "l"(from), "r"(min(max(size - 16 * (int)threadIdx.x, 0), 16)) : "memory"); // @async_part
  asm volatile("cp.async.wait_all;" ::: "memory");
  __syncthreads();
  out[threadIdx.x] = tile[127 - threadIdx.x];
}

// Lanes 5 and 21 name rows that are `stray` bytes off. One matrix takes its rows from lanes 0 to 7 alone.
template <int count, bool stores> __global__ void matrix(unsigned *out, int stray) {
  __shared__ alignas(16) unsigned tile[128];
  unsigned row = SHARED(tile + 4 * threadIdx.x) + (threadIdx.x % 16 == 5 ? stray : 0), a = 1, b = 2, c = 3, d = 4;
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  if (stores)
    asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(row), "r"(a), "r"(b), "r"(c), "r"(d) : "memory"); // @matrix_store
  else if (count == 4)
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];" : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "r"(row) : "memory"); // @matrix_load
  else
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.trans.shared.b16 {%0}, [%1];" : "=r"(a) : "r"(row) : "memory"); // @matrix_single
  __syncthreads();
  out[threadIdx.x] = a + b + c + d + tile[127 - threadIdx.x];
}

// Thread 32 of each block loads a tile in each turn. In block 2 and turn 3, it is off by `source` and `target` floats.
__global__ void bulk_load(const float *in, float *out, int turns, long long source, int target) {
  __shared__ alignas(128) float tile[512];
  __shared__ alignas(8) unsigned long long full;
  init(SHARED(&full));
  for (int turn = 0; turn < turns; turn++) {
    bool is_stray = blockIdx.x == 2 && turn == 3;
    if (threadIdx.x == 32) {
      expect(SHARED(&full), sizeof tile);
      asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 2048, [%2];" ::"r"(SHARED(tile) + (is_stray ? 4 * target : 0)), "l"(in + 512 * turn + (is_stray ? source : 0)), "r"(SHARED(&full)) : "memory"); // @bulk_load
    }
    wait(SHARED(&full), turn & 1);
    out[threadIdx.x] += tile[threadIdx.x];
    __syncthreads();
  }
}

// One lane of warp 1, which the hardware elects, stores or adds `size` bytes.
template <bool adds> __global__ void bulk_store(float *out, long long offset, unsigned size) {
  __shared__ alignas(128) float tile[1024];
  unsigned is_elected = 0;
  tile[threadIdx.x] = threadIdx.x;
  asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();
  if (threadIdx.x / 32 == 1)
    asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff; selp.u32 %0, 1, 0, p; }" : "=r"(is_elected));
  if (is_elected && adds)
    asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f32 [%0], [%1], %2;" ::"l"(out + offset), "r"(SHARED(tile)), "r"(size) : "memory"); // @bulk_add
  else if (is_elected)
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(out + offset), "r"(SHARED(tile)), "r"(size) : "memory"); // @bulk_store
  asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory");
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x];
}

// Thread 0 loads the box at (64, 24), by the map among its arguments unless it is given another.
__global__ void tensor_load(const __grid_constant__ CUtensorMap map, const CUtensorMap *other, float *out, int target) {
  __shared__ alignas(128) float tile[8][32];
  __shared__ alignas(8) unsigned long long full;
  init(SHARED(&full));
  if (threadIdx.x == 0) {
    expect(SHARED(&full), sizeof tile);
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];" ::"r"(SHARED(tile) + 4 * target), "l"(other ? other : &map), "r"(64), "r"(24 + blockIdx.x), "r"(SHARED(&full)) : "memory"); // @tensor_load
  }
  wait(SHARED(&full), 0);
  out[threadIdx.x] = tile[1][threadIdx.x % 32];
}

// Thread 0 stores the box at (32, 8, 3).
__global__ void tensor_store(const __grid_constant__ CUtensorMap map, float *out, int z) {
  __shared__ alignas(128) float tile[8][32];
  tile[0][threadIdx.x % 32] = 1;
  asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();
  if (threadIdx.x == 0)
    asm volatile("cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];" ::"l"(&map), "r"(32), "r"(8), "r"(z), "r"(SHARED(tile)) : "memory"); // @tensor_store
  asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory");
  __syncthreads();
  out[threadIdx.x] = tile[0][threadIdx.x % 32];
}

// The elected lane of warp 4 keeps four tiles in flight: those that `order` names, or else one after the other.
__global__ void ring(const float *in, float *out, long long stride, int turns, const int *order) {
  __shared__ alignas(128) float tiles[4][256];
  __shared__ alignas(8) unsigned long long full[4], empty[4];
  unsigned is_elected = 0, warp = __shfl_sync(~0u, threadIdx.x / 32, 0);
  if (threadIdx.x < 4)
    asm volatile("mbarrier.init.shared.b64 [%0], 1; mbarrier.init.shared.b64 [%1], 128; fence.proxy.async;" ::"r"(SHARED(full + threadIdx.x)), "r"(SHARED(empty + threadIdx.x)) : "memory");
  __syncthreads();
  if (warp == 4)
    asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff; selp.u32 %0, 1, 0, p; }" : "=r"(is_elected));
  for (int turn = 0; is_elected && turn < turns; turn++) {
    wait(SHARED(empty + turn % 4), ~turn / 4u & 1);
    expect(SHARED(full + turn % 4), 1024);
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 1024, [%2];" ::"r"(SHARED(tiles[turn % 4])), "l"(in + (order ? order[turn] : turn) * stride), "r"(SHARED(full + turn % 4)) : "memory"); // @ring
  }
  for (int turn = 0; warp < 4 && turn < turns; turn++) {
    wait(SHARED(full + turn % 4), turn / 4 & 1);
    out[threadIdx.x] += tiles[turn % 4][threadIdx.x];
    asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(SHARED(empty + turn % 4)) : "memory");
  }
}

// Copies are two turns ahead of their use. Thread 6 runs away in turn 5.
__global__ void async_loop(const float *in, float *out, int turns, long long far) {
  __shared__ float tiles[3][32];
  float sum = 0;
#pragma unroll 1
  for (int turn = 0; turn < turns; turn++) {
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(SHARED(&tiles[turn % 3][threadIdx.x])), "l"(in + 32 * turn + threadIdx.x + (turn == 5 && threadIdx.x == 6 ? far : 0)) : "memory"); // @async_loop
    asm volatile("cp.async.commit_group; cp.async.wait_group 2;" ::: "memory");
    sum += tiles[(turn + 1) % 3][threadIdx.x];
  }
  out[threadIdx.x] = sum;
}

// 256 × 128 × 4 floats, in boxes of 32 × 8, with rows that are `pitch` bytes apart.
static CUtensorMap make_map(float *base, unsigned rank, cuuint64_t pitch = 1024) {
  cuuint64_t sizes[] = {256, 128, 4}, strides[] = {pitch, 128 * pitch};
  cuuint32_t box[] = {32, 8, 1}, steps[] = {1, 1, 1};
  decltype(cuTensorMapEncodeTiled) *encode;
  CUtensorMap map;
  cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", (void **)&encode, 12000, cudaEnableDefault);
  if (encode(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, rank, base, sizes, strides, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
             CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE))
    puts("The tensor map is invalid");
  return map;
}

int main(int argc, char **argv) {
  auto is = [&](const char *scene) { return argc > 1 && !strcmp(argv[1], scene); };
  const int n = 1 << 19; // 2 MiB, so that nothing is mapped behind the second
  float *in, *out;
  cudaMalloc(&in, n * sizeof(float));
  cudaMalloc(&out, n * sizeof(float));
  cudaMemset(in, 0, n * sizeof(float));
  cudaMemset(out, 0, n * sizeof(float));

  if (is("async-source")) async_copy<<<1, 64>>>(in, out, FAR, 0);
  if (is("async-target")) async_copy<<<1, 64>>>(in, out, 0, 1 << 18);
  if (is("async-misaligned-source")) async_copy<<<1, 64>>>(in, out, 1, 0);
  if (is("async-misaligned-target")) async_copy<<<1, 64>>>(in, out, 0, 1);
  if (is("async-fill")) async_fill<<<1, 32>>>(in, out, 9);
  if (is("async-part")) async_part<<<1, 32>>>(in, out, 9 * 16 + 4);
  if (is("async-loop")) async_loop<<<1, 32>>>(in, out, 40, FAR);
  if (is("matrix-load")) matrix<4, false><<<1, 32>>>((unsigned *)out, 1 << 20);
  if (is("matrix-misaligned")) matrix<4, false><<<1, 32>>>((unsigned *)out, 8);
  if (is("matrix-single")) matrix<1, false><<<1, 32>>>((unsigned *)out, 1 << 20);
  if (is("matrix-store")) matrix<4, true><<<1, 32>>>((unsigned *)out, 1 << 20);
  if (is("bulk-source")) bulk_load<<<4, 64>>>(in, out, 6, FAR, 0);
  if (is("bulk-misaligned-target")) bulk_load<<<4, 64>>>(in, out, 6, 0, 1);
  if (is("bulk-misaligned")) bulk_load<<<4, 64>>>(in, out, 6, 1, 0);
  if (is("bulk-store")) bulk_store<false><<<1, 96>>>(out, FAR, 4096);
  if (is("bulk-tail")) bulk_store<false><<<1, 96>>>(out, n - 256, 4096);
  if (is("bulk-add")) bulk_store<true><<<1, 96>>>(out, FAR, 512);
  if (is("ring")) ring<<<1, 160>>>(out, in, n / 32, 100, nullptr);
  if (is("ring-order")) {
    int far = 1 << 28;
    cudaMemcpy(out + 9, &far, sizeof far, cudaMemcpyHostToDevice);
    ring<<<1, 160>>>(in, out + 256, 256, 100, (int *)out);
  }
  if (is("tensor-base")) tensor_load<<<1, 64>>>(make_map(in + FAR, 2), nullptr, out, 0);
  if (is("tensor-pitch")) tensor_load<<<1, 64>>>(make_map(in, 2, 1ull << 32), nullptr, out, 0);
  if (is("tensor-map")) tensor_load<<<1, 64>>>(make_map(in, 2), (CUtensorMap *)(in + FAR), out, 0);
  if (is("tensor-invalid")) tensor_load<<<1, 64>>>(make_map(in, 2), (CUtensorMap *)in, out, 0);
  if (is("tensor-misaligned")) tensor_load<<<1, 64>>>(make_map(in, 2), nullptr, out, 4);
  if (is("tensor-store")) tensor_store<<<1, 64>>>(make_map(in + FAR, 3), out, 3);
  if (is("tensor-global")) {
    CUtensorMap map = make_map(in + FAR, 2);
    cudaMemcpy(in, &map, sizeof map, cudaMemcpyHostToDevice);
    tensor_load<<<1, 64>>>(make_map(in, 2), (CUtensorMap *)in, out, 0);
  }
  printf("in %p out %p\n", in, out);
  fflush(stdout);
  puts(cudaGetErrorString(cudaDeviceSynchronize()));
}
