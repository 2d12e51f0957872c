#pragma once

#include <gtk/gtk.h>

#include "core/grid/lw-grid-watch.h"

/* Draws a Grid Watch: its statistics, its heat map, and a line about one thread. */
#define LW_TYPE_GRID_MAP (lw_grid_map_get_type ())
G_DECLARE_FINAL_TYPE (LwGridMap, lw_grid_map, LW, GRID_MAP, GtkBox)

LwGridMap *lw_grid_map_new (LwGridWatch *watch);
gboolean lw_grid_map_is_busy (LwGridMap *self);
