/* The cell grid's selection, pointer and keys. */

#include <glib/gi18n.h>

#include "panels/base/lw-table.h"
#include "panels/base/lw-widget.h"
#include "panels/memory/lw-cell-grid-private.h"

#define WHEEL_ROWS 3
#define MAX_COPIED_CELLS 65536

static guint selected_signal;

static gboolean
is_before (LwCellPosition a, LwCellPosition b)
{
  return a.row < b.row || (a.row == b.row && a.column < b.column);
}

static void
get_selection (LwCellGrid *self, LwCellPosition *first, LwCellPosition *last)
{
  gboolean is_backwards = is_before (self->cursor, self->anchor);

  *first = is_backwards ? self->cursor : self->anchor;
  *last = is_backwards ? self->anchor : self->cursor;
}

gboolean
lw_cell_grid_is_selected (LwCellGrid *self, gint64 row, guint column)
{
  LwCellPosition position = { row, column };
  LwCellPosition first;
  LwCellPosition last;

  get_selection (self, &first, &last);
  return self->has_selection && !is_before (position, first) && !is_before (last, position);
}

static void
place_cursor (LwCellGrid *self, LwCellPosition position, gboolean extend)
{
  g_autofree char *label = self->source->get_label (self->data, position.row);
  LwCellLook look;
  g_autofree char *text = self->source->get_cell (self->data, position.row, position.column, &look);
  g_autofree char *spoken =
      g_strdup_printf (_ ("%s, column %u: %s"), label, position.column, text != NULL ? text : "");

  self->cursor = position;
  if (!extend || !self->has_selection)
    self->anchor = position;
  self->has_selection = TRUE;
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  spoken, -1);
  lw_cell_grid_move_view (
      self, CLAMP (self->top, position.row - self->page_rows + 1, position.row),
      CLAMP (self->left, (gint64) position.column - lw_cell_grid_get_page_columns (self) + 1,
             position.column));
}

static void
move_cursor (LwCellGrid *self, LwCellPosition position, gboolean extend)
{
  place_cursor (self, position, extend);
  g_signal_emit (self, selected_signal, 0, position.row, position.column);
}

/* Also scrolls to it. */
void
lw_cell_grid_select (LwCellGrid *self, gint64 row, guint column)
{
  place_cursor (self, (LwCellPosition){ row, column }, FALSE);
}

/* The selected cells; without any, the rows on screen with their labels. */
static void
copy (GtkWidget *widget, const char *action, GVariant *parameter)
{
  LwCellGrid *self = LW_CELL_GRID (widget);
  g_autoptr (GString) text = g_string_new (NULL);
  LwCellPosition first = { self->top, 0 };
  LwCellPosition last = { MIN (self->top + self->page_rows, self->end_row) - 1,
                          self->n_columns - 1 };

  if (self->has_selection)
    get_selection (self, &first, &last);
  if (self->n_columns == 0 || last.row - first.row > MAX_COPIED_CELLS / self->n_columns)
    {
      gtk_widget_error_bell (widget);
      return;
    }

  for (LwCellPosition at = first; !is_before (last, at);)
    {
      LwCellLook look;
      g_autofree char *cell = self->source->get_cell (self->data, at.row, at.column, &look);

      if (at.column == 0 && !self->has_selection)
        {
          g_autofree char *label = self->source->get_label (self->data, at.row);

          g_string_append_printf (text, "%s\t", label);
        }
      g_string_append (text, cell != NULL ? cell : "??");
      at = at.column + 1 < self->n_columns ? (LwCellPosition){ at.row, at.column + 1 }
                                           : (LwCellPosition){ at.row + 1, 0 };
      if (!is_before (last, at))
        g_string_append_c (text, at.column == 0 ? '\n' : '\t');
    }
  lw_widget_copy_text (widget, text->str);
}

static void
show_menu (LwCellGrid *self, double x, double y)
{
  if (self->menu != NULL)
    lw_context_menu_show (GTK_WIDGET (self), self->menu, x, y);
}

static void
popup (GtkWidget *widget, const char *action, GVariant *parameter)
{
  LwCellGrid *self = LW_CELL_GRID (widget);

  self->pointed = self->has_selection ? self->cursor : (LwCellPosition){ self->top, self->left };
  show_menu (self, gtk_widget_get_width (widget) / 2.0, 0);
}

static void
on_right_click (LwCellGrid *self, int n_presses, double x, double y)
{
  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (self->n_columns > 0)
    self->pointed = lw_cell_grid_get_position_at (self, x, y);
  show_menu (self, x, y);
}

void
lw_cell_grid_get_menu_cells (LwCellGrid *self, gint64 *first, gint64 *count)
{
  LwCellPosition start = self->pointed;
  LwCellPosition last = self->pointed;

  if (lw_cell_grid_is_selected (self, start.row, start.column))
    get_selection (self, &start, &last);
  *first = start.row * self->n_columns + start.column;
  *count = last.row * self->n_columns + last.column - *first + 1;
}

static void
on_drag_begin (LwCellGrid *self, double x, double y, GtkGesture *gesture)
{
  GdkModifierType state =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (gesture));

  if (self->n_columns == 0 ||
      gtk_widget_pick (GTK_WIDGET (self), x, y, GTK_PICK_DEFAULT) != GTK_WIDGET (self))
    {
      gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_DENIED);
      return;
    }
  gtk_widget_grab_focus (GTK_WIDGET (self));
  move_cursor (self, lw_cell_grid_get_position_at (self, x, y), (state & GDK_SHIFT_MASK) != 0);
}

static void
on_drag_update (LwCellGrid *self, double dx, double dy, GtkGestureDrag *gesture)
{
  double x;
  double y;

  if (self->n_columns > 0 && gtk_gesture_drag_get_start_point (gesture, &x, &y))
    move_cursor (self, lw_cell_grid_get_position_at (self, x + dx, y + dy), TRUE);
}

static gint64
take_whole_steps (double *rest, double delta)
{
  gint64 steps = (gint64) (*rest + delta);

  *rest += delta - (double) steps;
  return steps;
}

static gboolean
on_scroll (LwCellGrid *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  gboolean is_wheel = gtk_event_controller_scroll_get_unit (controller) == GDK_SCROLL_UNIT_WHEEL;
  gboolean is_sideways =
      (gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (controller)) &
       GDK_SHIFT_MASK) != 0;
  double rows = (is_sideways ? dx : dy) * (is_wheel ? WHEEL_ROWS : 1.0 / self->row_height);
  double columns =
      (is_sideways ? dy : dx) / (is_wheel ? 1 : (self->cell_chars + 1) * self->char_width);

  lw_cell_grid_move_view (self, self->top + take_whole_steps (&self->wheel[1], rows),
                          self->left + take_whole_steps (&self->wheel[0], columns));
  return TRUE;
}

static gboolean
on_key (LwCellGrid *self, guint key, guint code, GdkModifierType state)
{
  LwCellPosition at =
      self->has_selection ? self->cursor : (LwCellPosition){ self->top, self->left };
  gint64 page = key == GDK_KEY_Page_Up ? -(gint64) self->page_rows : self->page_rows;

  if (self->n_columns == 0 || (state & GDK_ALT_MASK) != 0 ||
      ((state & GDK_CONTROL_MASK) != 0 && key != GDK_KEY_Home))
    return FALSE;

  switch (key)
    {
    case GDK_KEY_Page_Up:
    case GDK_KEY_Page_Down:
      lw_cell_grid_scroll_to (self, self->top + page);
      if (!self->has_selection)
        return TRUE;
      at.row = CLAMP (at.row + page, self->top, self->top + self->page_rows - 1);
      break;
    case GDK_KEY_Up:
      at.row--;
      break;
    case GDK_KEY_Down:
      at.row++;
      break;
    case GDK_KEY_Left:
      at = at.column > 0 ? (LwCellPosition){ at.row, at.column - 1 }
                         : (LwCellPosition){ at.row - 1, self->n_columns - 1 };
      break;
    case GDK_KEY_Right:
      at = at.column + 1 < self->n_columns ? (LwCellPosition){ at.row, at.column + 1 }
                                           : (LwCellPosition){ at.row + 1, 0 };
      break;
    case GDK_KEY_Home:
      at = (LwCellPosition){ (state & GDK_CONTROL_MASK) != 0 ? 0 : at.row, 0 };
      if ((state & GDK_CONTROL_MASK) != 0)
        lw_cell_grid_scroll_to (self, 0);
      break;
    case GDK_KEY_End:
      at.column = self->n_columns - 1;
      break;
    case GDK_KEY_Escape:
      self->has_selection = FALSE;
      gtk_widget_queue_draw (GTK_WIDGET (self));
      return FALSE;
    default:
      return FALSE;
    }

  if (at.row >= self->first_row && at.row < self->end_row)
    move_cursor (self, at, (state & GDK_SHIFT_MASK) != 0);
  return TRUE;
}

void
lw_cell_grid_class_init_input (GtkWidgetClass *widget_class)
{
  selected_signal = g_signal_new ("selected", G_TYPE_FROM_CLASS (widget_class), G_SIGNAL_RUN_LAST,
                                  0, NULL, NULL, NULL, G_TYPE_NONE, 2, G_TYPE_INT64, G_TYPE_UINT);
  gtk_widget_class_install_action (widget_class, "grid.copy", NULL, copy);
  gtk_widget_class_install_action (widget_class, "grid.popup", NULL, popup);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "grid.copy",
                                       NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Menu, 0, "grid.popup", NULL);
}

void
lw_cell_grid_init_input (LwCellGrid *self)
{
  GtkGesture *drag = gtk_gesture_drag_new ();

  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_drag_update), self);
  lw_widget_listen (self, drag, "drag-begin", G_CALLBACK (on_drag_begin));
  lw_widget_listen (self,
                    g_object_new (GTK_TYPE_GESTURE_CLICK, "button", GDK_BUTTON_SECONDARY, NULL),
                    "pressed", G_CALLBACK (on_right_click));
  lw_widget_listen (self, gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES),
                    "scroll", G_CALLBACK (on_scroll));
  lw_widget_listen (self, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key));
}
