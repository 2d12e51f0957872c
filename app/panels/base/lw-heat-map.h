#pragma once

#include <gtk/gtk.h>

typedef enum
{
  LW_HEAT_ABSENT = 1 << 0,  /* there is no such cell: nothing is drawn, and it cannot be clicked */
  LW_HEAT_EMPTY = 1 << 1,   /* it has no value: grey, with a slash */
  LW_HEAT_MARKED = 1 << 2,  /* framed */
  LW_HEAT_CHANGED = 1 << 3, /* with a red corner */
  LW_HEAT_PENDING = 1 << 4, /* its value is still to come: faint */
  /* Where threads share out the cells, each cell has one of these. */
  LW_HEAT_OF_FOCUS = 1 << 5, /* with a dot */
  LW_HEAT_OF_WARP = 1 << 6,
  LW_HEAT_UNOWNED = 1 << 7, /* faded */
} LwHeatFlags;

typedef struct
{
  double value; /* may be NaN or infinite */
  LwHeatFlags flags;
} LwHeatCell;

typedef struct
{
  /* Fills in @count cells of a row, from @column on. */
  void (*read) (gpointer data, guint row, guint column, guint count, LwHeatCell *cells);
  /* Which cell it is and its value, for the tooltip and for screen readers. A new string. */
  char *(*describe) (gpointer data, guint row, guint column);
  /* Optional: a new string or NULL, written in the cell if all on screen fit. */
  char *(*get_text) (gpointer data, guint row, guint column);
  gboolean has_axes; /* numbers the first and last row and column on screen */
} LwHeatSource;

/* A grid of numbers as colours, over a colour scale. Where cells are smaller than a pixel they are
 * averaged, but a NaN, an infinity or a mark is never lost.
 *
 * The wheel and the keys +, - and 0 zoom, a drag pans, and the arrow keys move the cursor. Scripts
 * locate a cell as "cell ROW,COLUMN".
 *
 * Signals:
 *   hover (int row, int column)        the pointer or a key has reached a cell; -1, -1 for none
 *   clicked (int row, int column)      by the pointer, or Enter; the cursor is there already
 *   menu (int x, int y)                a right click, which has given the cursor to a cell */
#define LW_TYPE_HEAT_MAP (lw_heat_map_get_type ())
G_DECLARE_FINAL_TYPE (LwHeatMap, lw_heat_map, LW, HEAT_MAP, GtkWidget)

LwHeatMap *lw_heat_map_new (const LwHeatSource *source, gpointer data, const char *label);
void lw_heat_map_set_shape (LwHeatMap *self, guint n_rows, guint n_columns);
void lw_heat_map_set_tiles (LwHeatMap *self, guint n_rows, guint n_columns);
void lw_heat_map_set_axes_shown (LwHeatMap *self, gboolean shows_axes);
void lw_heat_map_set_wrapped (LwHeatMap *self, gboolean is_wrapped);
void lw_heat_map_set_scale (
    LwHeatMap *self, double low, double high, const char *low_text, const char *high_text);
void lw_heat_map_set_mark_label (LwHeatMap *self, const char *label);
void lw_heat_map_set_cursor (LwHeatMap *self, int row, int column);
gboolean lw_heat_map_is_busy (LwHeatMap *self);

/* The colour of a value that lies @share of the way, from 0 to 1, along the scale. */
GdkRGBA lw_heat_color (double share);
/* That of a NaN or an infinity. */
GdkRGBA lw_heat_get_special_color (double value);
