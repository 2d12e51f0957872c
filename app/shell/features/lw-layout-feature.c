#include <glib/gi18n.h>

#include "core/base/lw-file.h"
#include "shell/features/lw-features.h"

static const LwHostDockPlace host_places[] = {
  { "files", LW_DOCK_LEFT },
  { "call-stack", LW_DOCK_BOTTOM_RIGHT },
  { "breakpoints", LW_DOCK_BOTTOM_RIGHT },
  { "threads", LW_DOCK_BOTTOM_MIDDLE },
  { "warp-watch-1", LW_DOCK_NO_PLACE },
  { "grid-watch", LW_DOCK_NO_PLACE },
  { "array", LW_DOCK_NO_PLACE },
  { "diagnosis", LW_DOCK_NO_PLACE },
  { "cuda-info", LW_DOCK_NO_PLACE },
  { "registers", LW_DOCK_NO_PLACE },
  { NULL },
};

static const LwHostLayout host_layout = {
  .places = host_places,
  .bottom_right_share = 0.34,
  .host_front = "terminal",
  .kernel_front = "memory-1",
};

static gboolean
show (LwWindow *window, const char *id, GError **error)
{
  LwPanel *panel = lw_window_show_panel (window, id);

  if (panel == NULL)
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("Unknown dock “%s”."), id);
  lw_dock_area_focus (lw_window_get_dock_area (window), GTK_WIDGET (panel));
  return TRUE;
}

static gboolean
next_tab (LwWindow *window, const char *argument, GError **error)
{
  lw_dock_area_cycle_tabs (lw_window_get_dock_area (window), 1);
  return TRUE;
}

static gboolean
previous_tab (LwWindow *window, const char *argument, GError **error)
{
  lw_dock_area_cycle_tabs (lw_window_get_dock_area (window), -1);
  return TRUE;
}

static gboolean
next_group (LwWindow *window, const char *argument, GError **error)
{
  lw_dock_area_cycle_groups (lw_window_get_dock_area (window), 1);
  return TRUE;
}

static gboolean
previous_group (LwWindow *window, const char *argument, GError **error)
{
  lw_dock_area_cycle_groups (lw_window_get_dock_area (window), -1);
  return TRUE;
}

static gboolean
close_tab (LwWindow *window, const char *argument, GError **error)
{
  LwDockArea *area = lw_window_get_dock_area (window);

  if (lw_dock_area_get_active (area) != NULL)
    lw_dock_area_close (area, lw_dock_area_get_active (area));
  return TRUE;
}

static const struct
{
  const char *name;
  const char *label;
  const char *accel;
} moves[] = {
  [LW_DOCK_MOVE_LEFT] = { "left", N_ ("Split _Left"), "<Control><Alt><Shift>h" },
  [LW_DOCK_MOVE_RIGHT] = { "right", N_ ("Split _Right"), "<Control><Alt><Shift>l" },
  [LW_DOCK_MOVE_UP] = { "up", N_ ("Split _Up"), "<Control><Alt><Shift>k" },
  [LW_DOCK_MOVE_DOWN] = { "down", N_ ("Split Do_wn"), "<Control><Alt><Shift>j" },
  [LW_DOCK_MOVE_NEXT_GROUP] = { "next-group", N_ ("_Move to Next Group"),
                                "<Control><Alt><Shift>n" },
  [LW_DOCK_MOVE_FLOAT] = { "float", N_ ("_Float"), "<Control><Alt><Shift>f" },
  [LW_DOCK_MOVE_HOME] = { "dock", N_ ("_Dock"), "<Control><Alt><Shift>d" },
};

static gboolean
move_tab (LwWindow *window, const char *where, GError **error)
{
  LwDockArea *area = lw_window_get_dock_area (window);
  LwDockMove move = 0;

  while (move < G_N_ELEMENTS (moves) && !g_str_equal (where, moves[move].name))
    move++;
  if (move == G_N_ELEMENTS (moves))
    return lw_fail (error, LW_ERROR_SYNTAX,
                    _ ("“%s” is not left, right, up, down, next-group, float or dock."), where);

  if (lw_dock_area_get_active (area) != NULL)
    lw_dock_area_move (area, lw_dock_area_get_active (area), move);
  return TRUE;
}

static gboolean
reset_layout (LwWindow *window, const char *argument, GError **error)
{
  lw_window_reset_layout (window);
  return TRUE;
}

static gboolean
save_layout (LwWindow *window, const char *path, GError **error)
{
  g_autoptr (JsonNode) layout = lw_window_export_layout (window);
  g_autofree char *text = json_to_string (layout, TRUE);

  return lw_file_save (path, text, strlen (text), error);
}

static gboolean
load_layout (LwWindow *window, const char *path, GError **error)
{
  g_autoptr (JsonParser) parser = json_parser_new ();

  if (!json_parser_load_from_file (parser, path, error))
    return FALSE;
  return lw_window_import_layout (window, json_parser_get_root (parser)) ||
         lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” is not a layout that this version can read."),
                  path);
}

static void
add_tab_menu (LwWindow *window)
{
  g_autoptr (GMenu) menu = g_menu_new ();

  g_menu_append (menu, _ ("_Close Tab"), "win.close-tab");
  g_menu_append (menu, _ ("Close _Other Tabs"), "win.close-other-tabs");
  for (guint i = 0; i < G_N_ELEMENTS (moves); i++)
    {
      g_autofree char *action = g_strconcat ("win.move-tab::", moves[i].name, NULL);

      g_menu_append (menu, _ (moves[i].label), action);
      lw_commands_set_accel (window, action, moves[i].accel);
    }
  g_menu_prepend_submenu (lw_commands_get_menu (window, "view-layout"), _ ("Active _Tab"),
                          G_MENU_MODEL (menu));
  lw_dock_area_set_tab_menu (lw_window_get_dock_area (window), G_MENU_MODEL (menu));
}

static void
follow_style (GSettings *settings)
{
  static const AdwColorScheme schemes[] = { ADW_COLOR_SCHEME_DEFAULT, ADW_COLOR_SCHEME_FORCE_LIGHT,
                                            ADW_COLOR_SCHEME_FORCE_DARK };

  adw_style_manager_set_color_scheme (adw_style_manager_get_default (),
                                      schemes[g_settings_get_enum (settings, "style")]);
}

void
lw_layout_feature_add (LwWindow *window)
{
  static const LwWindowCommand commands[] = {
    { "show", show, .takes_argument = TRUE },
    { "move-tab", move_tab, .takes_argument = TRUE },
    { "save-layout", save_layout, .takes_argument = TRUE },
    { "load-layout", load_layout, .takes_argument = TRUE },
    { "close-tab", close_tab, .accel = "<Control>F4 <Control>w <Shift>Escape" },
    { "next-tab", next_tab, NULL, N_ ("_Next Tab"), "view-layout",
      "<Control>Tab <Control><Alt>Page_Down" },
    { "previous-tab", previous_tab, NULL, N_ ("_Previous Tab"), "view-layout",
      "<Control><Shift>Tab <Control><Alt>Page_Up" },
    { "next-group", next_group, NULL, N_ ("Next _Group"), "view-layout", "F6 <Alt>F6" },
    { "previous-group", previous_group, NULL, N_ ("Previous Gr_oup"), "view-layout",
      "<Shift>F6 <Alt><Shift>F6" },
    { "reset-layout", reset_layout, NULL, N_ ("_Reset Layout"), "view-layout" },
  };
  GSettings *settings = lw_session_get_settings (lw_window_get_session (window));
  g_autoptr (GMenu) styles = g_menu_new ();

  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
  lw_window_set_host_layout (window, &host_layout);
  g_menu_prepend_submenu (lw_commands_get_menu (window, "view-docks"), _ ("_Docks"),
                          G_MENU_MODEL (lw_commands_get_menu (window, "windows")));
  add_tab_menu (window);
  lw_commands_add_setting (window, "style", NULL, NULL);
  g_menu_append (styles, _ ("Follow the _System"), "win.style::system");
  g_menu_append (styles, _ ("_Light"), "win.style::light");
  g_menu_append (styles, _ ("_Dark"), "win.style::dark");
  g_menu_append_submenu (lw_commands_get_menu (window, "view-display"), _ ("_Style"),
                         G_MENU_MODEL (styles));
  g_signal_connect (settings, "changed::style", G_CALLBACK (follow_style), NULL);
  follow_style (settings);
}
