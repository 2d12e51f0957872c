#include "agent/lw-mux.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#define MAGIC 0x574c
#define MAX_PAYLOAD 32768
/* What a channel may have on its way: 20 MB/s at a round trip of 50 ms. */
#define WINDOW (1 << 20)
#define HEARTBEAT_MSEC 1000
#define QUIT_MSEC 1000

typedef enum
{
  FRAME_HEARTBEAT,
  FRAME_OPEN, /* of as many channels as it has bytes, with the numbers from its own on */
  FRAME_DATA,
  FRAME_CREDIT,
  FRAME_CLOSE,
  FRAME_QUIT,
} FrameKind;

/* The payload follows, and then a line end, without which srun would hold the frame back. */
typedef struct
{
  uint16_t magic;
  uint16_t kind;
  uint32_t channel;
  uint32_t size;
  uint32_t number; /* the credit, or the exit status */
} Frame;

typedef struct
{
  uint32_t id;
  int fd;          /* -1 once it has closed */
  LwBuffer output; /* for the descriptor */
  size_t credit;   /* what may still be sent */
  size_t owed;     /* what has been passed on, and not yet credited */
  bool is_closing; /* the other end has */
} Channel;

enum
{
  POLL_INPUT,
  POLL_OUTPUT,
  POLL_WAKE,
  POLL_STOP,
  N_FIXED_POLLS
};

struct _LwMux
{
  int input;
  int output;
  int wake;
  LwMuxAcceptFunc accept;
  pthread_mutex_t lock; /* of all below */
  LwMuxState state;
  int status;
  LwBuffer received;
  LwBuffer unsent;
  LwBuffer channels; /* oldest first */
  uint32_t last_id;
};

static int64_t
get_msec (void)
{
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static bool
must_wait (void)
{
  return errno == EAGAIN || errno == EINTR;
}

static void
set_nonblocking (int fd)
{
  fcntl (fd, F_SETFL, fcntl (fd, F_GETFL) | O_NONBLOCK);
}

static size_t
count_channels (const LwMux *self)
{
  return self->channels.size / sizeof (Channel);
}

static Channel *
get_channel (const LwMux *self, size_t index)
{
  return (Channel *) self->channels.data + index;
}

static int
compare_id (const void *id, const void *channel)
{
  uint32_t a = *(const uint32_t *) id, b = ((const Channel *) channel)->id;

  return (a > b) - (a < b);
}

static void
send_frame (LwMux *self, Frame frame, const void *payload)
{
  frame.magic = MAGIC;
  lw_buffer_append (&self->unsent, &frame, sizeof frame);
  lw_buffer_append (&self->unsent, payload, frame.size);
  lw_buffer_append (&self->unsent, "\n", 1);
}

static void
close_channel (LwMux *self, Channel *channel)
{
  if (!channel->is_closing)
    send_frame (self, (Frame){ .kind = FRAME_CLOSE, channel->id }, NULL);
  if (channel->fd >= 0)
    close (channel->fd);
  channel->fd = -1;
  lw_buffer_clear (&channel->output);
}

static void
add_channels (LwMux *self, const int *fds, size_t count)
{
  for (size_t i = 0; i < count; i++)
    {
      Channel channel = { ++self->last_id, fds[i], .credit = WINDOW };

      if (fds[i] >= 0)
        set_nonblocking (fds[i]);
      else
        close_channel (self, &channel);
      lw_buffer_append (&self->channels, &channel, sizeof channel);
    }
}

/* What nobody reads any more is dropped; that end may still have something to say. */
static void
flush_channel (LwMux *self, Channel *channel)
{
  ssize_t count = 0;

  if (channel->output.size > 0 &&
      (count = write (channel->fd, channel->output.data, channel->output.size)) < 0)
    count = must_wait () ? 0 : (ssize_t) channel->output.size;
  lw_buffer_take (&channel->output, (size_t) count);
  channel->owed += (size_t) count;

  if (channel->is_closing && channel->output.size == 0)
    close_channel (self, channel);
  else if (channel->owed >= WINDOW / 4)
    {
      send_frame (self, (Frame){ .kind = FRAME_CREDIT, channel->id, 0, (uint32_t) channel->owed },
                  NULL);
      channel->owed = 0;
    }
}

static void
read_channel (LwMux *self, Channel *channel)
{
  char payload[MAX_PAYLOAD];
  ssize_t count = read (channel->fd, payload, MIN (sizeof payload, channel->credit));

  if (count > 0)
    {
      channel->credit -= (size_t) count;
      send_frame (self, (Frame){ .kind = FRAME_DATA, channel->id, (uint32_t) count }, payload);
    }
  else if (count == 0 || !must_wait ())
    close_channel (self, channel);
}

static bool
accept_channels (LwMux *self, const Frame *frame, const char *payload)
{
  char kinds[LW_MUX_MAX_CHANNELS_AT_ONCE + 1] = "";
  int fds[LW_MUX_MAX_CHANNELS_AT_ONCE];

  if (self->accept == NULL || frame->channel != self->last_id + 1 || frame->size == 0 ||
      frame->size >= sizeof kinds || memchr (payload, '\0', frame->size) != NULL)
    return false;
  memcpy (kinds, payload, frame->size);
  self->accept (self, kinds, fds);
  add_channels (self, fds, frame->size);
  return true;
}

/* Frames may still come for a channel that has closed here. */
static bool
handle_channel_frame (LwMux *self, const Frame *frame, const char *payload)
{
  Channel *channel = count_channels (self) == 0
                         ? NULL
                         : bsearch (&frame->channel, self->channels.data, count_channels (self),
                                    sizeof *channel, compare_id);

  if (channel == NULL || channel->fd < 0)
    return true;
  if (frame->kind == FRAME_DATA)
    lw_buffer_append (&channel->output, payload, frame->size);
  else if (frame->kind == FRAME_CREDIT)
    channel->credit += frame->number;
  else
    channel->is_closing = true;
  if (channel->output.size > WINDOW || channel->credit > WINDOW)
    return false;
  flush_channel (self, channel);
  return true;
}

static bool
handle_frame (LwMux *self, const Frame *frame, const char *payload)
{
  switch (frame->kind)
    {
    case FRAME_HEARTBEAT:
      return true;
    case FRAME_OPEN:
      return accept_channels (self, frame, payload);
    case FRAME_DATA:
    case FRAME_CREDIT:
    case FRAME_CLOSE:
      return handle_channel_frame (self, frame, payload);
    case FRAME_QUIT:
      self->state = LW_MUX_QUIT;
      self->status = (int) (frame->number & UINT8_MAX);
      return true;
    default:
      return false;
    }
}

LwMuxState
lw_mux_feed (LwMux *self, const void *data, size_t size)
{
  Frame frame;

  lw_buffer_append (&self->received, data, size);
  while (self->state == LW_MUX_RUNNING && self->received.size >= sizeof frame)
    {
      const char *payload = self->received.data + sizeof frame;

      memcpy (&frame, self->received.data, sizeof frame);
      if (frame.magic != MAGIC || frame.size > MAX_PAYLOAD)
        return self->state = LW_MUX_GARBLED;
      if (self->received.size <= sizeof frame + frame.size)
        break;
      if (payload[frame.size] != '\n' || !handle_frame (self, &frame, payload))
        return self->state = LW_MUX_GARBLED;
      lw_buffer_take (&self->received, sizeof frame + frame.size + 1);
    }
  return self->state;
}

static void
read_stream (LwMux *self)
{
  char data[2 * MAX_PAYLOAD];
  ssize_t count = read (self->input, data, sizeof data);

  if (count > 0)
    lw_mux_feed (self, data, (size_t) count);
  else if (self->state == LW_MUX_RUNNING && (count == 0 || !must_wait ()))
    self->state = LW_MUX_CLOSED;
}

/* Whether the stream has ended is learnt by reading, after all that it still holds. */
static void
write_stream (LwMux *self)
{
  ssize_t count =
      self->unsent.size > 0 ? write (self->output, self->unsent.data, self->unsent.size) : 0;

  if (count >= 0 || !must_wait ())
    lw_buffer_take (&self->unsent, count >= 0 ? (size_t) count : self->unsent.size);
}

static void
drop_closed_channels (LwMux *self)
{
  size_t kept = 0;

  for (size_t i = 0; i < count_channels (self); i++)
    if (get_channel (self, i)->fd >= 0)
      *get_channel (self, kept++) = *get_channel (self, i);
  self->channels.size = kept * sizeof (Channel);
}

static bool
may_read (const Channel *channel)
{
  return channel->fd >= 0 && channel->credit > 0 && !channel->is_closing;
}

/* Channels are read only while the stream keeps up, so a reply never waits behind much. */
static struct pollfd *
list_polls (LwMux *self, int stop, LwBuffer *room)
{
  struct pollfd *polls = (struct pollfd *) lw_buffer_reserve (
      room, (N_FIXED_POLLS + count_channels (self)) * sizeof *polls);

  polls[POLL_INPUT] = (struct pollfd){ self->input, POLLIN };
  polls[POLL_OUTPUT] = (struct pollfd){ self->unsent.size > 0 ? self->output : -1, POLLOUT };
  polls[POLL_WAKE] = (struct pollfd){ self->wake, POLLIN };
  polls[POLL_STOP] = (struct pollfd){ stop, POLLIN };
  for (size_t i = 0; i < count_channels (self); i++)
    {
      const Channel *channel = get_channel (self, i);
      short events = (short) ((may_read (channel) && self->unsent.size < MAX_PAYLOAD ? POLLIN : 0) |
                              (channel->output.size > 0 ? POLLOUT : 0));

      polls[N_FIXED_POLLS + i] = (struct pollfd){ events != 0 ? channel->fd : -1, events };
    }
  return polls;
}

/* Returns whether the other end was heard. The lock is released while it waits. */
static bool
run_once (LwMux *self, int stop, int msec, LwBuffer *room)
{
  struct pollfd *polls = list_polls (self, stop, room);
  size_t count = count_channels (self);
  eventfd_t ignored;

  pthread_mutex_unlock (&self->lock);
  poll (polls, N_FIXED_POLLS + count, msec);
  pthread_mutex_lock (&self->lock);

  for (size_t i = 0; i < count; i++)
    if (polls[N_FIXED_POLLS + i].revents != 0)
      {
        flush_channel (self, get_channel (self, i));
        if (may_read (get_channel (self, i)))
          read_channel (self, get_channel (self, i));
      }
  if (polls[POLL_WAKE].revents != 0)
    eventfd_read (self->wake, &ignored);
  if (polls[POLL_INPUT].revents != 0)
    read_stream (self);
  if (polls[POLL_STOP].revents != 0)
    self->state = LW_MUX_CLOSED;
  write_stream (self);
  drop_closed_channels (self);
  return polls[POLL_INPUT].revents != 0;
}

static void
close_all (LwMux *self)
{
  lw_mux_close_in_child (self);
  for (size_t i = 0; i < count_channels (self); i++)
    lw_buffer_clear (&get_channel (self, i)->output);
  lw_buffer_clear (&self->channels);
  self->input = self->output = self->wake = -1;
}

LwMuxState
lw_mux_run (LwMux *self, int stop)
{
  int64_t last_heard = get_msec ();
  int64_t next_heartbeat = last_heard + HEARTBEAT_MSEC;
  LwBuffer room = { 0 };

  pthread_mutex_lock (&self->lock);
  while (self->state == LW_MUX_RUNNING)
    {
      if (run_once (self, stop, (int) MAX (next_heartbeat - get_msec (), 0), &room))
        last_heard = get_msec ();
      else if (get_msec () - last_heard > LW_MUX_SILENCE_SECONDS * 1000)
        self->state = LW_MUX_SILENT;
      if (get_msec () < next_heartbeat)
        continue;
      send_frame (self, (Frame){ .kind = FRAME_HEARTBEAT }, NULL);
      next_heartbeat = get_msec () + HEARTBEAT_MSEC;
    }

  while (self->state == LW_MUX_QUIT && self->unsent.size > 0 &&
         poll (&(struct pollfd){ self->output, POLLOUT }, 1, QUIT_MSEC) > 0)
    write_stream (self);
  close_all (self);
  pthread_mutex_unlock (&self->lock);
  lw_buffer_clear (&room);
  return self->state;
}

void
lw_mux_open (LwMux *self, const char *kinds, const int *fds)
{
  uint32_t count = (uint32_t) strlen (kinds);

  pthread_mutex_lock (&self->lock);
  if (self->state == LW_MUX_RUNNING)
    {
      send_frame (self, (Frame){ .kind = FRAME_OPEN, self->last_id + 1, count }, kinds);
      add_channels (self, fds, count);
      eventfd_write (self->wake, 1);
    }
  else
    for (uint32_t i = 0; i < count; i++)
      close (fds[i]);
  pthread_mutex_unlock (&self->lock);
}

void
lw_mux_quit (LwMux *self, int status)
{
  pthread_mutex_lock (&self->lock);
  if (self->state == LW_MUX_RUNNING)
    {
      send_frame (self, (Frame){ .kind = FRAME_QUIT, .number = (uint32_t) status }, NULL);
      self->state = LW_MUX_QUIT;
      eventfd_write (self->wake, 1);
    }
  pthread_mutex_unlock (&self->lock);
}

LwMuxState
lw_mux_get_state (LwMux *self)
{
  LwMuxState state;

  pthread_mutex_lock (&self->lock);
  state = self->state;
  pthread_mutex_unlock (&self->lock);
  return state;
}

int
lw_mux_get_status (LwMux *self)
{
  return self->status;
}

void
lw_mux_close_in_child (LwMux *self)
{
  const int own[] = { self->input, self->output != self->input ? self->output : -1, self->wake };

  for (size_t i = 0; i < sizeof own / sizeof *own; i++)
    if (own[i] >= 0)
      close (own[i]);
  for (size_t i = 0; i < count_channels (self); i++)
    if (get_channel (self, i)->fd >= 0)
      close (get_channel (self, i)->fd);
}

LwMux *
lw_mux_new (int input, int output, LwMuxAcceptFunc accept)
{
  LwMux *self = malloc (sizeof *self);

  if (self == NULL)
    abort ();
  *self = (LwMux){ input,
                   output,
                   eventfd (0, EFD_CLOEXEC | EFD_NONBLOCK),
                   accept,
                   PTHREAD_MUTEX_INITIALIZER,
                   .status = EXIT_FAILURE };
  set_nonblocking (input);
  set_nonblocking (output);
  return self;
}

void
lw_mux_free (LwMux *self)
{
  close_all (self);
  lw_buffer_clear (&self->received);
  lw_buffer_clear (&self->unsent);
  free (self);
}
