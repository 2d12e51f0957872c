/* Resuming the program, and getting it to stop again. */

#include "core/run/lw-run.h"

#include <glib/gi18n.h>

#include "core/gdb/lw-gdb-gpu.h"
#include "core/gdb/lw-gdb-launch.h"

#include "core/inferior/lw-server.h"

/* What Break All does if the program has not stopped after so many ticks. */
#define TICK_MSEC 100
#define TICKS_TO_INTERRUPT_SUBSTEP 4
#define TICKS_TO_GIVE_UP 40

G_DEFINE_FINAL_TYPE (LwRun, lw_run, G_TYPE_OBJECT)

static void
interrupt (LwRun *self)
{
  if (!self->is_resumed || self->was_interrupted)
    return;
  self->was_interrupted = TRUE;
  if (self->is_substep)
    lw_gdb_interrupt_gpu_step (self->backend);
  else
    lw_gdb_interrupt (self->backend);
}

/* The debugger is kept: if it was only slow, its stop still shows. */
static void
give_up (LwRun *self)
{
  const LwTarget *target = lw_inferior_get_target (self->inferior);
  g_autofree char *message =
      target->kind == LW_TARGET_REMOTE &&
              (!self->is_substep || lw_inferior_is_unresponsive (self->inferior))
          ? lw_server_explain_silence (target)
          : g_strdup (_ (
                "The debugger has stopped answering. A step at a barrier that cannot complete does "
                "this. Restart to continue: breakpoints, watches and the layout are kept."));

  lw_log_add (lw_inferior_get_log (self->inferior), LW_LOG_ERROR, "%s", message);
  lw_inferior_leave_view (self->inferior, LW_STATE_FAILED, message);
  lw_inferior_set_advice (self->inferior, message, TRUE);
}

static gboolean
on_break_tick (gpointer data)
{
  LwRun *self = data;
  gint64 tick_began = g_get_monotonic_time () - TICK_MSEC * G_TIME_SPAN_MILLISECOND;

  /* Loading a large program takes as long as it takes, and so does our own work on it. */
  if (lw_inferior_is_starting (self->inferior) ||
      (!self->is_resumed && !lw_backend_is_silent (self->backend, tick_began)))
    return G_SOURCE_CONTINUE;

  self->break_ticks++;
  if (!self->is_substep || self->break_ticks >= TICKS_TO_INTERRUPT_SUBSTEP)
    interrupt (self);

  if (self->break_ticks < TICKS_TO_GIVE_UP)
    return G_SOURCE_CONTINUE;
  self->break_source = 0;
  give_up (self);
  return G_SOURCE_REMOVE;
}

void
lw_run_break (LwRun *self)
{
  if (self->wants_break)
    return;

  self->wants_break = TRUE;
  self->break_ticks = 0;
  self->break_source = g_timeout_add (TICK_MSEC, on_break_tick, self);
  if (!self->is_substep && !lw_inferior_is_starting (self->inferior))
    interrupt (self);
}

void
lw_run_end_break (LwRun *self)
{
  self->wants_break = FALSE;
  g_clear_handle_id (&self->break_source, g_source_remove);
}

/* A sub-step that waits for a frozen warp would never end. */
static gboolean
on_release_tick (gpointer data)
{
  LwRun *self = data;

  self->release_source = 0;
  if (self->is_substep)
    interrupt (self);
  return G_SOURCE_REMOVE;
}

void
lw_run_release (LwRun *self)
{
  self->release = LW_RELEASE_WANTED;
  self->release_source =
      g_timeout_add (TICKS_TO_INTERRUPT_SUBSTEP * TICK_MSEC, on_release_tick, self);
  lw_inferior_dismiss_advice (self->inferior);
}

void
lw_run_end_release (LwRun *self)
{
  if (self->release == LW_RELEASE_OFFERED && !lw_inferior_needs_restart (self->inferior))
    lw_inferior_dismiss_advice (self->inferior);
  self->release = LW_RELEASE_NONE;
  g_clear_handle_id (&self->release_source, g_source_remove);
}

GArray *
lw_run_add_breakpoint_list (LwRun *self)
{
  GArray *numbers = g_array_new (FALSE, FALSE, sizeof (int));

  g_ptr_array_add (self->own_breakpoints, numbers);
  return numbers;
}

void
lw_run_watch_calls (LwJob *job,
                    const char *const *functions,
                    const char *condition,
                    GArray *numbers,
                    gboolean is_wanted)
{
  if (is_wanted == (numbers->len > 0))
    return;

  lw_gdb_replace_step_breakpoints (job, NULL, NULL, numbers, NULL);
  for (; is_wanted && *functions != NULL; functions++)
    {
      g_autoptr (LwBreakpointState) state = lw_gdb_insert_breakpoint (
          job, &(LwBreakpointRequest){ .function = *functions, .condition = condition }, NULL);

      if (state != NULL)
        g_array_append_val (numbers, state->number);
    }
}

gboolean
lw_run_owns_breakpoint (LwRun *self, int number)
{
  for (guint i = 0; i < self->own_breakpoints->len; i++)
    if (lw_breakpoint_numbers_contain (self->own_breakpoints->pdata[i], number))
      return TRUE;
  return FALSE;
}

/* cuda-gdb suspends the GPU at every stop, but moves its focus there only for SIGINT. */
static LwStop *
prefer_gpu (LwJob *job, const LwContext *context, LwStop *stop)
{
  if (!(context != NULL && context->focus.on_device &&
        lw_gdb_enter (job, &(LwContext){ context->focus, 0 }, NULL)) &&
      !lw_gdb_focus_any_kernel (job))
    return stop;

  lw_stop_free (stop);
  return lw_gdb_find_first_stop (job, LW_STOP_INTERRUPT);
}

/* An interrupt that lost the race with another stop is delivered when the program next runs. */
LwStop *
lw_run_resume (LwRun *self, LwJob *job, const LwContext *context, LwResume how, GError **error)
{
  LwStop *stop;

  self->is_resumed = TRUE;
  self->was_interrupted = FALSE;
  stop = lw_gdb_resume (job, context, how, error);
  self->is_resumed = FALSE;

  if (self->was_interrupted && (stop == NULL || stop->reason != LW_STOP_INTERRUPT))
    self->expects_stray_interrupt = TRUE;
  if (stop == NULL || stop->reason != LW_STOP_INTERRUPT || stop->focus.on_device ||
      !self->wants_break || !lw_inferior_get_debugger (self->inferior)->has_cuda)
    return stop;

  /* The debugger has answered, and finding a thread takes a while on a full GPU. */
  self->break_ticks = 0;
  return prefer_gpu (job, context, stop);
}

gboolean
lw_run_is_unwanted_interrupt (LwRun *self, const LwStop *stop)
{
  gboolean is_stray = self->expects_stray_interrupt;

  if (stop->reason != LW_STOP_INTERRUPT || self->wants_break)
    return FALSE;
  if (self->was_interrupted)
    return TRUE;
  self->expects_stray_interrupt = FALSE;
  return is_stray;
}

static void
pause_to_apply (LwRun *self)
{
  if (self->is_continuing && !lw_inferior_is_starting (self->inferior))
    interrupt (self);
}

static void
on_breakpoint_changed (LwRun *self, LwBreakpointState *state)
{
  if (self->cursor == NULL || self->cursor->number != state->number)
    return;
  lw_breakpoint_state_free (self->cursor);
  self->cursor = lw_breakpoint_state_copy (state);
}

static void
on_forked (LwRun *self)
{
  const char *advice = _ ("The program has started a child process, which does not stop at "
                          "breakpoints. To debug the child, turn on Debug > Follow Child "
                          "Process and restart.");

  if (self->has_forked || lw_binder_get_count (self->binder) == 0)
    return;
  self->has_forked = TRUE;
  lw_log_add (lw_inferior_get_log (self->inferior), LW_LOG_INFO, "%s", advice);
  lw_inferior_set_advice (self->inferior, advice, FALSE);
}

static void
on_kernel_ended (LwRun *self, int kernel)
{
  lw_launches_note_end (self->launches, kernel);
}

LwRun *
lw_run_new (LwInferior *inferior)
{
  LwRun *self = g_object_new (LW_TYPE_RUN, NULL);

  self->inferior = g_object_ref (inferior);
  self->binder = lw_inferior_get_binder (inferior);
  self->code = lw_gpu_code_ref (lw_inferior_get_caches (inferior)->code);
  self->backend = g_object_ref (lw_inferior_get_backend (inferior));
  g_signal_connect_swapped (lw_binder_get_breakpoints (self->binder), "edited",
                            G_CALLBACK (pause_to_apply), self);
  g_signal_connect_swapped (lw_inferior_get_signals (inferior), "changed",
                            G_CALLBACK (pause_to_apply), self);
  g_signal_connect_swapped (lw_inferior_get_settings (inferior), "changed::break-on-throw",
                            G_CALLBACK (pause_to_apply), self);
  g_signal_connect_swapped (self->backend, "breakpoint-changed", G_CALLBACK (on_breakpoint_changed),
                            self);
  g_signal_connect_swapped (self->backend, "forked", G_CALLBACK (on_forked), self);
  g_signal_connect_swapped (self->backend, "kernel-launched", G_CALLBACK (lw_run_note_launch),
                            self);
  g_signal_connect_swapped (self->backend, "kernel-ended", G_CALLBACK (on_kernel_ended), self);
  return self;
}

void
lw_run_end (LwRun *self)
{
  lw_run_end_break (self);
  lw_run_end_release (self);
  lw_run_end_progress (self);
  g_signal_handlers_disconnect_by_data (lw_binder_get_breakpoints (self->binder), self);
  g_signal_handlers_disconnect_by_data (lw_inferior_get_signals (self->inferior), self);
  g_signal_handlers_disconnect_by_data (lw_inferior_get_settings (self->inferior), self);
  g_signal_handlers_disconnect_by_data (self->backend, self);
  g_object_unref (self);
}

static void
lw_run_finalize (GObject *object)
{
  LwRun *self = LW_RUN (object);

  g_clear_pointer (&self->cursor, lw_breakpoint_state_free);
  lw_stepper_free (self->stepper);
  lw_sweep_free (self->sweep);
  lw_launches_free (self->launches);
  g_ptr_array_unref (self->own_breakpoints);
  g_array_unref (self->choices);
  g_array_unref (self->signal_actions);
  lw_gpu_code_unref (self->code);
  g_object_unref (self->backend);
  g_object_unref (self->inferior);

  G_OBJECT_CLASS (lw_run_parent_class)->finalize (object);
}

static void
lw_run_class_init (LwRunClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_run_finalize;
}

static void
lw_run_init (LwRun *self)
{
  self->stepper = lw_stepper_new ();
  self->sweep = lw_sweep_new ();
  self->launches = lw_launches_new ();
  self->own_breakpoints = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  self->step_breakpoints = lw_run_add_breakpoint_list (self);
  self->launch_breakpoints = lw_run_add_breakpoint_list (self);
  self->graph_breakpoints = lw_run_add_breakpoint_list (self);
  self->recorder_breakpoints = lw_run_add_breakpoint_list (self);
  self->throw_breakpoints = lw_run_add_breakpoint_list (self);
  self->catch_breakpoints = lw_run_add_breakpoint_list (self);
  self->stub_breakpoints = lw_run_add_breakpoint_list (self);
  self->signal_actions = lw_signal_actions_new ();
  self->choices = g_array_new (FALSE, FALSE, sizeof (LwWarpChoice));
}
