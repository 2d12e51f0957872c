/* The least that a libadwaita program can show, at the size of Lanewise's window. With GREETING, it
 * also has an icon and two lines of text. */
#include <adwaita.h>

static void
activate (GtkApplication *application)
{
  GtkWidget *content = NULL;

#ifdef GREETING
  content = g_object_new (ADW_TYPE_STATUS_PAGE, "icon-name", "folder-symbolic", "title", "Hello",
                          "description", "A line of text", NULL);
#endif
  gtk_window_present (g_object_new (ADW_TYPE_APPLICATION_WINDOW, "application", application,
                                    "default-width", 1600, "default-height", 1000, "content",
                                    content, NULL));
}

int
main (void)
{
  g_autoptr (AdwApplication) application = adw_application_new (NULL, G_APPLICATION_NON_UNIQUE);

  g_signal_connect (application, "activate", G_CALLBACK (activate), NULL);
  return g_application_run (G_APPLICATION (application), 0, NULL);
}
