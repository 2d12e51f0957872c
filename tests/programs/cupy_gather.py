"""A kernel that CuPy compiles from a string, and which reads far outside its array."""
import cupy

gather = cupy.RawKernel("""
extern "C" __global__ void gather(const float *in, float *out, long long step) {
  out[threadIdx.x] = in[(threadIdx.x == 4) * step];
}
""", "gather", options=("-lineinfo",))
numbers = cupy.zeros(32, dtype=cupy.float32)
gather((1,), (32,), (numbers, numbers, cupy.int64(1 << 36)))  # @launch
cupy.cuda.Device().synchronize()
