/* Warp Watch 1. */

#include "core/warp/lw-warp-watch.h"
#include "core/workbench/lw-workbench-private.h"

static gboolean
warp_watch (LwWorkbench *workbench, const char *expression, GError **error)
{
  lw_model_take_expression (lw_workbench_show_model (workbench, "warp-watch-1"), expression, NULL);
  return TRUE;
}

static gboolean
access_pattern (LwWorkbench *workbench, const char *expression, GError **error)
{
  lw_warp_watch_show_access (lw_workbench_show_model (workbench, "warp-watch-1"), expression);
  return TRUE;
}

const LwCommand lw_warp_commands[] = {
  { "warp-watch", warp_watch, .takes_argument = TRUE },
  { "access-pattern", access_pattern, .takes_argument = TRUE },
  { NULL },
};
