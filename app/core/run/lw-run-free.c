/* Moves with nothing frozen. The debugger stops at tracepoints and at hits that do not count, and
 * here those stops are hidden. */

#include <glib/gi18n.h>
#include <string.h>

#include "core/gdb/lw-gdb-gpu.h"
#include "core/run/lw-data-breakpoint.h"
#include "core/run/lw-gpu-sweep.h"
#include "core/run/lw-hits.h"
#include "core/run/lw-run.h"

/* Below a deeper stack, a step that a tracepoint has cut short ends there. */
#define MAX_STEP_DEPTH 4096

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

  if (memcmp (&options, &self->options, sizeof options) != 0)
    lw_gdb_set_run_options (job, &options);
  self->options = options;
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
  gboolean goes_on = stop->reason == LW_STOP_BREAKPOINT || stop->reason == LW_STOP_DATA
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
  LwStop *stop;

  *goes_on = FALSE;
  if (!lw_job_check (job, error))
    return NULL;
  apply_options (self, job);
  if (lw_binder_is_dirty (self->binder))
    lw_run_end_sweep (self, job);
  lw_binder_sync (self->binder, job, FALSE);
  lw_run_sync_launches (self, job);
  if (self->has_untested_warps && (stop = test_untested_warps (self, job)) != NULL)
    return stop;
  if (self->wants_break && how != LW_RESUME_RUN)
    return lw_gdb_find_first_stop (job, LW_STOP_INTERRUPT);

  /* Looking at the GPU has moved the debugger's focus off the thread that is on a breakpoint. */
  if (context == NULL && self->host.focus.host_thread != 0)
    context = &self->host;

  self->is_substep = FALSE;
  self->is_continuing = how == LW_RESUME_RUN || how == LW_RESUME_CONTINUE;
  stop = lw_run_resume (self, job, context, how, error);
  self->has_tested_warps &= !self->is_continuing;
  self->is_continuing = FALSE;
  self->has_untested_warps = !self->has_tested_warps;
  self->host.focus =
      stop != NULL && stop->has_focus && !stop->focus.on_device ? stop->focus : (LwFocus){ 0 };
  *goes_on = stop != NULL && examine (self, job, stop);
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

typedef struct
{
  const LwView *view;
  int depth; /* at which the step ends; 0 if that is not known */
  LwResume how;

  LwResume next;
  LwContext context;
} HostStep;

/* The debugger forgets a step at any stop. This finds what is left of it, if anything. */
static gboolean
pick_up (HostStep *step, LwJob *job)
{
  const LwFocus *thread = &step->context.focus;
  int excess = lw_gdb_get_depth (job, thread, MAX_STEP_DEPTH) - step->depth;
  g_autoptr (GPtrArray) top = lw_gdb_list_frames (job, thread, 0, 1, NULL);
  const LwFrame *frame = top != NULL && top->len > 0 ? g_ptr_array_index (top, 0) : NULL;

  if (frame == NULL || excess < 0 || (step->how == LW_RESUME_STEP && excess > 0 && frame->file))
    return FALSE;

  step->next = excess > 0 ? LW_RESUME_FINISH : step->how;
  step->context.frame = MAX (excess - 1, 0);
  return excess > 0 ||
         (step->how != LW_RESUME_FINISH && frame->line == step->view->top_frame->line);
}

static void
begin_step (HostStep *step, const LwView *view, LwMove move)
{
  static const LwResume resumes[] = {
    [LW_MOVE_STEP_OVER] = LW_RESUME_NEXT,
    [LW_MOVE_STEP_INTO] = LW_RESUME_STEP,
    [LW_MOVE_STEP_OUT] = LW_RESUME_FINISH,
    [LW_MOVE_STEP_INSTRUCTION] = LW_RESUME_STEP_INSTRUCTION,
  };

  *step = (HostStep){ view, .how = resumes[move], .context = view->context };

  /* Paused inside a library, a step leads back to the user's code, which is the selected frame. */
  if (move != LW_MOVE_STEP_OUT && move != LW_MOVE_STEP_INSTRUCTION && view->context.frame > 0 &&
      view->top_frame->file == NULL)
    {
      step->how = LW_RESUME_FINISH;
      step->context.frame--;
    }
  else if (move != LW_MOVE_STEP_OUT)
    step->context.frame = 0;

  /* In code with no symbol the debugger cannot tell where a line or the function ends. */
  if (view->top_frame->function == NULL && step->how == LW_RESUME_NEXT)
    step->how = LW_RESUME_NEXT_INSTRUCTION;
  else if (view->top_frame->function == NULL && step->how == LW_RESUME_STEP)
    step->how = LW_RESUME_STEP_INSTRUCTION;
  step->next = step->how;
}

static gboolean
is_outermost (LwJob *job, const LwContext *context)
{
  g_autoptr (GPtrArray) caller =
      lw_gdb_list_frames (job, &context->focus, context->frame + 1, 1, NULL);

  return caller != NULL && caller->len == 0;
}

LwStop *
lw_run_step_host (LwRun *self, LwJob *job, const LwView *view, LwMove move, GError **error)
{
  gboolean was_cut = FALSE;
  HostStep step;

  begin_step (&step, view, move);
  if (step.how == LW_RESUME_FINISH && is_outermost (job, &step.context))
    return lw_run_continue (self, job, &step.context, LW_RESUME_CONTINUE, error);

  if (lw_binder_may_auto_continue (self->binder))
    step.depth = lw_gdb_get_depth (job, &step.context.focus, MAX_STEP_DEPTH);
  if (step.depth > 0 && step.how == LW_RESUME_FINISH)
    step.depth -= step.context.frame + 1;

  while (TRUE)
    {
      gboolean goes_on;
      g_autoptr (LwStop) stop =
          lw_run_resume_all (self, job, &step.context, step.next, &goes_on, error);

      if (stop == NULL || (!goes_on && !(was_cut && stop->reason == LW_STOP_STEP)))
        return g_steal_pointer (&stop);
      /* A stray interrupt comes before the first instruction. */
      if (stop->reason == LW_STOP_INTERRUPT && step.depth == 0)
        continue;

      if (step.depth == 0 || !pick_up (&step, job))
        {
          stop->reason = LW_STOP_STEP;
          stop->focus = step.context.focus;
          return g_steal_pointer (&stop);
        }
      was_cut = step.next != step.how;
    }
}
