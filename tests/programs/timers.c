/* Gets a real-time signal and SIGALRM every 5 ms, and one SIGUSR1. */
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <time.h>

static volatile int counts[NSIG];

static void
count (int number)
{
  counts[number]++;
}

static int
wait_for_ticks (void)
{
  int goal = counts[SIGRTMIN + 2] + 2; /* @wait */

  while (counts[SIGRTMIN + 2] < goal)
    nanosleep (&(struct timespec){ 0, 1000000 }, NULL);
  return goal;
}

int
main (void)
{
  struct sigevent event = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGRTMIN + 2 };
  timer_t timer;

  signal (SIGRTMIN + 2, count);
  signal (SIGALRM, count);
  signal (SIGUSR1, count);
  timer_create (CLOCK_MONOTONIC, &event, &timer);
  timer_settime (timer, 0, &(struct itimerspec){ { 0, 5000000 }, { 0, 5000000 } }, NULL);
  setitimer (ITIMER_REAL, &(struct itimerval){ { 0, 5000 }, { 0, 5000 } }, NULL);

  for (int turn = 0; turn < 20; turn++) /* @loop */
    wait_for_ticks (); /* @call */
  raise (SIGUSR1); /* @raise */
  printf ("%d user signals\n", counts[SIGUSR1]);
  return 0;
}
