#pragma once

#include "core/inferior/lw-record.h"
#include "core/warp/lw-lane-values.h"

/* A new array with an LwRecordedValue for each lane. */
GArray *lw_lane_values_record (const LwLaneValues *self);
/* What @expression was in one lane, in the frame that matches the record's: from a column, or from
 * the lane's variables. NULL if it was not recorded. */
const LwRecordedValue *
lw_record_find_lane_value (const LwRecord *self, const char *expression, guint lane);
/* The same for all lanes, without a pattern. A cell that was not recorded says so. */
LwLaneValues *lw_lane_values_recall (const LwRecord *record, const char *expression);
