#include "core/capture/lw-command-process.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/lw-file.h"

#define STATUS_NOT_RUNNABLE 126
#define STATUS_NOT_FOUND 127
#define STATUS_SIGNALLED 128

G_NORETURN static void
become (char **command, const LwCaptureSetup *setup)
{
  int number;

  /* SIGKILL cannot be passed on in any other way. */
  prctl (PR_SET_PDEATHSIG, (unsigned long) SIGKILL);
  /* A static program will not report itself. */
  lw_link_send (setup->node_folder, (LwEvent){ LW_EVENT_START });
  lw_link_send (setup->node_folder, (LwEvent){ LW_EVENT_EXEC, 1 });
  execvpe (command[0], command, setup->environment);
  number = errno;
  g_printerr (_ ("lanewise: Cannot run “%s”: %s.\n"), command[0], g_strerror (number));
  _exit (number == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_RUNNABLE);
}

gboolean
lw_command_process_start (LwCommandProcess *self,
                          char **command,
                          const LwCaptureSetup *setup,
                          GError **error)
{
  static const int own[] = { SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTTIN, SIGTTOU };
  sighandler_t on_child = signal (SIGCHLD, SIG_DFL);
  sigset_t passed;
  sigset_t before;
  int null;

  sigfillset (&passed);
  for (guint i = 0; i < G_N_ELEMENTS (own); i++)
    sigdelset (&passed, own[i]);
  sigprocmask (SIG_BLOCK, &passed, &before);
  self->signals = signalfd (-1, &passed, SFD_CLOEXEC);
  self->pid = self->signals >= 0 ? fork () : -1;
  if (self->pid < 0)
    return lw_file_fail (errno, error);
  if (self->pid == 0)
    {
      (void) signal (SIGCHLD, on_child);
      sigprocmask (SIG_SETMASK, &before, NULL);
      become (command, setup);
    }

  /* A pipe then ends when the command closes it. */
  null = open ("/dev/null", O_RDWR | O_CLOEXEC);
  if (setup->lifeline > STDOUT_FILENO && self->signals > STDOUT_FILENO)
    for (int fd = STDIN_FILENO; fd <= STDOUT_FILENO; fd++)
      dup2 (null, fd);
  close (null);
  return TRUE;
}

static void
take_signal (int number)
{
  sigset_t one;

  sigemptyset (&one);
  sigaddset (&one, number);
  (void) raise (number);
  sigprocmask (SIG_UNBLOCK, &one, NULL);
  sigprocmask (SIG_BLOCK, &one, NULL);
}

/* A terminal signals the whole group, except that it tells only the session's leader of a hangup.
 */
static gboolean
has_reached_command (LwCommandProcess *self, const struct signalfd_siginfo *info)
{
  if (info->ssi_code == SI_KERNEL)
    return info->ssi_signo != SIGALRM && (info->ssi_signo != SIGHUP || getsid (0) != getpid ());
  return (int) info->ssi_pid == self->pid || (int) info->ssi_pid == getpid ();
}

LwNews
lw_command_process_wait (LwCommandProcess *self, int msec)
{
  struct signalfd_siginfo info;
  int number;

  if (poll (&(struct pollfd){ self->signals, POLLIN }, 1, msec) <= 0 ||
      read (self->signals, &info, sizeof info) != sizeof info)
    return LW_NEWS_NONE;

  number = (int) info.ssi_signo;
  self->has_ended = self->has_ended || waitpid (self->pid, &self->wait_status, WNOHANG) > 0;
  if (number == SIGUSR1)
    return LW_NEWS_REQUEST;
  if (number != SIGCHLD && !self->has_ended && !has_reached_command (self, &info))
    kill (self->pid, number);
  if (number == SIGTSTP)
    take_signal (number);
  if (number == SIGCONT)
    return LW_NEWS_RESUMPTION;
  return number == SIGINT || number == SIGHUP ? LW_NEWS_INTERRUPTION : LW_NEWS_NONE;
}

int
lw_command_process_get_status (const LwCommandProcess *self)
{
  return WIFSIGNALED (self->wait_status) ? STATUS_SIGNALLED + WTERMSIG (self->wait_status)
                                         : WEXITSTATUS (self->wait_status);
}

void
lw_command_process_pass_interruption (const LwCommandProcess *self)
{
  if (WIFSIGNALED (self->wait_status) && WTERMSIG (self->wait_status) == SIGINT)
    take_signal (SIGINT);
}
