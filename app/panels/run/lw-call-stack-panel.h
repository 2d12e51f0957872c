#pragma once

#include "panels/base/lw-panel.h"

#define LW_TYPE_CALL_STACK_PANEL (lw_call_stack_panel_get_type ())
G_DECLARE_FINAL_TYPE (LwCallStackPanel, lw_call_stack_panel, LW, CALL_STACK_PANEL, LwPanel)
