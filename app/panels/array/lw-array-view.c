#include "panels/array/lw-array-view.h"

#include <glib/gi18n.h>
#include <math.h>

#include "core/base/lw-text.h"
#include "panels/array/lw-array-text.h"
#include "panels/array/lw-line-plot.h"
#include "panels/base/lw-heat-map.h"
#include "panels/base/lw-panel.h"
#include "panels/memory/lw-cell-grid.h"

/* An array of one dimension is cut into lines: in the table of this length, and in the heat map of
 * at least a warp's. */
#define TABLE_LINE 8
#define MIN_CELL_CHARS 4
#define MAX_PRINTED_SIDE 64

struct _LwArrayView
{
  GtkBox parent_instance;

  LwArrayModel *model;
  GtkStack *stack;
  LwCellGrid *table;
  LwHeatMap *map;
  LwLinePlot *plot;
  char *series; /* "all", "row" or "column" */

  LwArrayLayout layout; /* of the last array shown */
  const LwCellFormat *format;
  guint table_width;
  guint map_width;
  guint cursor;
};

static guint selected_signal;

G_DEFINE_FINAL_TYPE (LwArrayView, lw_array_view, GTK_TYPE_BOX)

static const LwArrayStatistics *
get_statistics (LwArrayView *self)
{
  return lw_array_model_get_statistics (self->model);
}

static char *
get_table_label (gpointer data, gint64 row)
{
  LwArrayView *self = data;

  return g_strdup_printf ("%u", (guint) row * (self->layout.n_rows == 1 ? self->table_width : 1));
}

static char *
get_table_cell (gpointer data, gint64 row, guint column, LwCellLook *look)
{
  LwArrayView *self = data;
  const LwArrayStatistics *statistics = get_statistics (self);
  guint index = (guint) row * self->table_width + column;
  guint findings;

  *look = LW_CELL_DIM;
  if (statistics == NULL || index >= statistics->array->length)
    return g_strdup ("");

  findings = statistics->findings[index];
  if (findings == LW_ARRAY_SEARCH_BIT (LW_ARRAY_SEARCH_CHANGED))
    *look = LW_CELL_CHANGED;
  else if (index < statistics->array->n_known)
    *look = findings != 0 ? LW_CELL_MARKED : LW_CELL_PLAIN;
  return lw_array_print_cell (self->model, statistics->array, index);
}

/* Integers count from the lowest, since a double may not tell them apart as they are. */
static double
get_shade (const LwArrayStatistics *statistics, guint index)
{
  const LwArray *array = statistics->array;

  if (lw_number_type_is_float (array->type))
    return lw_array_get (array, index);
  return (double) (lw_array_get_exact (array, index) -
                   lw_array_get_exact (array, statistics->lowest));
}

static void
read_map (gpointer data, guint row, guint column, guint count, LwHeatCell *cells)
{
  LwArrayView *self = data;
  const LwArrayStatistics *statistics = get_statistics (self);
  guint index = row * self->map_width + column;

  for (guint i = 0; i < count; i++, index++)
    if (statistics == NULL || index >= statistics->array->length)
      cells[i] = (LwHeatCell){ 0, LW_HEAT_ABSENT };
    else if (index >= statistics->array->n_known)
      cells[i] = (LwHeatCell){ 0, LW_HEAT_EMPTY };
    else
      cells[i] = (LwHeatCell){
        get_shade (statistics, index),
        (statistics->findings[index] & LW_ARRAY_SEARCH_BIT (LW_ARRAY_SEARCH_CHANGED)
             ? LW_HEAT_CHANGED
             : 0) |
            (statistics->findings[index] & LW_ARRAY_SEARCH_BIT (LW_ARRAY_SEARCH_DIFFERENT)
                 ? LW_HEAT_MARKED
                 : 0)
      };
}

static char *
describe_map_cell (gpointer data, guint row, guint column)
{
  LwArrayView *self = data;

  return lw_array_describe_element (self->model, row * self->map_width + column);
}

static char *
get_map_text (gpointer data, guint row, guint column)
{
  LwArrayView *self = data;

  return lw_array_print_cell (self->model, get_statistics (self)->array,
                              row * self->map_width + column);
}

static void
update_plot (LwArrayView *self)
{
  const LwArrayLayout *layout = &self->layout;
  guint at = self->cursor != LW_NO_INDEX ? self->cursor : 0;
  LwSeries series = { 0, 1,
                      get_statistics (self) != NULL ? layout->n_rows * layout->n_columns : 0 };

  if (series.count > 0 && g_str_equal (self->series, "row"))
    series = (LwSeries){ at - at % layout->n_columns, 1, layout->n_columns };
  else if (series.count > 0 && layout->n_rows > 1 && g_str_equal (self->series, "column"))
    series = (LwSeries){ at % layout->n_columns, layout->n_columns, layout->n_rows };
  lw_line_plot_show (self->plot, series, self->cursor);
}

static void
set_cursor (LwArrayView *self, guint index)
{
  if (get_statistics (self) == NULL || index >= get_statistics (self)->array->length)
    return;

  self->cursor = index;
  lw_heat_map_set_cursor (self->map, (int) (index / self->map_width),
                          (int) (index % self->map_width));
  update_plot (self);
  g_signal_emit (self, selected_signal, 0);
}

static void
select_in_table (LwArrayView *self)
{
  if (get_statistics (self) != NULL && self->cursor != LW_NO_INDEX)
    lw_cell_grid_select (self->table, self->cursor / self->table_width,
                         self->cursor % self->table_width);
}

/* Also scrolls to it. */
void
lw_array_view_select (LwArrayView *self, guint index)
{
  set_cursor (self, index);
  select_in_table (self);
}

/* LW_NO_INDEX if none is. */
guint
lw_array_view_get_selected (LwArrayView *self)
{
  return get_statistics (self) != NULL ? self->cursor : LW_NO_INDEX;
}

static void
on_table_selected (LwArrayView *self, gint64 row, guint column)
{
  set_cursor (self, (guint) row * self->table_width + column);
}

static void
on_map_clicked (LwArrayView *self, int row, int column)
{
  lw_array_view_select (self, row * self->map_width + column);
}

/* The selection and the scroll position stay for as long as the shape does. */
static void
adopt_layout (LwArrayView *self, const LwArrayLayout *layout)
{
  gboolean is_flat = layout->n_rows == 1;
  guint side = 1U << g_bit_storage ((gulong) ceil (sqrt (layout->n_columns)) - 1);

  if (layout->n_rows != self->layout.n_rows || layout->n_columns != self->layout.n_columns ||
      lw_array_model_get_format (self->model) != self->format)
    {
      self->cursor = LW_NO_INDEX;
      lw_cell_grid_reset (self->table, MIN_CELL_CHARS);
      lw_heat_map_set_cursor (self->map, -1, -1);
    }

  self->layout = *layout;
  self->format = lw_array_model_get_format (self->model);
  self->table_width = is_flat ? MIN (layout->n_columns, TABLE_LINE) : layout->n_columns;
  self->map_width = is_flat ? MIN (layout->n_columns, MAX (side, LW_WARP_SIZE)) : layout->n_columns;
  lw_heat_map_set_wrapped (self->map, is_flat);
}

static void
update_scale (LwArrayView *self, const LwArrayStatistics *statistics)
{
  g_autofree char *low = NULL;
  g_autofree char *high = NULL;

  if (statistics == NULL || statistics->lowest == LW_NO_INDEX)
    {
      lw_heat_map_set_scale (self->map, 0, 0, NULL, NULL);
      return;
    }

  low = lw_array_print_cell (self->model, statistics->array, statistics->lowest);
  high = lw_array_print_cell (self->model, statistics->array, statistics->highest);
  lw_heat_map_set_scale (self->map, get_shade (statistics, statistics->lowest),
                         get_shade (statistics, statistics->highest), low, high);
}

/* Call it whenever the model has changed. */
void
lw_array_view_update (LwArrayView *self)
{
  const LwArrayStatistics *statistics = get_statistics (self);
  guint length = statistics != NULL ? statistics->array->length : 0;

  if (statistics != NULL)
    adopt_layout (self, lw_array_model_get_layout (self->model));

  lw_cell_grid_set_shape (self->table, 0, (length + self->table_width - 1) / self->table_width,
                          length > 0 ? self->table_width : 0);
  lw_cell_grid_update (self->table);
  lw_heat_map_set_shape (self->map, (length + self->map_width - 1) / self->map_width,
                         self->map_width);
  update_scale (self, statistics);
  update_plot (self);
}

/* "table", "heat-map" or "plot". */
void
lw_array_view_set_page (LwArrayView *self, const char *name)
{
  gtk_stack_set_visible_child_name (self->stack, name);
  select_in_table (self);
}

/* What the plot shows: "all", or the "row" or "column" of the selected element. */
void
lw_array_view_set_series (LwArrayView *self, const char *name)
{
  lw_text_set (&self->series, name);
  update_plot (self);
}

gboolean
lw_array_view_is_busy (LwArrayView *self)
{
  return lw_heat_map_is_busy (self->map) || !lw_cell_grid_is_settled (self->table);
}

/* The top left corner of the array, whichever page shows. */
void
lw_array_view_describe (LwArrayView *self, JsonBuilder *builder)
{
  const LwArray *array = get_statistics (self) != NULL ? get_statistics (self)->array : NULL;
  guint n_rows = array != NULL ? MIN (array->n_rows, MAX_PRINTED_SIDE) : 0;

  json_builder_begin_array (json_builder_set_member_name (builder, "rows"));
  for (guint row = 0; row < n_rows; row++)
    {
      guint limit = MAX_PRINTED_SIDE * (n_rows == 1 ? MAX_PRINTED_SIDE : 1);

      json_builder_begin_array (builder);
      for (guint column = 0; column < MIN (array->n_columns, limit); column++)
        {
          g_autofree char *text =
              lw_array_print_cell (self->model, array, row * array->n_columns + column);

          json_builder_add_string_value (builder, text);
        }
      json_builder_end_array (builder);
    }
  json_builder_end_array (builder);
}

LwArrayView *
lw_array_view_new (LwArrayModel *model, GMenuModel *table_menu)
{
  static const LwCellSource table = { get_table_label, get_table_cell, NULL, TRUE, 1 };
  static const LwHeatSource map = { read_map, describe_map_cell, get_map_text, TRUE };
  LwArrayView *self = g_object_new (LW_TYPE_ARRAY_VIEW, NULL);

  self->model = model;
  self->stack = g_object_new (GTK_TYPE_STACK, "hexpand", TRUE, "vexpand", TRUE, NULL);
  self->table = lw_cell_grid_new (&table, self, _ ("Array Table"));
  self->map = lw_heat_map_new (&map, self, _ ("Array Heat Map"));
  self->plot = lw_line_plot_new (model);
  lw_cell_grid_set_menu (self->table, table_menu);
  lw_heat_map_set_mark_label (self->map, _ ("differs"));

  gtk_stack_add_named (self->stack, GTK_WIDGET (self->map), "heat-map");
  gtk_stack_add_named (self->stack, GTK_WIDGET (self->table), "table");
  gtk_stack_add_named (self->stack, GTK_WIDGET (self->plot), "plot");
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->stack));
  g_signal_connect_swapped (self->table, "selected", G_CALLBACK (on_table_selected), self);
  g_signal_connect_swapped (self->map, "clicked", G_CALLBACK (on_map_clicked), self);
  g_signal_connect_swapped (self->plot, "selected", G_CALLBACK (lw_array_view_select), self);
  return self;
}

static void
lw_array_view_finalize (GObject *object)
{
  g_free (LW_ARRAY_VIEW (object)->series);

  G_OBJECT_CLASS (lw_array_view_parent_class)->finalize (object);
}

static void
lw_array_view_class_init (LwArrayViewClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_array_view_finalize;
  selected_signal = g_signal_new ("selected", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 0);
}

static void
lw_array_view_init (LwArrayView *self)
{
  self->series = g_strdup ("all");
  self->table_width = 1;
  self->map_width = 1;
  self->cursor = LW_NO_INDEX;
}
