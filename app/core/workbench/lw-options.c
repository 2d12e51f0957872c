#include "core/workbench/lw-options.h"

#include <glib/gi18n.h>

#include "core/base/lw-error.h"
#include "core/base/lw-rank-list.h"

typedef struct
{
  GOptionContext *context;
  GStrvBuilder *paths;
  gboolean is_report;
} Parsing;

void
lw_options_clear (LwOptions *self)
{
  g_strfreev (self->cores);
  g_free (self->attach);
  g_free (self->remote);
  g_free (self->debugger);
  g_strfreev (self->source_dirs);
  g_free (self->script);
  g_strfreev (self->reports);
  g_free (self->html);
  g_free (self->capture);
  g_free (self->via);
  g_free (self->launcher);
  g_free (self->ranks);
  g_strfreev (self->command);
}

/* If not, the run starts from defaults, saves nothing and asks no questions. */
gboolean
lw_options_are_interactive (const LwOptions *self)
{
  return self->reports == NULL && self->capture == NULL &&
         (self->script == NULL || self->interactive);
}

static gboolean
check (const LwOptions *self, GError **error)
{
  int targets = (self->cores != NULL) + (self->attach != NULL) + (self->remote != NULL) +
                self->demo + (self->reports != NULL);

  if (targets > 1 || (self->command != NULL && self->demo))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("Specify only one thing to debug."));
  if (targets > 0 && self->command != NULL && self->command[1] != NULL)
    return lw_fail (error, LW_ERROR_SYNTAX,
                    _ ("The argument “%s” cannot be passed: Lanewise does not start this program."),
                    self->command[1]);
  if (self->reports != NULL && self->reports[0] == NULL)
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("--report requires a dump or a folder."));
  if (self->json && self->reports == NULL)
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("--json requires --report."));
  if (self->html != NULL && self->reports == NULL)
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("--html requires --report."));
  if (self->capture != NULL && (targets > 0 || self->command == NULL))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("--capture requires a command to run."));
  if (self->hang_after != 0 && self->capture == NULL)
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("--hang-after requires --capture."));
  if (!(self->hang_after >= 0))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("--hang-after requires a number of seconds."));
  if (self->launcher != NULL && (targets > 0 || self->capture != NULL))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("--launcher requires a program to debug."));
  if (self->ranks != NULL && self->launcher == NULL)
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("--ranks requires --launcher."));
  if (self->ranks != NULL && !lw_rank_list_check (self->ranks, error))
    return FALSE;

  if (self->via != NULL && (self->capture != NULL || self->demo || self->check_setup))
    return lw_fail (error, LW_ERROR_SYNTAX,
                    _ ("--via cannot be used with --capture, --demo or --check-setup. Run "
                       "lanewise-cli on that machine."));

  for (guint i = 0; self->source_dirs != NULL && self->source_dirs[i] != NULL; i++)
    if (self->via == NULL && !g_file_test (self->source_dirs[i], G_FILE_TEST_IS_DIR))
      return lw_fail (error, LW_ERROR_FAILED, _ ("The source folder “%s” does not exist."),
                      self->source_dirs[i]);
  return TRUE;
}

/* A report starts no program, so each word that is not an option is one of its paths. */
static gboolean
on_report (const char *option, const char *path, gpointer data, GError **error)
{
  Parsing *parsing = data;

  parsing->is_report = TRUE;
  g_option_context_set_strict_posix (parsing->context, FALSE);
  if (path != NULL)
    g_strv_builder_add (parsing->paths, path);
  return TRUE;
}

gboolean
lw_options_parse (LwOptions *self, char **argv, GError **error)
{
  const GOptionEntry entries[] = {
    { "core", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->cores,
      N_ ("Open a GPU dump, a host core file or a folder of dumps; repeat it for more"),
      N_ ("FILE") },
    { "attach", 0, 0, G_OPTION_ARG_STRING, &self->attach, N_ ("Attach to a running process"),
      N_ ("PID") },
    { "remote", 0, 0, G_OPTION_ARG_STRING, &self->remote, N_ ("Connect to cuda-gdbserver"),
      N_ ("HOST:PORT") },
    { "via", 0, 0, G_OPTION_ARG_FILENAME, &self->via,
      N_ ("Debug behind this command, such as “ssh gpu7”"), N_ ("COMMAND") },
    { "launcher", 0, 0, G_OPTION_ARG_FILENAME, &self->launcher,
      N_ ("Start the program’s ranks with this command, such as “mpirun -n 4”"), N_ ("COMMAND") },
    { "ranks", 0, 0, G_OPTION_ARG_STRING, &self->ranks,
      N_ ("With --launcher: debug only these ranks, such as 0,2-5"), N_ ("LIST") },
    { "demo", 0, 0, G_OPTION_ARG_NONE, &self->demo, N_ ("Debug the bundled example"), NULL },
    { "debugger", 0, 0, G_OPTION_ARG_FILENAME, &self->debugger, N_ ("Use this cuda-gdb or gdb"),
      N_ ("PATH") },
    { "source-dir", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->source_dirs,
      N_ ("Also look for source files here"), N_ ("DIR") },
    { "script", 0, 0, G_OPTION_ARG_FILENAME, &self->script,
      N_ ("Perform the actions in FILE (- for standard input), then exit"), N_ ("FILE") },
    { "interactive", 0, 0, G_OPTION_ARG_NONE, &self->interactive,
      N_ ("With --script: ask questions and save state, as in normal use"), NULL },
    { "report", 0, G_OPTION_FLAG_FILENAME | G_OPTION_FLAG_OPTIONAL_ARG, G_OPTION_ARG_CALLBACK,
      on_report, N_ ("Explain GPU core dumps, or a folder of them, without a window"),
      N_ ("PATH…") },
    { "json", 0, 0, G_OPTION_ARG_NONE, &self->json, N_ ("Write the report as JSON"), NULL },
    { "html", 0, 0, G_OPTION_ARG_FILENAME, &self->html, N_ ("Write the report as a web page"),
      N_ ("FILE") },
    { "capture", 0, 0, G_OPTION_ARG_FILENAME, &self->capture,
      N_ ("Run a command with no debugger, and keep the evidence of a crash or hang"),
      N_ ("FOLDER") },
    { "hang-after", 0, 0, G_OPTION_ARG_DOUBLE, &self->hang_after,
      N_ ("With --capture: take this long without progress for a hang"), N_ ("SECONDS") },
    { "check-setup", 0, 0, G_OPTION_ARG_NONE, &self->check_setup,
      N_ ("Report on the debugger, the toolkit and the GPU, without a window"), NULL },
    { "version", 0, 0, G_OPTION_ARG_NONE, &self->version, N_ ("Print the version"), NULL },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) context = g_option_context_new (_ ("[PROGRAM [ARG…]]"));
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();
  g_auto (GStrv) words = g_strdupv (argv);
  Parsing parsing = { context, paths };
  char **rest;

  g_option_context_set_summary (context, _ ("A debugger for CUDA. Options end at PROGRAM, which "
                                            "may also be a dump, a project or a folder."));
  g_option_context_set_main_group (context, g_option_group_new (NULL, NULL, NULL, &parsing, NULL));
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  g_option_context_set_strict_posix (context, TRUE);
  if (!g_option_context_parse_strv (context, &words, error))
    return FALSE;

  rest = words + 1 + (g_strcmp0 (words[1], "--") == 0);
  if (!parsing.is_report)
    self->command = *rest != NULL ? g_strdupv (rest) : NULL;
  else
    {
      for (; *rest != NULL; rest++)
        if (!g_str_equal (*rest, "--"))
          g_strv_builder_add (paths, *rest);
      self->reports = g_strv_builder_end (paths);
    }
  return check (self, error);
}
