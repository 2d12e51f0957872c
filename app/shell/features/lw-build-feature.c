/* The Build menu. */

#include <glib/gi18n.h>

#include "shell/features/lw-features.h"
#include "shell/project/lw-configuration-chooser.h"
#include "shell/project/lw-configurations-dialog.h"

static gboolean
can_build (LwWorkbench *workbench)
{
  return lw_workbench_find_command ("build")->is_available (workbench);
}

static gboolean
edit_configurations (LwWindow *window, const char *argument, GError **error)
{
  if (!lw_workspace_reload (lw_window_get_workspace (window), error))
    return FALSE;
  lw_configurations_dialog_show (GTK_WINDOW (window), lw_window_get_workspace (window));
  return TRUE;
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
  static const LwWindowCommand commands[] = {
    { "build", NULL, NULL, N_ ("_Build"), "build", "<Control><Shift>b F7" },
    { "rebuild", NULL, NULL, N_ ("_Rebuild"), "build", "<Control><Alt>F7" },
    { "clean", NULL, NULL, N_ ("C_lean"), "build" },
    { "configure", NULL, NULL, N_ ("Confi_gure"), "build" },
    { "cancel-build", NULL, NULL, N_ ("C_ancel Build"), "build", "<Control>Pause <Control>Break" },
    { "configurations", edit_configurations, can_build, N_ ("_Configurations…"), "build-edit",
      "<Alt>F7" },
  };
  LwWorkspace *workspace = lw_window_get_workspace (window);

  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
  lw_configuration_chooser_add (window, workspace);
  lw_window_add_tool (
      window, LW_TOOLBAR_TARGET,
      lw_commands_new_button ("build", "lw-build-symbolic", _ ("Build the Program")));
  add_cancel_button (window, workspace);
}
