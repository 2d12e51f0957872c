#include "panels/source/lw-source-input.h"

#include "panels/base/lw-widget.h"

#define BUTTON_BACK 8
#define BUTTON_FORWARD 9

/* GTK's own meaning of the key is Select All, after which the next key replaces the file. */
static void
add_comment_key (GtkSourceView *view)
{
  GtkEventController *keys = gtk_shortcut_controller_new ();

  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys),
      gtk_shortcut_new (gtk_keyval_trigger_new (GDK_KEY_slash, GDK_CONTROL_MASK),
                        gtk_named_action_new ("source.toggle-comment")));
  gtk_widget_add_controller (GTK_WIDGET (view), keys);
}

static gboolean
is_control_held (gpointer controller)
{
  return (gtk_event_controller_get_current_event_state (controller) &
          gtk_accelerator_get_default_mod_mask ()) == GDK_CONTROL_MASK;
}

/* FALSE beside the text. */
static gboolean
place_cursor (GtkTextView *view, double x, double y)
{
  GtkTextIter iter;
  int buffer_x;
  int buffer_y;

  gtk_text_view_window_to_buffer_coords (view, GTK_TEXT_WINDOW_WIDGET, (int) x, (int) y, &buffer_x,
                                         &buffer_y);
  if (!gtk_text_view_get_iter_at_location (view, &iter, buffer_x, buffer_y))
    return FALSE;
  gtk_text_buffer_place_cursor (gtk_text_view_get_buffer (view), &iter);
  return TRUE;
}

/* GTK 4.8 does not see the release of a button above 5, and would send the next click here too. */
static void
drop_pointer_grab (GtkWidget *widget)
{
  gtk_widget_set_sensitive (widget, FALSE);
  gtk_widget_set_sensitive (widget, TRUE);
}

static void
on_pressed (GtkTextView *view, int n_press, double x, double y, GtkGesture *gesture)
{
  guint button = gtk_gesture_single_get_current_button (GTK_GESTURE_SINGLE (gesture));
  const char *action = button == BUTTON_BACK      ? "win.go-back"
                       : button == BUTTON_FORWARD ? "win.go-forward"
                                                  : NULL;

  if (button == GDK_BUTTON_PRIMARY && is_control_held (gesture) && place_cursor (view, x, y))
    action = "win.go-to-definition";
  gtk_gesture_set_state (gesture,
                         action != NULL ? GTK_EVENT_SEQUENCE_CLAIMED : GTK_EVENT_SEQUENCE_DENIED);
  if (action == NULL)
    return;
  if (button != GDK_BUTTON_PRIMARY)
    drop_pointer_grab (GTK_WIDGET (view));
  gtk_widget_grab_focus (GTK_WIDGET (view));
  gtk_widget_activate_action (GTK_WIDGET (view), action, NULL);
}

static gboolean
on_scroll (GtkWidget *view, double dx, double dy, GtkEventController *controller)
{
  if (!is_control_held (controller))
    return GDK_EVENT_PROPAGATE;
  if (dy != 0)
    gtk_widget_activate_action (view, dy < 0 ? "win.zoom-in" : "win.zoom-out", NULL);
  return GDK_EVENT_STOP;
}

void
lw_source_input_attach (GtkSourceView *view)
{
  add_comment_key (view);
  lw_widget_listen (view,
                    g_object_new (GTK_TYPE_GESTURE_CLICK, "button", 0, "propagation-phase",
                                  GTK_PHASE_CAPTURE, NULL),
                    "pressed", G_CALLBACK (on_pressed));
  lw_widget_listen (view,
                    gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_VERTICAL |
                                                     GTK_EVENT_CONTROLLER_SCROLL_DISCRETE),
                    "scroll", G_CALLBACK (on_scroll));
}
