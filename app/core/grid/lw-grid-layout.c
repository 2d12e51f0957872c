#include "core/grid/lw-grid-layout.h"

#include <math.h>

#define NO_BLOCK G_MAXUINT64
/* A grid keeps its shape while at least one block in so many is there. */
#define MAX_SPARSENESS 4

static void
place_as_in_grid (LwGridLayout *self, LwDim3 grid_dim, const GArray *blocks)
{
  guint64 none = NO_BLOCK;

  self->tiles_across = grid_dim.x;
  while (self->tiles->len < lw_dim3_volume (grid_dim))
    g_array_append_val (self->tiles, none);
  for (guint i = 0; i < blocks->len; i++)
    {
      guint64 block = g_array_index (blocks, guint64, i);

      if (block < self->tiles->len)
        g_array_index (self->tiles, guint64, block) = block;
    }
}

/* In order, and about square in all. */
static void
pack (LwGridLayout *self, const GArray *blocks)
{
  guint across = (guint) ceil (sqrt ((double) blocks->len * self->tile_rows / self->tile_columns));

  self->tiles_across = MAX (MIN (across, blocks->len), 1);
  g_array_append_vals (self->tiles, blocks->data, blocks->len);
}

void
lw_grid_layout_init (LwGridLayout *self, LwDim3 grid_dim, LwDim3 block_dim, const GArray *blocks)
{
  guint size = MAX ((guint) lw_dim3_volume (block_dim), 1);

  self->block_dim = block_dim;
  self->is_wrapped = block_dim.x == size;
  self->tile_columns = self->is_wrapped ? MIN (size, LW_WARP_SIZE) : MAX (block_dim.x, 1);
  self->tile_rows = (size + self->tile_columns - 1) / self->tile_columns;
  self->tiles = g_array_new (FALSE, FALSE, sizeof (guint64));

  if (blocks->len > 1 && grid_dim.x < lw_dim3_volume (grid_dim) &&
      lw_dim3_volume (grid_dim) <= (guint64) MAX_SPARSENESS * blocks->len)
    place_as_in_grid (self, grid_dim, blocks);
  else
    pack (self, blocks);

  self->n_columns = self->tiles_across * self->tile_columns;
  self->n_rows = (self->tiles->len + self->tiles_across - 1) / self->tiles_across * self->tile_rows;
}

void
lw_grid_layout_clear (LwGridLayout *self)
{
  g_clear_pointer (&self->tiles, g_array_unref);
  *self = (LwGridLayout){ 0 };
}

gboolean
lw_grid_layout_get_thread (
    const LwGridLayout *self, guint row, guint column, guint64 *block, guint *thread)
{
  guint tile;

  if (row >= self->n_rows || column >= self->n_columns)
    return FALSE;

  tile = row / self->tile_rows * self->tiles_across + column / self->tile_columns;
  *block = tile < self->tiles->len ? g_array_index (self->tiles, guint64, tile) : NO_BLOCK;
  *thread = row % self->tile_rows * self->tile_columns + column % self->tile_columns;
  return *block != NO_BLOCK && *thread < lw_dim3_volume (self->block_dim);
}

gboolean
lw_grid_layout_get_cell (
    const LwGridLayout *self, guint64 block, guint thread, guint *row, guint *column)
{
  for (guint tile = 0; self->tiles != NULL && tile < self->tiles->len; tile++)
    if (g_array_index (self->tiles, guint64, tile) == block)
      {
        *row = tile / self->tiles_across * self->tile_rows + thread / self->tile_columns;
        *column = tile % self->tiles_across * self->tile_columns + thread % self->tile_columns;
        return TRUE;
      }
  return FALSE;
}
