/* Targets that have a life of their own: a process attached to, or one behind a server. */

#include "core/gdb/lw-gdb-connect.h"

#include <signal.h>

#include "core/base/lw-file-access.h"
#include "core/base/lw-scratch.h"
#include "core/gdb/lw-backend-private.h"
#include "core/gdb/lw-gdb-run.h"

#define POLL_MSEC 30
/* Detaching from a GPU runs code in the program, and takes seconds. */
#define DISCONNECT_SECONDS 20

typedef struct
{
  LwBackend *backend;
  int local_pid;
  guint deadline_source;
} PendingDetach;

static gboolean
wake (gpointer waiter)
{
  lw_fiber_wake (waiter);
  return G_SOURCE_REMOVE;
}

void
lw_gdb_pause_job (guint msec)
{
  LwFiber *waiter = NULL;

  g_timeout_add (msec, wake, (gpointer) &waiter);
  lw_fiber_wait (&waiter);
}

/* An address proves nothing, as it may be a tunnel's. The process's line in /proc has its start
 * time and its addresses, and does not change while it is stopped. */
static gboolean
is_on_this_machine (LwJob *job)
{
  LwBackend *backend = lw_job_get_backend (job);
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_READS);
  g_autofree char *path = lw_machine_dup_proc_path (lw_backend_get_machine (backend),
                                                    lw_backend_get_target_pid (backend), "stat");
  g_auto (LwScratchFile) copy = lw_scratch_file_make (lw_backend_get_machine (backend));
  g_autofree char *here = NULL;
  g_autofree char *there = NULL;

  if (copy.path != NULL &&
      lw_batch_run_for (batch,
                        lw_batch_add (batch, "-target-file-get %s %s", lw_path_get_native (path),
                                      lw_path_get_native (copy.path)),
                        NULL))
    lw_file_read (copy.path, &there, NULL, NULL);
  return lw_file_read (path, &here, NULL, NULL) && g_strcmp0 (here, there) == 0;
}

/* One attempt: the debugger's own retrying would make it deaf to Stop. */
gboolean
lw_gdb_connect (LwJob *job, const char *address, GError **error)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_WRITES);

  lw_batch_add (batch, "-gdb-set tcp auto-retry off");
  lw_batch_add (batch, "-gdb-set remotetimeout 30");
  if (!lw_batch_run_for (batch, lw_batch_add (batch, "-target-select remote tcp:%s", address),
                         error))
    return FALSE;

  if (is_on_this_machine (job))
    lw_backend_set_local_server (lw_job_get_backend (job));
  return lw_job_check (job, error);
}

static gboolean
is_running (LwJob *job)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_READS);
  const LwMiReply *reply = lw_batch_add (batch, "-thread-info");
  const LwMiValue *threads;

  if (!lw_batch_run (batch, NULL))
    return FALSE;
  /* A server cannot be asked anything while its program runs. */
  if (reply->error != NULL)
    return g_strrstr (reply->error, "running") != NULL;

  threads = lw_mi_get (reply->results, "threads");
  for (guint i = 0; i < lw_mi_length (threads); i++)
    if (g_strcmp0 (lw_mi_get_string (lw_mi_nth (threads, i), "state"), "running") == 0)
      return TRUE;
  return FALSE;
}

static void
detach (LwJob *job)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_WRITES);

  lw_batch_add (batch, "-break-delete");
  lw_batch_add (batch, "-target-detach");
  lw_batch_run (batch, NULL);
}

static void
run_detach (LwJob *job, gpointer data)
{
  PendingDetach *self = data;
  int pid = lw_backend_get_signal_pid (self->backend);

  if (is_running (job))
    lw_gdb_interrupt (self->backend);
  while (is_running (job))
    lw_gdb_pause_job (POLL_MSEC);

  if (self->local_pid > 0)
    detach (job);
  /* It would stop the process for good. */
  if (pid > 0 && lw_backend_is_sigstop_pending (self->backend))
    lw_machine_kill (lw_backend_get_machine (self->backend), pid, SIGCONT);
}

static gboolean
on_deadline (gpointer data)
{
  PendingDetach *self = data;

  self->deadline_source = 0;
  lw_backend_close (self->backend);
  return G_SOURCE_REMOVE;
}

static void
pending_detach_free (gpointer data)
{
  PendingDetach *self = data;

  g_clear_handle_id (&self->deadline_source, g_source_remove);
  lw_backend_close (self->backend);
  g_object_unref (self->backend);
  g_free (self);
}

void
lw_gdb_disconnect (LwBackend *backend, int local_pid)
{
  PendingDetach *self;

  if (lw_backend_has_ended (backend) || !lw_backend_has_program (backend))
    {
      lw_backend_close (backend);
      return;
    }

  self = g_new (PendingDetach, 1);
  *self = (PendingDetach){ g_object_ref (backend), local_pid,
                           g_timeout_add_seconds (DISCONNECT_SECONDS, on_deadline, self) };
  lw_backend_begin_detach (backend);

  lw_queue_cancel_jobs (lw_backend_get_queue (backend));
  lw_job_unref (lw_job_start (backend, LW_PRIORITY_CONTROL, run_detach, self, pending_detach_free));
}

/* @plain_path has no blanks or quotes. Without --no-cpu, the host's mappings of the GPU would be
 * written too: gigabytes. */
gboolean
lw_gdb_write_dump (LwJob *job, const char *plain_path, GError **error)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_WRITES);

  return lw_batch_run_for (batch,
                           lw_batch_add_console (batch,
                                                 "generate-core-file --no-cpu --cuda-core-file %s",
                                                 lw_path_get_native (plain_path)),
                           error);
}
