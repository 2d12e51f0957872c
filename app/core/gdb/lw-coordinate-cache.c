#include "core/gdb/lw-coordinate-cache.h"

#include "core/system/lw-gpu-types.h"

struct _LwCoordinateCache
{
  GHashTable *block_dims;       /* of LwDim3, by the kernel's id */
  GHashTable *coordinate_cache; /* "device 0 sm 3 warp 7", by the warp's name */

  /* The thread that the stop has named, whose block's size may not be known yet. */
  LwFocus stopped;
  char *stopped_coordinates;
  int stopped_lane;
};

LwCoordinateCache *
lw_coordinate_cache_new (void)
{
  LwCoordinateCache *self = g_new0 (LwCoordinateCache, 1);

  self->block_dims = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->coordinate_cache = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  return self;
}

void
lw_coordinate_cache_free (LwCoordinateCache *self)
{
  g_hash_table_unref (self->block_dims);
  g_hash_table_unref (self->coordinate_cache);
  g_free (self->stopped_coordinates);
  g_free (self);
}

void
lw_coordinate_cache_forget (LwCoordinateCache *self)
{
  g_hash_table_remove_all (self->block_dims);
  g_hash_table_remove_all (self->coordinate_cache);
  g_clear_pointer (&self->stopped_coordinates, g_free);
}

void
lw_coordinate_cache_note_kernel (LwCoordinateCache *self, int kernel, LwDim3 block_dim)
{
  g_hash_table_insert (self->block_dims, GINT_TO_POINTER (kernel),
                       g_memdup2 (&block_dim, sizeof block_dim));
}

/* NULL if the thread's warp and @lane cannot be told. */
static char *
name_warp (LwCoordinateCache *self, const LwFocus *focus, guint *lane)
{
  const LwDim3 *block_dim = g_hash_table_lookup (self->block_dims, GINT_TO_POINTER (focus->kernel));

  if (block_dim == NULL || !lw_dim3_contains (*block_dim, focus->thread))
    return NULL;

  *lane = lw_lane_index_of (focus->thread, *block_dim);
  return g_strdup_printf ("%d %u %u %u %u", focus->kernel, focus->block.x, focus->block.y,
                          focus->block.z, lw_warp_index_of (focus->thread, *block_dim));
}

/* NULL if @results lack a coordinate. */
static char *
parse_coordinates (const LwMiValue *results, int *lane)
{
  const LwMiValue *cuda = lw_mi_get (results, "CudaFocus");
  int device = lw_mi_get_int (cuda, "device", -1);
  int sm = lw_mi_get_int (cuda, "sm", -1);
  int slot = lw_mi_get_int (cuda, "warp", -1);

  *lane = lw_mi_get_int (cuda, "lane", -1);
  if (device < 0 || sm < 0 || slot < 0 || *lane < 0)
    return NULL;
  return g_strdup_printf ("device %d sm %d warp %d", device, sm, slot);
}

void
lw_coordinate_cache_note_stop (LwCoordinateCache *self,
                               const LwFocus *focus,
                               const LwMiValue *results)
{
  g_free (self->stopped_coordinates);
  self->stopped = *focus;
  self->stopped_coordinates = parse_coordinates (results, &self->stopped_lane);
}

void
lw_coordinate_cache_note_switch (LwCoordinateCache *self,
                                 const LwFocus *reached,
                                 const LwMiValue *results)
{
  guint lane = 0;
  int reached_lane;
  g_autofree char *name = name_warp (self, reached, &lane);
  g_autofree char *coordinates = parse_coordinates (results, &reached_lane);

  if (name != NULL && coordinates != NULL && reached_lane == (int) lane)
    g_hash_table_insert (self->coordinate_cache, g_steal_pointer (&name),
                         g_steal_pointer (&coordinates));
}

char *
lw_coordinate_cache_spell_switch (LwCoordinateCache *self, const LwFocus *focus)
{
  guint lane = 0;
  g_autofree char *name = name_warp (self, focus, &lane);
  const char *coordinates =
      name != NULL ? g_hash_table_lookup (self->coordinate_cache, name) : NULL;

  if (coordinates != NULL)
    return g_strdup_printf ("-cuda-focus-switch %s lane %u", coordinates, lane);
  if (self->stopped_coordinates != NULL && lw_focus_equal (focus, &self->stopped))
    return g_strdup_printf ("-cuda-focus-switch %s lane %d", self->stopped_coordinates,
                            self->stopped_lane);
  return g_strdup_printf ("-cuda-focus-switch kernel %d block (%u,%u,%u) thread (%u,%u,%u)",
                          focus->kernel, focus->block.x, focus->block.y, focus->block.z,
                          focus->thread.x, focus->thread.y, focus->thread.z);
}
