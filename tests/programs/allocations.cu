// Pointers into a live allocation and a freed one. A dump refers to this file by line number.
__global__ void fill(float *data, const float *freed, int n) {
  __shared__ float tile[32];
  float *own = data + 968 + threadIdx.x, *near = tile;
  *own = n + threadIdx.x;
  near[threadIdx.x] = *own;
  *own += freed == own || near == own; // @filled
  __syncthreads();
}

int main() {
  float *data, *freed;
  cudaMalloc(&data, 1000 * sizeof(float));
  cudaMalloc(&freed, 4096);
  cudaMemset(data, 0, 1000 * sizeof(float));
  cudaFree(freed);
  fill<<<1, 32>>>(data, freed + 8, 968);
  return cudaDeviceSynchronize();
}
