#pragma once

#include "core/base/lw-spawn.h"
#include "core/gdb/lw-job.h"

/* One run of the debugger: its process, and the queue that jobs talk through.
 *
 * Signals:
 *   message (const char *)                   a warning or notice worth showing
 *   console (const char *)                   all that the debugger prints
 *   library-loaded (const char *)     its path, as the program names it
 *   breakpoint-changed (LwBreakpointState *)
 *   forked (const char *)                    it has let a child of the program go
 *   kernel-launched, kernel-ended (int, const char *)    its number, and its name and sizes
 *   died (const char *)                      it ended without being asked to; says how
 *   ended                                    its process is gone, for whatever reason */
#define LW_TYPE_BACKEND (lw_backend_get_type ())
G_DECLARE_FINAL_TYPE (LwBackend, lw_backend, LW, BACKEND, GObject)

/* The backend keeps itself alive until the debugger has ended: call lw_backend_close(). */
LwBackend *lw_backend_new (LwSpawn *spawn, const char *const *argv, GError **error);
/* Cancels every job and ends the debugger, which kills a program that it launched and lets go of
 * one that it attached to. */
void lw_backend_close (LwBackend *self);
gboolean lw_backend_has_ended (LwBackend *self);
/* From lw_gdb_disconnect() until the program has been let go. */
gboolean lw_backend_is_detaching (LwBackend *self);
/* For the names of the debugger's variables. */
guint lw_backend_next_serial (LwBackend *self);
/* Drops the cached answers, so that everything is asked again. */
void lw_backend_forget_answers (LwBackend *self);
/* Whether a job at least as urgent as @down_to is running. */
gboolean lw_backend_is_busy (LwBackend *self, LwPriority down_to);
/* Whether a command is unanswered, and the debugger has said nothing since that monotonic time. */
gboolean lw_backend_is_silent (LwBackend *self, gint64 since);
/* Of commands. */
guint lw_backend_get_n_answered (LwBackend *self);
gboolean lw_backend_has_program (LwBackend *self);
/* That the debugger runs on. */
LwMachine *lw_backend_get_machine (LwBackend *self);
/* Of the program, if it runs on the same machine; else 0. */
int lw_backend_get_pid (LwBackend *self);
/* Of the debugger; 0 once it has ended. */
int lw_backend_get_own_pid (LwBackend *self);
