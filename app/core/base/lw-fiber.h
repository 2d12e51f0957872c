#pragma once

#include <glib.h>

/* A function with its own stack, run by the main loop, which can wait without blocking it. A
 * conversation with the debugger is then straight-line code instead of a chain of callbacks.
 *
 * Fibers only ever start and resume from the main loop, never from inside their waker. A fiber
 * must not wait from within a signal handler. */
typedef struct _LwFiber LwFiber;

typedef void (*LwFiberFunc) (gpointer data);

/* For work that waits, and that several fibers must not do at once. Zeroed, it is unlocked. */
typedef struct
{
  gboolean is_held;
  GQueue waiters;
} LwFiberLock;

void lw_fiber_spawn (LwFiberFunc func, gpointer data);
void lw_fiber_wait (LwFiber **waiter);
void lw_fiber_wake (LwFiber **waiter);
void lw_fiber_lock (LwFiberLock *lock);
void lw_fiber_unlock (LwFiberLock *lock);
void lw_fiber_run_in_thread (LwFiberFunc func, gpointer data);
