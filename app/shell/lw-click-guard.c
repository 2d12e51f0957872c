/* Keeps GTK from losing a quick click.
 *
 * After a change of layout, GTK makes up a motion event from the pointer's state at that moment.
 * If a press has been handled and its release has not been read yet, that event shows no button,
 * and every gesture gives the click up. */

#include "shell/lw-click-guard.h"

#include <gtk/gtk.h>

#define ANY_BUTTON (GDK_BUTTON1_MASK | GDK_BUTTON2_MASK | GDK_BUTTON3_MASK)

static gboolean is_pressed;

static gboolean
on_event (GtkEventController *controller, GdkEvent *event)
{
  GdkEventType type = gdk_event_get_event_type (event);

  if (type == GDK_BUTTON_PRESS || type == GDK_BUTTON_RELEASE)
    is_pressed = type == GDK_BUTTON_PRESS;
  if (type != GDK_MOTION_NOTIFY || (gdk_event_get_modifier_state (event) & ANY_BUTTON) != 0)
    return GDK_EVENT_PROPAGATE;

  /* A real one means that the release went elsewhere, as at the end of a drag. */
  if (gdk_event_get_time (event) != GDK_CURRENT_TIME)
    is_pressed = FALSE;
  return is_pressed ? GDK_EVENT_STOP : GDK_EVENT_PROPAGATE;
}

/* An open popover gets its events without its window seeing them. */
static gboolean
on_realize (GSignalInvocationHint *hint, guint n_values, const GValue *values, gpointer data)
{
  GtkWidget *widget = g_value_get_object (&values[0]);
  GtkEventController *controller;

  if (!GTK_IS_NATIVE (widget) || g_object_get_data (G_OBJECT (widget), "lw-click-guard") != NULL)
    return TRUE;

  controller = gtk_event_controller_legacy_new ();
  gtk_event_controller_set_propagation_phase (controller, GTK_PHASE_CAPTURE);
  g_signal_connect (controller, "event", G_CALLBACK (on_event), NULL);
  gtk_widget_add_controller (widget, controller);
  g_object_set_data (G_OBJECT (widget), "lw-click-guard", controller);
  return TRUE;
}

/* For every window and popover of the process. */
void
lw_click_guard_install (void)
{
  gpointer widget_class = g_type_class_ref (GTK_TYPE_WIDGET);

  g_signal_add_emission_hook (g_signal_lookup ("realize", GTK_TYPE_WIDGET), 0, on_realize, NULL,
                              NULL);
  g_type_class_unref (widget_class);
}
