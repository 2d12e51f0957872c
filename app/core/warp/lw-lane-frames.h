#pragma once

#include "core/session/lw-scope.h"

/* How a lane of the focus warp stands to the focus lane. */
typedef enum
{
  LW_LANE_ROLE_FOCUS,
  LW_LANE_ROLE_SAME,     /* at the focus lane's PC */
  LW_LANE_ROLE_DIVERGED, /* at another */
  LW_LANE_ROLE_EXITED,
  LW_LANE_ROLE_UNLAUNCHED,
} LwLaneRole;

#define LW_NO_FRAME (-1)

/* The call stacks of the focus warp's lanes, and in each the frame that matches the selected one.
 */
typedef struct
{
  GPtrArray *stacks[LW_WARP_SIZE]; /* of LwFrame, innermost first; NULL if unknown */
  int levels[LW_WARP_SIZE];        /* LW_NO_FRAME if no frame matches */
  /* Lanes whose frames are at one PC see the same names and types, and have the same leader. The
   * focus lane leads its own. */
  guint leaders[LW_WARP_SIZE];
} LwLaneFrames;

LwLaneRole lw_view_get_lane_role (const LwView *view, guint lane);
guint32 lw_view_get_culprits (const LwView *view, LwFaults *faults);

int lw_stack_match_frame (const GPtrArray *stack, const GPtrArray *focus_stack, int level);

void lw_lane_frames_read (LwLaneFrames *self, LwJob *job, const LwView *view);
void lw_lane_frames_clear (LwLaneFrames *self);
LwScope lw_lane_frames_get_scope (const LwLaneFrames *self, const LwScope *scope, guint lane);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwLaneFrames, lw_lane_frames_clear)
