#pragma once

#include "panels/base/lw-panel.h"

#define LW_TYPE_BREAKPOINTS_PANEL (lw_breakpoints_panel_get_type ())
G_DECLARE_FINAL_TYPE (LwBreakpointsPanel, lw_breakpoints_panel, LW, BREAKPOINTS_PANEL, LwPanel)
