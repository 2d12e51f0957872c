#pragma once

#include "core/inferior/lw-model.h"

/* The focus thread's frames, a page at a time. */
#define LW_TYPE_CALL_STACK (lw_call_stack_get_type ())
G_DECLARE_FINAL_TYPE (LwCallStack, lw_call_stack, LW, CALL_STACK, LwModel)

/* Of LwFrame, innermost first. Those of a GPU thread are followed by the host's at the launch. */
const GPtrArray *lw_call_stack_get_frames (LwCallStack *self);
/* Whether it is one of the host's at the launch. Only its place is left of such a frame. */
gboolean lw_call_stack_is_of_launch (LwCallStack *self, guint level);
/* Selects the frame, or shows the line of one that is of the launch. */
void lw_call_stack_switch_to (LwCallStack *self, guint level);
/* A frame, or with Just My Code several external ones that are folded into one row. The heading of
 * the launch's frames has none. */
typedef struct
{
  guint level;
  guint n_frames;
} LwStackRow;

/* Of LwStackRow. */
const GArray *lw_call_stack_get_rows (LwCallStack *self);
/* Lists the frames of the row that begins at @level, until the thread moves. */
void lw_call_stack_unfold (LwCallStack *self, guint level);
int lw_call_stack_get_selected (LwCallStack *self);
gboolean lw_call_stack_has_more (LwCallStack *self);
/* Doubles what is listed. */
void lw_call_stack_load_more (LwCallStack *self);
