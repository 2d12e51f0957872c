/* The way to one node of a CUDA graph. The debugger does not announce those, so the recorder stops
 * the host before the graph's launch, and a breakpoint on the kernel then counts its nodes. */

#include <glib/gi18n.h>

#include "core/gdb/lw-gdb-gpu.h"
#include "core/recording/lw-preload.h"
#include "core/run/lw-run.h"

static void
wait_at (LwRun *self, LwJob *job, const char *function)
{
  lw_run_watch_calls (job, NULL, NULL, self->step_breakpoints, FALSE);
  lw_run_watch_calls (job, (const char *[]){ function, NULL }, NULL, self->step_breakpoints, TRUE);
}

/* Replaces @stop. FALSE if it is another than the one that is waited for. */
static gboolean
run_on (LwRun *self, LwJob *job, gboolean to_device, LwStop **stop, GError **error)
{
  gboolean goes_on = TRUE;

  while (goes_on)
    {
      LwResume how = *stop == NULL ? LW_RESUME_RUN : LW_RESUME_CONTINUE;

      g_clear_pointer (stop, lw_stop_free);
      *stop = lw_run_resume_all (self, job, NULL, how, &goes_on, error);
      if (goes_on && (*stop)->reason == LW_STOP_BREAKPOINT &&
          (to_device ? (*stop)->focus.on_device
                     : lw_breakpoint_numbers_contain (self->step_breakpoints, (*stop)->breakpoint)))
        return TRUE;
    }
  return FALSE;
}

static gboolean
run_to_graph (LwRun *self, LwJob *job, guint launch, LwStop **stop, GError **error)
{
  wait_at (self, job, "cuInit");
  if (!run_on (self, job, FALSE, stop, error))
    return FALSE;
  if (!lw_gdb_request_launch (job, launch))
    {
      (*stop)->reason = LW_STOP_INTERRUPT;
      (*stop)->remark = g_strdup_printf (_ ("Launch %u is a node of a CUDA graph, which only the "
                                            "recorder can count. Turn it on, and try again."),
                                         launch);
      return FALSE;
    }
  wait_at (self, job, LW_BEFORE_LAUNCH);
  lw_run_show_progress (self, LW_PROGRESS_DELAY_OF_RUN, _ ("Running to launch %u"), launch);
  return run_on (self, job, FALSE, stop, error);
}

LwStop *
lw_run_to_node (LwRun *self, LwJob *job, const LwDestination *destination, GError **error)
{
  g_autoptr (GHashTable) kernels = g_hash_table_new (NULL, NULL);
  LwStop *stop = NULL;

  if (!run_to_graph (self, job, destination->launch, &stop, error))
    return stop;

  wait_at (self, job, destination->kernel);
  while (g_hash_table_size (kernels) < destination->node && run_on (self, job, TRUE, &stop, error))
    {
      g_hash_table_add (kernels, GINT_TO_POINTER (stop->focus.kernel));
      lw_run_show_progress (self, LW_PROGRESS_DELAY_OF_RUN, _ ("Running: node %u of %u"),
                            g_hash_table_size (kernels), destination->node);
    }
  if (g_hash_table_size (kernels) == destination->node)
    stop->reason = LW_STOP_KERNEL_LAUNCH;
  lw_gdb_request_launch (job, 0);
  return stop;
}
