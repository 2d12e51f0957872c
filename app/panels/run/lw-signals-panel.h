#pragma once

#include "panels/base/lw-panel.h"

#define LW_TYPE_SIGNALS_PANEL (lw_signals_panel_get_type ())
G_DECLARE_FINAL_TYPE (LwSignalsPanel, lw_signals_panel, LW, SIGNALS_PANEL, LwPanel)
