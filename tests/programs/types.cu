// C++ as CUDA programs really use it: templates, classes, unions, bit fields and enums, in each
// kind of memory.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <stdint.h>

namespace physics {
enum class Phase : unsigned char { Solid, Liquid = 5, Gas };
enum Axis { X, Y, Z };

struct Flags {
  unsigned low : 3;
  int middle : 5;
  unsigned high : 20;
};

union Word {
  float real;
  uint32_t bits;
  unsigned char bytes[4];
};

template <typename T, int N> struct Vector {
  T at[N];
  __host__ __device__ T &operator[](int i) { return at[i]; }
};

struct Body {
  int id;
};

struct Cell : Body {
  Vector<float, 3> velocity;
  Flags flags;
  Word word;
  Phase phase;
  bool alive;
  double mass;
  Cell *next;
  float *samples;
};

__device__ int table[2][3] = {{1, 2, 3}, {4, 5, 6}};
__constant__ Vector<short, 2> limits = {{-7, 9}};
} // namespace physics
using namespace physics;

template <typename T> class Span {
public:
  __host__ __device__ Span(T *start, size_t length) : start(start), length(length) {}
  __device__ __noinline__ T sum(T &total) const {
    total += start[1];
    return total + length; // @method
  }

private:
  T *start;
  size_t length;
};

struct Tile {
  Cell cells[2];
  struct {
    int2 origin;
    double2 scale;
  } frame;
};

__host__ __device__ void fill(Cell &cell, int id, Cell *next, float *samples) {
  cell.id = id;
  for (int i = 0; i < 3; i++)
    cell.velocity[i] = id + i * 0.5f;
  cell.flags = {5, -3, 70000};
  cell.word.real = 1.0f;
  cell.phase = Phase::Liquid;
  cell.alive = true;
  cell.mass = 0.1;
  cell.next = next;
  cell.samples = samples;
}

template <typename T, int Width>
__global__ void simulate(Span<T> span, Cell *__restrict__ cells, const T *__restrict__ input,
                         T ***deep, Cell by_value, __nv_fp8_e4m3 *tiny, __nv_bfloat16 *brain) {
  __shared__ Tile tile;
  __shared__ T *pointers[3];
  extern __shared__ unsigned char pool[];
  T(*rows)[Width] = reinterpret_cast<T(*)[Width]>(pool);
  T own[2] = {T(-1), T(threadIdx.x)};
  Cell mine;
  fill(mine, 300 + threadIdx.x, &tile.cells[1], (float *)own);
  rows[threadIdx.x / Width][threadIdx.x % Width] = 100 * blockIdx.x + threadIdx.x;
  if (threadIdx.x == 0) {
    fill(tile.cells[0], 100, &tile.cells[1], rows[1]);
    fill(tile.cells[1], 200, cells, const_cast<T *>(input));
    tile.frame = {{3, 4}, {0.5, 0.25}};
    pointers[0] = rows[0];
    pointers[1] = const_cast<T *>(input);
    pointers[2] = nullptr;
  }
  __syncthreads();
  Axis axis = Z;
  Flags flags = mine.flags;
  Word word = mine.word;
  long long wide = -(1LL << 40);
  int8_t narrow = -5;
  float4 quad = make_float4(1, 2, 3, threadIdx.x);
  __half2 pair = __floats2half2_rn(1.5f, -2.0f);
  Cell &shared_cell = tile.cells[0];
  T **table_of_pointers = pointers;
  T total = 10;
  T result = span.sum(total); // @simulate
  cells[2].mass = result + axis + flags.low + word.bits + wide + narrow + quad.w + __low2float(pair) +
                  shared_cell.id + table_of_pointers[0][0] + ***deep + by_value.id + mine.id +
                  float(*tiny) + __bfloat162float(*brain) + table[1][1] + limits.at[0] + rows[0][0];
}

template <typename T> T *upload(const T *source, int count) {
  T *copy;
  cudaMalloc(&copy, count * sizeof(T));
  cudaMemcpy(copy, source, count * sizeof(T), cudaMemcpyHostToDevice);
  return copy;
}

int main() {
  float numbers[4] = {0.5f, 1.5f, 2.5f, 3.5f};
  __nv_fp8_e4m3 some_tiny[2] = {__nv_fp8_e4m3(1.5f), __nv_fp8_e4m3(-448.0f)};
  __nv_bfloat16 some_brain[2] = {__float2bfloat16(3.0f), __float2bfloat16(-0.5f)};
  float *input = upload(numbers, 4);
  float *second = input + 1;
  float **middle = upload(&second, 1);
  float ***deep = upload(&middle, 1);
  __nv_fp8_e4m3 *tiny = upload(some_tiny, 2);
  __nv_bfloat16 *brain = upload(some_brain, 2);
  Cell on_host[3] = {};
  fill(on_host[0], 1, nullptr, input);
  Cell *last = upload(on_host, 1);
  fill(on_host[0], 2, last, input);
  fill(on_host[1], 3, nullptr, numbers);
  Cell *cells = upload(on_host, 3);
  Cell *managed;
  cudaMallocManaged(&managed, sizeof(Cell));
  fill(*managed, 4, cells, input);
  Span<float> span(input, 4);

  simulate<float, 8><<<2, 32, 32 * sizeof(float)>>>(span, cells, input, deep, on_host[0], tiny, brain); // @host
  return cudaDeviceSynchronize() != cudaSuccess;
}
