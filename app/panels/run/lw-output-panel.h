#pragma once

#include "panels/run/lw-log-panel.h"

#define LW_TYPE_OUTPUT_PANEL (lw_output_panel_get_type ())
G_DECLARE_FINAL_TYPE (LwOutputPanel, lw_output_panel, LW, OUTPUT_PANEL, LwLogPanel)
