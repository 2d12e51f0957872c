#include <glib/gi18n.h>

#include "core/checker/lw-checker.h"
#include "panels/diagnosis/lw-checker-panel.h"
#include "shell/features/lw-features.h"

#define DOCK "memory-checker"

static LwChecker *
get_checker (LwWindow *window)
{
  return lw_inferior_get_checker (lw_window_get_inferior (window));
}

static void
on_checker_changed (LwWindow *window, LwChecker *checker)
{
  LwSession *session = lw_window_get_session (window);

  if (lw_checker_is_running (checker) ||
      (lw_session_get_state (session) == LW_STATE_EXITED &&
       g_list_model_get_n_items (lw_checker_get_findings (checker)) > 0))
    lw_window_show_panel (window, DOCK);
}

void
lw_checker_feature_add (LwWindow *window)
{
  static const LwPanelKind panels[] = {
    { DOCK, N_ ("Memory Checker"), lw_checker_panel_get_type, LW_DOCK_RIGHT, 1, FALSE, NULL },
  };
  static const LwWindowCommand commands[] = {
    { "check-memory", NULL, NULL, N_ ("Start with _Memory Checker"), "cuda-tools", "<Alt>F5" },
    { "debug-finding", NULL, NULL, N_ ("_Debug This Finding"), "cuda-tools" },
  };

  lw_window_add_panel_kinds (window, panels, G_N_ELEMENTS (panels));
  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
  g_signal_connect_object (get_checker (window), "changed", G_CALLBACK (on_checker_changed), window,
                           G_CONNECT_SWAPPED);
}
