#pragma once

#include "panels/base/lw-panel.h"

#define LW_TYPE_REGISTERS_PANEL (lw_registers_panel_get_type ())
G_DECLARE_FINAL_TYPE (LwRegistersPanel, lw_registers_panel, LW, REGISTERS_PANEL, LwPanel)
