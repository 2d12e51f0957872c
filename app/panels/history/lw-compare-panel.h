#pragma once

#include "panels/base/lw-panel.h"

#define LW_TYPE_COMPARE_PANEL (lw_compare_panel_get_type ())
G_DECLARE_FINAL_TYPE (LwComparePanel, lw_compare_panel, LW, COMPARE_PANEL, LwPanel)
