#pragma once

#include "core/warp/lw-lane-values.h"

/* What each cell held at this stop and at the one before, by its warp, frame and expression. */
typedef struct _LwLaneChanges LwLaneChanges;

LwLaneChanges *lw_lane_changes_new (void);
void lw_lane_changes_free (LwLaneChanges *self);
/* The next values are of another run. */
void lw_lane_changes_reset (LwLaneChanges *self);
/* Notes @values, which @reader has read in the focus warp, and marks those that have changed. */
void lw_lane_changes_mark (LwLaneChanges *self,
                           const LwLaneReader *reader,
                           const char *expression,
                           LwLaneValues *values);
