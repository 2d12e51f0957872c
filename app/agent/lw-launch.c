/* Runs a job's launcher, and lets its ranks in. See lw-rendezvous.h. */

#include <errno.h>
#include <fcntl.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "agent/lw-launch-folder.h"

/* Connections that have yet to be authenticated or claimed. Each has a process. */
#define MAX_PENDING 256
#define MAX_PENDING_SECONDS 600
#define KILL_AFTER_SECONDS 5
#define TAIL_SIZE 2048
/* As a shell does. */
#define EXIT_CANNOT_RUN 127
#define EXIT_SIGNALLED 128

enum
{
  CONTROL,
  SIGNALS,
  ERRORS,
  LOCAL_RANKS,
  FAR_RANKS,
  N_SOURCES
};

typedef struct
{
  LwRendezvous rendezvous;
  struct pollfd sources[N_SOURCES];
  int claims;
  int n_pending;
  pid_t launcher; /* 0 once it has ended */
  int status;
  bool is_ending;
  char tail[TAIL_SIZE];
  size_t tail_size;
} Launch;

static int
fail (const char *what, const char *advice)
{
  const char *cause = strerror (errno);

  dprintf (STDERR_FILENO, "%s: %s.%s\n", what, cause, advice);
  dprintf (LW_LAUNCH_CONTROL_FD, "%s: %s.%s\n", what, cause, advice);
  return EXIT_CANNOT_RUN;
}

static void
list_addresses (LwRendezvous *rendezvous)
{
  struct ifaddrs *all;

  if (getifaddrs (&all) != 0)
    return;
  for (const struct ifaddrs *each = all; each != NULL; each = each->ifa_next)
    if (each->ifa_addr != NULL && (each->ifa_flags & (IFF_UP | IFF_LOOPBACK)) == IFF_UP)
      {
        struct in6_addr address = lw_rendezvous_map_address (each->ifa_addr);

        if (!IN6_IS_ADDR_UNSPECIFIED (&address) && !IN6_IS_ADDR_LINKLOCAL (&address) &&
            rendezvous->n_addresses < LW_RENDEZVOUS_MAX_ADDRESSES)
          rendezvous->addresses[rendezvous->n_addresses++] = address;
      }
  freeifaddrs (all);
}

/* A socket that is not bound listens on a free port, at every address. */
static int
listen_for_other_nodes (LwRendezvous *rendezvous)
{
  int fd = socket (AF_INET6, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  struct sockaddr_in6 address = { 0 };
  socklen_t size = sizeof address;

  if (fd >= 0)
    setsockopt (fd, IPPROTO_IPV6, IPV6_V6ONLY, &(int){ 0 }, sizeof (int));
  else if ((fd = socket (AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)) < 0)
    return -1;
  setsockopt (fd, IPPROTO_TCP, TCP_NODELAY, &(int){ 1 }, sizeof (int));
  if (listen (fd, SOMAXCONN) != 0 || getsockname (fd, (struct sockaddr *) &address, &size) != 0)
    {
      close (fd);
      return -1;
    }

  rendezvous->port = address.sin6_port;
  list_addresses (rendezvous);
  return fd;
}

static bool
open_sockets (Launch *self, const char *name)
{
  LwRendezvous *rendezvous = &self->rendezvous;

  (void) snprintf (rendezvous->name, sizeof rendezvous->name, "%s-ranks", name);
  rendezvous->inherited = lw_rank_list_numberings ();
  return getrandom (rendezvous->key, sizeof rendezvous->key, 0) == sizeof rendezvous->key &&
         (self->claims = lw_rendezvous_listen (name)) >= 0 &&
         (self->sources[LOCAL_RANKS].fd = lw_rendezvous_listen (rendezvous->name)) >= 0 &&
         (self->sources[FAR_RANKS].fd = listen_for_other_nodes (rendezvous)) >= 0;
}

static void
admit (Launch *self, int listener)
{
  int connection = accept4 (listener, NULL, NULL, SOCK_CLOEXEC);
  pid_t handler = connection >= 0 ? fork () : -1;

  if (handler == 0)
    {
      sigset_t timeout;

      prctl (PR_SET_PDEATHSIG, SIGKILL);
      sigemptyset (&timeout);
      sigaddset (&timeout, SIGALRM);
      sigprocmask (SIG_UNBLOCK, &timeout, NULL);
      alarm (MAX_PENDING_SECONDS);
      _exit (!lw_rendezvous_authenticate (&self->rendezvous, connection, false) ||
             write (LW_LAUNCH_CONTROL_FD, "", 1) != 1 ||
             !lw_rendezvous_offer (self->claims, connection));
    }
  self->n_pending += handler > 0;
  if (connection >= 0)
    close (connection);
}

/* Takes the place of the first of the @words, and puts the script after the others. */
static bool
start_launcher (Launch *self, char **words, int count, const char *folder, const sigset_t *mask)
{
  int errors[2];

  if (pipe2 (errors, O_CLOEXEC) != 0 || (self->launcher = fork ()) < 0)
    return false;
  if (self->launcher == 0)
    {
      memmove (words, words + 1, (size_t) (count - 1) * sizeof *words);
      words[count - 1] = lw_launch_folder_dup_script (folder);
      prctl (PR_SET_PDEATHSIG, SIGTERM);
      sigprocmask (SIG_SETMASK, mask, NULL);
      dup2 (errors[1], STDERR_FILENO);
      execvp (words[0], words);
      dprintf (STDERR_FILENO, "%s: %s\n", words[0], strerror (errno));
      _exit (EXIT_CANNOT_RUN);
    }

  close (errors[1]);
  self->sources[ERRORS].fd = errors[0];
  return fcntl (errors[0], F_SETFL, O_NONBLOCK) == 0;
}

/* Passes on some of what the launcher says, and keeps the last of it. */
static bool
pass_on_errors (Launch *self)
{
  char bytes[TAIL_SIZE];
  ssize_t count = read (self->sources[ERRORS].fd, bytes, sizeof bytes);

  if (count == 0)
    self->sources[ERRORS].fd = -1;
  if (count <= 0)
    return false;

  if (self->tail_size + (size_t) count > TAIL_SIZE)
    {
      size_t kept = TAIL_SIZE - (size_t) count;

      memmove (self->tail, self->tail + self->tail_size - kept, kept);
      self->tail_size = kept;
    }
  for (ssize_t i = 0; i < count; i++)
    if (bytes[i] != '\0')
      self->tail[self->tail_size++] = bytes[i];
  return write (STDERR_FILENO, bytes, (size_t) count) == count;
}

/* A launcher ends its job on SIGTERM. This process leads the group that it is in. */
static void
end_job (Launch *self)
{
  self->sources[CONTROL].fd = -1;
  if (self->is_ending)
    return;
  self->is_ending = true;
  kill (0, SIGTERM);
  kill (0, SIGCONT);
  alarm (KILL_AFTER_SECONDS);
}

static void
reap (Launch *self)
{
  int status;

  for (pid_t pid; (pid = waitpid (-1, &status, WNOHANG)) > 0; self->n_pending--)
    if (pid == self->launcher)
      {
        self->launcher = 0;
        self->status =
            WIFEXITED (status) ? WEXITSTATUS (status) : EXIT_SIGNALLED + WTERMSIG (status);
      }
}

/* Ctrl+C in the terminal is for the launcher alone. */
static void
take_signal (Launch *self)
{
  struct signalfd_siginfo signal;

  if (read (self->sources[SIGNALS].fd, &signal, sizeof signal) != sizeof signal)
    return;
  if (signal.ssi_signo == SIGCHLD)
    reap (self);
  else if (signal.ssi_signo == SIGALRM)
    kill (0, SIGKILL);
  else if (signal.ssi_signo == SIGTERM || signal.ssi_signo == SIGHUP)
    end_job (self);
}

static void
attend (Launch *self)
{
  struct pollfd *sources = self->sources;
  int n_sources = self->n_pending < MAX_PENDING ? N_SOURCES : LOCAL_RANKS;

  for (int i = 0; i < n_sources; i++)
    sources[i].events = POLLIN;
  if (poll (sources, (nfds_t) n_sources, -1) <= 0)
    return;

  if (sources[CONTROL].revents != 0)
    end_job (self);
  if (sources[SIGNALS].revents != 0)
    take_signal (self);
  if (sources[ERRORS].revents != 0)
    pass_on_errors (self);
  for (int i = LOCAL_RANKS; i < n_sources; i++)
    if (sources[i].revents != 0)
      admit (self, sources[i].fd);
}

int
lw_launch_main (int argc, char **argv)
{
  Launch self = { .sources[CONTROL].fd = LW_LAUNCH_CONTROL_FD };
  char folder[PATH_MAX];
  sigset_t all;
  sigset_t mask;

  if (argc < 4 || fcntl (LW_LAUNCH_CONTROL_FD, F_SETFD, FD_CLOEXEC) != 0)
    return EXIT_CANNOT_RUN;

  setsid ();
  sigfillset (&all);
  sigprocmask (SIG_BLOCK, &all, &mask);
  prctl (PR_SET_PDEATHSIG, SIGTERM);
  if ((self.sources[SIGNALS].fd = signalfd (-1, &all, SFD_CLOEXEC)) < 0 ||
      !open_sockets (&self, argv[2]))
    return fail ("Cannot listen for the ranks", "");
  if (!lw_launch_folder_make (folder, &self.rendezvous))
    return fail (folder, " Set LANEWISE_SHARED_DIR to a folder that all nodes see.");
  if (!start_launcher (&self, argv + 2, argc - 2, folder, &mask))
    return fail (argv[3], "");

  while (self.launcher != 0)
    attend (&self);
  while (pass_on_errors (&self))
    ;
  lw_launch_folder_remove (folder);
  dprintf (LW_LAUNCH_CONTROL_FD, "%.*s", (int) self.tail_size, self.tail);
  return self.status;
}
