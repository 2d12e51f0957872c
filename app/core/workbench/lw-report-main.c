/* --report: the Diagnosis dock's model, with no window. */

#include <glib-unix.h>
#include <glib/gi18n.h>
#include <stdio.h>

#include "core/diagnosis/lw-diagnosis.h"
#include "core/session/lw-session.h"
#include "core/workbench/lw-main-private.h"

static gboolean
on_signal (gpointer is_interrupted)
{
  *(gboolean *) is_interrupted = TRUE;
  return G_SOURCE_CONTINUE;
}

/* FALSE if a signal came first. */
static gboolean
wait_for_report (LwSession *session, LwDiagnosis *diagnosis)
{
  gboolean is_interrupted = FALSE;
  guint sources[] = { g_unix_signal_add (SIGINT, on_signal, &is_interrupted),
                      g_unix_signal_add (SIGTERM, on_signal, &is_interrupted) };

  while (!is_interrupted && (lw_session_is_busy (session) || lw_model_is_busy (diagnosis)))
    g_main_context_iteration (NULL, TRUE);
  for (guint i = 0; i < G_N_ELEMENTS (sources); i++)
    g_source_remove (sources[i]);
  return !is_interrupted;
}

static char *
format_json (const LwReport *report)
{
  g_autoptr (JsonBuilder) builder = json_builder_begin_object (json_builder_new ());
  g_autoptr (JsonNode) root = NULL;
  g_autofree char *text = NULL;

  lw_report_describe (report, builder);
  root = json_builder_get_root (json_builder_end_object (builder));
  text = json_to_string (root, FALSE);
  return g_strconcat (text, "\n", NULL);
}

static int
write_report (const LwReport *report, gboolean as_json)
{
  g_autofree char *text = as_json ? format_json (report) : lw_report_to_text (report);

  /* Not g_print(), which would convert to the locale's encoding. */
  if (fputs (text, stdout) != EOF && fflush (stdout) == 0)
    return EXIT_SUCCESS;
  g_printerr (_ ("lanewise: Cannot write the report: %s.\n"), g_strerror (errno));
  return EXIT_FAILURE;
}

int
lw_report_main (const LwOptions *options, GSettings *settings)
{
  g_autoptr (LwSession) session = lw_session_new (settings);
  g_autoptr (LwDiagnosis) diagnosis = lw_diagnosis_new (lw_session_get_inferior (session));
  g_autoptr (LwTarget) target = lw_target_new (LW_TARGET_DUMP, options->reports[0]);
  int status = EXIT_FAILURE;

  lw_session_set_debugger (session, options->debugger);
  lw_model_hold (diagnosis);
  lw_inferior_open (lw_session_get_inferior (session), target);

  if (!wait_for_report (session, diagnosis))
    g_printerr (_ ("lanewise: Interrupted.\n"));
  else if (lw_session_get_state (session) != LW_STATE_STOPPED)
    g_printerr ("lanewise: %s\n", lw_inferior_get_message (lw_session_get_inferior (session)));
  else if (lw_session_get_view (session)->gpu_error != NULL)
    g_printerr ("lanewise: %s\n", lw_session_get_view (session)->gpu_error);
  else
    status = write_report (lw_diagnosis_get_report (diagnosis), options->json);

  lw_model_release (diagnosis);
  lw_session_close (session);
  lw_session_wait_for_debuggers (session);
  return status;
}
