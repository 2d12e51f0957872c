#pragma once

#include "core/run/lw-run.h"

/* Decides what a hit of a breakpoint comes to: counts it, logs it if it is a tracepoint's, and
 * tells whether to stop. All warps that are on a breakpoint at one stop make one hit.
 *
 * These may wait. */

/* lw-hits.c */

/* For a stop at a breakpoint. It may move the focus, and change the reason. */
gboolean lw_hits_test_stop (LwRun *run, LwJob *job, LwStop *stop);
/* For the LwFocuses in which the condition holds, if there are any. */
gboolean
lw_hits_count (LwRun *run, LwJob *job, LwBreakpointBinding *binding, const GArray *threads);

/* lw-hits-gpu.c */

/* @named is the breakpoint that the debugger has stopped for, or NULL if that is not the user's.
 * Break All makes @stop an interrupt, and leaves the warps untested. */
gboolean lw_hits_test_gpu (LwRun *run, LwJob *job, LwBreakpointBinding *named, LwStop *stop);
/* Tests the LwWarpSlots in @warps. @thread is the one to prefer, and becomes the one to show. */
gboolean lw_hits_test_warps (
    LwRun *run, LwJob *job, const GPtrArray *kernels, const GArray *warps, LwFocus *thread);
