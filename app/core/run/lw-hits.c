#include "core/run/lw-hits.h"

#include <glib/gi18n.h>

#include "core/gdb/lw-gdb-gpu.h"
#include "core/run/lw-trace.h"
#include "core/values/lw-expression.h"

typedef struct
{
  const char *condition;
  const GArray *threads;
  gboolean *holds;
  GError *error;
} Test;

static void
test_thread (LwJob *job, guint index, gpointer data)
{
  Test *test = data;
  g_autoptr (GError) error = NULL;

  test->holds[index] = lw_gdb_test_condition (job, &g_array_index (test->threads, LwFocus, index),
                                              test->condition, &error);
  if (error == NULL)
    return;

  /* The debugger stops where it cannot tell, too. */
  test->holds[index] = TRUE;
  if (test->error == NULL)
    test->error = g_steal_pointer (&error);
}

/* Keeps the threads in which the breakpoint's condition holds. FALSE if it fails in one. */
static gboolean
filter_threads (LwSession *session, LwJob *job, LwBreakpoint *breakpoint, GArray *threads)
{
  g_autofree char *condition = lw_expression_translate_condition (breakpoint->condition, NULL);
  g_autofree gboolean *holds = g_new0 (gboolean, threads->len);
  Test test = { condition, threads, holds };
  g_autoptr (GError) error = NULL;
  g_autofree char *message = NULL;
  guint n_kept = 0;

  if (condition == NULL)
    return TRUE;
  lw_job_for_each (job, threads->len, test_thread, &test);
  for (guint i = 0; i < threads->len; i++)
    if (holds[i])
      g_array_index (threads, LwFocus, n_kept++) = g_array_index (threads, LwFocus, i);
  g_array_set_size (threads, n_kept);

  /* The debugger may call a function in a condition, where we may not. */
  error = test.error;
  if (error == NULL || lw_job_is_cancelled (job) ||
      g_error_matches (error, LW_ERROR, LW_ERROR_SIDE_EFFECT))
    return TRUE;
  message = g_strdup_printf (_ ("The condition cannot be evaluated: %s"), error->message);
  lw_breakpoints_set_error (lw_session_get_breakpoints (session), breakpoint, message);
  return FALSE;
}

static gboolean
count_hit (LwSession *session, LwJob *job, LwBreakpoint *breakpoint, const GArray *threads)
{
  if (!lw_breakpoint_count_hit (breakpoint))
    return FALSE;
  if (breakpoint->trace == NULL)
    return TRUE;
  lw_trace_log (session, job, breakpoint->trace, threads);
  return FALSE;
}

static GArray *
list_threads_at (const GPtrArray *kernels, const GArray *warps, LwBreakpoint *breakpoint)
{
  GArray *threads = g_array_new (FALSE, FALSE, sizeof (LwFocus));

  for (guint i = 0; i < warps->len; i++)
    {
      const LwWarpSlot *warp = &g_array_index (warps, LwWarpSlot, i);
      const LwKernel *kernel = lw_kernels_find (kernels, warp->kernel);

      if (kernel == NULL || !lw_breakpoint_state_is_at (breakpoint->state, warp->pc))
        continue;
      for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
        if (warp->active_mask & (1U << lane))
          {
            LwFocus thread = lw_warp_slot_get_lane_focus (warp, kernel->block_dim, lane);

            g_array_append_val (threads, thread);
          }
    }
  return threads;
}

static LwFocus
choose_thread (const GArray *threads, const LwFocus *preferred)
{
  for (guint i = 0; i < threads->len; i++)
    if (lw_focus_equal (&g_array_index (threads, LwFocus, i), preferred))
      return *preferred;
  return g_array_index (threads, LwFocus, 0);
}

/* Tests the LwWarpSlots in @warps. @thread is the one to prefer, and becomes the one to show. */
gboolean
lw_hits_test_warps (
    LwSession *session, LwJob *job, const GPtrArray *kernels, const GArray *warps, LwFocus *thread)
{
  LwBreakpoints *breakpoints = lw_session_get_breakpoints (session);
  LwFocus preferred = *thread;
  gboolean stops = FALSE;

  for (guint i = 0; i < lw_breakpoints_get_count (breakpoints); i++)
    {
      g_autoptr (LwBreakpoint) breakpoint = g_object_ref (lw_breakpoints_get (breakpoints, i));
      g_autoptr (GArray) threads = list_threads_at (kernels, warps, breakpoint);
      gboolean is_bad =
          breakpoint->condition != NULL && !filter_threads (session, job, breakpoint, threads);

      if (threads->len == 0 || lw_job_is_cancelled (job) ||
          !(count_hit (session, job, breakpoint, threads) || is_bad))
        continue;
      if (!stops || !lw_focus_equal (thread, &preferred))
        *thread = choose_thread (threads, &preferred);
      stops = TRUE;
    }
  return stops;
}

/* The debugger names one thread, but "continue" carries every warp past its breakpoint. */
static gboolean
test_whole_gpu (LwSession *session, LwJob *job, LwFocus *thread)
{
  g_autoptr (GPtrArray) kernels = NULL;
  g_autoptr (GPtrArray) devices = lw_gdb_list_devices (job, &kernels);
  g_autoptr (GArray) warps = g_array_new (FALSE, FALSE, sizeof (LwWarpSlot));

  for (guint i = 0; i < devices->len; i++)
    {
      const LwDevice *device = g_ptr_array_index (devices, i);

      for (guint j = 0; j < device->active_sms->len; j++)
        lw_gdb_list_sm_warps (job, device->id, g_array_index (device->active_sms, int, j), warps,
                              NULL);
    }
  return lw_hits_test_warps (session, job, kernels, warps, thread);
}

/* For a stop at a breakpoint whose condition the debugger has tested. It may move the focus. */
gboolean
lw_hits_test_stop (LwSession *session, LwJob *job, LwStop *stop)
{
  LwBreakpoints *breakpoints = lw_session_get_breakpoints (session);
  g_autoptr (LwBreakpoint) breakpoint = NULL;
  g_autoptr (GArray) threads = g_array_new (FALSE, FALSE, sizeof (LwFocus));
  gboolean is_bad;

  g_set_object (&breakpoint, lw_breakpoints_find_number (breakpoints, stop->breakpoint));
  if (stop->focus.on_device && lw_breakpoints_may_go_on (breakpoints))
    return test_whole_gpu (session, job, &stop->focus) ||
           (breakpoint != NULL && !lw_breakpoint_may_go_on (breakpoint));

  /* One that is not the user's may have been set in the console, or deleted a moment ago. */
  if (breakpoint == NULL)
    return !lw_breakpoints_are_dirty (breakpoints);

  g_array_append_val (threads, stop->focus);
  is_bad = breakpoint->condition != NULL && !filter_threads (session, job, breakpoint, threads);
  /* The debugger tests no condition of a data breakpoint. */
  if (threads->len == 0 && breakpoint->data != NULL)
    return FALSE;
  return count_hit (session, job, breakpoint, threads) || is_bad;
}
