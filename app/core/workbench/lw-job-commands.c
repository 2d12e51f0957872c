/* The ranks of a live job. */

#include <glib/gi18n.h>

#include "core/workbench/lw-workbench-private.h"

#define MAX_PATIENCE_SECONDS 86400

static gboolean
move_ranks (LwWorkbench *workbench, const char *name, GError **error)
{
  for (LwMovedRanks moved = 0; moved < LW_N_MOVED; moved++)
    if (g_str_equal (name, lw_moved_ranks_get_name (moved)))
      {
        lw_world_set_moved (lw_session_get_world (workbench->session), moved);
        return TRUE;
      }
  return lw_fail (error, LW_ERROR_USAGE, _ ("“move-ranks” takes “all”, “group” or “one”."));
}

static gboolean
set_patience (LwWorkbench *workbench, const char *argument, GError **error)
{
  guint64 seconds;

  if (!g_ascii_string_to_unsigned (argument, 10, 1, MAX_PATIENCE_SECONDS, &seconds, NULL))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” is not a number of seconds."), argument);
  lw_world_set_patience (lw_session_get_world (workbench->session),
                         (GTimeSpan) seconds * G_TIME_SPAN_SECOND);
  return TRUE;
}

static gboolean
rank_watch (LwWorkbench *workbench, const char *expression, GError **error)
{
  lw_model_take_expression (lw_workbench_show_model (workbench, "rank-watch"), expression, NULL);
  return TRUE;
}

const LwCommand lw_job_commands[] = {
  { "move-ranks", move_ranks, .takes_argument = TRUE },
  { "rank-patience", set_patience, .takes_argument = TRUE },
  { "rank-watch", rank_watch, .takes_argument = TRUE },
  { NULL },
};
