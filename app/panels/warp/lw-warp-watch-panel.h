#pragma once

#include "panels/base/lw-panel.h"

#define LW_TYPE_WARP_WATCH_PANEL (lw_warp_watch_panel_get_type ())
G_DECLARE_FINAL_TYPE (LwWarpWatchPanel, lw_warp_watch_panel, LW, WARP_WATCH_PANEL, LwPanel)
