/* The Memory Checker. */

#include <glib/gi18n.h>

#include "core/checker/lw-checker.h"
#include "core/checker/lw-findings.h"
#include "core/workbench/lw-workbench-private.h"

static LwChecker *
get_checker (LwWorkbench *workbench)
{
  return lw_inferior_get_checker (lw_workbench_get_inferior (workbench));
}

static gboolean
check_memory (LwWorkbench *workbench, const char *argument, GError **error)
{
  LwWorkspace *workspace = workbench->workspace;

  /* From the dump of a finding, the next check is of the program as the user has fixed it. */
  if (lw_session_get_target (workbench->session)->is_finding
          ? lw_workspace_get_project (workspace) == NULL
          : !lw_workspace_owns_target (workspace))
    return lw_checker_start (get_checker (workbench), error);
  lw_workbench_begin_work (workbench, LW_WORK_CHECK);
  return TRUE;
}

static gboolean
has_findings (LwWorkbench *workbench)
{
  return g_list_model_get_n_items (lw_checker_get_findings (get_checker (workbench))) > 0;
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
debug_finding (LwWorkbench *workbench, const char *argument, GError **error)
{
  LwFinding *finding =
      lw_findings_get_selected (lw_workbench_show_model (workbench, "memory-checker"));

  return lw_checker_debug (get_checker (workbench), finding, error);
}

static gboolean
select_finding (LwWorkbench *workbench, const char *argument, GError **error)
{
  GListModel *findings = lw_checker_get_findings (get_checker (workbench));
  guint count = g_list_model_get_n_items (findings);
  g_autoptr (LwFinding) finding = NULL;
  guint64 number;

  if (!g_ascii_string_to_unsigned (argument, 10, 1, count, &number, NULL))
    return lw_fail (error, LW_ERROR_SYNTAX,
                    _ ("“%s” is not the number of a finding, from 1 to %u."), argument, count);
  finding = g_list_model_get_item (findings, (guint) number - 1);
  lw_findings_select (lw_workbench_show_model (workbench, "memory-checker"), finding);
  return TRUE;
}

const LwCommand lw_checker_commands[] = {
  { "check-memory", check_memory, can_check },
  { "debug-finding", debug_finding, can_debug_finding },
  { "finding", select_finding, has_findings, .takes_argument = TRUE },
  { NULL },
};
