#pragma once

#include "core/run/lw-stepper.h"
#include "core/sass/lw-flow.h"

typedef enum
{
  LW_WALKER_MOVING,
  LW_WALKER_AT_BARRIER,
  LW_WALKER_DONE,
  LW_WALKER_AT_KERNEL_END,
  LW_WALKER_HIT,
  LW_WALKER_EXITED,
} LwWalkerState;

/* One warp's part in a move. */
typedef struct
{
  LwMove move;
  LwFocus thread;
  LwWalkerState state;
  LwStepPosition at;
  gboolean has_moved;
  gboolean is_waiting; /* past a barrier's instruction, but perhaps not past the barrier */

  guint64 origin_pc;
  guint origin_depth;
  int origin_line;
  guint origin_file;
  gboolean origin_in_library;
  guint64 body; /* where Step Into ends in the function that it has entered */
  guint frame;  /* to show at the end */
} LwWalker;

/* One move. */
typedef struct
{
  const LwStepRequest *request;
  const LwStepperDriver *driver;
  gpointer data;
  LwMovers movers;        /* the request's, until the user releases the warps */
  guint unfinished_depth; /* of the frame whose step Break All has ended in this warp, or 0 */
  GArray *walkers;        /* the first is the focus warp's */
  gboolean halted;
  LwOutcome outcome;
  LwFocus crossing; /* a thread of the block that is being taken across a barrier */
} LwWalk;

#define lw_walk_get_walker(walk, index) (&g_array_index ((walk)->walkers, LwWalker, index))

/* For lw_walker_init(): the frame that matches the focus warp's. */
#define LW_FRAME_AS_FOCUS G_MAXUINT

/* lw-stepper-substep.c */

/* The innermost frame of the user's own code, or 0 if there is none. */
guint lw_step_position_find_user_frame (const LwStepPosition *self);
/* Step Out leaves the selected frame. The other steps belong to it only if they can. */
void lw_walker_init (LwWalker *self, LwWalk *walk, LwMove move, const LwFocus *thread, guint frame);
/* The function around @pc, which stays the driver's, or NULL. */
const GArray *lw_walk_find_code (LwWalk *walk, guint64 pc, guint *index);
guint lw_walk_get_warp_index (LwWalk *walk, LwDim3 thread);
/* After the warp has moved, or may have. */
void lw_walker_update (LwWalker *self, LwWalk *walk);
/* Makes one sub-step, unless a barrier or the end of the kernel is in the way. */
void lw_walker_advance (LwWalker *self, LwWalk *walk);

/* lw-stepper-barrier.c */

/* A warp that waits shows a PC just past the barrier, like one that has passed it. It has passed
 * for certain if none of its block has yet to arrive. */
gboolean lw_walk_may_be_waiting (LwWalk *walk, const LwWalker *walker, const GArray *block);
/* @block is that of the walk's crossing. If so, crossing moves no frozen warp. */
gboolean lw_walk_is_block_at_barrier (LwWalk *walk, const GArray *block);
/* FALSE if the move is halted, stuck or refused. */
gboolean lw_walk_cross_barrier (LwWalk *walk, const GArray *block);
