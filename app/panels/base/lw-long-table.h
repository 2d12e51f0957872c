#pragma once

#include "panels/base/lw-table.h"

/* A table of any length that has widgets only for the rows on screen. A GtkColumnView makes 200
 * rows of them, which with a dozen columns takes a third of a second at each step, sort and filter.
 * So the LwTable in here is given a screenful of proxy rows, and scrolling changes what they stand
 * for. Rows are known by their position; the owner has the data.
 *
 * Signals:
 *   activate    the selected row, by double click or Enter
 *   moved       the user has scrolled or selected, or more rows fit */
#define LW_TYPE_LONG_TABLE (lw_long_table_get_type ())
G_DECLARE_FINAL_TYPE (LwLongTable, lw_long_table, LW, LONG_TABLE, GtkWidget)

typedef struct
{
  guint length;
  guint top;    /* the first row on screen */
  int selected; /* or -1 */
} LwLongTableState;

LwLongTable *lw_long_table_new (const char *label);
LwTable *lw_long_table_get_table (LwLongTable *self);
LwLongTableState lw_long_table_get_state (LwLongTable *self);
void lw_long_table_set_state (LwLongTable *self, LwLongTableState state);
guint lw_long_table_get_capacity (LwLongTable *self);
void lw_long_table_scroll_to (LwLongTable *self, guint position);
guint lw_long_table_get_position (LwLongTable *self, gpointer proxy);
void lw_long_table_add_copy_items (GMenu *menu);
