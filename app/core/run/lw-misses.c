/* Why a breakpoint was never hit. */

#include "core/run/lw-misses.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-symbols.h"
#include "core/inferior/lw-addin.h"
#include "core/run/lw-binder.h"
#include "core/system/lw-python.h"
#include "core/system/lw-toolkit.h"

/* Whether the program has code from @file. If not, @other_path gets its file of that name, if any.
 */
static gboolean
has_file (LwInferior *inferior, LwJob *job, const char *file, char **other_path)
{
  g_autofree char *base_name = g_path_get_basename (file);
  g_auto (GStrv) sources = lw_gdb_list_sources (job, base_name);

  for (guint i = 0; sources[i] != NULL; i++)
    if (lw_source_map_matches (lw_inferior_get_source_map (inferior), sources[i], file) ||
        lw_source_map_matches (lw_inferior_get_source_map (inferior), file, sources[i]))
      return TRUE;

  *other_path = g_strdup (sources[0]);
  return FALSE;
}

/* For a breakpoint that is nowhere in this program. The programs of a project share their
 * breakpoints, and a script keeps them from one program to the next. */
static gboolean
is_for_another_program (LwInferior *inferior, LwBreakpointBinding *binding, const char *other_path)
{
  return binding->request->is_inherited ||
         lw_source_map_is_in_project (lw_inferior_get_source_map (inferior), other_path);
}

static char *
explain_kernel (LwInferior *inferior)
{
  gboolean is_remote = lw_inferior_get_target (inferior)->kind == LW_TARGET_REMOTE;
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) reasons = NULL;
  g_autofree char *age = lw_inferior_get_debugger (inferior)->is_too_old
                             ? lw_debugger_info_explain_age (lw_inferior_get_debugger (inferior))
                             : NULL;

  if (lw_inferior_get_elf (inferior)->has_gpu_code &&
      !lw_inferior_get_elf (inferior)->has_gpu_lines)
    g_strv_builder_add (builder, _ ("The kernels have no debug information. Build them with -G."));
  if (age != NULL)
    g_strv_builder_add (builder, age);
  else if (!lw_inferior_get_debugger (inferior)->has_cuda)
    g_strv_builder_add (builder, _ ("Only cuda-gdb can stop in a kernel."));
  if (!is_remote && !lw_toolkit_has_gpu_on (lw_inferior_get_target (inferior)->machine))
    g_strv_builder_add (builder, _ ("This machine has no NVIDIA GPU or driver."));

  reasons = g_strv_builder_end (builder);
  if (reasons[0] != NULL)
    return g_strjoinv (" ", reasons);
  return g_strdup (
      lw_inferior_get_elf (inferior)->has_gpu_debug_info
          ? _ ("Its kernel was never launched.")
          : _ ("Its kernel was never launched, or the optimiser left no code at this line."));
}

static char *
explain_function (LwInferior *inferior, LwBreakpointBinding *binding)
{
  if (lw_inferior_get_elf (inferior)->has_gpu_code && binding->state != NULL &&
      g_array_index (binding->state->locations, LwBreakpointLocation, 0).address != 0)
    return explain_kernel (inferior);
  return is_for_another_program (inferior, binding, NULL)
             ? NULL
             : g_strdup (_ ("No function of that name was loaded."));
}

/* NULL if the breakpoint is another program's. */
static char *
explain_unbound (LwInferior *inferior, LwJob *job, LwBreakpointBinding *binding)
{
  g_autofree char *file = g_strdup (binding->request->file);
  g_autofree char *other_path = NULL;
  g_autofree char *other = NULL;
  gboolean is_python = file != NULL && g_str_has_suffix (file, ".py") &&
                       lw_python_is_target (lw_inferior_get_target (inferior));
  gboolean is_known;
  char *missing;

  /* The interpreter's own debug information would not help. */
  if (!is_python && (missing = lw_inferior_explain_missing_part (inferior, file)) != NULL)
    return missing;
  if (binding->error != NULL)
    return g_strdup (binding->error);
  if (file == NULL)
    return explain_function (inferior, binding);

  if (is_python)
    return g_strdup (
        _ ("Only a kernel’s lines can stop in a Python file, and no kernel with code at "
           "this line was loaded."));

  /* With -G but no -g, the host knows nothing of a kernel's file. */
  is_known = has_file (inferior, job, file, &other_path);
  if (lw_job_is_cancelled (job))
    return NULL;
  if (lw_is_cuda_source (file) && lw_inferior_get_elf (inferior)->has_gpu_code &&
      (is_known || !lw_inferior_get_elf (inferior)->has_debug_info))
    return explain_kernel (inferior);
  if (is_known)
    return g_strdup (_ ("There is no code at this line."));
  if (other_path == NULL && !lw_inferior_get_elf (inferior)->has_debug_info)
    return g_strdup (_ ("The program has no debug information. Build it with -g."));
  if (is_for_another_program (inferior, binding, other_path))
    return NULL;
  if (other_path == NULL)
    return g_strdup (_ ("The program has no code from this file."));
  other = lw_text_for_display (other_path);
  return g_strdup_printf (_ ("The program was built from another source path, %s."), other);
}

static char *
explain (LwInferior *inferior, LwJob *job, LwBreakpointBinding *binding)
{
  if (!binding->was_bound)
    return explain_unbound (inferior, job, binding);
  if (binding->request->condition != NULL)
    return g_strdup (_ ("It was not reached, or its condition never held."));
  return g_strdup (lw_is_cuda_source (binding->request->file)
                       ? _ ("No thread reached it, or its kernel was never launched.")
                       : _ ("The program did not reach it."));
}

char *
lw_misses_explain (LwInferior *inferior, LwJob *job)
{
  char *first = NULL;

  for (guint i = 0; i < lw_binder_get_count (lw_inferior_get_binder (inferior)); i++)
    {
      g_autoptr (LwBreakpointBinding) binding =
          lw_breakpoint_binding_ref (lw_binder_get (lw_inferior_get_binder (inferior), i));
      g_autofree char *reason = NULL;
      g_autofree char *name = NULL;
      g_autofree char *message = NULL;

      if (lw_job_is_cancelled (job))
        break;
      if (!binding->request->enabled || binding->hits > 0 || binding->request->data != NULL)
        continue;

      reason = explain (inferior, job, binding);
      name = lw_breakpoint_describe (binding->request);
      if (reason == NULL)
        {
          if (!lw_job_is_cancelled (job))
            lw_log_add_at (lw_inferior_get_log (inferior), LW_LOG_INFO, binding->request->file,
                           binding->request->line,
                           _ ("The breakpoint at %s is not in this program."), name);
          continue;
        }
      message = g_strdup_printf (_ ("The breakpoint at %s was never hit. %s"), name, reason);
      lw_log_add_at (lw_inferior_get_log (inferior),
                     binding->was_bound ? LW_LOG_INFO : LW_LOG_WARNING, binding->request->file,
                     binding->request->line, "%s", message);
      if (first == NULL && !binding->was_bound)
        first = g_steal_pointer (&message);
    }
  return first;
}
