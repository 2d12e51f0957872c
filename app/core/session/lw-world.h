#pragma once

#include "core/session/lw-live-rank.h"

typedef struct _LwSession LwSession;

/* Which ranks Continue, Break All and the steps apply to. */
typedef enum
{
  LW_MOVED_ALL,
  LW_MOVED_GROUP, /* those that are where the current one is */
  LW_MOVED_ONE,
  LW_N_MOVED,
} LwMovedRanks;

/* The ranks of a session's job. It starts when an inferior whose target has a launcher does, gives
 * each rank that is debugged an inferior of its own, and ends when any of those is stopped or given
 * another target. Without a job it has no ranks, and moves the session's current inferior. Getters
 * return borrowed data, and nothing here waits.
 *
 * Signals:
 *   changed    anything about any rank. While ranks move, it comes a few times a second at most */
#define LW_TYPE_WORLD (lw_world_get_type ())
G_DECLARE_FINAL_TYPE (LwWorld, lw_world, LW, WORLD, GObject)

/* lw-world.c. The @session owns it. */
LwWorld *lw_world_new (LwSession *session);
/* Of LwLiveRank, by their numbers. They stay when the job has ended by itself. */
const GPtrArray *lw_world_get_ranks (LwWorld *self);
/* NULL unless the session's current inferior is a rank's. */
LwLiveRank *lw_world_get_current (LwWorld *self);
/* If the rank is not debugged, a "problem" says so. */
void lw_world_choose (LwWorld *self, guint number);
/* Whether there is a job, and its launcher has not ended. */
gboolean lw_world_is_alive (LwWorld *self);
/* The warning about GPUs that ranks share, or NULL. */
const char *lw_world_get_warning (LwWorld *self);
/* Starts the job of the current inferior's target, and debugs none of its ranks. */
void lw_world_start_without_debugging (LwWorld *self);
/* Ends the job, if there is one. The current inferior is the only one that stays. */
void lw_world_end (LwWorld *self);
/* Whether a "changed" is on its way, or the launcher of a job that was ended is still at it. */
gboolean lw_world_is_busy (LwWorld *self);

/* lw-world-moves.c */
const char *lw_moved_ranks_get_name (LwMovedRanks moved);
LwMovedRanks lw_world_get_moved (LwWorld *self);
void lw_world_set_moved (LwWorld *self, LwMovedRanks moved);
/* A new array of the LwInferiors that a move applies to, whatever their state. */
GPtrArray *lw_world_list_moved (LwWorld *self);
/* Whether ranks are in the middle of a move, so that another would part them. */
gboolean lw_world_is_in_step (LwWorld *self);
/* Call it before @inferiors, which may be NULL, are resumed or paused. Other ranks that are still
 * running are from then on waited for only briefly. */
void lw_world_begin_move (LwWorld *self, const GPtrArray *inferiors);
/* How long a rank may run on without a sign of progress, while another is stopped or has failed,
 * before a script takes it to be waiting for that one. At least a second. */
void lw_world_set_patience (LwWorld *self, GTimeSpan patience);
/* Whether ranks have yet to come, or to get their programs going. */
gboolean lw_world_is_starting (LwWorld *self);
/* Whether each rank has stopped, has ended, or seems to wait for one that has. */
gboolean lw_world_is_settled (LwWorld *self);
/* "ranks 1-3 running"; NULL if all are stopped. */
char *lw_world_dup_summary (LwWorld *self);
