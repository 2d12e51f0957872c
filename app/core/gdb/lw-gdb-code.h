#pragma once

#include "core/base/lw-focus.h"
#include "core/gdb/lw-job.h"
#include "core/sass/lw-flow.h"

/* Functions that take a job may wait. The caller owns any result that is not const. */

/* The file in which the debugger keeps the GPU module around @pc, or NULL. */
char *lw_gdb_find_module_image (LwJob *job, const LwContext *context, guint64 pc);

/* Both give LwInstructions in the order of their addresses. The first look at a GPU function takes
 * over half a second, because the debugger runs cuobjdump. */
GArray *lw_gdb_disassemble (
    LwJob *job, const LwContext *context, guint64 start, guint64 end, GError **error);
GArray *
lw_gdb_disassemble_function (LwJob *job, const LwContext *context, guint64 pc, GError **error);
