#include "core/inferior/lw-wrapper.h"

#include <errno.h>
#include <glib-unix.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/base/lw-exec-tracer.h"
#include "core/base/lw-file.h"
#include "core/base/lw-spawn.h"
#include "core/base/lw-text.h"
#include "core/system/lw-elf.h"
#include "core/system/lw-python.h"

struct _LwWrapper
{
  LwTarget *script;
  LwWrapperFunc func;
  gpointer data;

  GSubprocess *tracer;
  GCancellable *waiting;
  int socket;
  guint source;
  int stand_in; /* 0 until there is one */
};

static char *
read_link (int pid, const char *name)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/%s", pid, name);

  return g_file_read_link (path, NULL);
}

/* Scripts also ask Python for a path or a version. */
static gboolean
runs_python_code (const LwTarget *program)
{
  g_auto (LwExec) exec = { 0 };

  lw_target_make_exec (program, &exec);
  for (guint i = 1; exec.argv[0] != NULL && exec.argv[i] != NULL; i++)
    if (g_str_equal (exec.argv[i], "-m") || *exec.argv[i] != '-')
      return TRUE;
    else if (lw_text_matches (exec.argv[i], "^-[A-Za-z]*c"))
      break;
  return FALSE;
}

static gboolean
is_worth_debugging (const LwTarget *program)
{
  LwElfInfo elf;

  if (lw_python_is_target (program))
    return runs_python_code (program);
  return lw_elf_inspect (program->path, &elf, NULL) &&
         (elf.has_gpu_code ||
          (elf.has_debug_info && !lw_text_matches (program->path, "^(/usr)?/s?bin/")));
}

/* NULL unless the process is about to become a program that is worth debugging. */
static LwTarget *
new_program (LwWrapper *self, int pid)
{
  g_autoptr (LwTarget) program = lw_target_copy (self->script);

  g_free (program->path);
  g_free (program->folder);
  g_clear_pointer (&program->input, g_free);
  program->path = read_link (pid, "exe");
  program->folder = read_link (pid, "cwd");
  program->stand_in = pid;
  return program->path != NULL && is_worth_debugging (program) ? g_steal_pointer (&program) : NULL;
}

static void
send_verdict (LwWrapper *self, int pid, int exit_code)
{
  send (self->socket, &(LwExecVerdict){ pid, exit_code }, sizeof (LwExecVerdict), MSG_NOSIGNAL);
}

static gboolean
on_exec (int socket, GIOCondition condition, gpointer data)
{
  LwWrapper *self = data;
  g_autoptr (LwTarget) program = NULL;
  int pid;

  if (read (socket, &pid, sizeof pid) != sizeof pid)
    {
      self->source = 0;
      return G_SOURCE_REMOVE;
    }

  if (self->stand_in == 0 && (program = new_program (self, pid)) != NULL)
    {
      self->stand_in = pid;
      self->func (program, 0, self->data);
    }
  else
    send_verdict (self, pid, LW_EXEC_RESUME);
  return G_SOURCE_CONTINUE;
}

static void
on_exited (GObject *source, GAsyncResult *result, gpointer data)
{
  GSubprocess *tracer = G_SUBPROCESS (source);
  LwWrapper *self = data;

  if (g_subprocess_wait_finish (tracer, result, NULL) && self->stand_in == 0)
    self->func (NULL,
                g_subprocess_get_if_exited (tracer) ? g_subprocess_get_exit_status (tracer)
                                                    : 128 + g_subprocess_get_term_sig (tracer),
                self->data);
}

/* The terminal is left for the program to take as its own. */
static void
leave_session (gpointer data)
{
  setsid ();
  (void) signal (SIGPIPE, SIG_DFL);
}

LwWrapper *
lw_wrapper_start (
    const LwTarget *script, const char *terminal, LwWrapperFunc func, gpointer data, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher = lw_spawn_new_on_terminal (terminal, error);
  g_auto (GStrv) command = lw_exec_wrapper_dup_command ();
  g_auto (LwExec) exec = { 0 };
  GSubprocess *tracer;
  LwWrapper *self;
  int sockets[2];

  if (launcher == NULL || (socketpair (AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) != 0 &&
                           !lw_file_fail (errno, error)))
    return NULL;

  lw_target_make_exec (script, &exec);
  lw_exec_wrapper_prepare (launcher, &exec, LW_EXEC_TRACED);
  g_subprocess_launcher_set_child_setup (launcher, leave_session, NULL, NULL);
  g_subprocess_launcher_take_fd (launcher, sockets[1], LW_EXEC_TRACER_FD);
  if ((tracer = g_subprocess_launcher_spawnv (launcher, (const char *const *) command, error)) ==
      NULL)
    {
      close (sockets[0]);
      return NULL;
    }

  self = g_new (LwWrapper, 1);
  *self =
      (LwWrapper){ lw_target_copy (script), func, data, tracer, g_cancellable_new (), sockets[0] };
  self->source = g_unix_fd_add (self->socket, G_IO_IN | G_IO_HUP, on_exec, self);
  g_subprocess_wait_async (tracer, self->waiting, on_exited, self);
  return self;
}

void
lw_wrapper_finish (LwWrapper *self, int exit_code)
{
  send_verdict (self, self->stand_in, exit_code);
}

/* The tracer ends when its socket closes. */
void
lw_wrapper_free (LwWrapper *self)
{
  g_cancellable_cancel (self->waiting);
  g_clear_handle_id (&self->source, g_source_remove);
  close (self->socket);
  g_object_unref (self->waiting);
  g_object_unref (self->tracer);
  lw_target_free (self->script);
  g_free (self);
}
