/* System calls are made directly, so that none is a point at which the thread can be cancelled. */

#include "recorder/lw-link.h"

#include <errno.h>
#include <poll.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* A process is held at its end while the whole job is gathered. */
#define SECONDS_AT_END 900
#define SECONDS_OTHERWISE 10

static uint64_t
mix (uint64_t hash, const char *text)
{
  for (; *text != '\0'; text++)
    hash = (hash ^ (unsigned char) *text) * 0x100000001b3;
  return hash;
}

void
lw_link_name_folder (char folder[LW_LINK_MAX_FOLDER], const char *temporary, const char *run)
{
  char place[3][72] = { 0 };
  uint64_t hash = 0xcbf29ce484222325;

  gethostname (place[0], sizeof place[0] - 1);
  syscall (SYS_readlinkat, 0, "/proc/self/ns/pid", place[1], sizeof place[1] - 1);
  syscall (SYS_readlinkat, 0, "/proc/self/ns/net", place[2], sizeof place[2] - 1);
  for (int i = 0; i < 3; i++)
    hash = mix (hash, place[i]);
  for (char **variable = environ; variable != NULL && *variable != NULL; variable++)
    if (strncmp (*variable, "SLURM_STEP_ID=", strlen ("SLURM_STEP_ID=")) == 0)
      hash = mix (hash, *variable);

  /* The driver reads a percent sign as the start of a pattern. */
  if (strlen (temporary) > LW_LINK_MAX_FOLDER / 2 || strchr (temporary, '%') != NULL ||
      access (temporary, W_OK | X_OK) != 0)
    temporary = "/tmp";
  (void) snprintf (folder, LW_LINK_MAX_FOLDER, "%s/lanewise-%.16s-%016llx", temporary, run,
                   (unsigned long long) hash);
}

socklen_t
lw_link_get_address (struct sockaddr_un *address, const char *folder)
{
  const char *name = strrchr (folder, '/') + 1;
  size_t length = strnlen (name, sizeof address->sun_path - 1);

  *address = (struct sockaddr_un){ AF_UNIX };
  memcpy (address->sun_path + 1, name, length);
  return offsetof (struct sockaddr_un, sun_path) + 1 + length;
}

static bool
converse (int fd, LwEvent event)
{
  struct timespec limit = { event.kind >= LW_EVENT_UNCAUGHT ? SECONDS_AT_END : SECONDS_OTHERWISE };
  struct pollfd reply = { fd, POLLIN };
  struct ucred monitor;
  long count;
  char byte;

  event.thread = syscall (SYS_gettid);
  event.environment = (uintptr_t) &environ;
  /* Anybody can listen at an abstract address. */
  if (getsockopt (fd, SOL_SOCKET, SO_PEERCRED, &monitor, &(socklen_t){ sizeof monitor }) != 0 ||
      monitor.uid != geteuid ())
    return false;
  if (event.kind == LW_EVENT_START)
    prctl (PR_SET_PTRACER, (unsigned long) monitor.pid, 0UL, 0UL, 0UL);
  if (syscall (SYS_sendto, fd, &event, sizeof event, MSG_NOSIGNAL, NULL, 0) < 0)
    return false;
  do
    count = syscall (SYS_ppoll, &reply, 1, &limit, NULL, 0);
  while (count < 0 && errno == EINTR);
  return count > 0 && syscall (SYS_read, fd, &byte, 1) == 1;
}

bool
lw_link_send (const char *folder, LwEvent event)
{
  int saved = errno;
  struct sockaddr_un address;
  socklen_t length = lw_link_get_address (&address, folder);
  int fd = socket (AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
  bool is_answered =
      fd >= 0 && syscall (SYS_connect, fd, &address, length) == 0 && converse (fd, event);

  if (fd >= 0)
    syscall (SYS_close, fd);
  errno = saved;
  return is_answered;
}
