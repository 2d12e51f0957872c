/* The history, Step Until, the Timeline and Compare Lanes. */

#include <glib/gi18n.h>

#include "core/history/lw-comparison.h"
#include "core/history/lw-step-until.h"
#include "core/history/lw-timeline.h"
#include "core/warp/lw-statement.h"
#include "core/workbench/lw-workbench-private.h"

static guint
get_steps_back (LwWorkbench *workbench)
{
  return lw_history_get_steps_back (lw_workbench_get_inferior (workbench));
}

static gboolean
has_history (LwWorkbench *workbench)
{
  return lw_session_get_shown_view (workbench->session) != NULL;
}

static gboolean
can_step_back (LwWorkbench *workbench)
{
  return has_history (workbench) && lw_history_get (lw_workbench_get_inferior (workbench),
                                                    get_steps_back (workbench) + 1) != NULL;
}

static gboolean
is_in_past (LwWorkbench *workbench)
{
  return get_steps_back (workbench) > 0;
}

/* A command of the Console, or a write, must finish in the present that it began in. */
static gboolean
check_can_leave (LwWorkbench *workbench, GError **error)
{
  LwBackend *backend = lw_inferior_get_backend (lw_workbench_get_inferior (workbench));

  return is_in_past (workbench) || !lw_backend_is_busy (backend, LW_PRIORITY_CONTROL) ||
         lw_fail (error, LW_ERROR_UNAVAILABLE, _ ("The previous command is still running."));
}

static gboolean
go_to (LwWorkbench *workbench, guint steps_back, GError **error)
{
  if (!check_can_leave (workbench, error))
    return FALSE;
  lw_history_go_to (lw_workbench_get_inferior (workbench), steps_back);
  return TRUE;
}

static gboolean
step_back (LwWorkbench *workbench, const char *argument, GError **error)
{
  return go_to (workbench, get_steps_back (workbench) + 1, error);
}

static gboolean
step_forward (LwWorkbench *workbench, const char *argument, GError **error)
{
  return go_to (workbench, get_steps_back (workbench) - 1, error);
}

static gboolean
return_to_present (LwWorkbench *workbench, const char *argument, GError **error)
{
  return go_to (workbench, 0, error);
}

/* Up to two whole numbers, with spaces or a comma between them. Returns how many, or 0. */
static guint
parse_numbers (const char *text, guint numbers[2])
{
  g_auto (GStrv) words = g_regex_split_simple ("\\s*,\\s*|\\s+", text, 0, 0);
  guint count = 0;

  for (guint64 number; words[count] != NULL; count++)
    {
      if (count == 2 || !g_ascii_string_to_unsigned (words[count], 10, 0, G_MAXINT, &number, NULL))
        return 0;
      numbers[count] = (guint) number;
    }
  return count;
}

static gboolean
check_lane (guint lane, GError **error)
{
  return lane < LW_WARP_SIZE ||
         lw_fail (error, LW_ERROR_CONTEXT, _ ("There is no lane %u: lanes go from 0 to 31."), lane);
}

/* "STEPS_BACK [LANE]" */
static gboolean
go_to_stop (LwWorkbench *workbench, const char *argument, GError **error)
{
  LwInferior *inferior = lw_workbench_get_inferior (workbench);
  guint numbers[2] = { 0 };
  guint count = parse_numbers (argument, numbers);
  const LwRecord *record = lw_history_get (inferior, numbers[0]);
  LwFocus focus;

  if (count == 0)
    return lw_fail (
        error, LW_ERROR_SYNTAX,
        _ ("“go-to-stop” takes the number of stops to go back, and optionally a lane."));
  if (record == NULL)
    return lw_fail (error, LW_ERROR_CONTEXT, _ ("The history does not go back that far."));
  if (count == 1 || record->view->kernel == NULL)
    return go_to (workbench, numbers[0], error);
  if (!check_lane (numbers[1], error) || !check_can_leave (workbench, error))
    return FALSE;

  focus = lw_warp_get_lane_focus (&record->view->warp, numbers[1]);
  lw_history_go_to_thread (inferior, numbers[0], &focus);
  return TRUE;
}

/* The Timeline takes its colours from the goal's first variable, unless it has its own. */
static gboolean
step_until (LwWorkbench *workbench, const char *argument, GError **error)
{
  g_autoptr (LwGoal) goal = lw_goal_parse (argument, error);
  g_autoptr (GPtrArray) operands = NULL;
  LwTimeline *timeline;

  if (goal == NULL)
    return FALSE;

  operands = lw_statement_list_operands (lw_goal_get_expression (goal), 0);
  timeline = lw_workbench_show_model (workbench, "timeline");
  lw_history_go_to (lw_workbench_get_inferior (workbench), 0);
  lw_timeline_suggest (timeline, operands->len > 0 ? g_ptr_array_index (operands, 0) : "");
  lw_step_until_start (lw_inferior_get_step_until (lw_workbench_get_inferior (workbench)), goal);
  return TRUE;
}

static gboolean
timeline (LwWorkbench *workbench, const char *expression, GError **error)
{
  lw_timeline_set_expression (lw_workbench_show_model (workbench, "timeline"), expression);
  return TRUE;
}

static gboolean
compare_lanes (LwWorkbench *workbench, const char *argument, GError **error)
{
  guint lanes[2];

  if (parse_numbers (argument, lanes) != 2)
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“compare-lanes” takes two lane numbers."));
  if (!check_lane (lanes[0], error) || !check_lane (lanes[1], error))
    return FALSE;

  lw_comparison_set_lanes (lw_workbench_show_model (workbench, "compare"), lanes[0], lanes[1]);
  return TRUE;
}

const LwCommand lw_history_commands[] = {
  { "step-back", step_back, can_step_back },
  { "step-forward", step_forward, is_in_past },
  { "return-to-present", return_to_present, is_in_past, .is_done = has_history },
  { "go-to-stop", go_to_stop, has_history, .takes_argument = TRUE },
  { "step-until", step_until, lw_workbench_can_resume, .takes_argument = TRUE },
  { "timeline", timeline, .takes_argument = TRUE },
  { "compare-lanes", compare_lanes, .takes_argument = TRUE },
  { NULL },
};
