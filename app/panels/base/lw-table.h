#pragma once

#include <gtk/gtk.h>

#include "core/base/lw-row.h"

typedef struct
{
  const char *title; /* untranslated */
  int width;
  gboolean expand;

  /* The cell's text, which is also what is copied. Returns a new string, or NULL for none. */
  char *(*get_text) (gpointer row, gpointer data);
  /* Optional: makes the cell. By default it is a GtkInscription that shows the text. */
  GtkWidget *(*create) (gpointer data);
  /* Optional: called when the cell gets a row, and whenever that row changes. */
  void (*update) (GtkWidget *cell, gpointer row, gpointer data);
} LwColumn;

/* A dense table of LwRows whose cells are updated in place. It has the actions table.copy (the
 * selected row; Ctrl+C) and table.copy-all.
 *
 * Signals:
 *   activate (LwRow *)    by double click or Enter
 *   selected              another row, or none, is selected */
#define LW_TYPE_TABLE (lw_table_get_type ())
G_DECLARE_FINAL_TYPE (LwTable, lw_table, LW, TABLE, GtkWidget)

LwTable *lw_table_new (GListModel *rows, const char *label);
GtkColumnViewColumn *lw_table_add_column (LwTable *self, const LwColumn *spec, gpointer data);
GtkColumnView *lw_table_get_view (LwTable *self);
void lw_table_set_menu (LwTable *self, GMenuModel *menu);
gpointer lw_table_get_selected (LwTable *self);
void lw_table_select (LwTable *self, guint position);
gpointer lw_table_get_row_at (LwTable *self, double x, double y, GtkColumnViewColumn **column);
GtkWidget *lw_table_find_cell (LwTable *self, gpointer row, GtkColumnViewColumn *column);
gpointer lw_table_cell_get_row (GtkWidget *cell);
void lw_table_append_line (LwTable *self, GString *text, gpointer row);

GtkWidget *lw_cell_new (void);
void lw_cell_set_text (GtkWidget *cell, const char *text);
void lw_cell_update_place (GtkWidget *cell, gpointer row, gpointer data);
void lw_cell_update_marker (GtkWidget *cell, gpointer row, gpointer data);
GtkWidget *lw_context_menu_show (GtkWidget *parent, GMenuModel *menu, double x, double y);
