/* Run to This Thread, and to a destination. It waits at the start of the kernel for the thread's
 * block, and then at the place in question for the thread. */

#include <glib/gi18n.h>

#include "core/gdb/lw-gdb-gpu.h"
#include "core/run/lw-run.h"

typedef struct
{
  LwRun *run;
  LwJob *job;
  const LwKernel *kernel;
  const LwFocus *thread;
  guint64 address;
  LwDestination *destination; /* may be NULL */
  gboolean has_started;
} Search;

/* The user's breakpoints would stop in every other block on the way. */
static void
ignore_gpu_hits (LwRun *self, LwJob *job, const LwView *view, gboolean ignores)
{
  g_autoptr (GPtrArray) bindings = lw_binder_list_in_gpu_code (self->binder);
  LwGpuModule *module =
      ignores ? lw_gpu_code_find_module (self->code, job, &view->context.focus, view->top_frame->pc)
              : NULL;

  self->ignores_gpu_hits = ignores;
  for (guint i = 0; i < bindings->len; i++)
    {
      LwBreakpointBinding *binding = bindings->pdata[i];
      gboolean is_in_module = FALSE;

      for (guint j = 0;
           module != NULL && binding->state != NULL && j < binding->state->locations->len; j++)
        is_in_module |=
            lw_cubin_find_code (
                module->cubin,
                g_array_index (binding->state->locations, LwBreakpointLocation, j).address) != NULL;
      if (is_in_module || !ignores)
        lw_binder_set_dormant (job, binding, ignores);
    }
}

static gboolean
wait_at (Search *self, const LwFocus *any_thread, guint64 address, GError **error)
{
  g_autoptr (GArray) addresses = g_array_new (FALSE, FALSE, sizeof (guint64));

  g_array_append_val (addresses, address);
  return lw_gdb_replace_step_breakpoints (self->job, any_thread, addresses,
                                          self->run->step_breakpoints, error);
}

/* Takes @remark. */
static gboolean
give_up (LwStop *stop, char *remark)
{
  stop->reason = LW_STOP_STEP;
  stop->remark = remark;
  return TRUE;
}

/* Returns whether the search ends at this stop, which is of no interest to the user. */
static gboolean
examine (Search *self, LwStop *stop, GError **error)
{
  const LwKernel *kernel = self->kernel;
  g_autofree char *block = lw_dim3_to_string (self->thread->block);
  g_autofree char *thread = lw_dim3_to_string (self->thread->thread);
  g_autoptr (GArray) blocks = NULL;
  const LwLane *lane;
  LwWarp warp;

  if (lw_gdb_read_warp (self->job, self->thread, kernel, &warp, NULL))
    {
      lane = &warp.lanes[lw_lane_index_of (self->thread->thread, kernel->block_dim)];
      if (lane->active && lane->pc == self->address)
        {
          stop->reason = LW_STOP_CURSOR;
          stop->focus = *self->thread;
          stop->frame->pc = self->address;
          if (self->destination == NULL ||
              self->destination->is_reached (self->destination, self->job, self->run->code, stop))
            return TRUE;
        }
      if (self->has_started)
        return FALSE;
      self->has_started = TRUE;
      return !wait_at (self, self->thread, self->address, error);
    }

  if (self->has_started)
    return give_up (stop,
                    g_strdup_printf (_ ("Thread %s of block %s has exited without coming here."),
                                     thread, block));

  blocks = lw_gdb_list_blocks (self->job, kernel);
  if (blocks->len == 0)
    return give_up (stop,
                    g_strdup_printf (_ ("The kernel has ended: block %s had already run."), block));
  lw_run_show_grid_progress (self->run, kernel,
                             g_array_index (blocks, guint64, blocks->len - 1) + 1, 0, 0);
  return FALSE;
}

static LwStop *
search (Search *self, const LwContext *context, GError **error)
{
  for (;; context = NULL)
    {
      g_autoptr (GError) failure = NULL;
      gboolean goes_on;
      g_autoptr (LwStop) stop =
          lw_run_resume_all (self->run, self->job, context, LW_RESUME_CONTINUE, &goes_on, error);

      if (!goes_on || examine (self, stop, &failure))
        {
          if (failure != NULL)
            give_up (stop, g_strdup (failure->message));
          return g_steal_pointer (&stop);
        }
    }
}

LwStop *
lw_run_to_thread (
    LwRun *self, LwJob *job, const LwView *view, const LwFocus *thread, GError **error)
{
  const LwContext context = { view->context.focus, 0 };
  g_autoptr (GPtrArray) frames =
      lw_gdb_list_frames (job, &context.focus, 0, LW_MAX_GPU_DEPTH, NULL);
  guint64 outermost =
      frames != NULL && frames->len > 0 ? ((LwFrame *) frames->pdata[frames->len - 1])->pc : 0;
  LwGpuModule *module = lw_gpu_code_find_module (self->code, job, &context.focus, outermost);
  LwCodeSection *code = module != NULL ? lw_cubin_find_code (module->cubin, outermost) : NULL;
  Search state = { self, job, view->kernel, thread, view->warp.lanes[view->lane].pc };
  LwStop *stop = NULL;

  ignore_gpu_hits (self, job, view, TRUE);
  if (wait_at (&state, &context.focus,
               code != NULL && code->kernel_size > 0 ? code->start : state.address, error))
    stop = search (&state, &context, error);
  lw_gdb_replace_step_breakpoints (job, NULL, NULL, self->step_breakpoints, NULL);
  ignore_gpu_hits (self, job, view, FALSE);
  return stop;
}

static void
ignore_all_hits (LwRun *self, LwJob *job, gboolean ignores)
{
  self->ignores_gpu_hits = ignores;
  lw_binder_sync (self->binder, job, FALSE);
  for (guint i = 0; i < lw_binder_get_count (self->binder); i++)
    {
      g_autoptr (LwBreakpointBinding) binding =
          lw_breakpoint_binding_ref (lw_binder_get (self->binder, i));

      lw_binder_set_dormant (job, binding, ignores);
    }
}

/* @stop is the first in the destination's launch. */
static LwStop *
search_launch (LwRun *self, LwJob *job, LwDestination *destination, LwStop *stop, GError **error)
{
  g_autoptr (LwStop) first = stop;
  g_autoptr (GPtrArray) kernels = NULL;
  g_autoptr (GPtrArray) devices = lw_gdb_list_devices (job, &kernels);
  const LwContext context = { stop->focus, 0 };
  const LwFocus thread = { TRUE, 0, stop->focus.kernel, destination->block, destination->thread };
  Search state = { self, job, lw_kernels_find (kernels, thread.kernel), &thread, 0, destination };
  LwGpuModule *module = lw_gpu_code_find_module (self->code, job, &stop->focus, stop->frame->pc);
  g_autoptr (GError) failure = NULL;

  state.address = destination->find_address (destination, job, state.kernel, module, stop);
  if (state.address == 0)
    return g_steal_pointer (&first);

  if (!wait_at (&state, &context.focus, stop->frame->pc, &failure) ||
      examine (&state, stop, &failure))
    {
      if (failure != NULL)
        give_up (stop, g_strdup (failure->message));
      return g_steal_pointer (&first);
    }
  return search (&state, &context, error);
}

LwStop *
lw_run_to_destination (LwRun *self, LwJob *job, LwDestination *destination, GError **error)
{
  LwStop *stop;

  ignore_all_hits (self, job, TRUE);
  stop = destination->node != 0 ? lw_run_to_node (self, job, destination, error)
                                : lw_run_to_launch (self, job, destination->launch, error);
  if (stop != NULL && stop->reason == LW_STOP_KERNEL_LAUNCH)
    stop = search_launch (self, job, destination, stop, error);
  lw_gdb_replace_step_breakpoints (job, NULL, NULL, self->step_breakpoints, NULL);
  ignore_all_hits (self, job, FALSE);
  return stop;
}
