#pragma once

#include "core/cubin/lw-cubin.h"

typedef struct
{
  const char *file; /* interned */
  int line;
} LwInlineCall;

/* A new array of the LwInlineCalls that lead to an instruction of a build with -lineinfo, innermost
 * first. Such code has no frames for them, and the debugger tells only of the first. It writes to
 * the module's image in memory. */
GArray *lw_code_section_list_inline_calls (LwCodeSection *self, guint64 address);
