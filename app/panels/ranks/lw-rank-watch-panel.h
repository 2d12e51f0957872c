#pragma once

#include "panels/base/lw-panel.h"

/* Expressions in each rank of a job, with their patterns in the headings. */
#define LW_TYPE_RANK_WATCH_PANEL (lw_rank_watch_panel_get_type ())
G_DECLARE_FINAL_TYPE (LwRankWatchPanel, lw_rank_watch_panel, LW, RANK_WATCH_PANEL, LwPanel)
