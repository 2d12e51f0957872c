/* The pointer and the keyboard in a Warp Watch. */

#include "panels/base/lw-cell-editor.h"
#include "panels/base/lw-lane-strip.h"
#include "panels/base/lw-panel.h"
#include "panels/base/lw-table.h"
#include "panels/warp/lw-warp-grid-private.h"

static void
activate_cursor (LwWarpGrid *self)
{
  if (self->cursor.lane != LW_GRID_HEADING)
    lw_warp_grid_focus_lane (self);
  else if (self->cursor.column != LW_GRID_LANES)
    lw_warp_grid_edit (self, (guint) self->cursor.column);
}

static void
on_pressed (LwWarpGrid *self, int n_press, double x, double y, GtkGestureSingle *gesture)
{
  guint button = gtk_gesture_single_get_current_button (gesture);
  GdkModifierType modifiers =
      gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (gesture));
  int earlier_lane = lw_warp_grid_get_lane (self);
  LwGridCell cell;
  gboolean is_on_cell = lw_warp_grid_pick (self, x, y, &cell);

  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (is_on_cell)
    lw_warp_grid_set_cursor (self, cell);

  if (button == GDK_BUTTON_SECONDARY)
    {
      gtk_gesture_set_state (GTK_GESTURE (gesture), GTK_EVENT_SEQUENCE_CLAIMED);
      lw_context_menu_show (GTK_WIDGET (self), self->menu, x, y);
    }
  else if (button != GDK_BUTTON_PRIMARY || !is_on_cell)
    return;
  else if ((modifiers & GDK_CONTROL_MASK) != 0 && lw_warp_grid_get_lane (self) >= 0)
    lw_widget_compare_lanes (self,
                             earlier_lane >= 0 && earlier_lane != cell.lane
                                 ? (guint) earlier_lane
                                 : lw_warp_watch_get_view (self->watch)->lane,
                             (guint) cell.lane);
  else if (lw_warp_grid_is_on_offer (self, cell, x, y))
    gtk_widget_activate_action (GTK_WIDGET (self), "panel.access", NULL);
  else if (lw_warp_grid_is_on_pin (self, cell, x, y))
    gtk_widget_activate_action (GTK_WIDGET (self), "panel.pin", NULL);
  else if (n_press == 2 ||
           (cell.lane == LW_GRID_HEADING && cell.column == lw_warp_grid_count_watches (self)))
    activate_cursor (self);
}

static void
show_menu_at_cursor (LwWarpGrid *self)
{
  graphene_rect_t box = lw_warp_grid_get_box (self, self->cursor);

  lw_context_menu_show (GTK_WIDGET (self), self->menu, box.origin.x,
                        box.origin.y + box.size.height);
}

/* As in Watch, typing starts a new expression. */
static gboolean
start_typing (LwWarpGrid *self, gunichar c)
{
  char text[8] = { 0 };

  if (!g_unichar_isgraph (c))
    return FALSE;
  g_unichar_to_utf8 (c, text);
  lw_warp_grid_edit (self, (guint) lw_warp_grid_count_watches (self));
  lw_cell_editor_type (self->editor_host, text);
  return TRUE;
}

static gboolean
on_key (LwWarpGrid *self, guint key, guint code, GdkModifierType modifiers)
{
  static const struct
  {
    guint key;
    int lanes;
    int columns;
  } moves[] = {
    { GDK_KEY_Up, -1, 0 },
    { GDK_KEY_Down, 1, 0 },
    { GDK_KEY_Left, 0, -1 },
    { GDK_KEY_Right, 0, 1 },
    { GDK_KEY_Page_Up, -8, 0 },
    { GDK_KEY_Page_Down, 8, 0 },
    { GDK_KEY_Home, 0, -G_MAXINT16 },
    { GDK_KEY_End, 0, G_MAXINT16 },
  };

  if (!gtk_widget_is_focus (GTK_WIDGET (self)) ||
      (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK)) != 0)
    return FALSE;

  for (guint i = 0; i < G_N_ELEMENTS (moves); i++)
    if (key == moves[i].key)
      {
        lw_warp_grid_go_to (self, (LwGridCell){ self->cursor.lane + moves[i].lanes,
                                                self->cursor.column + moves[i].columns });
        return TRUE;
      }

  if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
    activate_cursor (self);
  else if (key == GDK_KEY_Menu)
    show_menu_at_cursor (self);
  else
    return start_typing (self, gdk_keyval_to_unicode (key));
  return TRUE;
}

/* A cell stands for its expression in its own lane; a heading for that in the focus. */
static GdkContentProvider *
on_drag_prepare (LwWarpGrid *self, double x, double y)
{
  LwGridCell cell;
  const char *expression;
  LwFocus focus;

  if (!lw_warp_grid_pick (self, x, y, &cell) || !lw_warp_grid_is_watch (self, cell.column))
    return NULL;

  expression = lw_warp_watch_get_expression (self->watch, (guint) cell.column);
  if (cell.lane == LW_GRID_HEADING)
    return lw_expression_drag_new (expression, NULL);
  if (!lw_lane_cell_has_value (
          &lw_warp_watch_get_values (self->watch, (guint) cell.column)->cells[cell.lane]))
    return NULL;

  focus = lw_warp_get_lane_focus (&lw_warp_watch_get_view (self->watch)->warp, (guint) cell.lane);
  return lw_expression_drag_new (expression, &focus);
}

/* A cell that is let go where it came from must not become a second column. */
gboolean
lw_warp_grid_is_dragging (LwWarpGrid *self)
{
  return gtk_drag_source_get_drag (self->drag_source) != NULL;
}

void
lw_warp_grid_add_controllers (LwWarpGrid *self)
{
  self->drag_source = gtk_drag_source_new ();
  lw_widget_listen (self, g_object_new (GTK_TYPE_GESTURE_CLICK, "button", 0, NULL), "pressed",
                    G_CALLBACK (on_pressed));
  lw_widget_listen (self, self->drag_source, "prepare", G_CALLBACK (on_drag_prepare));
  lw_widget_listen (self, gtk_event_controller_key_new (), "key-pressed", G_CALLBACK (on_key));
}
