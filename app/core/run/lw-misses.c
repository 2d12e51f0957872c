/* Why a breakpoint was never hit. */

#include "core/run/lw-misses.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-symbols.h"
#include "core/session/lw-session-private.h"
#include "core/session/lw-toolkit.h"
#include "core/targets/lw-python.h"

/* Marks a breakpoint that was there when an earlier program was closed. */
#define INHERITED "lw-inherited"

/* For when the target is closed. */
void
lw_misses_leave_program (LwSession *session)
{
  for (guint i = 0; i < lw_breakpoints_get_count (session->breakpoints); i++)
    g_object_set_data (G_OBJECT (lw_breakpoints_get (session->breakpoints, i)), INHERITED,
                       GINT_TO_POINTER (TRUE));
}

/* Whether the program has code from @file. If not, @namesake gets its file of that name, if any. */
static gboolean
has_file (LwSession *session, LwJob *job, const char *file, char **namesake)
{
  g_autofree char *base_name = g_path_get_basename (file);
  g_auto (GStrv) sources = lw_gdb_list_sources (job, base_name);

  for (guint i = 0; sources[i] != NULL; i++)
    if (lw_source_map_matches (session->source_map, sources[i], file) ||
        lw_source_map_matches (session->source_map, file, sources[i]))
      return TRUE;

  *namesake = g_strdup (sources[0]);
  return FALSE;
}

/* For a breakpoint that is nowhere in this program. The programs of a project share their
 * breakpoints, and a script keeps them from one program to the next. */
static gboolean
is_for_another_program (LwSession *session, LwBreakpoint *breakpoint, const char *namesake)
{
  return g_object_get_data (G_OBJECT (breakpoint), INHERITED) != NULL ||
         lw_source_map_is_in_project (session->source_map, namesake);
}

static char *
explain_kernel (LwSession *session)
{
  gboolean is_remote = session->target->kind == LW_TARGET_REMOTE;
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) reasons = NULL;
  g_autofree char *age =
      session->debugger.is_too_old ? lw_debugger_info_explain_age (&session->debugger) : NULL;

  if (session->elf.has_gpu_code && !session->elf.has_gpu_lines)
    g_strv_builder_add (builder, _ ("The kernels have no debug information. Build them with -G."));
  if (age != NULL)
    g_strv_builder_add (builder, age);
  else if (!session->debugger.has_cuda)
    g_strv_builder_add (builder, _ ("Only cuda-gdb can stop in a kernel."));
  if (!is_remote && !lw_toolkit_has_gpu ())
    g_strv_builder_add (builder, _ ("This machine has no NVIDIA GPU or driver."));

  reasons = g_strv_builder_end (builder);
  if (reasons[0] != NULL)
    return g_strjoinv (" ", reasons);
  return g_strdup (
      session->elf.has_gpu_debug_info
          ? _ ("Its kernel was never launched.")
          : _ ("Its kernel was never launched, or the optimiser left no code at this line."));
}

static char *
explain_function (LwSession *session, LwBreakpoint *breakpoint)
{
  if (session->elf.has_gpu_code && breakpoint->state != NULL &&
      g_array_index (breakpoint->state->locations, LwBreakpointLocation, 0).address != 0)
    return explain_kernel (session);
  return is_for_another_program (session, breakpoint, NULL)
             ? NULL
             : g_strdup (_ ("No function of that name was loaded."));
}

/* NULL if the breakpoint is another program's. */
static char *
explain_unbound (LwSession *session, LwJob *job, LwBreakpoint *breakpoint)
{
  g_autofree char *file = g_strdup (breakpoint->file);
  g_autofree char *namesake = NULL;
  g_autofree char *other = NULL;
  gboolean is_known;
  char *missing;

  if ((missing = lw_session_explain_missing_part (session, file)) != NULL)
    return missing;
  if (breakpoint->error != NULL)
    return g_strdup (breakpoint->error);
  if (file == NULL)
    return explain_function (session, breakpoint);

  if (g_str_has_suffix (file, ".py") && lw_python_is_target (session->target))
    return g_strdup (
        _ ("Only a kernel’s lines can stop in a Python file, and no kernel with code at "
           "this line was loaded."));

  /* With -G but no -g, the host knows nothing of a kernel's file. */
  is_known = has_file (session, job, file, &namesake);
  if (lw_job_is_cancelled (job))
    return NULL;
  if (lw_is_cuda_source (file) && session->elf.has_gpu_code &&
      (is_known || !session->elf.has_debug_info))
    return explain_kernel (session);
  if (is_known)
    return g_strdup (_ ("There is no code at this line."));
  if (namesake == NULL && !session->elf.has_debug_info)
    return g_strdup (_ ("The program has no debug information. Build it with -g."));
  if (is_for_another_program (session, breakpoint, namesake))
    return NULL;
  if (namesake == NULL)
    return g_strdup (_ ("The program has no code from this file."));
  other = lw_text_for_display (namesake);
  return g_strdup_printf (_ ("The program was built from another source path, %s."), other);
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
      if (reason == NULL)
        {
          if (!lw_job_is_cancelled (job))
            lw_log_add_at (session->log, LW_LOG_INFO, breakpoint->file, breakpoint->line,
                           _ ("The breakpoint at %s is not in this program."), name);
          continue;
        }
      message = g_strdup_printf (_ ("The breakpoint at %s was never hit. %s"), name, reason);
      lw_log_add_at (session->log, breakpoint->was_bound ? LW_LOG_INFO : LW_LOG_WARNING,
                     breakpoint->file, breakpoint->line, "%s", message);
      if (first == NULL && !breakpoint->was_bound)
        first = g_steal_pointer (&message);
    }
  return first;
}
