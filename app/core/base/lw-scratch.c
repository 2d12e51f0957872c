#include "core/base/lw-scratch.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

static void
leave_session (gpointer data)
{
  setsid ();
}

/* A shell that waits for the end of a pipe, which comes however this process ends. Returns our end
 * of the pipe, or -1. */
static int
start_janitor (const char *path)
{
  const char *argv[] = { "/bin/sh", "-c", "read -r _; command -p rm -rf -- \"$0\"", path, NULL };
  int lifeline = -1;

  if (g_spawn_async_with_pipes (NULL, (char **) argv, NULL,
                                G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
                                leave_session, NULL, NULL, &lifeline, NULL, NULL, NULL))
    fcntl (lifeline, F_SETFD, FD_CLOEXEC);
  return lifeline;
}

/* @name_template ends in XXXXXX. */
LwScratch *
lw_scratch_new (const char *name_template, GError **error)
{
  char *path = g_dir_make_tmp (name_template, error);
  LwScratch *self;

  if (path == NULL)
    return NULL;

  self = g_new (LwScratch, 1);
  *self = (LwScratch){ path, start_janitor (path) };
  return self;
}

/* Its files are gone when this returns; folders in it follow in a moment. */
void
lw_scratch_free (LwScratch *self)
{
  g_autoptr (GDir) entries = g_dir_open (self->path, 0, NULL);

  for (const char *name; entries != NULL && (name = g_dir_read_name (entries)) != NULL;)
    {
      g_autofree char *path = g_build_filename (self->path, name, NULL);

      g_unlink (path);
    }
  g_rmdir (self->path);

  if (self->lifeline >= 0)
    close (self->lifeline);
  g_free (self->path);
  g_free (self);
}
