/* How long a node has been without progress. */

#include "core/capture/lw-dump-pipes.h"
#include "core/capture/lw-monitor-private.h"
#include "core/capture/lw-progress.h"

#define MAX_INTERVAL (10 * G_TIME_SPAN_SECOND)

typedef struct
{
  LwMonitor *monitor;
  LwProgress *progress;
  GArray *processes;
  gboolean has_progress;
  GTimeSpan idle;       /* of the host */
  GTimeSpan sampled_at; /* what that was when the GPUs were last looked at, or 0 */
  GTimeSpan gpu_idle;   /* between the first and the last of the looks that agree */
  guint64 sample;
} Watch;

static void
check_host (gpointer data)
{
  Watch *self = data;

  self->has_progress = lw_progress_check (self->progress, self->processes);
}

static void
skip_host (gpointer data)
{
  Watch *self = data;

  lw_progress_skip (self->progress, self->processes);
}

static void
sample_gpu (int fd, int pid, gpointer data)
{
  Watch *self = data;

  self->sample = lw_dump_pipe_sample (fd, self->monitor->node_folder, pid);
}

/* The host may be far ahead of the GPU, and wait for it. Only a dump tells which kernels and blocks
 * are running. */
static gboolean
has_gpu_moved (Watch *self, const GPtrArray *all)
{
  gboolean has_sampled = FALSE;
  gboolean has_moved = FALSE;

  for (guint i = 0; i < all->len && !self->monitor->is_gathering; i++)
    {
      LwJobProcess *process = all->pdata[i];

      if (process->dump_fd < 0 || process->is_gone || lw_dump_pipe_has_data (process->dump_fd))
        continue;
      lw_job_process_use_dump_pipe (process, self->monitor->node_folder, sample_gpu, self);
      has_moved |= self->sample != process->gpu_sample;
      has_sampled = TRUE;
      process->gpu_sample = self->sample;
    }
  if (has_sampled)
    lw_fiber_run_in_thread (skip_host, self);
  return has_moved;
}

/* Returns the time for which there is known to have been no progress. */
static GTimeSpan
check (Watch *self, GTimeSpan elapsed)
{
  LwMonitor *monitor = self->monitor;
  GTimeSpan half = monitor->run.hang_after / 2;
  g_autoptr (GPtrArray) all = NULL;
  gboolean uses_cuda = FALSE;

  lw_monitor_adopt (monitor);
  all = lw_monitor_list_processes (monitor);
  g_array_set_size (self->processes, 0);
  for (guint i = 0; i < all->len; i++)
    {
      const LwJobProcess *process = all->pdata[i];
      LwWatchedProcess watched = {
        process->pid, lw_job_process_get_role (process, monitor->processes) == LW_ROLE_LAUNCHER
      };

      g_array_append_val (self->processes, watched);
      uses_cuda |= process->uses_cuda;
    }
  lw_fiber_run_in_thread (check_host, self);

  self->idle += elapsed;
  if (self->has_progress || monitor->has_progress)
    self->idle = self->sampled_at = self->gpu_idle = 0;
  monitor->has_progress = FALSE;

  /* A dump disturbs the job, so the first is taken only once a hang is likely. */
  if (uses_cuda && self->idle - self->sampled_at >= half)
    {
      gboolean has_moved = has_gpu_moved (self, all) || self->sampled_at == 0;

      self->gpu_idle = has_moved ? 0 : self->gpu_idle + self->idle - self->sampled_at;
      self->sampled_at = self->idle;
    }
  return uses_cuda ? self->gpu_idle : self->idle;
}

/* Time in which the monitor did not run counts for nothing: the job was suspended as well. */
void
lw_monitor_watch_progress (gpointer data)
{
  LwMonitor *monitor = data;
  g_autoptr (GArray) processes = g_array_new (FALSE, FALSE, sizeof (LwWatchedProcess));
  Watch self = { monitor, lw_progress_new (monitor->node_folder), processes };
  GTimeSpan interval = MIN (monitor->run.hang_after / 10, MAX_INTERVAL);
  GTimeSpan slept = 0;

  while (!monitor->is_over)
    {
      lw_fiber_sleep (LW_MONITOR_TICK_MSEC);
      slept += LW_MONITOR_TICK_MSEC * G_TIME_SPAN_MILLISECOND;
      if (slept < interval || monitor->is_gathering || monitor->is_over || monitor->run.is_ending)
        continue;

      lw_fiber_lock (&monitor->tracing);
      monitor->node.idle = check (&self, slept);
      lw_fiber_unlock (&monitor->tracing);
      slept = 0;
      if (!monitor->is_over)
        lw_monitor_write_state (monitor);
    }
  lw_progress_free (self.progress);
  monitor->n_fibers--;
}
