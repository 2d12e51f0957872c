#pragma once

#include "core/run/lw-run.h"

/* An LwSweep on a real GPU. These may wait. */

/* A new array of the LwWarpSlots that may be hits, or at the cursor, at a stop in a kernel. */
GArray *lw_run_sweep (LwRun *self, LwJob *job, const LwStop *stop, const GPtrArray *kernels);
void lw_run_end_sweep (LwRun *self, LwJob *job);
