#pragma once

#include <glib.h>

/* The call graph of a GPU module, from the image that cuda-gdb keeps of it once it is loaded. The
 * debugger's own disassembly shows no call's target, and it cannot read code. */
typedef struct _LwCubin LwCubin;

LwCubin *lw_cubin_new (GBytes *image);
void lw_cubin_free (LwCubin *self);
gboolean lw_cubin_contains (LwCubin *self, guint64 address);
gboolean lw_cubin_find_callee (LwCubin *self, guint64 call, guint64 *callee);
void lw_cubin_collect_barriers (LwCubin *self, guint64 call, GArray *addresses);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwCubin, lw_cubin_free)
