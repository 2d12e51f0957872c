#pragma once

#include "core/gdb/lw-batch.h"
#include "core/gdb/lw-coordinate-cache.h"

/* Orders the batches of all jobs, and puts the debugger into the context that each one needs. */
typedef struct _LwQueue LwQueue;

LwQueue *lw_queue_new (LwMiProcess *process);
void lw_queue_free (LwQueue *self);
void lw_queue_set_confirms_switches (LwQueue *self, gboolean confirms);
void lw_queue_push (LwQueue *self, LwBatch *batch);
void lw_queue_pump (LwQueue *self);
void lw_queue_add_job (LwQueue *self, LwJob *job);
void lw_queue_add_clean_ups (LwQueue *self, GPtrArray *clean_ups);
void lw_queue_remove_job (LwQueue *self, LwJob *job, GPtrArray *clean_ups);
void lw_queue_drop_batches (LwQueue *self, LwJob *job);
void lw_queue_cancel_jobs (LwQueue *self);
gboolean lw_queue_has_jobs (LwQueue *self, LwPriority down_to);
void lw_queue_note_stop (LwQueue *self, const LwMiValue *results);
void lw_queue_forget_answers (LwQueue *self);
GHashTable *lw_queue_get_answers (LwQueue *self);
LwCoordinateCache *lw_queue_get_coordinate_cache (LwQueue *self);
