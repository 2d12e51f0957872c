#pragma once

#include <gtk/gtk.h>

/* Draws a lane for each LW_LANE_SIGN of a text: a warp's strip, or one cell for a legend. */
#define LW_TYPE_LANES_CELL (lw_lanes_cell_get_type ())
G_DECLARE_FINAL_TYPE (LwLanesCell, lw_lanes_cell, LW, LANES_CELL, GtkWidget)

void lw_lanes_cell_set_signs (LwLanesCell *self, const char *signs);
GtkWidget *lw_lanes_legend_new (void);
