/* The debugger names one thread at a stop, but "continue" carries every warp past its breakpoint.
 * So all of them are tested here. */

#include <glib/gi18n.h>

#include "core/gdb/lw-gdb-gpu.h"
#include "core/run/lw-condition-test.h"
#include "core/run/lw-gpu-sweep.h"
#include "core/run/lw-hits.h"

typedef struct
{
  LwRun *run;
  LwJob *job;
  const GPtrArray *kernels;
  const GArray *warps;
  LwFocus preferred;
  const LwKernel *kernel; /* that has stopped the whole GPU; NULL in a test of a few warps */
  gboolean is_paused;
} Test;

/* What the test has found for one breakpoint. */
typedef struct
{
  LwBreakpointBinding *binding;
  GArray *threads;
  gboolean has_failed;
} Finding;

/* The threads of one kernel at one address. */
typedef struct
{
  Test *test;
  const LwKernel *kernel;
  guint64 address;
  gboolean wants_all;
} Group;

static void
finding_clear (gpointer data)
{
  lw_breakpoint_binding_unref (((Finding *) data)->binding);
  g_array_unref (((Finding *) data)->threads);
}

static gboolean
passes (LwRun *run,
        LwBreakpointBinding *binding,
        const LwKernel *kernel,
        LwDim3 block,
        const LwDim3 *thread)
{
  return binding->prefilter == NULL ||
         lw_prefilter_passes (binding->prefilter,
                              &(LwCoordinates){ lw_launches_get_number (run->launches, kernel->id),
                                                kernel, &block, thread });
}

/* Those that the condition may hold in. The preferred one is first, unless their order shows. */
static GArray *
list_threads (const Group *group, LwBreakpointBinding *binding)
{
  const Test *test = group->test;
  const LwKernel *kernel = group->kernel;
  GArray *threads = g_array_new (FALSE, FALSE, sizeof (LwFocus));

  for (guint i = 0; i < test->warps->len; i++)
    {
      const LwWarpSlot *warp = &g_array_index (test->warps, LwWarpSlot, i);

      if (warp->pc != group->address || warp->kernel != kernel->id ||
          !passes (test->run, binding, kernel, warp->block, NULL))
        continue;

      for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
        {
          LwFocus thread = lw_warp_slot_get_lane_focus (warp, kernel->block_dim, lane);
          gboolean is_first = !group->wants_all && lw_focus_equal (&thread, &test->preferred);

          if ((warp->active_mask & (1U << lane)) != 0 &&
              passes (test->run, binding, kernel, thread.block, &thread.thread))
            g_array_insert_val (threads, is_first ? 0 : threads->len, thread);
        }
    }
  return threads;
}

static gboolean
goes_on (guint n_tested, guint n_threads, guint n_found, gpointer data)
{
  Group *group = data;
  LwRun *run = group->test->run;

  if (n_found > 0 && !group->wants_all)
    return FALSE;
  if (group->test->kernel == NULL)
    return TRUE;

  lw_run_show_grid_progress (run, group->test->kernel, lw_sweep_get_n_started (run->sweep),
                             n_tested, n_threads);
  group->test->is_paused = run->wants_break;
  return !run->wants_break;
}

static void
test_group (Group *group, const LwWarpSlot *first, Finding *finding)
{
  Test *test = group->test;
  LwFocus thread = lw_warp_slot_get_focus (first);
  g_autoptr (GArray) threads = NULL;
  gboolean is_first;

  lw_condition_review (test->run, test->job, finding->binding, &thread, group->address);
  threads = list_threads (group, finding->binding);
  finding->has_failed |= !lw_condition_filter_threads (test->run, test->job, finding->binding,
                                                       threads, goes_on, group);

  is_first = threads->len > 0 && !group->wants_all &&
             lw_focus_equal (&g_array_index (threads, LwFocus, 0), &test->preferred);
  g_array_insert_vals (finding->threads, is_first ? 0 : finding->threads->len, threads->data,
                       threads->len);
}

static void
test_binding (Test *test, Finding *finding)
{
  for (guint k = 0; k < test->kernels->len; k++)
    {
      g_autoptr (GHashTable) seen = g_hash_table_new (g_int64_hash, g_int64_equal);
      Group group = { test, test->kernels->pdata[k],
                      .wants_all = finding->binding->request->trace != NULL };

      for (guint i = 0; i < test->warps->len && !test->is_paused; i++)
        {
          LwWarpSlot *warp = &g_array_index (test->warps, LwWarpSlot, i);

          group.address = warp->pc;
          if (warp->kernel == group.kernel->id && !finding->binding->is_dormant &&
              lw_breakpoint_binding_is_at (finding->binding, warp->pc) &&
              g_hash_table_add (seen, &warp->pc))
            test_group (&group, warp, finding);
        }
    }
}

/* Nothing is counted or logged until all is tested, so a test that is paused can be made again. */
static gboolean
test_warps (Test *test, LwFocus *shown)
{
  g_autoptr (GPtrArray) bindings = lw_binder_list_in_gpu_code (test->run->binder);
  g_autoptr (GArray) findings = g_array_new (FALSE, FALSE, sizeof (Finding));
  gboolean stops = FALSE;

  g_array_set_clear_func (findings, finding_clear);
  for (guint i = 0; i < bindings->len; i++)
    {
      Finding finding = { lw_breakpoint_binding_ref (bindings->pdata[i]),
                          g_array_new (FALSE, FALSE, sizeof (LwFocus)) };

      test_binding (test, &finding);
      g_array_append_val (findings, finding);
    }

  for (guint i = 0; i < findings->len && !test->is_paused; i++)
    {
      const Finding *finding = &g_array_index (findings, Finding, i);

      if (!(lw_hits_count (test->run, test->job, finding->binding, finding->threads) ||
            finding->has_failed))
        continue;
      if (!stops || !lw_focus_equal (shown, &test->preferred))
        *shown = g_array_index (finding->threads, LwFocus, 0);
      stops = TRUE;
    }
  return stops;
}

gboolean
lw_hits_test_warps (
    LwRun *run, LwJob *job, const GPtrArray *kernels, const GArray *warps, LwFocus *thread)
{
  return test_warps (&(Test){ run, job, kernels, warps, *thread }, thread);
}

/* Without listing any warps. FALSE if that thread does not settle it. */
static gboolean
test_named_thread (LwRun *run, LwJob *job, LwBreakpointBinding *named, const LwStop *stop)
{
  g_autoptr (GArray) threads = g_array_new (FALSE, FALSE, sizeof (LwFocus));
  LwCoordinates thread = { lw_launches_get_number (run->launches, stop->focus.kernel), NULL,
                           &stop->focus.block, &stop->focus.thread };

  lw_condition_review (run, job, named, &stop->focus, stop->frame->pc);
  if (lw_binder_counts_warps (run->binder) ||
      (named->prefilter != NULL && !lw_prefilter_passes (named->prefilter, &thread)))
    return FALSE;

  g_array_append_val (threads, stop->focus);
  lw_condition_filter_threads (run, job, named, threads, NULL, NULL);
  return lw_hits_count (run, job, named, threads);
}

static gboolean
find_cursor (const Test *test, LwStop *stop)
{
  for (guint i = 0; i < test->warps->len; i++)
    {
      const LwWarpSlot *warp = &g_array_index (test->warps, LwWarpSlot, i);

      if (lw_breakpoint_state_is_at (test->run->cursor, warp->pc))
        {
          stop->focus = lw_warp_slot_get_focus (warp);
          stop->frame->pc = warp->pc;
          return TRUE;
        }
    }
  return FALSE;
}

/* The stop's frame is that of the thread which the debugger has named. */
static void
follow_focus (const Test *test, LwStop *stop)
{
  const LwKernel *kernel = lw_kernels_find (test->kernels, stop->focus.kernel);

  for (guint i = 0; kernel != NULL && i < test->warps->len; i++)
    {
      const LwWarpSlot *warp = &g_array_index (test->warps, LwWarpSlot, i);
      LwFocus thread = lw_warp_slot_get_lane_focus (
          warp, kernel->block_dim, lw_lane_index_of (stop->focus.thread, kernel->block_dim));

      if (lw_focus_equal (&thread, &stop->focus))
        stop->frame->pc = warp->pc;
    }
}

gboolean
lw_hits_test_gpu (LwRun *run, LwJob *job, LwBreakpointBinding *named, LwStop *stop)
{
  g_autoptr (GPtrArray) kernels = NULL;
  g_autoptr (GPtrArray) devices = NULL;
  g_autoptr (GArray) warps = NULL;
  const LwKernel *kernel;
  Test test;

  run->has_untested_warps = FALSE;
  run->has_tested_warps = TRUE;
  if (run->ignores_gpu_hits)
    return FALSE;
  if (named != NULL && test_named_thread (run, job, named, stop))
    return TRUE;

  devices = lw_gdb_list_devices (job, &kernels);
  kernel = lw_kernels_find (kernels, stop->focus.kernel);
  /* The other threads cannot be listed, so the user has to look. */
  if (kernel == NULL)
    return named != NULL;

  warps = lw_run_sweep (run, job, stop, kernels);
  if (named != NULL || run->step_breakpoints->len == 0)
    lw_run_show_grid_progress (run, kernel, lw_sweep_get_n_started (run->sweep), 0, 0);

  test = (Test){ run, job, kernels, warps, stop->focus, kernel };
  if (test_warps (&test, &stop->focus))
    {
      follow_focus (&test, stop);
      return TRUE;
    }
  if (test.is_paused)
    {
      run->has_untested_warps = TRUE;
      stop->reason = LW_STOP_INTERRUPT;
      return TRUE;
    }
  return (named != NULL && !lw_breakpoint_may_auto_continue (named->request)) ||
         lw_breakpoint_state_is_at (run->cursor, stop->frame->pc) || find_cursor (&test, stop);
}
