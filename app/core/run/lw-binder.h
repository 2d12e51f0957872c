#pragma once

#include "core/inferior/lw-addin.h"
#include "core/run/lw-breakpoints.h"

/* Keeps one inferior's debugger up to date with the user's breakpoints, and their bindings with
 * what that debugger says. */
#define LW_TYPE_BINDER (lw_binder_get_type ())
G_DECLARE_FINAL_TYPE (LwBinder, lw_binder, LW, BINDER, LwAddin)

/* lw-binder.c. Getters return borrowed data. */
LwBinder *lw_binder_new (LwBreakpoints *breakpoints);
LwBinder *lw_inferior_get_binder (LwInferior *self);
LwBreakpoints *lw_binder_get_breakpoints (LwBinder *self);
guint lw_binder_get_count (LwBinder *self);
LwBreakpointBinding *lw_binder_get (LwBinder *self, guint index);
/* By the debugger's number for it or for its probe. NULL if it is none of the user's. */
LwBreakpointBinding *lw_binder_find_number (LwBinder *self, int number);
gboolean lw_binder_is_dirty (LwBinder *self);
gboolean lw_binder_may_auto_continue (LwBinder *self);
gboolean lw_binder_counts_warps (LwBinder *self);
/* A new array of the enabled bindings that may have a location in GPU code. */
GPtrArray *lw_binder_list_in_gpu_code (LwBinder *self);
gboolean lw_binder_is_at (LwBinder *self, guint64 address);
void lw_binder_set_error (LwBinder *self, LwBreakpointBinding *binding, const char *message);

/* lw-binder-sync.c. These may wait, and the program must not be running. */

/* Brings the debugger up to date. With @lift_conditions it gets the breakpoints without their
 * conditions, as a frozen move needs. */
void lw_binder_sync (LwBinder *self, LwJob *job, gboolean lift_conditions);
/* Disables a binding's breakpoints in the debugger, or enables them again. */
void lw_binder_set_dormant (LwJob *job, LwBreakpointBinding *binding, gboolean is_dormant);
/* Inserts at a file of this machine, which the program may know under another path. */
LwBreakpointState *lw_binder_insert_at (LwBinder *self,
                                        LwJob *job,
                                        const LwBreakpointRequest *request,
                                        GError **error);
