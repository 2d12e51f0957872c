#include "core/history/lw-step-until.h"

#include <glib/gi18n.h>

#include "core/inferior/lw-history.h"
#include "core/run/lw-runner.h"

struct _LwStepUntil
{
  LwAddin parent_instance;

  LwGoal *goal;        /* NULL unless it is running */
  LwView *origin;      /* where it began */
  LwFrame *breakpoint; /* that the user came here by, or NULL; it does not end the steps */
  guint n_steps;
  gboolean is_known; /* the goal had a value at the last stop */
  guint64 held_at;   /* the PC of the last stop, if that came with advice; else 0 */
  guint turn;        /* changes with each step, and at the end */
};

/* The look at one stop. */
typedef struct
{
  LwStepUntil *owner;
  LwInferior *inferior;
  LwGoal *goal;
  LwView *view;
  guint turn;
} Turn;

G_DEFINE_FINAL_TYPE (LwStepUntil, lw_step_until, LW_TYPE_ADDIN)

LwStepUntil *
lw_inferior_get_step_until (LwInferior *self)
{
  return lw_inferior_find_addin (self, LW_TYPE_STEP_UNTIL);
}

gboolean
lw_step_until_is_running (LwStepUntil *self)
{
  return self->goal != NULL;
}

char *
lw_step_until_dup_progress (LwStepUntil *self)
{
  if (self->goal == NULL)
    return NULL;
  return g_strdup_printf (self->is_known ? _ ("Step Until “%s”: step %u. Break All ends it.")
                                         : _ ("Step Until “%s”, which has no value here: step %u. "
                                              "Break All ends it."),
                          lw_goal_get_expression (self->goal), self->n_steps);
}

static void
drop (LwStepUntil *self)
{
  self->turn++;
  g_clear_pointer (&self->goal, lw_goal_unref);
  g_clear_pointer (&self->origin, lw_view_unref);
  g_clear_pointer (&self->breakpoint, lw_frame_free);
}

static void
conclude (LwStepUntil *self, const char *message)
{
  LwInferior *inferior = lw_addin_get_inferior (self);

  drop (self);
  lw_log_add (lw_inferior_get_log (inferior), LW_LOG_INFO, "%s", message);
  lw_inferior_set_advice (inferior, message, lw_inferior_needs_restart (inferior));
}

/* @reason is a sentence. */
static char *
describe_end (LwStepUntil *self, const char *reason)
{
  g_autofree char *ended = g_strdup_printf (
      ngettext ("Step Until “%s” has ended after %u step, without being met.",
                "Step Until “%s” has ended after %u steps, without being met.", self->n_steps),
      lw_goal_get_expression (self->goal), self->n_steps);

  return g_strjoin (" ", ended, reason, NULL);
}

static void
give_up (LwStepUntil *self, const char *reason)
{
  g_autofree char *message = describe_end (self, reason);

  conclude (self, message);
}

void
lw_step_until_cancel (LwStepUntil *self)
{
  if (self->goal != NULL)
    give_up (self, NULL);
}

static char *
describe_success (LwStepUntil *self, const LwView *view, guint lane, guint32 lanes)
{
  const char *expression = lw_goal_get_expression (self->goal);
  gboolean is_change = lw_goal_is_change (self->goal);
  guint n_others = (guint) __builtin_popcount (lanes) - 1;
  GString *text = g_string_new (NULL);

  if (view->kernel == NULL)
    g_string_printf (text, is_change ? _ ("“%s” has changed.") : _ ("“%s” holds."), expression);
  else
    g_string_printf (text,
                     is_change ? _ ("“%s” has changed in lane %u.") : _ ("“%s” holds in lane %u."),
                     expression, lane);
  if (n_others > 0)
    g_string_append_printf (g_string_append_c (text, ' '),
                            ngettext ("The same goes for %u other lane.",
                                      "The same goes for %u other lanes.", n_others),
                            n_others);
  g_string_append_printf (g_string_append_c (text, ' '),
                          ngettext ("It took %u step; Step Back goes through it.",
                                    "It took %u steps; Step Back goes through them.",
                                    self->n_steps),
                          self->n_steps);
  return g_string_free (text, FALSE);
}

static void
succeed (LwStepUntil *self, const LwView *view, guint32 lanes)
{
  guint lane = view->kernel != NULL && (lanes >> view->lane & 1) ? view->lane
                                                                 : (guint) __builtin_ctz (lanes);
  g_autofree char *message = describe_success (self, view, lane, lanes);

  conclude (self, message);
  if (view->kernel != NULL && lane != view->lane)
    {
      LwFocus focus = lw_warp_get_lane_focus (&view->warp, lane);

      lw_inferior_set_focus (lw_addin_get_inferior (self), &focus);
    }
}

static gboolean
is_same_thread (const LwView *origin, const LwView *view)
{
  return origin->kernel != NULL ? lw_warp_contains (&origin->warp, &view->context.focus)
                                : lw_focus_equal (&origin->context.focus, &view->context.focus);
}

static gboolean
has_source (LwInferior *inferior, const LwFrame *frame)
{
  g_autofree char *path =
      lw_source_map_resolve (lw_inferior_get_source_map (inferior), frame->file);

  return path != NULL;
}

/* Why there can be no further step from this stop; NULL if there can. */
static const char *
find_obstacle (LwStepUntil *self, const LwView *view)
{
  LwInferior *inferior = lw_addin_get_inferior (self);
  const LwStop *stop = lw_inferior_get_stop (inferior);
  const LwFrame *frame = view->frame;

  /* A warp that is held at a barrier passes it with the next step, if it can. */
  if (lw_inferior_get_advice (inferior) != NULL && self->held_at == view->top_frame->pc)
    return lw_inferior_get_advice (inferior);
  if (stop->reason == LW_STOP_BREAKPOINT &&
      (self->breakpoint == NULL || self->breakpoint->line != frame->line ||
       g_strcmp0 (self->breakpoint->file, frame->file) != 0))
    return _ ("The program has come to a breakpoint.");
  if (stop->reason != LW_STOP_BREAKPOINT && stop->reason != LW_STOP_STEP)
    return lw_inferior_get_message (inferior);
  if (!is_same_thread (self->origin, view))
    return stop->remark != NULL ? stop->remark : _ ("Another thread has the focus.");
  if (g_strcmp0 (frame->function, self->origin->frame->function) != 0 &&
      (!self->is_known || !has_source (inferior, frame)))
    return _ ("The function has returned.");
  return NULL;
}

static void
take_turn (LwJob *job, gpointer data)
{
  const Turn *turn = data;
  LwStepUntil *self = turn->owner;
  gboolean is_first = self->n_steps == 0;
  g_autoptr (GError) error = NULL;
  g_autofree char *obstacle = NULL;
  g_auto (LwScope) scope = { 0 };
  LwGoalTest test = { 0 };

  if (turn->turn != self->turn)
    return;

  lw_scope_init (&scope, turn->inferior, job, turn->view);
  if (is_same_thread (self->origin, turn->view) &&
      (!is_first || lw_goal_check_names (turn->goal, &scope, &error)))
    lw_goal_test (turn->goal, &scope, &test, &error);
  lw_history_complete (turn->inferior, job);
  if (lw_job_is_cancelled (job) || turn->turn != self->turn)
    return;

  /* A pointer that has yet to be set is no reason not to begin. */
  if (is_first && g_error_matches (error, LW_ERROR, LW_ERROR_MEMORY))
    g_clear_error (&error);
  self->is_known = test.is_known;

  if (is_first && error != NULL)
    {
      drop (self);
      lw_inferior_dismiss_advice (turn->inferior);
      lw_inferior_report_problem (turn->inferior, _ ("Step Until cannot test “%s”. %s"),
                                  lw_goal_get_expression (turn->goal), error->message);
    }
  else if (!is_first && test.lanes != 0)
    succeed (self, turn->view, test.lanes);
  else if (!is_first && (obstacle = g_strdup (find_obstacle (self, turn->view))) != NULL)
    give_up (self, obstacle);
  else if (error != NULL)
    give_up (self, error->message);
  else
    {
      self->turn++;
      self->n_steps++;
      self->held_at =
          lw_inferior_get_advice (turn->inferior) != NULL ? turn->view->top_frame->pc : 0;
      lw_runner_move (lw_inferior_get_runner (turn->inferior), LW_MOVE_STEP_OVER);
    }
}

/* A turn that has not led to a step was cancelled: the user has done something else. */
static void
turn_free (gpointer data)
{
  Turn *turn = data;

  if (turn->turn == turn->owner->turn)
    lw_step_until_cancel (turn->owner);
  g_object_unref (turn->owner);
  g_object_unref (turn->inferior);
  lw_goal_unref (turn->goal);
  lw_view_unref (turn->view);
  g_free (turn);
}

static void
start_turn (LwStepUntil *self, LwInferior *inferior)
{
  Turn *turn;

  if (self->goal == NULL)
    return;

  turn = g_new (Turn, 1);
  *turn = (Turn){ g_object_ref (self), g_object_ref (inferior), lw_goal_ref (self->goal),
                  lw_view_ref (lw_inferior_get_view (inferior)), self->turn };
  lw_inferior_start_job (inferior, LW_PRIORITY_VISIBLE, take_turn, turn, turn_free);
}

static LwFrame *
dup_last_breakpoint (LwInferior *inferior)
{
  const LwRecord *record;

  for (guint i = 0; (record = lw_history_get (inferior, i)) != NULL; i++)
    if (record->reason == LW_STOP_BREAKPOINT)
      return lw_frame_copy (record->view->frame);
  return NULL;
}

void
lw_step_until_start (LwStepUntil *self, LwGoal *goal)
{
  LwInferior *inferior = lw_addin_get_inferior (self);

  lw_history_go_to (inferior, 0);
  drop (self);
  self->goal = lw_goal_ref (goal);
  self->origin = lw_view_copy_place (lw_inferior_get_view (inferior));
  self->breakpoint = dup_last_breakpoint (inferior);
  self->n_steps = 0;
  self->is_known = TRUE;
  start_turn (self, inferior);
  lw_inferior_dismiss_advice (inferior);
}

/* A step that the debugger refuses ends where it began, and would do so for ever. */
static void
on_problem (LwStepUntil *self)
{
  lw_step_until_cancel (self);
}

static void
lw_step_until_attach (LwAddin *addin, LwInferior *inferior)
{
  g_signal_connect_object (inferior, "stopped", G_CALLBACK (start_turn), addin, G_CONNECT_SWAPPED);
  g_signal_connect_object (inferior, "problem", G_CALLBACK (on_problem), addin, G_CONNECT_SWAPPED);
}

static gboolean
lw_step_until_is_busy (LwAddin *addin)
{
  return lw_step_until_is_running (LW_STEP_UNTIL (addin));
}

static void
lw_step_until_reset (LwAddin *addin)
{
  LwStepUntil *self = LW_STEP_UNTIL (addin);
  g_autofree char *message =
      self->goal != NULL ? describe_end (self, _ ("The run is over.")) : NULL;

  if (message != NULL)
    lw_log_add (lw_inferior_get_log (lw_addin_get_inferior (self)), LW_LOG_INFO, "%s", message);
  drop (self);
}

static void
lw_step_until_class_init (LwStepUntilClass *klass)
{
  LW_ADDIN_CLASS (klass)->attach = lw_step_until_attach;
  LW_ADDIN_CLASS (klass)->is_busy = lw_step_until_is_busy;
  LW_ADDIN_CLASS (klass)->reset = lw_step_until_reset;
}

static void
lw_step_until_init (LwStepUntil *self)
{
}
