/* Debug This Finding. */

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/checker/lw-check-summary.h"
#include "core/checker/lw-checker-private.h"
#include "core/checker/lw-store-destination.h"
#include "core/run/lw-binder.h"
#include "core/run/lw-runner.h"

static LwBreakpoints *
get_breakpoints (LwChecker *self)
{
  return lw_binder_get_breakpoints (lw_inferior_get_binder (self->inferior));
}

void
lw_checker_remove_breakpoint (LwChecker *self)
{
  g_autoptr (LwBreakpoint) breakpoint = g_steal_pointer (&self->breakpoint);

  if (breakpoint != NULL &&
      g_list_store_find (G_LIST_STORE (lw_breakpoints_get_list (get_breakpoints (self))),
                         breakpoint, NULL))
    lw_breakpoints_remove (get_breakpoints (self), breakpoint);
}

static void
open_dump (LwChecker *self, const char *path, LwFinding *finding)
{
  g_autoptr (LwTarget) dump = lw_target_new (LW_TARGET_DUMP, path);

  dump->is_finding = TRUE;
  dump->debugger = g_strdup (self->program->debugger);
  dump->debugger_arguments = g_strdupv (self->program->debugger_arguments);
  if (finding->bad_accesses->len > 0)
    {
      const LwBadAccess *first = &g_array_index (finding->bad_accesses, LwBadAccess, 0);

      dump->preferred_thread =
          (LwFocus){ .on_device = TRUE, .block = first->block, .thread = first->thread };
    }
  lw_inferior_open (self->inferior, dump);
  self->opening = g_object_ref (finding);
}

static void
on_dumped (const LwSanitizerOutput *output, gpointer data)
{
  LwChecker *self = data;
  g_autoptr (LwSanitizer) run = g_steal_pointer (&self->run);
  g_autoptr (LwFinding) finding = g_steal_pointer (&self->wanted);
  g_autofree char *path = lw_sanitizer_dup_dump (run);

  if (path != NULL)
    {
      open_dump (self, path, finding);
      self->taken = g_steal_pointer (&run);
    }
  else
    {
      g_autofree char *text = lw_check_explain_missing_dump (output, run);

      lw_inferior_set_state (self->inferior, LW_STATE_EXITED, text);
      lw_inferior_report_problem (self->inferior, "%s", text);
    }
  lw_checker_emit_changed (self);
}

/* The sanitizer takes its dump at the first error, which need not be the one that was chosen. */
static void
compare_dump (LwChecker *self)
{
  g_autoptr (LwFinding) finding = g_steal_pointer (&self->opening);
  const LwFault *fault = lw_faults_get_fault (lw_inferior_get_faults (self->inferior));
  g_autofree char *wanted = finding != NULL ? lw_finding_dup_place (finding) : NULL;
  g_autofree char *shown = fault != NULL ? lw_text_location (fault->file, fault->line) : NULL;
  g_autofree char *advice = NULL;

  if (finding == NULL || finding->file == NULL || fault == NULL || fault->file == NULL ||
      g_str_equal (wanted, shown))
    return;

  advice = g_strdup_printf (_ ("This is the error at %s, not the one at %s: the Memory Checker "
                               "writes its dump at the first error it finds. Fix this one first."),
                            shown, wanted);
  lw_log_add (lw_inferior_get_log (self->inferior), LW_LOG_WARNING, "%s", advice);
  lw_inferior_set_advice (self->inferior, advice, FALSE);
}

static gboolean
take_dump (LwChecker *self, LwFinding *finding, GError **error)
{
  g_autofree char *name = lw_target_dup_name (self->program);
  g_autofree char *message =
      g_strdup_printf (_ ("Running %s again to get a dump from the Memory Checker…"), name);
  LwSanitizerRequest request = { self->check, TRUE,
                                 .terminal = lw_inferior_get_terminal (self->inferior) };

  if (!lw_checker_launch (self, self->program, &request, on_dumped, message, error))
    return FALSE;
  self->wanted = g_object_ref (finding);
  lw_checker_emit_changed (self);
  return TRUE;
}

static void
start_debugger (LwChecker *self, LwFinding *finding)
{
  lw_inferior_set_target (self->inferior, self->program, _ ("Starting…"));
  lw_inferior_start (self->inferior);
  self->awaited = g_object_ref (finding);
}

/* The sanitizer takes no dump at a race or at a leak, and does not say in which launch or call it
 * was. So this stops when the line is first reached. */
static gboolean
run_to_line (LwChecker *self, LwFinding *finding, GError **error)
{
  if (finding->file == NULL)
    return lw_fail (error, LW_ERROR_FAILED,
                    finding->kind != LW_FINDING_LEAK
                        ? _ ("The Memory Checker takes no dump of this, and it has no line to run "
                             "to. Build with -G or -lineinfo.")
                        : _ ("This allocation has no line to run to. If it is your own, build the "
                             "host code with -g."));
  start_debugger (self, finding);
  lw_runner_set_cursor (lw_inferior_get_runner (self->inferior), finding->file, finding->line);
  return TRUE;
}

/* The sanitizer cannot take a dump at a barrier either, but it names the threads. */
static gboolean
run_to_thread (LwChecker *self, LwFinding *finding, GError **error)
{
  const LwBadAccess *first = (const LwBadAccess *) finding->bad_accesses->data;

  if (finding->file == NULL || finding->bad_accesses->len == 0)
    return run_to_line (self, finding, error);

  start_debugger (self, finding);
  self->breakpoint = g_object_new (LW_TYPE_BREAKPOINT, NULL);
  self->breakpoint->file = g_strdup (finding->file);
  self->breakpoint->line = finding->line;
  lw_breakpoint_confine (self->breakpoint,
                         &(LwFocus){ TRUE, .block = first->block, .thread = first->thread }, TRUE);
  lw_breakpoints_add (get_breakpoints (self), self->breakpoint);
  return TRUE;
}

static const char *
describe_arrival (LwChecker *self, LwFinding *finding)
{
  const LwView *view = lw_inferior_get_view (self->inferior);

  if (view != NULL && view->frame->line != finding->line)
    return _ ("Its line has no code of its own in this build, so this is the nearest that has. To "
              "stop right there, build with -g -G.");
  if (self->breakpoint != NULL)
    return _ ("This is the first time that this thread comes here, in any launch.");
  return finding->kind == LW_FINDING_RACE
             ? _ ("This is the first warp to reach that write, in any launch.")
             : _ ("This is the first time that the line is reached.");
}

static void
explain_line (LwChecker *self, LwFinding *finding)
{
  g_autofree char *advice = g_strjoin (". ", finding->text, describe_arrival (self, finding), NULL);

  if (self->breakpoint != NULL ? lw_breakpoint_get_hits (self->breakpoint) > 0
                               : lw_inferior_get_stop (self->inferior)->reason == LW_STOP_CURSOR)
    lw_inferior_set_advice (self->inferior, advice, FALSE);
  lw_checker_remove_breakpoint (self);
}

static gboolean
run_to_store (LwChecker *self, LwFinding *finding, LwGpuStore *store, GError **error)
{
  LwDestination *destination = lw_store_destination_new (self->inferior, finding, store,
                                                         &self->check, self->range_start, error);

  if (destination == NULL)
    return FALSE;
  start_debugger (self, finding);
  lw_runner_set_destination (lw_inferior_get_runner (self->inferior), destination);
  return TRUE;
}

void
lw_checker_examine_stop (LwChecker *self)
{
  g_autoptr (LwFinding) finding = g_steal_pointer (&self->awaited);

  if (finding == NULL)
    compare_dump (self);
  else if (finding->kind != LW_FINDING_STORE)
    explain_line (self, finding);
}

gboolean
lw_checker_debug (LwChecker *self, LwFinding *finding, LwGpuStore *store, GError **error)
{
  switch (finding->kind)
    {
    case LW_FINDING_THREAD:
      return self->check.kind == LW_CHECK_SYNCHRONIZATION ? run_to_thread (self, finding, error)
                                                          : take_dump (self, finding, error);
    case LW_FINDING_RACE:
    case LW_FINDING_LEAK:
      return run_to_line (self, finding, error);
    case LW_FINDING_STORE:
      return run_to_store (self, finding, store, error);
    case LW_FINDING_CALL:
      if (self->check.kind != LW_CHECK_ACCESSES && self->check.kind != LW_CHECK_LEAKS)
        break;
      return lw_fail (error, LW_ERROR_FAILED,
                      _ ("This finding is a call on the host, so there is no dump of it. To stop "
                         "there, turn on CUDA > Break on CUDA API Error and start debugging."));
    default:
      break;
    }
  return lw_fail (
      error, LW_ERROR_FAILED,
      _ ("This finding is a call on the host, so no GPU thread makes it. To stop there, "
         "set a breakpoint on the call."));
}
