#pragma once

#include "core/inferior/lw-inferior.h"
#include "core/run/lw-breakpoint.h"

/* Evaluates a breakpoint's condition in threads that stand at one address. These may wait. */

gboolean lw_condition_filter_threads (LwInferior *inferior,
                                      LwJob *job,
                                      LwBreakpointBinding *binding,
                                      GArray *threads,
                                      gboolean wants_all);
void lw_condition_review_prefilter (LwInferior *inferior,
                                    LwJob *job,
                                    LwBreakpointBinding *binding,
                                    const LwStop *stop);
