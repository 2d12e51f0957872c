/* Grid Watch and Find Thread. */

#include "core/grid/lw-grid-watch.h"
#include "core/workbench/lw-workbench-private.h"

static LwGridWatch *
show_model (LwWorkbench *workbench)
{
  return lw_workbench_show_model (workbench, "grid-watch");
}

static gboolean
grid_watch (LwWorkbench *workbench, const char *expression, GError **error)
{
  lw_grid_watch_set_expression (show_model (workbench), expression);
  return TRUE;
}

static gboolean
set_scope (LwWorkbench *workbench, const char *scope, GError **error)
{
  return lw_grid_watch_set_scope (show_model (workbench), scope, error);
}

static gboolean
cancel (LwWorkbench *workbench, const char *argument, GError **error)
{
  lw_grid_watch_cancel (show_model (workbench));
  return TRUE;
}

static gboolean
find_thread (LwWorkbench *workbench, const char *condition, GError **error)
{
  LwThreadSearch *search = lw_grid_watch_get_search (show_model (workbench));

  lw_thread_search_set_condition (search, condition);
  return lw_thread_search_start (search, error);
}

const LwCommand lw_grid_commands[] = {
  { "grid-watch", grid_watch, .takes_argument = TRUE },
  { "grid-scope", set_scope, .takes_argument = TRUE },
  { .name = "grid-cancel", .run = cancel },
  { "find-thread", find_thread, .takes_argument = TRUE },
  { NULL },
};
