#pragma once

#include "core/checker/lw-check.h"
#include "core/checker/lw-finding.h"
#include "core/checker/lw-gpu-store.h"
#include "core/inferior/lw-addin.h"

/* The Memory Checker: runs the inferior's program under compute-sanitizer, or with a patch that
 * searches its stores, instead of the debugger, and keeps what it finds. Meanwhile the inferior is
 * running, and whatever ends a run ends this.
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
/* What the findings are of. */
const LwCheck *lw_checker_get_check (LwChecker *self);
/* Whether the last check has found no errors, and has not looked for these. */
gboolean lw_checker_offers (LwChecker *self, LwCheckKind kind);
/* A search starts from what the user sees at a stop, and so it ends a run of the debugger. A check
 * never does. */
gboolean lw_checker_is_available (LwInferior *inferior, gboolean may_end_debugging);
/* What the next start looks for. A project is built in between. */
void lw_checker_choose (LwChecker *self, const LwCheck *check);
/* Checks the inferior's target. If that is the dump of a finding, it means the program behind it.
 * It does not wait for the check. */
gboolean lw_checker_start (LwChecker *self, GError **error);
/* Later searches for NaNs leave out its kernel and line. */
void lw_checker_ignore (LwChecker *self, LwFinding *finding);
gboolean lw_checker_has_ignored (LwChecker *self);
void lw_checker_forget_ignored (LwChecker *self);
/* Forgets the findings, and what is ignored. */
void lw_checker_clear (LwChecker *self);

/* lw-checker-debug.c. Runs the program again, to the finding: for a dump of the sanitizer's, or
 * under the debugger. @store is one of its stores, if it has any. */
gboolean lw_checker_debug (LwChecker *self, LwFinding *finding, LwGpuStore *store, GError **error);
