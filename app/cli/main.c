#include <glib/gi18n.h>

#include "cli/lw-headless.h"
#include "core/workbench/lw-main.h"

typedef struct
{
  gboolean is_over;
  int status;
} Outcome;

static void
on_script_done (int exit_status, gpointer data)
{
  Outcome *outcome = data;

  if (!outcome->is_over)
    *outcome = (Outcome){ TRUE, exit_status };
}

static gboolean
on_end_signal (gpointer outcome)
{
  g_printerr (_ ("lanewise: Interrupted.\n"));
  on_script_done (EXIT_FAILURE, outcome);
  return G_SOURCE_CONTINUE;
}

static gboolean
run (LwWorkbench *workbench,
     const LwOptions *options,
     GInputStream *script,
     int *status,
     GError **error)
{
  g_autoptr (LwHeadless) frontend = NULL;
  g_autoptr (GArray) signal_sources = NULL;
  Outcome outcome = { 0 };

  if (script == NULL)
    return lw_fail (error, LW_ERROR_SYNTAX,
                    _ ("lanewise-cli has no window. Use --script, --report or --check-setup."));
  if (options->interactive)
    return lw_fail (error, LW_ERROR_SYNTAX,
                    _ ("lanewise-cli cannot ask questions, so it does not support --interactive."));

  frontend = lw_headless_new (workbench, error);
  if (frontend == NULL)
    return FALSE;

  signal_sources = lw_main_watch_end_signals (on_end_signal, &outcome);
  lw_script_start (LW_SCRIPT (g_object_ref (frontend)), workbench, script, options->script,
                   on_script_done, &outcome);
  lw_workbench_open_options (workbench, options);
  while (!outcome.is_over)
    g_main_context_iteration (NULL, TRUE);

  lw_headless_close (frontend);
  lw_workbench_finish (workbench);
  *status = outcome.status;
  return TRUE;
}

int
main (int argc, char **argv)
{
  return lw_main (argc, argv, "lanewise-cli", run);
}
