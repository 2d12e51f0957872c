#include <glib/gi18n.h>

#include "panels/history/lw-compare-panel.h"
#include "panels/history/lw-timeline-panel.h"
#include "shell/features/lw-features.h"
#include "shell/window/lw-prompt.h"

static gboolean
ask_step_until (LwWindow *window, const char *argument, GError **error)
{
  lw_prompt_for_command (window, "step-until", LW_COMPLETE_EXPRESSION, _ ("Step Until"),
                         _ ("Steps, and records each stop, until a condition such as “isnan(sum)” "
                            "holds in any lane of the focus warp. To wait for a change, write “sum "
                            "changes”."));
  return TRUE;
}

static void
add_button (LwWindow *window, const char *name, const char *icon, const char *label)
{
  GtkWidget *button = lw_commands_new_button (name, icon, label);

  gtk_widget_add_css_class (button, "step");
  lw_window_add_tool (window, LW_TOOLBAR_RUN, button);
}

void
lw_history_feature_add (LwWindow *window)
{
  static const LwPanelKind panels[] = {
    { "timeline", N_ ("Timeline"), lw_timeline_panel_get_type, LW_DOCK_BOTTOM_RIGHT, 1, FALSE,
      NULL },
    { "compare", N_ ("Compare Lanes"), lw_compare_panel_get_type, LW_DOCK_BOTTOM_MIDDLE, 1, FALSE,
      NULL },
  };
  static const LwWindowCommand commands[] = {
    { "ask-step-until", ask_step_until, lw_workbench_can_resume, N_ ("Step Until…"), "debug-step",
      "<Alt>F10" },
    { "step-back", NULL, NULL, N_ ("Step Back"), "debug-history", "<Alt>bracketleft" },
    { "step-forward", NULL, NULL, N_ ("Step Forward"), "debug-history", "<Alt>bracketright" },
    { "return-to-present", NULL, NULL, N_ ("Return to the Present"), "debug-history" },
  };

  lw_window_add_panel_kinds (window, panels, G_N_ELEMENTS (panels));
  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
  add_button (window, "step-back", "lw-step-back-symbolic", _ ("Step Back"));
  add_button (window, "step-forward", "lw-step-forward-symbolic", _ ("Step Forward"));
}
