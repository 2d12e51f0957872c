/* Takes signals in the way that its argument names, and ends at the first that it sees. */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

static sigset_t all;
static volatile int turns;

static void
report (int number)
{
  printf ("got signal %d\n", number);
  _exit (3);
}

static void *
take_signals (void *way)
{
  struct signalfd_siginfo info = { 0 };
  int number = 0;

  if (strcmp (way, "signalfd") == 0)
    {
      read (signalfd (-1, &all, 0), &info, sizeof info);
      number = info.ssi_signo;
    }
  else if (strcmp (way, "sigtimedwait") == 0)
    while ((number = sigtimedwait (&all, NULL, &(struct timespec){ 1 })) < 0)
      ;
  else
    sigwait (&all, &number);
  report (number);
  return NULL;
}

void
never_return (void)
{
  for (;;)
    usleep (1000);
}

int
main (int argc, char **argv)
{
  pthread_t thread;

  prctl (PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  setvbuf (stdout, NULL, _IONBF, 0);
  if (strcmp (argv[1], "child") == 0 && fork () != 0)
    return wait (NULL) < 0;
  prctl (PR_SET_PDEATHSIG, SIGKILL);

  sigfillset (&all);
  sigdelset (&all, SIGTRAP);
  sigdelset (&all, SIGWINCH);
  if (strcmp (argv[1], "handler") == 0)
    {
      signal (SIGINT, report);
      signal (SIGCONT, report);
    }
  else
    {
      sigprocmask (SIG_BLOCK, &all, NULL);
      pthread_create (&thread, NULL, take_signals, argv[1]);
    }

  puts ("ready");
  for (;;)
    {
      usleep (1000);
      if (++turns % 50 == 0) /* @turn */
        printf ("turn %d\n", turns);
    }
}
