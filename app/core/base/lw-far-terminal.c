#include "core/base/lw-far-terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <termios.h>
#include <unistd.h>

#include "agent/lw-mux.h"
#include "core/base/lw-machine-private.h"

/* Only a process in a terminal's session is told of a new size. */
#define SIZE_CHECK_MSEC 250

struct _LwFarTerminal
{
  GObject parent_instance;

  LwMachine *machine;
  char *key; /* under which the machine knows it */
  char *device;
  int requests;
  int own_device;
  struct termios own_mode;
  struct winsize size;
  guint source;
};

G_DEFINE_FINAL_TYPE (LwFarTerminal, lw_far_terminal, G_TYPE_OBJECT)

/* Returns whether it was not. */
static gboolean
make_raw (LwFarTerminal *self)
{
  struct termios mode;

  if (tcgetattr (self->own_device, &mode) != 0 || !(mode.c_lflag & (ICANON | ECHO | ISIG)))
    return FALSE;
  cfmakeraw (&mode);
  return tcsetattr (self->own_device, TCSANOW, &mode) == 0;
}

void
lw_far_terminal_update (LwFarTerminal *self)
{
  gboolean is_reset = make_raw (self);
  struct winsize size = self->size;

  ioctl (self->own_device, TIOCGWINSZ, &size);
  if (is_reset || size.ws_row != self->size.ws_row || size.ws_col != self->size.ws_col)
    lw_message_send (&(LwMessage){ LW_REQUEST_TERMINAL, { size.ws_row, size.ws_col, is_reset } },
                     self->requests);
  self->size = size;
}

static gboolean
on_tick (gpointer self)
{
  lw_far_terminal_update (self);
  return G_SOURCE_CONTINUE;
}

static gboolean
link_up (LwFarTerminal *self)
{
  static const char kinds[] = { LW_CHANNEL_SOCKET, LW_CHANNEL_TERMINAL, '\0' };
  g_auto (LwMessage) reply = { 0 };
  int ends[2];

  if (socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return FALSE;
  self->requests = ends[0];
  make_raw (self);
  lw_machine_open_channels (self->machine, kinds,
                            (int[]){ ends[1], fcntl (self->own_device, F_DUPFD_CLOEXEC, 0) });
  lw_message_send (&(LwMessage){ LW_REQUEST_TERMINAL }, self->requests);
  lw_far_terminal_update (self);
  errno = lw_message_receive (&reply, self->requests) ? (int) reply.kind : ENOTCONN;
  self->device = g_strdup (reply.data.data);
  return errno == 0;
}

LwFarTerminal *
lw_far_terminal_open (LwMachine *machine, const char *device)
{
  g_autofree char *key = g_strconcat (device, lw_machine_get_scratch (machine), NULL);
  LwFarTerminal *known = g_object_get_data (G_OBJECT (machine), key);
  g_autoptr (LwFarTerminal) self = NULL;
  int fd;

  if (known != NULL)
    {
      lw_far_terminal_update (known);
      return g_object_ref (known);
    }
  if ((fd = open (device, O_RDWR | O_NOCTTY | O_CLOEXEC)) < 0)
    return NULL;

  self = g_object_new (LW_TYPE_FAR_TERMINAL, NULL);
  self->machine = g_object_ref (machine);
  self->key = g_steal_pointer (&key);
  self->own_device = fd;
  tcgetattr (fd, &self->own_mode);
  self->source = g_timeout_add (SIZE_CHECK_MSEC, on_tick, self);
  g_object_set_data (G_OBJECT (machine), self->key, self);
  return link_up (self) ? g_steal_pointer (&self) : NULL;
}

const char *
lw_far_terminal_get_device (LwFarTerminal *self)
{
  return self->device;
}

static void
lw_far_terminal_finalize (GObject *object)
{
  LwFarTerminal *self = LW_FAR_TERMINAL (object);

  g_source_remove (self->source);
  if (self->requests >= 0)
    close (self->requests);
  tcsetattr (self->own_device, TCSANOW, &self->own_mode);
  close (self->own_device);
  g_object_set_data (G_OBJECT (self->machine), self->key, NULL);
  g_object_unref (self->machine);
  g_free (self->key);
  g_free (self->device);

  G_OBJECT_CLASS (lw_far_terminal_parent_class)->finalize (object);
}

static void
lw_far_terminal_class_init (LwFarTerminalClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_far_terminal_finalize;
}

static void
lw_far_terminal_init (LwFarTerminal *self)
{
  self->requests = -1;
}
