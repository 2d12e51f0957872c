#pragma once

#include <gio/gio.h>

#include "core/base/lw-error.h"
#include "core/base/lw-fiber.h"

typedef struct _LwBackend LwBackend;

typedef enum
{
  LW_PRIORITY_CONTROL,    /* running, stepping, moving the focus */
  LW_PRIORITY_VISIBLE,    /* what the user is waiting to see */
  LW_PRIORITY_REST,       /* of what is partly on screen already; nothing waits for it */
  LW_PRIORITY_BACKGROUND, /* totals and scans: one batch at a time, when nothing else is left */
  LW_N_PRIORITIES,
} LwPriority;

/* One conversation with the debugger, on a fiber. A function that takes an LwJob may wait, and the
 * world moves on meanwhile. So a job copies what it needs first, works on the copy, and stores
 * its result only if it has not been cancelled.
 *
 * A cancelled job is not torn down: all that it asks for fails at once, and it returns. */
typedef struct _LwJob LwJob;

typedef void (*LwJobFunc) (LwJob *job, gpointer data);
typedef void (*LwJobItemFunc) (LwJob *job, guint index, gpointer data);

/* Returns a reference. @func starts from the main loop, and not at all if cancelled before. */
LwJob *lw_job_start (
    LwBackend *backend, LwPriority priority, LwJobFunc func, gpointer data, GDestroyNotify destroy);
LwJob *lw_job_ref (LwJob *self);
void lw_job_unref (LwJob *self);
void lw_job_cancel (LwJob *self);
void lw_job_cancel_and_unref (LwJob *self);
gboolean lw_job_is_cancelled (LwJob *self);
/* FALSE, with G_IO_ERROR_CANCELLED, once the job has been cancelled. */
gboolean lw_job_check (LwJob *self, GError **error);
gboolean lw_job_is_finished (LwJob *self);
/* Waits until @self has finished. Only a fiber may call it. */
void lw_job_wait_for (LwJob *self);
LwBackend *lw_job_get_backend (LwJob *self);
LwPriority lw_job_get_priority (LwJob *self);
/* A job that has shown its first rows steps back to LW_PRIORITY_BACKGROUND for the rest. */
void lw_job_set_priority (LwJob *self, LwPriority priority);
/* For a lock that is held while the debugger is asked. May wait. */
void lw_job_lock (LwJob *self, LwFiberLock *lock);
void lw_job_unlock (LwJob *self, LwFiberLock *lock);
/* A visible job holds back the batches of all below it, and may itself be waiting for a lock. So
 * those of a lock's holder count as visible. */
LwPriority lw_job_get_batch_priority (LwJob *self);
/* Calls @func for each index below @count, even in a cancelled job, and returns when all have
 * returned. The calls overlap while they wait, which is what pipelines their commands. */
void lw_job_for_each (LwJob *self, guint count, LwJobItemFunc func, gpointer data);
/* Takes a clean-up command, to be sent after the job, when the debugger has nothing else to do. */
void lw_job_defer (LwJob *self, char *command);
/* For a long job, at a moment when it needs none of the values that it has read so far. */
void lw_job_release_deferred (LwJob *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwJob, lw_job_unref)
