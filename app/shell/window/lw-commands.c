#include "shell/window/lw-commands.h"

#include <glib/gi18n.h>

/* Either of the two is NULL. */
typedef struct
{
  const LwWindowCommand *own;
  const LwCommand *shared;
} Handler;

static const Handler *
get_handler (gpointer action)
{
  return g_object_get_data (action, "lw-handler");
}

static gboolean
is_available (const Handler *handler, LwWorkbench *workbench)
{
  gboolean (*test) (LwWorkbench *) =
      handler->own != NULL ? handler->own->is_available : handler->shared->is_available;

  return test == NULL || test (workbench);
}

static void
update_enabled (GSimpleAction *action, LwWorkbench *workbench)
{
  g_simple_action_set_enabled (action, is_available (get_handler (action), workbench));
}

/* Actions stay enabled through a quick step, so that the toolbar does not flicker. A key pressed
 * meanwhile is dropped here, and so steps never queue up. */
static void
on_activate (GAction *action, GVariant *parameter, LwWindow *window)
{
  LwWorkbench *workbench = lw_window_get_workbench (window);
  const char *argument = parameter != NULL ? g_variant_get_string (parameter, NULL) : NULL;
  g_autoptr (GError) error = NULL;

  if (is_available (get_handler (action), workbench) &&
      !lw_workbench_run (workbench, g_action_get_name (action), argument, &error) &&
      !g_error_matches (error, LW_ERROR, LW_ERROR_UNAVAILABLE))
    lw_session_report_problem (lw_window_get_session (window), "%s", error->message);
}

/* Takes @action. */
static GSimpleAction *
add_action (LwWindow *window, GSimpleAction *action, Handler handler)
{
  LwWorkbench *workbench = lw_window_get_workbench (window);

  g_object_set_data_full (G_OBJECT (action), "lw-handler", g_memdup2 (&handler, sizeof handler),
                          g_free);
  g_signal_connect (action, "activate", G_CALLBACK (on_activate), window);
  if (handler.own != NULL ? handler.own->is_available != NULL
                          : handler.shared->is_available != NULL)
    g_signal_connect_object (workbench, "changed", G_CALLBACK (update_enabled), action,
                             G_CONNECT_SWAPPED);
  update_enabled (action, workbench);
  g_action_map_add_action (G_ACTION_MAP (window), G_ACTION (action));
  g_object_unref (action);
  return action;
}

static GSimpleAction *
action_new (const char *name, gboolean takes_argument)
{
  return g_simple_action_new (name, takes_argument ? G_VARIANT_TYPE_STRING : NULL);
}

void
lw_commands_add_shared (LwWindow *window)
{
  g_autoptr (GPtrArray) commands = lw_workbench_list_commands ();

  for (guint i = 0; i < commands->len; i++)
    {
      const LwCommand *command = g_ptr_array_index (commands, i);

      add_action (window, action_new (command->name, command->takes_argument),
                  (Handler){ .shared = command });
    }
}

GSimpleAction *
lw_commands_add_choice (LwWindow *window, const char *name)
{
  return add_action (
      window, g_simple_action_new_stateful (name, G_VARIANT_TYPE_STRING, g_variant_new_string ("")),
      (Handler){ .shared = lw_workbench_find_command (name) });
}

GMenu *
lw_commands_get_menu (LwWindow *window, const char *id)
{
  return gtk_application_get_menu_by_id (gtk_window_get_application (GTK_WINDOW (window)), id);
}

void
lw_commands_set_accel (LwWindow *window, const char *detailed_action, const char *accel)
{
  g_auto (GStrv) accels = g_strsplit (accel, " ", -1);

  gtk_application_set_accels_for_action (gtk_window_get_application (GTK_WINDOW (window)),
                                         detailed_action, (const char *const *) accels);
}

/* An item that shows the user's own @text, in which an underscore is no mnemonic. */
void
lw_commands_append_choice (GMenu *menu, const char *text, const char *action, const char *target)
{
  g_autoptr (GString) label = g_string_new (text);
  g_autoptr (GMenuItem) item = NULL;

  g_string_replace (label, "_", "__", 0);
  item = g_menu_item_new (label->str, NULL);
  g_menu_item_set_action_and_target (item, action, "s", target);
  g_menu_append_item (menu, item);
}

static void
add_to_menus (LwWindow *window,
              const char *detailed_action,
              const char *label,
              const char *sections)
{
  g_auto (GStrv) ids = g_strsplit (sections, " ", -1);

  for (guint i = 0; ids[i] != NULL; i++)
    g_menu_append (lw_commands_get_menu (window, ids[i]), _ (label), detailed_action);
}

void
lw_commands_add (LwWindow *window, const LwWindowCommand *commands, guint n_commands)
{
  for (const LwWindowCommand *command = commands; command < commands + n_commands; command++)
    {
      g_autofree char *detailed = g_strconcat ("win.", command->name, NULL);

      if (command->run != NULL)
        add_action (window, action_new (command->name, command->takes_argument),
                    (Handler){ command });
      if (command->accel != NULL)
        lw_commands_set_accel (window, detailed, command->accel);
      if (command->label != NULL)
        add_to_menus (window, detailed, command->label, command->sections);
    }
}

/* Makes a boolean setting a check item, and the action "win.KEY". */
void
lw_commands_add_setting (LwWindow *window, const char *key, const char *label, const char *section)
{
  g_autoptr (GAction) action =
      g_settings_create_action (lw_session_get_settings (lw_window_get_session (window)), key);
  g_autofree char *detailed = g_strconcat ("win.", key, NULL);

  g_action_map_add_action (G_ACTION_MAP (window), action);
  if (label != NULL)
    add_to_menus (window, detailed, label, section);
}

static void
describe_action (LwWindow *window, JsonBuilder *builder, const char *name, GVariant *target)
{
  g_autofree char *detailed = g_action_print_detailed_name (name, target);
  g_auto (GStrv) accels = gtk_application_get_accels_for_action (
      gtk_window_get_application (GTK_WINDOW (window)), detailed);
  g_autofree char *keys = g_strjoinv (" ", accels);
  const char *bare = strchr (name, '.') + 1;

  lw_json_add_string (builder, "action", bare);
  lw_json_add_string (builder, "argument",
                      target != NULL && g_variant_is_of_type (target, G_VARIANT_TYPE_STRING)
                          ? g_variant_get_string (target, NULL)
                          : NULL);
  lw_json_add_string (builder, "keys", keys);
  lw_json_add_boolean (builder, "enabled",
                       g_action_group_get_action_enabled (G_ACTION_GROUP (window), bare));
}

static void
describe_items (LwWindow *window, JsonBuilder *builder, GMenuModel *menu, const char *path)
{
  for (int i = 0; i < g_menu_model_get_n_items (menu); i++)
    {
      g_autoptr (GMenuModel) section = g_menu_model_get_item_link (menu, i, G_MENU_LINK_SECTION);
      g_autoptr (GMenuModel) submenu = g_menu_model_get_item_link (menu, i, G_MENU_LINK_SUBMENU);
      g_autoptr (GVariant) target =
          g_menu_model_get_item_attribute_value (menu, i, G_MENU_ATTRIBUTE_TARGET, NULL);
      g_autofree char *label = NULL;
      g_autofree char *action = NULL;
      g_autofree char *inner = NULL;

      if (section != NULL)
        {
          describe_items (window, builder, section, path);
          continue;
        }

      g_menu_model_get_item_attribute (menu, i, G_MENU_ATTRIBUTE_LABEL, "s", &label);
      json_builder_begin_object (builder);
      lw_json_add_string (builder, "menu", path);
      lw_json_add_string (builder, "label", label);
      if (g_menu_model_get_item_attribute (menu, i, G_MENU_ATTRIBUTE_ACTION, "s", &action))
        describe_action (window, builder, action, target);
      json_builder_end_object (builder);

      inner = g_strjoin ("/", path, label, NULL);
      if (submenu != NULL)
        describe_items (window, builder, submenu, inner);
    }
}

/* Every item of the menu bar, and of the source's and the gutter's menus. */
void
lw_commands_describe_menus (LwWindow *window, JsonBuilder *builder)
{
  static const char *const ids[] = { "main", "source", "gutter" };

  json_builder_begin_array (json_builder_set_member_name (builder, "rows"));
  for (guint i = 0; i < G_N_ELEMENTS (ids); i++)
    describe_items (window, builder, G_MENU_MODEL (lw_commands_get_menu (window, ids[i])), ids[i]);
  json_builder_end_array (builder);
}

gboolean
lw_commands_run (LwWindow *window, const char *name, const char *argument, GError **error)
{
  GAction *action = g_action_map_lookup_action (G_ACTION_MAP (window), name);
  LwWorkbench *workbench = lw_window_get_workbench (window);
  const Handler *handler = action != NULL ? get_handler (action) : NULL;
  gboolean takes_argument;

  if (action == NULL)
    return lw_fail (error, LW_ERROR_USAGE, _ ("Unknown action “%s”."), name);
  if (handler != NULL && handler->own->is_available != NULL ? !is_available (handler, workbench)
                                                            : !g_action_get_enabled (action))
    return lw_workbench_fail_unavailable (workbench, name, error);

  takes_argument = g_action_get_parameter_type (action) != NULL;
  if (!lw_command_check_argument (name, takes_argument, argument, error))
    return FALSE;
  if (takes_argument && argument == NULL)
    argument = "";

  if (handler != NULL)
    return handler->own->run (window, argument, error);
  g_action_activate (action, takes_argument ? g_variant_new_string (argument) : NULL);
  return TRUE;
}

/* A flat toolbar button for "win.NAME". It leaves the keyboard focus where it is. */
GtkWidget *
lw_commands_new_button (const char *name, const char *icon, const char *label)
{
  g_autofree char *detailed = g_strconcat ("win.", name, NULL);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "icon-name", icon, "action-name", detailed,
                                    "has-frame", FALSE, "focus-on-click", FALSE, NULL);
  g_auto (GStrv) accels = gtk_application_get_accels_for_action (
      GTK_APPLICATION (g_application_get_default ()), detailed);
  g_autofree char *keys = NULL;
  g_autofree char *tooltip = NULL;
  GdkModifierType modifiers;
  guint key;

  if (accels[0] != NULL && gtk_accelerator_parse (accels[0], &key, &modifiers))
    {
      keys = gtk_accelerator_get_label (key, modifiers);
      tooltip = g_strdup_printf ("%s (%s)", label, keys);
    }

  gtk_widget_set_tooltip_text (button, tooltip != NULL ? tooltip : label);
  lw_widget_set_label (button, label);
  return button;
}
