#include "shell/lw-application.h"

#include <glib/gi18n.h>

#include "shell/features/lw-features.h"
#include "shell/lw-click-guard.h"
#include "shell/lw-window-script.h"

#define RESOURCE_PATH "/org/lanewise/Lanewise/"

struct _LwApplication
{
  AdwApplication parent_instance;

  const LwOptions *options;
  LwWorkbench *workbench;
  GInputStream *script;
  int exit_status;
};

G_DEFINE_FINAL_TYPE (LwApplication, lw_application, ADW_TYPE_APPLICATION)

/* Each folder of widgets has its own style sheet. They are joined so that they share named
 * colours. */
static void
load_styles (void)
{
  g_auto (GStrv) names =
      g_resources_enumerate_children (RESOURCE_PATH "styles", G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
  g_autoptr (GString) imports = g_string_new (NULL);
  g_autoptr (GtkCssProvider) provider = gtk_css_provider_new ();

  for (guint i = 0; names[i] != NULL; i++)
    g_string_append_printf (imports, "@import url(\"resource://" RESOURCE_PATH "styles/%s\");",
                            names[i]);
  /* Without a compositor, as over ssh -X or VNC, a shadow is drawn as a black frame. */
  if (!gdk_display_is_composited (gdk_display_get_default ()))
    g_string_append (
        imports,
        "popover { padding: 0; } popover > contents, tooltip { box-shadow: none; border-radius: 0;"
        "  border: 1px solid mix(@popover_bg_color, @popover_fg_color, 0.3); }");
  gtk_css_provider_load_from_data (provider, imports->str, -1);
  gtk_style_context_add_provider_for_display (gdk_display_get_default (),
                                              GTK_STYLE_PROVIDER (provider),
                                              GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
}

static void
lw_application_startup (GApplication *application)
{
  G_APPLICATION_CLASS (lw_application_parent_class)->startup (application);

  gtk_source_init ();
  load_styles ();
  lw_click_guard_install ();
  /* A value that fades in is a value that is late. */
  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", FALSE, NULL);
  /* A heading would turn blue whenever its dock gets the keyboard. */
  g_object_set (gtk_settings_get_default (), "gtk-label-select-on-focus", FALSE, NULL);
}

static gboolean
close_windows (gpointer application)
{
  for (GList *windows; (windows = gtk_application_get_windows (application)) != NULL;)
    gtk_window_destroy (windows->data);
  return G_SOURCE_CONTINUE;
}

static void
on_script_done (int exit_status, gpointer data)
{
  LwApplication *self = data;

  self->exit_status = exit_status;
  close_windows (self);
}

static void
lw_application_activate (GApplication *application)
{
  LwApplication *self = LW_APPLICATION (application);
  const LwOptions *options = self->options;
  LwWindow *window = lw_window_new (GTK_APPLICATION (self), self->workbench);

  lw_features_add_all (window);
  lw_window_complete (window);
  if (self->script != NULL)
    lw_script_start (lw_window_script_new (window), self->workbench, self->script, options->script,
                     on_script_done, self);

  lw_workbench_open_options (self->workbench, options);
  /* If opening had a question, the window is up already, and must stay under that. */
  if (!gtk_widget_get_visible (GTK_WIDGET (window)))
    gtk_window_present (GTK_WINDOW (window));
}

gboolean
lw_application_run (LwWorkbench *workbench,
                    const LwOptions *options,
                    GInputStream *script,
                    int *status,
                    GError **error)
{
  g_autoptr (LwApplication) self = NULL;
  g_autoptr (GArray) signal_sources = NULL;

  if (!gtk_init_check ())
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("Cannot open a display. Without one, use lanewise-cli or xvfb-run."));

  self = g_object_new (LW_TYPE_APPLICATION, "application-id", APP_ID, "flags",
                       G_APPLICATION_NON_UNIQUE, NULL);
  self->options = options;
  self->workbench = workbench;
  self->script = script;

  /* Closing the windows saves the state and the drafts. */
  signal_sources = lw_main_watch_end_signals (close_windows, self);
  g_application_run (G_APPLICATION (self), 0, NULL);
  lw_workbench_finish (workbench);
  *status = self->exit_status;
  return TRUE;
}

static void
lw_application_class_init (LwApplicationClass *klass)
{
  G_APPLICATION_CLASS (klass)->startup = lw_application_startup;
  G_APPLICATION_CLASS (klass)->activate = lw_application_activate;
}

static void
lw_application_init (LwApplication *self)
{
}
