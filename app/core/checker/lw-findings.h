#pragma once

#include "core/checker/lw-checker.h"
#include "core/inferior/lw-model.h"

/* The model of the Memory Checker's dock: the findings of the inferior's LwChecker, of which one is
 * selected. Getters return borrowed data. */
#define LW_TYPE_FINDINGS (lw_findings_get_type ())
G_DECLARE_FINAL_TYPE (LwFindings, lw_findings, LW, FINDINGS, LwModel)

/* A GListStore of LwFinding. */
GListModel *lw_findings_get_rows (LwFindings *self);
/* NULL only if there is none at all. */
LwFinding *lw_findings_get_selected (LwFindings *self);
/* One of the selected finding's stores; NULL if it has none. */
LwGpuStore *lw_findings_get_store (LwFindings *self);
/* With a NULL @store, the first is selected. */
void lw_findings_select (LwFindings *self, LwFinding *finding, LwGpuStore *store);
/* Adds the members that "print finding" writes. */
void lw_findings_describe_selected (LwFindings *self, JsonBuilder *builder);

/* NULL if it has none. */
char *lw_bad_access_dup_address (const LwBadAccess *bad_access);
