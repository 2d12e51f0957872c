#pragma once

#include "core/session/lw-session.h"

typedef enum
{
  LW_MOVE_CONTINUE,
  LW_MOVE_STEP_OVER,
  LW_MOVE_STEP_INTO,
  LW_MOVE_STEP_OUT,
  LW_MOVE_STEP_INSTRUCTION,
} LwMove;

/* Run control: carries out one move at a time, and gives the session the stop that ends it. */
typedef struct _LwRunner LwRunner;

LwRunner *lw_session_get_runner (LwSession *session);

void lw_runner_move (LwRunner *self, LwMove move);
void lw_runner_break_all (LwRunner *self);
gboolean lw_runner_is_frozen (LwRunner *self, int kernel, LwDim3 block, guint warp_index);

/* For the session. */
LwRunner *lw_runner_new (LwSession *session);
void lw_runner_free (LwRunner *self);
void lw_runner_reset (LwRunner *self);
gboolean lw_runner_launch (LwRunner *self, LwJob *job, GError **error);
char *lw_runner_explain_misses (LwRunner *self);
