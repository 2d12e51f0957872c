#pragma once

#include "core/run/lw-breakpoint.h"
#include "core/session/lw-session.h"

/* Evaluates a breakpoint's condition in threads that stand at one address. These may wait. */

gboolean lw_condition_filter_threads (
    LwSession *session, LwJob *job, LwBreakpoint *breakpoint, GArray *threads, gboolean wants_all);
void lw_condition_review_prefilter (LwSession *session,
                                    LwJob *job,
                                    LwBreakpoint *breakpoint,
                                    const LwStop *stop);
