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
