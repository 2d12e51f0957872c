#include "agent/lw-agent-spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include "agent/lw-agent-files.h"

/* Older headers lack these. They are the same on every architecture. */
#define SYSTEM_CALL_PIDFD_OPEN 434
#define SYSTEM_CALL_PIDFD_GETFD 438

#define DRAIN_TRIES 500
#define DRAIN_USEC 2000
#define EXIT_CANNOT_RUN 127

typedef struct
{
  int from;
  int to;
} Move;

/* Yama lets only an ancestor take a descriptor. Others can open the same file anew. */
static int
copy_stream (int fd, int pid)
{
  int process = pid != 0 ? (int) syscall (SYSTEM_CALL_PIDFD_OPEN, pid, 0) : -1;
  int copy = pid != 0 ? (int) syscall (SYSTEM_CALL_PIDFD_GETFD, process, fd, 0)
                      : fcntl (fd, F_DUPFD_CLOEXEC, 0);
  char path[64];

  if (process >= 0)
    close (process);
  if (copy >= 0)
    return copy;
  (void) snprintf (path, sizeof path, "/proc/%d/fd/%d", pid, fd);
  copy = open (path, (fd == STDIN_FILENO ? O_RDONLY : O_WRONLY | O_APPEND) | O_CLOEXEC | O_NOCTTY);
  return copy >= 0 || errno != ENOENT ? copy : open ("/dev/null", O_RDWR | O_CLOEXEC);
}

int
lw_agent_open_descriptor (LwSpawnOpcode opcode, const char *operand)
{
  char *pid;
  int fd;

  if (opcode != LW_SPAWN_STREAM)
    return open (operand, (opcode == LW_SPAWN_FILE ? O_RDONLY : O_RDWR) | O_CLOEXEC | O_NOCTTY);
  fd = (int) strtol (operand, &pid, 10);
  return copy_stream (fd, (int) strtol (pid, NULL, 10));
}

void
lw_agent_set_up_child (LwSpawnOptions options, int orphan_signal)
{
  struct rlimit core_size;

  if (options & LW_SPAWN_OWN_SESSION)
    setsid ();
  if (options & LW_SPAWN_TAKES_TERMINAL)
    ioctl (STDIN_FILENO, TIOCSCTTY, 0);
  if ((options & LW_SPAWN_NO_CORE_FILE) && getrlimit (RLIMIT_CORE, &core_size) == 0)
    setrlimit (RLIMIT_CORE, &(struct rlimit){ 0, core_size.rlim_max });
  prctl (PR_SET_PDEATHSIG, orphan_signal);
  (void) signal (SIGPIPE, SIG_DFL);
}

/* A list that ends with NULL. */
static char **
list_operands (const LwMessage *request, LwSpawnOpcode opcode, LwBuffer *list)
{
  for (const char *line = NULL; (line = lw_buffer_next_string (&request->data, line)) != NULL;)
    if (*line == (char) opcode)
      lw_buffer_append (list, &(const char *){ line + 1 }, sizeof line);
  lw_buffer_append (list, &(const char *){ NULL }, sizeof (char *));
  return (char **) list->data;
}

static bool
list_moves (const LwMessage *request, const int *fds, size_t n_fds, LwBuffer *moves)
{
  static const char opcodes[] = { LW_SPAWN_CHANNEL, LW_SPAWN_FILE, LW_SPAWN_DEVICE,
                                  LW_SPAWN_STREAM };

  for (const char *line = NULL; (line = lw_buffer_next_string (&request->data, line)) != NULL;)
    if (memchr (opcodes, *line, sizeof opcodes) != NULL)
      {
        char *operand;
        Move move = { -1, (int) strtol (line + 1, &operand, 10) };
        size_t index = strtoul (operand, NULL, 10);

        errno = EINVAL;
        if (*line == LW_SPAWN_CHANNEL && index < n_fds)
          move.from = fds[index];
        else if (*line != LW_SPAWN_CHANNEL && *operand == ' ')
          move.from = lw_agent_open_descriptor ((LwSpawnOpcode) *line, operand + 1);
        if (move.from < 0)
          return false;
        lw_buffer_append (moves, &move, sizeof move);
      }
  return true;
}

/* All that is still needed, @report too, goes above the new numbers first. */
static bool
move_descriptors (Move *moves, size_t count, int *report)
{
  int top = STDERR_FILENO;

  for (size_t i = 0; i < count; i++)
    top = MAX (top, moves[i].to);
  *report = fcntl (*report, F_DUPFD_CLOEXEC, top + 1);
  for (size_t i = 0; i < count; i++)
    moves[i].from = fcntl (moves[i].from, F_DUPFD_CLOEXEC, top + 1);
  for (size_t i = 0; i < count; i++)
    if (dup2 (moves[i].from, moves[i].to) < 0)
      return false;
  return true;
}

/* Returns only on failure, with errno set. A shell that starts the agent may ignore signals. */
static void
become_process (const LwMessage *request, const int *fds, size_t n_fds, int *report)
{
  LwBuffer moves = { 0 }, lists[3] = { 0 };
  char **argv = list_operands (request, LW_SPAWN_ARGUMENT, &lists[0]);
  const char *folder = *list_operands (request, LW_SPAWN_FOLDER, &lists[1]);
  sigset_t none;

  if (!list_moves (request, fds, n_fds, &moves) ||
      !move_descriptors ((Move *) moves.data, moves.size / sizeof (Move), report) ||
      (folder != NULL && chdir (folder) != 0))
    return;

  lw_agent_set_up_child ((LwSpawnOptions) request->numbers[0] | LW_SPAWN_OWN_SESSION,
                         (int) request->numbers[1]);
  for (int number = 1; number < NSIG; number++)
    (void) signal (number, SIG_DFL);
  sigemptyset (&none);
  sigprocmask (SIG_SETMASK, &none, NULL);
  environ = list_operands (request, LW_SPAWN_VARIABLE, &lists[2]);
  errno = EINVAL;
  if (argv[0] != NULL)
    execvp (argv[0], argv);
}

/* Returns the process's ID, or -1 with errno set. */
static pid_t
start (const LwMessage *request, const int *fds, size_t n_fds)
{
  int report[2];
  int error = 0;
  pid_t pid = pipe2 (report, O_CLOEXEC) == 0 ? fork () : -1;

  if (pid < 0)
    return -1;
  if (pid == 0)
    {
      become_process (request, fds, n_fds, &report[1]);
      error = errno;
      _exit (write (report[1], &error, sizeof error) > 0 ? EXIT_CANNOT_RUN : EXIT_FAILURE);
    }

  close (report[1]);
  if (read (report[0], &error, sizeof error) > 0)
    pid = -1;
  close (report[0]);
  errno = error;
  return pid;
}

/* The process stays a zombie, so that its group can still be sent signals. */
static int
wait_for (pid_t pid, int requests, int orphan_signal, const sigset_t *child_signal)
{
  struct pollfd sources[] = { { requests, POLLIN }, { signalfd (-1, child_signal, 0), POLLIN } };
  struct signalfd_siginfo drained;
  LwMessage request = { 0 };
  siginfo_t end = { 0 };

  while (waitid (P_PID, (id_t) pid, &end, WEXITED | WNOHANG | WNOWAIT) == 0 && end.si_pid == 0)
    if (poll (sources, 2, -1) <= 0 || sources[0].revents == 0)
      sources[1].revents &= read (sources[1].fd, &drained, sizeof drained) > 0;
    else if (lw_message_receive (&request, requests))
      kill (request.numbers[0] < 0 ? -pid : pid, (int) request.numbers[1]);
    else
      {
        kill (-pid, orphan_signal);
        sources[0].fd = -1;
      }
  lw_message_clear (&request);
  return end.si_code == CLD_EXITED ? W_EXITCODE (end.si_status, 0) : end.si_status;
}

/* So that the last that it wrote arrives before the news of its end. */
static void
wait_until_sent (int fd)
{
  struct stat status;
  unsigned long question =
      fstat (fd, &status) == 0 && S_ISFIFO (status.st_mode) ? FIONREAD : TIOCOUTQ;
  int unsent;

  for (int i = 0; i < DRAIN_TRIES && ioctl (fd, question, &unsent) == 0 && unsent > 0; i++)
    usleep (DRAIN_USEC);
}

static void
remove_leftovers (const LwMessage *request, pid_t pid)
{
  LwBuffer list = { 0 };
  const char *folder = *list_operands (request, LW_SPAWN_LEFTOVERS, &list);
  char path[PATH_MAX];

  if (folder != NULL && snprintf (path, sizeof path, "%s/%d", folder, pid) < PATH_MAX)
    lw_agent_remove_folder (path);
  lw_buffer_clear (&list);
}

void
lw_agent_spawn (const LwMessage *request, const int *fds, size_t n_fds)
{
  /* The first is the standard output, if the process has one. */
  size_t n_kept = MIN (n_fds, 2);
  LwMessage message = { 0 };
  sigset_t child_signal;
  pid_t pid;

  sigemptyset (&child_signal);
  sigaddset (&child_signal, SIGCHLD);
  sigprocmask (SIG_BLOCK, &child_signal, NULL);
  (void) signal (SIGCHLD, SIG_DFL);
  pid = start (request, fds, n_fds);
  lw_message_send (&(LwMessage){ pid < 0 ? errno : 0, { pid } }, fds[0]);
  if (pid < 0)
    return;

  for (size_t i = n_kept; i < n_fds; i++)
    close (fds[i]);
  message.numbers[0] = wait_for (pid, fds[0], (int) request->numbers[1], &child_signal);
  if (n_kept > 1)
    {
      wait_until_sent (fds[1]);
      close (fds[1]);
    }
  remove_leftovers (request, pid);
  lw_message_send (&message, fds[0]);
  while (lw_message_receive (&message, fds[0]))
    if (message.numbers[0] < 0)
      kill (-pid, (int) message.numbers[1]);
}

void
lw_agent_keep_terminal (int requests, int device)
{
  const char *name = ttyname (device);
  LwMessage message = { name != NULL ? 0 : ENOTTY };
  struct termios mode = { 0 };

  tcgetattr (device, &mode);
  mode.c_iflag |= IUTF8;
  tcsetattr (device, TCSANOW, &mode);
  lw_buffer_append_string (&message.data, name != NULL ? name : "");
  lw_message_send (&message, requests);
  while (lw_message_receive (&message, requests))
    {
      ioctl (device, TIOCSWINSZ,
             &(struct winsize){ (unsigned short) message.numbers[0],
                                (unsigned short) message.numbers[1] });
      if (message.numbers[2] != 0 && tcflush (device, TCIFLUSH) == 0)
        tcsetattr (device, TCSANOW, &mode);
    }
}
