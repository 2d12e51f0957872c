// Arrays and structs behind typedefs, in each space.
typedef int Triple[3];
typedef Triple Matrix[2];
using Pair = float[2];
typedef struct { int id; Triple parts; } Record;
typedef Record Records[2];
template <class T, int N> struct Box { typedef T Items[N]; Items items; };
struct Outer { Record record; Matrix matrix; Pair pair; };

__device__ Triple far_triple = {71, 72, 73};
__device__ Outer far_outer = {{80, {81, 82, 83}}, {{84, 85, 86}, {87, 88, 89}}, {0.5f, 1.5f}};
__constant__ Triple fixed_triple = {91, 92, 93};

__device__ __noinline__ int look(const void *any) { return *(const int *)any; }

__global__ void aliases(int *out, Record given) {
  __shared__ Triple near_triple;
  __shared__ Outer near_outer;
  int t = threadIdx.x;
  Triple triple = {t + 1, t + 2, t + 3};
  Matrix matrix = {{11, 12, 13}, {14, 15, t + 16}};
  Record record = {20, {21, 22, t + 23}};
  Records records = {{30, {31, 32, 33}}, {34, {35, 36, t + 37}}};
  Box<int, 2> box = {{41, t + 42}};
  Triple *to_triple = &triple;
  Record *to_record = &record;
  for (int i = 0; i < 3; i++)
    near_triple[i] = 51 + i;
  near_outer = {{60, {61, 62, 63}}, {{64, 65, 66}, {67, 68, 69}}, {2.5f, 3.5f}};
  out[t] = 0; // @aliases
  out[t] = look(triple) + look(matrix) + look(&record) + look(records) + look(&box) +
           look(to_triple) + look(to_record) + look(near_triple) + look(&near_outer) +
           look(far_triple) + look(&far_outer) + look(fixed_triple) + given.parts[t % 3];
}

int main() {
  int *out;
  cudaMalloc(&out, 32 * sizeof *out);
  aliases<<<1, 32>>>(out, {4, {5, 6, 7}});
  return cudaDeviceSynchronize();
}
