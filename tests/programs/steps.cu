// Straight code to step through. With an argument, the grid fills any GPU.
__global__ void steps(unsigned *out) {
  unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned a = index, b = 1; // @start
  a += b + 1;
  b ^= a;
  a += b + 2;
  b ^= a;
  a += b + 3;
  b ^= a;
  a += b + 4;
  b ^= a;
  a += b + 5;
  b ^= a;
  a += b + 6;
  b ^= a;
  a += b + 7;
  b ^= a;
  a += b + 8;
  b ^= a;
  a += b + 9;
  b ^= a;
  a += b + 10;
  b ^= a;
  a += b + 11;
  b ^= a;
  a += b + 12;
  b ^= a;
  a += b + 13;
  b ^= a;
  a += b + 14;
  b ^= a;
  a += b + 15;
  b ^= a;
  a += b + 16;
  b ^= a;
  a += b + 17;
  b ^= a;
  a += b + 18;
  b ^= a;
  a += b + 19;
  b ^= a;
  a += b + 20;
  b ^= a;
  a += b + 21;
  b ^= a;
  a += b + 22;
  b ^= a;
  a += b + 23;
  b ^= a;
  a += b + 24;
  b ^= a;
  out[index % 1024] = a + b;
}

int main(int argc, char **) {
  unsigned *out;
  cudaMalloc(&out, 4096);
  steps<<<argc > 1 ? 4096 : 2, argc > 1 ? 1024 : 128>>>(out);
  return cudaDeviceSynchronize();
}
