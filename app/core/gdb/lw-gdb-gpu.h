#pragma once

#include "core/gdb/lw-job.h"
#include "core/system/lw-gpu-types.h"

/* Functions that take a job may wait. The caller owns any result that is not const. */

/* Also gives their @kernels. Both are empty until the program has started CUDA. If the debugger
 * fails to list either, there is a device all the same, which has the error. */
GPtrArray *lw_gdb_list_devices (LwJob *job, GPtrArray **kernels);
/* Moves the debugger's focus to some thread of the oldest kernel that has one. */
gboolean lw_gdb_focus_any_kernel (LwJob *job);
/* Turns the backend's "kernel-launched" and "kernel-ended" on or off. */
void lw_gdb_announce_launches (LwJob *job, gboolean is_wanted);
/* Has the recorder call LW_BEFORE_LAUNCH before that launch, and hold the host's thread after it
 * until this is called with 0. FALSE if the program has no recorder. */
gboolean lw_gdb_request_launch (LwJob *job, guint launch);
#define LW_BEFORE_LAUNCH "lanewise_before_launch"
/* Of LwGpuContext; NULL if the debugger cannot list them. */
GArray *lw_gdb_list_contexts (LwJob *job);
/* The flat indices (guint64) of a kernel's resident blocks, ascending. */
GArray *lw_gdb_list_blocks (LwJob *job, const LwKernel *kernel);
/* Reads the warp that holds @focus, a thread of @kernel. */
gboolean lw_gdb_read_warp (
    LwJob *job, const LwFocus *focus, const LwKernel *kernel, LwWarp *warp, GError **error);
/* The same for a slot whose SM is known, without moving the debugger's focus. */
gboolean lw_gdb_read_slot (
    LwJob *job, const LwWarpSlot *slot, const LwKernel *kernel, LwWarp *warp, GError **error);
/* Appends LwWarpSlots. */
gboolean lw_gdb_list_sm_warps (LwJob *job, int device, int sm, GArray *slots, GError **error);
/* Appends LwWarpSlots whose device and SM are -1, for unknown. */
gboolean
lw_gdb_list_block_warps (LwJob *job, int kernel, LwDim3 block, GArray *slots, GError **error);
