#include "core/run/lw-runner.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/inferior/lw-history.h"
#include "core/run/lw-exception.h"
#include "core/run/lw-gpu-sweep.h"
#include "core/run/lw-misses.h"
#include "core/run/lw-run.h"
#include "core/run/lw-runner-private.h"

/* Steps that follow each other sooner come from a key that is held down. */
#define HELD_KEY_MSEC 700

struct _LwRunner
{
  LwAddin parent_instance;

  LwRun *run; /* NULL until the program is first resumed */
  LwFreezeMode mode;
  char *cursor_file; /* for the next move */
  int cursor_line;
  LwDestination *destination; /* of the run that is starting, or NULL */
  gboolean stops_at_entry;    /* in the next run */
  gboolean is_stepping;
  gboolean continues; /* when that step has ended */
  gint64 last_step;   /* when one was last asked for in vain, or the run ended */

  /* For locators. */
  guint64 breakpoint_pc;
  LwFocus trapped;
};

typedef struct
{
  LwRun *run;
  LwView *view;
  LwMove move;
  LwMovers movers;
  char *cursor_file;
  int cursor_line;
  LwMoveGoal goal;
} Move;

G_DEFINE_FINAL_TYPE (LwRunner, lw_runner, LW_TYPE_ADDIN)

LwRunner *
lw_inferior_get_runner (LwInferior *self)
{
  return lw_inferior_find_addin (self, LW_TYPE_RUNNER);
}

LwFreezeMode
lw_runner_get_mode (LwRunner *self)
{
  return self->mode;
}

void
lw_runner_set_mode (LwRunner *self, LwFreezeMode mode)
{
  if (self->mode == mode)
    return;

  self->mode = mode;
  if (self->run != NULL)
    g_array_set_size (self->run->choices, 0);
  lw_inferior_marks_changed (lw_addin_get_inferior (self));
  if (lw_inferior_get_view (lw_addin_get_inferior (self)) != NULL)
    lw_inferior_invalidate (lw_addin_get_inferior (self));
}

static gboolean
is_focus_warp (const LwView *view, int kernel, LwDim3 block, guint warp_index)
{
  return kernel == view->warp.kernel && lw_dim3_equal (block, view->warp.block) &&
         warp_index == view->warp.index;
}

gboolean
lw_runner_is_frozen (LwRunner *self, int kernel, LwDim3 block, guint warp_index)
{
  const LwView *view = lw_inferior_get_view (lw_addin_get_inferior (self));
  LwMovers movers = lw_freeze_mode_get_movers (self->mode, LW_MOVE_STEP_OVER);
  const LwWarpChoice *choice =
      self->run != NULL ? lw_warp_choices_find (self->run->choices, kernel, block, warp_index)
                        : NULL;

  if (view == NULL || view->kernel == NULL || movers == LW_MOVERS_ALL ||
      is_focus_warp (view, kernel, block, warp_index))
    return FALSE;
  if (kernel != view->warp.kernel)
    return TRUE;
  if (choice != NULL)
    return choice->is_frozen;
  return movers == LW_MOVERS_WARP || !lw_dim3_equal (block, view->warp.block);
}

gboolean
lw_runner_check_choice (LwRunner *self, int kernel, LwDim3 block, guint warp_index, GError **error)
{
  LwInferior *inferior = lw_addin_get_inferior (self);
  const LwView *view = lw_inferior_get_view (inferior);
  const char *reason = NULL;

  if (view == NULL || view->kernel == NULL || !lw_inferior_is_live (inferior))
    reason = _ ("Warps can be frozen and thawed only while a live kernel has the focus.");
  else if (lw_freeze_mode_get_movers (self->mode, LW_MOVE_STEP_OVER) == LW_MOVERS_ALL)
    reason = _ ("In Resume All, the debugger cannot hold any warp still.");
  else if (kernel != view->warp.kernel)
    reason = _ ("The warps of another kernel stay frozen.");
  else if (is_focus_warp (view, kernel, block, warp_index))
    reason = _ ("The focus warp is the one that steps.");
  return reason == NULL || lw_fail (error, LW_ERROR_FAILED, "%s", reason);
}

/* What is known of the last breakpoint lasts through steps in a kernel.
 * @stop is NULL when the debugger goes. */
static void
note_stop (LwRunner *self, const LwStop *stop)
{
  self->trapped = (LwFocus){ 0 };
  if (stop != NULL && stop->reason == LW_STOP_STEP && stop->focus.on_device)
    return;

  self->breakpoint_pc = 0;
  if (stop != NULL && stop->frame != NULL && stop->focus.on_device &&
      (stop->reason == LW_STOP_BREAKPOINT || stop->reason == LW_STOP_CURSOR))
    {
      self->breakpoint_pc = stop->frame->pc;
      self->trapped = stop->focus;
    }
}

static void
lw_runner_prepare_locator (LwAddin *addin, LwLocator *locator)
{
  LwRunner *self = LW_RUNNER (addin);
  const LwFocus *moved;

  lw_locator_note_breakpoint (locator, self->breakpoint_pc, &self->trapped);
  for (guint i = 0;
       self->run != NULL && (moved = lw_stepper_get_moved (self->run->stepper, i)) != NULL; i++)
    lw_locator_note_moved (locator, moved);
}

static void
lw_runner_examine_stop (LwAddin *addin, LwJob *job, LwStop *stop, LwView *view)
{
  g_auto (LwScope) scope = { 0 };

  if (view->context.focus.on_device ||
      (stop->reason != LW_STOP_THROW && g_strcmp0 (stop->signal, "SIGABRT") != 0))
    return;

  lw_scope_init (&scope, lw_addin_get_inferior (addin), job, view);
  lw_exception_explain_stop (&scope, stop);
  if (stop->remark != NULL && !lw_job_is_cancelled (job))
    lw_inferior_set_advice (scope.inferior, stop->remark, FALSE);
}

static void
prepare_steps (LwJob *job, gpointer data)
{
  LwInferior *inferior = data;
  g_autoptr (LwView) view = lw_view_ref (lw_inferior_get_view (inferior));

  lw_gpu_code_prepare_steps (view->caches->code, job, &view->context.focus, view->top_frame->pc,
                             lw_inferior_get_debugger (inferior)->version);
}

/* A step needs the function's code, which can be read while the user looks around. */
static void
on_stopped (LwInferior *inferior)
{
  LwView *view = lw_inferior_get_view (inferior);

  if (view != NULL && view->kernel != NULL && lw_inferior_is_live (inferior))
    lw_inferior_start_job (inferior, LW_PRIORITY_BACKGROUND, prepare_steps, g_object_ref (inferior),
                           g_object_unref);
}

static void
on_inferior_changed (LwRunner *self, LwInferior *inferior)
{
  if (lw_inferior_get_state (inferior) != LW_STATE_RUNNING)
    g_clear_pointer (&self->destination, lw_destination_free);
}

static void
lw_runner_attach (LwAddin *addin, LwInferior *inferior)
{
  g_signal_connect_object (inferior, "changed", G_CALLBACK (on_inferior_changed), addin,
                           G_CONNECT_SWAPPED);
  g_signal_connect (inferior, "stopped", G_CALLBACK (on_stopped), NULL);
}

/* The debugger is going. A mode that was chosen before the program ran is for the run to come. */
static void
lw_runner_reset (LwAddin *addin)
{
  LwRunner *self = LW_RUNNER (addin);

  note_stop (self, NULL);
  self->is_stepping = self->continues = FALSE;
  if (self->run == NULL)
    return;
  g_clear_pointer (&self->run, lw_run_end);
  self->mode = LW_FREEZE_DEFAULT;
  self->last_step = g_get_monotonic_time ();
  lw_inferior_marks_changed (lw_addin_get_inferior (self));
}

static LwRun *
ensure_run (LwRunner *self)
{
  if (self->run == NULL)
    self->run = lw_run_new (lw_addin_get_inferior (self));
  return self->run;
}

void
lw_runner_choose (LwRunner *self, const LwWarpChoice *choice)
{
  GArray *choices = ensure_run (self)->choices;
  LwWarpChoice *old = lw_warp_choices_find (choices, choice->kernel, choice->block, choice->index);

  if (old != NULL)
    *old = *choice;
  else
    g_array_append_vals (choices, choice, 1);
  lw_inferior_marks_changed (lw_addin_get_inferior (self));
}

void
lw_runner_set_cursor (LwRunner *self, const char *file, int line)
{
  lw_text_set (&self->cursor_file, file);
  self->cursor_line = line;
  self->stops_at_entry = FALSE;
}

void
lw_runner_copy_plans (LwRunner *self, LwRunner *other)
{
  lw_runner_set_cursor (self, other->cursor_file, other->cursor_line);
  self->stops_at_entry = other->stops_at_entry;
  self->mode = other->mode;
}

void
lw_runner_set_destination (LwRunner *self, LwDestination *destination)
{
  g_clear_pointer (&self->destination, lw_destination_free);
  self->destination = destination;
  on_inferior_changed (self, lw_addin_get_inferior (self));
}

gboolean
lw_runner_set_cursor_at_entry (LwRunner *self)
{
  gboolean is_held =
      lw_inferior_get_state (lw_addin_get_inferior (self)) == LW_STATE_EXITED &&
      g_get_monotonic_time () - self->last_step < HELD_KEY_MSEC * G_TIME_SPAN_MILLISECOND;

  lw_runner_set_cursor (self, NULL, 0);
  self->last_step = g_get_monotonic_time ();
  self->stops_at_entry = !is_held;
  return !is_held;
}

static gboolean
place_cursor (LwRun *run, LwJob *job, const LwBreakpointRequest *request, GError **error)
{
  if (request->file == NULL && request->function == NULL)
    return TRUE;
  run->cursor = lw_binder_insert_at (run->binder, job, request, error);
  return run->cursor != NULL;
}

static void
end_move (LwRun *run, LwJob *job)
{
  g_autoptr (LwBreakpointState) cursor = g_steal_pointer (&run->cursor);

  lw_run_end_progress (run);
  lw_run_end_sweep (run, job);
  if (cursor != NULL)
    lw_gdb_delete_breakpoint (job, cursor->number);
}

/* Takes @stop. */
static void
finish (LwRun *run, LwJob *job, LwStop *stop, const char *banner)
{
  LwInferior *inferior = run->inferior;
  gboolean is_end = lw_stop_is_end (stop);
  g_autofree char *misses = is_end && banner == NULL ? lw_misses_explain (inferior, job) : NULL;
  gboolean is_wanted = !lw_job_is_cancelled (job);

  /* The debugger was only slow. */
  if (is_wanted && lw_inferior_get_state (inferior) == LW_STATE_FAILED)
    lw_inferior_dismiss_advice (inferior);

  if (is_wanted)
    note_stop (lw_inferior_get_runner (inferior), stop);

  /* From here on, a slow debugger is not one that ignores Break All. */
  lw_run_end_break (run);
  lw_inferior_show_stop (inferior, job, stop);
  lw_run_end_break (run);

  if (is_end && is_wanted)
    lw_inferior_set_advice (inferior, banner != NULL ? banner : misses, FALSE);
  else if (banner != NULL && !lw_job_is_cancelled (job))
    lw_inferior_set_advice (inferior, banner, FALSE);
}

static gboolean
lw_runner_launch (LwAddin *addin, LwJob *job, GError **error)
{
  LwRunner *self = LW_RUNNER (addin);
  LwInferior *inferior = lw_addin_get_inferior (self);
  g_autofree char *file = NULL;
  g_autoptr (LwRun) run = NULL;
  g_autoptr (LwDestination) destination = NULL;
  g_autofree char *banner = NULL;
  LwBreakpointRequest cursor = { 0 };
  LwStop *stop = NULL;

  if (!lw_job_check (job, error))
    return FALSE;

  run = g_object_ref (ensure_run (self));
  destination = g_steal_pointer (&self->destination);
  cursor.file = file = g_steal_pointer (&self->cursor_file);
  cursor.line = self->cursor_line;
  if (file == NULL &&
      (self->stops_at_entry || lw_inferior_get_target (inferior)->stop_at_entry ||
       g_settings_get_boolean (lw_inferior_get_settings (inferior), "stop-at-entry")))
    cursor.function = "main";
  self->stops_at_entry = FALSE;

  lw_inferior_set_state (inferior, LW_STATE_RUNNING, _ ("Running"));
  lw_run_begin_progress (run);
  if (destination != NULL)
    stop = lw_run_to_destination (run, job, destination, error);
  else if (place_cursor (run, job, &cursor, error))
    stop = lw_run_continue (run, job, NULL, LW_RESUME_RUN, error);
  end_move (run, job);
  if (stop == NULL)
    return FALSE;

  if (destination != NULL)
    banner = destination->explain (destination, stop);
  else if (stop->reason == LW_STOP_CURSOR && cursor.function != NULL)
    stop->reason = LW_STOP_ENTRY;
  finish (run, job, stop, banner);
  return TRUE;
}

static LwStop *
carry_out (Move *move, LwJob *job, char **banner, GError **error)
{
  LwRun *run = move->run;

  if (move->view->kernel != NULL && !move->goal.thread.on_device &&
      (move->move != LW_MOVE_CONTINUE || move->movers != LW_MOVERS_ALL))
    return lw_run_move_warps (run, job, move->view, move->move, move->movers, banner, error);

  lw_stepper_forget (run->stepper);
  if (move->goal.thread.on_device)
    return lw_run_to_thread (run, job, move->view, &move->goal.thread, error);
  if (move->goal.call != 0)
    return lw_run_step_into_call (run, job, move->view, move->goal.call, error);
  if (move->goal.jump != 0)
    return lw_run_jump (run, job, move->view, move->goal.jump, error);
  if (move->move == LW_MOVE_CONTINUE)
    return lw_run_continue (run, job, &move->view->context, LW_RESUME_CONTINUE, error);
  return lw_run_step_host (run, job, move->view, move->move, error);
}

static void
follow_move (LwRunner *self, gboolean has_succeeded)
{
  const LwStop *stop = lw_inferior_get_stop (lw_addin_get_inferior (self));
  gboolean continues = self->continues;

  self->is_stepping = self->continues = FALSE;
  if (continues && has_succeeded && stop != NULL && stop->reason == LW_STOP_STEP)
    lw_runner_start_move (self, LW_MOVE_CONTINUE, (LwMoveGoal){ 0 });
  else if (continues)
    lw_runner_set_cursor (self, NULL, 0);
}

static void
run_move (LwJob *job, gpointer data)
{
  Move *move = data;
  LwBreakpointRequest cursor = { .file = move->cursor_file, .line = move->cursor_line };
  g_autoptr (GError) error = NULL;
  g_autofree char *banner = NULL;
  gint64 start = g_get_monotonic_time ();
  LwStop *stop = NULL;

  if (place_cursor (move->run, job, &cursor, &error))
    stop = carry_out (move, job, &banner, &error);
  if (stop != NULL && move->move == LW_MOVE_CONTINUE && move->movers == LW_MOVERS_ALL)
    stop->run_time = g_get_monotonic_time () - start;
  end_move (move->run, job);

  /* The debugger has refused, so the program is still stopped. */
  if (stop == NULL)
    {
      stop = lw_stop_new (LW_STOP_STEP);
      stop->has_focus = lw_gdb_enter (job, &(LwContext){ move->view->context.focus, 0 }, NULL);
      stop->focus = move->view->context.focus;
    }
  finish (move->run, job, stop, banner);
  if (lw_job_is_cancelled (job))
    return;
  follow_move (lw_inferior_get_runner (move->run->inferior), error == NULL);
  if (error != NULL)
    lw_inferior_report_problem (move->run->inferior,
                                _ ("The program cannot be stepped or resumed: %s"), error->message);
}

static void
move_free (gpointer data)
{
  Move *move = data;

  g_object_unref (move->run);
  lw_view_unref (move->view);
  g_free (move->cursor_file);
  g_free (move);
}

void
lw_runner_start_move (LwRunner *self, LwMove how, LwMoveGoal goal)
{
  LwInferior *inferior = lw_addin_get_inferior (self);
  Move *move = g_new (Move, 1);
  /* After an exception there is nothing to step: any move ends the kernel. */
  gboolean is_doomed = lw_inferior_get_stop (inferior)->reason == LW_STOP_EXCEPTION;

  lw_history_go_to (inferior, 0);
  *move = (Move){
    g_object_ref (ensure_run (self)),
    lw_view_ref (lw_inferior_get_view (inferior)),
    is_doomed ? LW_MOVE_CONTINUE : how,
    is_doomed ? LW_MOVERS_ALL : lw_freeze_mode_get_movers (self->mode, how),
    g_steal_pointer (&self->cursor_file),
    self->cursor_line,
    goal,
  };
  self->is_stepping = move->move != LW_MOVE_CONTINUE;
  lw_run_begin_progress (move->run);

  lw_inferior_leave_view (inferior, LW_STATE_RUNNING, _ ("Running"));
  /* A debugger that does not answer still does not. */
  if (lw_inferior_get_advice (inferior) != NULL && !lw_inferior_needs_restart (inferior))
    lw_inferior_dismiss_advice (inferior);
  lw_job_unref (lw_job_start (lw_inferior_get_backend (inferior), LW_PRIORITY_CONTROL, run_move,
                              move, move_free));
}

gboolean
lw_runner_offers_release (LwRunner *self)
{
  return self->run != NULL && self->run->release == LW_RELEASE_OFFERED;
}

gboolean
lw_runner_is_stepping (LwRunner *self)
{
  return self->is_stepping;
}

void
lw_runner_move (LwRunner *self, LwMove how)
{
  self->continues = self->is_stepping && how == LW_MOVE_CONTINUE;
  if (lw_runner_offers_release (self))
    lw_run_release (self->run);
  else if (!self->continues)
    lw_runner_start_move (self, how, (LwMoveGoal){ 0 });
}

void
lw_runner_break_all (LwRunner *self)
{
  if (self->continues)
    lw_runner_set_cursor (self, NULL, 0);
  self->continues = FALSE;
  if (lw_inferior_get_backend (lw_addin_get_inferior (self)) != NULL)
    lw_run_break (ensure_run (self));
}

static void
lw_runner_finalize (GObject *object)
{
  g_free (LW_RUNNER (object)->cursor_file);
  g_clear_pointer (&LW_RUNNER (object)->destination, lw_destination_free);

  G_OBJECT_CLASS (lw_runner_parent_class)->finalize (object);
}

static void
lw_runner_class_init (LwRunnerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_runner_finalize;
  LW_ADDIN_CLASS (klass)->launch = lw_runner_launch;
  LW_ADDIN_CLASS (klass)->prepare_locator = lw_runner_prepare_locator;
  LW_ADDIN_CLASS (klass)->examine_stop = lw_runner_examine_stop;
  LW_ADDIN_CLASS (klass)->attach = lw_runner_attach;
  LW_ADDIN_CLASS (klass)->reset = lw_runner_reset;
}

static void
lw_runner_init (LwRunner *self)
{
  self->mode = LW_FREEZE_DEFAULT;
}
