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

/* @func starts from the main loop, after this has returned. */
void lw_fiber_spawn (LwFiberFunc func, gpointer data);
/* Parks the calling fiber in @waiter until lw_fiber_wake(). Only a fiber may call it. */
void lw_fiber_wait (LwFiber **waiter);
/* Does nothing if no fiber is parked in @waiter. */
void lw_fiber_wake (LwFiber **waiter);
/* Lets the main loop handle input and paint. Only a fiber may call it. */
void lw_fiber_yield (void);
/* Only a fiber may call it. */
void lw_fiber_sleep (guint msec);
/* May wait, so only a fiber may call it. */
void lw_fiber_lock (LwFiberLock *lock);
/* The lock passes straight to the fiber that has waited longest. */
void lw_fiber_unlock (LwFiberLock *lock);
/* Waits for @func to run on another thread: for work that would stall the main loop. */
void lw_fiber_run_in_thread (LwFiberFunc func, gpointer data);
