// Lane 13 makes a NaN in the fifth turn of a loop. Odd lanes take a branch in each turn.
__global__ void turns(float *out) {
  int lane = threadIdx.x % 32;
  float sum = 0; // @start
  for (int turn = 0; turn < 8; turn++) {
    float rest = lane == 13 ? 4 - turn : 1; // @rest
    if (lane % 2 == 1)                      // @branch
      sum += 10;                            // @odd
    sum += rest / rest;                     // @add
    out[threadIdx.x] = sum;                 // @store
  }
}

int main() {
  float *out;
  cudaMalloc(&out, 192 * sizeof(float));
  turns<<<2, 96>>>(out);
  return cudaDeviceSynchronize();
}
