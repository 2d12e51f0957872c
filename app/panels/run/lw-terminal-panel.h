#pragma once

#include "panels/base/lw-panel.h"

/* The program's own terminal. It is drained whether or not it is on screen. */
#define LW_TYPE_TERMINAL_PANEL (lw_terminal_panel_get_type ())
G_DECLARE_FINAL_TYPE (LwTerminalPanel, lw_terminal_panel, LW, TERMINAL_PANEL, LwPanel)
