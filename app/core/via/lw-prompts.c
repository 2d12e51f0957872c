#include "core/via/lw-prompts.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "core/base/lw-text.h"

/* A question is a line that stays unfinished for this long. */
#define QUIET_MSEC 100
#define MAX_SIZE 16384

struct _LwPrompts
{
  LwPromptFunc func;
  gpointer data;
  int master;
  int device; /* held open, so that it does not hang up between questions */
  GString *text;
  gboolean is_in_echo; /* of the last answer */
  guint read_source;
  guint quiet_source;
};

static gboolean
is_echoing (LwPrompts *self)
{
  struct termios mode;

  return tcgetattr (self->device, &mode) == 0 && (mode.c_lflag & ECHO) != 0;
}

static gboolean
on_quiet (gpointer data)
{
  LwPrompts *self = data;
  g_autofree char *text = NULL;

  self->quiet_source = 0;
  if (self->text->len == 0 || g_str_has_suffix (self->text->str, "\n"))
    return G_SOURCE_REMOVE;
  text = g_strstrip (lw_text_for_display (self->text->str));
  self->func (text, !is_echoing (self), self->data);
  return G_SOURCE_REMOVE;
}

static gboolean
on_readable (int fd, GIOCondition condition, gpointer data)
{
  LwPrompts *self = data;
  char bytes[1024];
  gssize count = read (fd, bytes, sizeof bytes);

  for (gssize i = 0; i < count && self->text->len < MAX_SIZE; i++)
    if (self->is_in_echo)
      self->is_in_echo = bytes[i] != '\n';
    else if (bytes[i] == '\n' || !g_ascii_iscntrl (bytes[i]))
      g_string_append_c (self->text, bytes[i]);
  g_clear_handle_id (&self->quiet_source, g_source_remove);
  self->quiet_source = g_timeout_add (QUIET_MSEC, on_quiet, self);
  return G_SOURCE_CONTINUE;
}

LwPrompts *
lw_prompts_new (LwPromptFunc func, gpointer data)
{
  LwPrompts *self = g_new (LwPrompts, 1);
  char path[64];

  *self = (LwPrompts){ func, data, posix_openpt (O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK), -1,
                       g_string_new (NULL) };
  if (self->master < 0 || unlockpt (self->master) != 0 ||
      ptsname_r (self->master, path, sizeof path) != 0 ||
      (self->device = open (path, O_RDWR | O_NOCTTY | O_CLOEXEC)) < 0)
    {
      lw_prompts_free (self);
      return NULL;
    }
  self->read_source = g_unix_fd_add (self->master, G_IO_IN, on_readable, self);
  return self;
}

void
lw_prompts_free (LwPrompts *self)
{
  g_clear_handle_id (&self->read_source, g_source_remove);
  g_clear_handle_id (&self->quiet_source, g_source_remove);
  if (self->device >= 0)
    close (self->device);
  if (self->master >= 0)
    close (self->master);
  g_string_free (self->text, TRUE);
  g_free (self);
}

void
lw_prompts_take (LwPrompts *self)
{
  setsid ();
  ioctl (self->device, TIOCSCTTY, 0);
}

void
lw_prompts_answer (LwPrompts *self, const char *answer)
{
  gsize length = strcspn (answer, "\r\n");
  gboolean is_echoed = is_echoing (self);

  g_string_truncate (self->text, 0);
  self->is_in_echo = write (self->master, answer, length) == (gssize) length &&
                     write (self->master, "\n", 1) == 1 && is_echoed;
}
