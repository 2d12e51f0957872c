// Kernels of common shapes, which are compiled for every GPU generation and never run.
// tests/harness/known_addresses.py has their arguments, and the global addresses that they use.
typedef long long s64;
typedef unsigned long long u64;
typedef decltype(sizeof 0) size;

#define KERNEL extern "C" __global__ void
#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)
#define SHARED(pointer) unsigned(__cvta_generic_to_shared(pointer))

KERNEL saxpy(const float *x, float *y, int n) {
  int i = INDEX;
  if (i < n)
    y[i] = 2 * x[i] + y[i];
}

KERNEL grid_stride(const float *in, float *out, int n) {
  for (int i = INDEX; i < n; i += gridDim.x * blockDim.x)
    out[i] = in[i] + 1;
}

KERNEL wide_stride(const double *in, double *out, size n) {
  for (size i = size(blockIdx.x) * blockDim.x + threadIdx.x; i < n; i += size(gridDim.x) * blockDim.x)
    out[i] = in[n - 1 - i];
}

KERNEL transpose(const float *in, float *out, int width, int height) {
  __shared__ float tile[16][17];
  tile[threadIdx.y][threadIdx.x] = in[(blockIdx.y * 16 + threadIdx.y) * width + blockIdx.x * 16 + threadIdx.x];
  __syncthreads();
  out[(blockIdx.x * 16 + threadIdx.y) * height + blockIdx.y * 16 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

KERNEL product(const float *a, const float *b, float *c, int n, int depth) {
  int row = blockIdx.y * blockDim.y + threadIdx.y, column = INDEX;
  float sum = 0;
  for (int k = 0; k < depth; k++)
    sum += a[row * depth + k] * b[k * n + column];
  c[row * n + column] = sum;
}

KERNEL stencil(const float *in, float *out, int width, int height) {
  int x = INDEX, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[y * width + x] = in[y * width + max(x - 1, 0)] + in[y * width + min(x + 1, width - 1)] +
                       in[max(y - 1, 0) * width + x] + in[min(y + 1, height - 1) * width + x];
}

KERNEL clamp_wide(const float *in, float *out, s64 offset, s64 n) {
  s64 i = INDEX + offset;
  out[INDEX] = in[min(max(i, 0ll), n - 1)] + in[i < 0 ? -i : i >= n ? 2 * n - i - 1 : i];
}

KERNEL pitched(const char *in, uchar4 *out, size pitch, size slice) {
  out[INDEX] = ((const uchar4 *)(in + blockIdx.z * slice + (blockIdx.y * blockDim.y + threadIdx.y) * pitch))[INDEX];
}

KERNEL narrow(const short *in, short *out, short stride, unsigned char shift, signed char step, bool is_reversed) {
  out[INDEX] = in[int(threadIdx.x) * stride + (blockIdx.x << shift)] + in[is_reversed ? step * int(threadIdx.x) : 0];
}

KERNEL unflatten(const float *in, float *out, int channels, unsigned width) {
  int i = INDEX;
  out[i] = in[i % channels * 1000 + i / channels] + in[i / width * 64 + i % width] + in[i / 3 + i % 7];
}

struct View { float4 *data; s64 strides[2]; int offset; };
KERNEL strided(View from, View to) {
  to.data[blockIdx.y * to.strides[0] + INDEX * to.strides[1] + to.offset] =
      from.data[blockIdx.y * from.strides[0] + INDEX * from.strides[1] + from.offset];
}

KERNEL butterfly(const double *in, double *out, int bits, int stage) {
  unsigned i = INDEX, low = i & ((1 << stage) - 1);
  double a = in[__brev(i) >> (32 - bits)], b = in[(i ^ 1 << stage) + __popc(low) + (31 - __clz(bits))];
  out[(i - low) * 2 + low] = a + b;
}

KERNEL reduce(const float *in, float *out, int n) {
  extern __shared__ float sums[];
  unsigned i = blockIdx.x * blockDim.x * 2 + threadIdx.x;
  sums[threadIdx.x] = (i < n ? in[i] : 0) + (i + blockDim.x < n ? in[i + blockDim.x] : 0);
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half)
      sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  out[blockIdx.x] = sums[0];
}

KERNEL rows(const float *__restrict__ in, float *__restrict__ out, int columns) {
  size row = INDEX / 32;
  float sum = 0;
  for (int column = threadIdx.x % 32; column < columns; column += 32)
    sum += __expf(in[row * columns + column]);
  for (int distance = 16; distance > 0; distance /= 2)
    asm volatile("{ .reg .f32 t; shfl.sync.bfly.b32 t, %0, %1, 31, -1; add.f32 %0, %0, t; }" : "+f"(sum) : "r"(distance));
  out[row] = sum / columns;
}

KERNEL attention(const float *qkv, float *out, int tokens, int channels, int heads) {
  int head = blockIdx.x % heads, token = threadIdx.x, size = channels / heads;
  const float *query = qkv + s64(blockIdx.y) * tokens * 3 * channels + token * 3 * channels + head * size;
  out[(blockIdx.y * heads + head) * tokens + token] = query[0] * query[channels] + query[2 * channels + size - 1];
}

// The address of the second access comes from memory.
KERNEL gather(const int *indices, const float *in, float *out) { out[INDEX] = in[indices[INDEX]]; }

KERNEL atomics(unsigned *counts, u64 *totals, float *sums) {
  __shared__ unsigned bins[64];
  unsigned old;
  u64 total;
  asm volatile("atom.shared.add.u32 %0, [%1], 1;" : "=r"(old) : "r"(SHARED(bins + threadIdx.x % 64)));
  asm volatile("atom.global.cas.b32 %0, [%1], %0, 5;" : "+r"(old) : "l"(counts + INDEX % 64));
  asm volatile("atom.global.max.u64 %0, [%1], %2;" : "=l"(total) : "l"(totals + blockIdx.x), "l"(u64(old)));
  asm volatile("red.global.add.f32 [%0], %1;" ::"l"(sums + threadIdx.x), "f"(float(total)));
}

KERNEL local_array(const int *in, int *out, int chosen) {
  int values[8];
  for (int i = 0; i < 8; i++)
    values[i] = in[INDEX * 8 + i];
  out[INDEX] = values[chosen];
}

KERNEL barriers(volatile int *flags, int *out, int id) {
  asm volatile("bar.sync 1, 64; bar.arrive 2, 128; bar.sync %0, 64; bar.warp.sync 0xffff; membar.gl;" ::"r"(id) : "memory");
  int count;
  asm volatile("{ .reg .pred p; setp.gt.s32 p, %1, 0; bar.red.popc.u32 %0, 0, p; }" : "=r"(count) : "r"(flags[blockIdx.x]));
  out[INDEX] = count;
}

KERNEL texture_read(float *out, const float *in, cudaTextureObject_t image) {
  float r, g, b, a;
  asm volatile("tex.1d.v4.f32.s32 {%0, %1, %2, %3}, [%4, {%5}];" : "=f"(r), "=f"(g), "=f"(b), "=f"(a) : "l"(image), "r"(INDEX));
  out[INDEX] = r + g + b + a + in[INDEX];
}

KERNEL matrices(const uint4 *in, float4 *out, int stride) {
  __shared__ uint4 tile[64];
  unsigned a, b;
  float4 d = {};
  tile[threadIdx.x] = in[blockIdx.x * stride + threadIdx.x];
  __syncthreads();
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%2];" : "=r"(a), "=r"(b) : "r"(SHARED(tile + (threadIdx.x ^ threadIdx.x >> 3))));
  asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%4}, {%0, %1, %2, %3};"
               : "+f"(d.x), "+f"(d.y), "+f"(d.z), "+f"(d.w) : "r"(a), "r"(b));
  out[INDEX] = d;
}

// The sizes of the launch, the apertures and the first shared address, in the order of `out`.
KERNEL layout(unsigned *out) {
  __shared__ int first;
  unsigned dynamic_size;
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(dynamic_size));
  out[0] = blockDim.x, out[1] = blockDim.y, out[2] = blockDim.z;
  out[3] = gridDim.x, out[4] = gridDim.y, out[5] = gridDim.z;
  out[6] = dynamic_size;
  out[7] = SHARED(&first);
  asm volatile("{ .reg .u64 a; cvta.shared.u64 a, 0; st.global.u64 [%0 + 32], a; cvta.local.u64 a, 0; st.global.u64 [%0 + 40], a; }" ::"l"(out));
}

#if __CUDA_ARCH__ >= 800
KERNEL async_copy(const float4 *in, float *out, int n) {
  __shared__ float4 tile[3][64];
  __shared__ u64 barrier;
  int i = INDEX;
  unsigned is_done;
  asm volatile("mbarrier.init.shared.b64 [%0], 64;" ::"r"(SHARED(&barrier)));
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(SHARED(&tile[0][threadIdx.x])), "l"(in + i));
  asm volatile("cp.async.ca.shared.global [%0], [%1], 8;" ::"r"(SHARED(&tile[1][threadIdx.x])), "l"(in + n + i));
  asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(SHARED(&tile[2][threadIdx.x])), "l"(in + 2 * n + i), "r"(i < n ? 16 : 0));
  asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0]; cp.async.wait_all;" ::"r"(SHARED(&barrier)) : "memory");
  asm volatile("{ .reg .b64 s; .reg .pred p; mbarrier.arrive.shared.b64 s, [%1]; mbarrier.test_wait.shared.b64 p, [%1], s; selp.u32 %0, 1, 0, p; }" : "=r"(is_done) : "r"(SHARED(&barrier)) : "memory");
  out[i] = tile[is_done][threadIdx.x].x;
}
#endif

#if __CUDA_ARCH__ >= 900
KERNEL pipeline(const float *in, float *out, const char *map, int stride) {
  __shared__ alignas(128) float tile[256];
  __shared__ u64 full;
  unsigned peer;
  if (threadIdx.y == 2) {
    asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async; mbarrier.arrive.expect_tx.shared.b64 _, [%0], 2048;" ::"r"(SHARED(&full)) : "memory");
    asm volatile("cp.async.bulk.shared::cta.global.mbarrier::complete_tx::bytes [%0], [%1], 1024, [%2];" ::"r"(SHARED(tile)), "l"(in + blockIdx.x * stride), "r"(SHARED(&full)) : "memory");
    asm volatile("cp.async.bulk.tensor.2d.shared::cta.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];" ::"r"(SHARED(tile)), "l"(map + 128), "r"(blockIdx.x), "r"(stride), "r"(SHARED(&full)) : "memory");
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 512;" ::"l"(out + blockIdx.y * stride), "r"(SHARED(tile)) : "memory");
    asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory");
  }
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
  asm volatile("{ .reg .pred p; AGAIN: mbarrier.try_wait.parity.shared.b64 p, [%0], 0; @!p bra AGAIN; }" ::"r"(SHARED(&full)) : "memory");
  asm volatile("stmatrix.sync.aligned.m8n8.x1.shared.b16 [%0], {%1};" ::"r"(SHARED(tile + 4 * threadIdx.x)), "r"(stride) : "memory");
  asm volatile("mapa.shared::cluster.u32 %0, %1, 1; mbarrier.arrive.shared::cluster.b64 _, [%0];" : "=r"(peer) : "r"(SHARED(&full)) : "memory");
  out[INDEX] = tile[threadIdx.x];
}
#endif
