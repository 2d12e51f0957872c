#pragma once

#include "core/inferior/lw-model.h"

/* The focus thread's frames, a page at a time. */
#define LW_TYPE_CALL_STACK (lw_call_stack_get_type ())
G_DECLARE_FINAL_TYPE (LwCallStack, lw_call_stack, LW, CALL_STACK, LwModel)

/* Of LwFrame, innermost first. */
const GPtrArray *lw_call_stack_get_frames (LwCallStack *self);
int lw_call_stack_get_selected (LwCallStack *self);
gboolean lw_call_stack_has_more (LwCallStack *self);
/* Doubles what is listed. */
void lw_call_stack_load_more (LwCallStack *self);
