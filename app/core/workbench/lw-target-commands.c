/* Choosing what to debug. */

#include <glib/gi18n.h>

#include "core/base/lw-words.h"
#include "core/inferior/lw-snapshot.h"
#include "core/system/lw-core-file.h"
#include "core/workbench/lw-workbench-private.h"
#include "core/workbench/lw-workbench-via.h"

static gboolean
attach (LwWorkbench *workbench, const char *argument, GError **error)
{
  g_autoptr (LwTarget) target = NULL;
  gint64 pid;

  if (!g_ascii_string_to_signed (argument, 10, 1, G_MAXINT, &pid, NULL))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” is not a process ID."), argument);
  target = lw_target_new_for_process (lw_workbench_get_machine (workbench), (int) pid);
  lw_inferior_open (lw_workbench_get_inferior (workbench), target);
  return TRUE;
}

static gboolean
is_attached (LwWorkbench *workbench)
{
  return lw_inferior_get_backend (lw_workbench_get_inferior (workbench)) != NULL &&
         lw_session_get_target (workbench->session)->kind == LW_TARGET_PROCESS;
}

static gboolean
detach (LwWorkbench *workbench, const char *argument, GError **error)
{
  lw_inferior_stop (lw_workbench_get_inferior (workbench));
  return TRUE;
}

/* "HOST:PORT [COMMAND]". A program that is open serves as the local copy. */
static gboolean
connect_to_server (LwWorkbench *workbench, const char *argument, GError **error)
{
  LwSession *session = workbench->session;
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
connect_through (LwWorkbench *workbench, const char *text, GError **error)
{
  g_autofree char *command = lw_bytes_from_text (text);

  if (*command == '\0')
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“via” takes a command, such as “ssh gpu7”."));
  lw_workbench_connect (workbench, command, NULL);
  return TRUE;
}

static LwVias *
get_vias (LwWorkbench *workbench)
{
  return lw_inferior_get_vias (lw_workbench_get_inferior (workbench));
}

static gboolean
is_connected (LwWorkbench *workbench)
{
  return lw_vias_is_in_use (get_vias (workbench));
}

/* What is open stays, and connects again when it is started. */
static gboolean
disconnect (LwWorkbench *workbench, const char *argument, GError **error)
{
  const LwTarget *target = lw_session_get_target (workbench->session);

  lw_workspace_cancel_build (workbench->workspace);
  lw_vias_choose (get_vias (workbench), NULL);
  if (target == NULL || target->machine != NULL)
    lw_inferior_stop (lw_workbench_get_inferior (workbench));
  lw_vias_disconnect (get_vias (workbench), TRUE);
  lw_log_add (lw_session_get_log (workbench->session), LW_LOG_INFO, _ ("Disconnected."));
  return TRUE;
}

static gboolean
save_snapshot (LwWorkbench *workbench, const char *path, GError **error)
{
  return lw_snapshot_save (lw_workbench_get_inferior (workbench), path, error);
}

static gboolean
can_save_snapshot (LwWorkbench *workbench)
{
  return lw_snapshot_is_possible (lw_workbench_get_inferior (workbench));
}

static gboolean
open_path (LwWorkbench *workbench, const char *text, GError **error)
{
  g_autofree char *path = lw_bytes_from_text (text);

  if (*path == '\0')
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“open” takes a program, a dump or a project."));
  lw_workbench_open_path (workbench, path, NULL);
  return TRUE;
}

static gboolean
has_dump (LwWorkbench *workbench)
{
  const LwTarget *target = lw_session_get_target (workbench->session);

  return target != NULL && target->kind == LW_TARGET_DUMP;
}

/* A host core file, a GPU dump or the program, beside what is open. */
static gboolean
add_dump (LwWorkbench *workbench, const char *text, GError **error)
{
  const LwTarget *open = lw_session_get_target (workbench->session);
  g_autofree char *written = lw_bytes_from_text (text);
  g_autofree char *path = lw_machine_resolve_path (open->machine, written);
  g_autoptr (LwTarget) added = lw_target_new_for_file (path);
  char *files[] = { open->path, added->path, NULL, NULL, NULL };
  guint count = 2;

  if (added->kind != LW_TARGET_DUMP && open->core == NULL)
    return lw_fail (error, LW_ERROR_FAILED, _ ("“%s” is not a host core file."), added->path);
  if (open->core != NULL && !lw_is_host_core (added->path))
    {
      files[count++] = open->core;
      files[count] = added->kind == LW_TARGET_DUMP ? open->core_program : NULL;
    }
  lw_workbench_open_path (workbench, files[0], files + 1);
  return TRUE;
}

const LwCommand lw_target_commands[] = {
  { "open", open_path, .takes_argument = TRUE },
  { "add-dump", add_dump, has_dump, .takes_argument = TRUE },
  { "attach", attach, .takes_argument = TRUE },
  { "remote", connect_to_server, .takes_argument = TRUE },
  { "via", connect_through, .takes_argument = TRUE },
  { "disconnect", disconnect, is_connected },
  { "detach", detach, is_attached },
  { "snapshot", save_snapshot, can_save_snapshot, .takes_argument = TRUE },
  { NULL },
};
