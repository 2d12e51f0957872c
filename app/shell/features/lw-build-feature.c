/* The Build menu, and all that comes between F5 and the start of the debugger. */

#include <glib/gi18n.h>

#include "core/system/lw-python.h"
#include "shell/features/lw-features.h"
#include "shell/project/lw-configuration-chooser.h"
#include "shell/project/lw-configurations-dialog.h"
#include "shell/project/lw-questions.h"
#include "shell/window/lw-unsaved.h"

static void
perform (LwWindow *window, LwWork work)
{
  LwWorkspace *workspace = lw_window_get_workspace (window);
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) unapproved = NULL;

  if (lw_workspace_reload (workspace, &error))
    unapproved = lw_workspace_list_unapproved (workspace, work);

  if (unapproved != NULL && unapproved[0] != NULL && !lw_window_is_scripted (window))
    lw_ask_approval (window, workspace, work, perform);
  else if (error != NULL || !lw_workspace_perform (workspace, work, &error))
    lw_session_report_problem (lw_window_get_session (window), "%s", error->message);
}

static void
start_if_saved (gboolean is_saved, gpointer window)
{
  if (is_saved)
    perform (window, LW_WORK_START);
}

static void
check_if_saved (gboolean is_saved, gpointer window)
{
  if (is_saved)
    perform (window, LW_WORK_CHECK);
}

/* Edits are saved first if the run is going to be made from them. */
void
lw_start_project (LwWindow *window, LwWork work)
{
  g_autoptr (LwLaunch) launch = lw_workspace_dup_launch (lw_window_get_workspace (window));

  if (launch != NULL && (launch->build != NULL || lw_python_is_target (launch->target)))
    lw_unsaved_save_all (window, work == LW_WORK_CHECK ? check_if_saved : start_if_saved, window);
  else
    perform (window, work);
}

void
lw_start (LwWindow *window)
{
  if (lw_workspace_owns_target (lw_window_get_workspace (window)))
    lw_start_project (window, LW_WORK_START);
  else
    lw_inferior_start (lw_window_get_inferior (window));
}

static void
build_if_saved (gboolean is_saved, gpointer window)
{
  if (is_saved)
    perform (window, LW_WORK_BUILD);
}

static gboolean
build (LwWindow *window, const char *argument, GError **error)
{
  lw_unsaved_save_all (window, build_if_saved, window);
  return TRUE;
}

static gboolean
cancel_build (LwWindow *window, const char *argument, GError **error)
{
  lw_workspace_cancel_build (lw_window_get_workspace (window));
  return TRUE;
}

/* How a script says yes: by naming the very command. */
static gboolean
approve (LwWindow *window, const char *command, GError **error)
{
  LwWorkspace *workspace = lw_window_get_workspace (window);

  if (!lw_workspace_reload (workspace, error))
    return FALSE;
  lw_project_approve (lw_workspace_get_project (workspace), command);
  return TRUE;
}

static gboolean
edit_configurations (LwWindow *window, const char *argument, GError **error)
{
  if (!lw_workspace_reload (lw_window_get_workspace (window), error))
    return FALSE;
  lw_configurations_dialog_show (GTK_WINDOW (window), lw_window_get_workspace (window));
  return TRUE;
}

static void
update_commands (LwWindow *window, LwWorkspace *workspace)
{
  gboolean has_project = lw_workspace_get_project (workspace) != NULL;
  gboolean is_building = lw_workspace_is_building (workspace);

  lw_commands_set_enabled (window, "build", has_project && !is_building);
  lw_commands_set_enabled (window, "configurations", has_project && !is_building);
  lw_commands_set_enabled (window, "cancel-build", is_building);
}

/* The button is there for as long as a build runs. Output is in front meanwhile, and then gives
 * way to what the program has to say. */
static void
follow_build (GtkWidget *button, LwWorkspace *workspace)
{
  LwWindow *window = LW_WINDOW (gtk_widget_get_root (button));
  LwDockArea *area = lw_window_get_dock_area (window);
  GtkWidget *terminal = GTK_WIDGET (lw_window_get_panel (window, "terminal"));
  gboolean is_building = lw_workspace_is_building (workspace);

  if (is_building == gtk_widget_get_visible (button))
    return;
  gtk_widget_set_visible (button, is_building);
  if (is_building)
    lw_window_show_panel (window, "output");
  else if (lw_inferior_is_starting (lw_window_get_inferior (window)) &&
           lw_dock_area_contains (area, terminal))
    lw_dock_area_present (area, terminal);
}

static void
add_cancel_button (LwWindow *window, LwWorkspace *workspace)
{
  GtkWidget *button =
      lw_commands_new_button ("cancel-build", "process-stop-symbolic", _ ("Cancel the Build"));
  GtkWidget *content = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);

  gtk_box_append (GTK_BOX (content), g_object_new (GTK_TYPE_SPINNER, "spinning", TRUE, NULL));
  gtk_box_append (GTK_BOX (content), gtk_label_new (_ ("Cancel")));
  g_object_set (button, "child", content, "has-frame", TRUE, "visible", FALSE, NULL);
  lw_window_add_tool (window, LW_TOOLBAR_TARGET, button);
  g_signal_connect_object (workspace, "changed", G_CALLBACK (follow_build), button,
                           G_CONNECT_SWAPPED);
}

void
lw_build_feature_add (LwWindow *window)
{
  static const LwCommand commands[] = {
    { "build", build, NULL, N_ ("_Build"), "build", "<Control><Shift>b F7" },
    { "cancel-build", cancel_build, NULL, N_ ("C_ancel Build"), "build",
      "<Control>Pause <Control>Break" },
    { "configurations", edit_configurations, NULL, N_ ("_Configurations…"), "build-edit",
      "<Alt>F7" },
    { "approve", approve, .takes_argument = TRUE },
  };
  LwWorkspace *workspace = lw_window_get_workspace (window);

  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
  lw_configuration_chooser_add (window, workspace);
  add_cancel_button (window, workspace);
  g_signal_connect_object (workspace, "changed", G_CALLBACK (update_commands), window,
                           G_CONNECT_SWAPPED);
  update_commands (window, workspace);
}
