#pragma once

#include "panels/run/lw-log-panel.h"

#define LW_TYPE_CONSOLE_PANEL (lw_console_panel_get_type ())
G_DECLARE_FINAL_TYPE (LwConsolePanel, lw_console_panel, LW, CONSOLE_PANEL, LwLogPanel)
