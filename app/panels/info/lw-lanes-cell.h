#pragma once

#include <gtk/gtk.h>

#include "core/info/lw-info-row.h"

/* Draws a lane for each LW_LANE_SIGN of a text: a warp's strip, or one cell for a legend. */
#define LW_TYPE_LANES_CELL (lw_lanes_cell_get_type ())
G_DECLARE_FINAL_TYPE (LwLanesCell, lw_lanes_cell, LW, LANES_CELL, GtkWidget)

/* A warp's @row, or NULL for none. */
void lw_lanes_cell_set_row (LwLanesCell *self, const LwInfoRow *row);
GtkWidget *lw_lanes_legend_new (void);
