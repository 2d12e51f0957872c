/* How long a node has been without progress. */

#include "core/capture/lw-monitor-private.h"
#include "core/capture/lw-progress.h"

#define MAX_INTERVAL (10 * G_TIME_SPAN_SECOND)

typedef struct
{
  LwProgress *progress;
  GArray *processes;
  gboolean has_progress;
} Check;

static void
run_check (gpointer data)
{
  Check *check = data;

  check->has_progress = lw_progress_check (check->progress, check->processes);
}

static gboolean
has_progress (LwMonitor *self, LwProgress *progress)
{
  g_autoptr (GArray) processes = g_array_new (FALSE, FALSE, sizeof (LwWatchedProcess));
  g_autoptr (GPtrArray) all = lw_monitor_list_processes (self);
  Check check = { progress, processes };

  for (guint i = 0; i < all->len; i++)
    {
      const LwJobProcess *process = all->pdata[i];
      LwRole role = lw_job_process_get_role (process, self->processes);

      g_array_append_val (processes,
                          ((LwWatchedProcess){ process->pid, role == LW_ROLE_LAUNCHER }));
    }
  lw_fiber_lock (&self->tracing);
  lw_fiber_run_in_thread (run_check, &check);
  lw_fiber_unlock (&self->tracing);

  check.has_progress |= self->has_progress;
  self->has_progress = FALSE;
  return check.has_progress;
}

/* Ticks are counted, and no clock is read: while the monitor is suspended, so is the job. */
void
lw_monitor_watch_progress (gpointer data)
{
  LwMonitor *self = data;
  LwProgress *progress = lw_progress_new (self->node_folder);
  GTimeSpan interval = MIN (self->run.hang_after / 10, MAX_INTERVAL);
  GTimeSpan slept = 0;

  while (!self->is_over)
    {
      lw_fiber_sleep (LW_MONITOR_TICK_MSEC);
      slept += LW_MONITOR_TICK_MSEC * G_TIME_SPAN_MILLISECOND;
      if (slept < interval || self->is_gathering || self->is_over || self->run.is_ending)
        continue;

      lw_monitor_adopt (self);
      self->node.idle = has_progress (self, progress) ? 0 : self->node.idle + slept;
      slept = 0;
      if (!self->is_over)
        lw_monitor_write_state (self);
    }
  lw_progress_free (progress);
  self->n_fibers--;
}
