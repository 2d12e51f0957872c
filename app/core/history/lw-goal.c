#include "core/history/lw-goal.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/source/lw-source-lines.h"
#include "core/values/lw-condition.h"
#include "core/values/lw-evaluator.h"
#include "core/values/lw-value.h"
#include "core/warp/lw-lane-frames.h"
#include "core/warp/lw-source-tokens.h"
#include "core/warp/lw-statement.h"

#define CHANGES " changes"

struct _LwGoal
{
  char *expression;
  gboolean is_change;
  char *fingerprints[LW_WARP_SIZE]; /* the last that each lane had */
};

typedef struct
{
  LwGoal *goal;
  const LwScope *scope;
  LwLaneFrame frames[LW_WARP_SIZE];
  LwGoalTest result;
  GError *error; /* the first */
} Test;

static void
goal_clear (gpointer data)
{
  LwGoal *self = data;

  g_free (self->expression);
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    g_free (self->fingerprints[lane]);
}

LwGoal *
lw_goal_ref (LwGoal *self)
{
  return g_rc_box_acquire (self);
}

void
lw_goal_unref (LwGoal *self)
{
  g_rc_box_release_full (self, goal_clear);
}

LwGoal *
lw_goal_parse (const char *text, GError **error)
{
  g_autoptr (LwGoal) self = g_rc_box_new0 (LwGoal);
  g_autoptr (LwNode) syntax = NULL;

  self->expression = g_strstrip (g_strdelimit (g_strdup (text), "\r\n\t", ' '));
  if (*self->expression == '\0')
    {
      lw_fail (error, LW_ERROR_SYNTAX,
               _ ("Step Until takes a condition, such as “isnan(sum)” or “sum changes”."));
      return NULL;
    }

  /* A variable may be called “changes” too. */
  syntax = lw_condition_parse (NULL, self->expression, NULL);
  self->is_change = syntax == NULL && g_str_has_suffix (self->expression, CHANGES);
  if (self->is_change)
    self->expression[strlen (self->expression) - strlen (CHANGES)] = '\0';
  if (syntax == NULL)
    syntax = lw_condition_parse (NULL, g_strchomp (self->expression), error);
  return syntax != NULL ? g_steal_pointer (&self) : NULL;
}

const char *
lw_goal_get_expression (const LwGoal *self)
{
  return self->expression;
}

gboolean
lw_goal_is_change (const LwGoal *self)
{
  return self->is_change;
}

static gboolean
has_token (const GArray *tokens, const char *name)
{
  for (guint i = 0; i < tokens->len; i++)
    if (g_str_equal (lw_source_token_at (tokens, i)->text, name))
      return TRUE;
  return FALSE;
}

/* A name may come into scope later. One that is misspelt would be waited for until the end. */
gboolean
lw_goal_check_names (const LwGoal *self, const LwScope *scope, GError **error)
{
  g_autoptr (GPtrArray) operands = lw_statement_list_operands (self->expression, 0);
  g_autoptr (GStringChunk) strings = g_string_chunk_new (4096);
  g_autoptr (LwValue) whole = lw_evaluate (scope, self->expression);
  g_autoptr (GArray) tokens = NULL;
  g_autofree char *source = NULL;

  if (!lw_value_failed_with (whole, LW_ERROR_SCOPE))
    return TRUE;

  if (scope->view->frame->file != NULL)
    source =
        lw_source_read (lw_inferior_get_source_map (scope->inferior), scope->view->frame->file);
  tokens = lw_source_tokens_split (source != NULL ? source : "", strings);
  for (guint i = 0; i < operands->len; i++)
    {
      g_autofree char *name = lw_operand_dup_root (g_ptr_array_index (operands, i));
      g_autoptr (LwValue) value = has_token (tokens, name) ? NULL : lw_evaluate (scope, name);

      if (value != NULL && lw_value_failed_with (value, LW_ERROR_SCOPE))
        return lw_fail (error, LW_ERROR_SCOPE, "%s", value->error->message);
    }
  return TRUE;
}

static gboolean
test_condition (const LwGoal *self, const LwScope *scope, gboolean *holds, GError **error)
{
  g_autoptr (LwNode) syntax = lw_condition_parse (scope, self->expression, error);
  LwEvaluator evaluator = { scope,
                            scope->context.focus.on_device ? LW_EFFECTS_NONE : LW_EFFECTS_CALLS };

  return syntax != NULL && lw_evaluator_test (&evaluator, syntax, holds, error);
}

static gboolean
test_change (LwGoal *self, const LwScope *scope, guint lane, gboolean *holds, GError **error)
{
  g_autoptr (LwValue) value = lw_evaluate (scope, self->expression);

  if (value->error != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&value->error));
      return FALSE;
    }
  if (strstr (value->text, "…") != NULL)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("It is too large to notice every change. Name an element or a member."));

  *holds = self->fingerprints[lane] != NULL &&
           !g_str_equal (self->fingerprints[lane], value->fingerprint);
  g_free (self->fingerprints[lane]);
  self->fingerprints[lane] = g_steal_pointer (&value->fingerprint);
  return TRUE;
}

static void
test_lane (LwJob *job, guint lane, gpointer data)
{
  Test *test = data;
  LwScope scope = *test->scope;
  g_autoptr (GError) error = NULL;
  gboolean holds = FALSE;

  if (test->frames[lane].level < 0)
    return;
  if (scope.view->kernel != NULL)
    {
      scope.context =
          (LwContext){ lw_warp_get_lane_focus (&scope.view->warp, lane), test->frames[lane].level };
      scope.pc = scope.view->warp.lanes[lane].pc;
    }

  if (test->goal->is_change ? test_change (test->goal, &scope, lane, &holds, &error)
                            : test_condition (test->goal, &scope, &holds, &error))
    {
      test->result.is_known = TRUE;
      test->result.lanes |= (guint32) holds << lane;
    }
  else if (test->error == NULL && !g_error_matches (error, LW_ERROR, LW_ERROR_SCOPE) &&
           !g_error_matches (error, LW_ERROR, LW_ERROR_NO_VALUE))
    test->error = g_steal_pointer (&error);
}

gboolean
lw_goal_test (LwGoal *self, const LwScope *scope, LwGoalTest *result, GError **error)
{
  Test test = { self, scope };
  LwFrameMatcher matcher;

  if (scope->view->kernel != NULL)
    {
      lw_frame_matcher_init (&matcher, scope->job, scope->view);
      lw_frame_matcher_match (&matcher, &scope->view->warp, test.frames);
      lw_frame_matcher_clear (&matcher);
    }
  lw_job_for_each (scope->job, scope->view->kernel != NULL ? LW_WARP_SIZE : 1, test_lane, &test);

  *result = test.result;
  if (test.error != NULL && result->lanes == 0)
    {
      g_propagate_error (error, test.error);
      return FALSE;
    }
  g_clear_error (&test.error);
  return TRUE;
}
