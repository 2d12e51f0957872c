#include <glib/gi18n.h>

#include "core/inferior/lw-snapshot.h"
#include "core/workbench/lw-workbench-via.h"
#include "shell/features/lw-features.h"
#include "shell/targets/lw-attach-dialog.h"
#include "shell/targets/lw-inputs-dialog.h"
#include "shell/targets/lw-remote-dialog.h"
#include "shell/targets/lw-via-dialog.h"
#include "shell/targets/lw-via-question.h"

static LwMachine *
get_machine (LwWindow *window)
{
  return lw_workbench_get_machine (lw_window_get_workbench (window));
}

static void
attach (int pid, gpointer window)
{
  g_autoptr (LwTarget) target =
      pid != 0 ? lw_target_new_for_process (get_machine (window), pid) : NULL;

  if (target != NULL)
    lw_inferior_open (lw_window_get_inferior (window), target);
}

static gboolean
choose_process (LwWindow *window, const char *argument, GError **error)
{
  lw_attach_dialog_show (GTK_WINDOW (window), get_machine (window), attach, window);
  return TRUE;
}

static void
ask_inputs (LwWindow *window, JsonObject *inputs, LwDoneFunc done, gpointer data)
{
  LwProject *project = lw_workspace_get_project (lw_window_get_workspace (window));

  lw_inputs_dialog_show (GTK_WINDOW (window), inputs, lw_project_get_answers (project), done, data);
}

static gboolean
choose_server (LwWindow *window, const char *argument, GError **error)
{
  lw_remote_dialog_show (GTK_WINDOW (window), lw_window_get_session (window));
  return TRUE;
}

static gboolean
choose_command (LwWindow *window, const char *argument, GError **error)
{
  lw_via_dialog_show (GTK_WINDOW (window), lw_window_get_workbench (window));
  return TRUE;
}

static void
on_question (LwWindow *window, const char *text, gboolean is_secret, LwVia *via)
{
  lw_via_question_show (GTK_WINDOW (window), via, text, is_secret);
}

static void
on_via_added (LwWindow *window, LwVia *via)
{
  g_signal_connect_object (via, "question", G_CALLBACK (on_question), window, G_CONNECT_SWAPPED);
}

static void
on_snapshot_chosen (LwWindow *window, const char *path)
{
  g_autoptr (GError) error = NULL;

  if (!lw_snapshot_save (lw_window_get_inferior (window), path, &error))
    lw_session_report_problem (lw_window_get_session (window), "%s", error->message);
}

static gboolean
can_save_snapshot (LwWorkbench *workbench)
{
  return lw_snapshot_is_possible (lw_workbench_get_inferior (workbench));
}

static gboolean
choose_snapshot (LwWindow *window, const char *argument, GError **error)
{
  g_autofree char *program =
      lw_target_dup_name (lw_session_get_target (lw_window_get_session (window)));
  g_autofree char *name = g_strconcat (program, ".nvcudmp", NULL);

  gtk_file_chooser_set_current_name (lw_choose_file (window, GTK_FILE_CHOOSER_ACTION_SAVE,
                                                     _ ("Save Snapshot"), on_snapshot_chosen),
                                     name);
  return TRUE;
}

void
lw_targets_feature_add (LwWindow *window)
{
  static const LwWindowCommand commands[] = {
    { "start-without-debugging", NULL, NULL, N_ ("Start Without Debugging"), "debug-targets",
      "<Control>F5" },
    { "attach-to-process", choose_process, NULL, N_ ("Attach to _Process…"), "debug-targets",
      "<Control><Alt>p" },
    { "connect-remote", choose_server, NULL, N_ ("Connect to Re_mote GPU…"), "debug-targets" },
    { "connect-via", choose_command, NULL, N_ ("Debug Behind a Command…"), "debug-targets" },
    { "disconnect", NULL, NULL, N_ ("Disconnect"), "debug-targets" },
    { "detach", NULL, NULL, N_ ("Detac_h"), "debug-targets" },
    { "save-snapshot", choose_snapshot, can_save_snapshot, N_ ("Sa_ve Snapshot…"),
      "debug-targets" },
  };

  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
  g_signal_connect (window, "ask-inputs", G_CALLBACK (ask_inputs), NULL);
  if (lw_workbench_is_interactive (lw_window_get_workbench (window)))
    g_signal_connect_object (lw_inferior_get_vias (lw_window_get_inferior (window)), "added",
                             G_CALLBACK (on_via_added), window, G_CONNECT_SWAPPED);
}
