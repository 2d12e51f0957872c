#include "shell/project/lw-configuration-chooser.h"

#include <glib/gi18n.h>

#include "shell/window/lw-commands.h"

static JsonObject *
get_selected (LwWorkspace *workspace)
{
  LwProject *project = lw_workspace_get_project (workspace);

  return project != NULL ? lw_project_get_selected (project) : NULL;
}

static void
update_action (GSimpleAction *action, LwWorkspace *workspace)
{
  const char *name = lw_member_get_string (get_selected (workspace), "name");

  g_simple_action_set_state (action, g_variant_new_string (name != NULL ? name : ""));
}

static void
update_menu (GMenu *menu, LwWorkspace *workspace)
{
  LwProject *project = lw_workspace_get_project (workspace);
  JsonArray *configurations = project != NULL ? lw_project_get_configurations (project) : NULL;

  g_menu_remove_all (menu);
  for (guint i = 0; i < lw_elements_count (configurations); i++)
    {
      const char *name =
          lw_member_get_string (json_array_get_object_element (configurations, i), "name");

      lw_commands_append_choice (menu, name, "win.configuration", name);
    }
}

/* "Debug: lab" */
static void
update_label (GtkLabel *label, LwWorkspace *workspace)
{
  JsonObject *selected = get_selected (workspace);
  g_autofree char *path = lw_member_dup_bytes (selected, "program");
  g_autofree char *program = path != NULL ? g_filename_display_basename (path) : NULL;
  g_autofree char *text =
      selected != NULL
          ? g_strdup_printf (_ ("%s: %s"), lw_member_get_string (selected, "name"), program)
          : g_strdup (_ ("No configuration"));
  GtkWidget *button = gtk_widget_get_ancestor (GTK_WIDGET (label), GTK_TYPE_MENU_BUTTON);

  gtk_label_set_text (label, text);
  gtk_widget_set_sensitive (button, lw_workspace_get_project (workspace) != NULL &&
                                        !lw_workspace_is_building (workspace));
}

static void
follow (LwWorkspace *workspace, GCallback update, gpointer object)
{
  g_signal_connect_object (workspace, "changed", update, object, G_CONNECT_SWAPPED);
}

void
lw_configuration_chooser_add (LwWindow *window, LwWorkspace *workspace)
{
  GSimpleAction *action = lw_commands_add_choice (window, "configuration");
  g_autoptr (GMenu) menu = g_menu_new ();
  GMenu *choices = lw_commands_get_menu (window, "build-choices");
  GtkLabel *label = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                                  "max-width-chars", 24, NULL);
  GtkWidget *button = g_object_new (GTK_TYPE_MENU_BUTTON, "child", label, "always-show-arrow", TRUE,
                                    "focus-on-click", FALSE, NULL);

  g_menu_append_section (menu, NULL, G_MENU_MODEL (choices));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (lw_commands_get_menu (window, "build-edit")));
  lw_menu_button_set_menu (button, menu);
  lw_widget_set_label (button, _ ("Configuration"));
  lw_window_add_tool (window, LW_TOOLBAR_TARGET, button);

  follow (workspace, G_CALLBACK (update_menu), choices);
  follow (workspace, G_CALLBACK (update_action), action);
  follow (workspace, G_CALLBACK (update_label), label);
  update_label (label, workspace);
}
