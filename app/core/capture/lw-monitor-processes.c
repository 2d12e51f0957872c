/* Which processes a node has, and what they tell its monitor. */

#include <glib-unix.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#include "core/capture/lw-dump-pipes.h"
#include "core/capture/lw-monitor-private.h"
#include "core/capture/lw-python-stack.h"
#include "recorder/lw-recorder-format.h"

typedef struct
{
  LwMonitor *monitor;
  LwJobProcess *process;
} DumpWatch;

static LwJobProcess *
find (LwMonitor *self, int pid)
{
  return g_hash_table_lookup (self->processes, GINT_TO_POINTER (pid));
}

GPtrArray *
lw_monitor_list_processes (LwMonitor *self)
{
  GPtrArray *all = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_job_process_unref);
  GHashTableIter iter;
  gpointer process;

  for (g_hash_table_iter_init (&iter, self->processes);
       g_hash_table_iter_next (&iter, NULL, &process);)
    g_ptr_array_add (all, lw_job_process_ref (process));
  return all;
}

static void
forget (LwMonitor *self, LwJobProcess *process)
{
  static const char *const suffixes[] = { LW_RECORDER_SUFFIX, LW_LINK_DUMP_SUFFIX,
                                          LW_LINK_TRIGGER_SUFFIX };

  for (guint i = 0; process->uses_cuda && i < G_N_ELEMENTS (suffixes); i++)
    {
      g_autofree char *path =
          g_strdup_printf ("%s/%d%s", self->node_folder, process->pid, suffixes[i]);

      g_unlink (path);
    }
  g_clear_handle_id (&process->dump_source, g_source_remove);
  process->is_gone = TRUE;
  g_hash_table_remove (self->processes, GINT_TO_POINTER (process->pid));
}

static void
note_end (LwMonitor *self, LwJobProcess *process)
{
  self->has_progress |= !lw_task_status_is_sleep (&process->status);
  forget (self, process);
}

static LwJobProcess *
add (LwMonitor *self, int pid, guint64 environment)
{
  LwJobProcess *process = lw_job_process_new (pid);
  const LwJobRank *rank = &process->rank;

  if (find (self, pid) != NULL)
    forget (self, find (self, pid));
  g_hash_table_insert (self->processes, GINT_TO_POINTER (pid), process);
  process->environment = environment;
  lw_job_process_identify (process);
  process->has_known_parent = find (self, process->status.parent) != NULL;

  if (rank->number >= 0)
    g_hash_table_add (self->ranks, GSIZE_TO_POINTER ((gsize) rank->number << 8 | rank->source));
  self->node.n_ranks_expected = MAX (self->node.n_ranks_expected, (guint) rank->n_ranks);
  return process;
}

static gboolean
shares_namespace (int pid, const char *kind)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/ns/%s", pid, kind);
  g_autofree char *own_path = g_strdup_printf ("/proc/self/ns/%s", kind);
  g_autofree char *name = g_file_read_link (path, NULL);
  g_autofree char *own = g_file_read_link (own_path, NULL);

  return g_strcmp0 (name, own) == 0;
}

static gboolean
has_other_monitor (const LwJobProcess *process)
{
  int pid = process->pid;

  return !(shares_namespace (pid, "net") && shares_namespace (pid, "pid") &&
           shares_namespace (pid, "uts")) &&
         lw_proc_has_mapped (process->pid, "/" LW_LINK_LIBRARY);
}

void
lw_monitor_adopt (LwMonitor *self)
{
  g_autoptr (GArray) pids = lw_proc_list_numbers ("/proc");

  for (guint i = 0; i < pids->len; i++)
    {
      int pid = g_array_index (pids, int, i);
      LwJobProcess *process = find (self, pid);
      LwTaskStatus status;

      if (process == NULL && lw_task_status_read (&status, pid, 0) && status.state != 'Z' &&
          find (self, status.parent) != NULL)
        process = add (self, pid, 0);
      if (process != NULL && process->environment == 0 && has_other_monitor (process))
        forget (self, process);
    }
}

/* Programs fail all the time in a healthy script. These take the job with them. */
static gboolean
is_essential (LwMonitor *self, const LwJobProcess *process)
{
  return process->uses_cuda || lw_job_process_leads_rank (process, self->processes) ||
         lw_job_process_is_copy (process, self->processes);
}

void
lw_monitor_poll_processes (LwMonitor *self)
{
  g_autoptr (GPtrArray) all = lw_monitor_list_processes (self);
  g_autoptr (GPtrArray) gone = g_ptr_array_new ();

  for (guint i = 0; i < all->len; i++)
    {
      LwJobProcess *process = all->pdata[i];

      if (lw_job_process_poll (process))
        continue;
      g_ptr_array_add (gone, process);
      if (!process->is_leaving && !process->is_dumped && process->environment != 0 &&
          is_essential (self, process))
        lw_monitor_consider (self, process, LW_CAUSE_KILLED);
      process->is_leaving = TRUE;
    }
  for (guint i = 0; !self->is_gathering && i < gone->len; i++)
    note_end (self, gone->pdata[i]);
}

static void
discard_dump (int fd, int pid, gpointer data)
{
  lw_dump_pipe_save (fd, pid, NULL, 0, NULL);
}

static void
drain (gpointer data)
{
  g_autofree DumpWatch *watch = data;
  g_autoptr (LwJobProcess) process = watch->process;

  if (process->dump_fd >= 0 && !process->is_outdated)
    lw_job_process_use_dump_pipe (process, watch->monitor->node_folder, discard_dump, NULL);
  watch->monitor->n_fibers--;
}

static gboolean
on_dump (int fd, GIOCondition condition, gpointer data)
{
  DumpWatch *watch = data;
  LwJobProcess *process = watch->process;

  process->dump_source = 0;
  if (lw_dump_pipe_has_data (fd) && !process->is_dumped)
    lw_monitor_consider (watch->monitor, process, LW_CAUSE_EXCEPTION);
  if (!process->is_outdated)
    {
      watch->monitor->n_fibers++;
      lw_job_process_ref (process);
      lw_fiber_spawn (drain, g_memdup2 (watch, sizeof *watch));
    }
  return G_SOURCE_REMOVE;
}

static void
watch_dump (LwMonitor *self, LwJobProcess *process)
{
  DumpWatch watch = { self, process };

  if (process->dump_fd >= 0 && process->dump_source == 0)
    process->dump_source = g_unix_fd_add_full (G_PRIORITY_DEFAULT, process->dump_fd, G_IO_IN,
                                               on_dump, g_memdup2 (&watch, sizeof watch), g_free);
}

void
lw_monitor_watch_dumps (LwMonitor *self)
{
  g_autoptr (GPtrArray) all = lw_monitor_list_processes (self);

  for (guint i = 0; i < all->len; i++)
    watch_dump (self, all->pdata[i]);
}

static int
get_peer (int connection)
{
  struct ucred peer;

  if (getsockopt (connection, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){ sizeof peer }) != 0 ||
      peer.uid != geteuid ())
    return 0;
  return peer.pid;
}

static void
answer (int connection)
{
  send (connection, "", 1, MSG_NOSIGNAL);
  close (connection);
}

/* Slurm kills a monitor as soon as the last task has ended, so that waits until all is tidy. */
static void
let_go (LwMonitor *self, int connection)
{
  LwJobProcess *process = find (self, get_peer (connection));

  if (process != NULL && process->is_leaving)
    note_end (self, process);
  else if (process != NULL)
    {
      process->traceback = 0;
      process->end_thread = 0;
    }
  lw_monitor_end_if_idle (self);
  answer (connection);
}

void
lw_monitor_release (LwMonitor *self)
{
  for (guint i = 0; i < self->held->len; i++)
    let_go (self, g_array_index (self->held, int, i));
  g_array_set_size (self->held, 0);
}

void
lw_monitor_release_aborted (LwMonitor *self)
{
  for (guint i = 0; i < self->aborted->len; i++)
    answer (g_array_index (self->aborted, int, i));
  g_array_set_size (self->aborted, 0);
}

static gboolean
is_interruption (const LwEvent *event)
{
  return event->kind == LW_EVENT_SIGNAL &&
         (event->number == SIGINT || event->number == SIGHUP || event->number == SIGPIPE);
}

static LwCause
find_cause (LwMonitor *self, const LwJobProcess *process, const LwEvent *event)
{
  const LwJobProcess *parent = find (self, process->status.parent);

  if (event->kind == LW_EVENT_UNCAUGHT)
    return parent == NULL || lw_job_process_is_shell (parent) || is_essential (self, process)
               ? LW_CAUSE_UNCAUGHT
               : LW_CAUSE_NONE;
  if (event->kind == LW_EVENT_EXIT)
    return is_essential (self, process) ? LW_CAUSE_EXIT : LW_CAUSE_NONE;
  if (event->number != SIGTERM)
    return LW_CAUSE_SIGNAL;
  return process->uses_cuda || lw_job_process_leads_rank (process, self->processes)
             ? LW_CAUSE_TERMINATED
             : LW_CAUSE_NONE;
}

/* Returns whether the process is to be held. */
static gboolean
handle_end (LwMonitor *self, LwJobProcess *process, const LwEvent *event)
{
  g_autoptr (LwJobProcess) kept = lw_job_process_ref (process);

  if (process->is_leaving)
    return self->is_gathering;
  process->is_leaving = event->kind != LW_EVENT_UNCAUGHT;
  process->end_thread = (int) event->thread;
  process->end_number = event->number;
  process->traceback = event->traceback;
  process->is_terminated = event->kind == LW_EVENT_SIGNAL && event->number == SIGTERM;
  if (event->kind == LW_EVENT_UNCAUGHT)
    {
      g_free (process->raised);
      process->raised = lw_python_dup_type_name (process->pid, event->exception_type);
    }
  if (event->kind == LW_EVENT_UNCAUGHT || (event->number != 0 && !is_interruption (event)))
    {
      /* It may be the launcher's answer to the death of another. */
      lw_monitor_poll_processes (self);
      lw_job_process_identify (process);
      lw_monitor_consider (self, process, find_cause (self, process, event));
    }
  return self->is_gathering && !is_interruption (event) &&
         (process->is_outdated || process->gathering == self->gathering.number);
}

static void
handle_event (LwMonitor *self, int connection, int pid, const LwEvent *event)
{
  LwJobProcess *process = find (self, pid);

  if (event->kind == LW_EVENT_START)
    add (self, pid, event->environment);
  else if (process != NULL && event->kind == LW_EVENT_EXEC)
    process->environment = event->number != 0 ? 0 : event->environment;
  else if (event->kind == LW_EVENT_CUDA)
    {
      process = process != NULL ? process : add (self, pid, event->environment);
      if (!process->uses_cuda)
        process->dump_fd = lw_dump_pipe_open (self->node_folder, pid);
      process->uses_cuda = TRUE;
      lw_job_process_identify (process);
      watch_dump (self, process);
    }
  else if (process != NULL && process->is_dumped && event->kind == LW_EVENT_SIGNAL &&
           event->number == SIGABRT)
    {
      g_array_append_val (self->aborted, connection);
      return;
    }
  else if (process != NULL)
    {
      if (handle_end (self, process, event))
        g_array_append_val (self->held, connection);
      else
        let_go (self, connection);
      return;
    }
  answer (connection);
}

static gboolean
on_event (int connection, GIOCondition condition, gpointer data)
{
  LwMonitor *self = data;
  int pid = get_peer (connection);
  LwEvent event;

  if (pid > 0 && self->listener >= 0 && recv (connection, &event, sizeof event, 0) == sizeof event)
    handle_event (self, connection, pid, &event);
  else
    close (connection);
  return G_SOURCE_REMOVE;
}

static gboolean
on_connection (int listener, GIOCondition condition, gpointer data)
{
  LwMonitor *self = data;
  int connection;

  if (self->listener < 0)
    return G_SOURCE_REMOVE;
  connection = accept4 (listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
  if (connection >= 0 && get_peer (connection) == 0)
    close (connection);
  else if (connection >= 0)
    g_unix_fd_add (connection, G_IO_IN, on_event, self);
  return G_SOURCE_CONTINUE;
}

gboolean
lw_monitor_listen (LwMonitor *self)
{
  struct sockaddr_un address;
  socklen_t length = lw_link_get_address (&address, self->node_folder);

  self->listener = socket (AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (self->listener < 0 || bind (self->listener, (struct sockaddr *) &address, length) != 0 ||
      listen (self->listener, SOMAXCONN) != 0)
    return FALSE;
  g_unix_fd_add (self->listener, G_IO_IN, on_connection, self);
  return TRUE;
}
