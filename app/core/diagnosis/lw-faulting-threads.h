#pragma once

#include "core/inferior/lw-scope.h"

/* No more warps than this are examined by their registers for one fault. */
#define LW_MAX_EXAMINED_WARPS 256

typedef void (*LwFaultProgressFunc) (gpointer data);

/* Fills in the second half of @fault. If there are many warps to examine, it calls @progress once
 * on the way, when @fault holds the first faulting threads. @scope is in the reported warp, in
 * frame 0. May wait. */
void lw_fault_find_threads (const LwScope *scope,
                            LwFault *fault,
                            LwFaultProgressFunc progress,
                            gpointer data);
/* The same for a fault whose warp has exited, with @scope in another thread of its kernel. */
void lw_fault_find_origin (const LwScope *scope, LwFault *fault);
