#pragma once

#include "panels/base/lw-panel.h"

#define LW_TYPE_CHECKER_PANEL (lw_checker_panel_get_type ())
G_DECLARE_FINAL_TYPE (LwCheckerPanel, lw_checker_panel, LW, CHECKER_PANEL, LwPanel)
