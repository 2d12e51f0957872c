#include "agent/lw-agent.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "agent/lw-agent-files.h"
#include "agent/lw-agent-spawn.h"
#include "agent/lw-mux.h"

#define TICK_USEC 10000
/* Time for a debugger to let go of a process that it has attached to. */
#define GRACE_TICKS 1500
#define KILL_TICKS 500

/* The agent is one process that serves one connection. */
static struct
{
  pid_t pid;
  char scratch[PATH_MAX];
  LwBuffer servers; /* of pid_t */
} agent;

static void
describe (LwMessage *reply)
{
  char text[PATH_MAX] = "";

  reply->numbers[0] = geteuid ();
  reply->numbers[1] = (int64_t) sysconf (_SC_PHYS_PAGES) * sysconf (_SC_PAGESIZE);
  (void) snprintf (text, sizeof text, "/proc/%d/exe", agent.pid);
  lw_buffer_append_string (&reply->data, text);
  lw_buffer_append_string (&reply->data, agent.scratch);
  lw_buffer_append_string (&reply->data, getcwd (text, sizeof text) != NULL ? text : "/");
  lw_buffer_append_string (&reply->data, gethostname (text, sizeof text) == 0 ? text : "");
  for (char **variable = environ; *variable != NULL; variable++)
    lw_buffer_append_string (&reply->data, *variable);
}

static void
serve_channels (const int *fds, size_t count)
{
  LwMessage request = { 0 }, reply = { 0 };

  while (lw_message_receive (&request, fds[0]))
    {
      if (request.kind == LW_REQUEST_SPAWN)
        lw_agent_spawn (&request, fds, count);
      else if (request.kind == LW_REQUEST_TERMINAL)
        lw_agent_keep_terminal (fds[0], fds[count - 1]);
      else if (request.kind == LW_REQUEST_DESCRIBE)
        describe (&reply);
      else
        lw_agent_answer (&request, &reply);
      if (request.kind >= LW_REQUEST_SPAWN || !lw_message_send (&reply, fds[0]))
        return;
      lw_message_clear (&reply);
    }
}

/* The first end is the agent's own. */
static bool
make_ends (LwChannelKind kind, int ends[2])
{
  if (kind == LW_CHANNEL_SOCKET)
    return socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
  if (kind == LW_CHANNEL_PIPE)
    return pipe2 (ends, O_CLOEXEC) == 0;
  ends[0] = posix_openpt (O_RDWR | O_NOCTTY | O_CLOEXEC);
  return ends[0] >= 0 && unlockpt (ends[0]) == 0 &&
         (ends[1] = open (ptsname (ends[0]), O_RDWR | O_NOCTTY | O_CLOEXEC)) >= 0;
}

static void
close_each (const int *fds, size_t count)
{
  for (size_t i = 0; i < count; i++)
    if (fds[i] >= 0)
      close (fds[i]);
}

static void
forget_ended_servers (void)
{
  pid_t *servers = (pid_t *) agent.servers.data;
  size_t kept = 0;

  for (size_t i = 0; i < agent.servers.size / sizeof *servers; i++)
    if (kill (servers[i], 0) == 0)
      servers[kept++] = servers[i];
  agent.servers.size = kept * sizeof *servers;
}

/* A file that is slow to read then holds up neither the heartbeats nor the debugger. */
static void
accept_channels (LwMux *mux, const char *kinds, int *fds)
{
  size_t count = strlen (kinds);
  int served[LW_MUX_MAX_CHANNELS_AT_ONCE];
  pid_t pid;

  for (size_t i = 0; i < count; i++)
    {
      int ends[2] = { -1, -1 };

      make_ends ((LwChannelKind) kinds[i], ends);
      fds[i] = ends[0];
      served[i] = ends[1];
    }

  if ((pid = fork ()) == 0)
    {
      lw_mux_close_in_child (mux);
      close_each (fds, count);
      serve_channels (served, count);
      _exit (EXIT_SUCCESS);
    }
  close_each (served, count);
  forget_ended_servers ();
  if (pid > 0)
    lw_buffer_append (&agent.servers, &pid, sizeof pid);
}

static bool
is_child (const char *pid)
{
  char text[512];
  const char *name_end;
  ssize_t size;
  int fd;

  (void) snprintf (text, sizeof text, "/proc/%s/stat", pid);
  if ((fd = open (text, O_RDONLY | O_CLOEXEC)) < 0)
    return false;
  size = read (fd, text, sizeof text - 1);
  close (fd);
  text[size > 0 ? size : 0] = '\0';
  name_end = strrchr (text, ')');
  return name_end != NULL && strlen (name_end) > strlen (") S") &&
         strtol (name_end + strlen (") S"), NULL, 10) == agent.pid;
}

static void
kill_children (void)
{
  DIR *folder = opendir ("/proc");

  for (const struct dirent *entry; folder != NULL && (entry = readdir (folder)) != NULL;)
    if (strtol (entry->d_name, NULL, 10) > 0 && is_child (entry->d_name))
      kill ((pid_t) strtol (entry->d_name, NULL, 10), SIGKILL);
  if (folder != NULL)
    closedir (folder);
}

/* Each server has seen its channel close, and has sent its process the signal for that. Whatever
 * loses its parent becomes our child, whichever session it is in. */
static void
end_processes (void)
{
  for (int i = 0; i < GRACE_TICKS && (forget_ended_servers (), agent.servers.size > 0); i++)
    usleep (TICK_USEC);
  for (int i = 0; i < KILL_TICKS && waitpid (-1, NULL, WNOHANG) >= 0; i++)
    {
      kill_children ();
      usleep (TICK_USEC);
    }
}

/* The debugger and the dynamic linker have no way to quote its path. */
static bool
make_scratch (void)
{
  const char *const places[] = { getenv ("TMPDIR"), "/tmp", "/dev/shm", getenv ("HOME") };

  for (size_t i = 0; i < sizeof places / sizeof *places; i++)
    if (places[i] != NULL && *places[i] == '/' && strpbrk (places[i], " \t\n:$%'\"\\") == NULL &&
        snprintf (agent.scratch, PATH_MAX, "%s/lanewise-XXXXXX", places[i]) < PATH_MAX &&
        mkdtemp (agent.scratch) != NULL)
      return true;
  return false;
}

int
lw_agent_serve (int input, int output)
{
  static const int end_signals[] = { SIGHUP, SIGINT, SIGTERM };
  sigset_t mask;
  LwMux *mux;
  int status;

  sigemptyset (&mask);
  for (size_t i = 0; i < sizeof end_signals / sizeof *end_signals; i++)
    sigaddset (&mask, end_signals[i]);
  sigprocmask (SIG_BLOCK, &mask, NULL);
  (void) signal (SIGPIPE, SIG_IGN);
  (void) signal (SIGCHLD, SIG_IGN);
  prctl (PR_SET_CHILD_SUBREAPER, 1);
  agent.pid = getpid ();
  if (!make_scratch ())
    {
      perror ("lanewise: mkdtemp");
      return EXIT_FAILURE;
    }

  mux = lw_mux_new (input, output, accept_channels);
  lw_mux_run (mux, signalfd (-1, &mask, SFD_CLOEXEC));
  status = lw_mux_get_status (mux);
  lw_mux_free (mux);
  end_processes ();
  lw_agent_remove_folder (agent.scratch);
  return status;
}
