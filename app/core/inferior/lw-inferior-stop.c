/* Turns a stop into a view, and into words. */

#include <glib/gi18n.h>
#include <signal.h>

#include "core/base/lw-short-name.h"
#include "core/base/lw-text.h"
#include "core/inferior/lw-inferior-private.h"
#include "core/inferior/lw-inferior-sources.h"
#include "core/system/lw-process.h"

static char *
describe_extent (LwDim3 size)
{
  return size.y == 1 && size.z == 1 ? g_strdup_printf ("%u", size.x) : lw_dim3_to_string (size);
}

char *
lw_view_describe_place (const LwView *view)
{
  const LwFrame *frame = view->frame;
  g_autofree char *location = lw_frame_dup_origin (frame);
  g_autofree char *name = lw_frame_dup_name (frame);
  g_autofree char *brief = lw_name_shorten (name, NULL);
  GString *place = g_string_new (brief);

  if (view->kernel != NULL && view->kernel->grid_origin != LW_GRID_AT_LEAST &&
      g_strcmp0 (view->kernel->name, frame->function) == 0)
    {
      g_autofree char *grid = describe_extent (view->kernel->grid_dim);
      g_autofree char *block = describe_extent (view->kernel->block_dim);

      g_string_append_printf (place, "<<<%s, %s>>>", grid, block);
    }

  if (*location != '\0')
    g_string_append_printf (place, ", %s", location);
  return g_string_free (place, FALSE);
}

static char *
describe_stop (const LwStop *stop, const LwView *view)
{
  g_autofree char *place = lw_view_describe_place (view);
  const char *description = stop->description != NULL ? stop->description : "";

  if (stop->remark != NULL)
    return g_strdup_printf (_ ("%s Stopped in %s"), stop->remark, place);

  switch (stop->reason)
    {
    case LW_STOP_BREAKPOINT:
      return g_strdup_printf (_ ("Stopped at a breakpoint in %s"), place);
    case LW_STOP_CURSOR:
      return g_strdup_printf (_ ("Stopped at the cursor in %s"), place);
    case LW_STOP_ENTRY:
      return g_strdup_printf (_ ("Stopped at the program’s entry in %s"), place);
    case LW_STOP_DATA:
      if (stop->old_value != NULL && stop->new_value != NULL)
        return g_strdup_printf (_ ("Watched data changed from %s to %s in %s"), stop->old_value,
                                stop->new_value, place);
      return g_strdup_printf (_ ("Stopped at a data breakpoint in %s"), place);
    case LW_STOP_KERNEL_LAUNCH:
      return g_strdup_printf (_ ("Stopped at the launch of %s"), place);
    case LW_STOP_INTERRUPT:
      return g_strdup_printf (_ ("Paused in %s"), place);
    case LW_STOP_SIGNAL:
      return g_strdup_printf (_ ("%s (%s) in %s"), description, stop->signal, place);
    case LW_STOP_EXCEPTION:
    case LW_STOP_API_ERROR:
      return g_strdup_printf (_ ("%s in %s"), description, place);
    case LW_STOP_DUMP:
      return g_strdup_printf (_ ("The dump was taken in %s"), place);
    default:
      return g_strdup_printf (_ ("Stopped in %s"), place);
    }
}

/* The view is of another warp, or of none. */
static char *
describe_fault_without_warp (const LwFault *fault)
{
  g_autofree char *place = lw_fault_describe_place (fault);

  return g_strdup_printf (_ ("%s. The warp at fault has exited."), place);
}

static int
get_shell_status (const LwStop *end)
{
  if (end->reason == LW_STOP_EXITED)
    return end->exit_code;
  for (int number = 1; end->signal != NULL && number < SIGRTMIN; number++)
    if (g_str_has_prefix (end->signal, "SIG") &&
        g_strcmp0 (end->signal + strlen ("SIG"), sigabbrev_np (number)) == 0)
      return 128 + number;
  return 128 + SIGKILL;
}

static void
show_end (LwInferior *self, const LwStop *stop)
{
  g_autofree char *message =
      stop->reason == LW_STOP_KILLED
          ? g_strdup_printf (_ ("The program was ended by %s (%s)."),
                             stop->signal != NULL ? stop->signal : "?",
                             stop->description != NULL ? stop->description : "?")
          : g_strdup_printf (_ ("The program exited with code %d."), stop->exit_code);

  lw_log_add (lw_inferior_get_log (self), LW_LOG_INFO, "%s", message);
  self->exit_status = get_shell_status (stop);
  if (self->wrapper != NULL)
    lw_wrapper_finish (self->wrapper, self->exit_status);
  lw_inferior_drop_backend (self);
  lw_inferior_leave_view (self, LW_STATE_EXITED, message);
  lw_inferior_dismiss_advice (self);
}

/* The debugger says nothing when a stopped program is killed, which only SIGKILL can do. Returns
 * whether that has happened, and so the run is over. */
gboolean
lw_inferior_notice_kill (LwInferior *self)
{
  int pid = lw_backend_get_pid (self->backend);
  gboolean is_gone = pid == 0 && self->view != NULL && self->view->pid != 0;

  if (!is_gone && (pid == 0 || !lw_process_is_dead (self->target->machine, pid)))
    return FALSE;
  /* A debugger that is killed takes its program along, and that news can come first. */
  if (lw_process_is_dying (self->target->machine, lw_backend_get_own_pid (self->backend)))
    return FALSE;

  self->launching = FALSE;
  show_end (self, &(LwStop){ .reason = LW_STOP_KILLED,
                             .signal = (char *) "SIGKILL",
                             .description = (char *) g_strsignal (SIGKILL) });
  return TRUE;
}

static gboolean
is_incident (const LwStop *stop)
{
  return stop->reason == LW_STOP_SIGNAL || stop->reason == LW_STOP_EXCEPTION ||
         stop->reason == LW_STOP_API_ERROR;
}

/* For a view that the user has moved to. What was said of the stop is not true of another place,
 * but an incident stays in sight. */
char *
lw_inferior_describe_view (LwInferior *self, const LwView *view)
{
  g_autofree char *place = lw_view_describe_place (view);
  g_autofree char *text = NULL;

  if (g_strcmp0 (place, self->stop_place) == 0 && view->frame->number == self->stop_frame)
    return g_strdup (self->stop_message);

  text = view->frame->number > 0
             ? g_strdup_printf (_ ("Viewing frame %d: %s"), view->frame->number, place)
             : g_strdup_printf (_ ("Viewing %s"), place);
  if (is_incident (self->stop) && self->stop->description != NULL)
    return g_strdup_printf ("%s. %s", self->stop->description, text);
  return g_steal_pointer (&text);
}

static void
warn_before_continue (LwInferior *self)
{
  const LwFault *fault = lw_faults_get_fault (self->faults);
  const char *warning = fault != NULL && lw_fault_is_assert (fault)
                            ? _ ("The kernel cannot continue after a failed assertion: continuing "
                                 "will end it, and may end the program.")
                            : _ ("The kernel cannot continue after a GPU exception: continuing "
                                 "will end the program.");

  lw_log_add (lw_inferior_get_log (self), LW_LOG_WARNING, "%s", warning);
  lw_inferior_set_advice (self, warning, self->target->kind == LW_TARGET_PROGRAM);
}

static void
announce (LwInferior *self, LwView *view)
{
  const LwStop *stop = self->stop;
  LwFault *published = lw_faults_get_fault (self->faults);
  g_autoptr (LwFault) fault = published != NULL ? lw_fault_ref (published) : NULL;
  gboolean is_elsewhere = fault != NULL && fault->warps->len == 0;
  g_autofree char *message =
      is_elsewhere ? describe_fault_without_warp (fault) : describe_stop (stop, view);

  if (is_elsewhere)
    lw_log_add_at (lw_inferior_get_log (self), LW_LOG_ERROR, fault->file, fault->line, "%s",
                   message);
  else if (stop->reason != LW_STOP_STEP || stop->remark != NULL)
    lw_log_add_at (lw_inferior_get_log (self), is_incident (stop) ? LW_LOG_ERROR : LW_LOG_INFO,
                   view->frame->file, view->frame->line, "%s", message);
  if (stop->reason == LW_STOP_EXCEPTION && lw_inferior_is_live (self))
    warn_before_continue (self);

  lw_text_set (&self->stop_message, message);
  g_free (self->stop_place);
  self->stop_place = lw_view_describe_place (view);
  self->stop_frame = view->frame->number;

  self->state = LW_STATE_STOPPED;
  lw_inferior_set_view (self, view);
  lw_inferior_set_state (self, LW_STATE_STOPPED, message);
  g_signal_emit_by_name (self, "stopped");
  if (is_elsewhere && fault->file != NULL)
    lw_inferior_reveal (self, fault->file, fault->line);
}

static int
get_level (const LwStop *stop)
{
  if (stop->reason == LW_STOP_STEP || stop->level > 0)
    return stop->level;
  return stop->reason == LW_STOP_BREAKPOINT ? LW_FRAME_OF_LINE : LW_FRAME_WITH_SOURCE;
}

/* A debugger that is too old for the GPU still stops there. */
static void
move_to_host (LwInferior *self, LwStop *stop)
{
  g_autofree char *age = lw_debugger_info_explain_age (&self->debugger);

  stop->has_focus = FALSE;
  stop->frame->pc = 0;
  g_free (stop->remark);
  stop->remark = g_strdup_printf (_ ("%s on the GPU, which cannot be shown."),
                                  stop->reason == LW_STOP_EXCEPTION && stop->description != NULL
                                      ? stop->description
                                      : _ ("A stop"));
  lw_inferior_set_advice (self, age, FALSE);
}

/* The debugger's report of the stop has a frame too. */
static void
adopt_reported_frame (LwView *view, const LwFrame *reported)
{
  if (reported->pc == 0)
    return;

  lw_frame_free (view->frame);
  lw_frame_free (view->top_frame);
  view->frame = lw_frame_copy (reported);
  view->top_frame = lw_frame_copy (reported);
}

void
lw_inferior_show_stop (LwInferior *self, LwJob *job, LwStop *stop)
{
  g_autoptr (LwStop) owned = stop;
  g_autoptr (GError) error = NULL;
  LwView *view;

  if (!lw_job_is_cancelled (job) && !lw_stop_is_end (stop))
    lw_inferior_await_libraries (self);
  if (lw_job_is_cancelled (job))
    return;
  if (lw_stop_is_end (stop))
    {
      self->launching = FALSE;
      show_end (self, stop);
      return;
    }

  if (stop->focus.on_device && self->debugger.is_too_old)
    move_to_host (self, stop);
  if (!stop->has_focus)
    stop->focus = (LwFocus){ .host_thread = lw_gdb_get_current_host_thread (job) };

  self->stop_id = lw_services_next_id (self->services);
  view = lw_inferior_read_view (self, job, &stop->focus, get_level (stop), &error);
  if (view == NULL)
    {
      g_autofree char *message = g_strdup_printf (
          _ ("The debugger cannot show where the program stopped: %s"), error->message);

      if (!lw_job_is_cancelled (job) && !lw_inferior_notice_kill (self))
        lw_inferior_fail (self, message);
      return;
    }

  if (view->top_frame->is_unknown && lw_inferior_notice_kill (self))
    {
      lw_view_unref (view);
      return;
    }
  if (view->top_frame->is_unknown)
    adopt_reported_frame (view, stop->frame);

  lw_inferior_find_generated_sources (self, job, view);
  LW_CALL_ADDINS (self, examine_stop, job, stop, view);
  if (lw_job_is_cancelled (job))
    {
      lw_view_unref (view);
      return;
    }

  if (self->launching && self->target->introduction != NULL)
    {
      lw_log_add (lw_inferior_get_log (self), LW_LOG_INFO, "%s", self->target->introduction);
      lw_inferior_set_advice (self, self->target->introduction, FALSE);
    }

  self->launching = FALSE;
  g_clear_pointer (&self->stop, lw_stop_free);
  self->stop = g_steal_pointer (&owned);
  announce (self, view);
}
