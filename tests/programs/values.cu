// Pointers, references and globals of each kind, seen from the host and from a kernel.
#include <cuda_fp16.h>

struct Point {
  float x, y;
  int id;
};

struct Mesh {
  Point *points;
  float *heights;
  int count;
};

__constant__ float gains[4] = {0.5f, 1.5f, 2.5f, 3.5f};
__device__ int counter = 7;
__device__ Point corner = {1.0f, 2.0f, 3};
__managed__ int managed = 11;
int host_global = 13;

__device__ __noinline__ float scale(const Point &point, float &factor) {
  return point.y * factor; // @scale
}

__global__ void kernel(Mesh mesh, float **rows, const char *label, __half *halves) {
  __shared__ Point tile[4];
  extern __shared__ int dynamic[];
  const int fixed = 42;
  int index = threadIdx.x;
  float factor = 2.0f;
  if (index < 4)
    tile[index] = mesh.points[index];
  dynamic[index] = 100 + index;
  __syncthreads();
  Point *near = tile;
  Point &own = tile[index % 4];
  Point *wild = (Point *)0x7000dead0000;
  float sum = scale(own, factor) + rows[1][0]; // @kernel
  mesh.heights[index] = sum + near->x + own.x + gains[index % 4] + counter + corner.x + managed +
                        fixed + label[0] + __half2float(halves[0]) + dynamic[0] + (wild != near);
}

template <typename T> T *upload(const T *source, int count) {
  T *copy;
  cudaMalloc(&copy, count * sizeof(T));
  cudaMemcpy(copy, source, count * sizeof(T), cudaMemcpyHostToDevice);
  return copy;
}

typedef float *Floats;

int main() {
  float numbers[32];
  for (int i = 0; i < 32; i++)
    numbers[i] = i + 0.5f;
  Point points[4] = {{1, 2, 10}, {3, 4, 11}, {5, 6, 12}, {7, 8, 13}};
  __half some_halves[2] = {__float2half(1.5f), __float2half(-2.0f)};
  int nine = 9;

  float *data = upload(numbers, 32);
  float *host_rows[2] = {data, data + 4};
  float **rows = upload(host_rows, 2);
  char *label = upload("on the GPU", 11);
  __half *halves = upload(some_halves, 2);
  Mesh mesh = {upload(points, 4), upload(numbers, 32), 4};
  Mesh *far_mesh = upload(&mesh, 1);
  Floats aliased = data;
  float &third = data[2];
  Point &second = mesh.points[1];
  cudaMemcpyToSymbol(counter, &nine, sizeof nine);

  kernel<<<1, 32, 32 * sizeof(int)>>>(mesh, rows, label, halves); // @host
  cudaDeviceSynchronize();
  cudaMemcpy(numbers, mesh.heights, sizeof numbers, cudaMemcpyDeviceToHost);
  return !far_mesh + !aliased + (&third == &second.x) + (host_global != 13); // @done
}
