/* A timer that is faster than a debugger's stop. */
#include <signal.h>
#include <stddef.h>
#include <sys/time.h>

static void
ignore (int number)
{
  (void) number;
}

int
main (void)
{
  signal (SIGALRM, ignore);
  setitimer (ITIMER_REAL, &(struct itimerval){ { 0, 500 }, { 0, 500 } }, NULL);
  for (volatile int turn = 0; turn < 10000000; turn++)
    continue;
  return 0;
}
