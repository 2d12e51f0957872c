#pragma once

#include "panels/base/lw-panel.h"

#define LW_TYPE_WATCH_PANEL (lw_watch_panel_get_type ())
G_DECLARE_FINAL_TYPE (LwWatchPanel, lw_watch_panel, LW, WATCH_PANEL, LwPanel)
