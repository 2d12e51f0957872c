/* How the array is looked at: the page, the plotted series and the selected element. */

#include <glib/gi18n.h>

#include "core/array/lw-array-model-private.h"

const char *const lw_array_page_names[] = { "table", "heat-map", "plot", NULL };
const char *const lw_array_series_names[] = { "all", "row", "column", NULL };
const char *const lw_array_search_names[] = { "nan", "change", "difference", NULL };

/* Of three @names. */
static gboolean
find_name (const char *const *names, const char *name, guint *index, GError **error)
{
  for (*index = 0; names[*index] != NULL; ++*index)
    if (g_strcmp0 (names[*index], name) == 0)
      return TRUE;
  return lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” is not “%s”, “%s” or “%s”."), name, names[0],
                  names[1], names[2]);
}

const char *
lw_array_model_get_page (LwArrayModel *self)
{
  return self->page;
}

gboolean
lw_array_model_set_page (LwArrayModel *self, const char *name, GError **error)
{
  guint index;

  if (!find_name (lw_array_page_names, name, &index, error))
    return FALSE;
  self->page = lw_array_page_names[index];
  g_object_notify (G_OBJECT (self), "page");
  return TRUE;
}

const char *
lw_array_model_get_series (LwArrayModel *self)
{
  return self->series;
}

gboolean
lw_array_model_set_series (LwArrayModel *self, const char *name, GError **error)
{
  guint index;

  if (!find_name (lw_array_series_names, name, &index, error))
    return FALSE;
  self->series = lw_array_series_names[index];
  g_object_notify (G_OBJECT (self), "series");
  return TRUE;
}

LwSeries
lw_array_model_get_plotted (LwArrayModel *self)
{
  const LwArrayLayout *layout = &self->layout;
  guint at = self->selected != LW_NO_INDEX ? self->selected : 0;

  if (lw_array_model_get_statistics (self) == NULL)
    return (LwSeries){ 0, 1, 0 };
  if (g_str_equal (self->series, "row"))
    return (LwSeries){ at - at % layout->n_columns, 1, layout->n_columns };
  if (layout->n_rows > 1 && g_str_equal (self->series, "column"))
    return (LwSeries){ at % layout->n_columns, layout->n_columns, layout->n_rows };
  return (LwSeries){ 0, 1, layout->n_rows * layout->n_columns };
}

guint
lw_array_model_get_selected (LwArrayModel *self)
{
  return lw_array_model_get_statistics (self) != NULL ? self->selected : LW_NO_INDEX;
}

void
lw_array_model_select (LwArrayModel *self, guint index)
{
  if (lw_array_model_get_statistics (self) == NULL || index >= self->statistics->array->length)
    return;
  self->selected = index;
  g_object_notify (G_OBJECT (self), "selected");
}

void
lw_array_model_update_selection (LwArrayModel *self)
{
  const LwCellFormat *format = lw_array_model_get_format (self);

  if (!self->is_shown)
    return;
  if (self->layout.n_rows != self->selected_layout.n_rows ||
      self->layout.n_columns != self->selected_layout.n_columns || format != self->selected_format)
    self->selected = LW_NO_INDEX;
  self->selected_layout = self->layout;
  self->selected_format = format;
}

gboolean
lw_array_model_is_at (LwArrayModel *self, LwArraySearch search)
{
  guint index = lw_array_model_get_selected (self);

  return index != LW_NO_INDEX && (self->statistics->findings[index] & LW_ARRAY_SEARCH_BIT (search));
}

gboolean
lw_array_model_find (LwArrayModel *self, const char *name, GError **error)
{
  guint search;

  if (!find_name (lw_array_search_names, name, &search, error))
    return FALSE;
  if (lw_array_model_get_statistics (self) != NULL)
    lw_array_model_select (self, lw_array_statistics_find (
                                     self->statistics, search,
                                     lw_array_model_is_at (self, search) ? self->selected + 1 : 0));
  return TRUE;
}
