/* A small window from which the file named on the command line is dragged, as from a file
 * manager. */
#include <gtk/gtk.h>

int
main (int argc, char **argv)
{
  g_autoptr (GFile) file = g_file_new_for_commandline_arg (argv[1]);
  g_autoptr (GdkContentProvider) content = NULL;
  GtkDragSource *source;
  GtkWidget *window;
  GtkWidget *label;

  gtk_init ();
  content = gdk_content_provider_new_typed (G_TYPE_FILE, file);
  source = g_object_new (GTK_TYPE_DRAG_SOURCE, "content", content, NULL);
  label = gtk_label_new ("file");
  gtk_widget_add_controller (label, GTK_EVENT_CONTROLLER (source));
  window = g_object_new (GTK_TYPE_WINDOW, "title", "Files", "child", label, "decorated", FALSE,
                         "default-width", 100, "default-height", 100, NULL);
  gtk_window_present (GTK_WINDOW (window));
  for (;;)
    g_main_context_iteration (NULL, TRUE);
}
