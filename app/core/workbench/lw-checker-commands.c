/* The Memory Checker, and the searches. */

#include <glib/gi18n.h>

#include "core/checker/lw-allocation-range.h"
#include "core/checker/lw-findings.h"
#include "core/workbench/lw-workbench-private.h"

#define DOCK "memory-checker"

typedef struct
{
  LwWorkbench *workbench;
  LwView *view;
  char *expression;
} WriterSearch;

static LwChecker *
get_checker (LwWorkbench *workbench)
{
  return lw_inferior_get_checker (lw_workbench_get_inferior (workbench));
}

static gboolean
start_check (LwWorkbench *workbench, const LwCheck *check, GError **error)
{
  LwWorkspace *workspace = workbench->workspace;

  lw_checker_choose (get_checker (workbench), check);

  /* From the dump of a finding, the next check is of the program as the user has fixed it. */
  if (lw_session_get_target (workbench->session)->is_finding
          ? lw_workspace_get_project (workspace) == NULL
          : !lw_workspace_owns_target (workspace))
    return lw_checker_start (get_checker (workbench), error);
  lw_workbench_begin_work (workbench, LW_WORK_CHECK);
  return TRUE;
}

static gboolean
can_check (LwWorkbench *workbench)
{
  return lw_checker_is_available (lw_workbench_get_inferior (workbench), FALSE);
}

static gboolean
can_search (LwWorkbench *workbench)
{
  return lw_checker_is_available (lw_workbench_get_inferior (workbench), TRUE);
}

static gboolean
check_memory (LwWorkbench *workbench, const char *argument, GError **error)
{
  LwCheck check;

  return lw_check_parse (argument, &check, error) && start_check (workbench, &check, error);
}

static gboolean
check_again (LwWorkbench *workbench, const char *argument, GError **error)
{
  return start_check (workbench, lw_checker_get_check (get_checker (workbench)), error);
}

static gboolean
can_check_again (LwWorkbench *workbench)
{
  return lw_checker_get_summary (get_checker (workbench)) != NULL ? can_search (workbench)
                                                                  : can_check (workbench);
}

static gboolean
find_nan (LwWorkbench *workbench, const char *argument, GError **error)
{
  if (*argument != '\0' && !g_str_equal (argument, "inf"))
    return lw_fail (error, LW_ERROR_USAGE, _ ("“find-nan” takes “inf”, or nothing."));
  return start_check (workbench, &(LwCheck){ LW_CHECK_NANS, *argument != '\0' }, error);
}

static void
writer_search_free (gpointer data)
{
  WriterSearch *search = data;

  lw_view_unref (search->view);
  g_free (search->expression);
  lw_workbench_release (search->workbench);
  g_free (search);
}

static void
run_writer_search (LwJob *job, gpointer data)
{
  WriterSearch *search = data;
  LwInferior *inferior = lw_workbench_get_inferior (search->workbench);
  g_autoptr (GError) error = NULL;
  g_auto (LwScope) scope = { 0 };
  LwCheck check;

  if (lw_job_is_cancelled (job))
    return;

  lw_scope_init (&scope, inferior, job, search->view);
  lw_check_find_range (&check, &scope, search->expression, &error);
  if (!lw_job_is_cancelled (job) &&
      (error != NULL || !start_check (search->workbench, &check, &error)))
    lw_inferior_report_problem (inferior, _ ("Cannot find the writers of “%s”. %s"),
                                search->expression, error->message);
}

static gboolean
find_writer (LwWorkbench *workbench, const char *argument, GError **error)
{
  LwInferior *inferior = lw_workbench_get_inferior (workbench);
  WriterSearch *search;

  if (!lw_inferior_is_stopped (inferior) ||
      lw_inferior_get_target (inferior)->kind != LW_TARGET_PROGRAM)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("Find Writer needs a program that Lanewise has started, at a stop where the "
                       "memory has been allocated."));

  search = g_new (WriterSearch, 1);
  *search = (WriterSearch){ lw_workbench_hold (workbench),
                            lw_view_ref (lw_inferior_get_view (inferior)), g_strdup (argument) };
  lw_inferior_start_job (inferior, LW_PRIORITY_CONTROL, run_writer_search, search,
                         writer_search_free);
  return TRUE;
}

static gboolean
has_findings (LwWorkbench *workbench)
{
  return g_list_model_get_n_items (lw_checker_get_findings (get_checker (workbench))) > 0;
}

static gboolean
can_debug_finding (LwWorkbench *workbench)
{
  return can_search (workbench) && has_findings (workbench);
}

static gboolean
debug_finding (LwWorkbench *workbench, const char *argument, GError **error)
{
  LwFindings *findings = lw_workbench_show_model (workbench, DOCK);
  LwGpuStore *store = lw_findings_get_store (findings);

  if (!lw_checker_debug (get_checker (workbench), lw_findings_get_selected (findings), store,
                         error))
    return FALSE;
  if (store != NULL)
    lw_workbench_show_model (workbench, "warp-watch-1");
  return TRUE;
}

static gboolean
can_ignore_finding (LwWorkbench *workbench)
{
  return can_debug_finding (workbench) &&
         lw_checker_get_check (get_checker (workbench))->kind == LW_CHECK_NANS;
}

static gboolean
ignore_finding (LwWorkbench *workbench, const char *argument, GError **error)
{
  lw_checker_ignore (get_checker (workbench),
                     lw_findings_get_selected (lw_workbench_show_model (workbench, DOCK)));
  return check_again (workbench, NULL, error);
}

static gboolean
can_stop_ignoring (LwWorkbench *workbench)
{
  return can_search (workbench) && lw_checker_has_ignored (get_checker (workbench));
}

static gboolean
stop_ignoring (LwWorkbench *workbench, const char *argument, GError **error)
{
  lw_checker_forget_ignored (get_checker (workbench));
  return start_check (
      workbench,
      &(LwCheck){ LW_CHECK_NANS, lw_checker_get_check (get_checker (workbench))->wants_infinities },
      error);
}

static gboolean
select_finding (LwWorkbench *workbench, const char *argument, GError **error)
{
  GListModel *findings = lw_checker_get_findings (get_checker (workbench));
  guint count = g_list_model_get_n_items (findings);
  g_auto (GStrv) words = g_strsplit (*argument != '\0' ? argument : " ", " ", 2);
  g_autoptr (LwFinding) finding = NULL;
  guint64 number;

  if (!g_ascii_string_to_unsigned (words[0], 10, 1, count, &number, NULL))
    return lw_fail (error, LW_ERROR_SYNTAX,
                    _ ("“%s” is not the number of a finding, from 1 to %u."), words[0], count);
  finding = g_list_model_get_item (findings, (guint) number - 1);

  if (words[1] != NULL &&
      (!g_ascii_string_to_unsigned (words[1], 10, 1, G_MAXUINT, &number, NULL) ||
       number > finding->stores->len))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("The finding has no store with the number “%s”."),
                    words[1]);
  lw_findings_select (lw_workbench_show_model (workbench, DOCK), finding,
                      words[1] != NULL ? finding->stores->pdata[number - 1] : NULL);
  return TRUE;
}

const LwCommand lw_checker_commands[] = {
  { "check-again", check_again, can_check_again },
  { "check-memory", check_memory, can_check, .takes_argument = TRUE },
  { "debug-finding", debug_finding, can_debug_finding },
  { "find-nan", find_nan, can_search, .takes_argument = TRUE },
  { "find-writer", find_writer, .takes_argument = TRUE },
  { "finding", select_finding, has_findings, .takes_argument = TRUE },
  { "ignore-finding", ignore_finding, can_ignore_finding },
  { "stop-ignoring", stop_ignoring, can_stop_ignoring },
  { NULL },
};
