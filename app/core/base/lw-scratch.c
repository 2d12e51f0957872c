#include "core/base/lw-scratch.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "core/base/lw-spawn.h"

static void
leave_session (gpointer data)
{
  setsid ();
}

int
lw_scratch_start_janitor (const char *path)
{
  g_autoptr (GSubprocessLauncher) launcher =
      lw_spawn_new_launcher (G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
  g_autoptr (GSubprocess) janitor = NULL;
  int ends[2];

  if (!g_unix_open_pipe (ends, FD_CLOEXEC, NULL))
    return -1;
  g_subprocess_launcher_take_stdin_fd (launcher, ends[0]);
  g_subprocess_launcher_set_child_setup (launcher, leave_session, NULL, NULL);
  janitor = g_subprocess_launcher_spawn (
      launcher, NULL, "/bin/sh", "-c",
      "exec 3<&0; { read -r _ <&3; command -p rm -rf -- \"$0\"; } &", path, NULL);
  if (janitor != NULL)
    return ends[1];
  close (ends[1]);
  return -1;
}

LwScratch *
lw_scratch_new (const char *name_template, GError **error)
{
  g_autofree char *made = g_dir_make_tmp (name_template, error);
  char *path = made != NULL ? g_canonicalize_filename (made, NULL) : NULL;
  LwScratch *self;

  if (path == NULL)
    return NULL;

  self = g_new (LwScratch, 1);
  *self = (LwScratch){ path, lw_scratch_start_janitor (path) };
  return self;
}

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
