#pragma once

#include "core/inferior/lw-inferior.h"

/* Decides what a hit of a breakpoint comes to: counts it, logs it if it is a tracepoint's, and
 * tells whether to stop. All warps that stand on a breakpoint at one stop make one hit. */

gboolean lw_hits_test_stop (LwInferior *inferior, LwJob *job, LwStop *stop);
gboolean lw_hits_test_warps (LwInferior *inferior,
                             LwJob *job,
                             const GPtrArray *kernels,
                             const GArray *warps,
                             LwFocus *thread);
