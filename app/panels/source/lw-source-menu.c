#include "panels/source/lw-source-menu.h"

#include "panels/base/lw-table.h"
#include "panels/base/lw-widget.h"

#include <glib/gi18n.h>

static void
forward_edit (GSimpleAction *action, GVariant *name, gpointer view)
{
  gtk_widget_activate_action (view, g_variant_get_string (name, NULL), NULL);
}

/* A text view takes no children. The overlay around it has the same coordinates. */
static void
show_at (GtkTextView *view, double x, double y)
{
  static const GActionEntry forward = { "edit", forward_edit, "s" };
  GtkApplication *application = GTK_APPLICATION (g_application_get_default ());
  GMenuModel *commands = G_MENU_MODEL (gtk_application_get_menu_by_id (application, "source"));
  GtkWidget *overlay = gtk_widget_get_ancestor (GTK_WIDGET (view), GTK_TYPE_OVERLAY);
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  g_autoptr (GMenu) edits = g_menu_new ();
  g_autoptr (GMenu) menu = g_menu_new ();

  g_action_map_add_action_entries (G_ACTION_MAP (actions), &forward, 1, view);
  gtk_widget_insert_action_group (overlay, "view", G_ACTION_GROUP (actions));

  g_menu_append (edits, _ ("Cu_t"), "view.edit::clipboard.cut");
  g_menu_append (edits, _ ("_Copy"), "view.edit::clipboard.copy");
  g_menu_append (edits, _ ("_Paste"), "view.edit::clipboard.paste");
  g_menu_append (edits, _ ("Toggle Line Co_mment"), "view.edit::source.toggle-comment");
  g_menu_append (menu, _ ("_Go to Definition"), "win.go-to-definition");
  for (int i = 0; i < g_menu_model_get_n_items (commands); i++)
    {
      g_autoptr (GMenuItem) section = g_menu_item_new_from_model (commands, i);

      g_menu_append_item (menu, section);
    }
  g_menu_append_section (menu, NULL, G_MENU_MODEL (edits));
  lw_context_menu_show (overlay, G_MENU_MODEL (menu), x, y);
}

/* The items act on what is at the cursor, so that goes to the pointer. A selection there stays. */
static void
on_pressed (GtkTextView *view, int n_press, double x, double y, GtkGesture *gesture)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (view);
  GtkWidget *gutter = gtk_text_view_get_gutter (view, GTK_TEXT_WINDOW_LEFT);
  GtkTextIter start;
  GtkTextIter end;
  GtkTextIter iter;
  int buffer_x;
  int buffer_y;

  if (gutter != NULL && x < gtk_widget_get_width (gutter))
    return;

  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_widget_grab_focus (GTK_WIDGET (view));
  gtk_text_view_window_to_buffer_coords (view, GTK_TEXT_WINDOW_WIDGET, (int) x, (int) y, &buffer_x,
                                         &buffer_y);
  gtk_text_view_get_iter_at_location (view, &iter, buffer_x, buffer_y);
  if (!gtk_text_buffer_get_selection_bounds (buffer, &start, &end) ||
      !gtk_text_iter_in_range (&iter, &start, &end))
    gtk_text_buffer_place_cursor (buffer, &iter);
  show_at (view, x, y);
}

static gboolean
show_at_cursor (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  GtkTextView *view = GTK_TEXT_VIEW (widget);
  GdkRectangle cursor;

  gtk_text_view_get_cursor_locations (view, NULL, &cursor, NULL);
  gtk_text_view_buffer_to_window_coords (view, GTK_TEXT_WINDOW_WIDGET, cursor.x,
                                         cursor.y + cursor.height, &cursor.x, &cursor.y);
  show_at (view, CLAMP (cursor.x, 0, gtk_widget_get_width (widget)),
           CLAMP (cursor.y, 0, gtk_widget_get_height (widget)));
  return TRUE;
}

void
lw_source_menu_attach (GtkSourceView *view)
{
  GtkEventController *keys = gtk_shortcut_controller_new ();

  lw_widget_listen (view,
                    g_object_new (GTK_TYPE_GESTURE_CLICK, "button", GDK_BUTTON_SECONDARY,
                                  "propagation-phase", GTK_PHASE_CAPTURE, NULL),
                    "pressed", G_CALLBACK (on_pressed));

  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys),
      gtk_shortcut_new (gtk_shortcut_trigger_parse_string ("Menu|<Shift>F10"),
                        gtk_callback_action_new (show_at_cursor, NULL, NULL)));
  gtk_widget_add_controller (GTK_WIDGET (view), keys);
}
