#pragma once

#include "core/gdb/lw-batch.h"
#include "core/gdb/lw-gdb-stack.h"

typedef struct _LwQueue LwQueue;

/* Below a deeper stack, a step that a hidden stop has cut short ends there. */
#define LW_MAX_HOST_STEP_DEPTH 4096

/* The docks ask much the same at each stop in a function, but each question waits for the answer to
 * the one before. Behind a slow link, all that was asked at the last such stops is therefore sent
 * at once, as soon as the program has stopped. Only answers from the present stop are ever used. */
typedef struct _LwReadAhead LwReadAhead;

/* Without a @queue it does nothing. */
LwReadAhead *lw_read_ahead_new (LwQueue *queue);
void lw_read_ahead_free (LwReadAhead *self);
/* For a stop of @thread, which a step has led to if @is_step. It leaves the debugger in that
 * thread. */
void lw_read_ahead_start (LwReadAhead *self,
                          LwBackend *backend,
                          const LwFocus *thread,
                          const LwFrame *frame,
                          gboolean is_step);
/* The program has run or has been changed. */
void lw_read_ahead_forget (LwReadAhead *self);
/* Notes that @batch is wanted, and fills in its replies if it has been sent ahead. May wait. */
gboolean lw_read_ahead_answer (LwReadAhead *self, LwBatch *batch);
/* The same for at most @size bytes of a file that changes only as the program runs. It is read if
 * it has not been. NULL if it cannot be. */
GBytes *lw_read_ahead_read_file (LwReadAhead *self, const char *path, guint64 size);
