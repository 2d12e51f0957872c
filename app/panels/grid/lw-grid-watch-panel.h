#pragma once

#include "panels/base/lw-panel.h"

#define LW_TYPE_GRID_WATCH_PANEL (lw_grid_watch_panel_get_type ())
G_DECLARE_FINAL_TYPE (LwGridWatchPanel, lw_grid_watch_panel, LW, GRID_WATCH_PANEL, LwPanel)

gboolean lw_grid_watch_panel_set_scope (LwGridWatchPanel *self, const char *scope, GError **error);
gboolean lw_grid_watch_panel_find (LwGridWatchPanel *self, const char *condition, GError **error);
void lw_grid_watch_panel_ask_condition (LwGridWatchPanel *self);
void lw_grid_watch_panel_cancel (LwGridWatchPanel *self);
