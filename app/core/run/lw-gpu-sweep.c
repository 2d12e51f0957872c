#include "core/run/lw-gpu-sweep.h"

#include "core/gdb/lw-gdb-gpu.h"

/* A function that more kernels call gets no gate. */
#define MAX_GATED_KERNELS 64

typedef struct
{
  LwRun *run;
  LwJob *job;
  const LwFocus *thread; /* any that exists */
} Drive;

typedef struct
{
  LwBreakpointBinding *binding;
  guint64 address;
  GArray *numbers;
} Gate;

static GArray *
list_blocks (gpointer data, const LwKernel *kernel)
{
  return lw_gdb_list_blocks (((Drive *) data)->job, kernel);
}

static void
list_warps (gpointer data, const LwKernel *kernel, const LwDim3 *block, GArray *warps)
{
  Drive *self = data;
  g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (LwWarpSlot));

  if (block != NULL)
    lw_gdb_list_block_warps (self->job, kernel->id, *block, all, NULL);
  for (guint i = 0; block == NULL && i < kernel->sms->len; i++)
    lw_gdb_list_sm_warps (self->job, kernel->device, g_array_index (kernel->sms, int, i), all,
                          NULL);

  for (guint i = 0; i < all->len; i++)
    if (g_array_index (all, LwWarpSlot, i).kernel == kernel->id)
      g_array_append_val (warps, g_array_index (all, LwWarpSlot, i));
}

/* The cursor is among the breakpoints as the run itself. */
static gboolean
may_hit (gpointer data, gpointer breakpoint, const LwKernel *kernel, LwDim3 block)
{
  LwRun *run = ((Drive *) data)->run;
  LwBreakpointBinding *binding = breakpoint;

  if (breakpoint != run && binding->is_dormant)
    return FALSE;
  return breakpoint == run || binding->prefilter == NULL ||
         lw_prefilter_passes (binding->prefilter,
                              &(LwCoordinates){ lw_launches_get_number (run->launches, kernel->id),
                                                kernel, &block });
}

/* FALSE unless there is such a location to change. */
static gboolean
enable_location (LwJob *job, LwBreakpointBinding *binding, guint64 address, gboolean enabled)
{
  LwBreakpointState *state = binding->probe != NULL ? binding->probe : binding->state;

  for (guint i = 0; state != NULL && i < state->locations->len; i++)
    {
      const LwBreakpointLocation *location =
          &g_array_index (state->locations, LwBreakpointLocation, i);

      if (location->address == address && (enabled || location->enabled))
        {
          lw_gdb_enable_location (job, state, i, enabled);
          return TRUE;
        }
    }
  return FALSE;
}

static void
remove_gate (gpointer data, gpointer pointer)
{
  Drive *self = data;
  Gate *gate = pointer;

  enable_location (self->job, gate->binding, gate->address, TRUE);
  lw_gdb_replace_step_breakpoints (self->job, NULL, NULL, gate->numbers, NULL);
  g_ptr_array_remove (self->run->own_breakpoints, gate->numbers);
  lw_breakpoint_binding_unref (gate->binding);
  g_free (gate);
}

static gpointer
add_gate (gpointer data, gpointer binding, guint64 address)
{
  Drive *self = data;
  LwGpuModule *module = lw_gpu_code_find_module (self->run->code, self->job, self->thread, address);
  g_autoptr (GArray) entries =
      module != NULL ? lw_cubin_list_entries (module->cubin, address) : NULL;
  Gate *gate;

  if (entries == NULL || entries->len == 0 || entries->len > MAX_GATED_KERNELS ||
      !enable_location (self->job, binding, address, FALSE))
    return NULL;

  gate = g_new (Gate, 1);
  *gate = (Gate){ lw_breakpoint_binding_ref (binding), address,
                  lw_run_add_breakpoint_list (self->run) };
  if (lw_gdb_replace_step_breakpoints (self->job, self->thread, entries, gate->numbers, NULL))
    return gate;
  remove_gate (self, gate);
  return NULL;
}

static const LwSweepDriver driver = { list_blocks, list_warps, may_hit, add_gate, remove_gate };

GArray *
lw_run_sweep (LwRun *self, LwJob *job, const LwStop *stop, const GPtrArray *kernels)
{
  g_autoptr (GPtrArray) bindings = lw_binder_list_in_gpu_code (self->binder);
  g_autoptr (GPtrArray) breakpoints = g_ptr_array_new ();

  g_ptr_array_extend (breakpoints, bindings, NULL, NULL);
  if (self->cursor != NULL)
    g_ptr_array_add (breakpoints, self);
  return lw_sweep_visit (
      self->sweep, &(LwSweepStop){ kernels, breakpoints, stop->focus.kernel, stop->frame->pc },
      &driver, &(Drive){ self, job, &stop->focus });
}

void
lw_run_end_sweep (LwRun *self, LwJob *job)
{
  lw_sweep_end (self->sweep, &driver, &(Drive){ self, job });
}
