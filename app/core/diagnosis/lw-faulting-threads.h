#pragma once

#include "core/inferior/lw-scope.h"

/* No more warps than this are examined, lane by lane, for one fault. */
#define LW_MAX_EXAMINED_WARPS 256

/* Fills in the second half of @fault. @scope is in the reported warp, in frame 0. May wait. */
void lw_fault_find_threads (const LwScope *scope, LwFault *fault);
