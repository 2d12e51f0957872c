#pragma once

#include "core/warp/lw-lane-values.h"

/* Takes the values of one warp. Returns whether the scan should continue. */
typedef gboolean (*LwWarpFunc) (const LwWarp *warp, const LwLaneValues *values, gpointer data);

/* One expression in some warps of a block of the focus kernel. */
typedef struct
{
  LwLaneReader *reader;
  const char *expression;
  LwDim3 block;
  guint32 warps; /* a bit for each that is wanted; a block has at most 32 */
  LwWarpFunc func;
  gpointer data;
} LwBlockScan;

/* A bit for each warp of a block. */
guint32 lw_block_get_warps (LwDim3 block_dim);
/* Warps are begun in order and may end in another. One that has been begun is delivered, also after
 * the function has had enough, but none is once the job is cancelled. May wait. */
void lw_block_scan_run (const LwBlockScan *self);
/* Whether the expression itself is at fault, so that no thread will do better. */
gboolean lw_lane_cell_is_malformed (const LwLaneCell *cell);
