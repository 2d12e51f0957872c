#pragma once

#include <gtk/gtk.h>

#include "core/warp/lw-warp-watch.h"

/* Draws a Warp Watch, whose headings and lane numbers stay in place as it scrolls.
 * Scripts can locate "heading:EXPRESSION", "offer:EXPRESSION", "pin:EXPRESSION",
 * "lane:N", "cell:N:EXPRESSION" and "add".
 *
 * Signals:
 *   cursor-moved */
#define LW_TYPE_WARP_GRID (lw_warp_grid_get_type ())
G_DECLARE_FINAL_TYPE (LwWarpGrid, lw_warp_grid, LW, WARP_GRID, GtkWidget)

LwWarpGrid *lw_warp_grid_new (LwWarpWatch *watch, GMenuModel *menu);
GtkWidget *lw_warp_grid_wrap (LwWarpGrid *self);
int lw_warp_grid_get_column (LwWarpGrid *self);
int lw_warp_grid_get_lane (LwWarpGrid *self);
gboolean lw_warp_grid_is_dragging (LwWarpGrid *self);
void lw_warp_grid_edit (LwWarpGrid *self, guint column);
void lw_warp_grid_focus_lane (LwWarpGrid *self);
