/* Which source files are a library's, and which the user's. */

#include "core/system/lw-toolkit.h"

static void
check_paths (const char *const *paths, gboolean is_library)
{
  for (; *paths != NULL; paths++)
    if (lw_toolkit_owns_source (*paths) != is_library)
      g_test_fail_printf ("%s is taken for %s", *paths, is_library ? "the user's" : "a library's");
}

static void
test_libraries (void)
{
  static const char *const paths[] = {
    "/usr/local/cuda/bin/../targets/x86_64-linux/include/sm_30_intrinsics.hpp",
    "/usr/local/cuda-13.0/targets/sbsa-linux/include/cccl/cuda/std/__atomic/types/base.h",
    "/usr/local/cuda/include/mma.hpp",
    "/opt/cuda/include/curand_kernel.h",
    "/home/ann/cuda/bin/../include/curand_kernel.h",
    "/home/ann/.venv/lib/python3.12/site-packages/nvidia/cuda_runtime/include/cuda_pipeline.h",
    "/usr/local/lib/python3.10/dist-packages/nvidia/cu13/include/curand_kernel.h",
    "/srv/env/lib/python3.12/site-packages/cuda/cccl/headers/include/nv/target",
    "/opt/nvidia/hpc_sdk/Linux_x86_64/24.5/cuda/12.4/include/cuda_pipeline.h",
    "/apps/nvhpc/24.5/cuda/12.4/bin/../include/cuda_pipeline.h",
    "/apps/nvhpc/24.5/math_libs/12.4/include/curand_kernel.h",
    "/apps/software/CUDA/12.4.0/include/curand_kernel.h",
    "/spack/linux-rhel8/gcc-12.2.0/cuda-12.4.0-k3j2h/include/curand_kernel.h",
    "/home/ann/miniforge3/envs/gpu/targets/x86_64-linux/include/curand_kernel.h",
    "/home/ann/miniforge3/envs/old/bin/../include/sm_32_intrinsics.hpp",
    "/home/ann/miniforge3/envs/old/include/cuda/barrier",
    "/home/ann/miniforge3/envs/old/include/cuda/__barrier/barrier_block_scope.h",
    "/home/ann/miniforge3/envs/old/include/cooperative_groups/details/sync.h",
    "/home/ann/miniforge3/x86_64-conda-linux-gnu/include/c++/13.3.0/bits/move.h",
    "/usr/include/cub/block/block_reduce.cuh",
    "/usr/lib/nvidia-cuda-toolkit/include/curand_kernel.h",
    "/home/ann/app/build/_deps/cccl-src/libcudacxx/include/cuda/pipeline",
    "/home/ann/app/third_party/cccl/cub/cub/warp/warp_reduce.cuh",
    "/home/ann/app/third_party/cccl/thrust/thrust/functional.h",
    NULL,
  };

  check_paths (paths, TRUE);
}

static void
test_users (void)
{
  static const char *const paths[] = {
    "lab.cu",
    "/home/ann/cuda/include/kernels.cuh",
    "/home/ann/cuda-course/include/kernels.cuh",
    "/home/ann/app/include/cuda/kernels.cuh",
    "/home/ann/app/include/cuda_utils.h",
    "/home/ann/app/bin/../include/kernels.cuh",
    "/home/ann/app/targets/gpu/include/kernels.cuh",
    "/home/ann/nvidia/solver/include/kernels.cuh",
    "/home/ann/cube/cube/kernels.cuh",
    "/home/ann/cuda-12.4/tests/saxpy.cu",
    "/opt/cuda-samples/include/helper_math.h",
    "/usr/local/cuda_solver/include/kernels.cuh",
    "/usr/local/cuda/samples/0_Simple/vectorAdd/vectorAdd.cu",
    "/home/ann/.venv/lib/python3.12/site-packages/solver/include/kernels.cuh",
    NULL,
  };

  check_paths (paths, FALSE);
}

static void
test_kernel_libraries (void)
{
  g_assert_true (lw_toolkit_is_user_source ("/home/ann/cutlass/examples/gemm.cu"));
  g_assert_false (lw_toolkit_is_user_source ("/home/ann/cutlass/include/cutlass/arch/barrier.h"));
  g_assert_false (lw_toolkit_is_user_source ("/opt/site-packages/triton/language/standard.py"));
  g_assert_false (lw_toolkit_is_user_source ("/usr/local/cuda/include/cuda_fp16.hpp"));
  g_assert_false (lw_toolkit_is_user_source (NULL));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/toolkit/libraries", test_libraries);
  g_test_add_func ("/toolkit/users", test_users);
  g_test_add_func ("/toolkit/kernel-libraries", test_kernel_libraries);
  return g_test_run ();
}
