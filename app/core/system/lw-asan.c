#include "core/system/lw-asan.h"

#include <string.h>

#include "core/system/lw-elf.h"

static gboolean
is_used (const LwExec *exec)
{
  const char *preloaded = g_environ_getenv (exec->environment, "LD_PRELOAD");
  LwElfInfo elf;

  return (preloaded != NULL && strstr (preloaded, "asan") != NULL) ||
         (lw_elf_inspect (lw_exec_get_program (exec), &elf, NULL) && elf.has_asan);
}

/* Of two values the later counts. The CUDA driver maps memory in the shadow's gap, and the check
 * for leaks ends a program that is being debugged with an error of its own. */
void
lw_asan_set_options (LwExec *exec, gboolean is_debugged)
{
  const char *own = g_environ_getenv (exec->environment, "ASAN_OPTIONS");
  g_autofree char *options =
      g_strconcat ("protect_shadow_gap=0:print_legend=0:", own != NULL ? own : "",
                   is_debugged ? ":abort_on_error=1:detect_leaks=0" : "", NULL);

  if (is_used (exec))
    exec->environment = g_environ_setenv (exec->environment, "ASAN_OPTIONS", options, TRUE);
}
