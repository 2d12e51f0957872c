#pragma once

#include "core/base/lw-focus.h"
#include "core/cubin/lw-cubin.h"
#include "core/cubin/lw-debug-info.h"
#include "core/gdb/lw-job.h"

/* The images of the GPU modules whose variables have been looked at. One fiber at a time may use
 * them. */
typedef struct _LwGpuModules LwGpuModules;

typedef struct
{
  LwCubin *cubin;
  LwDebugInfo *debug_info;

  /*< private >*/
  GHashTable *functions;
  gboolean is_loaded;
} LwGpuModule;

LwGpuModules *lw_gpu_modules_new (void);
void lw_gpu_modules_free (LwGpuModules *self);
void lw_gpu_modules_doubt (LwGpuModules *self);
LwGpuModule *
lw_gpu_modules_find (LwGpuModules *self, LwJob *job, const LwFocus *thread, guint64 pc);
LwLiveness *lw_gpu_module_get_liveness (LwGpuModule *self,
                                        LwJob *job,
                                        const LwFocus *thread,
                                        const LwFunctionInfo *function);
