#pragma once

#include "core/checker/lw-finding.h"
#include "core/inferior/lw-model.h"

/* The model of the Memory Checker's dock: the findings of the inferior's LwChecker, of which one is
 * selected. Getters return borrowed data. */
#define LW_TYPE_FINDINGS (lw_findings_get_type ())
G_DECLARE_FINAL_TYPE (LwFindings, lw_findings, LW, FINDINGS, LwModel)

/* A GListStore of LwFinding. */
GListModel *lw_findings_get_rows (LwFindings *self);
/* NULL only if there is none at all. */
LwFinding *lw_findings_get_selected (LwFindings *self);
void lw_findings_select (LwFindings *self, LwFinding *finding);

/* NULL if it has none. */
char *lw_bad_access_dup_address (const LwBadAccess *bad_access);
