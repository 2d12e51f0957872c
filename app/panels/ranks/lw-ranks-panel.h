#pragma once

#include "panels/base/lw-panel.h"

/* The processes of a job in their groups, above their merged stacks. */
#define LW_TYPE_RANKS_PANEL (lw_ranks_panel_get_type ())
G_DECLARE_FINAL_TYPE (LwRanksPanel, lw_ranks_panel, LW, RANKS_PANEL, LwPanel)
