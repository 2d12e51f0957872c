#pragma once

#include <gtk/gtk.h>

typedef enum
{
  LW_CELL_PLAIN,
  LW_CELL_DIM,
  LW_CELL_CHANGED, /* red and underlined */
  LW_CELL_MARKED,  /* orange and bold */
} LwCellLook;

/* Each returns a new string of ASCII. */
typedef struct
{
  char *(*get_label) (gpointer data, gint64 row);
  /* NULL while it is not known. */
  char *(*get_cell) (gpointer data, gint64 row, guint column, LwCellLook *look);
  /* Optional: text after the last column, or NULL. */
  char *(*get_trailer) (gpointer data, gint64 row);
  gboolean has_header; /* of column numbers */
  guint spacing;       /* extra characters between columns */
  /* Optional. */
  gboolean (*is_framed) (gpointer data, gint64 row, guint column);
  /* Optional: true from some cell on. A line is drawn before those. */
  gboolean (*is_beyond) (gpointer data, gint64 row, guint column);
} LwCellSource;

/* Rows of numbers in one widget, however many there are: it asks only for those on screen. Cells
 * widen to fit and are never cut. It has the action grid.copy (Ctrl+C). Scripts locate a cell by
 * its text.
 *
 * Signals:
 *   viewport    other rows are on screen, or another number of columns would fit
 *   selected (gint64 row, guint column)    the user has moved the cursor */
#define LW_TYPE_CELL_GRID (lw_cell_grid_get_type ())
G_DECLARE_FINAL_TYPE (LwCellGrid, lw_cell_grid, LW, CELL_GRID, GtkWidget)

LwCellGrid *lw_cell_grid_new (const LwCellSource *source, gpointer data, const char *label);
void lw_cell_grid_set_menu (LwCellGrid *self, GMenuModel *menu);
/* The cells that the menu was opened on: the selection, or one outside it. They are counted from
 * the start of row 0. */
void lw_cell_grid_get_menu_cells (LwCellGrid *self, gint64 *first, gint64 *count);
void lw_cell_grid_set_shape (LwCellGrid *self, gint64 first_row, gint64 end_row, guint n_columns);
void lw_cell_grid_reset (LwCellGrid *self, guint cell_chars);
void lw_cell_grid_rewind (LwCellGrid *self);
void lw_cell_grid_update (LwCellGrid *self);
void lw_cell_grid_scroll_to (LwCellGrid *self, gint64 row);
void lw_cell_grid_select (LwCellGrid *self, gint64 row, guint column);
gint64 lw_cell_grid_get_top (LwCellGrid *self);
guint lw_cell_grid_get_page_rows (LwCellGrid *self);
guint lw_cell_grid_count_fitting_columns (LwCellGrid *self, guint trailer_chars_per_cell);
gboolean lw_cell_grid_is_settled (LwCellGrid *self);
