#pragma once

#include "core/machine/lw-console.h"
#include "panels/run/lw-log-panel.h"

#define LW_TYPE_CONSOLE_PANEL (lw_console_panel_get_type ())
G_DECLARE_FINAL_TYPE (LwConsolePanel, lw_console_panel, LW, CONSOLE_PANEL, LwLogPanel)

LwConsole *lw_console_panel_get_console (LwConsolePanel *self);
void lw_console_panel_enter (LwConsolePanel *self, const char *text);
