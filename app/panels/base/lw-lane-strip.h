#pragma once

#include <gtk/gtk.h>

#include "core/base/lw-focus.h"
#include "core/warp/lw-lane-look.h"

#define LW_LANE_STRIP_WIDTH 198
#define LW_LANE_STRIP_HEIGHT 14

void
lw_lane_strip_draw (GtkSnapshot *snapshot, float x, float y, const LwLaneLook looks[LW_WARP_SIZE]);
void lw_lane_strip_draw_cell (GtkSnapshot *snapshot, float x, float y, LwLaneLook look);
float lw_lane_strip_get_cell_x (guint lane);
int lw_lane_strip_get_lane_at (double x);

const GdkRGBA *lw_lane_look_get_color (LwLaneLook look);
/* Stands beside lanes that are not where the focus is. */
const char *lw_lane_look_get_sign (LwLaneLook look);
/* Asks the window of @widget for Compare Lanes. */
void lw_widget_compare_lanes (gpointer widget, guint a, guint b);
