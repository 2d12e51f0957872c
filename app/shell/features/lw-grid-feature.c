#include <glib/gi18n.h>

#include "panels/grid/lw-grid-watch-panel.h"
#include "shell/features/lw-features.h"

static LwGridWatchPanel *
show_panel (LwWindow *window)
{
  return LW_GRID_WATCH_PANEL (lw_window_show_panel (window, "grid-watch"));
}

static gboolean
grid_watch (LwWindow *window, const char *expression, GError **error)
{
  lw_panel_take_expression (LW_PANEL (show_panel (window)), expression, NULL);
  return TRUE;
}

static gboolean
set_scope (LwWindow *window, const char *scope, GError **error)
{
  return lw_grid_watch_panel_set_scope (show_panel (window), scope, error);
}

static gboolean
cancel (LwWindow *window, const char *argument, GError **error)
{
  lw_grid_watch_panel_cancel (show_panel (window));
  return TRUE;
}

static gboolean
find_thread (LwWindow *window, const char *condition, GError **error)
{
  return lw_grid_watch_panel_find (show_panel (window), condition, error);
}

static gboolean
ask_condition (LwWindow *window, const char *argument, GError **error)
{
  lw_grid_watch_panel_ask_condition (show_panel (window));
  return TRUE;
}

void
lw_grid_feature_add (LwWindow *window)
{
  static const LwPanelKind panels[] = {
    { "grid-watch", N_ ("Grid Watch"), lw_grid_watch_panel_get_type, LW_DOCK_RIGHT, 1, TRUE,
      "<Control><Alt><Shift>g" },
  };
  static const LwWindowCommand commands[] = {
    { "grid-watch", grid_watch, .takes_argument = TRUE },
    { "grid-scope", set_scope, .takes_argument = TRUE },
    { .name = "grid-cancel", .run = cancel },
    { "find-thread", find_thread, .takes_argument = TRUE },
    { "ask-find-thread", ask_condition, lw_workbench_is_on_device, N_ ("F_ind Thread…"),
      "cuda-focus", "<Control><Alt><Shift>t", FALSE },
  };

  lw_window_add_panel_kinds (window, panels, G_N_ELEMENTS (panels));
  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
}
