#include "core/inferior/lw-inferior-private.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"

/* A run shorter than this is not shown as one. */
#define QUICK_RUN_MSEC 250

enum
{
  CHANGED,
  CHANGED_FOR_LONG,
  INVALIDATED,
  STOPPED,
  FAULTS_CHANGED,
  MARKS_CHANGED,
  PROBLEM,
  REVEAL,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (LwInferior, lw_inferior, G_TYPE_OBJECT)

LwInferior *
lw_inferior_new (LwServices *services)
{
  LwInferior *self = g_object_new (LW_TYPE_INFERIOR, NULL);

  self->services = g_object_ref (services);
  g_signal_connect_object (services->settings, "changed", G_CALLBACK (lw_inferior_invalidate), self,
                           G_CONNECT_SWAPPED);
  return self;
}

LwServices *
lw_inferior_get_services (LwInferior *self)
{
  return self->services;
}

GSettings *
lw_inferior_get_settings (LwInferior *self)
{
  return self->services->settings;
}

LwLog *
lw_inferior_get_log (LwInferior *self)
{
  return self->log != NULL ? self->log : self->services->log;
}

void
lw_inferior_set_log (LwInferior *self, LwLog *log)
{
  g_set_object (&self->log, log);
}

LwVias *
lw_inferior_get_vias (LwInferior *self)
{
  return self->services->vias;
}

LwTypeViews *
lw_inferior_get_type_views (LwInferior *self)
{
  return self->services->type_views;
}

LwSourceMap *
lw_inferior_get_source_map (LwInferior *self)
{
  return self->services->source_map;
}

LwFaults *
lw_inferior_get_faults (LwInferior *self)
{
  return self->faults;
}

const char *
lw_inferior_get_terminal (LwInferior *self)
{
  return self->services->terminal;
}

const LwTarget *
lw_inferior_get_target (LwInferior *self)
{
  return self->target;
}

const LwDebuggerInfo *
lw_inferior_get_debugger (LwInferior *self)
{
  return &self->debugger;
}

LwBackend *
lw_inferior_get_backend (LwInferior *self)
{
  return self->backend;
}

LwState
lw_inferior_get_state (LwInferior *self)
{
  return self->state;
}

const char *
lw_inferior_get_message (LwInferior *self)
{
  return self->past_view != NULL ? self->past_message : self->message;
}

const char *
lw_inferior_get_advice (LwInferior *self)
{
  return self->past_view == NULL ? self->advice : NULL;
}

gboolean
lw_inferior_needs_restart (LwInferior *self)
{
  return self->needs_restart;
}

const LwStop *
lw_inferior_get_stop (LwInferior *self)
{
  return self->view != NULL ? self->stop : NULL;
}

LwView *
lw_inferior_get_view (LwInferior *self)
{
  return self->past_view == NULL ? self->view : NULL;
}

gboolean
lw_inferior_is_live (LwInferior *self)
{
  return self->target != NULL && self->target->kind != LW_TARGET_DUMP;
}

gboolean
lw_inferior_is_starting (LwInferior *self)
{
  return self->launching && (self->backend == NULL || !lw_backend_has_program (self->backend));
}

void
lw_inferior_dismiss_advice (LwInferior *self)
{
  lw_inferior_set_advice (self, NULL, FALSE);
}

const LwElfInfo *
lw_inferior_get_elf (LwInferior *self)
{
  return &self->elf;
}

LwCaches *
lw_inferior_get_caches (LwInferior *self)
{
  return self->caches;
}

gboolean
lw_inferior_is_stopped (LwInferior *self)
{
  return lw_inferior_get_view (self) != NULL;
}

gboolean
lw_inferior_is_on_device (LwInferior *self)
{
  return lw_inferior_is_stopped (self) && self->view->kernel != NULL;
}

gboolean
lw_inferior_can_resume (LwInferior *self)
{
  return self->view != NULL && lw_inferior_is_live (self);
}

gboolean
lw_inferior_is_unresponsive (LwInferior *self)
{
  return lw_watchdog_is_frozen (self->watchdog);
}

gboolean
lw_inferior_is_silent (LwInferior *self)
{
  return !lw_watchdog_is_answering (self->watchdog);
}

int
lw_inferior_get_exit_status (LwInferior *self)
{
  return self->exit_status;
}

gboolean
lw_inferior_is_busy (LwInferior *self)
{
  /* A debugger that has stopped answering may never finish its work. */
  if (self->state == LW_STATE_FAILED || lw_inferior_is_unresponsive (self))
    return FALSE;

  for (guint i = 0; i < self->addins->len; i++)
    {
      LwAddin *addin = g_ptr_array_index (self->addins, i);

      if (LW_ADDIN_GET_CLASS (addin)->is_busy != NULL &&
          LW_ADDIN_GET_CLASS (addin)->is_busy (addin))
        return TRUE;
    }
  return self->state == LW_STATE_RUNNING ||
         (self->backend != NULL && lw_backend_is_busy (self->backend, LW_PRIORITY_VISIBLE));
}

void
lw_inferior_emit_changed (LwInferior *self)
{
  g_signal_emit (self, signals[CHANGED], 0);
  if (self->long_run_source == 0)
    g_signal_emit (self, signals[CHANGED_FOR_LONG], 0);
}

static gboolean
on_run_is_long (gpointer data)
{
  LwInferior *self = data;

  self->long_run_source = 0;
  lw_inferior_emit_changed (self);
  return G_SOURCE_REMOVE;
}

void
lw_inferior_set_state (LwInferior *self, LwState state, const char *message)
{
  if (state != LW_STATE_RUNNING)
    g_clear_handle_id (&self->long_run_source, g_source_remove);
  else if (self->state == LW_STATE_STOPPED)
    self->long_run_source = g_timeout_add (QUICK_RUN_MSEC, on_run_is_long, self);

  self->state = state;
  lw_text_set (&self->message, message);
  lw_inferior_emit_changed (self);
}

void
lw_inferior_set_advice (LwInferior *self, const char *advice, gboolean needs_restart)
{
  lw_text_set (&self->advice, advice);
  self->needs_restart = needs_restart;
  lw_inferior_emit_changed (self);
}

guint
lw_inferior_get_epoch (LwInferior *self)
{
  return self->epoch;
}

void
lw_inferior_start_generation (LwInferior *self)
{
  g_ptr_array_set_size (self->view_jobs, 0);
  g_ptr_array_set_size (self->recording_jobs, 0);
  g_signal_emit (self, signals[INVALIDATED], 0);
}

void
lw_inferior_invalidate (LwInferior *self)
{
  self->epoch = lw_services_next_id (self->services);
  if (self->backend != NULL)
    lw_backend_forget_answers (self->backend);
  if (lw_inferior_is_stopped (self) && self->records->len > 0)
    lw_record_invalidate (lw_history_get (self, 0), self->view);
  lw_inferior_start_generation (self);
}

void
lw_inferior_set_view (LwInferior *self, LwView *view)
{
  g_clear_pointer (&self->focus_job, lw_job_cancel_and_unref);
  if (view == NULL || self->view == NULL || view->stop_id != self->view->stop_id)
    self->epoch = lw_services_next_id (self->services);
  g_clear_pointer (&self->view, lw_view_unref);
  self->view = view;
  lw_history_follow (self, view);
  lw_inferior_start_generation (self);
}

void
lw_inferior_leave_view (LwInferior *self, LwState state, const char *message)
{
  g_clear_pointer (&self->view, lw_view_unref);
  lw_history_follow (self, NULL);
  lw_inferior_set_state (self, state, message);
  lw_inferior_set_view (self, NULL);
  lw_faults_set (self->faults, NULL, 0);
}

LwJob *
lw_inferior_start_job (
    LwInferior *self, LwPriority priority, LwJobFunc func, gpointer data, GDestroyNotify destroy)
{
  LwJob *job;

  g_return_val_if_fail (lw_inferior_is_stopped (self), NULL);

  for (guint i = self->view_jobs->len; i > 0; i--)
    if (lw_job_is_finished (g_ptr_array_index (self->view_jobs, i - 1)))
      g_ptr_array_remove_index_fast (self->view_jobs, i - 1);

  job = lw_job_start (self->backend, priority, func, data, destroy);
  g_ptr_array_add (self->view_jobs, job);
  return job;
}

void
lw_inferior_report_problem_at (LwInferior *self, const char *file, int line, const char *bytes)
{
  g_autofree char *message = lw_text_for_display (bytes);

  lw_log_add_at (lw_inferior_get_log (self), LW_LOG_ERROR, file, line, "%s", message);
  g_signal_emit (self, signals[PROBLEM], 0, message);
}

void
lw_inferior_report_problem (LwInferior *self, const char *format, ...)
{
  g_autofree char *bytes = NULL;
  va_list arguments;

  va_start (arguments, format);
  bytes = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  lw_inferior_report_problem_at (self, NULL, 0, bytes);
}

void
lw_inferior_reveal (LwInferior *self, const char *file, int line)
{
  g_signal_emit (self, signals[REVEAL], 0, file, line);
}

void
lw_inferior_marks_changed (LwInferior *self)
{
  g_signal_emit (self, signals[MARKS_CHANGED], 0);
}

static void
on_faults_changed (LwInferior *self)
{
  g_signal_emit (self, signals[FAULTS_CHANGED], 0);
}

static void
lw_inferior_finalize (GObject *object)
{
  LwInferior *self = LW_INFERIOR (object);

  g_ptr_array_unref (self->addins);
  g_clear_object (&self->services);
  g_clear_object (&self->faults);
  g_clear_object (&self->log);
  g_object_unref (self->machine_signals);
  g_clear_pointer (&self->target, lw_target_free);
  g_clear_pointer (&self->stop, lw_stop_free);
  g_ptr_array_unref (self->view_jobs);
  g_ptr_array_unref (self->records);
  g_ptr_array_unref (self->recording_jobs);
  lw_debugger_info_clear (&self->debugger);
  g_free (self->message);
  g_free (self->stop_message);
  g_free (self->stop_place);
  g_free (self->advice);

  G_OBJECT_CLASS (lw_inferior_parent_class)->finalize (object);
}

static void
lw_inferior_class_init (LwInferiorClass *klass)
{
  GType type = G_TYPE_FROM_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = lw_inferior_finalize;

  signals[CHANGED] =
      g_signal_new ("changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[CHANGED_FOR_LONG] = g_signal_new ("changed-for-long", type, G_SIGNAL_RUN_LAST, 0, NULL,
                                            NULL, NULL, G_TYPE_NONE, 0);
  signals[INVALIDATED] =
      g_signal_new ("invalidated", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[STOPPED] =
      g_signal_new ("stopped", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[FAULTS_CHANGED] =
      g_signal_new ("faults-changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[MARKS_CHANGED] =
      g_signal_new ("marks-changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("discarded", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("job-wanted", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[PROBLEM] = g_signal_new ("problem", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                   G_TYPE_NONE, 1, G_TYPE_STRING);
  signals[REVEAL] = g_signal_new ("reveal", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_INT);
}

static void
lw_inferior_init (LwInferior *self)
{
  self->addins = g_ptr_array_new_with_free_func (g_object_unref);
  self->faults = g_object_new (LW_TYPE_FAULTS, NULL);
  self->view_jobs = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_job_cancel_and_unref);
  self->records = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_record_free);
  self->recording_jobs = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_job_unref);
  self->message = g_strdup (_ ("Ready"));
  self->machine_signals = g_signal_group_new (LW_TYPE_MACHINE);
  g_signal_group_connect_swapped (self->machine_signals, "lost",
                                  G_CALLBACK (lw_inferior_notice_loss), self);
  g_signal_connect_object (self->faults, "changed", G_CALLBACK (on_faults_changed), self,
                           G_CONNECT_SWAPPED);
}
