#pragma once

#include "core/cubin/lw-cubin.h"

typedef struct
{
  const char *function; /* interned, and as the linker has it; NULL for the outermost */
  const char *file;     /* interned */
  int line;
} LwInlineCall;

/* A new array of LwInlineCall for a build with -lineinfo: the line of an instruction, and then
 * those of the calls that it was inlined by. Such code has no frames for them, and the debugger
 * tells only of the first. It is empty for other builds. It writes to the module's image in memory.
 */
GArray *lw_code_section_list_inline_calls (LwCodeSection *self, guint64 address);
