#include <glib/gi18n.h>

#include "panels/grid/lw-grid-watch-panel.h"
#include "shell/features/lw-features.h"

static gboolean
ask_condition (LwWindow *window, const char *argument, GError **error)
{
  lw_grid_watch_panel_ask_condition (
      LW_GRID_WATCH_PANEL (lw_window_show_panel (window, "grid-watch")));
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
    { "ask-find-thread", ask_condition, lw_workbench_is_on_device, N_ ("F_ind Thread…"),
      "cuda-focus", "<Control><Alt><Shift>t", FALSE },
  };

  lw_window_add_panel_kinds (window, panels, G_N_ELEMENTS (panels));
  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
}
