#pragma once

#include "core/gdb/lw-job.h"

/* One run of the debugger: its process, and the queue that jobs talk through.
 *
 * Signals:
 *   message (const char *)                   a warning or notice worth showing
 *   console (const char *)                   all that the debugger prints
 *   library-loaded (const char *)     its path, as the program names it
 *   breakpoint-changed (LwBreakpointState *)
 *   forked (const char *)                    it has let a child of the program go
 *   died (const char *)                      it ended without being asked to; says how
 *   ended                                    its process is gone, for whatever reason */
#define LW_TYPE_BACKEND (lw_backend_get_type ())
G_DECLARE_FINAL_TYPE (LwBackend, lw_backend, LW, BACKEND, GObject)

LwBackend *lw_backend_new (GSubprocessLauncher *launcher, const char *const *argv, GError **error);
void lw_backend_close (LwBackend *self);
gboolean lw_backend_has_ended (LwBackend *self);
gboolean lw_backend_is_detaching (LwBackend *self);
guint lw_backend_next_serial (LwBackend *self);
void lw_backend_forget_answers (LwBackend *self);
gboolean lw_backend_is_busy (LwBackend *self, LwPriority down_to);
gboolean lw_backend_is_silent (LwBackend *self, gint64 since);
guint lw_backend_get_n_answered (LwBackend *self);
gboolean lw_backend_has_program (LwBackend *self);
int lw_backend_get_pid (LwBackend *self);
int lw_backend_get_own_pid (LwBackend *self);
