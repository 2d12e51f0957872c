#include "cli/lw-pty.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "core/base/lw-error.h"

#define KEPT_SIZE ((gsize) 1 << 20)
#define READ_SIZE 4096
/* More than the kernel holds back for a terminal. */
#define MAX_PENDING_READS 32

struct _LwPty
{
  int master;
  int device; /* held open, so that the terminal does not hang up between runs */
  char path[64];
  GString *output;
  guint source;
};

static gboolean
read_some (LwPty *self)
{
  char bytes[READ_SIZE];
  gssize count = read (self->master, bytes, sizeof bytes);

  if (self->output->len > 2 * KEPT_SIZE)
    g_string_erase (self->output, 0, KEPT_SIZE);
  if (count > 0)
    g_string_append_len (self->output, bytes, count);
  return count > 0;
}

static void
read_pending (LwPty *self)
{
  for (guint i = 0; i < MAX_PENDING_READS && read_some (self); i++)
    ;
}

static gboolean
on_readable (int fd, GIOCondition condition, gpointer self)
{
  read_some (self);
  return G_SOURCE_CONTINUE;
}

LwPty *
lw_pty_new (GError **error)
{
  LwPty *self = g_new0 (LwPty, 1);

  self->output = g_string_new (NULL);
  self->device = -1;
  self->master = posix_openpt (O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK);
  if (self->master < 0 || unlockpt (self->master) != 0 ||
      ptsname_r (self->master, self->path, sizeof self->path) != 0 ||
      (self->device = open (self->path, O_RDWR | O_NOCTTY | O_CLOEXEC)) < 0)
    {
      lw_fail (error, LW_ERROR_FAILED, _ ("Cannot create a terminal for the program: %s."),
               g_strerror (errno));
      lw_pty_free (self);
      return NULL;
    }

  ioctl (self->master, TIOCSWINSZ, &(struct winsize){ .ws_row = 24, .ws_col = 80 });
  self->source =
      g_unix_fd_add_full (G_PRIORITY_DEFAULT_IDLE, self->master, G_IO_IN, on_readable, self, NULL);
  return self;
}

void
lw_pty_free (LwPty *self)
{
  g_clear_handle_id (&self->source, g_source_remove);
  if (self->device >= 0)
    close (self->device);
  if (self->master >= 0)
    close (self->master);
  g_string_free (self->output, TRUE);
  g_free (self);
}

const char *
lw_pty_get_device (LwPty *self)
{
  return self->path;
}

void
lw_pty_clear (LwPty *self)
{
  read_pending (self);
  g_string_truncate (self->output, 0);
}

char *
lw_pty_dup_text (LwPty *self)
{
  g_autoptr (GRegex) controls =
      g_regex_new ("[\\0\\r]|\\e\\[[0-?]*[ -/]*[@-~]", G_REGEX_RAW, 0, NULL);
  g_autofree char *bytes = NULL;

  read_pending (self);
  bytes = g_regex_replace_literal (controls, self->output->str, (gssize) self->output->len, 0, "",
                                   0, NULL);
  return g_utf8_make_valid (bytes, -1);
}
