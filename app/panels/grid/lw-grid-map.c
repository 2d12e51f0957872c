#include "panels/grid/lw-grid-map.h"

#include <glib/gi18n.h>

#include "core/grid/lw-grid-layout.h"
#include "core/grid/lw-grid-text.h"
#include "panels/base/lw-heat-map.h"
#include "panels/memory/lw-memory-widgets.h"

struct _LwGridMap
{
  GtkBox parent_instance;

  LwGridWatch *watch;
  LwHeatMap *map;
  GtkWidget *statistics;
  GtkWidget *detail;

  LwGridLayout layout;
  const LwGridSummary *summary;
  int hover_row, hover_column;
  int focus_row, focus_column;
};

G_DEFINE_FINAL_TYPE (LwGridMap, lw_grid_map, GTK_TYPE_BOX)

gboolean
lw_grid_map_is_busy (LwGridMap *self)
{
  return lw_heat_map_is_busy (self->map);
}

/* NULL where there is no thread. @focus may be NULL. */
static const LwThreadValue *
get_value (LwGridMap *self, guint row, guint column, LwFocus *focus)
{
  const LwView *view = lw_grid_watch_get_view (self->watch);
  guint64 block;
  guint thread;

  if (view == NULL || !lw_grid_layout_get_thread (&self->layout, row, column, &block, &thread))
    return NULL;

  if (focus != NULL)
    *focus = (LwFocus){ .on_device = TRUE,
                        .kernel = view->kernel->id,
                        .block = lw_dim3_unflatten (block, view->kernel->grid_dim),
                        .thread = lw_dim3_unflatten (thread, view->kernel->block_dim) };
  return lw_grid_values_get (lw_grid_watch_get_values (self->watch), block, thread);
}

/* Half the way from the lowest: a double may not tell large integers apart as they are, and the
 * whole way between two doubles can overflow. */
static double
get_shade (LwGridMap *self, const LwThreadValue *value)
{
  const LwThreadValue *low = self->summary->lowest;

  return (double) (low != NULL ? value->number / 2 - low->number / 2 : value->number);
}

/* Texts are told apart by colour, unless the scale belongs to numbers. */
static void
read_cells (gpointer data, guint row, guint column, guint count, LwHeatCell *cells)
{
  LwGridMap *self = data;
  LwThreadState shaded =
      self->summary->counts[LW_THREAD_NUMBER] > 0 ? LW_THREAD_NUMBER : LW_THREAD_TEXT;

  for (guint i = 0; i < count; i++)
    {
      const LwThreadValue *value = get_value (self, row, column + i, NULL);

      if (value == NULL)
        cells[i] = (LwHeatCell){ 0, LW_HEAT_ABSENT };
      else if (value->state == LW_THREAD_UNREAD)
        cells[i] = (LwHeatCell){ 0, LW_HEAT_PENDING };
      else
        cells[i] =
            (LwHeatCell){ get_shade (self, value), value->state == shaded ? 0 : LW_HEAT_EMPTY };
    }
}

static char *
get_cell_text (gpointer data, guint row, guint column)
{
  return g_strdup (get_value (data, row, column, NULL)->text);
}

static char *
describe_cell (gpointer data, guint row, guint column)
{
  LwGridMap *self = data;
  LwFocus thread;
  const LwThreadValue *value = get_value (self, row, column, &thread);
  g_autofree char *name = lw_grid_describe_thread (self->watch, value != NULL ? &thread : NULL);

  return value != NULL ? g_strjoin ("\n", name, value->explanation, NULL) : NULL;
}

static void
update_detail (LwGridMap *self)
{
  LwFocus thread;
  gboolean is_on_thread =
      get_value (self, (guint) self->hover_row, (guint) self->hover_column, &thread) != NULL;
  g_autofree char *text = NULL;

  lw_grid_watch_set_hovered (self->watch, is_on_thread ? &thread : NULL);
  text = lw_grid_describe_thread (self->watch, lw_grid_watch_get_detailed (self->watch));
  lw_caption_set (self->detail, text);
}

static void
on_hover (LwGridMap *self, int row, int column)
{
  self->hover_row = row;
  self->hover_column = column;
  update_detail (self);
}

/* In the frame that the value was read in, so that the expression keeps its meaning. */
static void
on_clicked (LwGridMap *self, int row, int column)
{
  LwInferior *inferior = lw_model_get_inferior (self->watch);
  LwContext context;
  const LwThreadValue *value = get_value (self, (guint) row, (guint) column, &context.focus);

  if (value == NULL || value->state == LW_THREAD_EXITED)
    {
      lw_heat_map_set_cursor (self->map, self->focus_row, self->focus_column);
      return;
    }

  context.frame = value->frame;
  if (value->state != LW_THREAD_UNREAD && context.frame >= 0)
    lw_inferior_set_context (inferior, &context);
  else
    lw_inferior_set_focus (inferior, &context.focus);
}

/* Axes are shown where they count threadIdx: lines separate the blocks, or else the planes of
 * one. */
static void
update_shape (LwGridMap *self, gboolean is_one_block)
{
  const LwGridLayout *layout = &self->layout;

  lw_heat_map_set_axes_shown (self->map, is_one_block && layout->block_dim.z == 1);
  lw_heat_map_set_wrapped (self->map, layout->is_wrapped);
  if (is_one_block)
    lw_heat_map_set_tiles (self->map, layout->is_wrapped ? 0 : layout->block_dim.y, 0);
  else
    lw_heat_map_set_tiles (self->map, layout->tile_rows, layout->tile_columns);
  lw_heat_map_set_shape (self->map, layout->n_rows, layout->n_columns);
}

static void
update_scale (LwGridMap *self, LwGridValues *values)
{
  const LwThreadValue *low = self->summary->lowest;
  const LwThreadValue *high = self->summary->highest;

  if (low != NULL)
    lw_heat_map_set_scale (self->map, 0, get_shade (self, high), low->text, high->text);
  else
    lw_heat_map_set_scale (self->map, 1, values != NULL ? lw_grid_values_count_texts (values) : 1,
                           NULL, NULL);
}

/* Only when the focus has moved, so that a scan does not undo the user's keys and panning. */
static void
update_cursor (LwGridMap *self, const LwView *view, gboolean is_reshaped)
{
  const LwFocus *focus = &view->context.focus;
  guint row = G_MAXUINT;
  guint column = G_MAXUINT;

  lw_grid_layout_get_cell (&self->layout, lw_dim3_flatten (focus->block, view->kernel->grid_dim),
                           (guint) lw_dim3_flatten (focus->thread, view->kernel->block_dim), &row,
                           &column);
  if (is_reshaped || self->focus_row != (int) row || self->focus_column != (int) column)
    lw_heat_map_set_cursor (self->map, (int) row, (int) column);
  self->focus_row = (int) row;
  self->focus_column = (int) column;
}

static void
update (LwGridMap *self)
{
  const LwView *view = lw_grid_watch_get_view (self->watch);
  const GArray *blocks = lw_grid_watch_get_blocks (self->watch);
  LwGridValues *values = lw_grid_watch_get_values (self->watch);
  guint n_rows = self->layout.n_rows;
  guint n_columns = self->layout.n_columns;
  g_autofree char *statistics = lw_grid_describe_statistics (self->watch);

  lw_grid_layout_clear (&self->layout);
  if (view != NULL)
    lw_grid_layout_init (&self->layout, view->kernel->grid_dim, view->kernel->block_dim, blocks);

  update_shape (self, view != NULL && blocks->len == 1);
  update_scale (self, values);
  if (view != NULL)
    update_cursor (self, view,
                   n_rows != self->layout.n_rows || n_columns != self->layout.n_columns);
  lw_caption_set (self->statistics, statistics);
  update_detail (self);
}

LwGridMap *
lw_grid_map_new (LwGridWatch *watch)
{
  static const LwHeatSource source = { read_cells, describe_cell, get_cell_text, TRUE };
  LwGridMap *self = g_object_new (LW_TYPE_GRID_MAP, "orientation", GTK_ORIENTATION_VERTICAL, NULL);

  self->watch = g_object_ref (watch);
  self->summary = lw_grid_watch_get_summary (watch);
  self->map = lw_heat_map_new (&source, self, _ ("Grid Heat Map"));
  self->statistics = lw_caption_new ();
  self->detail = lw_caption_new ();
  gtk_widget_set_vexpand (GTK_WIDGET (self->map), TRUE);

  /* A second line would move the cell from under the pointer. */
  g_object_set (self->detail, "wrap", FALSE, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  gtk_widget_add_css_class (self->detail, "element");

  gtk_box_append (GTK_BOX (self), self->statistics);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->map));
  gtk_box_append (GTK_BOX (self), self->detail);
  g_signal_connect_swapped (self->map, "hover", G_CALLBACK (on_hover), self);
  g_signal_connect_swapped (self->map, "clicked", G_CALLBACK (on_clicked), self);
  g_signal_connect_object (watch, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self);
  return self;
}

static void
lw_grid_map_finalize (GObject *object)
{
  LwGridMap *self = LW_GRID_MAP (object);

  lw_grid_layout_clear (&self->layout);
  g_object_unref (self->watch);

  G_OBJECT_CLASS (lw_grid_map_parent_class)->finalize (object);
}

static void
lw_grid_map_class_init (LwGridMapClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_grid_map_finalize;
}

static void
lw_grid_map_init (LwGridMap *self)
{
  self->hover_row = self->hover_column = self->focus_row = self->focus_column = -1;
}
