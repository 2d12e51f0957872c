#include "agent/lw-rendezvous.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

/* More than the kernel allows a command line. */
#define MAX_MESSAGE_SIZE (8 << 20)

/* What each end signs. It has the listener's address, so that another machine, which a rank has
 * reached by mistake, cannot pass the proofs on and then take the connection. */
typedef struct
{
  uint8_t is_by_rank;
  uint8_t nonces[2][LW_HMAC_SIZE];
  uint8_t address[sizeof (struct in6_addr)];
} Transcript;

typedef union
{
  struct cmsghdr header;
  char bytes[CMSG_SPACE (sizeof (int))];
} DescriptorBuffer;

static bool
send_all (int connection, const void *bytes, size_t size)
{
  ssize_t count = 1;

  for (size_t done = 0; done < size && count > 0; done += (size_t) count)
    count = TEMP_FAILURE_RETRY (
        send (connection, (const char *) bytes + done, size - done, MSG_NOSIGNAL));
  return count > 0;
}

static bool
receive_all (int connection, void *bytes, size_t size)
{
  ssize_t count = 1;

  for (size_t done = 0; done < size && count > 0; done += (size_t) count)
    count = TEMP_FAILURE_RETRY (recv (connection, (char *) bytes + done, size - done, 0));
  return count > 0;
}

static void
set_patience (int connection, time_t seconds)
{
  setsockopt (connection, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){ seconds },
              sizeof (struct timeval));
}

static bool
has_own_peer (int connection)
{
  struct ucred peer;
  socklen_t size = sizeof peer;

  return getsockopt (connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
         peer.uid == geteuid ();
}

static int
open_local (const char *name, bool listens)
{
  struct sockaddr_un address = { AF_UNIX };
  size_t length = strnlen (name, LW_RENDEZVOUS_NAME_SIZE);
  socklen_t size = (socklen_t) (offsetof (struct sockaddr_un, sun_path) + 1 + length);
  int fd = socket (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

  memcpy (address.sun_path + 1, name, length);
  if (fd < 0 ||
      (listens ? bind (fd, (struct sockaddr *) &address, size) == 0 && listen (fd, SOMAXCONN) == 0
               : connect (fd, (struct sockaddr *) &address, size) == 0 && has_own_peer (fd)))
    return fd;
  close (fd);
  return -1;
}

int
lw_rendezvous_listen (const char *name)
{
  return open_local (name, true);
}

int
lw_rendezvous_connect (const char *name)
{
  return open_local (name, false);
}

struct in6_addr
lw_rendezvous_map_address (const struct sockaddr *address)
{
  struct in6_addr mapped = IN6ADDR_ANY_INIT;

  if (address->sa_family == AF_INET6)
    mapped = ((const struct sockaddr_in6 *) (const void *) address)->sin6_addr;
  else if (address->sa_family == AF_INET)
    {
      mapped.s6_addr32[2] = htonl (0xffff);
      mapped.s6_addr32[3] = ((const struct sockaddr_in *) (const void *) address)->sin_addr.s_addr;
    }
  return mapped;
}

static bool
prove (const LwRendezvous *self, int connection, Transcript transcript, bool is_rank)
{
  uint8_t proof[LW_HMAC_SIZE];

  transcript.is_by_rank = is_rank;
  lw_hmac (self->key, &transcript, sizeof transcript, proof);
  return send_all (connection, proof, sizeof proof);
}

static bool
verify (const LwRendezvous *self, int connection, Transcript transcript, bool is_rank)
{
  uint8_t expected[LW_HMAC_SIZE];
  uint8_t proof[LW_HMAC_SIZE];
  uint8_t difference = 0;

  if (!receive_all (connection, proof, sizeof proof))
    return false;
  transcript.is_by_rank = !is_rank;
  lw_hmac (self->key, &transcript, sizeof transcript, expected);
  for (size_t i = 0; i < sizeof proof; i++)
    difference |= proof[i] ^ expected[i];
  return difference == 0;
}

/* The listener signs nothing for a stranger. */
bool
lw_rendezvous_authenticate (const LwRendezvous *self, int connection, bool is_rank)
{
  struct sockaddr_storage listener = { 0 };
  socklen_t size = sizeof listener;
  Transcript transcript = { 0 };
  struct in6_addr address;
  bool ok;

  if ((is_rank ? getpeername : getsockname) (connection, (struct sockaddr *) &listener, &size) != 0)
    return false;
  address = lw_rendezvous_map_address ((struct sockaddr *) &listener);
  memcpy (transcript.address, &address, sizeof address);

  set_patience (connection, LW_RENDEZVOUS_PATIENCE_SECONDS);
  ok = getrandom (transcript.nonces[is_rank], LW_HMAC_SIZE, 0) == LW_HMAC_SIZE &&
       send_all (connection, transcript.nonces[is_rank], LW_HMAC_SIZE) &&
       receive_all (connection, transcript.nonces[!is_rank], LW_HMAC_SIZE) &&
       (is_rank ? prove : verify) (self, connection, transcript, is_rank) &&
       (is_rank ? verify : prove) (self, connection, transcript, is_rank);
  set_patience (connection, 0);
  return ok;
}

static struct msghdr
make_message (struct iovec *byte, DescriptorBuffer *buffer)
{
  return (struct msghdr){
    .msg_iov = byte, .msg_iovlen = 1, .msg_control = buffer, .msg_controllen = sizeof *buffer
  };
}

bool
lw_rendezvous_offer (int listener, int connection)
{
  DescriptorBuffer buffer = { .bytes = { 0 } };
  struct iovec byte = { (char[]){ 0 }, 1 };
  struct msghdr message = make_message (&byte, &buffer);
  bool is_taken = false;

  buffer.header = (struct cmsghdr){ CMSG_LEN (sizeof connection), SOL_SOCKET, SCM_RIGHTS };
  memcpy (CMSG_DATA (&buffer.header), &connection, sizeof connection);
  for (int client; !is_taken && (client = accept (listener, NULL, NULL)) >= 0; close (client))
    is_taken = has_own_peer (client) && sendmsg (client, &message, MSG_NOSIGNAL) == 1;
  return is_taken;
}

int
lw_rendezvous_claim (const char *name)
{
  DescriptorBuffer buffer = { .bytes = { 0 } };
  struct iovec byte = { (char[]){ 0 }, 1 };
  struct msghdr message = make_message (&byte, &buffer);
  int server = lw_rendezvous_connect (name);
  int connection = -1;

  if (server < 0)
    return -1;
  set_patience (server, LW_RENDEZVOUS_PATIENCE_SECONDS);
  if (TEMP_FAILURE_RETRY (recvmsg (server, &message, MSG_CMSG_CLOEXEC)) == 1 &&
      buffer.header.cmsg_len == CMSG_LEN (sizeof connection))
    memcpy (&connection, CMSG_DATA (&buffer.header), sizeof connection);
  close (server);
  return connection;
}

void
lw_rendezvous_describe_view (char view[LW_RENDEZVOUS_VIEW_SIZE])
{
  FILE *file = fopen ("/proc/sys/kernel/random/boot_id", "re");
  char boot[sizeof "01234567-89ab-cdef-0123-456789abcdef"] = "";
  struct stat mounts = { 0 };
  struct stat processes = { 0 };

  if (file == NULL || fgets (boot, sizeof boot, file) == NULL)
    gethostname (boot, sizeof boot - 1);
  if (file != NULL)
    (void) fclose (file);
  stat ("/proc/self/ns/mnt", &mounts);
  stat ("/proc/self/ns/pid", &processes);
  (void) snprintf (view, LW_RENDEZVOUS_VIEW_SIZE, "%s %ju %ju", boot, (uintmax_t) mounts.st_ino,
                   (uintmax_t) processes.st_ino);
}

bool
lw_rendezvous_send (int connection, const char *words, size_t size)
{
  uint32_t header = htonl ((uint32_t) size);

  return send_all (connection, &header, sizeof header) && send_all (connection, words, size);
}

char **
lw_rendezvous_receive (int connection)
{
  uint32_t header;
  size_t size;
  char **words;
  char *text;

  if (!receive_all (connection, &header, sizeof header) ||
      (size = ntohl (header)) > MAX_MESSAGE_SIZE)
    return NULL;

  /* There are no more words than bytes, and the last one gets a zero of ours. */
  words = calloc (size + 1, sizeof *words + 1);
  if (words == NULL)
    return NULL;
  text = (char *) (words + size + 1);
  if (!receive_all (connection, text, size))
    {
      free (words);
      return NULL;
    }

  for (size_t count = 0, i = 0; i < size; i += strlen (text + i) + 1)
    words[count++] = text + i;
  return words;
}
