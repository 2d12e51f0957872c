#pragma once

#include "core/cubin/lw-cubin.h"
#include "core/gdb/lw-gdb-code.h"

/* The GPU code that stepping has looked at. */
typedef struct _LwGpuCode LwGpuCode;

LwGpuCode *lw_gpu_code_new (void);
LwGpuCode *lw_gpu_code_ref (LwGpuCode *self);
void lw_gpu_code_unref (LwGpuCode *self);
void lw_gpu_code_forget (LwGpuCode *self);
const GArray *
lw_gpu_code_get_function (LwGpuCode *self, LwJob *job, const LwFocus *thread, guint64 pc);
LwCubin *lw_gpu_code_get_module (LwGpuCode *self, LwJob *job, const LwFocus *thread, guint64 pc);
