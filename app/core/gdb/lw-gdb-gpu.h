#pragma once

#include "core/gdb/lw-job.h"
#include "core/system/lw-gpu-types.h"

GPtrArray *lw_gdb_list_devices (LwJob *job, GPtrArray **kernels);
gboolean lw_gdb_focus_any_kernel (LwJob *job);
GArray *lw_gdb_list_contexts (LwJob *job);
GArray *lw_gdb_list_blocks (LwJob *job, const LwKernel *kernel);
gboolean lw_gdb_read_warp (
    LwJob *job, const LwFocus *focus, const LwKernel *kernel, LwWarp *warp, GError **error);
gboolean lw_gdb_read_slot (
    LwJob *job, const LwWarpSlot *slot, const LwKernel *kernel, LwWarp *warp, GError **error);
gboolean lw_gdb_list_sm_warps (LwJob *job, int device, int sm, GArray *slots, GError **error);
gboolean
lw_gdb_list_block_warps (LwJob *job, int kernel, LwDim3 block, GArray *slots, GError **error);
