/* Counts the launches of a run while a breakpoint's condition names one, or a move leads to
 * one. */

#include <glib/gi18n.h>

#include "core/gdb/lw-gdb-gpu.h"
#include "core/recording/lw-preload.h"
#include "core/run/lw-run.h"

/* The runtime and the libraries go through these too. */
static const char *const kernel_calls[] = {
  "cuLaunchKernel",
  "cuLaunchKernel_ptsz",
  "cuLaunchCooperativeKernel",
  "cuLaunchKernelEx",
  "cuLaunchKernelEx_ptsz",
  "cuLaunchCooperativeKernel_ptsz",
  NULL,
};
static const char *const graph_calls[] = { "cuGraphLaunch", "cuGraphLaunch_ptsz", NULL };

static GPtrArray *
list_bindings (LwRun *self)
{
  GPtrArray *bindings =
      g_ptr_array_new_with_free_func ((GDestroyNotify) lw_breakpoint_binding_unref);

  for (guint i = 0; i < lw_binder_get_count (self->binder); i++)
    {
      LwBreakpointBinding *binding = lw_binder_get (self->binder, i);

      if (binding->state != NULL && binding->prefilter != NULL &&
          lw_prefilter_get_launches (binding->prefilter)->len > 0)
        g_ptr_array_add (bindings, lw_breakpoint_binding_ref (binding));
    }
  return bindings;
}

gboolean
lw_run_expects_launch (LwRun *self)
{
  return self->wanted_launch != 0 && lw_launches_has_begun (self->launches, self->wanted_launch);
}

/* The first launch that any of @bindings waits for, or 0. */
static guint
find_awaited (LwRun *self, const GPtrArray *bindings)
{
  guint first = 0;

  if (self->wanted_launch != 0)
    return self->wanted_launch;

  for (guint i = 0; i < bindings->len; i++)
    {
      LwPrefilter *prefilter = ((LwBreakpointBinding *) bindings->pdata[i])->prefilter;
      guint awaited = prefilter != NULL ? lw_launches_find_awaited (self->launches, prefilter) : 0;

      if (awaited != 0 && (first == 0 || awaited < first))
        first = awaited;
    }
  return first;
}

void
lw_run_note_launch (LwRun *self, int kernel, const char *description)
{
  g_autoptr (GPtrArray) bindings = list_bindings (self);
  guint awaited = find_awaited (self, bindings);

  if (lw_launches_note_start (self->launches, kernel) == awaited)
    lw_log_add (lw_inferior_get_log (self->inferior), LW_LOG_INFO, _ ("Launch %u is %s."), awaited,
                description);
}

static void
set_counting (LwRun *self, LwJob *job, gboolean is_counting)
{
  g_autoptr (GArray) contexts = NULL;

  if (is_counting == (self->graph_breakpoints->len > 0))
    return;

  contexts = is_counting ? lw_gdb_list_contexts (job) : NULL;
  if (contexts == NULL || contexts->len > 0)
    {
      lw_launches_close (self->launches);
      is_counting = FALSE;
    }
  lw_gdb_announce_launches (job, is_counting);
  lw_run_watch_calls (job, graph_calls, NULL, self->graph_breakpoints, is_counting);
}

static void
sync_binding (LwRun *self, LwJob *job, LwBreakpointBinding *binding)
{
  gboolean is_lost;

  if (binding->state == NULL || binding->prefilter == NULL)
    return;

  is_lost = lw_launches_is_closed (self->launches) &&
            lw_launches_find_awaited (self->launches, binding->prefilter) != 0;
  if (is_lost)
    lw_binder_set_error (
        self->binder, binding,
        self->has_launched_graph
            ? _ ("Launches cannot be counted once the program has launched a CUDA graph.")
            : _ ("Launches have not been counted from the start of this run. Restart it."));

  lw_binder_set_dormant (job, binding,
                         self->ignores_gpu_hits || is_lost ||
                             !lw_launches_may_hit (self->launches, binding->prefilter));
}

static void
stop_watching_calls (LwRun *self, LwJob *job)
{
  lw_run_watch_calls (job, NULL, NULL, self->launch_breakpoints, FALSE);
  lw_run_watch_calls (job, NULL, NULL, self->graph_breakpoints, FALSE);
  lw_run_watch_calls (job, NULL, NULL, self->recorder_breakpoints, FALSE);
}

void
lw_run_sync_launches (LwRun *self, LwJob *job)
{
  g_autoptr (GPtrArray) bindings = list_bindings (self);

  if (!lw_inferior_get_debugger (self->inferior)->has_cuda || self->recorder_breakpoints->len > 0)
    return;

  /* A stop of the host would hide the kernel's. */
  if (lw_run_expects_launch (self))
    {
      stop_watching_calls (self, job);
      return;
    }

  set_counting (self, job,
                (bindings->len > 0 || self->wanted_launch != 0) &&
                    !lw_launches_is_closed (self->launches));
  lw_run_watch_calls (job, kernel_calls, NULL, self->launch_breakpoints,
                      !lw_launches_is_closed (self->launches) &&
                          find_awaited (self, bindings) != 0);
  for (guint i = 0; self->wanted_launch == 0 && i < bindings->len; i++)
    sync_binding (self, job, bindings->pdata[i]);
}

/* The recorder counts the launches at no cost, those of graphs too. It also keeps back the ones
 * after the wanted one: told of many that are waiting, the debugger is slow or hangs. */
static gboolean
leave_count_to_recorder (LwRun *self, LwJob *job)
{
  if (self->wanted_launch == 0 || lw_launches_has_begun (self->launches, 1) ||
      !lw_gdb_request_launch (job, self->wanted_launch) || self->wanted_launch == 1)
    return FALSE;

  stop_watching_calls (self, job);
  lw_run_watch_calls (job, (const char *[]){ LW_BEFORE_LAUNCH, NULL }, NULL,
                      self->recorder_breakpoints, TRUE);
  lw_gdb_announce_launches (job, FALSE);
  lw_run_show_progress (self, LW_PROGRESS_DELAY_OF_RUN, _ ("Running to launch %u"),
                        self->wanted_launch);
  return TRUE;
}

static void
take_count_from_recorder (LwRun *self, LwJob *job)
{
  lw_launches_skip (self->launches, self->wanted_launch - 1);
  stop_watching_calls (self, job);
  lw_gdb_announce_launches (job, TRUE);
}

gboolean
lw_run_count_launch (LwRun *self, LwJob *job, LwStop *stop)
{
  g_autoptr (GPtrArray) bindings = list_bindings (self);
  guint awaited = find_awaited (self, bindings);
  gboolean is_kernel = lw_breakpoint_numbers_contain (self->launch_breakpoints, stop->breakpoint);
  gboolean is_graph = lw_breakpoint_numbers_contain (self->graph_breakpoints, stop->breakpoint);

  if (lw_breakpoint_numbers_contain (self->recorder_breakpoints, stop->breakpoint))
    take_count_from_recorder (self, job);
  if ((!is_kernel && !is_graph) || leave_count_to_recorder (self, job))
    return FALSE;

  if (is_kernel)
    {
      /* A program that links the driver comes through the recorder's function of that name first.
       */
      if (stop->frame->library == NULL || !g_str_has_suffix (stop->frame->library, LW_PRELOAD_NAME))
        lw_launches_note_call (self->launches);
      if (awaited != 0)
        lw_run_show_progress (self, LW_PROGRESS_DELAY_OF_RUN, _ ("Running: launch %u of %u"),
                              lw_launches_get_count (self->launches) + 1, awaited);
      return FALSE;
    }

  /* The debugger does not announce a graph's kernels. */
  self->has_launched_graph = TRUE;
  lw_launches_close (self->launches);
  lw_run_sync_launches (self, job);
  if (awaited == 0)
    return FALSE;

  stop->reason = LW_STOP_INTERRUPT;
  stop->remark = g_strdup_printf (
      _ ("Launch %u cannot be found: the kernels of a CUDA graph cannot be counted."), awaited);
  return TRUE;
}

static gboolean
is_other_launch (LwRun *self, const LwStop *stop)
{
  return stop != NULL && stop->reason == LW_STOP_KERNEL_LAUNCH &&
         lw_launches_get_number (self->launches, stop->focus.kernel) != self->wanted_launch;
}

LwStop *
lw_run_to_launch (LwRun *self, LwJob *job, guint number, GError **error)
{
  LwStop *stop;

  self->wanted_launch = number;
  stop = lw_run_continue (self, job, NULL, LW_RESUME_RUN, error);
  while (is_other_launch (self, stop))
    {
      lw_stop_free (stop);
      stop = lw_run_continue (self, job, NULL, LW_RESUME_CONTINUE, error);
    }
  self->wanted_launch = 0;

  /* Launches that were skipped may yet be announced. */
  lw_launches_close (self->launches);
  stop_watching_calls (self, job);
  lw_gdb_announce_launches (job, FALSE);
  lw_gdb_request_launch (job, 0);
  return stop;
}
