/* Starting, stepping and stopping. */

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/base/lw-words.h"
#include "core/hangs/lw-hang-watch.h"
#include "core/history/lw-step-until.h"
#include "core/info/lw-call-stack.h"
#include "core/info/lw-navigation.h"
#include "core/run/lw-runner.h"
#include "core/run/lw-signals.h"
#include "core/workbench/lw-workbench-private.h"

static LwRunner *
get_runner (LwWorkbench *workbench)
{
  return lw_inferior_get_runner (lw_workbench_get_inferior (workbench));
}

static LwStepUntil *
get_step_until (LwWorkbench *workbench)
{
  return lw_inferior_get_step_until (lw_workbench_get_inferior (workbench));
}

static LwWorld *
get_world (LwWorkbench *workbench)
{
  return lw_session_get_world (workbench->session);
}

/* Those of the inferiors that a move applies to that pass @test. */
static GPtrArray *
list_moved (LwWorkbench *workbench, gboolean (*test) (LwInferior *inferior))
{
  GPtrArray *inferiors = lw_world_list_moved (get_world (workbench));

  for (guint i = inferiors->len; i-- > 0;)
    if (!test (inferiors->pdata[i]))
      g_ptr_array_remove_index (inferiors, i);
  return inferiors;
}

static gboolean
can_move (LwWorkbench *workbench, gboolean (*test) (LwInferior *inferior))
{
  g_autoptr (GPtrArray) inferiors = list_moved (workbench, test);

  return inferiors->len > 0;
}

static gboolean
offers_release (LwInferior *inferior)
{
  return lw_runner_offers_release (lw_inferior_get_runner (inferior));
}

/* A rank that waits in a step for another continues too. */
static gboolean
takes_continue (LwInferior *inferior)
{
  return lw_inferior_can_resume (inferior) ||
         lw_runner_is_stepping (lw_inferior_get_runner (inferior));
}

/* The Memory Checker and Start Without Debugging have no debugger. */
static gboolean
is_running (LwInferior *inferior)
{
  return lw_inferior_is_live (inferior) && lw_inferior_get_state (inferior) == LW_STATE_RUNNING &&
         lw_inferior_get_backend (inferior) != NULL;
}

static gboolean
can_resume (LwWorkbench *workbench)
{
  return !lw_world_is_in_step (get_world (workbench)) &&
         can_move (workbench, lw_inferior_can_resume);
}

static gboolean
has_target (LwWorkbench *workbench)
{
  return lw_session_get_target (workbench->session) != NULL;
}

static gboolean
can_start (LwWorkbench *workbench)
{
  return has_target (workbench) && !lw_world_is_alive (get_world (workbench)) &&
         lw_session_get_state (workbench->session) != LW_STATE_STOPPED &&
         lw_session_get_state (workbench->session) != LW_STATE_RUNNING;
}

static gboolean
can_go (LwWorkbench *workbench)
{
  return can_start (workbench) || can_resume (workbench);
}

/* A server holds its program at the first instruction, so there “start” means “go on”. */
static gboolean
can_start_by_name (LwWorkbench *workbench)
{
  return can_start (workbench) ||
         (can_resume (workbench) &&
          lw_session_get_target (workbench->session)->kind != LW_TARGET_PROGRAM);
}

static gboolean
can_break (LwWorkbench *workbench)
{
  return lw_step_until_is_running (get_step_until (workbench)) || can_move (workbench, is_running);
}

static gboolean
can_step (LwWorkbench *workbench)
{
  return can_resume (workbench) || can_move (workbench, offers_release);
}

static gboolean
can_step_or_start (LwWorkbench *workbench)
{
  return can_step (workbench) ||
         (can_start (workbench) && lw_session_get_state (workbench->session) != LW_STATE_FAILED &&
          lw_session_get_target (workbench->session)->kind == LW_TARGET_PROGRAM);
}

static gboolean
can_move_on_host (LwWorkbench *workbench)
{
  return lw_workbench_can_change (workbench) && !lw_workbench_is_on_device (workbench);
}

static gboolean
can_run_to_thread (LwWorkbench *workbench)
{
  return lw_runner_can_run_to_thread (get_runner (workbench));
}

static gboolean
can_look_again (LwWorkbench *workbench)
{
  return lw_workbench_can_change (workbench) &&
         lw_session_get_view (workbench->session)->kernels->len > 0 &&
         lw_inferior_get_stop (lw_workbench_get_inferior (workbench))->reason != LW_STOP_EXCEPTION;
}

static gboolean
has_exited (LwWorkbench *workbench)
{
  return lw_session_get_state (workbench->session) == LW_STATE_EXITED;
}

static gboolean
can_stop (LwWorkbench *workbench)
{
  return lw_world_is_alive (get_world (workbench)) ||
         (lw_session_get_state (workbench->session) != LW_STATE_IDLE && !has_exited (workbench));
}

static gboolean
start (LwWorkbench *workbench, const char *argument, GError **error)
{
  lw_runner_set_cursor (get_runner (workbench), NULL, 0);
  lw_workbench_start (workbench);
  return TRUE;
}

/* A step that has to be released is finished first, so that the ranks stay together. */
static gboolean
move (LwWorkbench *workbench, LwMove how)
{
  g_autoptr (GPtrArray) inferiors =
      list_moved (workbench, how == LW_MOVE_CONTINUE                ? takes_continue
                             : can_move (workbench, offers_release) ? offers_release
                                                                    : lw_inferior_can_resume);

  lw_world_begin_move (get_world (workbench), inferiors);
  for (guint i = 0; i < inferiors->len; i++)
    lw_runner_move (lw_inferior_get_runner (inferiors->pdata[i]), how);
  return TRUE;
}

static gboolean
step_or_start (LwWorkbench *workbench, const char *name, LwMove how, GError **error)
{
  if (can_step (workbench))
    return move (workbench, how);
  if (!lw_runner_set_cursor_at_entry (get_runner (workbench)))
    return lw_workbench_fail_unavailable (workbench, name, error);
  lw_workbench_start (workbench);
  return TRUE;
}

static gboolean
resume (LwWorkbench *workbench, const char *argument, GError **error)
{
  return move (workbench, LW_MOVE_CONTINUE);
}

static gboolean
go (LwWorkbench *workbench, const char *argument, GError **error)
{
  return (can_resume (workbench) ? resume : start) (workbench, argument, error);
}

static gboolean
step_over (LwWorkbench *workbench, const char *argument, GError **error)
{
  return step_or_start (workbench, "step-over", LW_MOVE_STEP_OVER, error);
}

static gboolean
step_into (LwWorkbench *workbench, const char *argument, GError **error)
{
  return step_or_start (workbench, "step-into", LW_MOVE_STEP_INTO, error);
}

static gboolean
step_out (LwWorkbench *workbench, const char *argument, GError **error)
{
  return move (workbench, LW_MOVE_STEP_OUT);
}

static gboolean
step_instruction (LwWorkbench *workbench, const char *argument, GError **error)
{
  return move (workbench, LW_MOVE_STEP_INSTRUCTION);
}

static gboolean
step_into_specific (LwWorkbench *workbench, const char *argument, GError **error)
{
  lw_runner_step_into_specific (get_runner (workbench), argument);
  return TRUE;
}

static gboolean
parse_location (const char *argument, char **file, int *line, GError **error)
{
  g_autofree char *location = lw_bytes_from_text (argument);

  return lw_location_parse (location, file, line) ||
         lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” is not FILE:LINE."), argument);
}

static gboolean
run_to (LwWorkbench *workbench, const char *argument, GError **error)
{
  g_autoptr (GPtrArray) inferiors = NULL;
  g_autofree char *file = NULL;
  int line;

  if (!parse_location (argument, &file, &line, error))
    return FALSE;
  if (can_start (workbench))
    {
      lw_runner_set_cursor (get_runner (workbench), file, line);
      lw_workbench_start (workbench);
      return TRUE;
    }

  inferiors = list_moved (workbench, takes_continue);
  for (guint i = 0; i < inferiors->len; i++)
    lw_runner_set_cursor (lw_inferior_get_runner (inferiors->pdata[i]), file, line);
  return resume (workbench, NULL, error);
}

static gboolean
set_next_statement (LwWorkbench *workbench, const char *argument, GError **error)
{
  g_autofree char *file = NULL;
  int line;

  if (!parse_location (argument, &file, &line, error))
    return FALSE;
  lw_runner_set_next_statement (get_runner (workbench), file, line);
  return TRUE;
}

/* "SIGPIPE nostop pass" */
static gboolean
set_signal (LwWorkbench *workbench, const char *argument, GError **error)
{
  LwSignals *signals = lw_inferior_get_signals (lw_workbench_get_inferior (workbench));
  g_auto (GStrv) words = g_regex_split_simple ("\\s+", argument, 0, 0);
  LwSignal *signal = words[0] != NULL ? lw_signals_find (signals, words[0]) : NULL;
  LwSignalAction action;

  if (signal == NULL || !lw_text_matches (argument, "^\\S+(\\s+(no)?(stop|pass))+$"))
    return lw_fail (error, LW_ERROR_USAGE,
                    _ ("“signal” takes a name from the Signals dock, and “stop”, “nostop”, “pass” "
                       "or “nopass”."));

  action = signal->action;
  for (char **word = words + 1; *word != NULL; word++)
    *(g_str_has_suffix (*word, "stop") ? &action.stops : &action.passes) =
        !g_str_has_prefix (*word, "no");
  /* The dock's model is what keeps the table with the project. */
  lw_workbench_get_model (workbench, "signals");
  lw_signals_set_action (signals, signal, action);
  return TRUE;
}

/* The thread is named as for “focus”. */
static gboolean
run_to_thread (LwWorkbench *workbench, const char *argument, GError **error)
{
  LwFocus thread;

  if (!lw_focus_parse (argument, lw_session_get_view (workbench->session), &thread, error))
    return FALSE;
  lw_runner_run_to_thread (get_runner (workbench), &thread);
  return TRUE;
}

static gboolean
break_all (LwWorkbench *workbench, const char *argument, GError **error)
{
  g_autoptr (GPtrArray) inferiors = list_moved (workbench, is_running);

  lw_step_until_cancel (get_step_until (workbench));
  lw_world_begin_move (get_world (workbench), inferiors);
  for (guint i = 0; i < inferiors->len; i++)
    lw_runner_break_all (lw_inferior_get_runner (inferiors->pdata[i]));
  return TRUE;
}

static gboolean
look_again (LwWorkbench *workbench, const char *argument, GError **error)
{
  lw_workbench_show_model (workbench, "diagnosis");
  return lw_inferior_look_again (lw_workbench_get_inferior (workbench), error);
}

static gboolean
stop (LwWorkbench *workbench, const char *argument, GError **error)
{
  lw_inferior_stop (lw_workbench_get_inferior (workbench));
  return TRUE;
}

static gboolean
select_frame (LwWorkbench *workbench, const char *argument, GError **error)
{
  gint64 level;

  if (!g_ascii_string_to_signed (argument, 10, 0, G_MAXINT, &level, NULL))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” is not the number of a frame."), argument);
  lw_call_stack_switch_to (lw_workbench_get_model (workbench, "call-stack"), (guint) level);
  return TRUE;
}

static gboolean
freeze (LwWorkbench *workbench, const char *name, GError **error)
{
  GListModel *inferiors = lw_session_get_inferiors (workbench->session);
  LwFreezeMode mode;

  if (!lw_freeze_mode_parse (name, &mode, error))
    return FALSE;
  for (guint i = 0; i < g_list_model_get_n_items (inferiors); i++)
    {
      g_autoptr (LwInferior) inferior = g_list_model_get_item (inferiors, i);

      lw_runner_set_mode (lw_inferior_get_runner (inferior), mode);
    }
  return TRUE;
}

const LwCommand lw_run_commands[] = {
  { "go", go, can_go },
  { "start", go, can_start_by_name },
  { "continue", resume, can_resume },
  { "break-all", break_all, can_break },
  { "look-again", look_again, can_look_again },
  { "stop", stop, can_stop, .is_done = has_exited },
  { "restart", start, has_target },
  { "step-over", step_over, can_step_or_start },
  { "step-into", step_into, can_step_or_start },
  { "step-into-specific", step_into_specific, can_move_on_host, .takes_argument = TRUE },
  { "step-out", step_out, can_step },
  { "step-instruction", step_instruction, can_resume },
  { "run-to", run_to, can_go, .takes_argument = TRUE },
  { "run-to-thread", run_to_thread, can_run_to_thread, .takes_argument = TRUE },
  { "set-next-statement", set_next_statement, can_move_on_host, .takes_argument = TRUE },
  { "signal", set_signal, .takes_argument = TRUE },
  { "frame", select_frame, lw_workbench_is_stopped, .takes_argument = TRUE },
  { "freeze", freeze, .takes_argument = TRUE },
  { NULL },
};
