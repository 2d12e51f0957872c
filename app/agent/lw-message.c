#include "agent/lw-message.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>

typedef struct
{
  int64_t kind;
  int64_t numbers[3];
  uint64_t size;
} Header;

bool
lw_message_send (const LwMessage *self, int socket)
{
  Header header = { self->kind, .size = self->data.size };
  LwBuffer all = { 0 };
  bool is_sent;

  memcpy (header.numbers, self->numbers, sizeof header.numbers);
  lw_buffer_append (&all, &header, sizeof header);
  lw_buffer_append (&all, self->data.data, self->data.size);
  while (all.size > 0)
    {
      ssize_t count = send (socket, all.data, all.size, MSG_NOSIGNAL);

      if (count < 0 && errno != EINTR)
        break;
      lw_buffer_take (&all, count > 0 ? (size_t) count : 0);
    }
  is_sent = all.size == 0;
  lw_buffer_clear (&all);
  return is_sent;
}

static bool
receive_all (int socket, void *data, size_t size)
{
  for (size_t done = 0; done < size;)
    {
      ssize_t count = recv (socket, (char *) data + done, size - done, 0);

      if (count == 0 || (count < 0 && errno != EINTR))
        return false;
      done += count > 0 ? (size_t) count : 0;
    }
  return true;
}

bool
lw_message_receive (LwMessage *self, int socket)
{
  Header header;

  lw_message_clear (self);
  if (!receive_all (socket, &header, sizeof header) || header.size > LW_MESSAGE_MAX_SIZE ||
      !receive_all (socket, lw_buffer_reserve (&self->data, header.size), header.size))
    return false;
  lw_buffer_commit (&self->data, header.size);
  self->kind = header.kind;
  memcpy (self->numbers, header.numbers, sizeof header.numbers);
  return true;
}

void
lw_message_clear (LwMessage *self)
{
  lw_buffer_clear (&self->data);
  *self = (LwMessage){ 0 };
}
