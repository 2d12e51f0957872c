#pragma once

#include "core/inferior/lw-model.h"

/* A GPU thread that the user is naming: what there is to choose from, and whether it exists. */
#define LW_TYPE_FOCUS_CHOICE (lw_focus_choice_get_type ())
G_DECLARE_FINAL_TYPE (LwFocusChoice, lw_focus_choice, LW, FOCUS_CHOICE, LwModel)

LwFocusChoice *lw_focus_choice_new (LwInferior *inferior);
void lw_focus_choice_set (LwFocusChoice *self, int kernel, const char *block, const char *thread);
const LwFocus *lw_focus_choice_get_focus (LwFocusChoice *self);
const char *lw_focus_choice_get_objection (LwFocusChoice *self);
const char *lw_focus_choice_get_residents (LwFocusChoice *self);

char *lw_describe_range (LwDim3 size);
char *lw_describe_focus (const LwView *view);
