/* Moves whose goal has to be looked up first: a thread, a call or a line. */

#include "core/run/lw-host-code.h"
#include "core/run/lw-runner-private.h"

typedef struct
{
  LwInferior *inferior;
  LwFocus thread;
  char *text; /* a callee, or a file */
  int line;
} Aim;

static void
aim_free (gpointer data)
{
  Aim *aim = data;

  g_object_unref (aim->inferior);
  g_free (aim->text);
  g_free (aim);
}

/* Takes the text of @aim. */
static void
start_aiming (LwRunner *self, LwJobFunc func, Aim aim)
{
  aim.inferior = g_object_ref (lw_addin_get_inferior (self));
  lw_inferior_start_job (aim.inferior, LW_PRIORITY_CONTROL, func, g_memdup2 (&aim, sizeof aim),
                         aim_free);
}

/* Starts the move unless there is an @error. */
static void
finish_aiming (const Aim *aim, LwJob *job, LwMove how, LwMoveGoal goal, const GError *error)
{
  if (lw_job_is_cancelled (job))
    return;
  if (error != NULL)
    lw_inferior_report_problem (aim->inferior, "%s", error->message);
  else
    lw_runner_start_move (lw_inferior_get_runner (aim->inferior), how, goal);
}

static void
aim_at_thread (LwJob *job, gpointer data)
{
  const Aim *aim = data;
  g_autoptr (LwView) view = lw_view_ref (lw_inferior_get_view (aim->inferior));
  g_autoptr (GError) error = NULL;

  if (!lw_view_check_upcoming (view, job, &aim->thread, &error) &&
      lw_view_check_focus (view, job, &aim->thread, NULL))
    lw_inferior_set_focus (aim->inferior, &aim->thread);
  else
    finish_aiming (aim, job, LW_MOVE_CONTINUE, (LwMoveGoal){ aim->thread }, error);
}

static void
aim_at_call (LwJob *job, gpointer data)
{
  const Aim *aim = data;
  g_autoptr (LwView) view = lw_view_ref (lw_inferior_get_view (aim->inferior));
  g_autoptr (GError) error = NULL;
  g_autoptr (GArray) calls = lw_host_code_list_calls (aim->inferior, view, job, &error);
  const LwCall *call = calls != NULL ? lw_calls_find (calls, aim->text, &error) : NULL;

  finish_aiming (aim, job, LW_MOVE_STEP_INTO,
                 (LwMoveGoal){ .call = call != NULL ? call->address : 0 }, error);
}

static void
aim_at_line (LwJob *job, gpointer data)
{
  const Aim *aim = data;
  g_autoptr (LwView) view = lw_view_ref (lw_inferior_get_view (aim->inferior));
  g_autoptr (GError) error = NULL;
  LwMoveGoal goal = { 0 };

  lw_host_code_find_line (aim->inferior, view, job, aim->text, aim->line, &goal.jump, &error);
  finish_aiming (aim, job, LW_MOVE_STEP_INSTRUCTION, goal, error);
}

gboolean
lw_runner_can_run_to_thread (LwRunner *self)
{
  LwInferior *inferior = lw_addin_get_inferior (self);

  return lw_inferior_can_resume (inferior) && lw_inferior_is_on_device (inferior) &&
         lw_inferior_get_stop (inferior)->reason != LW_STOP_EXCEPTION;
}

void
lw_runner_run_to_thread (LwRunner *self, const LwFocus *thread)
{
  start_aiming (self, aim_at_thread, (Aim){ .thread = *thread });
}

void
lw_runner_step_into_specific (LwRunner *self, const char *choice)
{
  start_aiming (self, aim_at_call, (Aim){ .text = g_strdup (choice) });
}

void
lw_runner_set_next_statement (LwRunner *self, const char *file, int line)
{
  start_aiming (self, aim_at_line, (Aim){ .text = g_strdup (file), .line = line });
}
