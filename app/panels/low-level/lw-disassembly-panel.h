#pragma once

#include "panels/base/lw-panel.h"

/* An expression given to it is the place to show. */
#define LW_TYPE_DISASSEMBLY_PANEL (lw_disassembly_panel_get_type ())
G_DECLARE_FINAL_TYPE (LwDisassemblyPanel, lw_disassembly_panel, LW, DISASSEMBLY_PANEL, LwPanel)
