/* Draws a warp as 32 cells, in four groups of eight. */

#include "panels/base/lw-lane-strip.h"

#define PITCH 6
#define GROUP_GAP 2

float
lw_lane_strip_get_cell_x (guint lane)
{
  guint group = lane / 8;

  return (float) (lane * PITCH + group * GROUP_GAP);
}

/* @x is measured from the strip's left edge. -1 outside it. */
int
lw_lane_strip_get_lane_at (double x)
{
  for (int lane = LW_WARP_SIZE - 1; lane >= 0 && x < LW_LANE_STRIP_WIDTH; lane--)
    if (x >= lw_lane_strip_get_cell_x ((guint) lane))
      return lane;
  return -1;
}

/* The colours are those of panels.css. */
static const struct
{
  GdkRGBA color;
  float top;
  float height;
} shapes[] = {
  [LW_LANE_LOOK_ABSENT] = { { 0.5F, 0.5F, 0.5F, 0.25F }, 9, 3 },
  [LW_LANE_LOOK_ACTIVE] = { { 0.25F, 0.71F, 0.42F, 1 }, 2, 10 },
  [LW_LANE_LOOK_DIVERGED] = { { 0.48F, 0.51F, 0.57F, 1 }, 5, 7 },
  [LW_LANE_LOOK_RECONVERGING] = { { 0.69F, 0.44F, 0.84F, 1 }, 2, 10 },
  [LW_LANE_LOOK_BARRIER] = { { 0.24F, 0.56F, 0.90F, 1 }, 2, 4 },
  [LW_LANE_LOOK_FOCUS] = { { 0.95F, 0.72F, 0.16F, 1 }, 0, 14 },
  [LW_LANE_LOOK_FAULT] = { { 0.90F, 0.28F, 0.30F, 1 }, 0, 9 },
};

const GdkRGBA *
lw_lane_look_get_color (LwLaneLook look)
{
  return &shapes[look].color;
}

const char *
lw_lane_look_get_sign (LwLaneLook look)
{
  if (look == LW_LANE_LOOK_BARRIER)
    return "||";
  return look == LW_LANE_LOOK_RECONVERGING ? "◇" : "▷";
}

void
lw_lane_strip_draw_cell (GtkSnapshot *snapshot, float x, float y, LwLaneLook look)
{
  const GdkRGBA *color = &shapes[look].color;
  graphene_rect_t cell =
      GRAPHENE_RECT_INIT (x, y + shapes[look].top, PITCH - 1, shapes[look].height);

  if (look == LW_LANE_LOOK_RECONVERGING)
    gtk_snapshot_append_border (snapshot, &(GskRoundedRect){ .bounds = cell },
                                (float[]){ 1, 1, 1, 1 },
                                (GdkRGBA[]){ *color, *color, *color, *color });
  else
    gtk_snapshot_append_color (snapshot, color, &cell);

  if (look == LW_LANE_LOOK_FAULT)
    gtk_snapshot_append_color (snapshot, color, &GRAPHENE_RECT_INIT (x, y + 11, PITCH - 1, 3));
  else if (look == LW_LANE_LOOK_BARRIER)
    gtk_snapshot_append_color (snapshot, color, &GRAPHENE_RECT_INIT (x, y + 8, PITCH - 1, 4));
}

void
lw_lane_strip_draw (GtkSnapshot *snapshot, float x, float y, const LwLaneLook looks[LW_WARP_SIZE])
{
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    lw_lane_strip_draw_cell (snapshot, x + lw_lane_strip_get_cell_x (lane), y, looks[lane]);
}

void
lw_widget_compare_lanes (gpointer widget, guint a, guint b)
{
  g_autofree char *lanes = g_strdup_printf ("%u %u", a, b);

  gtk_widget_activate_action (widget, "win.compare-lanes", "s", lanes);
}
