/* Host threads and awkward stacks. Run: ./stacks deep | smashed | threads COUNT */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEPTH 100000

static pthread_barrier_t all_started;
static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;

static int
descend (int left)
{
  if (left == 0)
    return 0;                    /* @bottom */
  return descend (left - 1) + 1; /* @descend */
}

/* Points the caller's saved frame pointer at nothing, as an overrun would. */
static void
smash (void)
{
  int survivor = 42;

  *(void **) __builtin_frame_address (0) = (void *) 0x7fff00000000fff0;
  exit (survivor - 42); /* @smashed */
}

static void
call_smash (void)
{
  smash (); /* @smash */
}

static void *
work (void *argument)
{
  long number = (long) argument;
  char name[32];

  snprintf (name, sizeof name, "<b>&worker %ld", number % 100);
  pthread_setname_np (pthread_self (), name);
  pthread_barrier_wait (&all_started), pthread_mutex_lock (&gate); /* @wait */
  return NULL;
}

static void
start_threads (long count)
{
  pthread_t thread;

  pthread_barrier_init (&all_started, NULL, count + 1);
  pthread_mutex_lock (&gate);
  for (long number = 1; number <= count; number++)
    pthread_create (&thread, NULL, work, (void *) number);
  pthread_barrier_wait (&all_started);
  for (volatile int turn = 0; turn < 100; turn++) /* @started */
    count++;
}

int
main (int argc, char **argv)
{
  if (argc > 1 && strcmp (argv[1], "deep") == 0)
    descend (DEPTH); /* @deep */
  if (argc > 1 && strcmp (argv[1], "smashed") == 0)
    call_smash ();
  if (argc > 2 && strcmp (argv[1], "threads") == 0)
    start_threads (atol (argv[2]));
  return 0;
}
