/* Opening, making and closing projects, and the start page. */

#include <glib/gi18n.h>

#include "core/base/lw-words.h"
#include "core/project/lw-recent.h"
#include "core/project/lw-template.h"
#include "shell/features/lw-features.h"
#include "shell/project/lw-new-project-dialog.h"
#include "shell/project/lw-questions.h"
#include "shell/project/lw-window-state.h"
#include "shell/window/lw-start-page.h"
#include "shell/window/lw-unsaved.h"

typedef struct
{
  LwWindow *window;
  char *path;
  GStrv arguments;
} Opening;

static void
note_worst (LwLogLevel *worst, const LwLogEntry *entry)
{
  *worst = MAX (*worst, entry->level);
}

/* With no program to ask yet, a likely file gives somewhere to click a breakpoint, and else
 * the list of files does. */
static void
show_some_source (LwWindow *window, LwProject *project)
{
  static const char *const names[] = { LW_TEMPLATE_SOURCE, "src/main.cu", "kernel.cu", "main.cpp",
                                       "src/main.cpp" };
  LwDocuments *documents = lw_window_get_documents (window);

  for (guint i = 0; i < G_N_ELEMENTS (names) && lw_documents_get_active (documents) == NULL; i++)
    {
      g_autofree char *path = g_build_filename (lw_project_get_base (project), names[i], NULL);

      if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
        lw_documents_open (documents, path, 0);
    }
  if (lw_documents_get_active (documents) == NULL && !lw_window_is_scripted (window))
    lw_window_show_panel (window, "files");
}

static void
report_failure (LwWindow *window, const char *path, const GError *error)
{
  LwSession *session = lw_window_get_session (window);
  g_autoptr (LwProject) project = lw_project_new (path, lw_session_get_log (session));
  const char *file = lw_project_get_file (project);

  if (lw_window_is_scripted (window))
    {
      lw_session_report_problem (session, "%s", error->message);
      return;
    }

  lw_log_add (lw_session_get_log (session), LW_LOG_ERROR, "%s", error->message);
  if (g_error_matches (error, LW_ERROR, LW_ERROR_SYNTAX) &&
      g_str_has_suffix (file, "/" LW_PROJECT_FILE_NAME) && !lw_project_is_imported (project))
    lw_ask_about_damage (window, file, error->message, lw_open_path);
  else
    lw_tell_open_failed (window, error->message);
}

static void
open_path (LwWindow *window, const char *path, char **arguments)
{
  LwWorkspace *workspace = lw_window_get_workspace (window);
  LwSession *session = lw_window_get_session (window);
  LwLogLevel worst = LW_LOG_INFO;
  gulong listener = g_signal_connect_swapped (lw_session_get_log (session), "added",
                                              G_CALLBACK (note_worst), &worst);
  g_autoptr (GError) error = NULL;
  LwProject *project;

  lw_workspace_open (workspace, path, arguments, &error);
  g_signal_handler_disconnect (lw_session_get_log (session), listener);
  project = lw_workspace_get_project (workspace);
  if (error != NULL)
    report_failure (window, path, error);
  if (error != NULL || project == NULL)
    return;

  if (lw_project_get_file (project) != NULL && lw_session_get_state (session) != LW_STATE_RUNNING)
    show_some_source (window, project);
  /* A file that was set aside is news at any time; what an import left out, only the first. */
  if (!lw_window_is_scripted (window) &&
      (worst == LW_LOG_ERROR ||
       (worst == LW_LOG_WARNING &&
        lw_member_get (lw_project_state_get_root (lw_project_get_state (project)), "layout") ==
            NULL)))
    lw_window_show_panel (window, "output");

  if (lw_project_get_selected (project) != NULL)
    return;
  if (lw_window_is_scripted (window))
    lw_session_report_problem (
        session, _ ("“%s” has no configuration: no %s, and nothing usable in .vscode/launch.json."),
        lw_project_get_path (project), LW_PROJECT_FILE_NAME);
  else
    {
      gtk_window_present (GTK_WINDOW (window));
      lw_commands_run (window, "configurations", NULL, NULL);
    }
}

static void
open_if_settled (gboolean is_settled, gpointer data)
{
  Opening *opening = data;

  if (is_settled)
    open_path (opening->window, opening->path, opening->arguments);
  g_strfreev (opening->arguments);
  g_free (opening->path);
  g_free (opening);
}

/* With NULL for @arguments, a program gets those that it had last time. Unsaved edits are settled
 * first, as they decide which lines the old project's breakpoints are saved with. */
void
lw_open_path (LwWindow *window, const char *path, char **arguments)
{
  Opening *opening = g_new (Opening, 1);

  *opening = (Opening){ window, g_strdup (path), g_strdupv (arguments) };
  lw_unsaved_confirm (window, open_if_settled, opening);
}

/* What is not a dump is refused as one, instead of being taken for a program. */
void
lw_open_dump (LwWindow *window, const char *path)
{
  g_autoptr (LwTarget) dump = lw_target_new (LW_TARGET_DUMP, path);
  g_autoptr (GError) error = NULL;

  if (lw_target_check (dump, &error))
    lw_open_path (window, dump->path, NULL);
  else if (lw_workspace_get_project (lw_window_get_workspace (window)) != NULL)
    report_failure (window, path, error);
  else
    lw_inferior_open (lw_window_get_inferior (window), dump);
}

static gboolean
create_project (LwWindow *window, const char *path, GError **error)
{
  LwWorkspace *workspace = lw_window_get_workspace (window);
  g_autofree char *folder = g_canonicalize_filename (path, NULL);
  LwProject *project;

  if (!lw_template_write (folder, lw_session_get_log (lw_window_get_session (window)), error) ||
      !lw_workspace_open (workspace, folder, NULL, error))
    return FALSE;

  /* These commands are Lanewise's own. */
  project = lw_workspace_get_project (workspace);
  lw_project_approve_new (project, NULL);
  show_some_source (window, project);
  return TRUE;
}

static void
ask_if_settled (gboolean is_settled, gpointer window)
{
  if (is_settled)
    lw_new_project_dialog_show (window, create_project);
}

static gboolean
ask_for_project (LwWindow *window, const char *argument, GError **error)
{
  lw_unsaved_confirm (window, ask_if_settled, window);
  return TRUE;
}

static void
close_if_settled (gboolean is_settled, gpointer window)
{
  if (!is_settled)
    return;
  lw_workspace_close (lw_window_get_workspace (window));
  lw_window_show_start_page (window);
}

static gboolean
close_project (LwWindow *window, const char *argument, GError **error)
{
  lw_unsaved_confirm (window, close_if_settled, window);
  return TRUE;
}

static void
update_recent (LwWindow *window)
{
  g_auto (GStrv) paths = lw_recent_list (lw_session_get_log (lw_window_get_session (window)));
  GMenu *menu = lw_commands_get_menu (window, "file-recent");

  g_menu_remove_all (menu);
  for (guint i = 0; paths[i] != NULL; i++)
    {
      g_autofree char *label = lw_start_page_shorten (paths[i]);
      g_autofree char *target = lw_bytes_to_text (paths[i]);

      lw_commands_append_choice (menu, label, "win.open", target);
    }
  lw_start_page_set_recent (LW_START_PAGE (lw_window_get_start_page (window)), paths);
}

static void
on_entered (LwWindow *window, LwWorkspace *workspace)
{
  LwProject *project = lw_workspace_get_project (workspace);

  lw_commands_set_enabled (window, "close-project", project != NULL);
  if (project != NULL)
    lw_window_leave_start_page (window);
  if (!lw_window_is_scripted (window))
    update_recent (window);
}

void
lw_project_feature_add (LwWindow *window)
{
  static const LwCommand commands[] = {
    { "new-project", create_project, .takes_argument = TRUE },
    { "new-cuda-project", ask_for_project, NULL, N_ ("_New CUDA Project…"), "file-new",
      "<Control><Shift>n" },
    { "close-project", close_project, NULL, N_ ("Close Pro_ject"), "file-close" },
  };
  LwWorkspace *workspace = lw_window_get_workspace (window);

  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
  if (!lw_window_is_scripted (window))
    lw_window_state_attach (window, workspace);
  g_signal_connect_object (workspace, "entered", G_CALLBACK (on_entered), window,
                           G_CONNECT_SWAPPED);
  on_entered (window, workspace);
}
