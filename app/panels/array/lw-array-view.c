#include "panels/array/lw-array-view.h"

#include <glib/gi18n.h>
#include <math.h>

#include "core/array/lw-array-text.h"
#include "panels/array/lw-line-plot.h"
#include "panels/base/lw-heat-map.h"
#include "panels/base/lw-panel.h"
#include "panels/base/lw-table.h"
#include "panels/memory/lw-cell-grid.h"

/* An array of one dimension is cut into lines: in the table of this length, and in the heat map of
 * at least a warp's. */
#define TABLE_LINE 8
#define MIN_CELL_CHARS 4

struct _LwArrayView
{
  GtkBox parent_instance;

  LwArrayModel *model;
  GtkStack *stack;
  LwCellGrid *table;
  LwHeatMap *map;
  LwLinePlot *plot;

  LwArrayLayout layout; /* of the last array shown */
  const LwCellFormat *format;
  guint table_width;
  guint map_width;
  gboolean is_selecting_in_table; /* whose range of cells must then stay */
};

G_DEFINE_FINAL_TYPE (LwArrayView, lw_array_view, GTK_TYPE_BOX)

static const LwArrayStatistics *
get_statistics (LwArrayView *self)
{
  return lw_array_model_get_statistics (self->model);
}

/* That of a partition which is marked. */
static gboolean
has_owner (LwArrayView *self, guint index, LwOwner owner)
{
  const LwArrayOwners *owners = lw_array_model_get_owners (self->model);

  return owners != NULL && index < get_statistics (self)->array->length &&
         lw_array_owners_get (owners, index) == owner;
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
  else if (index < statistics->array->n_known && findings != 0)
    *look = LW_CELL_MARKED;
  else if (index < statistics->array->n_known && !has_owner (self, index, LW_OWNER_OTHER))
    *look = LW_CELL_PLAIN;
  return lw_array_print_cell (self->model, statistics->array, index);
}

static gboolean
is_table_cell_framed (gpointer data, gint64 row, guint column)
{
  LwArrayView *self = data;

  return has_owner (self, (guint) row * self->table_width + column, LW_OWNER_FOCUS);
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

static LwHeatFlags
get_flags (const LwArrayStatistics *statistics, const LwArrayOwners *owners, guint index)
{
  static const LwHeatFlags by_owner[] = {
    [LW_OWNER_OTHER] = LW_HEAT_UNOWNED,
    [LW_OWNER_WARP] = LW_HEAT_OF_WARP,
    [LW_OWNER_FOCUS] = LW_HEAT_OF_FOCUS,
  };
  guint findings = statistics->findings[index];

  return (findings & LW_ARRAY_SEARCH_BIT (LW_ARRAY_SEARCH_CHANGED) ? LW_HEAT_CHANGED : 0) |
         (findings & LW_ARRAY_SEARCH_BIT (LW_ARRAY_SEARCH_DIFFERENT) ? LW_HEAT_MARKED : 0) |
         (owners != NULL ? by_owner[lw_array_owners_get (owners, index)] : 0);
}

static void
read_map (gpointer data, guint row, guint column, guint count, LwHeatCell *cells)
{
  LwArrayView *self = data;
  const LwArrayStatistics *statistics = get_statistics (self);
  const LwArrayOwners *owners = lw_array_model_get_owners (self->model);
  guint index = row * self->map_width + column;

  for (guint i = 0; i < count; i++, index++)
    if (statistics == NULL || index >= statistics->array->length)
      cells[i] = (LwHeatCell){ 0, LW_HEAT_ABSENT };
    else if (index >= statistics->array->n_known)
      cells[i] = (LwHeatCell){ 0, LW_HEAT_EMPTY };
    else
      cells[i] =
          (LwHeatCell){ get_shade (statistics, index), get_flags (statistics, owners, index) };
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
  lw_line_plot_show (self->plot, lw_array_model_get_plotted (self->model),
                     lw_array_model_get_selected (self->model));
}

/* Also scrolls to it. */
static void
select_in_table (LwArrayView *self)
{
  guint index = lw_array_model_get_selected (self->model);

  if (index != LW_NO_INDEX)
    lw_cell_grid_select (self->table, index / self->table_width, index % self->table_width);
}

static void
update_selection (LwArrayView *self)
{
  guint index = lw_array_model_get_selected (self->model);

  if (index == LW_NO_INDEX)
    return;

  lw_heat_map_set_cursor (self->map, (int) (index / self->map_width),
                          (int) (index % self->map_width));
  update_plot (self);
  if (!self->is_selecting_in_table)
    select_in_table (self);
}

static void
on_table_selected (LwArrayView *self, gint64 row, guint column)
{
  self->is_selecting_in_table = TRUE;
  lw_array_model_select (self->model, (guint) row * self->table_width + column);
  self->is_selecting_in_table = FALSE;
}

static void
on_map_clicked (LwArrayView *self, int row, int column)
{
  lw_array_model_select (self->model, row * self->map_width + column);
}

static void
on_map_menu (LwArrayView *self, int x, int y)
{
  g_autoptr (GMenu) menu = g_menu_new ();
  graphene_point_t point;

  g_menu_append (menu, _ ("Find Wr_iter"), "view.find-writer");
  if (gtk_widget_compute_point (GTK_WIDGET (self->map), GTK_WIDGET (self),
                                &GRAPHENE_POINT_INIT (x, y), &point))
    lw_context_menu_show (GTK_WIDGET (self), G_MENU_MODEL (menu), point.x, point.y);
}

guint
lw_array_view_get_menu_index (LwArrayView *self)
{
  gint64 first;
  gint64 count;

  if (gtk_stack_get_visible_child (self->stack) != GTK_WIDGET (self->table))
    return lw_array_model_get_selected (self->model);
  lw_cell_grid_get_menu_cells (self->table, &first, &count);
  return (guint) (count > 1 ? lw_array_model_get_selected (self->model) : first);
}

/* The scroll position stays for as long as the shape does. */
static void
adopt_layout (LwArrayView *self, const LwArrayLayout *layout)
{
  gboolean is_flat = layout->n_rows == 1;
  guint side = 1U << g_bit_storage ((gulong) ceil (sqrt (layout->n_columns)) - 1);

  if (layout->n_rows != self->layout.n_rows || layout->n_columns != self->layout.n_columns ||
      lw_array_model_get_format (self->model) != self->format)
    {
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

static void
update (LwArrayView *self)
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

static void
update_page (LwArrayView *self)
{
  gtk_stack_set_visible_child_name (self->stack, lw_array_model_get_page (self->model));
  select_in_table (self);
}

gboolean
lw_array_view_is_busy (LwArrayView *self)
{
  return lw_heat_map_is_busy (self->map) || !lw_cell_grid_is_settled (self->table);
}

LwArrayView *
lw_array_view_new (LwArrayModel *model, GMenuModel *table_menu)
{
  static const LwCellSource table = { get_table_label,     get_table_cell, NULL, TRUE, 1,
                                      is_table_cell_framed };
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
  g_signal_connect_swapped (self->map, "menu", G_CALLBACK (on_map_menu), self);
  g_signal_connect_swapped (self->plot, "selected", G_CALLBACK (lw_array_model_select), model);
  g_signal_connect_object (model, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (model, "notify::page", G_CALLBACK (update_page), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (model, "notify::series", G_CALLBACK (update_plot), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (model, "notify::selected", G_CALLBACK (update_selection), self,
                           G_CONNECT_SWAPPED);
  update (self);
  update_page (self);
  update_selection (self);
  return self;
}

static void
lw_array_view_class_init (LwArrayViewClass *klass)
{
}

static void
lw_array_view_init (LwArrayView *self)
{
  self->table_width = 1;
  self->map_width = 1;
}
