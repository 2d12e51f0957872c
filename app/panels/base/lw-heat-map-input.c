/* The heat map's cursor, pointer and keys. */

#include <math.h>

#include "panels/base/lw-heat-map-private.h"
#include "panels/base/lw-widget.h"

#define ZOOM_STEP 1.5
#define PAN_THRESHOLD 4

static guint hover_signal;
static guint clicked_signal;
static guint menu_signal;

static gboolean
has_cell (LwHeatMap *self, int row, int column)
{
  return row >= 0 && column >= 0 && (guint) row < self->scene.y.count &&
         (guint) column < self->scene.x.count;
}

static gboolean
is_present (LwHeatMap *self, int row, int column)
{
  LwHeatCell cell = { 0, LW_HEAT_ABSENT };

  if (has_cell (self, row, column))
    self->scene.source->read (self->scene.data, row, column, 1, &cell);
  return !(cell.flags & LW_HEAT_ABSENT);
}

static gboolean
find_cell (LwHeatMap *self, double x, double y, int *row, int *column)
{
  x -= self->origin.x;
  y -= self->origin.y;
  if (x >= 0 && y >= 0 && x < self->scene.x.length && y < self->scene.y.length)
    {
      *row = (int) lw_heat_axis_get_cell (&self->scene.y, y);
      *column = (int) lw_heat_axis_get_cell (&self->scene.x, x);
      if (is_present (self, *row, *column))
        return TRUE;
    }
  *row = *column = -1;
  return FALSE;
}

static gboolean
reveal (LwHeatAxis *axis, int cell)
{
  double start = cell * axis->size;
  double old = axis->offset;

  if (axis->length > 0)
    axis->offset = CLAMP (axis->offset, start + axis->size - axis->length, start);
  return axis->offset != old;
}

/* Frames a cell, and scrolls to it. -1, -1 for none. */
void
lw_heat_map_set_cursor (LwHeatMap *self, int row, int column)
{
  g_autofree char *spoken = NULL;

  if (!has_cell (self, row, column))
    row = column = -1;
  self->cursor_row = row;
  self->cursor_column = column;
  gtk_widget_queue_draw (GTK_WIDGET (self));
  if (!is_present (self, row, column))
    return;

  if (reveal (&self->scene.x, column) + reveal (&self->scene.y, row) > 0)
    lw_heat_map_lay_out (self);
  spoken = self->scene.source->describe (self->scene.data, row, column);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  spoken, -1);
}

static void
set_hover (LwHeatMap *self, int row, int column)
{
  if (row == self->hover_row && column == self->hover_column)
    return;
  self->hover_row = row;
  self->hover_column = column;
  g_signal_emit (self, hover_signal, 0, row, column);
}

static void
on_motion (LwHeatMap *self, double x, double y)
{
  int row;
  int column;

  self->pointer = GRAPHENE_POINT_INIT ((float) x, (float) y);
  find_cell (self, x, y, &row, &column);
  set_hover (self, row, column);
}

static void
on_leave (LwHeatMap *self)
{
  set_hover (self, -1, -1);
}

static gboolean
query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  LwHeatMap *self = LW_HEAT_MAP (widget);
  g_autofree char *text = NULL;
  int row = self->cursor_row;
  int column = self->cursor_column;

  if (by_keyboard ? is_present (self, row, column) : find_cell (self, x, y, &row, &column))
    text = self->scene.source->describe (self->scene.data, row, column);
  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

/* What is at @center stays there. */
static void
zoom_by (LwHeatMap *self, double factor, graphene_point_t center)
{
  LwHeatScene *scene = &self->scene;
  double x = center.x - self->origin.x;
  double y = center.y - self->origin.y;
  double column;
  double row;

  if (scene->x.length == 0)
    return;

  column = (x + scene->x.offset) / scene->x.size;
  row = (y + scene->y.offset) / scene->y.size;
  self->zoom *= factor;
  lw_heat_map_lay_out (self);
  scene->x.offset = round (column * scene->x.size - x);
  scene->y.offset = round (row * scene->y.size - y);
  lw_heat_map_lay_out (self);
}

static gboolean
on_scroll (LwHeatMap *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  gboolean is_wheel = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL;

  zoom_by (self, pow (ZOOM_STEP, is_wheel ? -dy : -dy / 40), self->pointer);
  return TRUE;
}

static void
on_drag_begin (LwHeatMap *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self));
  self->is_panning = FALSE;
  self->offset_before_drag =
      GRAPHENE_POINT_INIT ((float) self->scene.x.offset, (float) self->scene.y.offset);
}

static void
on_drag_update (LwHeatMap *self, double dx, double dy)
{
  self->is_panning = self->is_panning || hypot (dx, dy) > PAN_THRESHOLD;
  if (!self->is_panning || self->zoom == 1)
    return;
  self->scene.x.offset = round (self->offset_before_drag.x - dx);
  self->scene.y.offset = round (self->offset_before_drag.y - dy);
  lw_heat_map_lay_out (self);
}

static void
on_drag_end (LwHeatMap *self, double dx, double dy, GtkGestureDrag *gesture)
{
  double x;
  double y;
  int row;
  int column;

  if (!self->is_panning && gtk_gesture_drag_get_start_point (gesture, &x, &y) &&
      find_cell (self, x, y, &row, &column))
    {
      lw_heat_map_set_cursor (self, row, column);
      g_signal_emit (self, clicked_signal, 0, row, column);
    }
}

static void
on_right_click (LwHeatMap *self, int n_presses, double x, double y)
{
  int row;
  int column;

  if (g_signal_has_handler_pending (self, menu_signal, 0, FALSE) &&
      find_cell (self, x, y, &row, &column))
    {
      lw_heat_map_set_cursor (self, row, column);
      g_signal_emit (self, clicked_signal, 0, row, column);
      g_signal_emit (self, menu_signal, 0, (int) x, (int) y);
    }
}

/* Over absent cells, to the next that is there. */
static void
move_cursor (LwHeatMap *self, int rows, int columns)
{
  int row = self->cursor_row < 0 ? 0 : self->cursor_row + rows;
  int column = self->cursor_row < 0 ? 0 : self->cursor_column + columns;

  for (; has_cell (self, row, column); row += rows, column += columns)
    if (is_present (self, row, column))
      {
        lw_heat_map_set_cursor (self, row, column);
        set_hover (self, row, column);
        return;
      }
}

static gboolean
on_key (LwHeatMap *self, guint key, guint code, GdkModifierType state)
{
  gunichar character = gdk_keyval_to_unicode (key);
  graphene_rect_t cursor;
  graphene_point_t center;

  if (self->scene.x.length == 0 || (state & (GDK_CONTROL_MASK | GDK_ALT_MASK)) != 0)
    return FALSE;

  cursor =
      lw_heat_map_get_cell_bounds (self, MAX (self->cursor_row, 0), MAX (self->cursor_column, 0));
  graphene_rect_get_center (&cursor, &center);
  if (key >= GDK_KEY_Left && key <= GDK_KEY_Down)
    move_cursor (self, (key == GDK_KEY_Down) - (key == GDK_KEY_Up),
                 (key == GDK_KEY_Right) - (key == GDK_KEY_Left));
  else if (character == '+' || character == '=' || character == '-' || character == '0')
    zoom_by (self, character == '0' ? 0 : character == '-' ? 1 / ZOOM_STEP : ZOOM_STEP, center);
  else if ((key == GDK_KEY_Return || key == GDK_KEY_KP_Enter || key == GDK_KEY_space) &&
           is_present (self, self->cursor_row, self->cursor_column))
    g_signal_emit (self, clicked_signal, 0, self->cursor_row, self->cursor_column);
  else
    return FALSE;
  return TRUE;
}

static guint
add_signal (GtkWidgetClass *widget_class, const char *name)
{
  return g_signal_new (name, G_TYPE_FROM_CLASS (widget_class), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                       NULL, G_TYPE_NONE, 2, G_TYPE_INT, G_TYPE_INT);
}

void
lw_heat_map_class_init_input (GtkWidgetClass *widget_class)
{
  widget_class->query_tooltip = query_tooltip;
  hover_signal = add_signal (widget_class, "hover");
  clicked_signal = add_signal (widget_class, "clicked");
  menu_signal = add_signal (widget_class, "menu");
}

void
lw_heat_map_init_input (LwHeatMap *self)
{
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkGesture *drag = gtk_gesture_drag_new ();

  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
  g_signal_connect_swapped (motion, "enter", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), self);
  lw_widget_listen (self, motion, "motion", G_CALLBACK (on_motion));
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_drag_update), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (on_drag_end), self);
  lw_widget_listen (self, drag, "drag-begin", G_CALLBACK (on_drag_begin));
  lw_widget_listen (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_VERTICAL),
                    "scroll", G_CALLBACK (on_scroll));
  lw_widget_listen (self,
                    g_object_new (GTK_TYPE_GESTURE_CLICK, "button", GDK_BUTTON_SECONDARY, NULL),
                    "pressed", G_CALLBACK (on_right_click));
  lw_widget_listen (self, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key));
}
