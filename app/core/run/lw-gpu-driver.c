#include "core/run/lw-gpu-driver.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-gpu.h"
#include "core/gdb/lw-gdb-symbols.h"
#include "core/run/lw-callbacks.h"
#include "core/run/lw-hits.h"
#include "core/sass/lw-flow.h"
#include "core/system/lw-toolkit.h"

void
lw_gpu_drive_init (
    LwGpuDrive *self, LwRun *run, LwJob *job, const LwView *view, const LwStepRequest *request)
{
  *self = (LwGpuDrive){
    run, job, view, request, .hits = g_array_new (FALSE, FALSE, sizeof (LwFocus)),
  };
}

void
lw_gpu_drive_clear (LwGpuDrive *self)
{
  lw_gdb_replace_step_breakpoints (self->job, NULL, NULL, self->run->step_breakpoints, NULL);
  g_array_unref (self->hits);
  g_clear_pointer (&self->stop, lw_stop_free);
  g_clear_error (&self->error);
}

static gboolean
read_warp (LwGpuDrive *self, const LwFocus *thread, LwStepPosition *position)
{
  LwWarp warp;

  if (!lw_gdb_read_warp (self->job, thread, self->view->kernel, &warp, NULL))
    return FALSE;

  position->pc = warp.lanes[lw_lane_index_of (thread->thread, warp.block_dim)].pc;
  position->active_pc = position->pc;
  for (guint i = 0; i < LW_WARP_SIZE; i++)
    if (warp.lanes[i].exists && warp.lanes[i].active)
      position->active_pc = warp.lanes[i].pc;
  return TRUE;
}

static gboolean
locate (gpointer data, const LwFocus *thread, LwStepPosition *position)
{
  LwGpuDrive *self = data;
  g_autoptr (GPtrArray) frames = NULL;

  *position = (LwStepPosition){ .depth = 1, .n_here = 1 };
  if (!read_warp (self, thread, position))
    return FALSE;
  position->on_breakpoint = lw_binder_is_at (self->run->binder, position->active_pc) ||
                            lw_breakpoint_state_is_at (self->run->cursor, position->active_pc);

  /* The two disassemblies of a new function then overlap, or join those that are under way. */
  if (self->request->movers != LW_MOVERS_ALL)
    lw_gpu_code_prepare_steps (self->run->code, self->job, thread, position->pc,
                               lw_inferior_get_debugger (self->run->inferior)->version);

  frames = lw_gdb_list_frames (self->job, thread, 0, LW_MAX_GPU_DEPTH, NULL);
  for (guint i = 0; frames != NULL && i < MIN (frames->len, LW_MAX_STEP_DEPTH); i++)
    {
      const LwFrame *frame = g_ptr_array_index (frames, i);

      position->depth = frames->len;
      position->lines[i] = frame->line;
      position->files[i] = frame->file != NULL ? g_str_hash (frame->file) : 0;
      position->is_library_function[i] =
          frame->file == NULL || lw_function_is_of_library (frame->function);
      /* The first instructions of an inlined call have the line of the call. */
      position->in_library[i] = frame->file == NULL || lw_toolkit_owns_source (frame->file) ||
                                (self->request->just_my_code && position->is_library_function[i]);
      if (i == position->n_here && frame->pc == ((LwFrame *) g_ptr_array_index (frames, 0))->pc)
        position->n_here++;
    }
  return TRUE;
}

static GArray *
list_block (gpointer data, const LwFocus *thread)
{
  GArray *warps = g_array_new (FALSE, FALSE, sizeof (LwWarpSlot));

  lw_gdb_list_block_warps (((LwGpuDrive *) data)->job, thread->kernel, thread->block, warps, NULL);
  return warps;
}

/* Any thread that is left will do for looking at code. */
static const LwFocus *
get_live_thread (LwGpuDrive *self, const LwFocus *thread)
{
  return self->stop != NULL && self->stop->focus.on_device ? &self->stop->focus : thread;
}

static const GArray *
get_code (gpointer data, const LwFocus *thread, guint64 pc)
{
  LwGpuDrive *self = data;

  return lw_gpu_code_get_lines (self->run->code, self->job, get_live_thread (self, thread), pc);
}

static gboolean
find_barriers (gpointer data, const LwFocus *thread, guint64 call, GArray *found)
{
  LwGpuDrive *self = data;
  LwGpuModule *module = lw_gpu_code_find_module (self->run->code, self->job, thread, call);

  return module != NULL && lw_cubin_collect_barriers (module->cubin, call, found);
}

static gboolean
may_have_source (gpointer data, const LwFocus *thread, guint64 call)
{
  LwGpuDrive *self = data;
  LwGpuModule *module = lw_gpu_code_find_module (self->run->code, self->job, thread, call);
  g_auto (LwLineInfo) line = { 0 };
  g_autofree char *name = NULL;
  guint64 callee;

  if (module == NULL || !lw_cubin_find_callee (module->cubin, call, &callee))
    return TRUE;
  if (callee == 0 || !lw_gdb_find_line (self->job, &(LwContext){ *thread, 0 }, callee, &line))
    return FALSE;
  if (!self->request->just_my_code || !lw_toolkit_owns_source (line.file) ||
      self->view->frame->file == NULL || lw_toolkit_owns_source (self->view->frame->file))
    return TRUE;

  name = lw_gdb_find_function (self->job, callee);
  return lw_function_may_call_back (name);
}

/* Neighbouring instructions mostly share their file. */
static gboolean
is_in_library (gpointer data, const LwFocus *thread, guint64 pc)
{
  LwGpuDrive *self = data;
  LwGpuModule *module =
      lw_gpu_code_find_module (self->run->code, self->job, get_live_thread (self, thread), pc);
  const char *file =
      module != NULL ? lw_debug_info_find_file (lw_gpu_module_get_debug_info (module), pc) : NULL;

  if (file != self->last_file)
    self->is_last_in_library = file != NULL && lw_toolkit_owns_source (file);
  self->last_file = file;
  return self->is_last_in_library;
}

static guint64
find_body (gpointer data, const LwFocus *thread, guint64 entry)
{
  LwGpuDrive *self = data;
  const GArray *code = get_code (self, thread, entry);
  g_auto (LwLineInfo) line = { 0 };

  if (code == NULL || !lw_gdb_find_line (self->job, &(LwContext){ *thread, 0 }, entry, &line))
    return entry;

  /* A prologue is straight code, but for a branch around the trap for a full stack. */
  for (guint i = 0; i + 1 < code->len && lw_code_at (code, i)->address < line.end; i++)
    if (g_str_has_prefix (lw_flow_get_text (code, i + 1), "BPT"))
      i++;
    else if (lw_flow_get_kind (code, i) != LW_FLOW_PLAIN)
      return lw_code_at (code, i)->address;
  return line.end;
}

static int *
map_lines (gpointer data, const LwFocus *thread, guint64 pc, guint inlining)
{
  LwGpuDrive *self = data;
  const GArray *code = get_code (self, thread, pc);
  LwGpuModule *module =
      lw_gpu_code_find_module (self->run->code, self->job, get_live_thread (self, thread), pc);

  return module != NULL && code != NULL
             ? lw_debug_info_map_lines (lw_gpu_module_get_debug_info (module), code, pc, inlining)
             : NULL;
}

static void
show_progress (LwGpuDrive *self)
{
  g_autofree char *place = lw_text_location (self->stop->frame->file, self->stop->frame->line);

  lw_run_show_progress (self->run, LW_PROGRESS_DELAY_OF_STEP,
                        self->request->movers == LW_MOVERS_BLOCK
                            ? _ ("Running the focus block alone: step %u, at %s")
                            : _ ("Running the focus warp alone: step %u, at %s"),
                        ++self->n_substeps, place);
}

static void
keep_stop (LwGpuDrive *self, LwStop *stop)
{
  g_clear_pointer (&self->stop, lw_stop_free);
  self->stop = stop;
}

static gboolean
is_last_warp (LwGpuDrive *self, const LwFocus *thread)
{
  g_autoptr (GArray) warps = list_block (self, thread);
  g_autoptr (GArray) blocks =
      warps->len == 1 ? lw_gdb_list_blocks (self->job, self->view->kernel) : NULL;

  return blocks != NULL && blocks->len == 1;
}

/* With a breakpoint just past a barrier, the driver's step across it runs the block to its end. */
static LwStop *
resume_at_barrier (LwGpuDrive *self, const LwContext *context)
{
  LwBinder *binder = self->run->binder;
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (int));
  LwStop *stop;

  if (self->run->cursor != NULL)
    g_array_append_val (numbers, self->run->cursor->number);
  for (guint i = 0; i < lw_binder_get_count (binder); i++)
    {
      const LwBreakpointBinding *binding = lw_binder_get (binder, i);

      if (binding->state != NULL && binding->request->data == NULL && !binding->is_dormant)
        g_array_append_val (numbers, binding->state->number);
    }

  lw_gdb_enable_breakpoints (self->job, numbers, FALSE);
  stop = lw_run_resume (self->run, self->job, context, LW_RESUME_STEP_INSTRUCTION, &self->error);
  lw_gdb_enable_breakpoints (self->job, numbers, TRUE);
  return stop;
}

static gboolean
substep_frozen (LwGpuDrive *self, const LwFocus *thread, LwSubstep how)
{
  LwRun *run = self->run;
  /* When a kernel's last warp exits, the debugger resumes the host as well. */
  gboolean may_run_on = how == LW_SUBSTEP_EXIT && is_last_warp (self, thread);
  LwStop *stop;

  lw_binder_sync (run->binder, self->job, !may_run_on);
  lw_run_sync_launches (run, self->job);
  run->is_substep = !may_run_on;
  if (may_run_on)
    {
      lw_run_end_release (run);
      lw_run_show_progress (run, 0, _ ("Running"));
    }
  if (how == LW_SUBSTEP_BARRIER)
    stop = resume_at_barrier (self, &(LwContext){ *thread, 0 });
  else
    stop = lw_run_resume (run, self->job, &(LwContext){ *thread, 0 },
                          how == LW_SUBSTEP_LINE ? LW_RESUME_NEXT : LW_RESUME_STEP_INSTRUCTION,
                          &self->error);
  if (stop == NULL)
    return FALSE;

  keep_stop (self, stop);
  if (lw_run_is_unwanted_interrupt (run, stop))
    return TRUE;
  if ((stop->reason == LW_STOP_STEP || stop->reason == LW_STOP_BREAKPOINT) &&
      stop->focus.on_device && stop->focus.kernel == thread->kernel)
    {
      show_progress (self);
      return TRUE;
    }

  self->ran_freely |= may_run_on;
  self->stop_is_final = stop->reason != LW_STOP_INTERRUPT || may_run_on;
  if (stop->reason == LW_STOP_STEP && may_run_on)
    {
      stop->level = LW_FRAME_WITH_SOURCE;
      stop->remark = g_strdup (_ ("The kernel’s last warp has exited."));
    }
  else if (stop->reason == LW_STOP_BREAKPOINT && !lw_hits_test_stop (run, self->job, stop))
    keep_stop (self, lw_run_continue (run, self->job, NULL, LW_RESUME_CONTINUE, &self->error));
  return FALSE;
}

/* With @or_exited, it is enough that the thread is gone. */
static gboolean
has_come (LwGpuDrive *self, const LwFocus *thread, const GArray *stop_pcs, gboolean or_exited)
{
  LwStepPosition position;

  if (!read_warp (self, thread, &position))
    return or_exited;
  for (guint i = 0; i < stop_pcs->len; i++)
    if (g_array_index (stop_pcs, guint64, i) == position.pc)
      return TRUE;
  return FALSE;
}

/* The step breakpoints have no condition, which the debugger would test in every lane. So other
 * warps stop at them too, and are passed over. */
static gboolean
substep_freely (LwGpuDrive *self, const LwFocus *thread, const GArray *stop_pcs)
{
  const LwContext *context = &(LwContext){ *thread, 0 };
  gboolean goes_on = TRUE;

  self->ran_freely = TRUE;
  for (; goes_on; context = NULL)
    {
      keep_stop (self, lw_run_resume_all (self->run, self->job, context, LW_RESUME_CONTINUE,
                                          &goes_on, &self->error));
      if (self->stop != NULL && (goes_on || self->stop->reason == LW_STOP_BREAKPOINT) &&
          has_come (self, thread, stop_pcs, goes_on))
        return TRUE;
    }
  self->stop_is_final = TRUE;
  return FALSE;
}

static gboolean
substep (gpointer data, const LwFocus *thread, LwSubstep how, GArray *stop_pcs)
{
  LwGpuDrive *self = data;

  if (self->run->wants_break ||
      !lw_gdb_replace_step_breakpoints (self->job, thread, stop_pcs, self->run->step_breakpoints,
                                        &self->error))
    return FALSE;
  return how == LW_SUBSTEP_FREE ? substep_freely (self, thread, stop_pcs)
                                : substep_frozen (self, thread, how);
}

static gboolean
has_hit (gpointer data, const LwFocus *thread)
{
  LwGpuDrive *self = data;
  LwDim3 size = self->request->block_dim;
  g_autoptr (GArray) warps = NULL;
  LwFocus shown = *thread;

  /* Hits of a free run are tested as it stops. */
  if (self->request->movers == LW_MOVERS_ALL || self->is_released)
    return FALSE;

  warps = list_block (self, thread);
  for (guint i = warps->len; i > 0; i--)
    if (lw_warp_index_of (g_array_index (warps, LwWarpSlot, i - 1).first_active_thread, size) !=
        lw_warp_index_of (thread->thread, size))
      g_array_remove_index_fast (warps, i - 1);
  if (warps->len == 0)
    return FALSE;

  if (!lw_hits_test_warps (self->run, self->job, self->view->kernels, warps, &shown))
    {
      const LwWarpSlot *warp = &g_array_index (warps, LwWarpSlot, 0);

      if (!lw_breakpoint_state_is_at (self->run->cursor, warp->pc))
        return FALSE;
      self->is_at_cursor = TRUE;
      if ((warp->active_mask & (1U << lw_lane_index_of (thread->thread, size))) == 0)
        shown = lw_warp_slot_get_focus (warp);
    }
  g_array_append_val (self->hits, shown);
  return TRUE;
}

static gboolean
is_released (gpointer data)
{
  LwGpuDrive *self = data;

  self->is_released = self->run->release == LW_RELEASE_WANTED;
  if (self->is_released)
    lw_run_show_progress (self->run, 0, _ ("Finishing the step with all warps running"));
  return self->is_released;
}

const LwStepperDriver lw_gpu_driver = {
  locate,    list_block, get_code, find_barriers, may_have_source, is_in_library,
  find_body, map_lines,  substep,  has_hit,       is_released,
};
