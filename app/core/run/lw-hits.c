#include "core/run/lw-hits.h"

#include "core/base/lw-text.h"
#include "core/run/lw-condition-test.h"
#include "core/run/lw-trace.h"
#include "core/source/lw-source-lines.h"

gboolean
lw_hits_count (LwRun *run, LwJob *job, LwBreakpointBinding *binding, const GArray *threads)
{
  if (threads->len == 0 || lw_job_is_cancelled (job) || !lw_breakpoint_binding_count_hit (binding))
    return FALSE;
  if (binding->request->trace == NULL)
    return TRUE;
  lw_trace_log (run->inferior, job, binding->request->trace, threads);
  return FALSE;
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
  const char *program = lw_inferior_get_target (inferior)->path;
  g_autofree char *in_place = lw_path_dup_beside (program, file);
  g_autofree char *local_path = NULL;
  const GPtrArray *same_named;
  const LwCompiledFile *here;

  if (file == NULL || !g_path_is_absolute (file) || !lw_file_test (in_place, G_FILE_TEST_EXISTS))
    return FALSE;

  local_path = lw_file_canonicalize (in_place);
  same_named = lw_compiled_files_list_named (compiled, file);
  for (guint i = 0; i < same_named->len; i++)
    {
      const char *path = ((LwCompiledFile *) same_named->pdata[i])->path;
      g_autofree char *there = lw_path_dup_beside (program, path);

      if (*path == '/' && !lw_file_test (there, G_FILE_TEST_EXISTS) &&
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
test_host_stop (LwRun *run, LwJob *job, LwBreakpointBinding *named, const LwStop *stop)
{
  LwInferior *inferior = run->inferior;
  LwBinder *binder = run->binder;
  gboolean stops = FALSE;

  for (guint i = 0; i < lw_binder_get_count (binder); i++)
    {
      g_autoptr (LwBreakpointBinding) binding =
          lw_breakpoint_binding_ref (lw_binder_get (binder, i));
      g_autoptr (GArray) threads = g_array_new (FALSE, FALSE, sizeof (LwFocus));
      gboolean is_bad;

      if ((binding != named && !lw_breakpoint_binding_is_at (binding, stop->frame->pc)) ||
          has_strayed (inferior, binding, stop->frame) ||
          is_in_other_file (inferior, job, binding->request->file, stop))
        continue;

      g_array_append_val (threads, stop->focus);
      lw_condition_review (run, job, binding, &stop->focus, stop->frame->pc);
      is_bad = !lw_condition_filter_threads (run, job, binding, threads, NULL, NULL);
      stops |= lw_hits_count (run, job, binding, threads) || is_bad;
    }
  return stops;
}

gboolean
lw_hits_test_stop (LwRun *run, LwJob *job, LwStop *stop)
{
  LwBreakpointBinding *found = lw_binder_find_number (run->binder, stop->breakpoint);
  g_autoptr (LwBreakpointBinding) named = found != NULL ? lw_breakpoint_binding_ref (found) : NULL;
  /* One that is neither the user's nor ours was set in the console, or deleted a moment ago. */
  gboolean stops = named == NULL && !lw_run_owns_breakpoint (run, stop->breakpoint) &&
                   !lw_binder_is_dirty (run->binder);

  if (stop->focus.on_device)
    return lw_hits_test_gpu (run, job, named, stop) || stops;
  if (named != NULL)
    return test_host_stop (run, job, named, stop);
  return lw_run_count_launch (run, job, stop) || stops;
}
