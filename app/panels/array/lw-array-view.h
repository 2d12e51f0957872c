#pragma once

#include <gtk/gtk.h>

#include "core/array/lw-array-model.h"

/* An array as a table, a heat map or a line plot, with one selected element for all three. */
#define LW_TYPE_ARRAY_VIEW (lw_array_view_get_type ())
G_DECLARE_FINAL_TYPE (LwArrayView, lw_array_view, LW, ARRAY_VIEW, GtkBox)

LwArrayView *lw_array_view_new (LwArrayModel *model, GMenuModel *table_menu);
/* The element that a menu was opened on. */
guint lw_array_view_get_menu_index (LwArrayView *self);
gboolean lw_array_view_is_busy (LwArrayView *self);
