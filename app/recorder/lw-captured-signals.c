/* A handler stands in for the default action of the signals that end a process. The program still
 * sees SIG_DFL there: Python and Open MPI install their own handlers only if they do. */

#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "recorder/lw-captured.h"

#define STACK_SIZE (256 << 10)

static const int watched[] = {
  SIGSEGV, SIGBUS,  SIGFPE,  SIGILL,  SIGABRT, SIGTRAP, SIGSYS,
  SIGQUIT, SIGXCPU, SIGXFSZ, SIGTERM, SIGINT,  SIGHUP,  SIGPIPE,
};

/* The program's handlers that the kernel would remove as it calls them. */
static struct sigaction single_use[NSIG];

static bool
is_watched (int number)
{
  for (size_t i = 0; lw_captured_get_library () != NULL && i < LW_N_ELEMENTS (watched); i++)
    if (watched[i] == number)
      return true;
  return false;
}

/* The signal comes again as the handler returns, so a core file shows the place of the fault. */
static void
on_fatal_signal (int number, siginfo_t *info, void *context)
{
  long thread = syscall (SYS_gettid);

  lw_captured_report ((LwEvent){ LW_EVENT_SIGNAL, number });
  LW_NEXT (sigaction) (number, &(struct sigaction){ .sa_handler = SIG_DFL }, NULL);
  if (syscall (SYS_rt_tgsigqueueinfo, getpid (), thread, number, info) != 0)
    syscall (SYS_tgkill, getpid (), thread, number);
}

static struct sigaction
get_stand_in (void)
{
  struct sigaction action = { .sa_sigaction = on_fatal_signal,
                              .sa_flags = SA_SIGINFO | SA_ONSTACK };

  sigfillset (&action.sa_mask);
  return action;
}

static void
on_single_use (int number, siginfo_t *info, void *context)
{
  struct sigaction stand_in = get_stand_in ();

  LW_NEXT (sigaction) (number, &stand_in, NULL);
  single_use[number].sa_sigaction (number, info, context);
}

LW_EXPORT int
sigaction (int sig, const struct sigaction *act, struct sigaction *oact)
{
  struct sigaction previous;
  struct sigaction ours;
  int result;

  if (!is_watched (sig))
    return LW_NEXT (sigaction) (sig, act, oact);

  /* Python does this as it starts. Before that it may still change its allocator, and would then
   * free the hook with the wrong one. */
  if (sig == SIGXFSZ && act != NULL && act->sa_handler == SIG_IGN)
    lw_captured_watch_python ();

  previous = single_use[sig];
  if (act != NULL && act->sa_handler == SIG_DFL)
    {
      ours = get_stand_in ();
      act = &ours;
    }
  else if (act != NULL && act->sa_handler != SIG_IGN && (act->sa_flags & SA_RESETHAND) != 0)
    {
      ours = single_use[sig] = *act;
      ours.sa_sigaction = on_single_use;
      act = &ours;
    }

  result = LW_NEXT (sigaction) (sig, act, oact);
  if (result == 0 && oact != NULL && oact->sa_sigaction == on_fatal_signal)
    *oact = (struct sigaction){ .sa_handler = SIG_DFL };
  else if (result == 0 && oact != NULL && oact->sa_sigaction == on_single_use)
    *oact = previous;
  return result;
}

static sighandler_t
set_handler (int number, sighandler_t handler, int flags)
{
  struct sigaction previous;

  if (sigaction (number, &(struct sigaction){ .sa_handler = handler, .sa_flags = flags },
                 &previous) != 0)
    return SIG_ERR;
  return previous.sa_handler;
}

LW_EXPORT sighandler_t
signal (int sig, sighandler_t handler)
{
  return is_watched (sig) ? set_handler (sig, handler, SA_RESTART)
                          : LW_NEXT (signal) (sig, handler);
}

/* What signal() means in strict ISO C. */
LW_EXPORT sighandler_t
__sysv_signal (int sig, sighandler_t handler) // NOLINT(bugprone-reserved-identifier)
{
  return is_watched (sig) ? set_handler (sig, handler, (int) (SA_RESETHAND | SA_NODEFER))
                          : LW_NEXT (__sysv_signal) (sig, handler);
}

/* The main thread gets a second stack, for when its own has overflowed. */
void
lw_captured_watch_signals (void)
{
  static char stack[STACK_SIZE];
  struct sigaction action;
  stack_t present;

  if (sigaltstack (NULL, &present) == 0 && (present.ss_flags & SS_DISABLE) != 0)
    sigaltstack (&(stack_t){ .ss_sp = stack, .ss_size = sizeof stack }, NULL);
  for (size_t i = 0; i < LW_N_ELEMENTS (watched); i++)
    if (sigaction (watched[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
      sigaction (watched[i], &action, NULL);
}
