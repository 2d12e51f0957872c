#include "core/gdb/lw-backend-private.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <string.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-breakpoints.h"
#include "core/gdb/lw-gdb-caches.h"

/* How long a debugger gets to clean up before it is killed. */
#define EXIT_GRACE_MSEC 2000

struct _LwBackend
{
  GObject parent_instance;

  LwMiProcess *process;
  LwQueue *queue;
  int pid; /* of the program; 0 if there is none */
  char *thread_group;
  gboolean is_elsewhere;
  gboolean has_local_server;
  gboolean is_sigstop_pending;
  gboolean expects_driver_helper;
  gboolean is_detaching;
  gboolean closing;
  guint kill_source;
  guint last_serial;
  LwGdbCaches caches;

  LwMiValue *stop;
  char *late_error;
  LwFiber *stop_waiter;
  gboolean has_arrival;
  LwFocus arrival;
};

enum
{
  MESSAGE,
  CONSOLE,
  BREAKPOINT_CHANGED,
  LIBRARY_LOADED,
  FORKED,
  KERNEL_LAUNCHED,
  KERNEL_ENDED,
  DIED,
  ENDED,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (LwBackend, lw_backend, G_TYPE_OBJECT)

static gboolean
is_worth_showing (const char *text)
{
  static const char *const signs[] = { "warning: ",        "Cuda Runtime API error",
                                       "Cuda API error",   "is executing new program",
                                       "Error in testing", "Dwarf Error",
                                       "DWARF Error" };

  for (guint i = 0; i < G_N_ELEMENTS (signs); i++)
    if (strstr (text, signs[i]) != NULL)
      return TRUE;
  return FALSE;
}

static void
handle_library (LwBackend *self, const char *path)
{
  if (path == NULL)
    return;
  self->expects_driver_helper |= strstr (path, "/libcuda.so") != NULL;
  g_signal_emit (self, signals[LIBRARY_LOADED], 0, path);
}

static void
handle_notification (LwBackend *self, LwMiRecord *record)
{
  const char *id = lw_mi_get_string (record->results, "id");

  if (g_str_equal (record->text, "thread-group-started"))
    {
      self->pid = lw_mi_get_int (record->results, "pid", 0);
      lw_text_set (&self->thread_group, id);
    }
  /* A child that is followed starts before its parent is let go. */
  else if (g_str_equal (record->text, "thread-group-exited") &&
           g_strcmp0 (id, self->thread_group) == 0)
    self->pid = 0;
  else if (g_str_equal (record->text, "library-loaded"))
    handle_library (self, lw_mi_get_string (record->results, "id"));
  else if (g_str_equal (record->text, "breakpoint-modified"))
    {
      g_autoptr (LwBreakpointState) state = lw_gdb_parse_breakpoint (record->results);

      g_signal_emit (self, signals[BREAKPOINT_CHANGED], 0, state);
    }
}

/* Under a debugger, the CUDA driver's first child is a helper of its own. */
static void
note_fork (LwBackend *self, const char *text)
{
  if (!self->expects_driver_helper)
    g_signal_emit (self, signals[FORKED], 0, text);
  self->expects_driver_helper = FALSE;
}

/* "[Launch of CUDA Kernel 3 (scale<<<(4,1,1),(256,1,1)>>>) on Device 0, level 0]". One that another
 * kernel has launched has a higher level. */
static gboolean
note_kernel_event (LwBackend *self, const char *text)
{
  g_auto (GStrv) parts = NULL;

  if (*text == '[' && strstr (text, " of CUDA Kernel ") != NULL)
    parts = g_regex_split_simple (
        "^\\[(Launch|Termination) of CUDA Kernel (\\d+) \\((.*)\\) on Device \\d+, level 0\\]",
        text, 0, 0);
  if (parts == NULL || g_strv_length (parts) < 4)
    return FALSE;

  g_signal_emit (self, signals[*parts[1] == 'L' ? KERNEL_LAUNCHED : KERNEL_ENDED], 0,
                 (int) g_ascii_strtoll (parts[2], NULL, 10), parts[3]);
  return TRUE;
}

static void
on_record (LwBackend *self, LwMiRecord *record)
{
  if (record->kind == LW_MI_EXEC && g_str_equal (record->text, "stopped"))
    {
      g_clear_pointer (&self->stop, lw_mi_value_unref);
      self->stop =
          record->results != NULL ? g_steal_pointer (&record->results) : g_new0 (LwMiValue, 1);
      if (g_strcmp0 (lw_mi_get_string (self->stop, "signal-name"), "SIGSTOP") == 0)
        self->is_sigstop_pending = FALSE;
      lw_queue_note_stop (self->queue, self->stop);
      lw_fiber_wake (&self->stop_waiter);
    }
  else if (record->kind == LW_MI_RESULT && g_str_equal (record->text, "error"))
    {
      g_free (self->late_error);
      self->late_error = g_strdup (lw_mi_get_string (record->results, "msg"));
      lw_fiber_wake (&self->stop_waiter);
    }
  else if (record->kind == LW_MI_NOTIFY)
    handle_notification (self, record);
  else if ((record->kind == LW_MI_CONSOLE || record->kind == LW_MI_LOG) &&
           !g_str_equal (record->text, "Register cache flushed.\n"))
    {
      g_autofree char *text = g_utf8_make_valid (record->text, -1);

      if (note_kernel_event (self, text))
        return;
      g_signal_emit (self, signals[CONSOLE], 0, text);
      if (g_str_has_prefix (text, "[Detaching after fork"))
        note_fork (self, text);
      else if (is_worth_showing (text))
        g_signal_emit (self, signals[MESSAGE], 0, g_strstrip (text));
    }
}

static void
on_exited (LwBackend *self, const char *description)
{
  gboolean expected = self->closing;

  self->closing = TRUE;
  self->pid = 0;
  g_clear_handle_id (&self->kill_source, g_source_remove);
  lw_queue_cancel_jobs (self->queue);
  lw_fiber_wake (&self->stop_waiter);

  if (!expected)
    g_signal_emit (self, signals[DIED], 0, description);
  g_signal_emit (self, signals[ENDED], 0);
  g_object_unref (self);
}

LwBackend *
lw_backend_new (LwSpawn *spawn, const char *const *argv, GError **error)
{
  LwMiProcess *process = lw_mi_process_new (spawn, argv, error);
  LwBackend *self;

  if (process == NULL)
    return NULL;

  self = g_object_new (LW_TYPE_BACKEND, NULL);
  self->process = process;
  self->queue = lw_queue_new (process);
  g_signal_connect_swapped (process, "record", G_CALLBACK (on_record), self);
  g_signal_connect_swapped (process, "exited", G_CALLBACK (on_exited), g_object_ref (self));
  return self;
}

static gboolean
kill_debugger (gpointer data)
{
  LwBackend *self = data;

  self->kill_source = 0;
  lw_mi_process_signal (self->process, SIGKILL);
  return G_SOURCE_REMOVE;
}

void
lw_backend_close (LwBackend *self)
{
  if (self->closing)
    return;

  self->closing = TRUE;
  lw_queue_cancel_jobs (self->queue);
  lw_fiber_wake (&self->stop_waiter);
  lw_mi_process_send (self->process, "-gdb-set may-write-memory on", NULL, NULL);
  lw_mi_process_send (self->process, "-gdb-set may-call-functions on", NULL, NULL);
  lw_mi_process_send (self->process, "-gdb-exit", NULL, NULL);
  self->kill_source = g_timeout_add (EXIT_GRACE_MSEC, kill_debugger, self);
}

gboolean
lw_backend_has_ended (LwBackend *self)
{
  return lw_mi_process_has_exited (self->process);
}

void
lw_backend_begin_detach (LwBackend *self)
{
  self->is_detaching = TRUE;
}

gboolean
lw_backend_is_detaching (LwBackend *self)
{
  return self->is_detaching && !self->closing;
}

guint
lw_backend_next_serial (LwBackend *self)
{
  return ++self->last_serial;
}

LwGdbCaches *
lw_job_get_caches (LwJob *job)
{
  return &lw_job_get_backend (job)->caches;
}

void
lw_backend_set_arrival (LwBackend *self, const LwFocus *thread)
{
  self->has_arrival = thread != NULL;
  if (thread != NULL)
    self->arrival = *thread;
}

const LwFocus *
lw_backend_get_arrival (LwBackend *self)
{
  return self->has_arrival ? &self->arrival : NULL;
}

void
lw_backend_forget_answers (LwBackend *self)
{
  lw_queue_forget_answers (self->queue);
}

gboolean
lw_backend_is_busy (LwBackend *self, LwPriority down_to)
{
  return lw_queue_has_jobs (self->queue, down_to);
}

gboolean
lw_backend_is_silent (LwBackend *self, gint64 since)
{
  return lw_mi_process_get_n_pending (self->process) > 0 &&
         lw_mi_process_get_last_heard (self->process) < since;
}

guint
lw_backend_get_n_answered (LwBackend *self)
{
  return lw_mi_process_get_n_answered (self->process);
}

gboolean
lw_backend_has_program (LwBackend *self)
{
  return self->pid != 0;
}

LwMachine *
lw_backend_get_machine (LwBackend *self)
{
  return lw_child_get_machine (lw_mi_process_get_child (self->process));
}

int
lw_backend_get_pid (LwBackend *self)
{
  return self->is_elsewhere ? 0 : self->pid;
}

int
lw_backend_get_own_pid (LwBackend *self)
{
  return lw_mi_process_get_pid (self->process);
}

void
lw_backend_set_elsewhere (LwBackend *self)
{
  self->is_elsewhere = TRUE;
}

void
lw_backend_set_local_server (LwBackend *self)
{
  self->has_local_server = TRUE;
}

int
lw_backend_get_target_pid (LwBackend *self)
{
  return self->pid;
}

int
lw_backend_get_signal_pid (LwBackend *self)
{
  return self->has_local_server ? self->pid : lw_backend_get_pid (self);
}

/* No program can block, handle or wait for SIGSTOP, and the debugger does not pass it on. FALSE if
 * it cannot be sent. */
gboolean
lw_backend_send_sigstop (LwBackend *self)
{
  int pid = lw_backend_get_signal_pid (self);

  if (pid <= 0 || !lw_machine_kill (lw_backend_get_machine (self), pid, SIGSTOP))
    return FALSE;
  self->is_sigstop_pending = TRUE;
  return TRUE;
}

gboolean
lw_backend_is_sigstop_pending (LwBackend *self)
{
  return self->is_sigstop_pending;
}

LwQueue *
lw_backend_get_queue (LwBackend *self)
{
  return self->queue;
}

LwMiProcess *
lw_backend_get_process (LwBackend *self)
{
  return self->process;
}

void
lw_backend_expect_stop (LwBackend *self)
{
  g_clear_pointer (&self->stop, lw_mi_value_unref);
  g_clear_pointer (&self->late_error, g_free);
}

LwMiValue *
lw_backend_wait_for_stop (LwBackend *self, LwJob *job, GError **error)
{
  while (self->stop == NULL && self->late_error == NULL && !self->closing)
    lw_fiber_wait (&self->stop_waiter);

  if (!lw_job_check (job, error))
    return NULL;
  if (self->stop == NULL)
    lw_fail (error, LW_ERROR_FAILED, "%s",
             self->late_error != NULL ? self->late_error : _ ("The debugger has exited."));
  return g_steal_pointer (&self->stop);
}

static void
lw_backend_finalize (GObject *object)
{
  LwBackend *self = LW_BACKEND (object);

  lw_backend_expect_stop (self);
  g_hash_table_unref (self->caches.n_definitions);
  g_hash_table_unref (self->caches.kernel_facts);
  g_clear_pointer (&self->caches.managed, g_array_unref);
  g_free (self->caches.registrars);
  g_free (self->caches.registrations);
  g_free (self->thread_group);
  lw_queue_free (self->queue);
  g_object_unref (self->process);

  G_OBJECT_CLASS (lw_backend_parent_class)->finalize (object);
}

static guint
add_signal (LwBackendClass *klass, const char *name, GType argument)
{
  return g_signal_new (name, G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                       G_TYPE_NONE, 1, argument);
}

static void
lw_backend_class_init (LwBackendClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_backend_finalize;

  signals[MESSAGE] = add_signal (klass, "message", G_TYPE_STRING);
  signals[CONSOLE] = add_signal (klass, "console", G_TYPE_STRING);
  signals[LIBRARY_LOADED] = add_signal (klass, "library-loaded", G_TYPE_STRING);
  signals[BREAKPOINT_CHANGED] = add_signal (klass, "breakpoint-changed", G_TYPE_POINTER);
  signals[FORKED] = add_signal (klass, "forked", G_TYPE_STRING);
  signals[KERNEL_LAUNCHED] =
      g_signal_new ("kernel-launched", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                    NULL, G_TYPE_NONE, 2, G_TYPE_INT, G_TYPE_STRING);
  signals[KERNEL_ENDED] =
      g_signal_new ("kernel-ended", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                    NULL, G_TYPE_NONE, 2, G_TYPE_INT, G_TYPE_STRING);
  signals[DIED] = add_signal (klass, "died", G_TYPE_STRING);
  signals[ENDED] = g_signal_new ("ended", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

static void
lw_backend_init (LwBackend *self)
{
  self->caches.n_definitions = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->caches.kernel_facts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
}
