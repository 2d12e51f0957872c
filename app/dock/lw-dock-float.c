/* Floating windows. They are not the application's, so they neither outlive the main window nor
 * are taken for it. They borrow its actions and keys. */

#include "dock/lw-dock-private.h"

static void
add_shortcuts (GtkShortcutController *controller,
               GtkApplication *application,
               const char *detailed_action)
{
  g_auto (GStrv) accels = gtk_application_get_accels_for_action (application, detailed_action);
  g_autoptr (GVariant) target = NULL;
  g_autofree char *name = NULL;

  if (!g_action_parse_detailed_name (detailed_action, &name, &target, NULL))
    return;

  for (guint i = 0; accels[i] != NULL; i++)
    {
      GtkShortcut *shortcut = gtk_shortcut_new (gtk_shortcut_trigger_parse_string (accels[i]),
                                                gtk_named_action_new (name));

      gtk_shortcut_set_arguments (shortcut, target);
      gtk_shortcut_controller_add_shortcut (controller, shortcut);
    }
}

static void
borrow_commands (GtkWindow *window, GtkWindow *main_window)
{
  GtkApplication *application = gtk_window_get_application (main_window);
  g_auto (GStrv) actions = gtk_application_list_action_descriptions (application);
  GtkEventController *controller = gtk_shortcut_controller_new ();

  for (guint i = 0; actions[i] != NULL; i++)
    add_shortcuts (GTK_SHORTCUT_CONTROLLER (controller), application, actions[i]);
  gtk_event_controller_set_propagation_phase (controller, GTK_PHASE_CAPTURE);
  gtk_widget_add_controller (GTK_WIDGET (window), controller);
  gtk_widget_insert_action_group (GTK_WIDGET (window), "win", G_ACTION_GROUP (main_window));
  gtk_window_set_transient_for (window, main_window);
}

/* The window goes when its last page has, which a page may refuse. */
static gboolean
on_close_request (GtkWidget *window, LwDockArea *area)
{
  g_autoptr (GPtrArray) tabs =
      g_ptr_array_copy (area->tabs, (GCopyFunc) (GCallback) g_object_ref, NULL);

  for (guint i = 0; i < tabs->len; i++)
    {
      LwDockTab *tab = g_ptr_array_index (tabs, i);

      if (gtk_widget_is_ancestor (tab->page, window))
        lw_dock_area_close (area, tab->page);
    }
  return GDK_EVENT_STOP;
}

/* It appears at the next tidying. */
void
lw_dock_float_new (LwDockArea *area, GtkWidget *node, int width, int height)
{
  GtkWidget *window =
      g_object_new (GTK_TYPE_WINDOW, "child", lw_dock_site_new (area, node), "default-width", width,
                    "default-height", height, "handle-menubar-accel", FALSE, NULL);

  gtk_widget_add_css_class (window, "lanewise");
  g_signal_connect (window, "close-request", G_CALLBACK (on_close_request), area);
  g_ptr_array_add (area->floats, g_object_ref (window));
  lw_dock_area_queue_tidy (area);
}

/* Names the window after its first page, and shows it whenever the area is shown. */
void
lw_dock_float_update (GtkWindow *window, LwDockArea *area)
{
  gboolean is_shown = gtk_widget_get_mapped (GTK_WIDGET (area));
  GtkWidget *node = gtk_window_get_child (window);

  while (!LW_IS_DOCK_GROUP (node))
    node = gtk_widget_get_first_child (node);
  if (LW_DOCK_GROUP (node)->current != NULL)
    gtk_window_set_title (window, gtk_label_get_text (LW_DOCK_GROUP (node)->current->label));

  if (is_shown && gtk_window_get_transient_for (window) == NULL)
    borrow_commands (window, GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (area))));
  gtk_widget_set_visible (GTK_WIDGET (window), is_shown);
}

void
lw_dock_float_free (gpointer window)
{
  gtk_window_set_focus (window, NULL);
  gtk_widget_insert_action_group (window, "win", NULL);
  gtk_window_destroy (window);
  g_object_unref (window);
}
