/* Left to read a device itself, VTE takes in as much as keeps the main loop busy for 100 ms at a
 * time. So it is fed here, a small chunk whenever it has processed the last. */

#include "panels/run/lw-terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

/* About 20 ms of VTE's time, in bytes. Scrolling by a line costs as much as many characters. */
#define CHUNK_SIZE ((gsize) 384 * 1024)
#define LINE_COST 48
/* Output that changes nothing is processed without a signal. */
#define DIGEST_MSEC 100

struct _LwTerminal
{
  VteTerminal parent_instance;

  VtePty *pty;
  char path[64];
  int device;           /* held open, so that the terminal does not hang up between runs */
  struct termios modes; /* as they were at first */

  gsize undigested;
  guint read_source; /* or the timer that resumes reading */
  GString *typed;    /* that the device has had no room for */
  guint write_source;
};

G_DEFINE_FINAL_TYPE (LwTerminal, lw_terminal, VTE_TYPE_TERMINAL)

/* The path for a program's input and output; NULL if the system had no terminal to spare. */
const char *
lw_terminal_get_device (LwTerminal *self)
{
  return self->device >= 0 ? self->path : NULL;
}

gboolean
lw_terminal_has_unread (LwTerminal *self)
{
  int unread = 0;

  return self->device >= 0 && ioctl (vte_pty_get_fd (self->pty), FIONREAD, &unread) == 0 &&
         unread > 0;
}

/* Leaves nothing of the last run: its text, what it has not read, and the modes that it set. */
void
lw_terminal_renew (LwTerminal *self)
{
  if (self->device < 0)
    return;

  g_string_truncate (self->typed, 0);
  tcflush (self->device, TCIOFLUSH);
  tcflush (vte_pty_get_fd (self->pty), TCIFLUSH);
  tcsetattr (self->device, TCSANOW, &self->modes);
  /* In the stream, a reset also takes what VTE has yet to process. */
  vte_terminal_feed (VTE_TERMINAL (self), "\030\033c\033[3J", -1);
}

static void start_reading (LwTerminal *self);

static gboolean
on_digest_over (gpointer self)
{
  start_reading (self);
  return G_SOURCE_REMOVE;
}

static gboolean
on_readable (int fd, GIOCondition condition, gpointer data)
{
  LwTerminal *self = data;
  char bytes[4096];
  gssize count = read (fd, bytes, sizeof bytes);

  if (count < 0 && (errno == EAGAIN || errno == EINTR))
    return G_SOURCE_CONTINUE;

  if (count > 0)
    {
      vte_terminal_feed (VTE_TERMINAL (self), bytes, count);
      for (gssize i = 0; i < count; i++)
        self->undigested += bytes[i] == '\n' ? LINE_COST : 1;
      if (self->undigested < CHUNK_SIZE)
        return G_SOURCE_CONTINUE;
    }

  /* A device that a program has hung up also gets another try later. */
  self->read_source = g_timeout_add (DIGEST_MSEC, on_digest_over, self);
  return G_SOURCE_REMOVE;
}

static void
start_reading (LwTerminal *self)
{
  self->undigested = 0;
  self->read_source = g_unix_fd_add_full (G_PRIORITY_DEFAULT_IDLE, vte_pty_get_fd (self->pty),
                                          G_IO_IN | G_IO_HUP, on_readable, self, NULL);
}

static void
on_digested (LwTerminal *self)
{
  if (self->undigested >= CHUNK_SIZE)
    {
      g_source_remove (self->read_source);
      start_reading (self);
    }
  self->undigested = 0;
}

static gboolean
on_writable (int fd, GIOCondition condition, gpointer data)
{
  LwTerminal *self = data;
  gssize count = write (fd, self->typed->str, self->typed->len);

  if (count >= 0 || (errno != EAGAIN && errno != EINTR))
    g_string_erase (self->typed, 0, count);
  if (self->typed->len > 0)
    return G_SOURCE_CONTINUE;

  self->write_source = 0;
  return G_SOURCE_REMOVE;
}

static void
on_commit (LwTerminal *self, const char *text, guint length)
{
  g_string_append_len (self->typed, text, length);
  if (self->write_source == 0)
    self->write_source = g_unix_fd_add (vte_pty_get_fd (self->pty), G_IO_OUT, on_writable, self);
}

static void
tell_size (LwTerminal *self)
{
  if (self->device >= 0)
    vte_pty_set_size (self->pty, (int) vte_terminal_get_row_count (VTE_TERMINAL (self)),
                      (int) vte_terminal_get_column_count (VTE_TERMINAL (self)), NULL);
}

static void
lw_terminal_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  GTK_WIDGET_CLASS (lw_terminal_parent_class)->size_allocate (widget, width, height, baseline);
  tell_size (LW_TERMINAL (widget));
}

static void
lw_terminal_constructed (GObject *object)
{
  LwTerminal *self = LW_TERMINAL (object);

  G_OBJECT_CLASS (lw_terminal_parent_class)->constructed (object);

  self->pty = vte_pty_new_sync (VTE_PTY_DEFAULT, NULL, NULL);
  if (self->pty == NULL ||
      ptsname_r (vte_pty_get_fd (self->pty), self->path, sizeof self->path) != 0 ||
      (self->device = open (self->path, O_RDWR | O_NOCTTY | O_CLOEXEC)) < 0)
    return;

  /* In packet mode, which is VTE's own, each read would begin with a status byte. */
  ioctl (vte_pty_get_fd (self->pty), TIOCPKT, &(int){ 0 });
  vte_pty_set_utf8 (self->pty, TRUE, NULL);
  tcgetattr (self->device, &self->modes);
  vte_terminal_set_backspace_binding (VTE_TERMINAL (self), VTE_ERASE_ASCII_DELETE);
  g_signal_connect (self, "contents-changed", G_CALLBACK (on_digested), NULL);
  g_signal_connect (self, "commit", G_CALLBACK (on_commit), NULL);
  tell_size (self);
  start_reading (self);
}

static void
lw_terminal_dispose (GObject *object)
{
  LwTerminal *self = LW_TERMINAL (object);

  g_clear_handle_id (&self->read_source, g_source_remove);
  g_clear_handle_id (&self->write_source, g_source_remove);

  G_OBJECT_CLASS (lw_terminal_parent_class)->dispose (object);
}

static void
lw_terminal_finalize (GObject *object)
{
  LwTerminal *self = LW_TERMINAL (object);

  if (self->device >= 0)
    close (self->device);
  g_clear_object (&self->pty);
  g_string_free (self->typed, TRUE);

  G_OBJECT_CLASS (lw_terminal_parent_class)->finalize (object);
}

static void
lw_terminal_class_init (LwTerminalClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_terminal_constructed;
  G_OBJECT_CLASS (klass)->dispose = lw_terminal_dispose;
  G_OBJECT_CLASS (klass)->finalize = lw_terminal_finalize;
  GTK_WIDGET_CLASS (klass)->size_allocate = lw_terminal_size_allocate;
}

static void
lw_terminal_init (LwTerminal *self)
{
  self->device = -1;
  self->typed = g_string_new (NULL);
}
