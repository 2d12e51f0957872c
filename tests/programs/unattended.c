/* What becomes of a program that nobody watches. One scene an argument. */

#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t first = PTHREAD_MUTEX_INITIALIZER, second = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t both;
static volatile int flag;

static void
write_through (volatile int *pointer)
{
  *pointer = 1; /* @write */
}

static int
recurse (int depth)
{
  return flag ? depth : recurse (depth + 1) + 1; /* @recurse */
}

static void *
lock_backwards (void *unused)
{
  pthread_mutex_lock (&second);
  pthread_barrier_wait (&both);
  pthread_mutex_lock (&first); /* @backwards */
  return NULL;
}

static void *
crash_in_thread (void *unused)
{
  write_through (NULL); /* @in_thread */
  return NULL;
}

static void
say_and_return (int number)
{
  puts ("handled");
  fflush (stdout);
}

/* It makes no system call, but for a look at the clock now and then. */
static void
compute (int seconds)
{
  double sum = 0;

  for (time_t end = time (NULL) + seconds; time (NULL) <= end;)
    for (int i = 1; i < 100000000; i++)
      sum += 1.0 / i;
  flag = sum < 0;
}

int
main (int argc, char **argv)
{
#define IS(scene) (strcmp (argv[1], scene) == 0)
  char *crash[] = { argv[0], "crash", NULL }, *nothing[] = { NULL };
  int seconds = argc > 2 ? atoi (argv[2]) : 0;
  pthread_spinlock_t lock;
  pthread_t thread;
  pid_t child;

  if (IS ("crash"))
    write_through (NULL); /* @crash */
  if (IS ("abort"))
    abort (); /* @abort */
  if (IS ("overflow"))
    recurse (0);
  if (IS ("thread") && pthread_create (&thread, NULL, crash_in_thread, NULL) == 0)
    pthread_join (thread, NULL); /* @join */
  if (IS ("handler"))
    {
      struct sigaction before, once = { .sa_handler = say_and_return, .sa_flags = SA_RESETHAND };

      sigaction (SIGSEGV, &once, &before);
      printf ("default: %d\n", before.sa_handler == SIG_DFL && signal (SIGBUS, SIG_DFL) == SIG_DFL);
      write_through (NULL); /* @handled */
    }

  if (IS ("fork") && fork () == 0)
    write_through (NULL); /* @forked */
  if (IS ("spawn"))
    posix_spawn (&child, argv[0], NULL, NULL, crash, nothing);
  if (IS ("exec") && fork () == 0)
    execle (argv[0], argv[0], "crash", NULL, nothing);
  if (IS ("fork") || IS ("spawn") || IS ("exec"))
    return wait (NULL) > 0 ? 5 : 1; /* @parent */

  if (IS ("deadlock"))
    {
      pthread_barrier_init (&both, NULL, 2);
      pthread_mutex_lock (&first);
      pthread_create (&thread, NULL, lock_backwards, NULL);
      pthread_barrier_wait (&both);
      pthread_mutex_lock (&second); /* @forwards */
    }
  if (IS ("spin"))
    while (!flag) {} /* @spin */
  if (IS ("spinlock") && pthread_spin_init (&lock, 0) == 0 && pthread_spin_lock (&lock) == 0)
    pthread_spin_lock (&lock); /* @spinlock */
  if (IS ("stubborn") && signal (SIGTERM, SIG_IGN) != SIG_ERR && fork () >= 0)
    pause (); /* @stubborn */

  if (IS ("compute"))
    compute (seconds);
  for (int i = 0; IS ("print") && i < 4 * seconds; i++)
    {
      printf ("step %d\n", i);
      fflush (stdout);
      usleep (250000);
    }
  for (int i = 0; IS ("count") && i < 10 * seconds; i++)
    usleep (100000);
  for (struct timespec left; IS ("doze"); nanosleep (&left, &left)) /* @doze */
    left = (struct timespec){ 1 };
  if (IS ("listen"))
    {
      struct epoll_event event = { EPOLLIN };
      int poller = epoll_create1 (0);

      epoll_ctl (poller, EPOLL_CTL_ADD, STDIN_FILENO, &event);
      puts ("listening");
      fflush (stdout);
      printf ("%d\n", epoll_wait (poller, &event, 1, -1)); /* @listen */
    }
  return 0;
}
