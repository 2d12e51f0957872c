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

LwChecker *lw_inferior_get_checker (LwInferior *self);

GListModel *lw_checker_get_findings (LwChecker *self);
const char *lw_checker_get_summary (LwChecker *self);
gboolean lw_checker_is_running (LwChecker *self);
gboolean lw_checker_is_available (LwInferior *inferior);
gboolean lw_checker_start (LwChecker *self, GError **error);
gboolean lw_checker_debug (LwChecker *self, LwFinding *finding, GError **error);
void lw_checker_clear (LwChecker *self);
