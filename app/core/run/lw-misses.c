/* Why a breakpoint was never hit. */

#include "core/run/lw-misses.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-symbols.h"
#include "core/session/lw-session-private.h"
#include "core/session/lw-toolkit.h"

static char *
explain_unknown_file (LwSession *session, LwJob *job, const char *file)
{
  g_autofree char *base_name = g_path_get_basename (file);
  g_auto (GStrv) sources = lw_gdb_list_sources (job, base_name);
  g_autofree char *other = NULL;

  for (guint i = 0; sources[i] != NULL; i++)
    if (lw_source_map_matches (session->source_map, sources[i], file) ||
        lw_source_map_matches (session->source_map, file, sources[i]))
      return NULL;

  if (sources[0] == NULL)
    return g_strdup (session->elf.has_debug_info
                         ? _ ("The program has no code from this file.")
                         : _ ("The program has no debug information. Build it with -g."));
  other = lw_text_for_display (sources[0]);
  return g_strdup_printf (_ ("The program was built from another source path, %s."), other);
}

static char *
explain_kernel (LwSession *session)
{
  gboolean is_remote = session->target->kind == LW_TARGET_REMOTE;
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) reasons = NULL;
  g_autofree char *age =
      session->debugger.is_too_old ? lw_debugger_info_explain_age (&session->debugger) : NULL;

  if (session->elf.has_gpu_code && !session->elf.has_gpu_debug_info)
    g_strv_builder_add (builder, _ ("The kernels have no debug information. Build them with -G."));
  if (age != NULL)
    g_strv_builder_add (builder, age);
  else if (!session->debugger.has_cuda)
    g_strv_builder_add (builder, _ ("Only cuda-gdb can stop in a kernel."));
  if (!is_remote && !lw_toolkit_has_gpu ())
    g_strv_builder_add (builder, _ ("This machine has no NVIDIA GPU or driver."));

  reasons = g_strv_builder_end (builder);
  return reasons[0] != NULL ? g_strjoinv (" ", reasons)
                            : g_strdup (_ ("Its kernel was never launched."));
}

static char *
explain_unbound (LwSession *session, LwJob *job, LwBreakpoint *breakpoint)
{
  g_autofree char *file = g_strdup (breakpoint->file);
  g_autofree char *reason = NULL;

  if (breakpoint->error != NULL)
    return g_strdup (breakpoint->error);
  if (file == NULL)
    return session->elf.has_gpu_code && breakpoint->state != NULL &&
                   g_array_index (breakpoint->state->locations, LwBreakpointLocation, 0).address !=
                       0
               ? explain_kernel (session)
               : g_strdup (_ ("No function of that name was loaded."));

  if (g_str_has_suffix (file, ".py"))
    return g_strdup (
        _ ("Only a kernel’s lines can stop in a Python file, and no kernel with code at "
           "this line was loaded."));

  /* With -G but no -g, the host knows nothing of a kernel's file. */
  reason = explain_unknown_file (session, job, file);
  if (lw_is_cuda_source (file) && session->elf.has_gpu_code &&
      (reason == NULL || !session->elf.has_debug_info))
    return explain_kernel (session);
  return reason != NULL ? g_steal_pointer (&reason)
                        : g_strdup (_ ("There is no code at this line."));
}

static char *
explain (LwSession *session, LwJob *job, LwBreakpoint *breakpoint)
{
  if (!breakpoint->was_bound)
    return explain_unbound (session, job, breakpoint);
  if (breakpoint->condition != NULL)
    return g_strdup (_ ("It was not reached, or its condition never held."));
  return g_strdup (lw_is_cuda_source (breakpoint->file)
                       ? _ ("No thread reached it, or its kernel was never launched.")
                       : _ ("The program did not reach it."));
}

/* For the end of a run. It writes each reason to Output, and returns the first about a breakpoint
 * that could not have been hit, or NULL. */
char *
lw_misses_explain (LwSession *session, LwJob *job)
{
  char *first = NULL;

  for (guint i = 0; i < lw_breakpoints_get_count (session->breakpoints); i++)
    {
      g_autoptr (LwBreakpoint) breakpoint =
          g_object_ref (lw_breakpoints_get (session->breakpoints, i));
      g_autofree char *reason = NULL;
      g_autofree char *name = NULL;
      g_autofree char *message = NULL;

      if (lw_job_is_cancelled (job))
        break;
      if (!breakpoint->enabled || breakpoint->hits > 0 || breakpoint->data != NULL)
        continue;

      reason = explain (session, job, breakpoint);
      name = lw_breakpoint_describe (breakpoint);
      message = g_strdup_printf (_ ("The breakpoint at %s was never hit. %s"), name, reason);
      lw_log_add_at (session->log, breakpoint->was_bound ? LW_LOG_INFO : LW_LOG_WARNING,
                     breakpoint->file, breakpoint->line, "%s", message);
      if (first == NULL && !breakpoint->was_bound)
        first = g_steal_pointer (&message);
    }
  return first;
}
