#pragma once

#include "core/checker/lw-finding.h"
#include "core/inferior/lw-addin.h"

/* The Memory Checker: runs the inferior's program under compute-sanitizer instead of the debugger,
 * and keeps what it finds. Meanwhile the inferior is running, and whatever ends a run ends this.
 *
 * Signals:
 *   changed    the findings, the summary, or whether it runs */
#define LW_TYPE_CHECKER (lw_checker_get_type ())
G_DECLARE_FINAL_TYPE (LwChecker, lw_checker, LW, CHECKER, LwAddin)

/* Borrowed. */
LwChecker *lw_inferior_get_checker (LwInferior *self);

/* Of LwFinding. */
GListModel *lw_checker_get_findings (LwChecker *self);
/* How the last check went; NULL before the first. */
const char *lw_checker_get_summary (LwChecker *self);
gboolean lw_checker_is_running (LwChecker *self);
/* A run of the Memory Checker never ends one of the debugger. */
gboolean lw_checker_is_available (LwInferior *inferior);
/* Checks the inferior's target. If that is the dump of a finding, it means the program behind it.
 * It does not wait for the check. */
gboolean lw_checker_start (LwChecker *self, GError **error);
/* Runs the program again, and opens the dump that the sanitizer takes. */
gboolean lw_checker_debug (LwChecker *self, LwFinding *finding, GError **error);
/* Forgets the findings. */
void lw_checker_clear (LwChecker *self);
