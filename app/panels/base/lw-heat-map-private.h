#pragma once

#include "panels/base/lw-heat-picture.h"

struct _LwHeatMap
{
  GtkWidget parent_instance;

  LwHeatScene scene;
  char *low_text;
  char *high_text;
  char *mark_label;
  gboolean is_wrapped;
  gboolean shows_axes;

  guint shown_rows, shown_columns; /* the last shape that was not empty */
  graphene_point_t origin;         /* of the picture in the widget */
  double zoom;                     /* 1 when all fits */
  int cursor_row, cursor_column;
  int hover_row, hover_column;
  graphene_point_t pointer;
  graphene_point_t offset_before_drag;
  gboolean is_panning;

  GdkTexture *texture; /* stays on screen until the next is ready */
  guint kinds;         /* of cell in it */
  gboolean is_stale;
  LwHeatPicture *picture; /* the next, while it is being drawn */
  guint picture_source;
};

/* lw-heat-map.c */
void lw_heat_map_lay_out (LwHeatMap *self);
graphene_rect_t lw_heat_map_get_cell_bounds (LwHeatMap *self, guint row, guint column);

/* lw-heat-map-input.c */
void lw_heat_map_class_init_input (GtkWidgetClass *widget_class);
void lw_heat_map_init_input (LwHeatMap *self);
