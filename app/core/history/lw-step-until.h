#pragma once

#include "core/history/lw-goal.h"
#include "core/inferior/lw-addin.h"

/* Steps over, and completes the record of each stop, until a goal is met in a lane of the focus
 * warp or in the host thread. How it ends is the inferior's advice. It needs an LwRunner. */
#define LW_TYPE_STEP_UNTIL (lw_step_until_get_type ())
G_DECLARE_FINAL_TYPE (LwStepUntil, lw_step_until, LW, STEP_UNTIL, LwAddin)

LwStepUntil *lw_inferior_get_step_until (LwInferior *self);

/* The program must be stopped, and live. A goal that cannot be tested there is a "problem". */
void lw_step_until_start (LwStepUntil *self, LwGoal *goal);
gboolean lw_step_until_is_running (LwStepUntil *self);
/* A step that is under way is left to run control. */
void lw_step_until_cancel (LwStepUntil *self);
/* For the status bar; NULL unless it is running. */
char *lw_step_until_dup_progress (LwStepUntil *self);
