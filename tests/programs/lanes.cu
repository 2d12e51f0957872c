// Warps whose lanes stand in awkward places, for Warp Watch and Grid Watch.
// Build: nvcc -g -G -arch=native lanes.cu -o lanes
// A comment of the form @name marks a line on which to put a breakpoint.

__device__ __noinline__ int descend(int left, int owner) {
  if (left == 0)
    return owner; // @bottom
  return descend(left - 1, owner) + left;
}

__global__ void lanes(float4 *quads, double *wide, int *out) {
  __shared__ double pairs[64];
  __shared__ float4 vectors[32];
  int lane = threadIdx.x % 32;
  float4 quad = make_float4(lane, 2 * lane, 0.5f, -lane);
  int mine[3] = {lane, lane * lane, 7};
  pairs[lane] = pairs[lane + 32] = wide[lane];
  vectors[lane] = quad;
  quads[threadIdx.x] = vectors[lane]; // @stored
  if (lane == 9)
    return;
  int twin = lane + 100;
  if (lane < 8) {
    int twin = lane + 200;
    out[threadIdx.x] = twin; // @twin
  }
  out[threadIdx.x] += twin + mine[lane % 3];
  __syncwarp(~(1u << 9));
  out[threadIdx.x] += descend(lane % 4, lane) + pairs[lane];
}

int main() {
  float4 *quads;
  double *wide;
  int *out;
  cudaMalloc(&quads, 32 * sizeof *quads);
  cudaMalloc(&wide, 1024 * sizeof *wide);
  cudaMalloc(&out, 32 * sizeof *out);
  cudaMemset(wide, 0, 1024 * sizeof *wide);
  lanes<<<1, 32>>>(quads, wide, out);
  return cudaDeviceSynchronize() != cudaSuccess;
}
