#pragma once

#include "panels/base/lw-panel.h"

#define LW_TYPE_TIMELINE_PANEL (lw_timeline_panel_get_type ())
G_DECLARE_FINAL_TYPE (LwTimelinePanel, lw_timeline_panel, LW, TIMELINE_PANEL, LwPanel)
