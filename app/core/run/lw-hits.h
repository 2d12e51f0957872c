#pragma once

#include "core/inferior/lw-inferior.h"

/* Functions that take a job may wait. */

/* Decides what a hit of a breakpoint comes to: counts it, logs it if it is a tracepoint's, and
 * tells whether to stop. All warps that are on a breakpoint at one stop make one hit. */

/* For a stop at a breakpoint. It may move the focus. */
gboolean lw_hits_test_stop (LwInferior *inferior, LwJob *job, LwStop *stop);
/* Tests the LwWarpSlots in @warps. @thread is the one to prefer, and becomes the one to show. */
gboolean lw_hits_test_warps (LwInferior *inferior,
                             LwJob *job,
                             const GPtrArray *kernels,
                             const GArray *warps,
                             LwFocus *thread);
