/* The steps of a host thread. */

#include <glib/gi18n.h>

#include "core/base/lw-short-name.h"
#include "core/gdb/lw-gdb-values.h"
#include "core/gdb/lw-read-ahead.h"
#include "core/run/lw-callbacks.h"
#include "core/run/lw-run.h"

/* How long Step Into looks in a library for a call of the user's code. */
#define MAX_LIBRARY_STEPS 1000
#define MAX_LIBRARY_SECONDS 3

/* One command of the debugger's. */
typedef struct
{
  LwResume how;
  LwContext context;
  int line; /* that it begins on */
} Step;

/* The debugger forgets a step at any stop. This finds the @rest of it, if there is any. It is to
 * end at @depth. */
static gboolean
pick_up (const Step *step, LwJob *job, int depth, Step *rest)
{
  const LwFocus *thread = &step->context.focus;
  int excess = lw_gdb_get_depth (job, thread, LW_MAX_HOST_STEP_DEPTH) - depth;
  g_autoptr (GPtrArray) top = lw_gdb_list_frames (job, thread, 0, 1, NULL);
  const LwFrame *frame = top != NULL && top->len > 0 ? g_ptr_array_index (top, 0) : NULL;
  gboolean is_by_line = step->how == LW_RESUME_STEP || step->how == LW_RESUME_NEXT;

  if (frame == NULL || excess < 0 || (step->how == LW_RESUME_STEP && excess > 0 && frame->file))
    return FALSE;

  rest->how = excess > 0 ? LW_RESUME_FINISH : step->how;
  rest->context.frame = MAX (excess - 1, 0);
  return excess > 0 || (is_by_line && frame->line == step->line);
}

/* Unless libgcc has probes, an exception takes the thread out of the debugger's step, and it runs
 * on. So a step also ends where its own frame or an outer one catches. A handler's call has up to
 * 16 bytes on the stack by then, and a deeper frame has more. */
static void
await_catch (LwRun *self, LwJob *job, const Step *step)
{
  LwContext last = { step->context.focus, step->context.frame + (step->how == LW_RESUME_FINISH) };

  lw_run_watch_calls (job, (const char *[]){ "__cxa_begin_catch", NULL },
                      "$_thread == $_step_thread && (unsigned long) $sp + 16 >= $_step_sp",
                      self->catch_breakpoints, TRUE);
  lw_gdb_set_variables (job, &last, "$_step_thread = $_thread, $_step_sp = (unsigned long) $sp");
}

/* When it steps into the stub that launches a kernel, cuda-gdb lets the thread run on. So the step
 * is cut short in the first call that every stub makes. Other moves may pass many launches. */
static void
await_launch (LwRun *self, LwJob *job, LwResume how)
{
  if (how == LW_RESUME_STEP && lw_inferior_get_debugger (self->inferior)->has_cuda)
    lw_run_watch_calls (job, (const char *[]){ "__cudaPopCallConfiguration", NULL },
                        "$_thread == $_step_thread", self->stub_breakpoints, TRUE);
  lw_gdb_enable_breakpoints (job, self->stub_breakpoints, how == LW_RESUME_STEP);
}

void
lw_run_end_host_steps (LwRun *self, LwJob *job)
{
  lw_gdb_replace_step_breakpoints (job, NULL, NULL, self->stub_breakpoints, NULL);
  lw_gdb_replace_step_breakpoints (job, NULL, NULL, self->catch_breakpoints, NULL);
}

static LwStop *
enter_handler (LwRun *self, LwJob *job, const LwFocus *thread, GError **error)
{
  gboolean goes_on;
  LwStop *stop =
      lw_run_resume_all (self, job, &(LwContext){ *thread, 0 }, LW_RESUME_FINISH, &goes_on, error);

  if (stop != NULL && stop->reason == LW_STOP_STEP)
    {
      g_clear_pointer (&stop->result, g_free);
      stop->remark = g_strdup (_ ("An exception was caught."));
    }
  return stop;
}

static LwStop *
take_step (LwRun *self, LwJob *job, const Step *step, GError **error)
{
  gboolean was_cut = FALSE;
  Step rest = *step;
  int depth = 0;

  if (step->how == LW_RESUME_STEP || lw_binder_may_auto_continue (self->binder))
    depth = lw_gdb_get_depth (job, &step->context.focus, LW_MAX_HOST_STEP_DEPTH);
  if (depth > 0 && step->how == LW_RESUME_FINISH)
    depth -= step->context.frame + 1;
  await_catch (self, job, step);

  while (TRUE)
    {
      gboolean goes_on;
      g_autoptr (LwStop) stop = NULL;

      await_launch (self, job, rest.how);
      stop = lw_run_resume_all (self, job, &rest.context, rest.how, &goes_on, error);
      if (stop != NULL && stop->reason == LW_STOP_BREAKPOINT &&
          lw_breakpoint_numbers_contain (self->catch_breakpoints, stop->breakpoint))
        return enter_handler (self, job, &step->context.focus, error);
      if (stop == NULL || (!goes_on && !(was_cut && stop->reason == LW_STOP_STEP)))
        return g_steal_pointer (&stop);
      /* A stray interrupt comes before the first instruction. */
      if (stop->reason == LW_STOP_INTERRUPT && depth == 0)
        continue;

      if (depth == 0 || !pick_up (step, job, depth, &rest))
        {
          stop->reason = LW_STOP_STEP;
          stop->focus = step->context.focus;
          return g_steal_pointer (&stop);
        }
      was_cut = rest.how != step->how;
    }
}

static gboolean
is_external (LwRun *self, const LwFrame *frame)
{
  return g_settings_get_boolean (lw_inferior_get_settings (self->inferior), "just-my-code") &&
         lw_source_map_is_external (lw_inferior_get_source_map (self->inferior), frame->file);
}

static gboolean
is_on_same_line (const LwFrame *one, const LwFrame *other)
{
  return one->line == other->line && g_strcmp0 (one->function, other->function) == 0;
}

/* The level of the innermost frame of the user's; -1 if the thread has none left, and 0 if that is
 * not known. */
static int
find_own_level (LwRun *self, LwJob *job, const LwFocus *thread)
{
  g_autoptr (GPtrArray) frames = lw_gdb_list_frames (job, thread, 0, LW_MAX_LIBRARY_FRAMES, NULL);

  for (guint i = 0; frames != NULL && i < frames->len; i++)
    if (!is_external (self, g_ptr_array_index (frames, i)))
      return (int) i;
  return frames != NULL && frames->len > 0 && frames->len < LW_MAX_LIBRARY_FRAMES ? -1 : 0;
}

/* Just My Code: takes a @first step, and more until it comes to another line of the user's. */
static LwStop *
step_to_own_code (LwRun *self, LwJob *job, const Step *first, const LwFrame *origin, GError **error)
{
  gint64 deadline = g_get_monotonic_time () + MAX_LIBRARY_SECONDS * G_TIME_SPAN_SECOND;
  g_autoptr (LwStop) stop = take_step (self, job, first, error);
  const LwFocus *thread = &first->context.focus;

  for (guint count = 0; stop != NULL && stop->reason == LW_STOP_STEP; count++)
    {
      gboolean explores = first->how == LW_RESUME_STEP && count < MAX_LIBRARY_STEPS &&
                          g_get_monotonic_time () < deadline;
      Step step = { explores ? LW_RESUME_STEP : LW_RESUME_NEXT, { *thread, 0 }, stop->frame->line };
      int level;

      if (!is_external (self, stop->frame))
        {
          if (count == 0 || first->how == LW_RESUME_FINISH || stop->remark != NULL ||
              !is_on_same_line (stop->frame, origin))
            break;
        }
      else if (!explores || stop->frame->file == NULL ||
               !lw_function_may_call_back (stop->frame->function))
        {
          if ((level = find_own_level (self, job, thread)) == 0)
            break;
          step.how = level < 0 ? LW_RESUME_CONTINUE : LW_RESUME_FINISH;
          step.context.frame = explores ? 0 : MAX (level - 1, 0);
        }

      lw_stop_free (stop);
      if (step.how == LW_RESUME_CONTINUE)
        stop = lw_run_continue (self, job, &step.context, LW_RESUME_CONTINUE, error);
      else if ((stop = take_step (self, job, &step, error)) != NULL)
        g_clear_pointer (&stop->result, g_free);
    }
  return g_steal_pointer (&stop);
}

static Step
plan_step (LwRun *self, const LwView *view, LwMove move)
{
  static const LwResume resumes[] = {
    [LW_MOVE_STEP_OVER] = LW_RESUME_NEXT,
    [LW_MOVE_STEP_INTO] = LW_RESUME_STEP,
    [LW_MOVE_STEP_OUT] = LW_RESUME_FINISH,
    [LW_MOVE_STEP_INSTRUCTION] = LW_RESUME_STEP_INSTRUCTION,
  };
  Step step = { resumes[move], view->context, view->top_frame->line };

  /* Paused inside a library, a step leads back to the user's code, which is the selected frame. */
  if (move != LW_MOVE_STEP_OUT && move != LW_MOVE_STEP_INSTRUCTION && view->context.frame > 0 &&
      (view->top_frame->file == NULL || is_external (self, view->top_frame)))
    {
      step.how = LW_RESUME_FINISH;
      step.context.frame--;
    }
  else if (move != LW_MOVE_STEP_OUT)
    step.context.frame = 0;

  /* In code with no symbol the debugger cannot tell where a line or the function ends. */
  if (view->top_frame->function == NULL && step.how == LW_RESUME_NEXT)
    step.how = LW_RESUME_NEXT_INSTRUCTION;
  else if (view->top_frame->function == NULL && step.how == LW_RESUME_STEP)
    step.how = LW_RESUME_STEP_INSTRUCTION;
  return step;
}

static gboolean
is_outermost (LwJob *job, const LwContext *context)
{
  g_autoptr (GPtrArray) caller =
      lw_gdb_list_frames (job, &context->focus, context->frame + 1, 1, NULL);

  return caller != NULL && caller->len == 0;
}

static char *
name_result (const char *function)
{
  g_autofree char *brief = lw_name_shorten (function, NULL);
  g_auto (GStrv) parts = g_regex_split_simple ("(?<!operator)\\([^()]*\\)( const)?$", brief, 0, 0);

  return g_strdup_printf (_ ("%s returned"), parts[0] != NULL ? parts[0] : brief);
}

LwStop *
lw_run_step_host (LwRun *self, LwJob *job, const LwView *view, LwMove move, GError **error)
{
  Step step = plan_step (self, view, move);
  LwStop *stop;

  if (step.how == LW_RESUME_FINISH && is_outermost (job, &step.context))
    return lw_run_continue (self, job, &step.context, LW_RESUME_CONTINUE, error);

  /* Whoever has stopped in a library wants to step there. */
  stop = move == LW_MOVE_STEP_INSTRUCTION || is_external (self, view->frame)
             ? take_step (self, job, &step, error)
             : step_to_own_code (self, job, &step, view->frame, error);

  if (stop != NULL && stop->result != NULL && move == LW_MOVE_STEP_OUT &&
      view->frame->function != NULL)
    stop->result_name = name_result (view->frame->function);
  return stop;
}

/* It is the user's own choice, so it may lead into a library. */
LwStop *
lw_run_step_into_call (LwRun *self, LwJob *job, const LwView *view, guint64 address, GError **error)
{
  Step step = { LW_RESUME_NEXT_INSTRUCTION, { view->context.focus, 0 }, view->top_frame->line };
  g_autoptr (LwStop) stop = NULL;

  for (guint64 pc = view->top_frame->pc; pc != address; pc = stop->frame->pc)
    {
      g_clear_pointer (&stop, lw_stop_free);
      stop = take_step (self, job, &step, error);
      if (stop == NULL || stop->reason != LW_STOP_STEP)
        return g_steal_pointer (&stop);

      if (stop->frame->pc > address ||
          g_strcmp0 (stop->frame->function, view->top_frame->function) != 0)
        {
          stop->remark = g_strdup (_ ("The line did not make that call."));
          return g_steal_pointer (&stop);
        }
    }

  step.how = LW_RESUME_STEP;
  return take_step (self, job, &step, error);
}

LwStop *
lw_run_jump (LwRun *self, LwJob *job, const LwView *view, guint64 address, GError **error)
{
  const LwFocus *thread = &view->context.focus;
  gboolean goes_on;
  LwStop *stop;

  if (!lw_gdb_set_pc (job, thread, address, error))
    return NULL;

  /* A breakpoint there is hit as the thread arrives, and not again by the next step. */
  lw_binder_sync (self->binder, job, FALSE);
  if (address != view->top_frame->pc && lw_binder_is_at (self->binder, address))
    {
      stop = lw_run_resume_all (self, job, &(LwContext){ *thread, 0 }, LW_RESUME_STEP_INSTRUCTION,
                                &goes_on, error);
      if (!goes_on)
        return stop;
      lw_stop_free (stop);
    }

  stop = lw_stop_new (LW_STOP_STEP);
  stop->has_focus = TRUE;
  stop->focus = *thread;
  return stop;
}
