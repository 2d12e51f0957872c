#pragma once

#include "core/inferior/lw-scope.h"
#include "core/warp/lw-lane-look.h"

/* Functions that take a job may wait. */

/* How a lane of the focus warp relates to the focus lane. */
typedef enum
{
  LW_LANE_ROLE_FOCUS,
  LW_LANE_ROLE_SAME,     /* at the focus lane's PC */
  LW_LANE_ROLE_DIVERGED, /* at another */
  LW_LANE_ROLE_EXITED,
  LW_LANE_ROLE_UNLAUNCHED,
} LwLaneRole;

#define LW_NO_FRAME (-1)
#define LW_UNKNOWN_STACK (-2)

/* The frame of a lane that matches the selected one. */
typedef struct
{
  int level;     /* or LW_NO_FRAME, or LW_UNKNOWN_STACK */
  guint64 place; /* lanes with the same one see the same names and types */
} LwLaneFrame;

/* Finds those frames, in any warp of the focus kernel, for the length of one job. */
typedef struct
{
  LwJob *job;
  const LwView *view;
  GPtrArray *focus_stack; /* NULL if unknown */
  guint64 focus_place;
  GHashTable *kernel_stacks; /* the stacks of one frame, by their PC */
} LwFrameMatcher;

/* "0–3, 8", for a bit for each lane. */
char *lw_lanes_to_string (guint32 lanes);
LwLaneRole lw_view_get_lane_role (const LwView *view, guint lane);
/* By what it waits for and where it is, as though it had neither the focus nor a fault. */
LwLaneLook lw_view_get_lane_look (const LwView *view, guint lane);
/* A bit for each lane of the focus warp that caused the exception. */
guint32 lw_view_get_faulting_lanes (const LwView *view, LwFaults *faults);
/* What to call a thread that was launched and is gone. The Memory Checker's dumps leave out the
 * threads that did not fault. */
const char *lw_describe_exit (LwInferior *inferior);
/* Why a lane has no values; NULL if it has. */
const char *lw_view_get_absence (const LwView *view, LwInferior *inferior, guint lane);
/* For tooltips and screen readers. */
char *lw_view_explain_lane (const LwView *view, LwInferior *inferior, guint lane);
/* Whether an expression gives each lane the same in two views of one epoch. @other may be NULL. */
gboolean lw_view_has_same_lanes (const LwView *view, const LwView *other);

/* A thread's LwFrames, innermost first; NULL unless all can be read, since matching needs the outer
 * end. The caller owns the array. */
GPtrArray *lw_stack_read (LwJob *job, const LwFocus *focus);
/* The level in @stack of the frame that was reached through the same functions, from the kernel
 * inwards, as frame @level of @focus_stack. Either stack may go deeper. A function that is not in
 * recursion also matches if it was reached another way. */
int lw_stack_match_frame (const GPtrArray *stack, const GPtrArray *focus_stack, int level);

/* @view has its focus on the GPU. */
void lw_frame_matcher_init (LwFrameMatcher *self, LwJob *job, const LwView *view);
void lw_frame_matcher_clear (LwFrameMatcher *self);
/* May wait. */
void
lw_frame_matcher_match (LwFrameMatcher *self, const LwWarp *warp, LwLaneFrame frames[LW_WARP_SIZE]);
