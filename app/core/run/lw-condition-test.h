#pragma once

#include "core/run/lw-run.h"

/* Evaluates a breakpoint's condition in threads of one kernel, or of the host, that are at one
 * address. These may wait. */

/* Asked between groups of threads: whether to test more. */
typedef gboolean (*LwConditionFunc) (guint n_tested, guint n_threads, guint n_found, gpointer data);

/* Keeps those of the tested LwFocuses in which the condition holds or fails. FALSE if it fails in
 * one. @goes_on may be NULL. */
gboolean lw_condition_filter_threads (LwRun *run,
                                      LwJob *job,
                                      LwBreakpointBinding *binding,
                                      GArray *threads,
                                      LwConditionFunc goes_on,
                                      gpointer data);
/* Works out the prefilter for @address, where @thread stands, if that is due. */
void lw_condition_review (
    LwRun *run, LwJob *job, LwBreakpointBinding *binding, const LwFocus *thread, guint64 address);
