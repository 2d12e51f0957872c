/* Writes down what the patch reports. */

#include "lw-patch-host.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

#define POLL_MICROSECONDS 10000
#define POLLS_FOR_A_COUNT 50
#define MAX_PROMPT_COUNTS 4096
#define MAX_ERRORS 8

bool
lw_log_check (SanitizerResult result, const char *call)
{
  const char *text = "an error";

  if (result != SANITIZER_SUCCESS && lw_host.n_errors++ < MAX_ERRORS)
    {
      sanitizerGetResultString (result, &text);
      fprintf (lw_host.out, "error %.*s: %s\n", (int) strcspn (call, " "), call, text);
    }
  return result == SANITIZER_SUCCESS;
}

static void
write_module (Module *module)
{
  char path[PATH_MAX];
  FILE *file;

  snprintf (path, sizeof path, "%s/%d-%u.cubin", lw_host.folder, lw_host.pid, module->id);
  if (module->image != NULL && !module->is_written && (file = fopen (path, "we")) != NULL)
    {
      fwrite (module->image, 1, module->size, file);
      fclose (file);
    }
  module->is_written = true;
}

static unsigned
write_function (Function *function)
{
  if (function != NULL && function->id == 0)
    {
      function->id = ++lw_host.n_functions;
      write_module (function->module);
      fprintf (lw_host.out, "function %u %u %s\n", function->id, function->module->id,
               function->name);
    }
  return function != NULL ? function->id : 0;
}

static Function *
find_function (Function *kernel, uint64_t pc)
{
  Function *function = kernel;

  if (kernel != NULL && pc - kernel->start >= kernel->size)
    for (function = kernel->module->functions;
         function != NULL && pc - function->start >= function->size;)
      function = function->next;
  return function;
}

/* All the kernels of a graph get the word of one of them. Their grids tell them apart. */
static uint32_t
find_launch (const LwPatchStore *store)
{
  uint32_t graph = lw_host.launches[store->launch % N_LAUNCHES].graph;

  for (uint32_t number = graph; graph != 0 && number - graph < N_LAUNCHES; number++)
    {
      const Launch *launch = &lw_host.launches[number % N_LAUNCHES];

      if (launch->graph == graph && launch->grid_id == store->grid_id)
        return number;
      if (number == lw_host.n_launches)
        break;
    }
  return store->launch;
}

static void
write_store (const LwPatchStore *store)
{
  uint32_t number = find_launch (store);
  Launch *launch = &lw_host.launches[number % N_LAUNCHES];
  Function *function = find_function (launch->kernel, store->pc);
  unsigned id;

  if (store->is_shared && (launch->kernel == NULL || !launch->kernel->has_bulk_stores))
    return;
  id = write_function (function);
  if (launch->number == number && !launch->is_written)
    fprintf (lw_host.out, "launch %u %u %u %u %u %u %u %u %u\n", launch->number,
             write_function (launch->kernel), launch->grid[0], launch->grid[1], launch->grid[2],
             launch->block[0], launch->block[1], launch->block[2], launch->node);
  launch->is_written |= launch->number == number;

  fprintf (lw_host.out, "%s %u %u %" PRIx64 " %u %u %u %u %u %u %" PRIx64 " %u %u %u ",
           store->is_shared ? "stage" : "store", number, id,
           function != NULL ? store->pc - function->start : 0, store->block[0], store->block[1],
           store->block[2], store->thread[0], store->thread[1], store->thread[2], store->address,
           store->size, store->type, store->word);
  for (unsigned i = 0; store->has_value && i < store->size; i++)
    fprintf (lw_host.out, "%02x", ((const uint8_t *) store->value)[i]);
  fputs (store->has_value ? "\n" : "-\n", lw_host.out);
}

static void
drain_ring (LwPatchRing *ring)
{
  for (uint32_t i = ring->n_read;; i++)
    {
      LwPatchStore *store = &ring->stores[i % LW_PATCH_RING_SIZE];

      if (__atomic_load_n (&store->sequence, __ATOMIC_ACQUIRE) != i + 1)
        break;
      write_store (store);
      __atomic_store_n (&ring->n_read, i + 1, __ATOMIC_RELEASE);
    }
  if (!lw_host.has_lost && __atomic_load_n (&ring->has_lost, __ATOMIC_RELAXED))
    lw_host.has_lost = fputs ("lost\n", lw_host.out) >= 0;
}

/* The lock is held. A long run has its count of launches written only when that @is_due. */
void
lw_log_drain (bool is_due)
{
  for (Context *context = lw_host.contexts; context != NULL; context = context->next)
    if (context->state != NULL)
      drain_ring (context->request.ring);
  if (lw_host.n_counted != lw_host.n_launches && (is_due || lw_host.n_counts++ < MAX_PROMPT_COUNTS))
    fprintf (lw_host.out, "count %u\n", lw_host.n_counted = lw_host.n_launches);
  fflush (lw_host.out);
}

/* The driver may free the rings after this. */
void
lw_log_finish (void)
{
  if (getpid () != lw_host.pid)
    return;

  pthread_mutex_lock (&lw_host.lock);
  lw_log_drain (true);
  lw_host.is_exiting = true;
  pthread_mutex_unlock (&lw_host.lock);
}

/* For a program that hangs, or waits for a long kernel. */
void *
lw_log_poll (void *data)
{
  for (unsigned turn = 1;; turn++)
    {
      usleep (POLL_MICROSECONDS);
      pthread_mutex_lock (&lw_host.lock);
      if (!lw_host.is_exiting)
        lw_log_drain (turn % POLLS_FOR_A_COUNT == 0);
      pthread_mutex_unlock (&lw_host.lock);
    }
  return NULL;
}
