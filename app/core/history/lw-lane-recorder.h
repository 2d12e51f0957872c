#pragma once

#include "core/inferior/lw-model.h"
#include "core/inferior/lw-scope.h"

/* Variables are read in so many frames of a lane, from the innermost. A library's do not count. */
#define LW_MAX_RECORDED_FRAMES 8

/* Puts the stack and the variables of each lane of the focus warp in the record of the stop, and
 * where they have parted. It shows nothing. */
#define LW_TYPE_LANE_RECORDER (lw_lane_recorder_get_type ())
G_DECLARE_FINAL_TYPE (LwLaneRecorder, lw_lane_recorder, LW, LANE_RECORDER, LwModel)

/* These add to the present stop's record what it lacks of some @lanes, a bit for each. Variables
 * are read only where the stack has been. They may wait. */
void lw_record_read_stacks (LwRecord *self, const LwScope *scope, guint32 lanes);
void lw_record_read_variables (LwRecord *self, const LwScope *scope, guint32 lanes);
/* Whether the variables of a lane with this @stack include those of the frame @level. */
gboolean lw_stack_is_frame_recorded (const GPtrArray *stack, guint level);
