#include "core/session/lw-session-private.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-connect.h"

/* A run shorter than this is not shown as one. */
#define QUICK_RUN_MSEC 250

enum
{
  CHANGED,
  CHANGED_FOR_LONG,
  INVALIDATED,
  STOPPED,
  PROBLEM,
  REVEAL,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (LwSession, lw_session, G_TYPE_OBJECT)

LwSession *
lw_session_new (GSettings *settings)
{
  LwSession *self = g_object_new (LW_TYPE_SESSION, NULL);

  self->settings = g_object_ref (settings);
  g_signal_connect_object (settings, "changed", G_CALLBACK (lw_session_invalidate), self,
                           G_CONNECT_SWAPPED);
  return self;
}

GSettings *
lw_session_get_settings (LwSession *self)
{
  return self->settings;
}

LwLog *
lw_session_get_log (LwSession *self)
{
  return self->log;
}

LwBreakpoints *
lw_session_get_breakpoints (LwSession *self)
{
  return self->breakpoints;
}

LwSourceMap *
lw_session_get_source_map (LwSession *self)
{
  return self->source_map;
}

LwRunner *
lw_session_get_runner (LwSession *self)
{
  return self->runner;
}

LwChecker *
lw_session_get_checker (LwSession *self)
{
  return self->checker;
}

LwFaults *
lw_session_get_faults (LwSession *self)
{
  return self->faults;
}

/* The device that programs read and write, or NULL. */
const char *
lw_session_get_terminal (LwSession *self)
{
  return self->terminal;
}

/* NULL until one is opened. */
const LwTarget *
lw_session_get_target (LwSession *self)
{
  return self->target;
}

/* Its name is NULL until a debugger has run. */
const LwDebuggerInfo *
lw_session_get_debugger (LwSession *self)
{
  return &self->debugger;
}

/* NULL between runs. */
LwBackend *
lw_session_get_backend (LwSession *self)
{
  return self->backend;
}

LwState
lw_session_get_state (LwSession *self)
{
  return self->state;
}

/* One line on the state, for the status bar. */
const char *
lw_session_get_message (LwSession *self)
{
  return self->message;
}

/* What the user should know before going on, for a banner; or NULL. */
const char *
lw_session_get_advice (LwSession *self)
{
  return self->advice;
}

/* Whether restarting is the way out of what the advice describes. */
gboolean
lw_session_needs_restart (LwSession *self)
{
  return self->needs_restart;
}

/* NULL unless stopped. */
const LwStop *
lw_session_get_stop (LwSession *self)
{
  return self->view != NULL ? self->stop : NULL;
}

/* NULL unless stopped. */
LwView *
lw_session_get_view (LwSession *self)
{
  return self->view;
}

/* Whether the target can run, as opposed to a dump. */
gboolean
lw_session_is_live (LwSession *self)
{
  return self->target != NULL && self->target->kind != LW_TARGET_DUMP;
}

/* Whether the debugger is still getting the target going. */
gboolean
lw_session_is_starting (LwSession *self)
{
  return self->launching && (self->backend == NULL || !lw_backend_has_program (self->backend));
}

void
lw_session_dismiss_advice (LwSession *self)
{
  lw_session_set_advice (self, NULL, FALSE);
}

/* Of the program's own host code. */
gboolean
lw_session_has_debug_info (LwSession *self)
{
  return self->elf.has_debug_info;
}

/* Whether the program runs, or something visible is still being fetched. */
gboolean
lw_session_is_busy (LwSession *self)
{
  /* A debugger that has stopped answering may never finish its work. */
  if (self->state == LW_STATE_FAILED || lw_watchdog_is_frozen (self->watchdog))
    return lw_gdb_is_disconnecting ();
  return self->state == LW_STATE_RUNNING || lw_gdb_is_disconnecting () ||
         (self->backend != NULL && lw_backend_is_busy (self->backend, LW_PRIORITY_VISIBLE));
}

static void
emit_changed (LwSession *self)
{
  g_signal_emit (self, signals[CHANGED], 0);
  if (self->long_run_source == 0)
    g_signal_emit (self, signals[CHANGED_FOR_LONG], 0);
}

static gboolean
on_run_is_long (gpointer data)
{
  LwSession *self = data;

  self->long_run_source = 0;
  emit_changed (self);
  return G_SOURCE_REMOVE;
}

void
lw_session_set_state (LwSession *self, LwState state, const char *message)
{
  if (state != LW_STATE_RUNNING)
    g_clear_handle_id (&self->long_run_source, g_source_remove);
  else if (self->state == LW_STATE_STOPPED)
    self->long_run_source = g_timeout_add (QUICK_RUN_MSEC, on_run_is_long, self);

  self->state = state;
  lw_text_set (&self->message, message);
  emit_changed (self);
}

void
lw_session_set_advice (LwSession *self, const char *advice, gboolean needs_restart)
{
  lw_text_set (&self->advice, advice);
  self->needs_restart = needs_restart;
  emit_changed (self);
}

/* Changes whenever values go out of date for another reason than a move of the focus or frame. What
 * was read in one thread still holds for that thread while this stays the same. */
guint
lw_session_get_epoch (LwSession *self)
{
  return self->epoch;
}

static void
start_generation (LwSession *self)
{
  g_ptr_array_set_size (self->view_jobs, 0);
  g_signal_emit (self, signals[INVALIDATED], 0);
}

/* Starts a new generation: jobs of the old one are cancelled, and their replies never seen. Call
 * it after changing the program's memory. */
void
lw_session_invalidate (LwSession *self)
{
  self->epoch++;
  if (self->backend != NULL)
    lw_backend_forget_answers (self->backend);
  start_generation (self);
}

/* Takes @view, which may be NULL. */
void
lw_session_set_view (LwSession *self, LwView *view)
{
  g_clear_pointer (&self->focus_job, lw_job_cancel_and_unref);
  if (view == NULL || self->view == NULL || view->stop_id != self->view->stop_id)
    self->epoch++;
  g_clear_pointer (&self->view, lw_view_unref);
  self->view = view;
  start_generation (self);
}

/* Goes to a state that has no view. */
void
lw_session_leave_view (LwSession *self, LwState state, const char *message)
{
  g_clear_pointer (&self->view, lw_view_unref);
  lw_session_set_state (self, state, message);
  lw_session_set_view (self, NULL);
  lw_faults_set (self->faults, NULL, 0);
}

/* Starts a job that is cancelled when the values go out of date. There must be a view. The
 * session owns the job until then; take a reference to keep it. */
LwJob *
lw_session_start_job (
    LwSession *self, LwPriority priority, LwJobFunc func, gpointer data, GDestroyNotify destroy)
{
  LwJob *job;

  g_return_val_if_fail (self->view != NULL, NULL);

  for (guint i = self->view_jobs->len; i > 0; i--)
    if (lw_job_is_finished (g_ptr_array_index (self->view_jobs, i - 1)))
      g_ptr_array_remove_index_fast (self->view_jobs, i - 1);

  job = lw_job_start (self->backend, priority, func, data, destroy);
  g_ptr_array_add (self->view_jobs, job);
  return job;
}

/* In Output, it leads to @file, which may be NULL. */
void
lw_session_report_problem_at (LwSession *self, const char *file, int line, const char *bytes)
{
  g_autofree char *message = lw_text_for_display (bytes);

  lw_log_add_at (self->log, LW_LOG_ERROR, file, line, "%s", message);
  g_signal_emit (self, signals[PROBLEM], 0, message);
}

void
lw_session_report_problem (LwSession *self, const char *format, ...)
{
  g_autofree char *bytes = NULL;
  va_list arguments;

  va_start (arguments, format);
  bytes = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  lw_session_report_problem_at (self, NULL, 0, bytes);
}

void
lw_session_reveal (LwSession *self, const char *file, int line)
{
  g_signal_emit (self, signals[REVEAL], 0, file, line);
}

static void
lw_session_finalize (GObject *object)
{
  LwSession *self = LW_SESSION (object);

  g_clear_object (&self->settings);
  g_clear_object (&self->log);
  g_clear_object (&self->faults);
  g_clear_object (&self->runner);
  g_clear_object (&self->checker);
  g_clear_object (&self->breakpoints);
  g_clear_pointer (&self->source_map, lw_source_map_free);
  g_clear_pointer (&self->target, lw_target_free);
  g_clear_pointer (&self->stop, lw_stop_free);
  g_ptr_array_unref (self->view_jobs);
  g_free (self->terminal);
  g_free (self->debugger_path);
  lw_debugger_info_clear (&self->debugger);
  g_free (self->message);
  g_free (self->stop_message);
  g_free (self->stop_place);
  g_free (self->advice);

  G_OBJECT_CLASS (lw_session_parent_class)->finalize (object);
}

static void
lw_session_class_init (LwSessionClass *klass)
{
  GType type = G_TYPE_FROM_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = lw_session_finalize;

  signals[CHANGED] =
      g_signal_new ("changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[CHANGED_FOR_LONG] = g_signal_new ("changed-for-long", type, G_SIGNAL_RUN_LAST, 0, NULL,
                                            NULL, NULL, G_TYPE_NONE, 0);
  signals[INVALIDATED] =
      g_signal_new ("invalidated", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[STOPPED] =
      g_signal_new ("stopped", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[PROBLEM] = g_signal_new ("problem", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                   G_TYPE_NONE, 1, G_TYPE_STRING);
  signals[REVEAL] = g_signal_new ("reveal", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_INT);
}

static void
lw_session_init (LwSession *self)
{
  self->log = g_object_new (LW_TYPE_LOG, NULL);
  self->faults = g_object_new (LW_TYPE_FAULTS, NULL);
  self->source_map = lw_source_map_new ();
  self->breakpoints = lw_breakpoints_new (self->source_map, self->log);
  self->runner = lw_runner_new (self);
  self->checker = lw_checker_new (self);
  self->view_jobs = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_job_cancel_and_unref);
  self->message = g_strdup (_ ("Ready"));
}
