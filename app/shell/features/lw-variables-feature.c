#include <glib/gi18n.h>

#include "panels/variables/lw-locals-panel.h"
#include "panels/variables/lw-watch-panel.h"
#include "shell/features/lw-features.h"

static gboolean
watch (LwWindow *window, const char *expression, GError **error)
{
  lw_panel_take_expression (lw_window_show_panel (window, "watch-1"), expression, NULL);
  return TRUE;
}

static gboolean
expand (LwWindow *window, const char *name, GError **error)
{
  if (lw_variable_tree_expand_named (
          lw_watch_panel_get_tree (LW_WATCH_PANEL (lw_window_get_panel (window, "watch-1"))), name))
    return lw_window_show_panel (window, "watch-1") != NULL;
  if (lw_variable_tree_expand_named (
          lw_locals_panel_get_tree (LW_LOCALS_PANEL (lw_window_show_panel (window, "locals"))),
          name))
    return TRUE;
  return lw_fail (error, LW_ERROR_FAILED, _ ("Neither Watch 1 nor Locals has a row “%s”."), name);
}

static gboolean
hex (LwWindow *window, const char *argument, GError **error)
{
  return lw_commands_run (window, "hexadecimal", argument, error);
}

void
lw_variables_feature_add (LwWindow *window)
{
  static const LwPanelKind panels[] = {
    { "locals", N_ ("Locals"), lw_locals_panel_get_type, LW_DOCK_BOTTOM_LEFT, 1, TRUE, "<Alt>4" },
    { "watch", N_ ("Watch"), lw_watch_panel_get_type, LW_DOCK_BOTTOM_LEFT, 4, TRUE,
      "<Control><Alt>w" },
  };
  static const LwCommand commands[] = {
    { "watch", watch, .takes_argument = TRUE },
    { "expand", expand, .takes_argument = TRUE },
    { "hex", hex, .takes_argument = TRUE },
  };

  lw_window_add_panel_kinds (window, panels, G_N_ELEMENTS (panels));
  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
  lw_commands_add_setting (window, "hexadecimal", N_ ("_Hexadecimal Display"), "view-display");
  lw_window_add_tool (window, LW_TOOLBAR_DISPLAY,
                      g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", _ ("Hex"), "action-name",
                                    "win.hexadecimal", "tooltip-text", _ ("Hexadecimal Display"),
                                    "focus-on-click", FALSE, NULL));
}
