/* Preloaded into Lanewise, it appends each long turn of the main loop to the file $STALLS, as
 * milliseconds by the clock and on the processor. */
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static FILE *file;

static double
now (clockid_t clock)
{
  struct timespec time;

  clock_gettime (clock, &time);
  return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

static int
timed_poll (GPollFD *fds, guint count, int timeout)
{
  static double wall, cpu;
  int result;

  if (wall > 0 && now (CLOCK_MONOTONIC) - wall > 1)
    dprintf (fileno (file), "%.1f %.1f\n", now (CLOCK_MONOTONIC) - wall,
             now (CLOCK_THREAD_CPUTIME_ID) - cpu);
  result = g_poll (fds, count, timeout);
  wall = now (CLOCK_MONOTONIC);
  cpu = now (CLOCK_THREAD_CPUTIME_ID);
  return result;
}

__attribute__ ((constructor)) static void
start (void)
{
  file = fopen (getenv ("STALLS"), "ae");
  unsetenv ("LD_PRELOAD");
  g_main_context_set_poll_func (NULL, timed_poll);
}
