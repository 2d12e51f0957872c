#pragma once

#include "panels/base/lw-panel.h"

#define LW_TYPE_MEMORY_PANEL (lw_memory_panel_get_type ())
G_DECLARE_FINAL_TYPE (LwMemoryPanel, lw_memory_panel, LW, MEMORY_PANEL, LwPanel)
