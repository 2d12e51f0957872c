#include "core/project/lw-build.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <unistd.h>

#include "core/base/lw-error.h"
#include "core/project/lw-build-output.h"
#include "core/system/lw-toolkit.h"

/* Small, and read below the priority of drawing, so that a flood cannot stall the window. */
#define CHUNK_BYTES 4096
/* Time for make to delete a half-written target before it is killed. */
#define GRACE_MSEC 1000

struct _LwBuild
{
  LwBuildOutput *output;
  LwBuildDoneFunc done;
  gpointer data;

  GSubprocess *process;
  GCancellable *waiting;
  pid_t group; /* 0 once the build is over */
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
  const char *cause;

  /* The end of the pipe is not waited for: a compiler's daemon may hold it open for good. */
  for (int left = fcntl (self->fd, F_GETPIPE_SZ);
       left > 0 && is_readable (self, 0) && read_chunk (self);)
    left -= CHUNK_BYTES;
  lw_build_output_finish (self->output);
  g_clear_handle_id (&self->read_source, g_source_remove);
  g_clear_handle_id (&self->kill_source, g_source_remove);
  if (self->is_cancelled)
    kill (-self->group, SIGKILL);
  self->group = 0;

  cause = lw_build_get_first_error (self)->text;
  if (self->is_cancelled)
    g_set_error_literal (&error, G_IO_ERROR, G_IO_ERROR_CANCELLED, _ ("The build was cancelled."));
  else if (g_subprocess_get_if_signaled (self->process))
    lw_fail (&error, LW_ERROR_FAILED, _ ("The build failed: %s"),
             g_strsignal (g_subprocess_get_term_sig (self->process)));
  else if (!g_subprocess_get_successful (self->process) && cause != NULL)
    lw_fail (&error, LW_ERROR_FAILED, _ ("The build failed: %s"), cause);
  else if (!g_subprocess_get_successful (self->process))
    lw_fail (&error, LW_ERROR_FAILED, _ ("The build failed with exit status %d."),
             g_subprocess_get_exit_status (self->process));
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

  if (!g_subprocess_wait_finish (G_SUBPROCESS (process), result, NULL))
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
    kill (-self->group, SIGKILL);
  return G_SOURCE_REMOVE;
}

/* A session rather than just a group, so that nothing can stop to ask on Lanewise's terminal. */
static void
leave_group (gpointer data)
{
  setsid ();
  (void) signal (SIGPIPE, SIG_DFL);
}

static void
set_environment (GSubprocessLauncher *launcher, const char *folder, char **environment)
{
  g_autofree char *nvcc = lw_toolkit_find ("nvcc");
  g_autofree char *toolkit = nvcc != NULL ? g_path_get_dirname (nvcc) : NULL;
  g_autofree char *path = g_strjoin (
      ":", g_getenv ("PATH") != NULL ? g_getenv ("PATH") : "/usr/bin:/bin", toolkit, NULL);

  /* A desktop's launcher rarely has the toolkit on its PATH. */
  g_subprocess_launcher_setenv (launcher, "PATH", path, TRUE);
  g_subprocess_launcher_setenv (launcher, "workspaceFolder", folder, TRUE);
  for (char **variable = environment; variable != NULL && *variable != NULL; variable++)
    {
      g_auto (GStrv) parts = g_strsplit (*variable, "=", 2);

      g_subprocess_launcher_setenv (launcher, parts[0], parts[1], TRUE);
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
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDERR_MERGE);
  GSubprocess *process;
  const char *pid;
  LwBuild *self;
  int fds[2];

  if (!g_unix_open_pipe (fds, FD_CLOEXEC, error))
    return NULL;
  g_subprocess_launcher_take_stdout_fd (launcher, fds[1]);
  g_subprocess_launcher_set_cwd (launcher, folder);
  g_subprocess_launcher_set_child_setup (launcher, leave_group, NULL, NULL);
  set_environment (launcher, folder, environment);
  process = g_subprocess_launcher_spawn (launcher, error, "/bin/bash", "-c", command, NULL);
  g_subprocess_launcher_close (launcher);
  if (process == NULL)
    {
      close (fds[0]);
      return NULL;
    }

  /* There is none if the command has ended already. */
  pid = g_subprocess_get_identifier (process);
  self = g_new0 (LwBuild, 1);
  self->group = pid != NULL ? (pid_t) g_ascii_strtoll (pid, NULL, 10) : 0;
  self->output = lw_build_output_new (folder, log);
  self->done = done;
  self->data = data;
  self->process = process;
  self->waiting = g_cancellable_new ();
  self->fd = fds[0];
  self->read_source = g_unix_fd_add_full (G_PRIORITY_DEFAULT_IDLE, self->fd, G_IO_IN | G_IO_HUP,
                                          on_readable, self, NULL);
  g_subprocess_wait_async (process, self->waiting, on_exited, self);
  return self;
}

void
lw_build_cancel (LwBuild *self)
{
  if (self->is_cancelled || self->group == 0)
    return;

  self->is_cancelled = TRUE;
  kill (-self->group, SIGTERM);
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

  if (self->group != 0)
    {
      kill (-self->group, SIGTERM);
      while (g_get_monotonic_time () < deadline && (!is_readable (self, 50) || read_chunk (self)))
        continue;
      kill (-self->group, SIGKILL);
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
