#pragma once

#include "core/gdb/lw-job.h"
#include "core/gpu/lw-gpu-types.h"

/* What the debugger's list of kernels leaves out or gets wrong. None of it changes while a kernel
 * runs, so each is asked for once. */

void lw_gdb_correct_grid (LwJob *job, const LwDevice *device, LwKernel *kernel);
char *lw_gdb_spell_grid_dim (const LwKernel *kernel);
gboolean
lw_gdb_get_cluster_dim (LwJob *job, const LwKernel *kernel, const LwFocus *thread, LwDim3 *size);
gboolean
lw_gdb_read_constant (LwJob *job, const LwFocus *focus, guint bank, guint offset, guint32 *value);
