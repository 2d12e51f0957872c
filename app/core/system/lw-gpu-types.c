#include "core/system/lw-gpu-types.h"

#include <glib/gi18n.h>

#include "core/base/lw-error.h"

void
lw_device_free (LwDevice *self)
{
  g_free (self->name);
  g_free (self->chip);
  g_free (self->architecture);
  g_free (self->pci_bus);
  g_free (self->error);
  g_array_unref (self->active_sms);
  g_free (self);
}

void
lw_kernel_free (LwKernel *self)
{
  g_free (self->name);
  g_free (self->status);
  g_array_unref (self->sms);
  g_free (self);
}

const LwKernel *
lw_kernels_find (const GPtrArray *kernels, int id)
{
  for (guint i = 0; kernels != NULL && i < kernels->len; i++)
    {
      const LwKernel *kernel = g_ptr_array_index (kernels, i);

      if (kernel->id == id)
        return kernel;
    }
  return NULL;
}

static gboolean
count_threads (const LwKernel *self, guint64 *count)
{
  return g_uint64_checked_mul (count, lw_dim3_volume (self->grid_dim),
                               lw_dim3_volume (self->block_dim));
}

char *
lw_kernel_spell_index (const LwKernel *self, LwDim3 block, LwDim3 thread)
{
  guint64 count;

  if (self->grid_origin == LW_GRID_AT_LEAST || !count_threads (self, &count) ||
      !lw_dim3_contains (self->grid_dim, block) || !lw_dim3_contains (self->block_dim, thread))
    return NULL;
  return g_strdup_printf ("%" G_GUINT64_FORMAT, lw_dim3_flatten (block, self->grid_dim) *
                                                        lw_dim3_volume (self->block_dim) +
                                                    lw_dim3_flatten (thread, self->block_dim));
}

gboolean
lw_kernel_parse_index (const LwKernel *self, const char *text, LwFocus *thread, GError **error)
{
  g_auto (GStrv) groups = g_strsplit_set (text, ",'_ \t", -1);
  g_autofree char *digits = g_strjoinv (NULL, groups);
  guint64 size = lw_dim3_volume (self->block_dim);
  guint64 index;
  guint64 count;

  if (!g_regex_match_simple ("^\\s*(\\d+|\\d{1,3}([,'_ ]\\d{3})+)\\s*$", text, G_REGEX_RAW, 0) ||
      !g_ascii_string_to_unsigned (digits, 10, 0, G_MAXUINT64, &index, NULL))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("Write the index as a whole number."));
  if (self->grid_origin == LW_GRID_AT_LEAST || size == 0)
    return lw_fail (error, LW_ERROR_CONTEXT,
                    _ ("The grid’s size is not known, so an index names no thread."));
  if (count_threads (self, &count) && index >= count)
    return lw_fail (error, LW_ERROR_CONTEXT, _ ("There is no index %s: the grid has %'lu threads."),
                    digits, (gulong) count);

  *thread = (LwFocus){ .on_device = TRUE,
                       .kernel = self->id,
                       .block = lw_dim3_unflatten (index / size, self->grid_dim),
                       .thread = lw_dim3_unflatten (index % size, self->block_dim) };
  return TRUE;
}

const char *
lw_wait_get_name (const LwWait *self)
{
  static const char *const names[] = { NULL, "reconvergence", "barrier-or-past", "barrier" };

  return names[self->kind];
}

char *
lw_wait_describe (const LwWait *self)
{
  switch (self->kind)
    {
    case LW_WAIT_RECONVERGENCE:
      return g_strdup (_ ("Waiting to reconverge"));
    case LW_WAIT_BARRIER_OR_PAST:
      return g_strdup (_ ("Waiting at the barrier, or just past it"));
    case LW_WAIT_BARRIER:
      return self->barrier != 0 ? g_strdup_printf (_ ("Waiting at barrier %d"), self->barrier)
                                : g_strdup (_ ("Waiting at the barrier"));
    default:
      return NULL;
    }
}

guint
lw_warp_index_of (LwDim3 thread, LwDim3 block_dim)
{
  return (guint) (lw_dim3_flatten (thread, block_dim) / LW_WARP_SIZE);
}

guint
lw_lane_index_of (LwDim3 thread, LwDim3 block_dim)
{
  return (guint) (lw_dim3_flatten (thread, block_dim) % LW_WARP_SIZE);
}

LwFocus
lw_warp_get_lane_focus (const LwWarp *self, guint lane)
{
  return (LwFocus){
    .on_device = TRUE,
    .kernel = self->kernel,
    .block = self->block,
    .thread = lw_dim3_unflatten ((guint64) self->index * LW_WARP_SIZE + lane, self->block_dim),
  };
}

gboolean
lw_warp_lane_was_launched (const LwWarp *self, guint lane)
{
  return (guint64) self->index * LW_WARP_SIZE + lane < lw_dim3_volume (self->block_dim);
}

guint32
lw_warp_get_reconverging_lanes (const LwWarp *self)
{
  guint32 lanes = 0;

  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    lanes |= (guint32) (self->lanes[lane].wait.kind == LW_WAIT_RECONVERGENCE) << lane;
  return lanes;
}

gboolean
lw_warp_contains (const LwWarp *self, const LwFocus *focus)
{
  return focus->on_device && focus->kernel == self->kernel &&
         lw_dim3_equal (focus->block, self->block) &&
         lw_warp_index_of (focus->thread, self->block_dim) == self->index;
}

guint
lw_warp_find_first_at_pc (const LwWarp *self, guint lane)
{
  guint first = 0;

  while (first < lane &&
         !(self->lanes[first].exists && self->lanes[first].pc == self->lanes[lane].pc))
    first++;
  return first;
}

LwFocus
lw_warp_slot_get_focus (const LwWarpSlot *self)
{
  return (LwFocus){ .on_device = TRUE,
                    .kernel = self->kernel,
                    .block = self->block,
                    .thread = self->first_active_thread };
}

LwFocus
lw_warp_slot_get_lane_focus (const LwWarpSlot *self, LwDim3 block_dim, guint lane)
{
  LwFocus focus = lw_warp_slot_get_focus (self);
  guint64 index = lw_warp_index_of (focus.thread, block_dim);

  if (((self->active_mask | self->divergent_mask) >> lane) & 1)
    focus.thread = lw_dim3_unflatten (index * LW_WARP_SIZE + lane, block_dim);
  return focus;
}

guint
lw_block_rank_of (LwDim3 block, LwDim3 cluster_dim)
{
  LwDim3 place = { block.x % cluster_dim.x, block.y % cluster_dim.y, block.z % cluster_dim.z };

  return (guint) lw_dim3_flatten (place, cluster_dim);
}
