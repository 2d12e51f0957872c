/* A Warp Watch as a widget: its cursor, its editor, and what it says of each cell. */

#include <glib/gi18n.h>

#include "panels/base/lw-cell-editor.h"
#include "panels/base/lw-completer.h"
#include "panels/base/lw-locatable.h"
#include "panels/base/lw-panel.h"
#include "panels/warp/lw-warp-grid-private.h"

static guint cursor_moved_signal;

static void locatable_init (LwLocatableInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (LwWarpGrid,
                               lw_warp_grid,
                               GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (LW_TYPE_LOCATABLE, locatable_init))

int
lw_warp_grid_count_watches (LwWarpGrid *self)
{
  return (int) lw_warp_watch_get_n_columns (self->watch);
}

gboolean
lw_warp_grid_is_watch (LwWarpGrid *self, int column)
{
  return column >= 0 && column < lw_warp_grid_count_watches (self);
}

gboolean
lw_warp_grid_is_automatic (LwWarpGrid *self, int column)
{
  return lw_warp_grid_is_watch (self, column) &&
         column >= (int) lw_warp_watch_get_count (self->watch);
}

/* The expression under the cursor, or -1. */
int
lw_warp_grid_get_column (LwWarpGrid *self)
{
  return lw_warp_grid_is_watch (self, self->cursor.column) ? self->cursor.column : -1;
}

/* The lane under the cursor, or -1 if there is none that can take the focus. */
int
lw_warp_grid_get_lane (LwWarpGrid *self)
{
  const LwView *view = lw_warp_watch_get_view (self->watch);

  return view != NULL && self->cursor.lane >= 0 && view->warp.lanes[self->cursor.lane].exists
             ? self->cursor.lane
             : -1;
}

static char *
explain_lane (LwWarpGrid *self, guint lane)
{
  return lw_view_explain_lane (lw_warp_watch_get_view (self->watch),
                               lw_model_get_inferior (self->watch), lane);
}

/* For tooltips and screen readers. */
static char *
explain (LwWarpGrid *self, LwGridCell at)
{
  const LwLaneValues *values;
  const LwLaneCell *cell;
  const char *expression;
  g_autofree char *text = NULL;

  if (!lw_warp_grid_is_watch (self, at.column) && at.lane == LW_GRID_HEADING)
    return g_strdup (
        at.column == LW_GRID_LANES
            ? _ ("Double-click a lane to focus it. Click one and Ctrl+click another to compare "
                 "them.")
            : _ ("Type an expression, or drag a variable here."));
  if (!lw_warp_grid_is_watch (self, at.column))
    return explain_lane (self, (guint) at.lane);

  values = lw_warp_watch_get_values (self->watch, (guint) at.column);
  expression = lw_warp_watch_get_expression (self->watch, (guint) at.column);
  if (at.lane == LW_GRID_HEADING)
    return values->pattern != NULL ? g_strdup_printf (_ ("%s\nIn the lanes that have a value: %s"),
                                                      expression, values->pattern)
                                   : g_strdup (expression);

  cell = &values->cells[at.lane];
  if (cell->text == NULL)
    return explain_lane (self, (guint) at.lane);
  if (cell->error != LW_CELL_ERROR_NONE)
    return g_strdup (cell->explanation);

  /* Translators: the expression, the lane, the value and its type. */
  text = g_strdup_printf (_ ("%s in lane %d: %s (%s)"), expression, at.lane, cell->text,
                          cell->value->type);
  if (cell->value->allocation != NULL)
    return g_strjoin ("\n", text, cell->value->allocation, cell->explanation, NULL);
  return g_strjoin ("\n", text, cell->explanation, NULL);
}

void
lw_warp_grid_set_cursor (LwWarpGrid *self, LwGridCell cell)
{
  int last_lane = lw_warp_watch_get_view (self->watch) != NULL ? LW_WARP_SIZE - 1 : LW_GRID_HEADING;
  g_autofree char *description = NULL;

  self->wanted_lane = CLAMP (cell.lane, LW_GRID_HEADING, LW_WARP_SIZE - 1);
  self->cursor =
      (LwGridCell){ CLAMP (cell.lane, LW_GRID_HEADING, last_lane),
                    CLAMP (cell.column, LW_GRID_LANES, lw_warp_grid_count_watches (self)) };
  description = explain (self, self->cursor);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  description, -1);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  g_signal_emit (self, cursor_moved_signal, 0);
}

void
lw_warp_grid_go_to (LwWarpGrid *self, LwGridCell cell)
{
  graphene_rect_t corner =
      lw_warp_grid_get_box (self, (LwGridCell){ LW_GRID_HEADING, LW_GRID_LANES });
  graphene_rect_t box;

  lw_warp_grid_set_cursor (self, cell);
  box = lw_warp_grid_get_box (self, self->cursor);
  if (self->cursor.column != LW_GRID_LANES)
    gtk_adjustment_clamp_page (self->horizontal, box.origin.x - corner.size.width,
                               box.origin.x + box.size.width);
  if (self->cursor.lane != LW_GRID_HEADING)
    gtk_adjustment_clamp_page (self->vertical, box.origin.y - corner.size.height,
                               box.origin.y + box.size.height);
}

static void
on_editor_left (const char *text, gpointer data)
{
  LwWarpGrid *self = data;

  lw_warp_watch_set_expression (self->watch, self->edited_column, text);
}

static void
on_edited (const char *text, gpointer data)
{
  LwWarpGrid *self = data;
  gboolean is_new = self->edited_column >= lw_warp_watch_get_count (self->watch);

  lw_warp_watch_set_expression (self->watch, self->edited_column, text);
  if (is_new)
    lw_warp_grid_set_cursor (self,
                             (LwGridCell){ LW_GRID_HEADING, lw_warp_grid_count_watches (self) });
}

/* Opens an entry on the heading. The column after the last is a new one. */
void
lw_warp_grid_edit (LwWarpGrid *self, guint column)
{
  LwGridCell heading = { LW_GRID_HEADING, (int) column };
  graphene_rect_t box = lw_warp_grid_get_box (self, heading);
  int least;
  GtkWidget *entry;

  /* The editor goes where a widget is, and cells are no widgets. */
  gtk_widget_measure (self->editor_anchor, GTK_ORIENTATION_HORIZONTAL, -1, &least, NULL, NULL,
                      NULL);
  gtk_widget_size_allocate (self->editor_anchor,
                            &(GtkAllocation){ (int) box.origin.x, (int) box.origin.y + 4,
                                              (int) box.size.width, (int) box.size.height },
                            -1);

  self->edited_column = MIN (column, lw_warp_watch_get_count (self->watch));
  lw_warp_grid_go_to (self, heading);
  entry = lw_cell_editor_open (self->editor_host, gtk_widget_get_first_child (self->editor_anchor),
                               lw_warp_grid_is_watch (self, (int) column)
                                   ? lw_warp_watch_get_expression (self->watch, column)
                                   : NULL,
                               on_edited, on_editor_left, self);
  if (entry != NULL)
    lw_entry_add_completion (entry, lw_model_get_inferior (self->watch), LW_COMPLETE_EXPRESSION,
                             NULL, 0);
}

void
lw_warp_grid_focus_lane (LwWarpGrid *self)
{
  int lane = lw_warp_grid_get_lane (self);
  LwFocus focus;

  if (lane < 0)
    return;
  focus = lw_warp_get_lane_focus (&lw_warp_watch_get_view (self->watch)->warp, (guint) lane);
  lw_inferior_set_focus (lw_model_get_inferior (self->watch), &focus);
}

static gboolean
is_in (graphene_rect_t box, double x, double y)
{
  return box.size.width > 0 &&
         graphene_rect_contains_point (&box, &GRAPHENE_POINT_INIT ((float) x, (float) y));
}

gboolean
lw_warp_grid_is_on_offer (LwWarpGrid *self, LwGridCell cell, double x, double y)
{
  return is_in (lw_warp_grid_get_offer_box (self, cell.column), x, y);
}

gboolean
lw_warp_grid_is_on_pin (LwWarpGrid *self, LwGridCell cell, double x, double y)
{
  return is_in (lw_warp_grid_get_pin_box (self, cell.column), x, y);
}

static gboolean
lw_warp_grid_query_tooltip (
    GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  LwWarpGrid *self = LW_WARP_GRID (widget);
  LwGridCell cell = self->cursor;
  g_autofree char *text = NULL;
  graphene_rect_t box;

  if (!by_keyboard && !lw_warp_grid_pick (self, x, y, &cell))
    return FALSE;

  if (!by_keyboard && lw_warp_grid_is_on_offer (self, cell, x, y))
    text = g_strdup (_ ("Show the access pattern"));
  else if (!by_keyboard && lw_warp_grid_is_on_pin (self, cell, x, y))
    text = g_strdup (_ ("This column follows the current line. Click to pin it."));
  else
    text = explain (self, cell);
  box = lw_warp_grid_get_box (self, cell);
  gtk_tooltip_set_text (tooltip, text);
  gtk_tooltip_set_tip_area (tooltip,
                            &(GdkRectangle){ (int) box.origin.x, (int) box.origin.y,
                                             (int) box.size.width, (int) box.size.height });
  return TRUE;
}

static gboolean
locate (LwLocatable *locatable, const char *name, graphene_rect_t *bounds)
{
  LwWarpGrid *self = LW_WARP_GRID (locatable);
  int n_lanes = lw_warp_watch_get_view (self->watch) != NULL ? LW_WARP_SIZE : 0;

  if (g_str_has_prefix (name, "offer:") || g_str_has_prefix (name, "pin:"))
    {
      *bounds = (*name == 'o' ? lw_warp_grid_get_offer_box : lw_warp_grid_get_pin_box) (
          self, lw_warp_watch_find (self->watch, strchr (name, ':') + 1));
      return bounds->size.width > 0;
    }

  for (int column = LW_GRID_LANES; column <= lw_warp_grid_count_watches (self); column++)
    for (int lane = LW_GRID_HEADING; lane < n_lanes; lane++)
      {
        const char *expression = lw_warp_grid_is_watch (self, column)
                                     ? lw_warp_watch_get_expression (self->watch, (guint) column)
                                     : NULL;
        g_autofree char *own = NULL;

        if (expression != NULL)
          own = lane < 0 ? g_strconcat ("heading:", expression, NULL)
                         : g_strdup_printf ("cell:%d:%s", lane, expression);
        else
          own = column < 0 ? g_strdup_printf ("lane:%d", lane) : g_strdup ("add");

        *bounds = lw_warp_grid_get_box (self, (LwGridCell){ lane, column });
        if (g_str_equal (own, name))
          return TRUE;
      }
  return FALSE;
}

static void
locatable_init (LwLocatableInterface *iface)
{
  iface->locate = locate;
}

static void
on_watch_changed (LwWarpGrid *self)
{
  lw_warp_grid_measure_columns (self);
  lw_warp_grid_set_cursor (self, (LwGridCell){ self->wanted_lane, self->cursor.column });
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

LwWarpGrid *
lw_warp_grid_new (LwWarpWatch *watch, GMenuModel *menu)
{
  LwWarpGrid *self = g_object_new (LW_TYPE_WARP_GRID, "focusable", TRUE, "has-tooltip", TRUE, NULL);

  self->watch = g_object_ref (watch);
  self->menu = g_object_ref (menu);
  g_signal_connect_object (watch, "changed", G_CALLBACK (on_watch_changed), self,
                           G_CONNECT_SWAPPED);
  on_watch_changed (self);
  return self;
}

/* Puts the grid in the widget that scrolls it and holds its editor. */
GtkWidget *
lw_warp_grid_wrap (LwWarpGrid *self)
{
  GtkWidget *viewport =
      g_object_new (GTK_TYPE_VIEWPORT, "child", self, "scroll-to-focus", FALSE, NULL);

  self->editor_host =
      g_object_new (GTK_TYPE_OVERLAY, "child",
                    g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hadjustment", self->horizontal,
                                  "vadjustment", self->vertical, "child", viewport, "css-classes",
                                  (const char *[]){ "wide-grid", NULL }, NULL),
                    NULL);
  return self->editor_host;
}

static void
lw_warp_grid_measure (GtkWidget *widget,
                      GtkOrientation orientation,
                      int for_size,
                      int *minimum,
                      int *natural,
                      int *minimum_baseline,
                      int *natural_baseline)
{
  LwWarpGrid *self = LW_WARP_GRID (widget);
  graphene_size_t size = lw_warp_grid_get_least_size (self);

  *minimum = *natural =
      (int) (orientation == GTK_ORIENTATION_HORIZONTAL ? size.width : size.height);
}

static void
lw_warp_grid_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  lw_widget_present_popovers (widget);
}

/* The font is known only once there is a style. */
static void
lw_warp_grid_css_changed (GtkWidget *widget, GtkCssStyleChange *change)
{
  GTK_WIDGET_CLASS (lw_warp_grid_parent_class)->css_changed (widget, change);
  if (LW_WARP_GRID (widget)->watch != NULL)
    lw_warp_grid_measure_columns (LW_WARP_GRID (widget));
}

static void
lw_warp_grid_dispose (GObject *object)
{
  LwWarpGrid *self = LW_WARP_GRID (object);

  lw_widget_unparent_children (self);

  G_OBJECT_CLASS (lw_warp_grid_parent_class)->dispose (object);
}

static void
lw_warp_grid_finalize (GObject *object)
{
  LwWarpGrid *self = LW_WARP_GRID (object);

  g_object_unref (self->watch);
  g_object_unref (self->menu);
  g_object_unref (self->horizontal);
  g_object_unref (self->vertical);
  g_array_unref (self->edges);

  G_OBJECT_CLASS (lw_warp_grid_parent_class)->finalize (object);
}

static void
lw_warp_grid_class_init (LwWarpGridClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = lw_warp_grid_dispose;
  G_OBJECT_CLASS (klass)->finalize = lw_warp_grid_finalize;
  widget_class->measure = lw_warp_grid_measure;
  widget_class->size_allocate = lw_warp_grid_size_allocate;
  widget_class->snapshot = lw_warp_grid_snapshot;
  widget_class->css_changed = lw_warp_grid_css_changed;
  widget_class->query_tooltip = lw_warp_grid_query_tooltip;
  gtk_widget_class_set_css_name (widget_class, "warpgrid");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GRID);

  cursor_moved_signal = g_signal_new ("cursor-moved", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST,
                                      0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
lw_warp_grid_init (LwWarpGrid *self)
{
  self->cursor = (LwGridCell){ LW_GRID_HEADING, 0 };
  self->wanted_lane = LW_GRID_HEADING;
  self->edges = g_array_new (FALSE, FALSE, sizeof (float));
  self->horizontal = g_object_ref_sink (gtk_adjustment_new (0, 0, 0, 0, 0, 0));
  self->vertical = g_object_ref_sink (gtk_adjustment_new (0, 0, 0, 0, 0, 0));
  lw_widget_redraw_on (self, self->horizontal, "value-changed");
  lw_widget_redraw_on (self, self->horizontal, "changed");
  lw_widget_redraw_on (self, self->vertical, "value-changed");
  lw_widget_redraw_on (self, self, "notify::has-focus");

  self->editor_anchor = g_object_new (GTK_TYPE_BOX, "can-target", FALSE, NULL);
  gtk_box_append (GTK_BOX (self->editor_anchor), g_object_new (GTK_TYPE_BOX, NULL));
  gtk_widget_set_parent (self->editor_anchor, GTK_WIDGET (self));
  lw_widget_set_label (self, _ ("Lanes of the focus warp"));
  lw_warp_grid_add_controllers (self);
}
