#include "core/inferior/lw-server.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-connect.h"

#define RETRY_MSEC 200
/* For a server that someone has just started, or that a finished command left behind. */
#define MAX_ATTEMPTS 15

struct _LwServer
{
  GSubprocess *command;
  GDataInputStream *output;
  LwLog *log;
  char *last_line;
};

static void
server_clear (gpointer data)
{
  LwServer *self = data;

  g_object_unref (self->command);
  g_object_unref (self->output);
  g_object_unref (self->log);
  g_free (self->last_line);
}

static gboolean
is_alive (LwServer *self)
{
  return g_subprocess_get_identifier (self->command) != NULL;
}

void
lw_server_free (LwServer *self)
{
  g_autofree char *pid = g_strdup (g_subprocess_get_identifier (self->command));

  if (pid != NULL)
    {
      pid_t group = (pid_t) g_ascii_strtoll (pid, NULL, 10);

      kill (-group, SIGTERM);
      kill (-group, SIGCONT);
    }
  g_rc_box_release_full (self, server_clear);
}

static void
on_backend_gone (gpointer self, GObject *backend)
{
  lw_server_free (self);
}

void
lw_server_free_after (LwServer *self, LwBackend *backend)
{
  g_object_weak_ref (G_OBJECT (backend), on_backend_gone, self);
}

static void
on_line (GObject *output, GAsyncResult *result, gpointer data)
{
  LwServer *self = data;
  g_autofree char *line = g_data_input_stream_read_line_finish (self->output, result, NULL, NULL);

  if (line == NULL)
    {
      g_rc_box_release_full (self, server_clear);
      return;
    }

  g_free (self->last_line);
  self->last_line = g_strchomp (lw_text_for_display (line));
  lw_log_add (self->log, LW_LOG_INFO, "%s", self->last_line);
  g_data_input_stream_read_line_async (self->output, G_PRIORITY_DEFAULT_IDLE, NULL, on_line, self);
}

/* In a session of its own, all of the command can be ended at once, and ssh asks for a password in
 * a dialog instead of a terminal that nobody sees. */
static void
set_up_child (gpointer data)
{
  setsid ();
  prctl (PR_SET_PDEATHSIG, SIGTERM);
}

LwServer *
lw_server_start (const LwTarget *target, LwLog *log, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE);
  GSubprocess *command;
  LwServer *self;

  g_subprocess_launcher_set_child_setup (launcher, set_up_child, NULL, NULL);
  if (target->folder != NULL && target->machine == NULL)
    g_subprocess_launcher_set_cwd (launcher, target->folder);
  command =
      g_subprocess_launcher_spawn (launcher, error, "/bin/sh", "-c", target->server_command, NULL);
  if (command == NULL)
    return NULL;

  self = g_rc_box_new (LwServer);
  *self = (LwServer){ command, g_data_input_stream_new (g_subprocess_get_stdout_pipe (command)),
                      g_object_ref (log), g_strdup ("") };
  g_data_input_stream_read_line_async (self->output, G_PRIORITY_DEFAULT_IDLE, NULL, on_line,
                                       g_rc_box_acquire (self));
  return self;
}

/* A command may wait for long, as in a cluster's queue, so there is no limit while it runs. */
gboolean
lw_server_connect (LwServer *server, LwJob *job, const char *host_and_port, GError **error)
{
  g_autofree char *address = g_strdup (host_and_port);
  g_autoptr (GError) refusal = NULL;

  for (guint attempts = 0; attempts < MAX_ATTEMPTS;
       attempts += server == NULL || !is_alive (server))
    {
      g_clear_error (&refusal);
      if (lw_gdb_connect (job, address, &refusal))
        return TRUE;

      lw_gdb_pause_job (RETRY_MSEC);
      if (!lw_job_check (job, error))
        return FALSE;
      /* The debugger may quote the system in the user's language. */
      if (server == NULL && (strstr (refusal->message, "timed out") != NULL ||
                             strstr (refusal->message, g_strerror (ETIMEDOUT)) != NULL))
        break;
    }

  if (server != NULL)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The command exited without starting a server at %s. Its last output: %s"),
                    address, server->last_line);
  return lw_fail (error, LW_ERROR_FAILED,
                  _ ("No server answers at %s (%s). Start “cuda-gdbserver :PORT PROGRAM” there, "
                     "and check the host and port."),
                  address, refusal->message);
}

char *
lw_server_explain_silence (const LwTarget *target)
{
  return g_strdup_printf (_ ("The server at %s does not answer. It may be frozen, or the network "
                             "may be down. Wait, or restart: breakpoints, watches and the layout "
                             "are kept."),
                          target->address);
}
