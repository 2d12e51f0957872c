#pragma once

#include "core/gdb/lw-job.h"
#include "core/system/lw-gpu-types.h"

/* What the debugger's list of kernels leaves out or gets wrong. The sizes and the windows do
 * not change while a kernel runs, and are remembered. */

typedef struct
{
  guint64 shared;
  guint64 local;
} LwApertures;

LwKernel *lw_gdb_infer_kernel (LwJob *job, const LwFocus *thread);
void lw_gdb_correct_grid (LwJob *job, LwKernel *kernel);
gboolean lw_gdb_get_apertures (LwJob *job,
                               const LwKernel *kernel,
                               const LwFocus *thread,
                               LwApertures *apertures);
char *lw_gdb_spell_grid_dim (const LwKernel *kernel);
gboolean
lw_gdb_get_cluster_dim (LwJob *job, const LwKernel *kernel, const LwFocus *thread, LwDim3 *size);
gboolean
lw_gdb_read_constant (LwJob *job, const LwFocus *focus, guint bank, guint offset, guint32 *value);
