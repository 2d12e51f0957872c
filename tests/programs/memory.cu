// Memory of every kind, and a matrix of some size.
#include <cmath>
#include <cstdio>
#include <cstdlib>

const int side = 1024;

__global__ void fill(float *matrix) {
  int row = blockIdx.x, column = threadIdx.x;
  matrix[row * side + column] = row == 700 && column == 300 ? NAN : row * side + column;
}

// One block. All of its shared memory is zero at first, as a wild pointer's target seems to be.
__global__ void touch(float *matrix, int *managed, int *pinned, int *wild) {
  __shared__ int counts[side];
  int own[4] = {0, 0, 0, 0};
  int *to_shared = counts, *to_local = own;
  int triple = 3 * threadIdx.x;
  counts[threadIdx.x] = 0;
  __syncthreads();
  to_shared[threadIdx.x] = triple + 1; // @zeros
  to_local[1] = triple + 2;
  matrix[threadIdx.x] = -1; // @store
  __syncthreads();          // @stored
  managed[0] = pinned[0] + to_shared[0] + to_local[1] + triple + (wild == nullptr);
}

int main() {
  float *matrix;
  int *managed, *pinned;
  int *plain = (int *)malloc(4 * sizeof(int));
  cudaMalloc(&matrix, side * side * sizeof(float));
  cudaMallocManaged(&managed, 4 * sizeof(int));
  cudaMallocHost(&pinned, 4 * sizeof(int));
  for (int i = 0; i < 4; i++) {
    managed[i] = 10 + i;
    pinned[i] = 20 + i;
    plain[i] = 30 + i;
  }
  fill<<<side, side>>>(matrix);
  cudaDeviceSynchronize();
  touch<<<1, side>>>(matrix, managed, pinned, (int *)0x123400000400); // @filled
  cudaError_t status = cudaDeviceSynchronize();
  free(plain);
  return status != cudaSuccess;
}
