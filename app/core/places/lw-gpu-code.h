#pragma once

#include "core/cubin/lw-cubin.h"
#include "core/cubin/lw-debug-info.h"
#include "core/gdb/lw-gdb-code.h"

/* The GPU modules that one run of the debugger has looked at, and all that is known of their code.
 * What it returns belongs to it, and lasts as long as it does. All that takes a job may wait. */
typedef struct _LwGpuCode LwGpuCode;

typedef struct
{
  LwCubin *cubin;

  /*< private >*/
  LwDebugInfo *debug_info;
  GPtrArray *functions; /* of arrays of LwInstruction */
  GHashTable *liveness; /* by a function's start */
  gboolean is_loaded;   /* it has been seen at its addresses at this stop */
} LwGpuModule;

LwGpuCode *lw_gpu_code_new (void);
LwGpuCode *lw_gpu_code_ref (LwGpuCode *self);
void lw_gpu_code_unref (LwGpuCode *self);
/* For each stop: the program may have put another module at the same addresses. */
void lw_gpu_code_recheck (LwGpuCode *self);

/* @thread may be NULL. NULL if the module's image cannot be read. */
LwGpuModule *
lw_gpu_code_find_module (LwGpuCode *self, LwJob *job, const LwFocus *thread, guint64 pc);
/* The LwInstructions of the function around @pc. NULL if the debugger cannot disassemble it. */
const GArray *
lw_gpu_code_get_function (LwGpuCode *self, LwJob *job, const LwFocus *thread, guint64 pc);
/* NULL only in a cancelled job. */
LwLiveness *lw_gpu_code_get_liveness (LwGpuCode *self,
                                      LwGpuModule *module,
                                      LwJob *job,
                                      const LwFocus *thread,
                                      const LwFunctionInfo *function);

LwDebugInfo *lw_gpu_module_get_debug_info (LwGpuModule *self);
