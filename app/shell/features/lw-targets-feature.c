#include <glib/gi18n.h>

#include "core/inferior/lw-snapshot.h"
#include "shell/features/lw-features.h"
#include "shell/targets/lw-attach-dialog.h"
#include "shell/targets/lw-remote-dialog.h"

static gboolean
attach (LwWindow *window, const char *argument, GError **error)
{
  g_autoptr (LwTarget) target = NULL;
  gint64 pid;

  if (!g_ascii_string_to_signed (argument, 10, 1, G_MAXINT, &pid, NULL))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” is not a process ID."), argument);
  target = lw_target_new_for_process ((int) pid);
  lw_inferior_open (lw_window_get_inferior (window), target);
  return TRUE;
}

static gboolean
choose_process (LwWindow *window, const char *argument, GError **error)
{
  lw_attach_dialog_show (GTK_WINDOW (window), lw_window_get_session (window));
  return TRUE;
}

static gboolean
is_attached (LwInferior *inferior)
{
  return lw_inferior_get_backend (inferior) != NULL &&
         lw_inferior_get_target (inferior)->kind == LW_TARGET_PROCESS;
}

static gboolean
detach (LwWindow *window, const char *argument, GError **error)
{
  lw_inferior_stop (lw_window_get_inferior (window));
  return TRUE;
}

/* "HOST:PORT [COMMAND]". A program that is open serves as the local copy. */
static gboolean
connect_to_server (LwWindow *window, const char *argument, GError **error)
{
  LwSession *session = lw_window_get_session (window);
  const LwTarget *open = lw_session_get_target (session);
  gsize length = strcspn (argument, " ");
  g_autofree char *address = g_strndup (argument, length);
  g_autofree char *program =
      open != NULL && (open->kind == LW_TARGET_PROGRAM || open->kind == LW_TARGET_REMOTE)
          ? lw_target_dup_program (open)
          : NULL;
  g_autoptr (LwTarget) target = lw_target_new_remote (address, program);

  if (argument[length] != '\0')
    target->server_command = g_strdup (argument + length + 1);
  lw_inferior_open (lw_session_get_inferior (session), target);
  return TRUE;
}

static gboolean
choose_server (LwWindow *window, const char *argument, GError **error)
{
  lw_remote_dialog_show (GTK_WINDOW (window), lw_window_get_session (window));
  return TRUE;
}

static gboolean
save_snapshot (LwWindow *window, const char *path, GError **error)
{
  return lw_snapshot_save (lw_window_get_inferior (window), path, error);
}

static void
on_snapshot_chosen (LwWindow *window, const char *path)
{
  g_autoptr (GError) error = NULL;

  if (!save_snapshot (window, path, &error))
    lw_session_report_problem (lw_window_get_session (window), "%s", error->message);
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
lw_open_process (LwWindow *window, const LwOptions *options)
{
  LwSession *session = lw_window_get_session (window);
  g_autoptr (GError) error = NULL;

  if (options->remote != NULL)
    {
      g_autoptr (LwTarget) target = lw_target_new_remote (
          options->remote, options->command != NULL ? options->command[0] : NULL);

      lw_inferior_open (lw_session_get_inferior (session), target);
    }
  else if (!attach (window, options->attach, &error))
    lw_session_report_problem (session, "%s", error->message);
}

void
lw_targets_feature_add (LwWindow *window)
{
  static const LwCommand commands[] = {
    { "attach", attach, .takes_argument = TRUE },
    { "remote", connect_to_server, .takes_argument = TRUE },
    { "snapshot", save_snapshot, lw_snapshot_is_possible, .takes_argument = TRUE },
    { "attach-to-process", choose_process, NULL, N_ ("Attach to _Process…"), "debug-targets",
      "<Control><Alt>p" },
    { "connect-remote", choose_server, NULL, N_ ("Connect to Re_mote GPU…"), "debug-targets" },
    { "detach", detach, is_attached, N_ ("Detac_h"), "debug-targets" },
    { "save-snapshot", choose_snapshot, lw_snapshot_is_possible, N_ ("Sa_ve Snapshot…"),
      "debug-targets" },
  };

  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
}
