// A kernel as people write them: a loop, a switch, templates, a lambda, recursion and a reduction.
template <typename T> __device__ T clamp(T x, T low, T high) {
  return x < low ? low : x > high ? high : x; // @clamp
}

__device__ int factorial(int n) {
  if (n <= 1)                  // @factorial
    return 1;                  // @one
  return n * factorial(n - 1); // @recurse
}

__global__ void everyday(int *out) {
  __shared__ int sums[64];
  int id = threadIdx.x;
  int value = 0; // @start
  int turn = 0;  // @turn
  while (turn < 2) { // @while
    value += id;     // @body
    turn++;          // @increment
  }
  switch (id % 4) { // @switch
  case 0:
    value += 1; // @zero
    break;      // @leave_zero
  case 1:
    value += 2; // @case_one
    break;      // @leave_one
  default:
    value += 3;
  }
  auto scale = [id](int x) { return x + id; }; // @lambda
  value = scale(value);                        // @scale
  value = clamp(value, 0, 100);                // @call_clamp
  value += factorial(3);                       // @call_factorial
  sums[id] = value;                            // @share
  __syncthreads();                             // @first_barrier
  for (int half = 32; half > 0; half /= 2) {   // @for
    if (id < half)                             // @if
      sums[id] += sums[id + half];             // @add
    __syncthreads();                           // @barrier
  }
  int total = __shfl_sync(~0u, sums[0], 0); // @shuffle
  atomicAdd(out, total);                    // @atomic
}

__global__ void rounds(int *out) {
  for (int round = 0; round < 40; round++)
    out[threadIdx.x] += round; // @round
}

int main(int argc, char **) {
  int *out;
  cudaMalloc(&out, 4096);
  cudaMemset(out, 0, 4096);
  if (argc > 1)
    rounds<<<1, 32>>>(out);
  else
    everyday<<<2, 64>>>(out);
  return cudaDeviceSynchronize();
}
