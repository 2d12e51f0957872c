#pragma once

#include "panels/base/lw-panel.h"

#define LW_TYPE_CHECKER_PANEL (lw_checker_panel_get_type ())
G_DECLARE_FINAL_TYPE (LwCheckerPanel, lw_checker_panel, LW, CHECKER_PANEL, LwPanel)

/* An item for each of the sanitizer's checks. */
GMenu *lw_checks_menu_new (void);
