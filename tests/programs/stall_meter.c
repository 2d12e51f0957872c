/* Preloaded into a GLib program, it logs each turn of the main loop that takes over a millisecond
 * to the file STALL_LOG: the milliseconds that passed, then those spent computing. */
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

extern void g_main_context_set_poll_func (void *context, int (*) (struct pollfd *, unsigned, int));

static FILE *log_file;

static double
now (clockid_t clock)
{
  struct timespec time;

  clock_gettime (clock, &time);
  return (double) time.tv_sec * 1e3 + (double) time.tv_nsec / 1e6;
}

static int
timed_poll (struct pollfd *files, unsigned count, int timeout)
{
  static double woken;
  static double computed;
  double passed = now (CLOCK_MONOTONIC) - woken;
  int result;

  if (woken > 0 && passed > 1)
    dprintf (fileno (log_file), "%.1f %.1f\n", passed, now (CLOCK_THREAD_CPUTIME_ID) - computed);
  result = poll (files, count, timeout);
  woken = now (CLOCK_MONOTONIC);
  computed = now (CLOCK_THREAD_CPUTIME_ID);
  return result;
}

__attribute__ ((constructor)) static void
start (void)
{
  unsetenv ("LD_PRELOAD");
  log_file = fopen (getenv ("STALL_LOG"), "ae");
  if (log_file != NULL)
    g_main_context_set_poll_func (NULL, timed_poll);
}
