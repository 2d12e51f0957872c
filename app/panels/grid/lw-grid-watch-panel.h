#pragma once

#include "panels/base/lw-panel.h"

#define LW_TYPE_GRID_WATCH_PANEL (lw_grid_watch_panel_get_type ())
G_DECLARE_FINAL_TYPE (LwGridWatchPanel, lw_grid_watch_panel, LW, GRID_WATCH_PANEL, LwPanel)

void lw_grid_watch_panel_ask_condition (LwGridWatchPanel *self);
