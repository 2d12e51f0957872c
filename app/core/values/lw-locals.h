#pragma once

#include "core/values/lw-variable-tree.h"

/* The variables of the selected frame. */
#define LW_TYPE_LOCALS (lw_locals_get_type ())
G_DECLARE_FINAL_TYPE (LwLocals, lw_locals, LW, LOCALS, LwVariableTree)
