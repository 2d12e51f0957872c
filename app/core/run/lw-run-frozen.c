/* A move from a GPU thread: runs the stepper, checks that frozen warps stayed still, and puts the
 * outcome in words. */

#include <glib/gi18n.h>

#include "core/gdb/lw-gdb-gpu.h"
#include "core/run/lw-gpu-driver.h"

typedef struct
{
  const LwView *view;
  GArray *warps;
} Sample;

static void
add_sampled_warps (LwJob *job, guint part, gpointer data)
{
  const Sample *sample = data;
  const LwKernel *kernel = sample->view->kernel;

  if (part == 0)
    lw_gdb_list_block_warps (job, kernel->id, sample->view->context.focus.block, sample->warps,
                             NULL);
  else
    lw_gdb_list_sm_warps (job, kernel->device,
                          g_array_index (kernel->sms, int, part == 1 ? 0 : kernel->sms->len - 1),
                          sample->warps, NULL);
}

/* The debugger resumes either what it was asked to, or everything. So a sample of the frozen warps
 * tells, and costs a hundredth of asking them all: the block, and an SM at each end of the grid. */
static GArray *
sample_warps (LwJob *job, const LwView *view)
{
  Sample sample = { view, g_array_new (FALSE, FALSE, sizeof (LwWarpSlot)) };

  lw_job_for_each (job, 1 + MIN (view->kernel->sms->len, 2), add_sampled_warps, &sample);
  return sample.warps;
}

static gboolean
is_unmoved (const LwWarpSlot *warp, const GArray *later)
{
  for (guint i = 0; i < later->len; i++)
    {
      const LwWarpSlot *other = &g_array_index (later, LwWarpSlot, i);

      if (other->kernel == warp->kernel && lw_dim3_equal (other->block, warp->block) &&
          lw_dim3_equal (other->first_active_thread, warp->first_active_thread))
        return other->pc == warp->pc;
    }
  return FALSE;
}

static void
check_frozen_warps (LwGpuDrive *drive, const GArray *before, gboolean block_may_move)
{
  g_autoptr (GArray) after = sample_warps (drive->job, drive->view);

  for (guint i = 0; i < before->len && !lw_job_is_cancelled (drive->job); i++)
    {
      const LwWarpSlot *warp = &g_array_index (before, LwWarpSlot, i);
      LwFocus thread = lw_warp_slot_get_focus (warp);
      const LwWarpChoice *choice =
          lw_warp_choices_find (drive->request->choices, warp->kernel, warp->block,
                                lw_warp_index_of (thread.thread, drive->request->block_dim));

      if (is_unmoved (warp, after) || lw_warp_contains (&drive->view->warp, &thread) ||
          (choice != NULL
               ? !choice->is_frozen
               : block_may_move && lw_focus_same_block (&thread, &drive->request->thread)))
        continue;
      lw_log_add (lw_inferior_get_log (drive->run->inferior), LW_LOG_WARNING,
                  _ ("The debugger let frozen warps move during this step."));
      return;
    }
}

static char *
describe_outcome (const LwOutcome *outcome)
{
  switch (outcome->kind)
    {
    case LW_OUTCOME_KERNEL_END:
      return g_strdup (_ ("A kernel has no caller, so the thread has run to its end."));
    case LW_OUTCOME_HELD:
    case LW_OUTCOME_BLOCKED:
      return g_strdup (_ ("The warp waits at a barrier."));
    case LW_OUTCOME_STUCK:
    case LW_OUTCOME_REFUSED:
      return g_strdup (_ ("The barrier cannot be passed."));
    case LW_OUTCOME_THREAD_EXITED:
      return g_strdup (_ ("The focus thread has exited."));
    case LW_OUTCOME_WARP_EXITED:
      return g_strdup (_ ("The focus warp has exited."));
    case LW_OUTCOME_BLOCK_EXITED:
      return g_strdup (_ ("The focus block has exited."));
    default:
      break;
    }

  if (outcome->n_waiting > 0)
    return g_strdup_printf (ngettext ("%u warp of the block waits at a barrier.",
                                      "%u warps of the block wait at a barrier.",
                                      outcome->n_waiting),
                            outcome->n_waiting);
  return NULL;
}

static char *
build_banner (const LwOutcome *outcome)
{
  if (outcome->kind == LW_OUTCOME_HELD)
    return g_strdup (_ ("This warp cannot pass the barrier until the other warps of its block "
                        "arrive. Step once more to release the block for that one step."));
  if (outcome->kind == LW_OUTCOME_BLOCKED)
    return g_strdup_printf (_ ("This warp cannot pass the barrier while warp %u of its block is "
                               "frozen. Thaw that in CUDA Info."),
                            outcome->missing_warp);
  if (outcome->kind == LW_OUTCOME_REFUSED)
    return g_strdup (_ ("The debugger could not step the block past the barrier while the rest is "
                        "frozen. Choose CUDA > Freeze > Resume All for this step."));
  if (outcome->kind == LW_OUTCOME_STUCK)
    return g_strdup_printf (
        _ ("Warp %u of this block is not reaching the barrier: it is in a loop at line %d. "
           "Stepping past the barrier would hang the debugger, so no step was taken."),
        outcome->missing_warp, outcome->missing_line);
  return NULL;
}

/* A step stays with its thread, unless other lanes came to a breakpoint before it was over. */
static LwFocus
find_hit (LwGpuDrive *drive, const LwFocus *thread)
{
  LwDim3 size = drive->request->block_dim;
  LwStepPosition position;

  if (drive->request->move != LW_MOVE_CONTINUE && lw_gpu_driver.locate (drive, thread, &position) &&
      position.pc == position.active_pc)
    return *thread;

  for (guint i = drive->hits->len; i > 0; i--)
    if (lw_warp_index_of (g_array_index (drive->hits, LwFocus, i - 1).thread, size) ==
        lw_warp_index_of (thread->thread, size))
      return g_array_index (drive->hits, LwFocus, i - 1);
  return *thread;
}

static LwStop *
build_stop (LwGpuDrive *drive, const LwOutcome *outcome)
{
  LwStop *stop = lw_stop_new (LW_STOP_STEP);
  LwStepPosition position;

  stop->has_focus = TRUE;
  stop->focus = outcome->thread;
  stop->level = (int) outcome->frame;
  stop->remark = describe_outcome (outcome);

  if (outcome->kind == LW_OUTCOME_HIT)
    {
      stop->reason = drive->is_at_cursor ? LW_STOP_CURSOR : LW_STOP_BREAKPOINT;
      stop->focus = find_hit (drive, &outcome->thread);
    }
  else if (outcome->kind == LW_OUTCOME_HALTED)
    stop->reason = LW_STOP_INTERRUPT;

  if (drive->stop != NULL &&
      (!outcome->has_thread || (outcome->kind == LW_OUTCOME_HALTED &&
                                !lw_gpu_driver.locate (drive, &stop->focus, &position))))
    {
      stop->has_focus = drive->stop->has_focus;
      stop->focus = drive->stop->focus;
    }
  return stop;
}

LwStop *
lw_run_move_warps (LwRun *self,
                   LwJob *job,
                   LwView *view,
                   LwMove move,
                   LwMovers movers,
                   char **banner,
                   GError **error)
{
  LwStepRequest request = {
    move,
    movers,
    view->context.focus,
    (guint) view->context.frame,
    view->kernel->block_dim,
    g_settings_get_boolean (lw_inferior_get_settings (self->inferior), "release-barriers"),
    view->warp.lanes[view->lane].wait.kind,
    self->choices,
    g_settings_get_boolean (lw_inferior_get_settings (self->inferior), "just-my-code"),
  };
  g_autoptr (GArray) sampled_warps = movers != LW_MOVERS_ALL ? sample_warps (job, view) : NULL;
  g_auto (LwGpuDrive) drive = { 0 };
  LwOutcome outcome;

  lw_run_end_host_steps (self, job);
  self->has_tested_warps = TRUE;
  self->host = (LwContext){ 0 };
  lw_gpu_drive_init (&drive, self, job, view, &request);
  if (movers != LW_MOVERS_ALL)
    lw_run_show_progress (self, LW_PROGRESS_DELAY_OF_STEP, _ ("Preparing the first step"));
  if (movers != LW_MOVERS_ALL && move != LW_MOVE_CONTINUE && move != LW_MOVE_STEP_INSTRUCTION)
    self->release = LW_RELEASE_POSSIBLE;
  lw_binder_sync (self->binder, job, movers != LW_MOVERS_ALL);
  outcome = lw_stepper_run (self->stepper, &request, &lw_gpu_driver, &drive);
  if (drive.is_released)
    movers = LW_MOVERS_ALL;
  if (!lw_job_check (job, error))
    return NULL;

  lw_run_end_release (self);

  /* Break All stays with the thread that was stepping. */
  if (movers == LW_MOVERS_ALL && drive.stop != NULL && drive.stop->reason == LW_STOP_INTERRUPT)
    drive.stop_is_final = FALSE;

  if (drive.ran_freely && drive.stop_is_final)
    {
      lw_stepper_forget (self->stepper);
      if (movers != LW_MOVERS_ALL && drive.stop != NULL && drive.stop->remark == NULL)
        lw_log_add (lw_inferior_get_log (self->inferior), LW_LOG_INFO,
                    _ ("The kernel’s last warp has exited, so the program keeps running."));
    }
  else if (movers != LW_MOVERS_ALL && !drive.stop_is_final)
    check_frozen_warps (&drive, sampled_warps, outcome.released || movers == LW_MOVERS_BLOCK);

  if (outcome.released && outcome.kind != LW_OUTCOME_STUCK && outcome.kind != LW_OUTCOME_REFUSED &&
      movers != LW_MOVERS_ALL)
    lw_log_add (lw_inferior_get_log (self->inferior), LW_LOG_INFO,
                _ ("The block was released to pass a barrier."));
  if (drive.error != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&drive.error));
      return NULL;
    }

  *banner = build_banner (&outcome);
  return drive.stop_is_final ? g_steal_pointer (&drive.stop) : build_stop (&drive, &outcome);
}
