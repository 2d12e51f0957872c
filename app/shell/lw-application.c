#include "shell/lw-application.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib-unix.h>
#include <glib/gi18n.h>

#include "shell/features/lw-features.h"
#include "shell/lw-click-guard.h"
#include "shell/lw-script.h"

#define RESOURCE_PATH "/org/lanewise/Lanewise/"

struct _LwApplication
{
  AdwApplication parent_instance;

  const LwOptions *options;
  LwSession *session;
  GInputStream *script;
  int exit_status;
};

G_DEFINE_FINAL_TYPE (LwApplication, lw_application, ADW_TYPE_APPLICATION)

/* Each folder of widgets has its own sheet. They are joined so that they share named colours. */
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
  LwWindow *window =
      lw_window_new (GTK_APPLICATION (self), self->session, lw_options_are_scripted (options));
  LwSession *session = lw_window_get_session (window);

  lw_features_add_all (window);
  lw_window_complete (window);
  lw_session_set_debugger (session, options->debugger);
  for (guint i = 0; options->source_dirs != NULL && options->source_dirs[i] != NULL; i++)
    lw_source_map_add_folder (lw_session_get_source_map (session), options->source_dirs[i]);
  if (self->script != NULL)
    lw_script_run (window, self->script, options->script, on_script_done, self);

  lw_features_open (window, options);
  /* If opening had a question, the window is up already, and must stay under that. */
  if (!gtk_widget_get_visible (GTK_WIDGET (window)))
    gtk_window_present (GTK_WINDOW (window));
}

static GInputStream *
open_script (const char *path)
{
  int fd = g_str_equal (path, "-") ? fcntl (STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                   : open (path, O_RDONLY | O_CLOEXEC);

  return fd >= 0 ? g_unix_input_stream_new (fd, TRUE) : NULL;
}

/* Closing the windows saves the state and the drafts. Under nohup, a hangup stays ignored. */
static GArray *
watch_end_signals (LwApplication *self)
{
  static const int numbers[] = { SIGINT, SIGTERM, SIGHUP };
  GArray *sources = g_array_new (FALSE, FALSE, sizeof (guint));
  struct sigaction hangup;

  sigaction (SIGHUP, NULL, &hangup);
  for (guint i = 0; i < G_N_ELEMENTS (numbers); i++)
    if (numbers[i] != SIGHUP || hangup.sa_handler != SIG_IGN)
      g_array_append_vals (sources, &(guint){ g_unix_signal_add (numbers[i], close_windows, self) },
                           1);
  return sources;
}

static void
do_nothing (int signal_number)
{
}

/* Every run is its own process, with its own debugger. Returns the exit status. */
int
lw_application_run (const LwOptions *options, GSettings *settings)
{
  g_autoptr (GInputStream) script = NULL;
  g_autoptr (LwSession) session = NULL;
  g_autoptr (LwApplication) self = NULL;
  g_autoptr (GArray) signal_sources = NULL;

  if (options->script != NULL && (script = open_script (options->script)) == NULL)
    {
      g_printerr (_ ("lanewise: Cannot read the script “%s”: %s.\n"), options->script,
                  g_strerror (errno));
      return EXIT_FAILURE;
    }
  if (!gtk_init_check ())
    {
      g_printerr (_ (
          "lanewise: Cannot open a display. Without one, use xvfb-run, or --report for a dump.\n"));
      return EXIT_FAILURE;
    }

  self = g_object_new (LW_TYPE_APPLICATION, "application-id", APP_ID, "flags",
                       G_APPLICATION_NON_UNIQUE, NULL);
  self->options = options;
  self->session = session = lw_session_new (settings);
  self->script = script;

  signal_sources = watch_end_signals (self);
  /* A write past the limit on file size then fails like one to a full disk. Unlike SIG_IGN, a
   * handler does not pass to the programs that we start. */
  (void) signal (SIGXFSZ, do_nothing);
  g_application_run (G_APPLICATION (self), 0, NULL);
  lw_session_wait_for_debuggers (session);
  for (guint i = 0; i < signal_sources->len; i++)
    g_source_remove (g_array_index (signal_sources, guint, i));
  return self->exit_status;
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
