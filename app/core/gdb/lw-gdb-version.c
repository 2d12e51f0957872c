#include "core/gdb/lw-gdb-version.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"

/* Older ones list PCs relative to their function, and cannot open the dumps of current drivers. */
#define OLDEST_MAJOR 12
#define OLDEST_MINOR 4

/* The banner's first lines are "cuda-gdb 12.4", "CUDA Debugger\nCUDA Toolkit 12.2 release" or
 * "CUDA Debugger\n11.8 release". */
#define CUDA_GDB_PATTERN "(?:cuda-gdb |Debugger\\s+(?:CUDA Toolkit )?)(\\d{1,3})\\.(\\d{1,2})"
#define GDB_PATTERN " (\\d{1,3})\\.(\\d{1,2})\\S*\\n"

static guint
fetch_number (const GMatchInfo *match, int group)
{
  g_autofree char *digits = g_match_info_fetch (match, group);

  return (guint) g_ascii_strtoull (digits, NULL, 10);
}

void
lw_debugger_info_parse (LwDebuggerInfo *self, const char *banner, gboolean is_cuda_gdb)
{
  g_autoptr (GRegex) regex =
      g_regex_new (is_cuda_gdb ? CUDA_GDB_PATTERN : GDB_PATTERN, LW_REGEX_BYTES, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  const char *program = is_cuda_gdb ? "cuda-gdb" : "gdb";

  lw_debugger_info_clear (self);
  if (g_regex_match (regex, banner, 0, &match))
    {
      guint major = fetch_number (match, 1);
      guint minor = fetch_number (match, 2);

      self->name = g_strdup_printf ("%s %u.%u", program, major, minor);
      self->version = LW_GDB_VERSION (major, minor);
      self->is_too_old = is_cuda_gdb && self->version < LW_GDB_VERSION (OLDEST_MAJOR, OLDEST_MINOR);
      self->mixes_spaces = is_cuda_gdb && self->version < LW_GDB_VERSION (12, 9);
    }
  else
    self->name = g_strdup (program);
  self->has_cuda = is_cuda_gdb && !self->is_too_old;
}

char *
lw_debugger_info_explain_age (const LwDebuggerInfo *self)
{
  return g_strdup_printf (_ ("%s is too old for kernels and GPU dumps, so only host code can be "
                             "debugged. Install cuda-gdb %d.%d or later."),
                          self->name, OLDEST_MAJOR, OLDEST_MINOR);
}

void
lw_debugger_info_clear (LwDebuggerInfo *self)
{
  g_free (self->name);
  *self = (LwDebuggerInfo){ 0 };
}
