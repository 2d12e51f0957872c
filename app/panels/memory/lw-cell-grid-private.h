#pragma once

#include "panels/memory/lw-cell-grid.h"

typedef struct
{
  gint64 row;
  guint column;
} LwCellPosition;

struct _LwCellGrid
{
  GtkWidget parent_instance;

  const LwCellSource *source;
  gpointer data;
  GMenuModel *menu;
  GtkWidget *scrollbars[2]; /* by GtkOrientation */
  gboolean is_configuring;
  guint viewport_source;

  gint64 first_row;
  gint64 end_row;
  guint n_columns;
  gint64 top;
  guint left;
  double wheel[2]; /* what is left over of smooth scrolling */

  gboolean has_selection;
  LwCellPosition anchor;
  LwCellPosition cursor;
  LwCellPosition pointed; /* where the menu was opened */

  guint label_chars;
  guint cell_chars;
  double char_width;
  int row_height;
  guint page_chars;
  guint page_rows;
};

/* lw-cell-grid.c */
guint lw_cell_grid_get_page_columns (LwCellGrid *self);
gboolean lw_cell_grid_is_selected (LwCellGrid *self, gint64 row, guint column);
LwCellPosition lw_cell_grid_get_position_at (LwCellGrid *self, double x, double y);
void lw_cell_grid_move_view (LwCellGrid *self, gint64 top, gint64 left);

/* lw-cell-grid-input.c */
void lw_cell_grid_class_init_input (GtkWidgetClass *widget_class);
void lw_cell_grid_init_input (LwCellGrid *self);
