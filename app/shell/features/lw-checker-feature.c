#include <glib/gi18n.h>

#include "core/checker/lw-checker.h"
#include "panels/diagnosis/lw-checker-panel.h"
#include "shell/features/lw-features.h"

#define DOCK "memory-checker"

static gboolean
find_checker (GBinding *binding, const GValue *inferior, GValue *checker, gpointer data)
{
  g_value_set_object (checker, lw_inferior_get_checker (g_value_get_object (inferior)));
  return TRUE;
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
    { "check-memory::memcheck", NULL, NULL, N_ ("Start with _Memory Checker"), "cuda-tools",
      "<Alt>F5" },
    { "find-nan('')", NULL, NULL, N_ ("Find Fir_st NaN"), "cuda-tools" },
    { "find-nan::inf", NULL, NULL, N_ ("Find First NaN or Infinit_y"), "cuda-tools" },
    { "debug-finding", NULL, NULL, N_ ("_Debug This Finding"), "cuda-tools" },
  };
  g_autoptr (GMenu) checks = lw_checks_menu_new ();
  GSignalGroup *checker = g_signal_group_new (LW_TYPE_CHECKER);

  lw_window_add_panel_kinds (window, panels, G_N_ELEMENTS (panels));
  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
  g_menu_insert_submenu (lw_commands_get_menu (window, "cuda-tools"), 1, _ ("_Check For"),
                         G_MENU_MODEL (checks));

  g_signal_group_connect_swapped (checker, "changed", G_CALLBACK (on_checker_changed), window);
  g_object_bind_property_full (lw_window_get_session (window), "inferior", checker, "target",
                               G_BINDING_SYNC_CREATE, find_checker, NULL, NULL, NULL);
  g_object_set_data_full (G_OBJECT (window), "checker-signals", checker, g_object_unref);
}
