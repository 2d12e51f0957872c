/* Setting and deleting breakpoints. */

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/run/lw-data-breakpoint.h"
#include "core/workbench/lw-workbench-private.h"

static LwBreakpoints *
get_breakpoints (LwWorkbench *workbench)
{
  return lw_session_get_breakpoints (workbench->session);
}

static gboolean
add (LwWorkbench *workbench, const char *text, GError **error)
{
  return lw_breakpoints_add_from_text (get_breakpoints (workbench), text, error) != NULL;
}

static gboolean
add_data (LwWorkbench *workbench, const char *expression, GError **error)
{
  lw_data_breakpoint_add (lw_workbench_get_inferior (workbench), expression);
  return TRUE;
}

/* Scripts set up the breakpoint that was made last. */
static LwBreakpoint *
get_last (LwWorkbench *workbench, GError **error)
{
  LwBreakpoints *all = get_breakpoints (workbench);

  if (lw_breakpoints_get_count (all) == 0)
    {
      lw_fail (error, LW_ERROR_FAILED, _ ("There is no breakpoint."));
      return NULL;
    }

  return lw_breakpoints_get (all, lw_breakpoints_get_count (all) - 1);
}

static gboolean
set_hits (LwWorkbench *workbench, const char *rule, GError **error)
{
  LwBreakpoint *breakpoint = get_last (workbench, error);

  if (breakpoint == NULL || !lw_breakpoint_parse_hit_rule (breakpoint, rule, error))
    return FALSE;
  lw_breakpoints_edited (get_breakpoints (workbench), breakpoint);
  return TRUE;
}

static gboolean
set_log (LwWorkbench *workbench, const char *message, GError **error)
{
  LwBreakpoint *breakpoint = get_last (workbench, error);

  if (breakpoint == NULL)
    return FALSE;
  lw_text_set (&breakpoint->trace, *message != '\0' ? message : NULL);
  lw_breakpoints_edited (get_breakpoints (workbench), breakpoint);
  return TRUE;
}

static gboolean
delete_all (LwWorkbench *workbench, const char *argument, GError **error)
{
  lw_breakpoints_remove_all (get_breakpoints (workbench));
  return TRUE;
}

const LwCommand lw_breakpoint_commands[] = {
  { "break", add, .takes_argument = TRUE },
  { "break-data", add_data, lw_workbench_can_change, .takes_argument = TRUE },
  { "break-hits", set_hits, .takes_argument = TRUE },
  { "break-log", set_log, .takes_argument = TRUE },
  { "delete-breakpoints", delete_all },
  { NULL },
};
