/* After a change of layout, GTK makes up a motion event: see gdk_surface_ensure_motion(), which is
 * the same in GTK 4.8 and 4.18. On X11 it asks the server for the buttons, so the event can show a
 * release that has not been read yet, and then every gesture gives the click up. The slower the
 * server answers, as over ssh -X, the more often that happens. Menus act on any release. */

#include "shell/lw-click-guard.h"

#include <gtk/gtk.h>

#ifdef GDK_WINDOWING_X11
#include <gdk/x11/gdkx.h>

#define LAST_MINOR_VERSION 18
#define ANY_BUTTON (GDK_BUTTON1_MASK | GDK_BUTTON2_MASK | GDK_BUTTON3_MASK)

static gboolean
on_event (GtkEventController *controller, GdkEvent *event, gboolean *is_pressed)
{
  GdkEventType type = gdk_event_get_event_type (event);

  if (type == GDK_BUTTON_PRESS || type == GDK_BUTTON_RELEASE)
    *is_pressed = type == GDK_BUTTON_PRESS;
  if (type != GDK_MOTION_NOTIFY || (gdk_event_get_modifier_state (event) & ANY_BUTTON) != 0)
    return GDK_EVENT_PROPAGATE;

  /* A real one means that the release went elsewhere, as at the end of a drag. */
  if (gdk_event_get_time (event) != GDK_CURRENT_TIME)
    *is_pressed = FALSE;
  return *is_pressed ? GDK_EVENT_STOP : GDK_EVENT_PROPAGATE;
}

static void
on_windows_changed (GListModel *windows, guint position, guint removed, guint added)
{
  for (guint i = position; i < position + added; i++)
    {
      g_autoptr (GtkWidget) window = g_list_model_get_item (windows, i);
      GtkEventController *controller = gtk_event_controller_legacy_new ();
      gboolean *is_pressed = g_new0 (gboolean, 1);

      g_object_set_data_full (G_OBJECT (controller), "lw-is-pressed", is_pressed, g_free);
      g_signal_connect (controller, "event", G_CALLBACK (on_event), is_pressed);
      gtk_event_controller_set_propagation_phase (controller, GTK_PHASE_CAPTURE);
      gtk_widget_add_controller (window, controller);
    }
}
#endif

static gboolean
expose_bar (gpointer bar)
{
  gtk_widget_set_can_target (bar, TRUE);
  return G_SOURCE_REMOVE;
}

/* As a submenu closes, GTK takes the pointer's place in it for one in the window. For the first
 * item that is on the menu bar, and the menu there would open. */
static gboolean
shield_bar (GtkEventController *controller, GdkEvent *event, GtkWidget *bar)
{
  if (gdk_event_get_event_type (event) == GDK_BUTTON_RELEASE)
    {
      gtk_widget_set_can_target (bar, FALSE);
      g_idle_add_full (G_PRIORITY_HIGH, expose_bar, g_object_ref (bar), g_object_unref);
    }
  return GDK_EVENT_PROPAGATE;
}

/* GTK makes the submenus, and tells nobody. */
static gboolean
on_any_realize (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer data)
{
  GtkWidget *menu = g_value_get_object (values);
  GtkWidget *bar =
      GTK_IS_POPOVER_MENU (menu) ? gtk_widget_get_ancestor (menu, GTK_TYPE_POPOVER_MENU_BAR) : NULL;

  if (bar != NULL)
    {
      GtkEventController *controller = gtk_event_controller_legacy_new ();

      g_signal_connect_object (controller, "event", G_CALLBACK (shield_bar), bar, 0);
      gtk_event_controller_set_propagation_phase (controller, GTK_PHASE_CAPTURE);
      gtk_widget_add_controller (menu, controller);
    }
  return TRUE;
}

void
lw_click_guard_install (void)
{
  g_autoptr (GTypeClass) widget_class = g_type_class_ref (GTK_TYPE_WIDGET);

  g_signal_add_emission_hook (g_signal_lookup ("realize", GTK_TYPE_WIDGET), 0, on_any_realize, NULL,
                              NULL);
#ifdef GDK_WINDOWING_X11
  if (gtk_get_minor_version () <= LAST_MINOR_VERSION &&
      GDK_IS_X11_DISPLAY (gdk_display_get_default ()))
    g_signal_connect (gtk_window_get_toplevels (), "items-changed", G_CALLBACK (on_windows_changed),
                      NULL);
#endif
}
