/* The cells and headings of a page. */

#include <glib/gi18n.h>

#include "panels/base/lw-lane-strip.h"
#include "panels/base/lw-widget.h"
#include "panels/info/lw-info-table-private.h"
#include "panels/info/lw-lanes-cell.h"

#define CELL_PADDING 12
#define SORT_ARROW_WIDTH 16
/* Kept free at the right edge, where the table fades out. */
#define EDGE_WIDTH 6

static const LwInfoRow *
get_row (const LwInfoTableColumn *column, gpointer proxy)
{
  return lw_info_table_get_row (column->table,
                                (int) lw_long_table_get_position (column->table->list, proxy));
}

static char *
get_marker (gpointer proxy, gpointer data)
{
  const LwInfoRow *row = get_row (data, proxy);

  return g_strdup (row != NULL && row->has_focus ? "▶" : "");
}

static char *
get_text (gpointer proxy, gpointer data)
{
  const LwInfoTableColumn *column = data;
  const LwInfoRow *row = get_row (column, proxy);
  LwCellBuffer buffer;

  return g_strdup (row != NULL ? lw_info_row_format (row, column->spec->field, &buffer) : "");
}

/* @row may be NULL. */
gboolean
lw_info_table_is_link (const LwInfoTableColumn *column, const LwInfoRow *row)
{
  return row != NULL &&
         (column->spec->is_link || lw_info_row_get_link (row, column->spec->field) != NULL);
}

static gboolean
is_location (LwInfoField field)
{
  return field == LW_FIELD_SOURCE || lw_info_field_is_second_source (field);
}

static gboolean
is_name (LwInfoField field)
{
  return field == LW_FIELD_KERNEL_NAME || field == LW_FIELD_DEVICE_NAME || is_location (field) ||
         field == LW_FIELD_EXCEPTION || field == LW_FIELD_ARGUMENTS || field == LW_FIELD_STACK;
}

static void
update_text (GtkWidget *cell, gpointer proxy, gpointer data)
{
  const LwInfoTableColumn *column = data;
  const LwInfoRow *row = get_row (column, proxy);
  LwInfoField field = column->spec->field;
  LwInfoStatus status = row != NULL ? row->status : LW_STATUS_STOPPED;
  gboolean is_link = lw_info_table_is_link (column, row);
  const char *text = gtk_inscription_get_text (GTK_INSCRIPTION (cell));
  g_autofree char *stack = row != NULL && row->recorded != NULL
                               ? lw_recorded_row_dup_stack (row->recorded, field)
                               : NULL;

  if (is_link != gtk_widget_has_css_class (cell, "link"))
    gtk_widget_set_cursor_from_name (cell, is_link ? "pointer" : NULL);
  if (is_location (field))
    gtk_inscription_set_text_overflow (GTK_INSCRIPTION (cell),
                                       is_link ? GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_START
                                               : GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END);
  if (is_name (field))
    lw_widget_set_tooltip (cell, stack != NULL ? stack : text);
  lw_widget_toggle_class (cell, "code", TRUE);
  lw_widget_toggle_class (cell, "link", is_link);
  lw_widget_toggle_class (cell, "dim", status >= LW_STATUS_DIVERGED);
  lw_widget_toggle_class (cell, "barrier",
                          field == LW_FIELD_STATUS &&
                              (status == LW_STATUS_AT_BARRIER || status == LW_STATUS_AT_MBARRIER));
  lw_widget_toggle_class (cell, "reconverging",
                          field == LW_FIELD_STATUS && status == LW_STATUS_RECONVERGING);
  lw_widget_toggle_class (cell, "fault",
                          status == LW_STATUS_EXCEPTION &&
                              (field == LW_FIELD_STATUS || field == LW_FIELD_EXCEPTION));
}

static GtkWidget *
create_lanes (gpointer data)
{
  return g_object_new (LW_TYPE_LANES_CELL, NULL);
}

static void
update_lanes (GtkWidget *cell, gpointer proxy, gpointer data)
{
  lw_lanes_cell_set_row (LW_LANES_CELL (cell), get_row (data, proxy));
}

/* In characters. Those that depend on the program are given room for what is usual. */
static int
estimate_length (LwInfoTable *self, LwInfoField field)
{
  switch (field)
    {
    case LW_FIELD_DEVICE_NAME:
    case LW_FIELD_EXCEPTION:
      return 25;
    case LW_FIELD_KERNEL_NAME:
      return self->page == LW_PAGE_WARPS ? 10 : self->page >= LW_PAGE_MODULES ? 40 : 18;
    case LW_FIELD_ARGUMENTS:
    case LW_FIELD_STACK:
      return 48;
    case LW_FIELD_SIZE:
      return 11;
    case LW_FIELD_SOURCE:
    case LW_FIELD_FREED_AT:
    case LW_FIELD_DESTROYED_AT:
    case LW_FIELD_CAPTURED_AT:
      return self->page == LW_PAGE_WARPS ? 14 : 18;
    case LW_FIELD_STATUS:
      return self->page == LW_PAGE_LANES ? 12 : 10;
    case LW_FIELD_PC:
    case LW_FIELD_CONTEXT:
    case LW_FIELD_ADDRESS:
    case LW_FIELD_HANDLE:
      return 14;
    case LW_FIELD_BLOCK:
      return 9;
    case LW_FIELD_GRID_DIM:
    case LW_FIELD_BLOCK_DIM:
      return 12;
    default:
      return lw_info_field_get_type (field) == LW_CELL_VALUE_NUMBER ? 3
             : lw_info_field_get_type (field) == LW_CELL_VALUE_FLAG ? 3
                                                                    : 10;
    }
}

static int
measure (LwInfoTable *self, const char *text, const char *font)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), text);
  g_autoptr (PangoFontDescription) description = pango_font_description_from_string (font);
  int width;

  pango_layout_set_font_description (layout, description);
  pango_layout_get_pixel_size (layout, &width, NULL);
  return width;
}

static int
get_usual_width (LwInfoTable *self, LwInfoField field)
{
  /* A little over, as an inscription ellipsizes text that fits it exactly. */
  int digits = measure (self, "0000000000", "monospace 9") + 3;
  int cell = field == LW_FIELD_LANES ? LW_LANE_STRIP_WIDTH
                                     : (estimate_length (self, field) * digits + 9) / 10;

  return MAX (cell, measure (self, _ (lw_info_field_get_title (field)), "bold")) + CELL_PADDING;
}

static GtkAdjustment *
get_adjustment (LwInfoTable *self)
{
  return gtk_scrollable_get_hadjustment (
      GTK_SCROLLABLE (lw_table_get_view (lw_long_table_get_table (self->list))));
}

/* Cut by the dock's edge, "a.cu:27" would read as line 2. So Source ends before that edge, unless
 * little of it would be left, or the user has given it a width. */
static gboolean
fit_source (gpointer data)
{
  LwInfoTable *self = data;
  int room = (int) gtk_adjustment_get_page_size (get_adjustment (self)) - EDGE_WIDTH -
             gtk_column_view_column_get_fixed_width (self->marker.column);

  self->fit_idle = 0;
  for (guint i = 0; i < self->spec->n_columns; i++)
    {
      GtkColumnViewColumn *column = self->columns[i].column;
      int width = gtk_column_view_column_get_fixed_width (column);

      if (self->columns[i].spec->field == LW_FIELD_SOURCE && width == self->source_width)
        {
          int usual = get_usual_width (self, LW_FIELD_SOURCE);

          self->source_width = room > usual / 2 ? MIN (room, usual) : usual;
          gtk_column_view_column_set_fixed_width (column, self->source_width);
        }
      room -= lw_info_table_shows_column (self, i) ? width : 0;
    }
  return G_SOURCE_REMOVE;
}

/* This comes in the middle of an allocation. */
static void
on_extent_changed (LwInfoTable *self)
{
  if (self->fit_idle == 0)
    self->fit_idle = g_idle_add (fit_source, self);
}

/* Widths are fixed, because a column that fits its cells would jump about while scrolling. They
 * are measured once the table has its font. */
static void
set_widths (LwInfoTable *self)
{
  if (self->source_width > 0)
    return;

  for (guint i = 0; i < self->spec->n_columns; i++)
    gtk_column_view_column_set_fixed_width (self->columns[i].column,
                                            get_usual_width (self, self->columns[i].spec->field));
  self->source_width = get_usual_width (self, LW_FIELD_SOURCE);
  g_signal_connect_object (get_adjustment (self), "changed", G_CALLBACK (on_extent_changed), self,
                           G_CONNECT_SWAPPED);
}

/* GTK 4.8 does not tell which heading was clicked. But its sorter asks that column's first. */
static int
note_comparison (gconstpointer a, gconstpointer b, gpointer data)
{
  LwInfoTableColumn *column = data;

  column->table->compared_column = (int) (column - column->table->columns);
  return -1;
}

static void
on_heading_clicked (LwInfoTable *self, GtkSorterChange change, GtkSorter *sorter)
{
  GtkOrdering ordering;

  if (self->updating)
    return;
  self->compared_column = -1;
  ordering = gtk_sorter_compare (sorter, self, sorter);
  lw_cuda_info_set_order (
      self->info, self->page,
      (LwPageTableOrder){ self->compared_column, ordering == GTK_ORDERING_LARGER });
}

static void
make_room_for_arrow (LwInfoTable *self, int column, int change)
{
  if (column >= 0)
    gtk_column_view_column_set_fixed_width (
        self->columns[column].column,
        MAX (gtk_column_view_column_get_fixed_width (self->columns[column].column) + change, 1));
}

/* A new order starts from the top. */
static void
show_order (LwInfoTable *self, LwPageTableOrder order)
{
  GtkColumnView *view = lw_table_get_view (lw_long_table_get_table (self->list));

  make_room_for_arrow (self, self->header_order.column, -SORT_ARROW_WIDTH);
  make_room_for_arrow (self, order.column, SORT_ARROW_WIDTH);
  self->header_order = order;
  self->is_scrolled = FALSE;
  gtk_column_view_sort_by_column (view, NULL, GTK_SORT_ASCENDING);
  if (order.column >= 0)
    gtk_column_view_sort_by_column (view, self->columns[order.column].column,
                                    order.descending ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING);
}

gboolean
lw_info_table_shows_column (LwInfoTable *self, guint column)
{
  return lw_cuda_info_shows_column (self->info, self->page, column);
}

void
lw_info_table_update_columns (LwInfoTable *self)
{
  LwPageTableOrder order = lw_cuda_info_get_query (self->info, self->page)->order;

  if (gtk_widget_get_realized (GTK_WIDGET (self)) &&
      (order.column != self->header_order.column ||
       order.descending != self->header_order.descending))
    show_order (self, order);

  for (guint i = 0; i < self->spec->n_columns; i++)
    gtk_column_view_column_set_visible (self->columns[i].column,
                                        lw_info_table_shows_column (self, i));
}

void
lw_info_table_add_columns (LwInfoTable *self)
{
  LwTable *table = lw_long_table_get_table (self->list);

  self->marker.table = self;
  self->marker.column = lw_table_add_column (
      table, &(LwColumn){ "", 24, FALSE, get_marker, NULL, lw_cell_update_marker }, &self->marker);

  for (guint i = 0; i < self->spec->n_columns; i++)
    {
      LwInfoTableColumn *column = &self->columns[i];
      const LwInfoColumn *spec = &self->spec->columns[i];
      gboolean is_strip = spec->field == LW_FIELD_LANES;
      g_autoptr (GtkSorter) sorter =
          GTK_SORTER (gtk_custom_sorter_new (note_comparison, column, NULL));
      LwColumn cells = {
        lw_info_field_get_title (spec->field), -1, FALSE, get_text, is_strip ? create_lanes : NULL,
        is_strip ? update_lanes : update_text
      };

      *column = (LwInfoTableColumn){ self, spec, lw_table_add_column (table, &cells, column) };
      g_object_set (column->column, "sorter", sorter, "visible",
                    lw_page_table_needs_column (NULL, spec), NULL);
    }

  g_signal_connect (self, "realize", G_CALLBACK (set_widths), NULL);
  g_signal_connect_object (gtk_column_view_get_sorter (lw_table_get_view (table)), "changed",
                           G_CALLBACK (on_heading_clicked), self, G_CONNECT_SWAPPED);
}
