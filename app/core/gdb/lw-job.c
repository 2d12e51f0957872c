#include "core/gdb/lw-job.h"

#include "core/gdb/lw-backend-private.h"

/* Enough to keep the pipe full. */
#define MAX_WORKERS 32

struct _LwJob
{
  LwBackend *backend;
  LwPriority priority;
  guint n_locks;
  gboolean cancelled;
  gboolean finished;
  LwJobFunc func;
  gpointer data;
  GDestroyNotify destroy;
  GPtrArray *deferred;
  LwFiberLock running; /* held until it has finished */
};

typedef struct
{
  LwJob *job;
  LwJobItemFunc func;
  gpointer data;
  guint count;
  guint next;
  guint workers;
  LwFiber *waiter;
} Loop;

static void
job_clear (gpointer data)
{
  LwJob *self = data;

  g_object_unref (self->backend);
  g_ptr_array_unref (self->deferred);
}

LwJob *
lw_job_ref (LwJob *self)
{
  return g_rc_box_acquire (self);
}

void
lw_job_unref (LwJob *self)
{
  g_rc_box_release_full (self, job_clear);
}

static void
job_main (gpointer data)
{
  g_autoptr (LwJob) self = data;

  if (!self->cancelled)
    self->func (self, self->data);

  self->finished = TRUE;
  if (self->destroy != NULL)
    self->destroy (self->data);
  lw_queue_remove_job (lw_backend_get_queue (self->backend), self, self->deferred);
  lw_fiber_unlock (&self->running);
}

LwJob *
lw_job_start (
    LwBackend *backend, LwPriority priority, LwJobFunc func, gpointer data, GDestroyNotify destroy)
{
  LwJob *self = g_rc_box_new0 (LwJob);

  self->backend = g_object_ref (backend);
  self->priority = priority;
  self->func = func;
  self->data = data;
  self->destroy = destroy;
  self->deferred = g_ptr_array_new_with_free_func (g_free);
  self->running.is_held = TRUE;

  lw_queue_add_job (lw_backend_get_queue (backend), self);
  lw_fiber_spawn (job_main, lw_job_ref (self));
  return self;
}

void
lw_job_cancel (LwJob *self)
{
  if (self->cancelled || self->finished)
    return;

  self->cancelled = TRUE;
  lw_queue_drop_batches (lw_backend_get_queue (self->backend), self);
}

void
lw_job_cancel_and_unref (LwJob *self)
{
  lw_job_cancel (self);
  lw_job_unref (self);
}

gboolean
lw_job_is_cancelled (LwJob *self)
{
  return self->cancelled;
}

gboolean
lw_job_check (LwJob *self, GError **error)
{
  if (self->cancelled)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CANCELLED, "Cancelled");
  return !self->cancelled;
}

gboolean
lw_job_is_finished (LwJob *self)
{
  return self->finished;
}

void
lw_job_wait_for (LwJob *self)
{
  g_autoptr (LwJob) job = lw_job_ref (self);

  lw_fiber_lock (&job->running);
  lw_fiber_unlock (&job->running);
}

LwBackend *
lw_job_get_backend (LwJob *self)
{
  return self->backend;
}

LwPriority
lw_job_get_priority (LwJob *self)
{
  return self->priority;
}

void
lw_job_set_priority (LwJob *self, LwPriority priority)
{
  self->priority = priority;
  lw_queue_move_batches (lw_backend_get_queue (self->backend), self);
}

void
lw_job_lock (LwJob *self, LwFiberLock *lock)
{
  lw_fiber_lock (lock);
  self->n_locks++;
}

void
lw_job_unlock (LwJob *self, LwFiberLock *lock)
{
  self->n_locks--;
  lw_fiber_unlock (lock);
}

LwPriority
lw_job_get_batch_priority (LwJob *self)
{
  return self->n_locks > 0 ? MIN (self->priority, LW_PRIORITY_VISIBLE) : self->priority;
}

static void
work (gpointer data)
{
  Loop *loop = data;

  while (loop->next < loop->count)
    loop->func (loop->job, loop->next++, loop->data);
  if (--loop->workers == 0)
    lw_fiber_wake (&loop->waiter);
}

void
lw_job_for_each (LwJob *self, guint count, LwJobItemFunc func, gpointer data)
{
  Loop loop = { self, func, data, count, 0, MIN (count, MAX_WORKERS), NULL };

  if (count == 0)
    return;

  for (guint i = 1; i < loop.workers; i++)
    lw_fiber_spawn (work, &loop);
  work (&loop);
  if (loop.workers > 0)
    lw_fiber_wait (&loop.waiter);
}

void
lw_job_defer (LwJob *self, char *command)
{
  g_ptr_array_add (self->deferred, command);
}

void
lw_job_release_deferred (LwJob *self)
{
  lw_queue_add_clean_ups (lw_backend_get_queue (self->backend), self->deferred);
}
