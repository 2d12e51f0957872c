#pragma once

#include "core/inferior/lw-model.h"

/* A GPU thread that the user is naming: what there is to choose from, and whether it exists. */
#define LW_TYPE_FOCUS_CHOICE (lw_focus_choice_get_type ())
G_DECLARE_FINAL_TYPE (LwFocusChoice, lw_focus_choice, LW, FOCUS_CHOICE, LwModel)

LwFocusChoice *lw_focus_choice_new (LwInferior *inferior);
/* The coordinates are as typed. */
void lw_focus_choice_set (LwFocusChoice *self, int kernel, const char *block, const char *thread);
/* NULL unless the thread is known to exist. */
const LwFocus *lw_focus_choice_get_focus (LwFocusChoice *self);
/* NULL unless the thread has yet to start, in a kernel that can be run to it. */
const LwFocus *lw_focus_choice_get_upcoming (LwFocusChoice *self);
/* Why the thread cannot have the focus, or NULL. */
const char *lw_focus_choice_get_error (LwFocusChoice *self);
/* A sentence on which of the kernel's blocks are on the GPU, or NULL. */
const char *lw_focus_choice_get_resident_text (LwFocusChoice *self);

/* "(0,0,0) to (63,0,0)" */
char *lw_describe_range (LwDim3 size);
/* "diverge   block (0,0,0)   thread (0,0,0)   lane 0" */
char *lw_describe_focus (const LwView *view);
