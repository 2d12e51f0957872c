// Integer operations, whose results on the GPU are compared with the emulation of their machine code.
// Each is defined for all inputs, so its results are the same on every GPU and at every level of optimisation.
// Reads lines of three hexadecimal inputs, and prints a line for each kernel: its name and its results.
#include <cstdio>
#include <vector>

typedef unsigned u32;
typedef long long s64;
typedef unsigned long long u64;

#define PTX32(text, ...) ({ u32 r; asm(text : "=r"(r) : __VA_ARGS__); r; })
#define PTX64(text, ...) ({ u64 r; asm(text : "=l"(r) : __VA_ARGS__); r; })
#define UNARY(name) PTX32(name " %0, %1;", "r"(x))
#define BINARY(name) PTX32(name " %0, %1, %2;", "r"(x), "r"(y))
#define TERNARY(name) PTX32(name " %0, %1, %2, %3;", "r"(x), "r"(y), "r"(z))
#define WIDE(name) PTX64(name " %0, %1, %2;", "l"(a), "l"(b))
#define SHIFT(name) PTX64(name " %0, %1, %2;", "l"(a), "r"(y))
#define ROLLED _Pragma("unroll 1")
#if __CUDA_ARCH__ >= 900
#define ELECTED ({ u32 r; asm volatile("{ .reg .pred p; elect.sync _|p, -1; selp.u32 %0, 1, 0, p; }" : "=r"(r)); r; })
#else
#define ELECTED (threadIdx.x == 3)
#endif

// A bulk copy takes its addresses from uniform registers. It picks the first or the second.
__device__ __forceinline__ u64 copy_one(u64 *to, u64 first, u64 second, u32 index) {
#if __CUDA_ARCH__ == 900
  __shared__ alignas(16) u64 words[4];
  bool is_chosen = threadIdx.x + 5 * threadIdx.y + 30 * threadIdx.z == 128;
  if (is_chosen)
    words[0] = first, words[2] = second;
  asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 16; }"
               ::"l"(to), "r"(u32(__cvta_generic_to_shared(words + 2 * index))), "r"(u32(is_chosen)) : "memory");
  asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory");
  __syncthreads();
  return *(volatile u64 *)to;
#else
  return index ? second : first;
#endif
}

#define PAIR(low, high) (u32(low) | u64(u32(high)) << 32)
#define ORDERS(p, q) ((p < q ? z : 1) ^ (p <= q ? z >> 1 : 2) ^ (p == q ? z >> 2 : 4) ^ (p > q ? z >> 3 : 8) ^ (p >= q ? z >> 4 : 16))

// The inputs are a, b and c. Their low halves are x, y and z, and with a sign i, j and k.
#define OPERATIONS(X) \
  X(add, PAIR(x + y + z, x - y + 77)) \
  X(add_wide, a + b) \
  X(add_three, a + b + c) \
  X(subtract_wide, a - b) \
  X(subtract_two, a - b - c) \
  X(add_number, (a - 5) ^ (b + 0x123456789) ^ -c) \
  X(add_signed, a + i) \
  X(multiply, PAIR(x * y + z, z - x * 12)) \
  X(multiply_high, PAIR(BINARY("mul.hi.u32"), BINARY("mul.hi.s32"))) \
  X(multiply_add_high, PAIR(TERNARY("mad.hi.u32"), TERNARY("mad.hi.s32"))) \
  X(multiply_signed, s64(i) * j + c) \
  X(multiply_unsigned, u64(x) * y + c) \
  X(multiply_wide, a * b + c) \
  X(multiply_wide_high, WIDE("mul.hi.u64")) \
  X(multiply_wide_signed_high, WIDE("mul.hi.s64")) \
  X(scale, PAIR((x << 3) + y, z - (y << 5))) \
  X(scale_high, PAIR((x >> 7) + y, (i >> 9) + z)) \
  X(scale_wide, a + (b << 4)) \
  X(scale_back, a - (b << 2)) \
  X(scale_signed, a + (u64(s64(j)) << 3)) \
  X(scale_unsigned, a + (u64(y) << 2)) \
  X(shift, PAIR(BINARY("shl.b32"), BINARY("shr.u32"))) \
  X(shift_signed, PAIR(BINARY("shr.s32"), x << (y & 31))) \
  X(shift_wide_left, SHIFT("shl.b64")) \
  X(shift_wide_right, SHIFT("shr.u64")) \
  X(shift_wide_signed, SHIFT("shr.s64")) \
  X(funnel_wrap, PAIR(TERNARY("shf.l.wrap.b32"), TERNARY("shf.r.wrap.b32"))) \
  X(funnel_clamp, PAIR(TERNARY("shf.l.clamp.b32"), TERNARY("shf.r.clamp.b32"))) \
  X(logic, PAIR((x & y) ^ ~z, (x | ~y) & (z ^ 0xff00))) \
  X(test_bits, PAIR(x & y ? z : 3, x & 4 ? y : z)) \
  X(predicates, PAIR((i < j) ^ (y < z) ^ (x == z) ? x : y, (i > k && y != 1) || x < y ? z : 9)) \
  X(compare, PAIR(ORDERS(x, y), ORDERS(i, j))) \
  X(compare_wide, PAIR(ORDERS(a, b), ORDERS(s64(a), s64(b)))) \
  X(compare_numbers, PAIR(ORDERS(a, 0xffffffffull) + ORDERS(b, -2ull), ORDERS(s64(a), -0x80000000ll) + ORDERS(s64(b), 0x80000000ll))) \
  X(add_large_numbers, (a + 0x80000000ull) ^ (b - 0x80000000ull) ^ (x ? c + 0xffffffffull : 0xfffffffeull) ^ (y ? a : -2ull)) \
  X(extreme_of_numbers, min(a, 0xfffffff0ull) + max(s64(b), -7ll) + max(c, 0x80000000ull)) \
  X(select_wide, a != c ? a : b) \
  X(magnitude, PAIR(UNARY("abs.s32"), -y)) \
  X(magnitude_wide, PTX64("abs.s64 %0, %1;", "l"(a))) \
  X(extreme, PAIR(min(x, y), max(i, j))) \
  X(extreme_three, PAIR(max(max(x, y), z), min(min(i, j), k))) \
  X(extreme_of_sum, PAIR(min(int(x + y), k), max(x - y, z))) \
  X(clamp, PAIR(max(min(i, j), 0), max(min(int(x + y), k), 0))) \
  X(extreme_wide, min(a, b) ^ max(s64(a), s64(c))) \
  X(permute, PAIR(TERNARY("prmt.b32"), __byte_perm(x, y, 0x2641))) \
  X(narrow, PAIR(short(x) * (unsigned char)y, (signed char)z + (unsigned short)y)) \
  X(narrow_arguments, PAIR(s16 * i + u8, u16 * x + s8)) \
  X(extend, PAIR(BINARY("szext.clamp.s32"), BINARY("szext.clamp.u32"))) \
  X(extend_wrap, PAIR(BINARY("szext.wrap.s32"), BINARY("szext.wrap.u32"))) \
  X(mask, PAIR(BINARY("bmsk.clamp.b32"), BINARY("bmsk.wrap.b32"))) \
  X(field, PAIR(PTX32("bfe.s32 %0, %1, 5, 9;", "r"(x)), PTX32("bfi.b32 %0, %1, %2, 7, 11;", "r"(x), "r"(y)))) \
  X(multiply_24, PAIR(BINARY("mul24.lo.s32"), BINARY("mul24.lo.u32"))) \
  X(count, PAIR(__popc(x), __brev(y))) \
  X(leading, PAIR(__clz(x), __ffs(y))) \
  X(find, PAIR(UNARY("bfind.s32"), UNARY("bfind.shiftamt.u32"))) \
  X(divide_by_number, PAIR(x / 7 + y % 24, i / 12 + j % 8)) \
  X(divide_wide_by_number, a / 10 + s64(b) / 3) \
  X(divide, PAIR(x / max(y, 1), z % max(y, 1))) \
  X(divide_signed, PAIR(i / max(j, 1), k % min(j, -2))) \
  X(from_first_lane, ({ u32 n = __shfl_sync(~0u, x + threadIdx.x, 0), r = 0; ROLLED for (u32 m = n & 3; m > 0; m--) r += (m * 77 ^ z) + n; PAIR(r, n); })) \
  X(vote, __any_sync(~0u, x + threadIdx.x != 1 + x) + 2 * __all_sync(~0u, y + threadIdx.x != 3 + y)) \
  X(uniform_predicates, ({ u32 r = y; bool p = x & 1, q = y & 2; ROLLED for (u32 m = 0; m < (z & 7); m++) { r = p ? r + m : r * 3; bool t = p ^ q; q = p && m > 1; p = t; } r; })) \
  X(elect, ELECTED ? x : y) \
  X(bulk_copy, copy_one(out + 2, a, b, z & 1)) \
  X(coordinates, PAIR(threadIdx.x + 8 * threadIdx.y + 64 * threadIdx.z + x * blockDim.y, blockIdx.x + 8 * blockIdx.y + 64 * blockIdx.z + y * gridDim.z))

// Only thread (3,1,4) of block (1,2,3), which is a lane 0, stores to out[0].
// With `zero`, the compiler cannot tell that all lanes have the same inputs.
#define KERNEL(name, zero, result) \
  extern "C" __global__ void name(u64 *out, u64 first, u64 second, u64 third, short s16, unsigned short u16, signed char s8, unsigned char u8) { \
    u64 a = first ^ zero, b = second ^ zero, c = third ^ zero; \
    u32 x = a, y = b, z = c; \
    int i = x, j = y, k = z; \
    u64 value = result; \
    out[threadIdx.x + 5 * threadIdx.y + 30 * threadIdx.z != 128 || blockIdx.x + blockIdx.y + blockIdx.z != 6] = value; \
  }
#define ZERO ({ u32 lane; asm("mov.u32 %0, %%laneid;" : "=r"(lane)); lane * 0x100000001; })
#define DEFINE(name, result) KERNEL(lane_##name, ZERO, result) KERNEL(uniform_##name, 0, result)
OPERATIONS(DEFINE)

int main() {
  struct Inputs { u64 a, b, c; } next;
  std::vector<Inputs> inputs;
  while (scanf("%llx %llx %llx", &next.a, &next.b, &next.c) == 3)
    inputs.push_back(next);

  std::vector<u64> results(4 * inputs.size());
  u64 *out;
  cudaMalloc(&out, results.size() * sizeof(u64));
  auto run = [&](const char *name, auto kernel) {
    for (size_t n = 0; n < inputs.size(); n++) {
      auto [a, b, c] = inputs[n];
      kernel<<<dim3(2, 3, 4), dim3(5, 6, 7)>>>(out + 4 * n, a, b, c, c, c >> 16, c >> 32, c >> 40);
    }
    cudaMemcpy(results.data(), out, results.size() * sizeof(u64), cudaMemcpyDeviceToHost);
    printf("%s", name);
    for (size_t n = 0; n < inputs.size(); n++)
      printf(" %llx", results[4 * n]);
    puts("");
  };
#define RUN(name, result) run("lane_" #name, lane_##name); run("uniform_" #name, uniform_##name);
  OPERATIONS(RUN)
  return cudaDeviceSynchronize();
}
