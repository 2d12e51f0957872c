#include "core/system/lw-asan.h"

#include <string.h>

#include "core/system/lw-elf.h"

/* The CUDA driver maps memory in the shadow's gap. */
#define ALWAYS "protect_shadow_gap=0:print_legend=0:"
/* The driver fails these checks itself. */
#define WITH_CUDA "alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:"
/* The check for leaks ends a program that is being debugged with an error of its own. */
#define WITH_DEBUGGER ":abort_on_error=1:detect_leaks=0"

static gboolean
uses_cuda (const char *program, const LwElfInfo *elf)
{
  g_auto (GStrv) libraries = lw_elf_list_own_libraries (program);
  LwElfInfo library;

  for (char **path = libraries; *path != NULL; path++)
    if (lw_elf_inspect (*path, &library, NULL) && (library.has_gpu_code || library.links_cuda))
      return TRUE;
  return elf->has_gpu_code || elf->links_cuda;
}

static gboolean
has_asan (const LwExec *exec, LwElfInfo *elf)
{
  const char *preloaded = g_environ_getenv (exec->environment, "LD_PRELOAD");

  return lw_elf_inspect (lw_exec_get_program (exec), elf, NULL) &&
         (elf->has_asan || (preloaded != NULL && strstr (preloaded, "asan") != NULL));
}

/* Of two values the later counts. A program that has it preloaded is an interpreter, which may load
 * CUDA later. */
void
lw_asan_set_options (LwExec *exec, gboolean is_debugged)
{
  const char *program = lw_exec_get_program (exec);
  const char *own = g_environ_getenv (exec->environment, "ASAN_OPTIONS");
  g_autofree char *options = NULL;
  LwElfInfo elf;

  if (!has_asan (exec, &elf))
    return;

  options = g_strconcat (ALWAYS, !elf.has_asan || uses_cuda (program, &elf) ? WITH_CUDA : "",
                         own != NULL ? own : "", is_debugged ? WITH_DEBUGGER : "", NULL);
  exec->environment = g_environ_setenv (exec->environment, "ASAN_OPTIONS", options, TRUE);
}

void
lw_asan_allow_preload (LwExec *exec)
{
  g_autofree char *options = g_strconcat (
      "verify_asan_link_order=0:", g_environ_getenv (exec->environment, "ASAN_OPTIONS"), NULL);
  LwElfInfo elf;

  if (has_asan (exec, &elf))
    exec->environment = g_environ_setenv (exec->environment, "ASAN_OPTIONS", options, TRUE);
}
