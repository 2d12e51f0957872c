/* What a launcher starts in place of each rank. See lw-rendezvous.h. */

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "agent/lw-agent.h"
#include "agent/lw-rendezvous.h"

#define MAX_GPUS 64
#define RELAY_BUFFER_SIZE 65536
#define EXIT_CANNOT_RUN 127

/* The innermost launcher's first: torchrun may run under mpirun, and that under srun. */
static const struct
{
  const char *rank;
  const char *size;
} numberings[] = {
  { "RANK", "WORLD_SIZE" },     { "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE" },
  { "PMI_RANK", "PMI_SIZE" },   { "SLURM_PROCID", "SLURM_STEP_NUM_TASKS" },
  { "PMIX_RANK", "PMIX_SIZE" },
};

static int
fail (const char *what, const char *cause)
{
  dprintf (STDERR_FILENO, "lanewise: error: %s: %s\n", what, cause);
  return EXIT_CANNOT_RUN;
}

unsigned
lw_rank_list_numberings (void)
{
  unsigned present = 0;

  for (unsigned i = 0; i < sizeof numberings / sizeof *numberings; i++)
    present |= (unsigned) (getenv (numberings[i].rank) != NULL) << i;
  return present;
}

static bool
read_rendezvous (const char *agent, LwRendezvous *rendezvous)
{
  const char *name = strrchr (agent, '/');
  char path[PATH_MAX];
  bool is_read;
  int fd;

  (void) snprintf (path, sizeof path, "%.*s" LW_RENDEZVOUS_FILE,
                   name != NULL ? (int) (name + 1 - agent) : 0, agent);
  fd = open (path, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return false;
  is_read = read (fd, rendezvous, sizeof *rendezvous) == sizeof *rendezvous;
  close (fd);
  return is_read && rendezvous->n_addresses <= LW_RENDEZVOUS_MAX_ADDRESSES;
}

static int
begin_connecting (const struct in6_addr *host, in_port_t port)
{
  struct sockaddr_in ipv4 = { AF_INET, port, { host->s6_addr32[3] } };
  struct sockaddr_in6 ipv6 = { AF_INET6, port, .sin6_addr = *host };
  bool is_ipv4 = IN6_IS_ADDR_V4MAPPED (host);
  int fd = socket (is_ipv4 ? AF_INET : AF_INET6, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

  if (fd < 0)
    return -1;
  setsockopt (fd, IPPROTO_TCP, TCP_NODELAY, &(int){ 1 }, sizeof (int));
  if (connect (fd, is_ipv4 ? (struct sockaddr *) &ipv4 : (struct sockaddr *) &ipv6,
               is_ipv4 ? sizeof ipv4 : sizeof ipv6) == 0 ||
      errno == EINPROGRESS)
    return fd;
  close (fd);
  return -1;
}

/* Gives back @connection if it leads to the job, and else closes it. */
static int
keep_if_authentic (const LwRendezvous *rendezvous, int connection)
{
  if (connection < 0 || (fcntl (connection, F_SETFL, 0) == 0 &&
                         lw_rendezvous_authenticate (rendezvous, connection, true)))
    return connection;
  close (connection);
  return -1;
}

/* Some of the launcher's addresses may lead nowhere from here, so all are tried at once. */
static int
connect_to_other_node (const LwRendezvous *rendezvous)
{
  struct pollfd attempts[LW_RENDEZVOUS_MAX_ADDRESSES];
  nfds_t count = 0;
  int connection = -1;

  for (unsigned i = 0; i < rendezvous->n_addresses; i++)
    {
      attempts[count] =
          (struct pollfd){ begin_connecting (&rendezvous->addresses[i], rendezvous->port),
                           POLLOUT };
      count += attempts[count].fd >= 0;
    }

  while (connection < 0 && count > 0 &&
         poll (attempts, count, LW_RENDEZVOUS_PATIENCE_SECONDS * 1000) > 0)
    for (nfds_t i = count; connection < 0 && i-- > 0;)
      if (attempts[i].revents != 0)
        {
          connection = keep_if_authentic (rendezvous, attempts[i].fd);
          attempts[i] = attempts[--count];
        }

  while (count > 0)
    close (attempts[--count].fd);
  return connection;
}

static void
add_word (FILE *greeting, LwGreetingTag tag, const char *text)
{
  if (text != NULL)
    (void) fprintf (greeting, "%c%s%c", tag, text, '\0');
}

/* A variable that the launcher had already is that of a job around this one. */
static void
add_number (FILE *greeting, unsigned inherited)
{
  unsigned present = lw_rank_list_numberings ();
  int first = ffs ((int) ((present & ~inherited) != 0 ? present & ~inherited : present));

  if (first == 0)
    return;
  add_word (greeting, LW_GREETING_RANK, getenv (numberings[first - 1].rank));
  add_word (greeting, LW_GREETING_SIZE, getenv (numberings[first - 1].size));
}

/* Each is named such that two ranks of one node have the same name for the same GPU. A control
 * group hides devices, and CUDA_VISIBLE_DEVICES then counts those that are left. */
static void
add_gpus (FILE *greeting)
{
  const char *visible = getenv ("CUDA_VISIBLE_DEVICES");
  char devices[MAX_GPUS][sizeof "/dev/nvidia-2147483648"];
  char *list = visible != NULL ? strdup (visible) : NULL;
  char *rest = list;
  unsigned count = 0;

  for (int i = 0; i < MAX_GPUS; i++)
    {
      (void) snprintf (devices[count], sizeof *devices, "/dev/nvidia%d", i);
      count += access (devices[count], R_OK | W_OK) == 0;
    }

  for (unsigned i = 0; visible == NULL && i < count; i++)
    add_word (greeting, LW_GREETING_GPU, devices[i]);
  for (char *name; (name = strsep (&rest, ",")) != NULL && *name != '\0' && *name != '-';)
    {
      char *end;
      unsigned long index = strtoul (name, &end, 10);

      add_word (greeting, LW_GREETING_GPU, *end == '\0' && index < count ? devices[index] : name);
    }
  free (list);
}

static bool
greet (int connection, const LwRendezvous *rendezvous, char **words)
{
  LwGreetingTag tag = LW_GREETING_INTERPRETER;
  char host[HOST_NAME_MAX + 1] = "";
  char view[LW_RENDEZVOUS_VIEW_SIZE];
  char folder[PATH_MAX];
  char *text = NULL;
  size_t size = 0;
  FILE *greeting = open_memstream (&text, &size);
  bool is_sent;

  if (greeting == NULL)
    return false;
  gethostname (host, sizeof host - 1);
  add_number (greeting, rendezvous->inherited);
  add_word (greeting, LW_GREETING_HOST, host);
  lw_rendezvous_describe_view (view);
  add_word (greeting, LW_GREETING_VIEW, view);
  (void) fprintf (greeting, "%c%d%c", LW_GREETING_PID, getpid (), '\0');
  add_word (greeting, LW_GREETING_FOLDER, getcwd (folder, sizeof folder));
  add_gpus (greeting);
  for (; *words != NULL; words++)
    if (tag == LW_GREETING_INTERPRETER && strcmp (*words, "--") == 0)
      tag = LW_GREETING_ARGUMENT;
    else
      add_word (greeting, tag, *words);

  is_sent = fclose (greeting) == 0 && lw_rendezvous_send (connection, text, size);
  free (text);
  return is_sent;
}

int
lw_rank_main (int argc, char **argv)
{
  LwRendezvous rendezvous;
  char **command;
  int connection;
  int status;

  if (!read_rendezvous (argv[0], &rendezvous))
    return fail (argv[0], "the job's folder cannot be read");
  connection = keep_if_authentic (&rendezvous, lw_rendezvous_connect (rendezvous.name));
  if (connection < 0 && (connection = connect_to_other_node (&rendezvous)) < 0)
    return fail ("this rank cannot connect to the launcher's node",
                 "there is no route, or a firewall is in the way");
  explicit_bzero (rendezvous.key, sizeof rendezvous.key);

  if (!greet (connection, &rendezvous, argv + 2) ||
      (command = lw_rendezvous_receive (connection)) == NULL)
    return EXIT_FAILURE;

  if (command[0] != NULL)
    execv (command[0], command);
  status = command[0] != NULL ? fail (command[0], strerror (errno))
                              : lw_agent_serve (connection, connection);
  free (command);
  return status;
}

/* Between the standard input, which is a socket, and a rank. Each way has a process. */
int
lw_relay_main (int argc, char **argv)
{
  int connection = argc == 3 ? lw_rendezvous_claim (argv[2]) : -1;
  pid_t child = connection >= 0 ? fork () : -1;
  int from = child == 0 ? connection : STDIN_FILENO;
  int to = child == 0 ? STDIN_FILENO : connection;
  char bytes[RELAY_BUFFER_SIZE];
  ssize_t count;

  if (child < 0)
    return EXIT_FAILURE;
  while ((count = read (from, bytes, sizeof bytes)) > 0 &&
         send (to, bytes, (size_t) count, MSG_NOSIGNAL) == count)
    ;
  shutdown (to, SHUT_RDWR);
  return EXIT_SUCCESS;
}
