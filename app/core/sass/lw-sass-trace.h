#pragma once

#include "core/sass/lw-sass-emulator.h"

/* Follows a thread from the start of its kernel, through every turn of its loops, and tells what
 * its registers hold each time that it runs one instruction. Where a branch depends on memory, such
 * as that of a wait, it goes on from where the ways meet, without what they may write. */
typedef struct _LwTrace LwTrace;

/* The thread has branched back @n_turns times so far. Returns whether to go on. */
typedef gboolean (*LwTraceFunc) (const LwRegisterSnapshot *registers, guint n_turns, gpointer data);

/* @code has to outlive it. */
LwTrace *lw_trace_new (const GArray *code, guint goal);
void lw_trace_free (LwTrace *self);
/* @thread has the coordinates and the constants. It ends where it is no longer certain that the
 * thread runs the instruction again, and returns FALSE unless it is certain that it does not. */
gboolean
lw_trace_run (LwTrace *self, const LwRegisterSnapshot *thread, LwTraceFunc func, gpointer data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwTrace, lw_trace_free)
