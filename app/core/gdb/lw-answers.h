#pragma once

#include "core/gdb/lw-batch.h"

/* What the debugger has said about the GPU since the program last ran or was written to.
 *
 * The stepper, the view and several docks all need to know where the focus warp is, and on a full
 * GPU each such question costs milliseconds. */
GHashTable *lw_answers_new (void);
/* Gives the results of a read in the top frame of a GPU @thread, or in no thread if that is NULL.
 * Failures are not kept, nor is what a scan of the whole GPU reads. Returns a new reference. May
 * wait. */
LwMiValue *lw_gdb_ask_once (LwJob *job, const LwFocus *thread, const char *command, GError **error);
