#pragma once

#include "core/inferior/lw-model.h"
#include "core/warp/lw-lane-look.h"

/* One lane at one stop. */
typedef struct
{
  LwLaneLook look;              /* LW_LANE_LOOK_ABSENT if it has no thread */
  gboolean is_with_focus;       /* at the instruction of the lane that had the focus */
  const LwFrame *frame;         /* in the user's code; NULL if that was not recorded */
  const LwRecordedValue *value; /* of the expression; NULL if that was not recorded */
} LwTimelineCell;

/* One stop. It borrows from the history, and lasts until the program moves or is written to. */
typedef struct
{
  const LwRecord *record;
  gboolean is_elsewhere; /* in another warp or host thread than the one shown: it has no cells */
  gboolean splits;       /* lanes that were together at the stop before are apart */
  gboolean rejoins;      /* lanes that were apart are together */
  LwTimelineCell cells[LW_WARP_SIZE];
} LwTimelineStep;

/* The history of the focus warp or host thread, lanes against stops, with one expression. */
#define LW_TYPE_TIMELINE (lw_timeline_get_type ())
G_DECLARE_FINAL_TYPE (LwTimeline, lw_timeline, LW, TIMELINE, LwModel)

/* Empty if there is none. */
const char *lw_timeline_get_expression (LwTimeline *self);
void lw_timeline_set_expression (LwTimeline *self, const char *text);
/* The same, unless the user has chosen one. */
void lw_timeline_suggest (LwTimeline *self, const char *text);

guint lw_timeline_get_count (LwTimeline *self);
/* 1 on the host. */
guint lw_timeline_get_n_lanes (LwTimeline *self);
/* The lane that has the focus. */
guint lw_timeline_get_lane (LwTimeline *self);
void lw_timeline_read_step (LwTimeline *self, guint steps_back, LwTimelineStep *step);
/* The number that gives a value its colour. FALSE if it has none. */
gboolean lw_timeline_cell_get_number (const LwTimelineCell *self, double *number);
/* For tooltips and screen readers. */
char *lw_timeline_explain (LwTimeline *self, guint steps_back, guint lane);
