#include "core/gdb/lw-gdb-connection.h"

#include <string.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-backend-private.h"

struct _LwConnection
{
  LwBackend *backend;
  LwConnectionLostFunc lost;
  gpointer data;

  char *group; /* the debugger's name for the program */
  int pid;
  LwJob *ping;
  gint64 ping_time;
  LwJob *loss; /* about to report it, unless a stop comes first */
};

/* A program that ends leaves the debugger in the same way, but then a stop follows at once, ahead
 * of the reply to any command. */
static void
report_loss (LwJob *job, gpointer data)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_READS);

  lw_batch_add (batch, "-list-features");
  if (lw_batch_run (batch, NULL))
    ((LwConnection *) data)->lost (((LwConnection *) data)->data);
}

static void
report_desynchronization (LwJob *job, gpointer data)
{
  if (!lw_job_is_cancelled (job))
    ((LwConnection *) data)->lost (((LwConnection *) data)->data);
}

static void
start_loss (LwConnection *self, LwJobFunc func)
{
  g_clear_pointer (&self->loss, lw_job_cancel_and_unref);
  self->loss = lw_job_start (self->backend, LW_PRIORITY_CONTROL, func, self, NULL);
}

static void
on_record (LwConnection *self, const LwMiRecord *record)
{
  const char *group = lw_mi_get_string (record->results, "id");

  if (record->kind == LW_MI_EXEC && g_str_equal (record->text, "stopped"))
    g_clear_pointer (&self->loss, lw_job_cancel_and_unref);
  else if (record->kind == LW_MI_NOTIFY && g_str_equal (record->text, "thread-group-started"))
    {
      lw_text_set (&self->group, group);
      self->pid = lw_mi_get_int (record->results, "pid", 0);
      g_clear_pointer (&self->loss, lw_job_cancel_and_unref);
    }
  else if (record->kind == LW_MI_NOTIFY && g_str_equal (record->text, "thread-group-exited") &&
           g_strcmp0 (group, self->group) == 0)
    start_loss (self, report_loss);
  /* It has given up on a reply, and would take that for the next one if it came after all. */
  else if (self->group != NULL && g_str_has_prefix (record->text, "Ignoring packet error"))
    start_loss (self, report_desynchronization);
}

LwConnection *
lw_connection_new (LwBackend *backend, LwConnectionLostFunc lost, gpointer data)
{
  LwConnection *self = g_new (LwConnection, 1);

  *self = (LwConnection){ g_object_ref (backend), lost, data };
  g_signal_connect_swapped (lw_backend_get_process (backend), "record", G_CALLBACK (on_record),
                            self);
  return self;
}

void
lw_connection_free (LwConnection *self)
{
  g_signal_handlers_disconnect_by_data (lw_backend_get_process (self->backend), self);
  g_clear_pointer (&self->ping, lw_job_cancel_and_unref);
  g_clear_pointer (&self->loss, lw_job_cancel_and_unref);
  g_object_unref (self->backend);
  g_free (self->group);
  g_free (self);
}

int
lw_connection_get_pid (LwConnection *self)
{
  return self->pid;
}

static void
ask_server (LwJob *job, gpointer data)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_READS);

  lw_batch_add (batch, "-thread-list-ids");
  lw_batch_run (batch, NULL);
}

void
lw_connection_ping (LwConnection *self)
{
  if (lw_backend_is_busy (self->backend, LW_PRIORITY_BACKGROUND) ||
      lw_mi_process_get_n_pending (lw_backend_get_process (self->backend)) > 0)
    return;

  g_clear_pointer (&self->ping, lw_job_unref);
  self->ping = lw_job_start (self->backend, LW_PRIORITY_REST, ask_server, NULL, NULL);
  self->ping_time = g_get_monotonic_time ();
}

GTimeSpan
lw_connection_get_delay (LwConnection *self)
{
  return self->ping != NULL && !lw_job_is_finished (self->ping) &&
                 lw_backend_is_silent (self->backend, G_MAXINT64)
             ? g_get_monotonic_time () -
                   MAX (self->ping_time,
                        lw_mi_process_get_last_heard (lw_backend_get_process (self->backend)))
             : 0;
}
