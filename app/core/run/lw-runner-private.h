#pragma once

#include "core/run/lw-runner.h"

/* Of a move that the user has aimed. At most one is set. */
typedef struct
{
  LwFocus thread; /* to run to, if it is on the device */
  guint64 call;   /* to step into */
  guint64 jump;
} LwMoveGoal;

void lw_runner_start_move (LwRunner *self, LwMove how, LwMoveGoal goal);
