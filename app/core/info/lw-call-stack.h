#pragma once

#include "core/inferior/lw-model.h"

/* The focus thread's frames, a page at a time. */
#define LW_TYPE_CALL_STACK (lw_call_stack_get_type ())
G_DECLARE_FINAL_TYPE (LwCallStack, lw_call_stack, LW, CALL_STACK, LwModel)

/* Of LwFrame, innermost first. */
const GPtrArray *lw_call_stack_get_frames (LwCallStack *self);
/* A frame, or with Just My Code several external ones that are folded into one row. */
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
