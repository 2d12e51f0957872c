#pragma once

#include "core/hangs/lw-hang.h"
#include "core/inferior/lw-addin.h"

/* Keeps an inferior's last look at a kernel, to compare the next one with. */
#define LW_TYPE_HANG_WATCH (lw_hang_watch_get_type ())
G_DECLARE_FINAL_TYPE (LwHangWatch, lw_hang_watch, LW, HANG_WATCH, LwAddin)

/* The kernel of the focus, else the first; NULL if none is running. */
const LwKernel *lw_view_choose_kernel (const LwView *self);
/* A new reference, or NULL unless the kernel has been examined at this stop. */
LwHang *lw_inferior_recall_hang (LwInferior *self, const LwKernel *kernel);
/* The same, but it examines the kernel if need be. May wait. */
LwHang *lw_scope_find_hang (const LwScope *self, const LwKernel *kernel, GError **error);
/* Examines the kernel, lets the program run for a second, and breaks it. The program must be able
 * to resume. It fails if Continue would leave warps frozen. */
gboolean lw_inferior_look_again (LwInferior *self, GError **error);
