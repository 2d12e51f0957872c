#pragma once

#include "core/inferior/lw-inferior.h"
#include "core/run/lw-breakpoint.h"

/* Evaluates a breakpoint's condition in threads that are at one address. These may wait. */

/* Keeps the LwFocuses in which the condition holds or fails: all of them, or at least the first.
 * FALSE if it fails in one. */
gboolean lw_condition_filter_threads (LwInferior *inferior,
                                      LwJob *job,
                                      LwBreakpointBinding *binding,
                                      GArray *threads,
                                      gboolean wants_all);
/* Works out what the debugger may test where the program has stopped, if that is due. */
void lw_condition_review_prefilter (LwInferior *inferior,
                                    LwJob *job,
                                    LwBreakpointBinding *binding,
                                    const LwStop *stop);
