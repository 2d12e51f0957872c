#include "core/base/lw-fiber.h"

#include <gio/gio.h>
#include <sys/mman.h>
#include <ucontext.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

/* Signal handlers run on a fiber's stack, so there is room for GTK. Only touched pages count. */
#define STACK_SIZE ((gsize) 1 << 20)
#define GUARD_PAGE_SIZE ((gsize) 1 << 16)
#define MAX_SPARE 512

/* How long fibers may run before the main loop gets a turn. */
#define SLICE_USEC 8000

struct _LwFiber
{
  ucontext_t context;
  void *stack;
  LwFiberFunc func; /* NULL once it has returned */
  gpointer data;
};

static struct
{
  ucontext_t context;
  const void *stack;
  gsize stack_size;
  LwFiber *current;
  GQueue ready;
  GQueue spare;
  guint source;
} scheduler;

/* AddressSanitizer must be told of each change of stack. Its swapcontext() would print a warning,
 * and forget where the variables of the resumed fiber end. */
static void
switch_stack (ucontext_t *from, ucontext_t *to, const void *stack, gsize size)
{
#ifdef __SANITIZE_ADDRESS__
  volatile gboolean has_left = FALSE;
  void *fake_stack;

  __sanitizer_start_switch_fiber (&fake_stack, stack, size);
  getcontext (from);
  if (!has_left)
    {
      has_left = TRUE;
      setcontext (to);
    }
  __sanitizer_finish_switch_fiber (fake_stack, NULL, NULL);
#else
  swapcontext (from, to);
#endif
}

static void
yield (LwFiber *fiber)
{
  switch_stack (&fiber->context, &scheduler.context, scheduler.stack, scheduler.stack_size);
}

static void
fiber_main (void)
{
  LwFiber *fiber = scheduler.current;

#ifdef __SANITIZE_ADDRESS__
  __sanitizer_finish_switch_fiber (NULL, &scheduler.stack, &scheduler.stack_size);
#endif

  for (;;)
    {
      fiber->func (fiber->data);
      fiber->func = NULL;
      yield (fiber);
    }
}

static LwFiber *
fiber_new (void)
{
  LwFiber *fiber = g_new0 (LwFiber, 1);

  getcontext (&fiber->context);
  fiber->stack = mmap (NULL, STACK_SIZE, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
  if (fiber->stack == MAP_FAILED || mprotect (fiber->stack, GUARD_PAGE_SIZE, PROT_NONE) != 0)
    g_error ("No memory for a fiber's stack");

  fiber->context.uc_stack.ss_sp = fiber->stack;
  fiber->context.uc_stack.ss_size = STACK_SIZE;
  makecontext (&fiber->context, fiber_main, 0);
  return fiber;
}

static void
retire (LwFiber *fiber)
{
  if (scheduler.spare.length < MAX_SPARE)
    g_queue_push_head (&scheduler.spare, fiber);
  else
    {
#ifdef __SANITIZE_ADDRESS__
      __asan_unpoison_memory_region (fiber->stack, STACK_SIZE);
#endif
      munmap (fiber->stack, STACK_SIZE);
      g_free (fiber);
    }
}

static gboolean
run_ready (gpointer data)
{
  gint64 deadline = g_get_monotonic_time () + SLICE_USEC;

  while (scheduler.ready.length > 0)
    {
      LwFiber *fiber = g_queue_pop_head (&scheduler.ready);

      scheduler.current = fiber;
      switch_stack (&scheduler.context, &fiber->context, fiber->stack, STACK_SIZE);
      scheduler.current = NULL;
      if (fiber->func == NULL)
        retire (fiber);
      if (g_get_monotonic_time () > deadline)
        return G_SOURCE_CONTINUE;
    }

  scheduler.source = 0;
  return G_SOURCE_REMOVE;
}

static void
make_ready (LwFiber *fiber)
{
  g_queue_push_tail (&scheduler.ready, fiber);
  if (scheduler.source == 0)
    scheduler.source = g_idle_add_full (G_PRIORITY_DEFAULT, run_ready, NULL, NULL);
}

void
lw_fiber_spawn (LwFiberFunc func, gpointer data)
{
  LwFiber *fiber = scheduler.spare.length > 0 ? g_queue_pop_head (&scheduler.spare) : fiber_new ();

  fiber->func = func;
  fiber->data = data;
  make_ready (fiber);
}

void
lw_fiber_wait (LwFiber **waiter)
{
  g_assert (scheduler.current != NULL && *waiter == NULL);

  *waiter = scheduler.current;
  yield (scheduler.current);
}

void
lw_fiber_wake (LwFiber **waiter)
{
  if (*waiter != NULL)
    make_ready (g_steal_pointer (waiter));
}

static void
on_idle (gpointer waiter)
{
  lw_fiber_wake (waiter);
}

void
lw_fiber_yield (void)
{
  LwFiber *waiter = NULL;

  g_idle_add_once (on_idle, &waiter);
  lw_fiber_wait (&waiter);
}

void
lw_fiber_sleep (guint msec)
{
  LwFiber *waiter = NULL;

  g_timeout_add_once (msec, on_idle, &waiter);
  lw_fiber_wait (&waiter);
}

void
lw_fiber_lock (LwFiberLock *lock)
{
  LwFiber *waiter = NULL;

  if (lock->is_held)
    {
      g_queue_push_tail (&lock->waiters, &waiter);
      lw_fiber_wait (&waiter);
    }
  lock->is_held = TRUE;
}

void
lw_fiber_unlock (LwFiberLock *lock)
{
  lock->is_held = !g_queue_is_empty (&lock->waiters);
  if (lock->is_held)
    lw_fiber_wake (g_queue_pop_head (&lock->waiters));
}

typedef struct
{
  LwFiberFunc func;
  gpointer data;
  LwFiber *waiter;
} WorkerTask;

static void
run_worker_task (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  WorkerTask *worker_task = data;

  worker_task->func (worker_task->data);
  g_task_return_boolean (task, TRUE);
}

static void
on_worker_task_done (GObject *source, GAsyncResult *result, gpointer worker_task)
{
  lw_fiber_wake (&((WorkerTask *) worker_task)->waiter);
}

void
lw_fiber_run_in_thread (LwFiberFunc func, gpointer data)
{
  WorkerTask worker_task = { func, data, NULL };
  g_autoptr (GTask) task = g_task_new (NULL, NULL, on_worker_task_done, &worker_task);

  g_task_set_task_data (task, &worker_task, NULL);
  g_task_run_in_thread (task, run_worker_task);
  lw_fiber_wait (&worker_task.waiter);
}
