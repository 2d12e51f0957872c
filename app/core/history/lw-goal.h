#pragma once

#include "core/inferior/lw-scope.h"

/* What Step Until waits for: a condition, or with “changes” after it, an expression. Functions that
 * take a scope may wait. */
typedef struct _LwGoal LwGoal;

/* What a goal comes to at one stop. A host thread counts as lane 0. */
typedef struct
{
  guint32 lanes;     /* in which it is met */
  gboolean is_known; /* it has a value in some lane */
} LwGoalTest;

/* Checks only the syntax. */
LwGoal *lw_goal_parse (const char *text, GError **error);
LwGoal *lw_goal_ref (LwGoal *self);
void lw_goal_unref (LwGoal *self);
/* Without the word “changes”. */
const char *lw_goal_get_expression (const LwGoal *self);
gboolean lw_goal_is_change (const LwGoal *self);

/* Fails for a name that means nothing in @scope, and is nowhere in its source file. */
gboolean lw_goal_check_names (const LwGoal *self, const LwScope *scope, GError **error);
/* Tests it in each lane of the scope's warp, or in its host thread. A change is one since the last
 * test that gave the lane a value. A lane in which it is out of scope or has no value is passed
 * over; any other failure is an error. */
gboolean lw_goal_test (LwGoal *self, const LwScope *scope, LwGoalTest *result, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwGoal, lw_goal_unref)
