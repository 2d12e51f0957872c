#include "core/capture/lw-monitor.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/capture/lw-dump-pipes.h"
#include "core/capture/lw-monitor-private.h"

#define GATHERING_TICK_MSEC 50
#define GRACE_TIME (3 * G_TIME_SPAN_SECOND)
/* For a launcher to end the processes that were dumped. It would otherwise take their SIGABRT for
 * the cause. */
#define ABORT_TIME (10 * G_TIME_SPAN_SECOND)
/* For the process that has started the monitor to report to it. */
#define START_TIME (10 * G_TIME_SPAN_SECOND)

static void
spawn (LwMonitor *self, LwFiberFunc func)
{
  self->n_fibers++;
  lw_fiber_spawn (func, self);
}

void
lw_monitor_write_state (LwMonitor *self)
{
  g_autoptr (GPtrArray) all = lw_monitor_list_processes (self);

  self->node.count++;
  self->node.n_processes = g_hash_table_size (self->processes);
  self->node.n_ranks = g_hash_table_size (self->ranks);
  self->node.has_ranks = self->node.has_clients = FALSE;
  for (guint i = 0; i < all->len; i++)
    {
      LwJobProcess *process = all->pdata[i];

      self->node.has_ranks |= process->rank.number >= 0;
      if (process->is_dumped && process->gathering == self->gathering.number)
        self->node.dumped = process->gathering;
      self->node.has_clients |= lw_job_process_is_client (process);
    }
  lw_state_write (self->node_path, &self->node, sizeof self->node);
}

/* The address is given up last, since the next monitor would make the same folder. */
static void
stop_listening (LwMonitor *self)
{
  self->is_over = TRUE;
  if (self->listener < 0)
    return;
  self->node.has_ended = TRUE;
  lw_monitor_write_state (self);
  lw_private_folder_remove (self->node_folder);
  close (g_steal_fd (&self->listener));
}

void
lw_monitor_end_if_idle (LwMonitor *self)
{
  if (!self->is_first && !self->is_gathering && g_hash_table_size (self->processes) == 0)
    stop_listening (self);
}

static gboolean
has_outdated (LwMonitor *self)
{
  g_autoptr (GPtrArray) all = lw_monitor_list_processes (self);

  for (guint i = 0; i < all->len; i++)
    if (((LwJobProcess *) all->pdata[i])->is_outdated)
      return TRUE;
  return FALSE;
}

/* What has crashed is held until all nodes are done, so its launcher kills nobody before that. */
static void
gather (gpointer data)
{
  LwMonitor *self = data;

  while (has_outdated (self) || self->node.gathered < self->gathering.number ||
         (!self->is_over && self->run.finished < self->gathering.number))
    if (has_outdated (self))
      {
        lw_fiber_lock (&self->tracing);
        lw_gathering_run (&self->gathering, self->processes);
        lw_fiber_unlock (&self->tracing);
      }
    else if (self->node.gathered < self->gathering.number)
      {
        self->node.gathered = self->gathering.number;
        lw_monitor_write_state (self);
        lw_monitor_watch_dumps (self);
      }
    else
      {
        lw_fiber_sleep (GATHERING_TICK_MSEC);
        lw_monitor_follow_run (self);
      }

  self->is_gathering = FALSE;
  self->gathering_end = g_get_monotonic_time ();
  self->has_progress = TRUE;
  lw_monitor_watch_dumps (self);
  lw_monitor_release (self);
  self->n_fibers--;
}

static void
resume_gathering (LwMonitor *self)
{
  if (!self->is_gathering)
    spawn (self, gather);
  self->is_gathering = TRUE;
}

static void
join_gathering (LwMonitor *self, guint number, LwCause cause)
{
  g_autofree char *folder = g_path_get_dirname (self->run_folder);
  char *place = lw_capture_dup_folder (folder, number);
  g_autoptr (LwCaptureSummary) summary = lw_capture_summary_read (place, NULL);
  g_autoptr (GPtrArray) all = NULL;

  g_free (self->gathering.folder);
  self->gathering = (LwGathering){ number,
                                   cause,
                                   place,
                                   self->node_folder,
                                   lw_disk_get_free (folder) / 2,
                                   summary != NULL && summary->dumps_all };
  resume_gathering (self);
  lw_monitor_adopt (self);
  all = lw_monitor_list_processes (self);
  for (guint i = 0; i < all->len; i++)
    {
      LwJobProcess *process = all->pdata[i];

      lw_job_process_identify (process);
      process->is_outdated = !process->is_gone || process->end != LW_CAUSE_NONE;
    }
}

static void
end_processes (LwMonitor *self)
{
  gboolean is_first_time = self->end_time == 0;
  g_autoptr (GPtrArray) all = NULL;

  if (is_first_time)
    self->end_time = g_get_monotonic_time ();
  else if (g_get_monotonic_time () - self->end_time < GRACE_TIME)
    return;

  lw_monitor_adopt (self);
  all = lw_monitor_list_processes (self);
  for (guint i = 0; i < all->len; i++)
    {
      LwJobProcess *process = all->pdata[i];

      if (lw_job_process_poll (process) &&
          kill (process->pid, is_first_time ? SIGTERM : SIGKILL) == 0)
        kill (process->pid, SIGCONT);
    }
}

void
lw_monitor_follow_run (LwMonitor *self)
{
  if (!lw_state_read (self->state_path, &self->run, sizeof self->run) &&
      access (self->state_path, F_OK) != 0 && (errno == ENOENT || errno == ESTALE))
    self->is_over = TRUE;
  if (!self->is_over && !self->is_gathering && self->run.gathering > self->gathering.number)
    join_gathering (self, self->run.gathering, self->run.cause);
}

static char *
describe (LwMonitor *self, const LwJobProcess *process, LwCause cause)
{
  g_autoptr (LwCapturedProcess) ended = lw_captured_process_new ();
  g_autofree char *what = NULL;

  if (cause == LW_CAUSE_TERMINATED)
    return g_strdup (_ ("The job was sent SIGTERM."));
  lw_job_process_copy_end (process, ended);
  what = lw_captured_process_describe_end (ended);
  /* Translators: The last part is such as “received SIGSEGV”. */
  if (lw_job_process_get_role (process, self->processes) == LW_ROLE_RANK)
    return g_strdup_printf (_ ("Rank %d on %s %s."), process->rank.number, g_get_host_name (),
                            what);
  return g_strdup_printf (_ ("Process %d (%s) on %s %s."), process->pid, process->status.name,
                          g_get_host_name (), what);
}

/* Whether the others cannot go on without it, so that their dumps do no harm. Slurm's tasks may
 * have nothing to do with each other, and a rank that is sent SIGTERM may be saving its state. */
static gboolean
ends_job (LwMonitor *self, const LwJobProcess *process, LwCause cause)
{
  if (cause == LW_CAUSE_TERMINATED)
    return FALSE;
  if (process->rank.number < 0)
    return !process->has_known_parent;
  return process->rank.is_coupled && lw_job_process_leads_rank (process, self->processes);
}

/* SIGTERM comes to all ranks alike, and a program may go on after it has printed a traceback. */
static void
note_cause (LwMonitor *self, LwJobProcess *process, LwCause cause)
{
  gboolean is_in_gathering = process->gathering == self->gathering.number;

  if (cause == LW_CAUSE_TERMINATED ||
      (process->end != LW_CAUSE_NONE && (process->end != LW_CAUSE_UNCAUGHT || self->is_gathering)))
    return;
  process->end = cause;
  /* While the first to fail is held, another that fails has a cause of its own. One that was killed
   * could not be held. */
  if (self->is_gathering)
    process->is_outdated |=
        !is_in_gathering || (cause != LW_CAUSE_KILLED && self->gathering.cause != LW_CAUSE_KILLED);
}

static gboolean
has_dump_to_give (const LwJobProcess *process, LwCause cause)
{
  return cause == LW_CAUSE_EXCEPTION || (cause == LW_CAUSE_TERMINATED && process->uses_cuda &&
                                         !process->is_dumped && process->end == LW_CAUSE_NONE);
}

/* The first failure brings others after it, whose stacks would only hide what the job was doing. */
void
lw_monitor_consider (LwMonitor *self, LwJobProcess *process, LwCause cause)
{
  gboolean is_consequence;
  g_autofree char *description = NULL;
  guint number;

  if (cause == LW_CAUSE_NONE || self->is_over)
    return;
  note_cause (self, process, cause);
  lw_monitor_follow_run (self);
  if (self->is_gathering)
    {
      process->is_outdated |= has_dump_to_give (process, cause);
      return;
    }

  is_consequence = self->run.is_aftermath && process->gathering != 0 &&
                   process->gathering == self->gathering.number;
  if (is_consequence && has_dump_to_give (process, cause))
    {
      process->is_outdated = TRUE;
      resume_gathering (self);
    }
  if (is_consequence ||
      !(lw_cause_may_be_harmless (cause) ? self->run.takes_exits : self->run.takes_crashes))
    return;

  number = MAX (self->run.next, self->gathering.number + 1);
  description = describe (self, process, cause);
  cause = lw_run_folder_begin_gathering (self->run_folder, &number, cause,
                                         ends_job (self, process, cause), description);
  if (cause != LW_CAUSE_NONE)
    join_gathering (self, number, cause);
}

static gboolean
on_tick (gpointer data)
{
  LwMonitor *self = data;
  gboolean had_processes = g_hash_table_size (self->processes) > 0;

  if (self->listener < 0)
    return G_SOURCE_CONTINUE;
  lw_monitor_poll_processes (self);
  lw_monitor_follow_run (self);
  if (self->run.is_ending)
    end_processes (self);
  if (!self->is_gathering)
    lw_monitor_watch_dumps (self);
  if (!self->is_gathering && (self->gathering.cause == LW_CAUSE_REQUEST ||
                              g_get_monotonic_time () - self->gathering_end > ABORT_TIME))
    lw_monitor_release_aborted (self);
  if (!self->is_over && (self->is_gathering || self->run.is_ending))
    lw_monitor_write_state (self);
  if (had_processes || g_get_monotonic_time () - self->start_time > START_TIME)
    lw_monitor_end_if_idle (self);
  return G_SOURCE_CONTINUE;
}

static gboolean
on_supervisor_gone (int fd, GIOCondition condition, gpointer data)
{
  ((LwMonitor *) data)->is_over = TRUE;
  return G_SOURCE_REMOVE;
}

/* Whoever makes the folder first could read the records. */
static gboolean
make_private_folder (const char *path)
{
  GStatBuf status;

  return (g_mkdir (path, 0700) == 0 || errno == EEXIST) && g_lstat (path, &status) == 0 &&
         S_ISDIR (status.st_mode) && status.st_uid == geteuid () && (status.st_mode & 077) == 0;
}

/* Gives up all that it has from the job's process that started it, which waits for the end of the
 * first process here. Returns a descriptor whose closing brings that end. */
static int
detach (void)
{
  int ends[2];
  char byte;

  closefrom (STDIN_FILENO);
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
    (void) open ("/dev/null", O_RDWR);
  if (!g_unix_open_pipe (ends, FD_CLOEXEC, NULL) || fork () == 0)
    return ends[1];
  close (ends[1]);
  _exit (read (ends[0], &byte, 1) < 0);
}

/* A signal for the whole job must leave the monitor the time to gather. */
static void
set_up_process (void)
{
  static const int ignored[] = { SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGUSR1, SIGUSR2, SIGXFSZ };
  struct rlimit files;

  setsid ();
  umask (077);
  (void) g_chdir ("/");
  for (guint i = 0; i < G_N_ELEMENTS (ignored); i++)
    (void) signal (ignored[i], SIG_IGN);
  if (getrlimit (RLIMIT_NOFILE, &files) == 0)
    setrlimit (RLIMIT_NOFILE, &(struct rlimit){ files.rlim_max, files.rlim_max });
}

static void
serve (LwMonitor *self, int ready)
{
  g_autoptr (GHashTable) processes =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) lw_job_process_unref);
  g_autoptr (GHashTable) ranks = g_hash_table_new (NULL, NULL);
  g_autoptr (GArray) held = g_array_new (FALSE, FALSE, sizeof (int));
  g_autoptr (GArray) aborted = g_array_new (FALSE, FALSE, sizeof (int));

  self->processes = processes;
  self->ranks = ranks;
  self->held = held;
  self->aborted = aborted;
  self->start_time = g_get_monotonic_time ();
  self->gathering.number = self->node.gathered = self->run.gathering;
  lw_monitor_write_state (self);

  g_timeout_add (LW_MONITOR_TICK_MSEC, on_tick, self);
  if (self->run.hang_after > 0)
    spawn (self, lw_monitor_watch_progress);
  if (self->is_first)
    {
      send (ready, "", 1, 0);
      g_unix_fd_add (ready, G_IO_IN, on_supervisor_gone, self);
    }
  else
    close (ready);

  while (!self->is_over || self->n_fibers > 0)
    g_main_context_iteration (NULL, TRUE);
  stop_listening (self);
  g_free (self->gathering.folder);
}

int
lw_monitor_main (gboolean is_first, const char *run, const char *library, const char *node)
{
  int ready = is_first ? STDIN_FILENO : detach ();
  g_autofree char *state_path = lw_run_folder_dup_state_path (run);
  g_autofree char *node_path = lw_run_folder_dup_node_path (run, node);
  LwMonitor self = { is_first, run, node, state_path, node_path };
  gboolean is_ready;

  set_up_process ();
  is_ready = lw_state_read (state_path, &self.run, sizeof self.run) && lw_monitor_listen (&self) &&
             make_private_folder (node);
  if (is_ready)
    serve (&self, ready);
  else
    g_printerr (_ ("lanewise: Cannot watch the job from “%s”: %s.\n"), node, g_strerror (errno));

  if (is_first)
    {
      lw_private_folder_remove (library);
      lw_private_folder_remove (run);
    }
  return is_ready ? EXIT_SUCCESS : EXIT_FAILURE;
}
