/* Decides whether a stop at a breakpoint is a hit, and of which threads. */

#include "core/run/lw-hits.h"

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-gpu.h"
#include "core/run/lw-binder.h"
#include "core/run/lw-condition-test.h"
#include "core/run/lw-trace.h"
#include "core/source/lw-source-lines.h"

/* The threads at one location of a breakpoint, in none of which its condition can hold. */
typedef struct
{
  LwBreakpointBinding *binding;
  guint64 address;
} Cleared;

static GArray *
threads_new (const LwFocus *first)
{
  GArray *threads = g_array_new (FALSE, FALSE, sizeof (LwFocus));

  return first != NULL ? g_array_append_vals (threads, first, 1) : threads;
}

static gboolean
count_hit (LwInferior *inferior, LwJob *job, LwBreakpointBinding *binding, const GArray *threads)
{
  if (threads->len == 0 || lw_job_is_cancelled (job) || !lw_breakpoint_binding_count_hit (binding))
    return FALSE;
  if (binding->request->trace == NULL)
    return TRUE;
  lw_trace_log (inferior, job, binding->request->trace, threads);
  return FALSE;
}

/* With @preferred first, if it is among them and their order does not show. */
static GArray *
list_threads_at (const GPtrArray *kernels,
                 const GArray *warps,
                 guint64 address,
                 const LwFocus *preferred)
{
  GArray *threads = threads_new (NULL);

  for (guint i = 0; i < warps->len; i++)
    {
      const LwWarpSlot *warp = &g_array_index (warps, LwWarpSlot, i);
      const LwKernel *kernel = warp->pc == address ? lw_kernels_find (kernels, warp->kernel) : NULL;

      for (guint lane = 0; kernel != NULL && lane < LW_WARP_SIZE; lane++)
        if (warp->active_mask & (1U << lane))
          {
            LwFocus thread = lw_warp_slot_get_lane_focus (warp, kernel->block_dim, lane);

            g_array_insert_val (
                threads,
                preferred != NULL && lw_focus_equal (&thread, preferred) ? 0 : threads->len,
                thread);
          }
    }
  return threads;
}

static GArray *
list_addresses (const GArray *warps, LwBreakpointBinding *binding, const Cleared *cleared)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_int64_hash, g_int64_equal);
  GArray *addresses = g_array_new (FALSE, FALSE, sizeof (guint64));

  for (guint i = 0; i < warps->len; i++)
    {
      guint64 *pc = &g_array_index (warps, LwWarpSlot, i).pc;

      if (lw_breakpoint_binding_is_at (binding, *pc) && g_hash_table_add (seen, pc) &&
          !(cleared->binding == binding && cleared->address == *pc))
        g_array_append_val (addresses, *pc);
    }
  return addresses;
}

static gboolean
test_warps (LwInferior *inferior,
            LwJob *job,
            const GPtrArray *kernels,
            const GArray *warps,
            const Cleared *cleared,
            LwFocus *thread)
{
  LwBinder *binder = lw_inferior_get_binder (inferior);
  LwFocus preferred = *thread;
  gboolean stops = FALSE;

  for (guint i = 0; i < lw_binder_get_count (binder); i++)
    {
      g_autoptr (LwBreakpointBinding) binding =
          lw_breakpoint_binding_ref (lw_binder_get (binder, i));
      g_autoptr (GArray) addresses = list_addresses (warps, binding, cleared);
      g_autoptr (GArray) hit = threads_new (NULL);
      gboolean is_traced = binding->request->trace != NULL;
      gboolean is_bad = FALSE;

      for (guint j = 0; j < addresses->len; j++)
        {
          g_autoptr (GArray) threads = list_threads_at (
              kernels, warps, g_array_index (addresses, guint64, j), is_traced ? NULL : &preferred);

          is_bad |= !lw_condition_filter_threads (inferior, job, binding, threads, is_traced);
          g_array_insert_vals (hit,
                               threads->len > 0 && !is_traced &&
                                       lw_focus_equal ((LwFocus *) threads->data, &preferred)
                                   ? 0
                                   : hit->len,
                               threads->data, threads->len);
        }

      if (!(count_hit (inferior, job, binding, hit) || is_bad))
        continue;
      if (!stops || !lw_focus_equal (thread, &preferred))
        *thread = g_array_index (hit, LwFocus, 0);
      stops = TRUE;
    }
  return stops;
}

gboolean
lw_hits_test_warps (LwInferior *inferior,
                    LwJob *job,
                    const GPtrArray *kernels,
                    const GArray *warps,
                    LwFocus *thread)
{
  return test_warps (inferior, job, kernels, warps, &(Cleared){ 0 }, thread);
}

/* The debugger names one thread, but "continue" carries every warp past its breakpoint. */
static gboolean
test_whole_gpu (LwInferior *inferior, LwJob *job, const Cleared *cleared, LwFocus *thread)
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
  return test_warps (inferior, job, kernels, warps, cleared, thread);
}

/* Had the prefilter held in a thread, the debugger would have named that one, and not the probe. */
static gboolean
is_only_probed (LwBreakpointBinding *binding, const LwStop *stop)
{
  return binding->probe != NULL && binding->probe->number == stop->breakpoint &&
         lw_breakpoint_state_is_at (binding->state, stop->frame->pc) &&
         lw_prefilter_covers (binding->prefilter, stop->frame->pc);
}

/* @named is the breakpoint that the debugger has stopped for, if it is one of the user's. */
static gboolean
test_device_stop (LwInferior *inferior, LwJob *job, LwBreakpointBinding *named, LwStop *stop)
{
  g_autoptr (GArray) threads = threads_new (&stop->focus);
  gboolean counts_warps = lw_binder_counts_warps (lw_inferior_get_binder (inferior));
  Cleared cleared = { NULL, stop->frame->pc };
  gboolean holds;

  if (named == NULL)
    return test_whole_gpu (inferior, job, &cleared, &stop->focus);

  lw_condition_review_prefilter (inferior, job, named, stop);
  lw_condition_filter_threads (inferior, job, named, threads, FALSE);
  holds = threads->len > 0;
  if (holds && !counts_warps)
    return count_hit (inferior, job, named, threads);

  if (!holds &&
      (is_only_probed (named, stop) ||
       (named->prefilter != NULL && lw_prefilter_is_ruled_out (named->prefilter, stop->frame->pc))))
    cleared.binding = named;
  return test_whole_gpu (inferior, job, &cleared, &stop->focus) ||
         (holds && !lw_breakpoint_counts_warps (named->request));
}

/* Until its module loads, a breakpoint in a device function slides down to the next host code. One
 * on a line without code slides too, but not from a statement out of its block and into another. */
static gboolean
has_strayed (LwInferior *inferior, const LwBreakpointBinding *binding, const LwFrame *frame)
{
  LwSourceMap *map = lw_inferior_get_source_map (inferior);
  int line = lw_source_map_to_program_line (map, binding->request->file, binding->request->line);
  g_autofree char *passed = NULL;

  if (binding->request->file != NULL && lw_is_cuda_source (frame->file) && frame->line > line)
    passed = lw_source_read_lines (map, frame->file, line, frame->line - line);
  return passed != NULL && lw_text_matches (passed, "^[^\\n/]*[;)](?s:.*)(\\n\\}|\\}[^{]*\\{)");
}

/* The debugger takes any file of the right name for one that is gone. It is told not to when a
 * library with such a file loads, but by then it has set its breakpoints there. The frame that came
 * with @stop may be as mistaken, so it is asked for again. */
static gboolean
is_in_other_file (LwInferior *inferior, LwJob *job, const char *file, const LwStop *stop)
{
  LwSourceMap *map = lw_inferior_get_source_map (inferior);
  LwCompiledFiles *compiled = lw_source_map_get_compiled_files (map);
  g_autoptr (GPtrArray) others = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (LwFrame) frame = NULL;
  g_autofree char *local_path = NULL;
  const GPtrArray *same_named;
  const LwCompiledFile *here;

  if (file == NULL || !g_path_is_absolute (file) || !g_file_test (file, G_FILE_TEST_EXISTS))
    return FALSE;

  local_path = lw_file_canonicalize (file);
  same_named = lw_compiled_files_list_named (compiled, file);
  for (guint i = 0; i < same_named->len; i++)
    {
      const char *path = ((LwCompiledFile *) same_named->pdata[i])->path;

      if (*path == '/' && !g_file_test (path, G_FILE_TEST_EXISTS) &&
          !lw_source_map_matches (map, path, local_path))
        g_ptr_array_add (others, g_strdup (path));
    }
  if (others->len == 0)
    return FALSE;

  frame = lw_gdb_dup_top_frame (job, &stop->focus);
  here =
      frame != NULL && frame->file != NULL ? lw_compiled_files_find (compiled, frame->file) : NULL;
  return here != NULL && g_ptr_array_find_with_equal_func (others, here->path, g_str_equal, NULL);
}

/* The debugger names only the first of the breakpoints at an address. */
static gboolean
test_host_stop (LwInferior *inferior, LwJob *job, LwBreakpointBinding *named, const LwStop *stop)
{
  LwBinder *binder = lw_inferior_get_binder (inferior);
  gboolean stops = FALSE;

  for (guint i = 0; i < lw_binder_get_count (binder); i++)
    {
      g_autoptr (LwBreakpointBinding) binding =
          lw_breakpoint_binding_ref (lw_binder_get (binder, i));
      g_autoptr (GArray) threads = threads_new (&stop->focus);
      gboolean is_bad;

      if ((binding != named && !lw_breakpoint_binding_is_at (binding, stop->frame->pc)) ||
          has_strayed (inferior, binding, stop->frame) ||
          is_in_other_file (inferior, job, binding->request->file, stop))
        continue;

      lw_condition_review_prefilter (inferior, job, binding, stop);
      is_bad = !lw_condition_filter_threads (inferior, job, binding, threads, FALSE);
      stops |= count_hit (inferior, job, binding, threads) || is_bad;
    }
  return stops;
}

gboolean
lw_hits_test_stop (LwInferior *inferior, LwJob *job, LwStop *stop)
{
  LwBinder *binder = lw_inferior_get_binder (inferior);
  LwBreakpointBinding *found = lw_binder_find_number (binder, stop->breakpoint);
  g_autoptr (LwBreakpointBinding) named = found != NULL ? lw_breakpoint_binding_ref (found) : NULL;

  /* One that is not the user's may have been set in the console, or deleted a moment ago. */
  if (named == NULL && !(stop->focus.on_device && lw_binder_counts_warps (binder)))
    return !lw_binder_is_dirty (binder);
  return stop->focus.on_device ? test_device_stop (inferior, job, named, stop)
                               : test_host_stop (inferior, job, named, stop);
}
