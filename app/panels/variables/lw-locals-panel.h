#pragma once

#include "panels/base/lw-panel.h"

#define LW_TYPE_LOCALS_PANEL (lw_locals_panel_get_type ())
G_DECLARE_FINAL_TYPE (LwLocalsPanel, lw_locals_panel, LW, LOCALS_PANEL, LwPanel)
