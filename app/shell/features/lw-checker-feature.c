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

static gboolean
check_memory (LwWindow *window, const char *argument, GError **error)
{
  LwWorkspace *workspace = lw_window_get_workspace (window);

  /* From the dump of a finding, the next check is of the program as the user has mended it. */
  if (lw_session_get_target (lw_window_get_session (window))->is_finding
          ? lw_workspace_get_project (workspace) == NULL
          : !lw_workspace_owns_target (workspace))
    return lw_checker_start (get_checker (window), error);
  lw_workbench_begin_work (lw_window_get_workbench (window), LW_WORK_CHECK);
  return TRUE;
}

static gboolean
has_findings (LwWorkbench *workbench)
{
  return g_list_model_get_n_items (lw_checker_get_findings (
             lw_inferior_get_checker (lw_workbench_get_inferior (workbench)))) > 0;
}

static gboolean
can_check (LwWorkbench *workbench)
{
  return lw_checker_is_available (lw_workbench_get_inferior (workbench));
}

static gboolean
can_debug_finding (LwWorkbench *workbench)
{
  return lw_checker_is_available (lw_workbench_get_inferior (workbench)) &&
         has_findings (workbench);
}

static gboolean
debug_finding (LwWindow *window, const char *argument, GError **error)
{
  LwFinding *finding =
      lw_checker_panel_get_selected (LW_CHECKER_PANEL (lw_window_show_panel (window, DOCK)));

  if (finding == NULL)
    return lw_fail (error, LW_ERROR_FAILED, _ ("Select a finding first."));
  return lw_checker_debug (get_checker (window), finding, error);
}

static gboolean
select_finding (LwWindow *window, const char *argument, GError **error)
{
  guint count = g_list_model_get_n_items (lw_checker_get_findings (get_checker (window)));
  guint64 number;

  if (!g_ascii_string_to_unsigned (argument, 10, 1, count, &number, NULL))
    return lw_fail (error, LW_ERROR_SYNTAX,
                    _ ("“%s” is not the number of a finding, from 1 to %u."), argument, count);
  lw_checker_panel_select (LW_CHECKER_PANEL (lw_window_show_panel (window, DOCK)),
                           (guint) number - 1);
  return TRUE;
}

static void
on_checker_changed (LwWindow *window, LwChecker *checker)
{
  LwSession *session = lw_window_get_session (window);

  if (lw_checker_is_running (checker) || (lw_session_get_state (session) == LW_STATE_EXITED &&
                                          has_findings (lw_window_get_workbench (window))))
    lw_window_show_panel (window, DOCK);
}

void
lw_checker_feature_add (LwWindow *window)
{
  static const LwPanelKind panels[] = {
    { DOCK, N_ ("Memory Checker"), lw_checker_panel_get_type, LW_DOCK_RIGHT, 1, FALSE, NULL },
  };
  static const LwWindowCommand commands[] = {
    { "check-memory", check_memory, can_check, N_ ("Start with _Memory Checker"), "cuda-tools",
      "<Alt>F5" },
    { "debug-finding", debug_finding, can_debug_finding, N_ ("_Debug This Finding"), "cuda-tools" },
    { "finding", select_finding, has_findings, .takes_argument = TRUE },
  };

  lw_window_add_panel_kinds (window, panels, G_N_ELEMENTS (panels));
  lw_commands_add (window, commands, G_N_ELEMENTS (commands));
  g_signal_connect_object (get_checker (window), "changed", G_CALLBACK (on_checker_changed), window,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (lw_window_get_workspace (window), "entered",
                           G_CALLBACK (lw_checker_clear), get_checker (window), G_CONNECT_SWAPPED);
}
