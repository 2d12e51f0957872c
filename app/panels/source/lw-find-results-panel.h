#pragma once

#include "core/search/lw-text-search.h"
#include "panels/base/lw-panel.h"

/* The form of Find in Files, over the list of an LwFindResults. */
#define LW_TYPE_FIND_RESULTS_PANEL (lw_find_results_panel_get_type ())
G_DECLARE_FINAL_TYPE (LwFindResultsPanel, lw_find_results_panel, LW, FIND_RESULTS_PANEL, LwPanel)

/* Its strings last until the form is changed. */
LwTextQuery lw_find_results_panel_get_query (LwFindResultsPanel *self);
/* NULL leaves a field as it is. */
void lw_find_results_panel_fill (LwFindResultsPanel *self, const char *text, const char *files);
