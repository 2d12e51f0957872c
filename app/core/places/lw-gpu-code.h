#pragma once

#include "core/cubin/lw-cubin.h"
#include "core/cubin/lw-debug-info.h"
#include "core/cubin/lw-disassembler.h"
#include "core/gdb/lw-gdb-code.h"

/* The GPU modules that one run of the debugger has looked at, and all that is known of their code.
 * What it returns belongs to it, and lasts as long as it does. All that takes a job may wait. */
typedef struct _LwGpuCode LwGpuCode;

typedef struct
{
  LwCubin *cubin;

  /*< private >*/
  LwDebugInfo *debug_info;
  GPtrArray *functions; /* of arrays of LwInstruction, from nvdisasm */
  GPtrArray *listed;    /* the same from the debugger */
  char *path;
  GHashTable *prepared; /* the set of the starts of the functions that the debugger has listed */
  GHashTable *liveness; /* by a function's start */
  gboolean is_loaded;   /* it has been seen at its addresses at this stop */
} LwGpuModule;

/* It uses the tools that go with @debugger. */
LwGpuCode *lw_gpu_code_new (LwDisassembler *disassembler, const char *debugger, gboolean may_step);
/* The PATH to start that debugger with. */
const char *lw_gpu_code_get_search_path (LwGpuCode *self);
LwGpuCode *lw_gpu_code_ref (LwGpuCode *self);
void lw_gpu_code_unref (LwGpuCode *self);
/* For each stop: the program may have put another module at the same addresses. */
void lw_gpu_code_recheck (LwGpuCode *self);

/* @thread may be NULL. NULL if the module's image cannot be read. */
LwGpuModule *
lw_gpu_code_find_module (LwGpuCode *self, LwJob *job, const LwFocus *thread, guint64 pc);
/* The LwInstructions of the function around @pc, which may lack their files and lines. NULL if it
 * cannot be disassembled. */
const GArray *
lw_gpu_code_get_function (LwGpuCode *self, LwJob *job, const LwFocus *thread, guint64 pc);
/* Disassembles all functions that @caller may lead to, which is much faster than one by one. */
void lw_gpu_code_read_callees (LwGpuCode *self, const LwCodeSection *caller);
/* As lw_gpu_code_get_function(), with the lines that the debugger steps by. */
const GArray *
lw_gpu_code_get_lines (LwGpuCode *self, LwJob *job, const LwFocus *thread, guint64 pc);
/* Gets all ready that a step in that function needs, in Lanewise and in a debugger of @version,
 * which is free for other work meanwhile. */
void lw_gpu_code_prepare_steps (
    LwGpuCode *self, LwJob *job, const LwFocus *thread, guint64 pc, guint version);
/* NULL only in a cancelled job. */
LwLiveness *lw_gpu_code_get_liveness (LwGpuCode *self,
                                      LwGpuModule *module,
                                      LwJob *job,
                                      const LwFocus *thread,
                                      const LwFunctionInfo *function);

LwDebugInfo *lw_gpu_module_get_debug_info (LwGpuModule *self);
