#include "core/project/lw-build.h"

#include <errno.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <unistd.h>

#include "core/base/lw-error.h"
#include "core/base/lw-file-access.h"
#include "core/base/lw-spawn.h"
#include "core/base/lw-text.h"
#include "core/project/lw-build-output.h"
#include "core/system/lw-toolkit.h"

/* Small, and read below the priority of drawing, so that a flood cannot stall the window. */
#define CHUNK_BYTES 4096
/* As much as can be on its way from another machine. */
#define MAX_LAST_BYTES (1 << 20)
/* Time for make to delete a half-written target before it is killed. */
#define GRACE_MSEC 1000

struct _LwBuild
{
  LwBuildOutput *output;
  LwBuildDoneFunc done;
  gpointer data;

  LwChild *process;
  GCancellable *waiting;
  gboolean is_over;
  int fd;
  guint read_source;
  guint kill_source;
  gboolean has_exited;
  gboolean is_cancelled;
};

/* FALSE at the end of the output. */
static gboolean
read_chunk (LwBuild *self)
{
  char chunk[CHUNK_BYTES];
  gssize size = read (self->fd, chunk, sizeof chunk);

  if (size > 0)
    lw_build_output_feed (self->output, chunk, (gsize) size);
  return size > 0 || (size < 0 && errno == EINTR);
}

static gboolean
is_readable (LwBuild *self, int msec)
{
  return g_poll (&(GPollFD){ self->fd, G_IO_IN }, 1, msec) > 0;
}

static void
finish (LwBuild *self)
{
  g_autoptr (GError) error = NULL;
  int status = lw_child_get_status (self->process);
  const char *cause;

  /* The end of the pipe is not waited for: a compiler's daemon may hold it open for good. */
  for (int left = MAX_LAST_BYTES; left > 0 && is_readable (self, 0) && read_chunk (self);)
    left -= CHUNK_BYTES;
  lw_build_output_finish (self->output);
  g_clear_handle_id (&self->read_source, g_source_remove);
  g_clear_handle_id (&self->kill_source, g_source_remove);
  if (self->is_cancelled)
    lw_child_signal_group (self->process, SIGKILL);
  self->is_over = TRUE;
  lw_file_forget_all (lw_child_get_machine (self->process));

  cause = lw_build_get_first_error (self)->text;
  if (self->is_cancelled)
    g_set_error_literal (&error, G_IO_ERROR, G_IO_ERROR_CANCELLED, _ ("The build was cancelled."));
  else if (!lw_machine_is_connected (lw_child_get_machine (self->process)))
    lw_fail (&error, LW_ERROR_FAILED, _ ("The build failed: %s"), _ ("The connection is lost."));
  else if (WIFSIGNALED (status))
    lw_fail (&error, LW_ERROR_FAILED, _ ("The build failed: %s"), g_strsignal (WTERMSIG (status)));
  else if (status != 0 && cause != NULL)
    lw_fail (&error, LW_ERROR_FAILED, _ ("The build failed: %s"), cause);
  else if (status != 0)
    lw_fail (&error, LW_ERROR_FAILED, _ ("The build failed with exit status %d."),
             WEXITSTATUS (status));
  self->done (error, self->data);
}

static gboolean
on_readable (int fd, GIOCondition condition, gpointer data)
{
  LwBuild *self = data;

  if (read_chunk (self))
    return G_SOURCE_CONTINUE;

  self->read_source = 0;
  if (self->has_exited)
    finish (self);
  return G_SOURCE_REMOVE;
}

static void
on_exited (GObject *process, GAsyncResult *result, gpointer data)
{
  LwBuild *self = data;

  if (!lw_child_wait_finish (LW_CHILD (process), result))
    return;

  self->has_exited = TRUE;
  /* After a cancel, the shell's children may still be tidying up. */
  if (self->kill_source == 0 || self->read_source == 0)
    finish (self);
}

static gboolean
on_grace_over (gpointer data)
{
  LwBuild *self = data;

  self->kill_source = 0;
  if (self->has_exited)
    finish (self);
  else
    lw_child_signal_group (self->process, SIGKILL);
  return G_SOURCE_REMOVE;
}

/* The user's own, since a build is theirs to run. */
static void
set_environment (LwSpawn *spawn, const char *folder, char **environment)
{
  const char *own = lw_machine_getenv (spawn->machine, "PATH");
  g_autofree char *nvcc = lw_toolkit_find_on (spawn->machine, "nvcc");
  g_autofree char *toolkit = nvcc != NULL ? g_path_get_dirname (nvcc) : NULL;
  g_autofree char *path = g_strjoin (":", own != NULL ? own : "/usr/bin:/bin", toolkit, NULL);

  g_strfreev (spawn->environment);
  spawn->environment = lw_machine_dup_environment (spawn->machine);
  /* A desktop's launcher rarely has the toolkit on its PATH. */
  lw_spawn_setenv (spawn, "PATH", path);
  lw_spawn_setenv (spawn, "workspaceFolder", folder);
  for (char **variable = environment; variable != NULL && *variable != NULL; variable++)
    {
      g_auto (GStrv) parts = g_strsplit (*variable, "=", 2);

      lw_spawn_setenv (spawn, parts[0], parts[1]);
    }
}

LwBuild *
lw_build_start (const char *command,
                const char *folder,
                char **environment,
                LwLog *log,
                LwBuildDoneFunc done,
                gpointer data,
                GError **error)
{
  g_autoptr (LwMachine) machine = lw_path_dup_machine (folder);
  g_autoptr (LwSpawn) spawn = lw_spawn_new (machine);
  int fd = lw_spawn_add_pipe (spawn, TRUE);
  LwChild *process;
  LwBuild *self;

  /* A session rather than just a group, so that nothing can stop to ask on Lanewise's terminal. */
  spawn->options = LW_SPAWN_OWN_SESSION;
  lw_text_set (&spawn->folder, folder);
  set_environment (spawn, folder, environment);
  if ((process = lw_spawn_start (spawn, (const char *[]){ "/bin/bash", "-c", command, NULL },
                                 error)) == NULL)
    {
      close (fd);
      return NULL;
    }

  self = g_new0 (LwBuild, 1);
  self->output = lw_build_output_new (folder, log);
  self->done = done;
  self->data = data;
  self->process = process;
  self->waiting = g_cancellable_new ();
  self->fd = fd;
  self->read_source = g_unix_fd_add_full (G_PRIORITY_DEFAULT_IDLE, self->fd, G_IO_IN | G_IO_HUP,
                                          on_readable, self, NULL);
  lw_child_wait_async (process, self->waiting, on_exited, self);
  return self;
}

void
lw_build_cancel (LwBuild *self)
{
  if (self->is_cancelled || self->is_over)
    return;

  self->is_cancelled = TRUE;
  lw_child_signal_group (self->process, SIGTERM);
  self->kill_source = g_timeout_add (GRACE_MSEC, on_grace_over, self);
}

const LwBuildMessage *
lw_build_get_first_error (LwBuild *self)
{
  return lw_build_output_get_first_error (self->output);
}

void
lw_build_free (LwBuild *self)
{
  gint64 deadline = g_get_monotonic_time () + GRACE_MSEC * G_TIME_SPAN_MILLISECOND;

  if (!self->is_over)
    {
      lw_child_signal_group (self->process, SIGTERM);
      while (g_get_monotonic_time () < deadline && (!is_readable (self, 50) || read_chunk (self)))
        continue;
      lw_child_signal_group (self->process, SIGKILL);
    }

  g_cancellable_cancel (self->waiting);
  g_clear_handle_id (&self->read_source, g_source_remove);
  g_clear_handle_id (&self->kill_source, g_source_remove);
  close (self->fd);
  g_object_unref (self->waiting);
  g_object_unref (self->process);
  lw_build_output_free (self->output);
  g_free (self);
}
