#pragma once

#include "core/capture/lw-evidence.h"

/* Takes the stacks of running processes. The files that they share are read only once. It blocks,
 * and several threads may use it at a time. */
typedef struct _LwLiveStacks LwLiveStacks;

LwLiveStacks *lw_live_stacks_new (void);
void lw_live_stacks_free (LwLiveStacks *self);

/* Adds the threads of @process, or notes on why not. Their native frames have only addresses.
 * @held_thread waits for the monitor, and is shown as it was before; it may be 0. Its Python frames
 * are those of the @traceback at that address, unless that is 0. */
void lw_live_stacks_take (LwLiveStacks *self,
                          LwCapturedProcess *process,
                          int held_thread,
                          guint64 traceback);
/* Finds the functions and lines of those frames, which takes longer. The process may have ended. */
void lw_live_stacks_resolve (LwLiveStacks *self, LwCapturedProcess *process);
