/* Makes the rows of each page, from what has been read and what the inferior knows. */

#include "core/info/lw-page-table.h"
#include "core/run/lw-binder.h"
#include "core/run/lw-runner.h"

static void
add (LwPageTable *self, const LwInfoRow *row)
{
  g_array_append_vals (self->rows, row, 1);
}

static int
compare_rows (gconstpointer a, gconstpointer b)
{
  return lw_info_key_compare (&((const LwInfoRow *) a)->key, &((const LwInfoRow *) b)->key);
}

static int
count_contexts (const GArray *contexts, int device)
{
  int count = 0;

  for (guint i = 0; i < contexts->len; i++)
    count += g_array_index (contexts, LwGpuContext, i).device == device;
  return count;
}

/* Its children are the device's kernels. */
static LwInfoRow
describe_device (const LwView *view, int device)
{
  LwInfoRow row = { .key.device = device,
                    .has_focus = view->kernel != NULL && view->kernel->device == device };

  for (guint i = 0; i < view->kernels->len; i++)
    {
      const LwKernel *kernel = g_ptr_array_index (view->kernels, i);

      if (kernel->device == device && row.n_children++ == 0)
        row.kernel = kernel;
    }
  return row;
}

void
lw_page_table_add_devices (LwPageTable *self, const GArray *contexts)
{
  for (guint i = 0; i < self->view->devices->len; i++)
    {
      const LwDevice *device = g_ptr_array_index (self->view->devices, i);
      LwInfoRow row = describe_device (self->view, device->id);

      row.device = device;
      row.n_children = contexts != NULL ? count_contexts (contexts, device->id) : -1;
      add (self, &row);
    }
}

/* The debugger does not say which of a device's contexts a kernel is in. */
void
lw_page_table_add_contexts (LwPageTable *self, const GArray *contexts)
{
  for (guint i = 0; contexts != NULL && i < contexts->len; i++)
    {
      const LwGpuContext *context = &g_array_index (contexts, LwGpuContext, i);
      LwInfoRow row = describe_device (self->view, context->device);

      if (row.n_children > 0 && count_contexts (contexts, context->device) > 1)
        row = (LwInfoRow){ .key.device = context->device, .n_children = -1 };
      row.key.context = context->id;
      row.state = context->state;
      add (self, &row);
    }
  g_array_sort (self->rows, compare_rows);
}

void
lw_page_table_add_grids (LwPageTable *self)
{
  const GArray *slots = self->resident->slots;
  gboolean is_known =
      lw_resident_warps_is_complete (self->resident) && self->resident->error == NULL;

  for (guint i = 0; i < self->view->kernels->len; i++)
    {
      const LwKernel *kernel = g_ptr_array_index (self->view->kernels, i);
      g_autoptr (GHashTable) blocks = g_hash_table_new (NULL, NULL);
      LwInfoRow row = { { kernel->device, kernel->id },
                        .kernel = kernel,
                        .has_focus = kernel == self->view->kernel,
                        .n_warps = is_known ? 0 : -1 };

      for (guint j = 0; is_known && j < slots->len; j++)
        {
          const LwWarpSlot *slot = &g_array_index (slots, LwWarpSlot, j);

          if (slot->kernel != kernel->id)
            continue;
          g_hash_table_add (blocks,
                            GSIZE_TO_POINTER (lw_dim3_flatten (slot->block, kernel->grid_dim)));
          row.n_warps++;
        }

      row.n_children = is_known ? (int) g_hash_table_size (blocks) : -1;
      add (self, &row);
    }
}

/* A set of guint64. It includes the breakpoint of this stop, even if that has been deleted. */
static GHashTable *
list_breakpoint_addresses (LwInferior *inferior)
{
  LwBinder *binder = lw_inferior_get_binder (inferior);
  const LwStop *stop = lw_inferior_get_stop (inferior);
  GHashTable *addresses = g_hash_table_new (g_int64_hash, g_int64_equal);

  if (stop->reason == LW_STOP_BREAKPOINT)
    g_hash_table_add (addresses, &stop->frame->pc);

  for (guint i = 0; i < lw_binder_get_count (binder); i++)
    {
      const LwBreakpointBinding *binding = lw_binder_get (binder, i);
      const LwBreakpointState *state = binding->request->enabled ? binding->state : NULL;

      for (guint j = 0; state != NULL && j < state->locations->len; j++)
        {
          LwBreakpointLocation *location =
              &g_array_index (state->locations, LwBreakpointLocation, j);

          if (location->enabled)
            g_hash_table_add (addresses, &location->address);
        }
    }
  return addresses;
}

/* Fills in what a warp's row and its lanes' rows have in common. */
static LwInfoRow
describe_warp (
    LwPageTable *self, LwInferior *inferior, const LwKernel *kernel, LwDim3 block, guint index)
{
  const LwView *view = self->view;
  const LwWarpFault *fault =
      lw_faults_find (lw_inferior_get_faults (inferior), kernel->id, block, index);
  gboolean in_focus_block = kernel == view->kernel && lw_dim3_equal (block, view->warp.block);
  gboolean has_focus = in_focus_block && index == view->warp.index;

  return (LwInfoRow){
    { kernel->device, kernel->id, 0, lw_dim3_flatten (block, kernel->grid_dim), index },
    .kernel = kernel,
    .slot.block = block,
    .exception = fault != NULL ? fault->exception : NULL,
    .faulting_lanes = fault != NULL ? fault->faulting_lanes : 0,
    .focus_mask = has_focus ? 1U << view->lane : 0,
    .reconverging_lanes = has_focus ? lw_warp_get_reconverging_lanes (&view->warp) : 0,
    .has_focus = has_focus,
    .in_focus_block = in_focus_block,
    .is_frozen = lw_runner_is_frozen (lw_inferior_get_runner (inferior), kernel->id, block, index),
  };
}

/* A warp that waits can be on a breakpoint, but has not come to it. */
static LwInfoStatus
get_status (const LwThreadSet *place, GHashTable *breakpoints, LwInfoStatus otherwise)
{
  if (place->wait.address != 0)
    return place->wait.kind == LW_WAIT_BARRIER ? LW_STATUS_AT_BARRIER
                                               : LW_STATUS_AT_OR_PAST_BARRIER;
  if (g_hash_table_contains (breakpoints, &place->pc))
    return LW_STATUS_BREAKPOINT;
  return place->is_at_mbarrier ? LW_STATUS_AT_MBARRIER : otherwise;
}

void
lw_page_table_add_warps (LwPageTable *self, LwInferior *inferior)
{
  g_autoptr (GHashTable) breakpoints = list_breakpoint_addresses (inferior);

  for (guint i = 0; i < self->resident->slots->len; i++)
    {
      const LwWarpSlot *slot = &g_array_index (self->resident->slots, LwWarpSlot, i);
      const LwThreadSet *place = &g_array_index (self->resident->places, LwThreadSet, i);
      const LwKernel *kernel = lw_kernels_find (self->view->kernels, slot->kernel);
      LwInfoRow row;

      if (kernel == NULL)
        continue;
      row = describe_warp (self, inferior, kernel, slot->block,
                           lw_warp_index_of (slot->first_active_thread, kernel->block_dim));
      row.slot = *slot;
      row.reconverging_lanes |= g_array_index (self->resident->reconverging, guint32, i);
      row.pc = place->pc;
      row.source = place->source;
      row.n_threads = __builtin_popcount (slot->active_mask | slot->divergent_mask);
      row.status = row.exception != NULL ? LW_STATUS_EXCEPTION
                                         : get_status (place, breakpoints, LW_STATUS_STOPPED);
      add (self, &row);
    }
  g_array_sort (self->rows, compare_rows);
}

void
lw_page_table_add_blocks (LwPageTable *self, LwInferior *inferior)
{
  LwInfoRow *block = NULL;
  guint count = 0;

  lw_page_table_add_warps (self, inferior);
  for (guint i = 0; i < self->rows->len; i++)
    {
      LwInfoRow warp = g_array_index (self->rows, LwInfoRow, i);

      warp.key.warp = 0;
      if (block == NULL || compare_rows (block, &warp) != 0)
        {
          block = &g_array_index (self->rows, LwInfoRow, count++);
          *block = (LwInfoRow){ warp.key, .kernel = warp.kernel, .slot = warp.slot,
                                .has_focus = warp.in_focus_block };
        }

      block->n_warps++;
      block->n_threads += warp.n_threads;
      block->status = MAX (block->status, warp.status);
      if (block->exception == NULL)
        block->exception = warp.exception;
    }
  g_array_set_size (self->rows, count);
}

/* The Memory Checker's dumps leave out the threads that did not fault. */
static LwInfoStatus
get_absence (LwInferior *inferior)
{
  const LwFault *fault = lw_faults_get_fault (lw_inferior_get_faults (inferior));

  return fault != NULL && fault->exception == NULL ? LW_STATUS_NOT_IN_DUMP : LW_STATUS_EXITED;
}

static LwInfoStatus
get_lane_status (LwInferior *inferior,
                 const LwWarp *warp,
                 guint index,
                 const LwThreadSet *place,
                 GHashTable *breakpoints)
{
  const LwLane *lane = &warp->lanes[index];
  LwInfoStatus status = LW_STATUS_DIVERGED;

  if (!lane->exists)
    return lw_warp_lane_was_launched (warp, index) ? get_absence (inferior)
                                                   : LW_STATUS_NOT_LAUNCHED;
  if (lane->active || lane->wait.address != 0 || place->is_at_mbarrier)
    status = get_status (place, breakpoints, LW_STATUS_ACTIVE);
  return lane->wait.kind == LW_WAIT_RECONVERGENCE && status != LW_STATUS_BREAKPOINT
             ? LW_STATUS_RECONVERGING
             : status;
}

/* The hardware marks every lane of a faulting warp. Once the faulting threads are known, only they
 * are. */
void
lw_page_table_add_lanes (LwPageTable *self,
                         LwInferior *inferior,
                         const GArray *warps,
                         const GArray *places)
{
  g_autoptr (GHashTable) breakpoints = list_breakpoint_addresses (inferior);

  for (guint i = 0; i < warps->len; i++)
    {
      const LwWarp *warp = &g_array_index (warps, LwWarp, i);
      const LwInfoRow whole =
          describe_warp (self, inferior, lw_kernels_find (self->view->kernels, warp->kernel),
                         warp->block, warp->index);

      for (guint index = 0; index < LW_WARP_SIZE; index++)
        {
          const LwLane *lane = &warp->lanes[index];
          const LwThreadSet *place = &g_array_index (places, LwThreadSet, i * LW_WARP_SIZE + index);
          LwInfoRow row = whole;

          row.key.lane = index;
          row.has_focus = (whole.focus_mask >> index) & 1;
          row.thread = lw_warp_get_lane_focus (warp, index).thread;
          row.pc = place->pc;
          row.source = place->source;
          if (((whole.faulting_lanes >> index) & 1) == 0)
            row.exception = whole.faulting_lanes == 0 ? lane->exception : NULL;
          row.status = row.exception != NULL
                           ? LW_STATUS_EXCEPTION
                           : get_lane_status (inferior, warp, index, place, breakpoints);
          add (self, &row);
        }
    }
}
