/* Moves with nothing frozen. The debugger stops at tracepoints and at hits that do not count, and
 * here those stops are hidden. */

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-file-access.h"
#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-gpu.h"
#include "core/run/lw-data-breakpoint.h"
#include "core/run/lw-exception.h"
#include "core/run/lw-gpu-sweep.h"
#include "core/run/lw-hits.h"
#include "core/run/lw-run.h"

#define MAX_STARVING_SIGNALS 100

static void
apply_options (LwRun *self, LwJob *job)
{
  GSettings *settings = lw_inferior_get_settings (self->inferior);
  const LwTarget *target = lw_inferior_get_target (self->inferior);
  LwRunOptions options = {
    target->break_on_launch || g_settings_get_boolean (settings, "break-on-launch"),
    target->break_on_api_error || g_settings_get_boolean (settings, "break-on-api-error"),
    g_settings_get_boolean (settings, "follow-child"),
  };

  /* Nothing else is to stop the way to a launch. */
  if (self->wanted_launch != 0)
    options = (LwRunOptions){ lw_run_expects_launch (self), .follow_child = options.follow_child };

  if (memcmp (&options, &self->options, sizeof options) != 0)
    lw_gdb_set_run_options (job, &options);
  self->options = options;
  lw_run_watch_calls (job, (const char *[]){ LW_THROW_FUNCTION, NULL }, NULL,
                      self->throw_breakpoints, g_settings_get_boolean (settings, "break-on-throw"));
}

/* cuda-gdb suspends the GPU even for a signal that it passes silently, and then carries the warps
 * past the breakpoints that they have come to. Resizing the Terminal is enough. So while that can
 * happen, it is made to stop at every signal. */
static gboolean
may_stop_on_gpu (LwRun *self)
{
  g_autoptr (GPtrArray) bound = lw_binder_list_in_gpu_code (self->binder);
  gboolean may_stop = bound->len > 0 || self->step_breakpoints->len > 0 || self->cursor != NULL ||
                      lw_run_expects_launch (self);

  /* These may be bound when a module loads. */
  for (guint i = 0; i < lw_binder_get_count (self->binder) && !may_stop; i++)
    {
      const LwBreakpointBinding *binding = lw_binder_get (self->binder, i);

      may_stop = binding->state != NULL && binding->request->data == NULL &&
                 (binding->request->file == NULL ||
                  !lw_text_matches (binding->request->file, "\\.(c|cc|cpp|cxx)$"));
    }
  return may_stop && lw_inferior_get_debugger (self->inferior)->has_cuda;
}

static gboolean
is_unwanted_signal (LwRun *self, const LwStop *stop)
{
  LwSignal *signal = stop->reason == LW_STOP_SIGNAL && stop->signal != NULL
                         ? lw_signals_find (lw_inferior_get_signals (self->inferior), stop->signal)
                         : NULL;

  return signal != NULL && !signal->action.stops;
}

static gboolean
has_pending_signal (LwRun *self)
{
  g_autofree char *path = lw_machine_dup_proc_path (lw_backend_get_machine (self->backend),
                                                    lw_backend_get_pid (self->backend), "status");
  g_autofree char *status = NULL;

  return lw_file_read (path, &status, NULL, NULL) &&
         lw_text_matches (status, "\nShdPnd:\\s*0*[1-9a-f]");
}

/* If the next signal comes before a hidden stop has ended, the program never moves. */
static gboolean
hides_signal (LwRun *self, const LwStop *stop)
{
  if (!is_unwanted_signal (self, stop))
    return FALSE;

  if (stop->frame->pc != self->signal_pc)
    self->n_starving_signals = 0;
  self->signal_pc = stop->frame->pc;
  if (has_pending_signal (self) && ++self->n_starving_signals == MAX_STARVING_SIGNALS)
    lw_log_add (lw_inferior_get_log (self->inferior), LW_LOG_WARNING,
                _ ("%s comes too often to stop at each one. Breakpoints in kernels may be missed."),
                stop->signal);
  return TRUE;
}

static gboolean
is_at_cursor (LwRun *self, const LwStop *stop)
{
  return self->cursor != NULL && stop->reason == LW_STOP_BREAKPOINT &&
         (stop->breakpoint == self->cursor->number ||
          lw_breakpoint_state_is_at (self->cursor, stop->frame->pc));
}

/* Returns whether to go on. */
static gboolean
examine (LwRun *self, LwJob *job, LwStop *stop)
{
  gboolean goes_on;

  if (stop->reason == LW_STOP_BREAKPOINT &&
      lw_breakpoint_numbers_contain (self->throw_breakpoints, stop->breakpoint))
    {
      stop->reason = LW_STOP_THROW;
      /* A sanitizer has a function of that name too, which calls the real one. */
      return stop->frame->library != NULL &&
             lw_text_matches (stop->frame->library, "san[^/]*\\.so");
    }

  goes_on = stop->reason == LW_STOP_BREAKPOINT || stop->reason == LW_STOP_DATA
                ? !lw_hits_test_stop (self, job, stop)
                : lw_run_is_unwanted_interrupt (self, stop);
  if (stop->reason == LW_STOP_DATA && !goes_on)
    lw_data_breakpoint_explain (self->inferior, job, stop);
  if (!is_at_cursor (self, stop))
    return goes_on;
  stop->reason = LW_STOP_CURSOR;
  return FALSE;
}

/* NULL if nothing comes of it. */
static LwStop *
test_untested_warps (LwRun *self, LwJob *job)
{
  g_autoptr (GPtrArray) bindings = lw_binder_list_in_gpu_code (self->binder);
  g_autoptr (LwStop) stop = NULL;

  self->has_untested_warps = FALSE;
  if ((bindings->len == 0 && self->cursor == NULL) ||
      !lw_inferior_get_debugger (self->inferior)->has_cuda || !lw_gdb_focus_any_kernel (job))
    return NULL;

  stop = lw_gdb_find_first_stop (job, LW_STOP_BREAKPOINT);
  if (!lw_hits_test_gpu (self, job, NULL, stop))
    return NULL;
  if (is_at_cursor (self, stop))
    stop->reason = LW_STOP_CURSOR;
  return g_steal_pointer (&stop);
}

LwStop *
lw_run_resume_all (LwRun *self,
                   LwJob *job,
                   const LwContext *context,
                   LwResume how,
                   gboolean *goes_on,
                   GError **error)
{
  gboolean is_run = how == LW_RESUME_RUN || how == LW_RESUME_CONTINUE;
  LwStop *stop;

  *goes_on = FALSE;
  if (!lw_job_check (job, error))
    return NULL;
  apply_options (self, job);
  if (is_run)
    lw_run_end_host_steps (self, job);
  if (lw_binder_is_dirty (self->binder))
    lw_run_end_sweep (self, job);
  lw_binder_sync (self->binder, job, FALSE);
  lw_run_sync_launches (self, job);
  lw_signals_apply (lw_inferior_get_signals (self->inferior), job, self->signal_actions,
                    is_run && self->n_starving_signals < MAX_STARVING_SIGNALS &&
                        may_stop_on_gpu (self));
  if (self->has_untested_warps && (stop = test_untested_warps (self, job)) != NULL)
    return stop;
  if (self->wants_break && how != LW_RESUME_RUN)
    return lw_gdb_find_first_stop (job, LW_STOP_INTERRUPT);

  /* Looking at the GPU has moved the debugger's focus off the thread that is on a breakpoint. */
  if (context == NULL && self->host.focus.host_thread != 0)
    context = &self->host;

  self->is_substep = FALSE;
  self->is_continuing = is_run;
  stop = lw_run_resume (self, job, context, how, error);
  self->has_tested_warps &= !self->is_continuing;
  self->is_continuing = FALSE;
  self->has_untested_warps = !self->has_tested_warps;
  self->host.focus =
      stop != NULL && stop->has_focus && !stop->focus.on_device ? stop->focus : (LwFocus){ 0 };
  *goes_on = stop != NULL && ((is_run && hides_signal (self, stop)) || examine (self, job, stop));
  return stop;
}

LwStop *
lw_run_continue (LwRun *self, LwJob *job, const LwContext *context, LwResume how, GError **error)
{
  gboolean goes_on;
  LwStop *stop = lw_run_resume_all (self, job, context, how, &goes_on, error);

  while (goes_on)
    {
      lw_stop_free (stop);
      stop = lw_run_resume_all (self, job, NULL, LW_RESUME_CONTINUE, &goes_on, error);
    }
  return stop;
}
