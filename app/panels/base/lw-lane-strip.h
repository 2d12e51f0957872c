#pragma once

#include <gtk/gtk.h>

#include "core/base/lw-focus.h"

/* Each has its own shape as well as its own colour. */
typedef enum
{
  LW_LANE_LOOK_ABSENT,   /* exited, never launched, or elsewhere: a low, faint cell */
  LW_LANE_LOOK_ACTIVE,   /* a full green cell */
  LW_LANE_LOOK_DIVERGED, /* a half-height grey cell */
  LW_LANE_LOOK_WAITING,  /* a hollow grey cell */
  LW_LANE_LOOK_FOCUS,    /* a taller yellow cell */
  LW_LANE_LOOK_FAULT,    /* a red exclamation mark */
} LwLaneLook;

#define LW_LANE_STRIP_WIDTH 198
#define LW_LANE_STRIP_HEIGHT 14

void
lw_lane_strip_draw (GtkSnapshot *snapshot, float x, float y, const LwLaneLook looks[LW_WARP_SIZE]);
void lw_lane_strip_draw_cell (GtkSnapshot *snapshot, float x, float y, LwLaneLook look);
float lw_lane_strip_get_cell_x (guint lane);
int lw_lane_strip_get_lane_at (double x);
