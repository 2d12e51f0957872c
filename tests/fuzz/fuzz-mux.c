/* Whatever comes from the other end of a connection: frames, and the messages in a channel. */

#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "agent/lw-message.h"
#include "agent/lw-mux.h"
#include "fuzz.h"

#define MAX_OPEN_CHANNELS 4

static void
accept_channels (LwMux *mux, const char *kinds, int *fds)
{
  for (gsize i = 0; i < strlen (kinds); i++)
    fds[i] = i < MAX_OPEN_CHANNELS ? open ("/dev/null", O_WRONLY | O_CLOEXEC) : -1;
}

static LwMuxState
feed (const uint8_t *data, size_t size, size_t piece)
{
  int stream = open ("/dev/null", O_RDWR | O_CLOEXEC);
  LwMux *mux = lw_mux_new (stream, stream, accept_channels);
  LwMuxState state = LW_MUX_RUNNING;

  for (size_t at = 0; at < size; at += piece)
    state = lw_mux_feed (mux, data + at, MIN (piece, size - at));
  lw_mux_free (mux);
  return state;
}

static void
read_messages (const uint8_t *data, size_t size)
{
  LwMessage message = { 0 };
  int ends[2];

  g_assert_cmpint (socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), ==, 0);
  send (ends[1], data, size, MSG_DONTWAIT);
  close (ends[1]);
  while (lw_message_receive (&message, ends[0]))
    for (const char *string = NULL;
         (string = lw_buffer_next_string (&message.data, string)) != NULL;)
      g_assert_cmpuint (strlen (string), <=, size);
  lw_message_clear (&message);
  close (ends[0]);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_assert_cmpint (feed (data, size, 7), ==, feed (data, size, MAX (size, 1)));
  read_messages (data, size);
  return 0;
}
