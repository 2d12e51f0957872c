#include <cuda_fp16.h>

#include "device.cuh"

__constant__ float gain; // @gain

#ifdef WIDE
constexpr int lanes = 64; // @wide
#else
constexpr int lanes = 32;
#endif

__global__ void
fill (float *out) // @fill
{
  __shared__ float tile[lanes]; // @tile

  tile[threadIdx.x] = at_most (gain, limited (1)); // @use-device
  __syncthreads ();
  out[threadIdx.x] = tile[0];
}

int
main ()
{
  float *out;

  cudaMalloc (&out, lanes * sizeof *out); // @use-runtime
  fill<<<1, lanes>>> (out);               // @launch
}
