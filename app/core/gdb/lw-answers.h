#pragma once

#include "core/gdb/lw-batch.h"

/* What the debugger has said since the program last ran or was written to.
 *
 * The stepper, the view, several docks and each expression in them ask much the same: where the
 * focus warp is, which locals there are, and what a name means. */
GHashTable *lw_answers_new (void);
/* As lw_batch_run(), for reads that change nothing in the debugger either. The replies to an equal
 * batch will do. Failures are not kept, nor is what a job reads that nobody is waiting to see. */
gboolean lw_batch_run_once (LwBatch *self, GError **error);
/* The same for one command, in a @context that may be NULL. Returns a new reference. */
LwMiValue *
lw_gdb_ask_once (LwJob *job, const LwContext *context, const char *command, GError **error);
