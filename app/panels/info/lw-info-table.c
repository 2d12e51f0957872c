#include <glib/gi18n.h>

#include "panels/base/lw-lane-strip.h"
#include "panels/base/lw-panel.h"
#include "panels/base/lw-widget.h"
#include "panels/info/lw-info-table-private.h"
#include "panels/info/lw-lanes-cell.h"

/* A link waits this long for a second click, which sets the focus instead. */
#define LINK_DELAY_MSEC 250

G_DEFINE_FINAL_TYPE (LwInfoTable, lw_info_table, GTK_TYPE_WIDGET)

/* NULL while there is none for this page. */
const LwPageTable *
lw_info_table_get_page_table (LwInfoTable *self)
{
  const LwPageTable *page_table = lw_cuda_info_get_page_table (self->info);

  return page_table != NULL && page_table->page == self->page ? page_table : NULL;
}

/* NULL if there is no such row. */
const LwInfoRow *
lw_info_table_get_row (LwInfoTable *self, int position)
{
  const LwPageTable *page_table = lw_info_table_get_page_table (self);

  return page_table != NULL && (guint) position < page_table->shown->len
             ? page_table->shown->pdata[position]
             : NULL;
}

const LwInfoRow *
lw_info_table_get_selected (LwInfoTable *self)
{
  return lw_info_table_get_row (self, lw_long_table_get_state (self->list).selected);
}

int
lw_info_table_find_focus (LwInfoTable *self)
{
  const LwInfoRow *row;

  for (int i = 0; (row = lw_info_table_get_row (self, i)) != NULL; i++)
    if (row->has_focus)
      return i;
  return -1;
}

static void
report_screen (LwInfoTable *self)
{
  lw_cuda_info_set_on_screen (self->info, lw_long_table_get_state (self->list).top,
                              lw_long_table_get_capacity (self->list));
  lw_info_table_update_actions (self);
}

static void
on_moved (LwInfoTable *self)
{
  guint top = lw_long_table_get_state (self->list).top;
  const LwInfoRow *first = lw_info_table_get_row (self, (int) top);
  const LwInfoRow *selected = lw_info_table_get_selected (self);

  if (first == NULL)
    return;

  self->is_scrolled = top > 0;
  self->top = first->key;
  self->has_selection = selected != NULL;
  if (selected != NULL)
    self->selected = selected->key;
  report_screen (self);
}

/* Only when the focus has moved, so that a step leaves the rows where the user has put them. */
static void
follow_focus (LwInfoTable *self)
{
  int position = lw_info_table_find_focus (self);
  const LwInfoRow *row = lw_info_table_get_row (self, position);

  if (row == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)) ||
      (self->has_followed && lw_info_key_compare (&row->key, &self->followed) == 0))
    return;

  lw_long_table_scroll_to (self->list, (guint) position);
  self->followed = row->key;
  /* Rows that are still to come may go before it. */
  self->has_followed =
      self->page < LW_PAGE_BLOCKS || self->page == LW_PAGE_LANES ||
      lw_resident_warps_is_complete (lw_info_table_get_page_table (self)->resident);
}

/* Catches up with the model. The same row stays at the top, and the same one selected. */
void
lw_info_table_update (LwInfoTable *self)
{
  const LwPageTable *page_table = lw_info_table_get_page_table (self);
  LwLongTableState state = { 0, 0, -1 };

  self->updating = TRUE;
  lw_info_table_update_columns (self);
  if (page_table != NULL)
    {
      int top = self->is_scrolled ? lw_page_table_find (page_table, &self->top) : 0;

      state.length = page_table->shown->len;
      state.top = (guint) MAX (top, 0);
      state.selected = self->has_selection ? lw_page_table_find (page_table, &self->selected) : -1;
    }
  lw_long_table_set_state (self->list, state);
  follow_focus (self);
  report_screen (self);
  self->updating = FALSE;
}

static void
on_activate (LwInfoTable *self)
{
  const LwInfoRow *row = lw_info_table_get_selected (self);

  if (row != NULL && row->recorded != NULL && row->source.file != NULL)
    lw_cuda_info_show_source (self->info, &row->source);
  else if (row != NULL)
    lw_cuda_info_focus (self->info, row, self->pressed_lane);
  self->pressed_lane = -1;
}

static gboolean
follow_link (gpointer data)
{
  LwInfoTable *self = data;
  const LwInfoRow *row = lw_info_table_get_selected (self);
  LwInfoField field = self->pressed_link->spec->field;

  self->link_source = 0;
  if (!lw_info_table_is_link (self->pressed_link, row))
    return G_SOURCE_REMOVE;

  if (lw_info_row_get_link (row, field) != NULL)
    lw_cuda_info_show_source (self->info, lw_info_row_get_link (row, field));
  else
    lw_cuda_info_follow (self->info, row,
                         field == LW_FIELD_WARPS ? LW_PAGE_WARPS
                                                 : lw_info_page_get_next (self->page));
  return G_SOURCE_REMOVE;
}

static void
on_pressed (LwInfoTable *self, int n_press, double x, double y)
{
  GtkWidget *table = GTK_WIDGET (lw_long_table_get_table (self->list));
  GtkWidget *cell = gtk_widget_pick (table, x, y, GTK_PICK_DEFAULT);
  GtkColumnViewColumn *column = NULL;
  graphene_point_t in_cell;

  g_clear_handle_id (&self->link_source, g_source_remove);
  self->pressed_link = NULL;
  self->pressed_lane = -1;
  if (lw_table_get_row_at (LW_TABLE (table), x, y, &column) == NULL)
    return;

  if (LW_IS_LANES_CELL (cell) &&
      gtk_widget_compute_point (table, cell, &GRAPHENE_POINT_INIT ((float) x, (float) y), &in_cell))
    self->pressed_lane = lw_lane_strip_get_lane_at (in_cell.x);
  for (guint i = 0; n_press == 1 && i < self->spec->n_columns; i++)
    if (self->columns[i].column == column && gtk_widget_has_css_class (cell, "link"))
      self->pressed_link = &self->columns[i];
}

static void
on_released (LwInfoTable *self)
{
  if (self->pressed_link != NULL && self->link_source == 0)
    self->link_source = g_timeout_add (LINK_DELAY_MSEC, follow_link, self);
}

static GdkContentProvider *
on_drag_prepare (LwInfoTable *self, double x, double y)
{
  gpointer proxy = lw_table_get_row_at (lw_long_table_get_table (self->list), x, y, NULL);
  const LwInfoRow *row =
      proxy != NULL
          ? lw_info_table_get_row (self, (int) lw_long_table_get_position (self->list, proxy))
          : NULL;
  g_autofree char *expression = row != NULL ? lw_cuda_info_dup_expression (self->info, row) : NULL;

  return expression != NULL ? lw_expression_drag_new (expression, NULL) : NULL;
}

static void
add_drag_source (LwInfoTable *self)
{
  GtkEventController *source = GTK_EVENT_CONTROLLER (gtk_drag_source_new ());

  g_signal_connect_swapped (source, "prepare", G_CALLBACK (on_drag_prepare), self);
  gtk_event_controller_set_propagation_phase (source, GTK_PHASE_CAPTURE);
  gtk_widget_add_controller (GTK_WIDGET (lw_long_table_get_table (self->list)), source);
}

LwInfoTable *
lw_info_table_new (LwCudaInfo *info, LwInfoPage page)
{
  LwInfoTable *self = g_object_new (LW_TYPE_INFO_TABLE, NULL);
  GtkEventController *click = GTK_EVENT_CONTROLLER (gtk_gesture_click_new ());

  self->info = g_object_ref (info);
  self->page = page;
  self->spec = lw_info_page_get_spec (page);
  self->list = lw_long_table_new (_ (self->spec->title));
  gtk_widget_set_vexpand (GTK_WIDGET (self->list), TRUE);
  gtk_widget_set_parent (GTK_WIDGET (self->list), GTK_WIDGET (self));
  if (page == LW_PAGE_WARPS)
    gtk_widget_set_parent (lw_lanes_legend_new (), GTK_WIDGET (self));

  lw_info_table_add_columns (self);
  lw_info_table_add_menus (self);
  g_signal_connect_swapped (self->list, "moved", G_CALLBACK (on_moved), self);
  g_signal_connect_swapped (self->list, "activate", G_CALLBACK (on_activate), self);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_pressed), self);
  g_signal_connect_swapped (click, "released", G_CALLBACK (on_released), self);
  gtk_event_controller_set_propagation_phase (click, GTK_PHASE_CAPTURE);
  gtk_widget_add_controller (GTK_WIDGET (lw_long_table_get_table (self->list)), click);
  if (page == LW_PAGE_ALLOCATIONS)
    add_drag_source (self);
  return self;
}

static void
lw_info_table_dispose (GObject *object)
{
  LwInfoTable *self = LW_INFO_TABLE (object);

  self->updating = TRUE;
  g_clear_handle_id (&self->link_source, g_source_remove);
  lw_widget_unparent_children (self);
  g_clear_handle_id (&self->fit_idle, g_source_remove);
  g_clear_object (&self->actions);
  g_clear_object (&self->info);

  G_OBJECT_CLASS (lw_info_table_parent_class)->dispose (object);
}

static void
lw_info_table_class_init (LwInfoTableClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = lw_info_table_dispose;
  gtk_widget_class_set_layout_manager_type (GTK_WIDGET_CLASS (klass), GTK_TYPE_BOX_LAYOUT);
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "infotable");
}

static void
lw_info_table_init (LwInfoTable *self)
{
  gtk_orientable_set_orientation (
      GTK_ORIENTABLE (gtk_widget_get_layout_manager (GTK_WIDGET (self))), GTK_ORIENTATION_VERTICAL);
  self->header_order.column = -1;
  self->pressed_lane = -1;
}
