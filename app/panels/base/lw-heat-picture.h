#pragma once

#include "panels/base/lw-heat-map.h"

/* The pixels of a heat map. Only the heat map uses this. */

/* In addition to LwHeatFlags. */
#define LW_HEAT_NAN (1U << 8)
#define LW_HEAT_INFINITE (1U << 9)

#define LW_HEAT_VALUELESS (LW_HEAT_ABSENT | LW_HEAT_EMPTY | LW_HEAT_PENDING)

/* How rows or columns lie along one side of the picture. */
typedef struct
{
  guint count;
  guint tile;    /* a line is drawn every so many cells; 0 for never */
  double size;   /* of a cell, in pixels */
  double offset; /* of the picture within the whole map, in pixels */
  int length;    /* of the picture */
} LwHeatAxis;

typedef struct
{
  const LwHeatSource *source;
  gpointer data;
  LwHeatAxis x, y;
  double low, high;
  int scale_factor;
  GdkRGBA background;
} LwHeatScene;

typedef struct _LwHeatPicture LwHeatPicture;

LwHeatPicture *lw_heat_picture_new (const LwHeatScene *scene);
void lw_heat_picture_free (LwHeatPicture *self);
GdkTexture *lw_heat_picture_advance (LwHeatPicture *self, guint *kinds);

guint lw_heat_axis_get_cell (const LwHeatAxis *self, double pixel);
double lw_heat_axis_get_start (const LwHeatAxis *self, guint cell);
gboolean lw_heat_is_light (const LwHeatScene *scene, double value);
void lw_heat_draw_key (cairo_t *cr, guint kind, graphene_rect_t box);
