#pragma once

#include "panels/base/lw-panel.h"

/* Its menu has the window's commands array-export-npy, array-export-csv and array-choose-reference,
 * which ask for a file. */
#define LW_TYPE_ARRAY_PANEL (lw_array_panel_get_type ())
G_DECLARE_FINAL_TYPE (LwArrayPanel, lw_array_panel, LW, ARRAY_PANEL, LwPanel)
