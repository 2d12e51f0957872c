#pragma once

#include "core/sass/lw-flow.h"

/* What a function's code tells about who waits at a block barrier.
 *
 * A warp that arrives at one runs on, up to the first instruction that branches or touches memory.
 * So a warp that waits looks like one that has just been let through, and only the other warps of
 * its block can tell the two apart. */

#define LW_BARRIER_UNKNOWN (-1)
#define LW_BARRIER_WHOLE_BLOCK 0

/* A thread in a function. In a caller's frame, the call stands for the barrier inside it. */
typedef struct
{
  guint index;
  int barrier;      /* that it is right behind, or -1 */
  gboolean is_sure; /* that it ran the barrier, and did not go round it */
  int id;           /* of that barrier, or LW_BARRIER_UNKNOWN */
  int n_threads;    /* that it opens for; or LW_BARRIER_WHOLE_BLOCK, or LW_BARRIER_UNKNOWN */
  guint64 skipped;  /* bit N: the thread has passed over a guarded barrier N instructions back */
} LwBarrierState;

typedef enum
{
  LW_ARRIVAL_NOT_YET,
  LW_ARRIVAL_UNKNOWN,
  LW_ARRIVAL_PRESENT,
  LW_ARRIVAL_PASSED,
} LwArrival;

/* Gives the thread's register in a slot. */
typedef gboolean (*LwRegisterFunc) (int slot, guint32 *value, gpointer data);

/* Of a thread whose next instruction is at @index. Registers are read only for a barrier that is
 * conditional, or has its operands in them. */
LwBarrierState
lw_barrier_read_state (const GArray *code, guint index, LwRegisterFunc read, gpointer data);
/* Whether @other has come to the barrier that @waiter, of the same block, is behind. */
LwArrival lw_barrier_get_arrival (const GArray *code,
                                  const LwBarrierState *waiter,
                                  const LwBarrierState *other);
