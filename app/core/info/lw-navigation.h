#pragma once

#include "core/inferior/lw-inferior.h"

/* Reads "kernel 1 block (2,0,0) thread (5,1,0)", "warp 2 lane 3" or "host 2". What is left out
 * stays as in @view, or is 0 in another kernel. Whether the thread is resident is not checked. */
gboolean lw_focus_parse (const char *text, const LwView *view, LwFocus *focus, GError **error);
/* The inferior must be stopped. */
gboolean lw_inferior_focus_text (LwInferior *inferior, const char *text, GError **error);
/* Goes round the resident warps in the order of kernel, block and index, and keeps the lane where
 * it exists. From the host it goes to the first or the last. The inferior must be stopped. */
void lw_inferior_focus_next_warp (LwInferior *inferior, gboolean backwards);
/* Goes to the kernel's first resident warp. The inferior must be stopped. */
void lw_inferior_focus_kernel (LwInferior *inferior, int id);
