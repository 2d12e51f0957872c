/* Opening, making and closing projects, and the start page. */

#include <glib/gi18n.h>

#include "core/base/lw-words.h"
#include "core/project/lw-recent.h"
#include "shell/features/lw-features.h"
#include "shell/project/lw-new-project-dialog.h"
#include "shell/project/lw-window-state.h"
#include "shell/window/lw-start-page.h"
#include "shell/window/lw-unsaved.h"

static gboolean
create_project (LwWindow *window, const char *path, GError **error)
{
  g_autofree char *text = lw_bytes_to_text (path);

  return lw_workbench_run (lw_window_get_workbench (window), "new-project", text, error);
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
has_project (LwWorkbench *workbench)
{
  return lw_workspace_get_project (lw_workbench_get_workspace (workbench)) != NULL ||
         lw_workbench_has_dumps (workbench);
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

  if (project != NULL)
    lw_window_leave_start_page (window);
  if (lw_workbench_is_interactive (lw_window_get_workbench (window)))
    update_recent (window);
}

void
lw_project_feature_add (LwWindow *window)
{
  static const LwWindowCommand commands[] = {
    { "new-cuda-project", ask_for_project, NULL, N_ ("_New CUDA Project…"), "file-new",
      "<Control><Shift>n" },
    { "close-project", close_project, has_project, N_ ("Close Pro_ject"), "file-close" },
  };
  LwWorkspace *workspace = lw_window_get_workspace (window);

  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
  if (lw_workbench_is_interactive (lw_window_get_workbench (window)))
    lw_window_state_attach (window, workspace);
  g_signal_connect_object (workspace, "entered", G_CALLBACK (on_entered), window,
                           G_CONNECT_SWAPPED);
  on_entered (window, workspace);
}
