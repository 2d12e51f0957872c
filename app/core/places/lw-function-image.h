#pragma once

#include <glib.h>

/* One GPU function, as the file of its module has it. That tells a little about each instruction,
 * and at once, where the debugger takes over half a second to disassemble. */
typedef struct _LwFunctionImage LwFunctionImage;

typedef enum
{
  LW_OPCODE_OTHER,
  LW_OPCODE_NOTHING,
  LW_OPCODE_BRANCH, /* also a call, a return or an exit */
  LW_OPCODE_MEMORY, /* a load or store that has no guard */
  LW_OPCODE_BARRIER,
  LW_OPCODE_RECONVERGE,
  LW_OPCODE_WARP_SYNC,
} LwOpcode;

typedef struct
{
  const char *file; /* interned */
  int line;
} LwInlineCall;

LwFunctionImage *lw_function_image_open (const char *path, guint64 address);
void lw_function_image_free (LwFunctionImage *self);
gboolean lw_function_image_contains (const LwFunctionImage *self, guint64 address);
guint64 lw_function_image_get_start (const LwFunctionImage *self);
gboolean lw_function_image_is_kernel (const LwFunctionImage *self, guint64 address);
LwOpcode lw_function_image_get_opcode (const LwFunctionImage *self, guint64 address);
GArray *lw_function_image_list_inline_calls (LwFunctionImage *self, guint64 address);
