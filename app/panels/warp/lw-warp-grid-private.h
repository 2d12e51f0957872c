#pragma once

#include "panels/warp/lw-warp-grid.h"

#define LW_GRID_HEADING (-1) /* the row above lane 0 */
#define LW_GRID_LANES (-1)   /* the column before the first expression */

/* The column after the last expression is "+ add watch". */
typedef struct
{
  int lane;
  int column;
} LwGridCell;

struct _LwWarpGrid
{
  GtkWidget parent_instance;

  LwWarpWatch *watch;
  GMenuModel *menu;
  GtkAdjustment *horizontal;
  GtkAdjustment *vertical;
  GtkWidget *editor_host;
  GtkWidget *editor_anchor;
  GtkDragSource *drag_source;
  guint edited_column;
  LwGridCell cursor;
  int wanted_lane; /* where the cursor returns when there are rows again */

  float line_height;
  float pin_width;
  float number_width; /* of the markers and the lane's number, within LW_GRID_LANES */
  GArray *edges;      /* of float: where each column ends, from LW_GRID_LANES on */
};

/* lw-warp-grid.c */
int lw_warp_grid_count_watches (LwWarpGrid *self);
gboolean lw_warp_grid_is_watch (LwWarpGrid *self, int column);
gboolean lw_warp_grid_is_automatic (LwWarpGrid *self, int column);
gboolean lw_warp_grid_is_on_offer (LwWarpGrid *self, LwGridCell cell, double x, double y);
gboolean lw_warp_grid_is_on_pin (LwWarpGrid *self, LwGridCell cell, double x, double y);
void lw_warp_grid_set_cursor (LwWarpGrid *self, LwGridCell cell);
void lw_warp_grid_go_to (LwWarpGrid *self, LwGridCell cell);

/* lw-warp-grid-input.c */
void lw_warp_grid_add_controllers (LwWarpGrid *self);

/* lw-warp-grid-paint.c */
void lw_warp_grid_measure_columns (LwWarpGrid *self);
graphene_size_t lw_warp_grid_get_least_size (LwWarpGrid *self);
graphene_rect_t lw_warp_grid_get_box (LwWarpGrid *self, LwGridCell cell);
graphene_rect_t lw_warp_grid_get_offer_box (LwWarpGrid *self, int column);
graphene_rect_t lw_warp_grid_get_pin_box (LwWarpGrid *self, int column);
gboolean lw_warp_grid_pick (LwWarpGrid *self, double x, double y, LwGridCell *cell);
void lw_warp_grid_snapshot (GtkWidget *widget, GtkSnapshot *snapshot);
