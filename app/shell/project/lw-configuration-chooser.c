#include "shell/project/lw-configuration-chooser.h"

#include <glib/gi18n.h>

#include "shell/window/lw-commands.h"

static JsonObject *
get_selected (LwWorkspace *workspace)
{
  LwProject *project = lw_workspace_get_project (workspace);

  return project != NULL ? lw_project_get_selected (project) : NULL;
}

static LwBuildSystem *
get_build_system (LwWorkspace *workspace)
{
  LwProject *project = lw_workspace_get_project (workspace);

  return project != NULL ? lw_project_get_build_system (project) : NULL;
}

static void
update_action (GSimpleAction *action, LwWorkspace *workspace)
{
  const char *name = lw_member_get_string (get_selected (workspace), "name");

  g_simple_action_set_state (action, g_variant_new_string (name != NULL ? name : ""));
}

/* A menu of hundreds of targets is slow to make, so one that is right is left alone. */
static void
set_choices (GMenu *menu, const char *action, const GPtrArray *names)
{
  gboolean is_right = g_menu_model_get_n_items (G_MENU_MODEL (menu)) == (int) names->len;

  for (guint i = 0; is_right && i < names->len; i++)
    {
      g_autofree char *name = NULL;

      g_menu_model_get_item_attribute (G_MENU_MODEL (menu), (int) i, G_MENU_ATTRIBUTE_TARGET, "s",
                                       &name);
      is_right = g_strcmp0 (name, names->pdata[i]) == 0;
    }
  if (is_right)
    return;

  g_menu_remove_all (menu);
  for (guint i = 0; i < names->len; i++)
    lw_commands_append_choice (menu, names->pdata[i], action, names->pdata[i]);
}

static void
update_menu (GMenu *menu, LwWorkspace *workspace)
{
  LwProject *project = lw_workspace_get_project (workspace);
  JsonArray *configurations = project != NULL ? lw_project_get_configurations (project) : NULL;
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (guint i = 0; i < lw_elements_count (configurations); i++)
    g_ptr_array_add (
        names, (char *) lw_member_get_string (lw_element_get_object (configurations, i), "name"));
  set_choices (menu, "win.configuration", names);
}

/* "Debug: lab", or the name of a target. */
static char *
describe_selected (LwWorkspace *workspace)
{
  g_autoptr (LwLaunch) launch = lw_workspace_dup_launch (workspace);
  const char *name = lw_member_get_string (get_selected (workspace), "name");
  g_autofree char *program = NULL;

  if (launch == NULL)
    return g_strdup (_ ("No configuration"));
  if (launch->obstacle != NULL || launch->target->kind == LW_TARGET_PROCESS ||
      g_strcmp0 (launch->target_name, name) == 0)
    return g_strdup (name);

  program =
      g_filename_display_basename (launch->source != NULL ? launch->source : launch->target->path);
  return g_str_equal (name, program) ? g_strdup (name)
                                     : g_strdup_printf (_ ("%s: %s"), name, program);
}

static void
update_label (GtkLabel *label, LwWorkspace *workspace)
{
  g_autofree char *text = describe_selected (workspace);
  GtkWidget *button = gtk_widget_get_ancestor (GTK_WIDGET (label), GTK_TYPE_MENU_BUTTON);

  gtk_label_set_text (label, text);
  gtk_widget_set_sensitive (button, lw_workspace_get_project (workspace) != NULL &&
                                        !lw_workspace_is_building (workspace));
}

static const char *
get_preset_name (LwWorkspace *workspace)
{
  LwBuildSystem *system = get_build_system (workspace);

  return system != NULL ? lw_build_system_get_preset (system)->name : "";
}

static void
update_preset_action (GSimpleAction *action, LwWorkspace *workspace)
{
  g_simple_action_set_state (action, g_variant_new_string (get_preset_name (workspace)));
}

static void
update_preset_menu (GMenu *menu, LwWorkspace *workspace)
{
  LwBuildSystem *system = get_build_system (workspace);
  const GPtrArray *presets = system != NULL ? lw_build_system_get_presets (system) : NULL;
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (guint i = 0; presets != NULL && i < presets->len; i++)
    g_ptr_array_add (names, ((LwPreset *) presets->pdata[i])->name);
  set_choices (menu, "win.preset", names);
}

static void
update_preset_label (GtkLabel *label, LwWorkspace *workspace)
{
  GtkWidget *button = gtk_widget_get_ancestor (GTK_WIDGET (label), GTK_TYPE_MENU_BUTTON);

  gtk_label_set_text (label, get_preset_name (workspace));
  gtk_widget_set_visible (button, get_build_system (workspace) != NULL);
  gtk_widget_set_sensitive (button, !lw_workspace_is_building (workspace));
}

static void
follow (LwWorkspace *workspace, GCallback update, gpointer object)
{
  g_signal_connect_object (workspace, "changed", update, object, G_CONNECT_SWAPPED);
}

static GtkLabel *
add_button (LwWindow *window, const char *name, GMenu *menu, int width)
{
  GtkLabel *label = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                                  "max-width-chars", width, NULL);
  GtkWidget *button = g_object_new (GTK_TYPE_MENU_BUTTON, "child", label, "always-show-arrow", TRUE,
                                    "focus-on-click", FALSE, "tooltip-text", name, NULL);

  lw_menu_button_set_menu (button, menu);
  lw_widget_set_label (button, name);
  lw_window_add_tool (window, LW_TOOLBAR_TARGET, button);
  return label;
}

void
lw_configuration_chooser_add (LwWindow *window, LwWorkspace *workspace)
{
  GMenu *choices = lw_commands_get_menu (window, "build-choices");
  g_autoptr (GMenu) configurations = g_menu_new ();
  g_autoptr (GMenu) presets = g_menu_new ();
  g_autoptr (GMenu) menu = g_menu_new ();
  GtkLabel *preset_label = add_button (window, _ ("Preset"), presets, 14);
  GtkLabel *label = add_button (window, _ ("Configuration"), menu, 24);

  g_menu_append_section (choices, NULL, G_MENU_MODEL (presets));
  g_menu_append_section (choices, NULL, G_MENU_MODEL (configurations));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (configurations));
  g_menu_append_section (menu, NULL, G_MENU_MODEL (lw_commands_get_menu (window, "build-edit")));

  follow (workspace, G_CALLBACK (update_menu), configurations);
  follow (workspace, G_CALLBACK (update_action), lw_commands_add_choice (window, "configuration"));
  follow (workspace, G_CALLBACK (update_label), label);
  follow (workspace, G_CALLBACK (update_preset_menu), presets);
  follow (workspace, G_CALLBACK (update_preset_action), lw_commands_add_choice (window, "preset"));
  follow (workspace, G_CALLBACK (update_preset_label), preset_label);
  update_label (label, workspace);
  update_preset_label (preset_label, workspace);
}
