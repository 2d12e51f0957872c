#pragma once

#include "core/base/lw-focus.h"

/* Where threads lie in a picture of rows and columns.
 *
 * A block is a tile in its own shape: x across, y down, and the planes of z below one another. A
 * block of one dimension is cut into rows of a warp. Blocks and threads go by their flat indices.
 */
typedef struct
{
  LwDim3 block_dim;
  guint tile_columns, tile_rows;
  guint tiles_across;
  guint n_columns, n_rows;
  gboolean is_wrapped;
  GArray *tiles; /* the block (guint64) of each, row by row */
} LwGridLayout;

/* @blocks are guint64s, ascending. */
void
lw_grid_layout_init (LwGridLayout *self, LwDim3 grid_dim, LwDim3 block_dim, const GArray *blocks);
void lw_grid_layout_clear (LwGridLayout *self);
/* FALSE where there is no thread. */
gboolean lw_grid_layout_get_thread (
    const LwGridLayout *self, guint row, guint column, guint64 *block, guint *thread);
/* FALSE if the block is not in the picture. */
gboolean lw_grid_layout_get_cell (
    const LwGridLayout *self, guint64 block, guint thread, guint *row, guint *column);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwGridLayout, lw_grid_layout_clear)
