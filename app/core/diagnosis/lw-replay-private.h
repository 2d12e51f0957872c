#pragma once

#include "core/diagnosis/lw-replay.h"

typedef struct
{
  LwEmulatorStep base;
  GArray *targets;    /* of guint: the later steps that a branch can lead to; else NULL */
  guint addends;      /* a bit for each operand that can be had from the result */
  gboolean branches;  /* or exits, or returns */
  gboolean leaves;    /* as lw_flow_leaves() */
  gboolean escapes;   /* a thread may not come back from where this takes it */
  gboolean is_entry;  /* a thread can get here from code that is not replayed */
  LwSlotSet *changed; /* on a way that leads back here; else NULL */
} LwReplayStep;

struct _LwReplay
{
  GArray *steps; /* of LwReplayStep; the last is the stop, which has not run */
  guint access_step;
  LwSassAccess access;
  gboolean is_forecast;
  int last_write[LW_N_SLOTS]; /* the step; -1 if none */
  int last_join;              /* from this step on, there is only one path to the stop */
};

#define lw_replay_get_step(replay, index) (&g_array_index ((replay)->steps, LwReplayStep, index))

gboolean lw_replay_step_may_write (const LwReplayStep *step, int slot);
