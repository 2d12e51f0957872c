#pragma once

#include "core/gdb/lw-batch.h"
#include "core/gdb/lw-coordinate-cache.h"
#include "core/gdb/lw-read-ahead.h"

/* Orders the batches of all jobs, and puts the debugger into the context that each one needs. */
typedef struct _LwQueue LwQueue;

LwQueue *lw_queue_new (LwMiProcess *process);
/* The process has exited and every job has finished by now. */
void lw_queue_free (LwQueue *self);
/* For a debugger that answers a switch with “CUDA focus unchanged”, and no word of where it is. */
void lw_queue_set_confirms_switches (LwQueue *self, gboolean confirms);
/* @batch stays the caller's. */
void lw_queue_push (LwQueue *self, LwBatch *batch);
/* Whether run control has nothing waiting. Only then may the next two be called. */
gboolean lw_queue_is_clear (LwQueue *self);
/* Sends a batch of reads that has no job at once, before all that wait. */
void lw_queue_send_now (LwQueue *self, LwBatch *batch);
/* Moves the debugger there, and does not wait. */
void lw_queue_enter (LwQueue *self, const LwContext *context);
/* Sends what can be sent, from the main loop. */
void lw_queue_pump (LwQueue *self);
void lw_queue_add_job (LwQueue *self, LwJob *job);
/* Takes the commands out of @clean_ups. */
void lw_queue_add_clean_ups (LwQueue *self, GPtrArray *clean_ups);
void lw_queue_remove_job (LwQueue *self, LwJob *job, GPtrArray *clean_ups);
/* For when the priority of @job has changed. */
void lw_queue_move_batches (LwQueue *self, LwJob *job);
void lw_queue_drop_batches (LwQueue *self, LwJob *job);
void lw_queue_cancel_jobs (LwQueue *self);
/* Whether a job at least as urgent as @down_to is running. Cancelled ones do not count. */
gboolean lw_queue_has_jobs (LwQueue *self, LwPriority down_to);
/* @results are those of the record that tells of the stop. */
void lw_queue_note_stop (LwQueue *self, const LwMiValue *results);
void lw_queue_forget_answers (LwQueue *self);
LwReadAhead *lw_queue_get_read_ahead (LwQueue *self);
GHashTable *lw_queue_get_answers (LwQueue *self);
LwCoordinateCache *lw_queue_get_coordinate_cache (LwQueue *self);
