#pragma once

#include "core/run/lw-sweep.h"
#include "core/values/lw-prediction.h"

/* A stand-in for a GPU that runs large grids freely, for the sweep. Each block is one warp. Like
 * the real one, an SM runs until a warp of it comes to a breakpoint, and "continue" carries every
 * warp past its breakpoint, whether or not anybody has looked.
 *
 * Every kernel has the same code: its entry, a line, a loop, and a line after that. */

#define GRID_ENTRY 0x100
#define GRID_BEFORE_LOOP 0x110
#define GRID_IN_LOOP 0x120
#define GRID_AFTER_LOOP 0x130
#define GRID_TURNS 20
#define GRID_SMS 4
#define GRID_BLOCKS_PER_SM 20
#define GRID_ROOM (GRID_SMS * GRID_BLOCKS_PER_SM)

typedef struct
{
  LwNode *condition; /* or NULL */
  guint64 address;
  gboolean is_gated;
} GridBreakpoint;

typedef struct
{
  const LwKernel *kernel; /* NULL while there is room here */
  guint64 flat;
  guint step; /* of its run through the code */
  gboolean is_trapped;
} GridBlock;

typedef struct
{
  GPtrArray *kernels;     /* these run at once */
  GPtrArray *breakpoints; /* of GridBreakpoint */
  GArray *queue;          /* of the GridBlocks that have yet to start */
  GridBlock blocks[GRID_ROOM];
  GRand *random;
  guint n_listed; /* warps */
} SimGrid;

extern const LwSweepDriver grid_driver;

void grid_init (SimGrid *self, guint32 seed);
void grid_clear (SimGrid *self);
void grid_launch (SimGrid *self, LwDim3 size);
/* Nothing promises that blocks start in order. */
void grid_shuffle (SimGrid *self);
void grid_break (SimGrid *self, guint64 address, const char *condition);
/* FALSE once all blocks have finished. */
gboolean grid_continue (SimGrid *self, LwSweepStop *stop);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SimGrid, grid_clear)
