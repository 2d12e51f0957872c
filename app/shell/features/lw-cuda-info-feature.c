#include <glib/gi18n.h>

#include "panels/info/lw-cuda-info-panel.h"
#include "panels/info/lw-focus-picker.h"
#include "panels/info/lw-threads-panel.h"
#include "shell/features/lw-features.h"

static gboolean
pick_focus (LwWindow *window, const char *argument, GError **error)
{
  gtk_menu_button_popup (g_object_get_data (G_OBJECT (window), "lw-focus-button"));
  return TRUE;
}

static void
add_tool (LwWindow *window, GtkWidget *widget, const char *css_class)
{
  gtk_widget_add_css_class (widget, css_class);
  lw_window_add_tool (window, LW_TOOLBAR_FOCUS, widget);
}

static void
add_tools (LwWindow *window)
{
  GtkWidget *button = lw_focus_button_new (lw_window_get_session (window));

  g_object_set_data (G_OBJECT (window), "lw-focus-button", button);
  add_tool (window, gtk_label_new (_ ("Focus")), "toolbar-caption");
  add_tool (window, button, "focus-button");
  add_tool (window,
            lw_commands_new_button ("previous-warp", "pan-start-symbolic", _ ("Previous Warp")),
            "warp-walk");
  add_tool (window, gtk_label_new (_ ("warp")), "dim");
  add_tool (window, lw_commands_new_button ("next-warp", "pan-end-symbolic", _ ("Next Warp")),
            "warp-walk");
}

void
lw_cuda_info_feature_add (LwWindow *window)
{
  static const LwPanelKind panels[] = {
    { "cuda-info", N_ ("CUDA Info"), lw_cuda_info_panel_get_type, LW_DOCK_BOTTOM_RIGHT, 1, TRUE,
      "<Control><Alt><Shift>i" },
    { "threads", N_ ("Threads"), lw_threads_panel_get_type, LW_DOCK_BOTTOM_RIGHT, 1, FALSE,
      "<Control><Alt>h" },
  };
  static const LwWindowCommand commands[] = {
    { "pick-focus", pick_focus, lw_workbench_is_stopped, N_ ("_Focus Picker…"), "cuda-focus",
      "<Control><Alt>f" },
    { "focus-host", NULL, NULL, N_ ("Focus the _Host"), "cuda-focus" },
    { "next-warp", NULL, NULL, N_ ("_Next Warp"), "cuda-focus", "<Control><Alt>period" },
    { "previous-warp", NULL, NULL, N_ ("_Previous Warp"), "cuda-focus", "<Control><Alt>comma" },
  };

  lw_window_add_panel_kinds (window, panels, G_N_ELEMENTS (panels));
  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
  add_tools (window);
}
