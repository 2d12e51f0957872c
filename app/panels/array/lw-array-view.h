#pragma once

#include <gtk/gtk.h>
#include <json-glib/json-glib.h>

#include "core/array/lw-array-model.h"

/* An array as a table, a heat map or a line plot, with one selected element for all three.
 *
 * Signals:
 *   selected    the selected element has changed */
#define LW_TYPE_ARRAY_VIEW (lw_array_view_get_type ())
G_DECLARE_FINAL_TYPE (LwArrayView, lw_array_view, LW, ARRAY_VIEW, GtkBox)

LwArrayView *lw_array_view_new (LwArrayModel *model, GMenuModel *table_menu);
void lw_array_view_update (LwArrayView *self);
void lw_array_view_set_page (LwArrayView *self, const char *name);
void lw_array_view_set_series (LwArrayView *self, const char *name);
void lw_array_view_select (LwArrayView *self, guint index);
guint lw_array_view_get_selected (LwArrayView *self);
gboolean lw_array_view_is_busy (LwArrayView *self);
void lw_array_view_describe (LwArrayView *self, JsonBuilder *builder);
