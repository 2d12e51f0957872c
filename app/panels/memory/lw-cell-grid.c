/* The cell grid's geometry and drawing. */

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "panels/base/lw-locatable.h"
#include "panels/base/lw-widget.h"
#include "panels/memory/lw-cell-grid-private.h"

#define MARGIN 8
#define ROW_PADDING 3
/* A scrollbar over all of memory would be useless, so it spans this many rows each way. */
#define ENDLESS_ROWS G_MAXINT32
#define REACH 512

static guint viewport_signal;

static void locatable_init (LwLocatableInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (LwCellGrid,
                               lw_cell_grid,
                               GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (LW_TYPE_LOCATABLE, locatable_init))

LwCellGrid *
lw_cell_grid_new (const LwCellSource *source, gpointer data, const char *label)
{
  LwCellGrid *self = g_object_new (LW_TYPE_CELL_GRID, NULL);

  self->source = source;
  self->data = data;
  lw_widget_set_label (self, label);
  return self;
}

void
lw_cell_grid_set_menu (LwCellGrid *self, GMenuModel *menu)
{
  g_set_object (&self->menu, menu);
}

gint64
lw_cell_grid_get_top (LwCellGrid *self)
{
  return self->top;
}

guint
lw_cell_grid_get_page_rows (LwCellGrid *self)
{
  return self->page_rows;
}

guint
lw_cell_grid_count_fitting_columns (LwCellGrid *self, guint trailer_chars_per_cell)
{
  guint taken = self->label_chars + (trailer_chars_per_cell > 0 ? 3 : 1);

  return MAX (
      (MAX (self->page_chars, taken) - taken) / (self->cell_chars + 1 + trailer_chars_per_cell), 1);
}

guint
lw_cell_grid_get_page_columns (LwCellGrid *self)
{
  return MIN (lw_cell_grid_count_fitting_columns (self, 0), self->n_columns);
}

/* Whether "viewport" has been emitted for the present size. */
gboolean
lw_cell_grid_is_settled (LwCellGrid *self)
{
  return self->viewport_source == 0;
}

static gint64
get_bottom (LwCellGrid *self)
{
  return self->n_columns > 0 ? MIN (self->top + self->page_rows, self->end_row) : self->top;
}

static GtkAdjustment *
get_adjustment (LwCellGrid *self, GtkOrientation orientation)
{
  return gtk_scrollbar_get_adjustment (GTK_SCROLLBAR (self->scrollbars[orientation]));
}

static void
configure_scrollbars (LwCellGrid *self)
{
  GtkAdjustment *vertical = get_adjustment (self, GTK_ORIENTATION_VERTICAL);
  gint64 reach = self->end_row - self->first_row > ENDLESS_ROWS ? REACH : ENDLESS_ROWS;
  gint64 lower = MAX (self->first_row, self->top - reach);
  gint64 upper = MAX (lower, MIN (self->end_row, self->top + self->page_rows + reach));
  guint columns = lw_cell_grid_get_page_columns (self);

  /* GTK 4.22 refuses a page that is larger than the range. */
  self->is_configuring = TRUE;
  if ((gint64) gtk_adjustment_get_value (vertical) != self->top ||
      !gtk_widget_has_css_class (
          gtk_widget_get_first_child (self->scrollbars[GTK_ORIENTATION_VERTICAL]), "dragging"))
    gtk_adjustment_configure (vertical, (double) self->top, (double) lower, (double) upper, 1,
                              self->page_rows, (double) MIN (self->page_rows, upper - lower));
  gtk_adjustment_configure (get_adjustment (self, GTK_ORIENTATION_HORIZONTAL), self->left, 0,
                            self->n_columns, 1, columns, MIN (columns, self->n_columns));
  self->is_configuring = FALSE;

  gtk_widget_set_child_visible (self->scrollbars[GTK_ORIENTATION_VERTICAL],
                                self->end_row - self->first_row > self->page_rows);
  gtk_widget_set_child_visible (self->scrollbars[GTK_ORIENTATION_HORIZONTAL],
                                columns < self->n_columns);
}

static void
clamp_view (LwCellGrid *self, gint64 top, gint64 left)
{
  if (self->n_columns == 0)
    return;
  self->top = MAX (MIN (top, self->end_row - self->page_rows), self->first_row);
  self->left = (guint) CLAMP (left, 0, self->n_columns - lw_cell_grid_get_page_columns (self));
}

static gboolean
announce_viewport (gpointer data)
{
  LwCellGrid *self = data;

  self->viewport_source = 0;
  /* A larger page may have room for what was scrolled away. */
  clamp_view (self, self->top, self->left);
  g_signal_emit (self, viewport_signal, 0);
  lw_cell_grid_update (self);
  return G_SOURCE_REMOVE;
}

/* Not at once: handlers show and hide widgets, which must not happen during layout. */
static void
queue_viewport (LwCellGrid *self)
{
  if (self->viewport_source == 0)
    self->viewport_source = g_idle_add_full (G_PRIORITY_HIGH, announce_viewport, self, NULL);
}

/* Call it when the cells have changed. */
void
lw_cell_grid_update (LwCellGrid *self)
{
  guint old_chars = self->label_chars + self->cell_chars;
  guint right = MIN (self->left + lw_cell_grid_get_page_columns (self), self->n_columns);

  for (gint64 row = self->top; row < get_bottom (self); row++)
    {
      g_autofree char *label = self->source->get_label (self->data, row);

      self->label_chars = MAX (self->label_chars, (guint) strlen (label));
      for (guint column = self->left; column < right; column++)
        {
          LwCellLook look;
          g_autofree char *text = self->source->get_cell (self->data, row, column, &look);

          self->cell_chars = MAX (self->cell_chars,
                                  text != NULL ? (guint) strlen (text) + self->source->spacing : 0);
        }
    }

  if (self->label_chars + self->cell_chars != old_chars)
    queue_viewport (self);
  configure_scrollbars (self);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
lw_cell_grid_move_view (LwCellGrid *self, gint64 top, gint64 left)
{
  clamp_view (self, top, left);
  queue_viewport (self);
}

void
lw_cell_grid_scroll_to (LwCellGrid *self, gint64 row)
{
  lw_cell_grid_move_view (self, row, self->left);
}

/* Rows go from @first_row, which may be negative, up to but not including @end_row. An empty shape
 * keeps the scroll position for the next. */
void
lw_cell_grid_set_shape (LwCellGrid *self, gint64 first_row, gint64 end_row, guint n_columns)
{
  self->first_row = n_columns > 0 ? first_row : self->top;
  self->end_row = n_columns > 0 ? end_row : self->top;
  self->n_columns = n_columns;
  clamp_view (self, self->top, self->left);
}

/* For other content: rewinds, and lets the cells be narrow again. */
void
lw_cell_grid_reset (LwCellGrid *self, guint cell_chars)
{
  self->label_chars = 0;
  self->cell_chars = cell_chars;
  lw_cell_grid_rewind (self);
}

/* Goes to row 0, and drops the selection. */
void
lw_cell_grid_rewind (LwCellGrid *self)
{
  self->has_selection = FALSE;
  self->top = 0;
  self->left = 0;
  queue_viewport (self);
}

static graphene_rect_t
get_cell_bounds (LwCellGrid *self, gint64 row, guint column)
{
  double chars = self->label_chars + 1.5 + (column - self->left) * (self->cell_chars + 1);

  return GRAPHENE_RECT_INIT (
      (float) (MARGIN + chars * self->char_width),
      (float) ((row - self->top + self->source->has_header) * self->row_height),
      (float) ((self->cell_chars + 1) * self->char_width), (float) self->row_height);
}

/* The nearest cell. The shape must not be empty. */
LwCellPosition
lw_cell_grid_get_position_at (LwCellGrid *self, double x, double y)
{
  graphene_rect_t first = get_cell_bounds (self, self->top, self->left);
  gint64 row = self->top + (gint64) floor ((y - first.origin.y) / first.size.height);
  gint64 column = self->left + (gint64) floor ((x - first.origin.x) / first.size.width);

  return (LwCellPosition){ CLAMP (row, self->first_row, self->end_row - 1),
                           (guint) CLAMP (column, 0, self->n_columns - 1) };
}

static GdkRGBA
get_color (LwCellGrid *self, const char *name)
{
  GdkRGBA color = { 0 };

  gtk_style_context_lookup_color (gtk_widget_get_style_context (GTK_WIDGET (self)), name, &color);
  return color;
}

static void
draw_line (LwCellGrid *self,
           GtkSnapshot *snapshot,
           const char *text,
           PangoAttrList *attributes,
           gint64 line)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), text);
  GdkRGBA color = get_color (self, "view_fg_color");

  pango_layout_set_attributes (layout, attributes);
  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot,
                          &GRAPHENE_POINT_INIT (MARGIN, (float) (line * self->row_height + 1)));
  gtk_snapshot_append_layout (snapshot, layout, &color);
  gtk_snapshot_restore (snapshot);
}

static void
append_text (LwCellGrid *self,
             GString *line,
             PangoAttrList *attributes,
             const char *text,
             guint width,
             LwCellLook look)
{
  PangoAttribute *added[2] = { NULL, NULL };

  g_string_append_printf (line, "%*s", (int) width, text);
  if (look == LW_CELL_DIM)
    added[0] = pango_attr_foreground_alpha_new (G_MAXUINT16 * 3 / 5);
  else if (look != LW_CELL_PLAIN)
    {
      GdkRGBA color =
          get_color (self, look == LW_CELL_CHANGED ? "lw_changed_color" : "warning_color");

      added[0] = pango_attr_foreground_new ((guint16) (color.red * G_MAXUINT16),
                                            (guint16) (color.green * G_MAXUINT16),
                                            (guint16) (color.blue * G_MAXUINT16));
      added[1] = look == LW_CELL_CHANGED ? pango_attr_underline_new (PANGO_UNDERLINE_SINGLE)
                                         : pango_attr_weight_new (PANGO_WEIGHT_BOLD);
    }

  for (guint i = 0; i < G_N_ELEMENTS (added) && added[i] != NULL; i++)
    {
      added[i]->start_index = (guint) (line->len - strlen (text));
      added[i]->end_index = (guint) line->len;
      pango_attr_list_insert (attributes, added[i]);
    }
}

static void
draw_header (LwCellGrid *self, GtkSnapshot *snapshot, guint right)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  g_autoptr (GString) line = g_string_new (NULL);

  append_text (self, line, attributes, "", self->label_chars + 1, LW_CELL_PLAIN);
  for (guint column = self->left; column < right; column++)
    {
      g_autofree char *number = g_strdup_printf ("%u", column);

      append_text (self, line, attributes, number, self->cell_chars + 1, LW_CELL_DIM);
    }
  draw_line (self, snapshot, line->str, attributes, 0);
}

static void
draw_frame (LwCellGrid *self, GtkSnapshot *snapshot, graphene_rect_t bounds)
{
  GdkRGBA color = get_color (self, "view_fg_color");
  GskRoundedRect outline;

  graphene_rect_round_extents (&bounds, &bounds);
  gtk_snapshot_append_border (snapshot, gsk_rounded_rect_init_from_rect (&outline, &bounds, 3),
                              (float[]){ 1, 1, 1, 1 }, (GdkRGBA[]){ color, color, color, color });
}

/* Along those edges of a cell that is beyond the end that face cells before it. */
static void
draw_end (LwCellGrid *self, GtkSnapshot *snapshot, gint64 row, guint column)
{
  graphene_rect_t bounds = get_cell_bounds (self, row, column);
  GdkRGBA color = get_color (self, "view_fg_color");

  graphene_rect_round_extents (&bounds, &bounds);
  if (!self->source->is_beyond (self->data, row - 1, column))
    gtk_snapshot_append_color (
        snapshot, &color,
        &GRAPHENE_RECT_INIT (bounds.origin.x, bounds.origin.y, bounds.size.width, 1));
  if (column > 0 && !self->source->is_beyond (self->data, row, column - 1))
    gtk_snapshot_append_color (
        snapshot, &color,
        &GRAPHENE_RECT_INIT (bounds.origin.x, bounds.origin.y, 1, bounds.size.height));
}

static void
draw_row (LwCellGrid *self, GtkSnapshot *snapshot, gint64 row, guint right)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  g_autoptr (GString) line = g_string_new (NULL);
  g_autofree char *label = self->source->get_label (self->data, row);
  g_autofree char *trailer = NULL;

  append_text (self, line, attributes, label, self->label_chars, LW_CELL_DIM);
  g_string_append_c (line, ' ');
  for (guint column = self->left; column < right; column++)
    {
      LwCellLook look = LW_CELL_PLAIN;
      g_autofree char *text = self->source->get_cell (self->data, row, column, &look);

      append_text (self, line, attributes, text != NULL ? text : "", self->cell_chars + 1, look);
      if (self->source->is_framed != NULL && self->source->is_framed (self->data, row, column))
        draw_frame (self, snapshot, get_cell_bounds (self, row, column));
      if (self->source->is_beyond != NULL && self->source->is_beyond (self->data, row, column))
        draw_end (self, snapshot, row, column);
      if (lw_cell_grid_is_selected (self, row, column))
        {
          graphene_rect_t bounds = get_cell_bounds (self, row, column);
          GdkRGBA color = get_color (self, "accent_bg_color");

          color.alpha = gtk_widget_has_focus (GTK_WIDGET (self)) ? 0.35F : 0.2F;
          gtk_snapshot_append_color (snapshot, &color, &bounds);
        }
    }

  if (self->source->get_trailer != NULL && right == self->n_columns)
    trailer = self->source->get_trailer (self->data, row);
  if (trailer != NULL)
    append_text (self, line, attributes, trailer, (guint) strlen (trailer) + 2, LW_CELL_DIM);
  draw_line (self, snapshot, line->str, attributes, row - self->top + self->source->has_header);
}

static void
lw_cell_grid_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  LwCellGrid *self = LW_CELL_GRID (widget);
  guint right = MIN (self->left + lw_cell_grid_get_page_columns (self), self->n_columns);

  if (self->source->has_header)
    draw_header (self, snapshot, right);
  for (gint64 row = self->top; row < get_bottom (self); row++)
    draw_row (self, snapshot, row, right);
  GTK_WIDGET_CLASS (lw_cell_grid_parent_class)->snapshot (widget, snapshot);
}

static void
lw_cell_grid_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  LwCellGrid *self = LW_CELL_GRID (widget);
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (widget, "0");
  guint old_chars = self->page_chars;
  guint old_rows = self->page_rows;
  int thickness[2];
  int length[2];
  int char_width;

  pango_layout_get_size (layout, &char_width, &self->row_height);
  self->char_width = pango_units_to_double (MAX (char_width, 1));
  self->row_height = PANGO_PIXELS_CEIL (self->row_height) + ROW_PADDING;
  for (GtkOrientation i = 0; i < 2; i++)
    {
      gtk_widget_measure (self->scrollbars[i], !i, -1, &thickness[i], NULL, NULL, NULL);
      gtk_widget_measure (self->scrollbars[i], i, -1, &length[i], NULL, NULL, NULL);
    }

  gtk_widget_size_allocate (
      self->scrollbars[GTK_ORIENTATION_VERTICAL],
      &(GtkAllocation){ width - thickness[1], 0, thickness[1], MAX (height, length[1]) }, -1);
  gtk_widget_size_allocate (self->scrollbars[GTK_ORIENTATION_HORIZONTAL],
                            &(GtkAllocation){ 0, height - thickness[0],
                                              MAX (width - thickness[1], length[0]), thickness[0] },
                            -1);
  if (gtk_widget_get_child_visible (self->scrollbars[GTK_ORIENTATION_HORIZONTAL]))
    height -= thickness[0];
  self->page_chars = (guint) (MAX (width - MARGIN - thickness[1], 0) / self->char_width);
  self->page_rows = (guint) MAX (height / self->row_height - self->source->has_header, 1);
  if (self->page_chars != old_chars || self->page_rows != old_rows)
    queue_viewport (self);

  lw_widget_present_popovers (widget);
}

static gboolean
lw_cell_grid_locate (LwLocatable *locatable, const char *name, graphene_rect_t *bounds)
{
  LwCellGrid *self = LW_CELL_GRID (locatable);
  guint right = MIN (self->left + lw_cell_grid_get_page_columns (self), self->n_columns);

  for (gint64 row = self->top; row < get_bottom (self); row++)
    for (guint column = self->left; column < right; column++)
      {
        LwCellLook look;
        g_autofree char *text = self->source->get_cell (self->data, row, column, &look);

        *bounds = get_cell_bounds (self, row, column);
        if (g_strcmp0 (text, name) == 0)
          return TRUE;
      }
  return FALSE;
}

static void
locatable_init (LwLocatableInterface *iface)
{
  iface->locate = lw_cell_grid_locate;
}

static void
on_scrollbar_moved (LwCellGrid *self)
{
  if (!self->is_configuring)
    lw_cell_grid_move_view (
        self, (gint64) gtk_adjustment_get_value (get_adjustment (self, GTK_ORIENTATION_VERTICAL)),
        (gint64) gtk_adjustment_get_value (get_adjustment (self, GTK_ORIENTATION_HORIZONTAL)));
}

static void
lw_cell_grid_dispose (GObject *object)
{
  LwCellGrid *self = LW_CELL_GRID (object);

  lw_widget_unparent_children (self);
  g_clear_handle_id (&self->viewport_source, g_source_remove);
  g_clear_object (&self->menu);

  G_OBJECT_CLASS (lw_cell_grid_parent_class)->dispose (object);
}

static void
lw_cell_grid_class_init (LwCellGridClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = lw_cell_grid_dispose;
  widget_class->snapshot = lw_cell_grid_snapshot;
  widget_class->size_allocate = lw_cell_grid_size_allocate;
  gtk_widget_class_set_css_name (widget_class, "cellgrid");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GRID);
  lw_cell_grid_class_init_input (widget_class);
  viewport_signal = g_signal_new ("viewport", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 0);
}

static void
lw_cell_grid_init (LwCellGrid *self)
{
  for (GtkOrientation i = 0; i < 2; i++)
    {
      self->scrollbars[i] = gtk_scrollbar_new (i, NULL);
      lw_widget_set_label (self->scrollbars[i],
                           i == GTK_ORIENTATION_VERTICAL ? _ ("Rows") : _ ("Columns"));
      gtk_widget_set_parent (self->scrollbars[i], GTK_WIDGET (self));
      gtk_widget_set_child_visible (self->scrollbars[i], FALSE);
      g_signal_connect_object (get_adjustment (self, i), "value-changed",
                               G_CALLBACK (on_scrollbar_moved), self, G_CONNECT_SWAPPED);
    }

  self->page_rows = 1;
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
  gtk_widget_add_css_class (GTK_WIDGET (self), "code");
  lw_cell_grid_init_input (self);
}
