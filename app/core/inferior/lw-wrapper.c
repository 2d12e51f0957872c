#include "core/inferior/lw-wrapper.h"

#include <glib-unix.h>
#include <sys/socket.h>
#include <unistd.h>

#include "agent/lw-exec-tracer.h"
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

  LwChild *tracer;
  GCancellable *waiting;
  int socket;
  guint source;
  int stand_in; /* 0 until there is one */
};

static char *
read_link (LwWrapper *self, int pid, const char *name)
{
  g_autofree char *path = lw_machine_dup_proc_path (self->script->machine, pid, name);

  return lw_file_read_link (path);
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
          (elf.has_debug_info &&
           !lw_text_matches (lw_path_get_native (program->path), "^(/usr)?/s?bin/")));
}

/* NULL unless the process is about to become a program that is worth debugging. */
static LwTarget *
new_program (LwWrapper *self, int pid)
{
  g_autoptr (LwTarget) program = lw_target_copy (self->script);

  g_free (program->path);
  g_free (program->folder);
  g_clear_pointer (&program->input, g_free);
  program->path = read_link (self, pid, "exe");
  program->folder = read_link (self, pid, "cwd");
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

  if (recv (socket, &pid, sizeof pid, MSG_WAITALL) != sizeof pid)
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
  int status = lw_child_get_status (LW_CHILD (source));
  LwWrapper *self = data;

  if (lw_child_wait_finish (LW_CHILD (source), result))
    self->func (NULL, WIFEXITED (status) ? WEXITSTATUS (status) : 128 + WTERMSIG (status),
                self->data);
}

LwWrapper *
lw_wrapper_start (
    const LwTarget *script, const char *terminal, LwWrapperFunc func, gpointer data, GError **error)
{
  g_autoptr (LwSpawn) spawn =
      lw_spawn_new_on_terminal (script->machine, script->is_rank ? NULL : terminal);
  g_auto (GStrv) command = lw_exec_wrapper_dup_command (script->machine);
  g_auto (LwExec) exec = { 0 };
  int socket = lw_spawn_add_socket (spawn, LW_EXEC_TRACER_FD);
  LwChild *tracer;
  LwWrapper *self;

  /* The terminal is left for the program to take as its own. */
  spawn->options = LW_SPAWN_OWN_SESSION;
  lw_target_make_exec (script, &exec);
  lw_exec_wrapper_prepare (spawn, &exec, LW_EXEC_TRACED);
  if (script->is_rank)
    lw_exec_wrapper_pass_streams (spawn, 0);
  if ((tracer = lw_spawn_start (spawn, (const char *const *) command, error)) == NULL)
    {
      close (socket);
      return NULL;
    }

  self = g_new (LwWrapper, 1);
  *self = (LwWrapper){ lw_target_copy (script), func, data, tracer, g_cancellable_new (), socket };
  self->source = g_unix_fd_add (self->socket, G_IO_IN | G_IO_HUP, on_exec, self);
  lw_child_wait_async (tracer, self->waiting, on_exited, self);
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
