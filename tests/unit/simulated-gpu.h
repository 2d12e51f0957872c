#pragma once

#include "core/run/lw-stepper.h"

/* A stand-in for a GPU under cuda-gdb, for the stepper: two blocks of three warps, none diverged.
 * It has the debugger's measured habits, and so lets every warp go wherever that would. */

#define SIM_BLOCKS 2
#define SIM_WARPS_PER_BLOCK 3
#define SIM_WARPS (SIM_BLOCKS * SIM_WARPS_PER_BLOCK)
#define SIM_MAX_DEPTH 4
#define SIM_FIRST_HEADER_LINE 300 /* of the user's own */
#define SIM_FIRST_LIBRARY_LINE 400

/* A function is an array that ends in { 0 }. "BRA n" goes to its instruction n, "CALL n" to
 * function n. A guard "@Wn" holds only in warp n of a block. */
typedef struct
{
  int line;
  const char *text;
  int call_line; /* if it is inlined; negated if the compiler has left it outside the call */
} SimOp;

typedef struct
{
  guint depth; /* 0 once it has exited */
  guint64 pcs[SIM_MAX_DEPTH];
  gboolean has_arrived; /* it is behind a barrier that has not opened */
} SimWarp;

typedef struct
{
  GPtrArray *functions; /* of arrays of LwInstruction */
  const SimOp *const *ops;
  SimWarp warps[SIM_WARPS];
  guint64 breakpoint;
  guint substeps_left;    /* until Break All */
  guint barrier_failures; /* so many steps at a barrier move nothing */
  guint release_at;       /* the user releases all warps after so many sub-steps, unless it is 0 */
  guint n_substeps;
  gboolean has_hung;
} SimGpu;

extern const LwStepperDriver sim_driver;

void sim_init (SimGpu *self, const SimOp *const *functions);
void sim_clear (SimGpu *self);
guint64 sim_address (guint function, guint index);
int sim_line (SimGpu *self, guint warp);
LwFocus sim_thread (guint warp);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SimGpu, sim_clear)
