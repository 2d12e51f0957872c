#include "core/system/lw-toolkit.h"

#include <glib/gi18n.h>

#include "core/base/lw-error.h"
#include "core/base/lw-spawn.h"
#include "core/base/lw-text.h"

char *
lw_toolkit_find (const char *program)
{
  g_autofree char *cache = g_build_filename (g_get_user_cache_dir (), "lanewise", "cuda-gdb", NULL);
  const char *roots[] = { g_getenv ("CUDA_HOME"), g_getenv ("CUDA_PATH"), "/usr/local/cuda",
                          "/opt/cuda", cache };
  char *found = lw_spawn_find_program (program);

  for (guint i = 0; found == NULL && i < G_N_ELEMENTS (roots); i++)
    if (roots[i] != NULL && g_path_is_absolute (roots[i]))
      {
        g_autofree char *path = g_build_filename (roots[i], "bin", program, NULL);

        found = lw_spawn_find_program (path);
      }
  return found;
}

char *
lw_toolkit_find_beside (const char *debugger, const char *program)
{
  g_autofree char *folder = debugger != NULL ? g_path_get_dirname (debugger) : NULL;
  g_autofree char *path = folder != NULL ? g_build_filename (folder, program, NULL) : NULL;
  char *found = path != NULL ? lw_spawn_find_program (path) : NULL;

  return found != NULL ? found : lw_toolkit_find (program);
}

char *
lw_toolkit_find_debugger (const char *wanted, GError **error)
{
  char *found;

  if (wanted != NULL && *wanted != '\0')
    {
      found = lw_spawn_find_program (wanted);
      if (found == NULL)
        lw_fail (error, LW_ERROR_FAILED,
                 _ ("The debugger “%s” does not exist or is not executable. Correct its path, or "
                    "leave it out to search for one."),
                 wanted);
      return found;
    }

  found = lw_toolkit_find ("cuda-gdb");
  if (found == NULL)
    found = lw_spawn_find_program ("gdb");
  if (found == NULL)
    lw_fail (error, LW_ERROR_FAILED,
             _ ("No debugger was found. Install cuda-gdb (from the CUDA Toolkit or conda-forge) "
                "and put it on PATH or set CUDA_HOME. Plain gdb is enough for host code."));
  return found;
}

/* The driver makes one of these files; the second is WSL's. */
gboolean
lw_toolkit_has_gpu (void)
{
  return g_file_test ("/dev/nvidiactl", G_FILE_TEST_EXISTS) ||
         g_file_test ("/dev/dxg", G_FILE_TEST_EXISTS);
}

gboolean
lw_toolkit_owns_source (const char *path)
{
  static const char pattern[] =
      /* The system's, and Debian's toolkit. */
      "^/usr/(include|lib/(cuda|gcc|nvidia-cuda-toolkit))/|/include/c\\+\\+/"
      /* NVIDIA's installers and conda. */
      "|/targets/[^/]+-(linux|qnx)/include/|^/(usr/local|opt)/cuda/include/|/cuda/bin/+\\.\\./"
      /* Any folder of one release: cuda-12.4, Spack's cuda-12.4.0-HASH, the HPC SDK's cuda/12.4. */
      "|/(cuda|CUDA|math_libs)[-/]\\d+\\.\\d[^/]*/(bin/+\\.\\./+)?include/|/hpc_sdk/.*/include/"
      "|/(site|dist)-packages/(nvidia|cuda|cupy|triton)/(.*/)?include/"
      /* CCCL, installed or checked out. */
      "|/include/(cccl|cub|thrust|cooperative_groups|cuda/std)/|/include/cuda/(__|[a-z_]+$)"
      "|/libcudacxx/include/|/cub/cub/|/thrust/thrust/"
      /* The runtime's inline functions, wherever they are kept. */
      "|/include/(crt/)?(cooperative_groups|cuda_(bf16|fp16|fp8)|sm_\\d+_[a-z_]+"
      "|device_(atomic_)?functions)\\.h(pp)?$";

  return lw_text_matches (path, pattern);
}

gboolean
lw_toolkit_is_user_source (const char *path)
{
  static const char libraries[] =
      "/include/(cute|cutlass|ATen|c10)/"
      "|/(site|dist)-packages/(triton/language|torch/_inductor/runtime)/";

  return path != NULL && !lw_toolkit_owns_source (path) && !lw_text_matches (path, libraries);
}
