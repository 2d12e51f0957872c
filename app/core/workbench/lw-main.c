#include "core/workbench/lw-main-private.h"

#include <glib-unix.h>
#include <glib/gi18n.h>
#include <locale.h>

#include "core/base/lw-exec-wrapper.h"
#include "core/base/lw-file.h"
#include "core/capture/lw-monitor.h"
#include "core/capture/lw-supervisor.h"
#include "core/workbench/lw-script.h"
#include "core/workbench/lw-settings.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

/* GLib abandons its first table of quarks on purpose. To suppress that by name would need exact
 * stacks, which make GTK seven times slower. So what libraries allocate as they load is exempt. */
__attribute__ ((used, section (".preinit_array"))) static void (*exempt) (void) = __lsan_disable;

__attribute__ ((constructor (101))) static void
end_exemption (void)
{
  __lsan_enable ();
}
#endif

/* A program in a build tree, or in a prefix that was moved, has its catalogues beside it. */
static char *
find_catalogues (void)
{
  const char *const places[] = { "../po", "../share/locale" };

  for (guint i = 0; i < G_N_ELEMENTS (places); i++)
    for (const char *const *language = g_get_language_names (); *language != NULL; language++)
      {
        g_autofree char *folder = lw_file_beside_program (places[i]);
        g_autofree char *catalogue =
            g_build_filename (folder, *language, "LC_MESSAGES", GETTEXT_PACKAGE ".mo", NULL);

        if (g_file_test (catalogue, G_FILE_TEST_EXISTS))
          return g_steal_pointer (&folder);
      }
  return g_strdup (LOCALEDIR);
}

static void
remove_source (gpointer id)
{
  g_source_remove (*(guint *) id);
}

/* Under nohup, a hangup stays ignored. */
GArray *
lw_main_watch_end_signals (GSourceFunc func, gpointer data)
{
  static const int numbers[] = { SIGINT, SIGTERM, SIGHUP };
  GArray *sources = g_array_new (FALSE, FALSE, sizeof (guint));
  struct sigaction hangup;

  g_array_set_clear_func (sources, remove_source);
  sigaction (SIGHUP, NULL, &hangup);
  for (guint i = 0; i < G_N_ELEMENTS (numbers); i++)
    if (numbers[i] != SIGHUP || hangup.sa_handler != SIG_IGN)
      g_array_append_vals (sources, &(guint){ g_unix_signal_add (numbers[i], func, data) }, 1);
  return sources;
}

static void
do_nothing (int signal_number)
{
}

static int
fail (const GError *error)
{
  g_printerr ("lanewise: %s\n", error->message);
  return EXIT_FAILURE;
}

static int
run_workbench (const LwOptions *options, GSettings *settings, LwMainFunc run)
{
  g_autoptr (LwWorkbench) workbench = NULL;
  g_autoptr (GInputStream) script = NULL;
  g_autoptr (GError) error = NULL;
  int status = EXIT_SUCCESS;

  if (options->script != NULL && (script = lw_script_open (options->script, &error)) == NULL)
    return fail (error);

  workbench = lw_workbench_new (options, settings);
  return run (workbench, options, script, &status, &error) ? status : fail (error);
}

int
lw_main (int argc, char **argv, const char *name, LwMainFunc run)
{
  g_auto (LwOptions) options = { 0 };
  g_autoptr (GSettings) settings = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *catalogues = NULL;

  if (argc == 2 && g_str_equal (argv[1], LW_EXEC_WRAPPER_OPTION))
    return lw_exec_wrapper_main ();

  catalogues = find_catalogues ();
  (void) setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, catalogues);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
  g_set_prgname (name);
  g_set_application_name ("Lanewise");

  if (argc == 5 && g_str_equal (argv[1], LW_MONITOR_OPTION))
    return lw_monitor_main (FALSE, argv[2], argv[3], argv[4]);
  if (argc == 5 && g_str_equal (argv[1], LW_FIRST_MONITOR_OPTION))
    return lw_monitor_main (TRUE, argv[2], argv[3], argv[4]);

  if (!lw_options_parse (&options, argv, &error))
    return fail (error);
  if (options.version)
    {
      g_print ("Lanewise %s\n", VERSION);
      return EXIT_SUCCESS;
    }

  /* A write past the limit on file size then fails like one to a full disk. Unlike SIG_IGN, a
   * handler does not pass to the programs that we start. */
  (void) signal (SIGXFSZ, do_nothing);
  if (options.capture != NULL)
    return lw_supervisor_main (options.capture, options.hang_after, options.command);

  settings = lw_settings_new (!lw_options_are_interactive (&options));
  if (settings == NULL)
    {
      g_printerr (_ ("lanewise: The settings schema %s is not installed.\n"), APP_ID);
      return EXIT_FAILURE;
    }

  if (options.check_setup)
    return lw_setup_main (&options, settings);
  return options.reports != NULL ? lw_report_main (&options, settings)
                                 : run_workbench (&options, settings, run);
}
