#include "core/system/lw-toolkit.h"

#include <glib/gi18n.h>

#include "core/base/lw-error.h"
#include "core/base/lw-file-access.h"
#include "core/base/lw-spawn.h"
#include "core/base/lw-text.h"
#include "core/system/lw-tool.h"

#define MAX_SECONDS 60
#define MAX_OUTPUT_SIZE (1 << 20)

char *
lw_toolkit_find_on (LwMachine *machine, const char *program)
{
  g_autofree char *caches = lw_machine_dup_cache_dir (machine);
  g_autofree char *cache = g_build_filename (caches, "lanewise", "cuda-gdb", NULL);
  const char *roots[] = { lw_machine_getenv (machine, "CUDA_HOME"),
                          lw_machine_getenv (machine, "CUDA_PATH"), "/usr/local/cuda", "/opt/cuda",
                          cache };
  char *found = lw_spawn_find_program_on (machine, program);

  for (guint i = 0; found == NULL && i < G_N_ELEMENTS (roots); i++)
    if (roots[i] != NULL && g_path_is_absolute (roots[i]))
      {
        g_autofree char *path = g_build_filename (roots[i], "bin", program, NULL);

        found = lw_spawn_find_program_on (machine, path);
      }
  return found;
}

char *
lw_toolkit_find (const char *program)
{
  return lw_toolkit_find_on (NULL, program);
}

char *
lw_toolkit_find_for (const char *file, const char *program)
{
  g_autoptr (LwMachine) machine = lw_path_dup_machine (file);

  return lw_toolkit_find_on (machine, program);
}

char *
lw_toolkit_find_beside (const char *debugger, const char *program)
{
  g_autofree char *folder = debugger != NULL ? g_path_get_dirname (debugger) : NULL;
  g_autofree char *path = folder != NULL ? g_build_filename (folder, program, NULL) : NULL;
  char *found = path != NULL ? lw_spawn_find_program (path) : NULL;

  return found != NULL ? found : lw_toolkit_find_for (debugger, program);
}

char *
lw_toolkit_find_debugger (LwMachine *machine, const char *wanted, GError **error)
{
  char *found;

  if (wanted != NULL && *wanted != '\0')
    {
      found = lw_spawn_find_program_on (machine, wanted);
      if (found == NULL)
        lw_fail (error, LW_ERROR_FAILED,
                 _ ("The debugger “%s” does not exist or is not executable. Correct its path, or "
                    "leave it out to search for one."),
                 wanted);
      return found;
    }

  found = lw_toolkit_find_on (machine, "cuda-gdb");
  if (found == NULL)
    found = lw_spawn_find_program_on (machine, "gdb");
  if (found == NULL)
    lw_fail (error, LW_ERROR_FAILED,
             _ ("No debugger was found. Install cuda-gdb (from the CUDA Toolkit or conda-forge) "
                "and put it on PATH or set CUDA_HOME. Plain gdb is enough for host code."));
  return found;
}

/* The driver makes one of these files; the second is WSL's. */
gboolean
lw_toolkit_has_gpu_on (LwMachine *machine)
{
  g_autofree char *device = lw_machine_dup_path (machine, "/dev/nvidiactl");
  g_autofree char *shared = lw_machine_dup_path (machine, "/dev/dxg");

  return lw_file_test (device, G_FILE_TEST_EXISTS) || lw_file_test (shared, G_FILE_TEST_EXISTS);
}

gboolean
lw_toolkit_has_gpu (void)
{
  return lw_toolkit_has_gpu_on (NULL);
}

GStrv
lw_toolkit_unpack_modules (const char *program, const char *folder, GCancellable *cancellable)
{
  g_autofree char *tool = lw_toolkit_find_for (program, "cuobjdump");
  const char *argv[] = { "env", "-C", folder, tool, "-xelf", "all", program, NULL };
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();
  g_auto (GStrv) names = NULL;

  if (tool != NULL)
    g_free (lw_tool_read (argv, MAX_OUTPUT_SIZE, MAX_SECONDS, cancellable, NULL));
  names = lw_file_list (folder);
  for (char **name = names; *name != NULL; name++)
    if (g_str_has_suffix (*name, ".cubin"))
      {
        g_autofree char *path = g_build_filename (folder, *name, NULL);

        g_strv_builder_add (paths, path);
      }
  return g_strv_builder_end (paths);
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

  return lw_text_matches (lw_path_get_native (path), pattern);
}

gboolean
lw_toolkit_is_user_source (const char *path)
{
  static const char libraries[] =
      "/include/(cute|cutlass|ATen|c10)/"
      "|/(site|dist)-packages/(triton/language|torch/_inductor/runtime)/";

  return path != NULL && !lw_toolkit_owns_source (path) && !lw_text_matches (path, libraries);
}
