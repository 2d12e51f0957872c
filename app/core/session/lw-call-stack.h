#pragma once

#include "core/base/lw-row.h"
#include "core/session/lw-model.h"

#define LW_TYPE_FRAME_ROW (lw_frame_row_get_type ())
G_DECLARE_FINAL_TYPE (LwFrameRow, lw_frame_row, LW, FRAME_ROW, LwRow)

struct _LwFrameRow
{
  LwRow parent_instance;

  LwFrame *frame; /* NULL in the last row of a stack that has more */
  gboolean is_selected;
};

/* The focus thread's frames, a page at a time. */
#define LW_TYPE_CALL_STACK (lw_call_stack_get_type ())
G_DECLARE_FINAL_TYPE (LwCallStack, lw_call_stack, LW, CALL_STACK, LwModel)

LwCallStack *lw_call_stack_new (LwSession *session);
GListModel *lw_call_stack_get_rows (LwCallStack *self);
void lw_call_stack_load_more (LwCallStack *self);
