#include "core/base/lw-scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gstdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/base/lw-file-access.h"
#include "core/base/lw-machine-private.h"
#include "core/base/lw-spawn.h"

#define FIRST_SCRATCH_FD 512
#define N_SCRATCH_FDS 256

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

/* In the agent's own folder, which goes with it. */
static char *
name_far (LwMachine *machine, const char *name)
{
  g_autofree char *unique = g_uuid_string_random ();
  g_autofree char *path = g_strdup_printf ("%s/%.*s%s", lw_machine_get_scratch (machine),
                                           (int) strcspn (name, "X"), name, unique);

  return lw_machine_dup_path (machine, path);
}

static void
remove_far (const char *path)
{
  g_autoptr (LwMachine) machine = lw_path_dup_machine (path);
  g_auto (LwMessage) request = { LW_REQUEST_REMOVE, { TRUE } };

  lw_buffer_append_string (&request.data, lw_path_get_native (path));
  if (machine != NULL)
    lw_machine_tell (machine, &request);
}

LwScratch *
lw_scratch_new_beside (const char *anchor, const char *name_template, GError **error)
{
  g_autoptr (LwMachine) machine = lw_path_dup_machine (anchor);
  g_autofree char *path = NULL;

  if (machine == NULL)
    return lw_scratch_new (name_template, error);
  if (lw_file_make_folder (path = name_far (machine, name_template), 0700))
    return g_memdup2 (&(LwScratch){ g_steal_pointer (&path), -1 }, sizeof (LwScratch));
  lw_file_fail (errno, error);
  return NULL;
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
  remove_far (self->path);

  if (self->lifeline >= 0)
    close (self->lifeline);
  g_free (self->path);
  g_free (self);
}

/* Here it has no name, so nothing is left behind. A process that has been given up on may still
 * write to it after it is closed, so its number is one that no other file will get soon. */
static LwScratchFile
adopt_file (int fd)
{
  static int serial; /* of the process, as descriptors are */
  int moved = fcntl (fd, F_DUPFD_CLOEXEC,
                     FIRST_SCRATCH_FD + (guint) g_atomic_int_add (&serial, 1) % N_SCRATCH_FDS);

  if (moved >= 0)
    close (fd);
  fd = moved >= 0 ? moved : fd;
  return (LwScratchFile){ fd >= 0 ? g_strdup_printf ("/proc/%d/fd/%d", getpid (), fd) : NULL, fd };
}

LwScratchFile
lw_scratch_file_make (LwMachine *machine)
{
  return lw_machine_get_name (machine) != NULL
             ? (LwScratchFile){ name_far (machine, ""), -1 }
             : adopt_file (memfd_create ("lanewise", MFD_CLOEXEC));
}

LwScratchFile
lw_scratch_file_make_large (LwMachine *machine)
{
  g_autofree char *name = g_build_filename (g_get_tmp_dir (), "lanewise-XXXXXX", NULL);
  int fd;

  if (lw_machine_get_name (machine) != NULL)
    return lw_scratch_file_make (machine);
  if ((fd = g_mkstemp_full (name, O_RDWR | O_CLOEXEC, 0600)) < 0)
    return (LwScratchFile){ NULL, -1 };
  g_unlink (name);
  return adopt_file (fd);
}

void
lw_scratch_file_clear (LwScratchFile *self)
{
  if (self->path != NULL && self->fd >= 0)
    close (self->fd);
  else if (self->path != NULL)
    remove_far (self->path);
  g_clear_pointer (&self->path, g_free);
}
