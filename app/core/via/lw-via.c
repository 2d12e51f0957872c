#include "core/via/lw-via.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "core/base/lw-error.h"
#include "core/base/lw-file-access.h"
#include "core/base/lw-spawn.h"
#include "core/base/lw-text.h"
#include "core/via/lw-bootstrap.h"
#include "core/via/lw-prompts.h"
#include "core/via/lw-via-command.h"

/* For the other side to clean up, before the command gets each stronger signal. */
#define GRACE_MSEC 3000
#define MAX_LINE_SIZE 1000
#define MAX_LOGGED_LINES 200

/* One run of the command. It lasts until that has exited, and its bootstrap has returned. */
typedef struct
{
  LwVia *via;
  GSubprocess *process;
  LwPrompts *prompts; /* NULL if it has Lanewise's terminal */
  int input;
  int output;

  int errors;
  guint errors_source;
  GString *line;
  char *last_line;
  guint n_lines;

  GCancellable *cancellable;
  GString *noise;
  GError *error;
  gboolean is_bootstrapping;
  gboolean has_exited;
  guint n_signals;
  guint signal_source;
} Run;

struct _LwVia
{
  GObject parent_instance;

  char *command;
  LwLog *log;
  LwMachine *machine;
  Run *run;     /* of the attempt or the connection; or NULL */
  guint n_runs; /* that have yet to end */
  gboolean has_run;
  GPtrArray *waiters;
};

enum
{
  QUESTION,
  ASKING,
  CHANGED,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (LwVia, lw_via, G_TYPE_OBJECT)

static void
end_line (Run *run)
{
  g_autofree char *line = g_strstrip (lw_text_for_display (run->line->str));

  g_string_truncate (run->line, 0);
  if (*line == '\0')
    return;
  lw_text_set (&run->last_line, line);
  if (run->n_lines++ < MAX_LOGGED_LINES)
    lw_log_add (run->via->log, LW_LOG_INFO, "%s", line);
}

static void
add_text (Run *run, const char *text, gssize size)
{
  for (gssize i = 0; i < size; i++)
    if (text[i] == '\n')
      end_line (run);
    else if (run->line->len < MAX_LINE_SIZE && !g_ascii_iscntrl (text[i]))
      g_string_append_c (run->line, text[i]);
}

static gssize
read_errors (Run *run)
{
  char text[65536];
  gssize size = read (run->errors, text, sizeof text);

  add_text (run, text, size);
  return size;
}

static gboolean
on_errors (int fd, GIOCondition condition, gpointer data)
{
  Run *run = data;

  if (read_errors (run) != 0)
    return G_SOURCE_CONTINUE;
  run->errors_source = 0;
  return G_SOURCE_REMOVE;
}

static void
close_streams (Run *run)
{
  if (run->input >= 0)
    close (run->input);
  if (run->output >= 0)
    close (run->output);
  run->input = run->output = -1;
}

static void
run_free (Run *run)
{
  close_streams (run);
  g_clear_handle_id (&run->errors_source, g_source_remove);
  g_clear_handle_id (&run->signal_source, g_source_remove);
  if (run->errors >= 0)
    close (run->errors);
  g_clear_pointer (&run->prompts, lw_prompts_free);
  g_clear_object (&run->process);
  g_clear_error (&run->error);
  g_object_unref (run->cancellable);
  g_string_free (run->noise, TRUE);
  g_string_free (run->line, TRUE);
  g_free (run->last_line);
  if (run->via->run == run)
    run->via->run = NULL;
  run->via->n_runs--;
  g_object_unref (run->via);
  g_free (run);
}

/* @error is NULL on success. */
static void
answer_waiters (LwVia *self, const GError *error)
{
  g_autoptr (GPtrArray) waiters = self->waiters;

  self->waiters = g_ptr_array_new_with_free_func (g_object_unref);
  for (guint i = 0; i < waiters->len; i++)
    if (error == NULL)
      g_task_return_boolean (waiters->pdata[i], TRUE);
    else
      g_task_return_error (waiters->pdata[i], g_error_copy (error));
  g_signal_emit (self, signals[CHANGED], 0);
}

static void
fail (LwVia *self, const char *cause)
{
  g_autoptr (GError) error = NULL;

  lw_fail (&error, LW_ERROR_FAILED, _ ("Cannot connect through “%s”. %s"), self->command, cause);
  answer_waiters (self, error);
}

static char *
explain_failure (Run *run)
{
  return g_error_matches (run->error, G_IO_ERROR, G_IO_ERROR_CLOSED)
             ? lw_via_command_explain_exit (g_subprocess_get_status (run->process), run->last_line)
             : g_strdup (run->error->message);
}

/* Why an attempt has failed is known only when the command has had its last word. */
static void
finish_if_over (Run *run)
{
  g_autoptr (LwVia) self = g_object_ref (run->via);
  g_autofree char *cause = NULL;

  if (!run->has_exited || run->is_bootstrapping)
    return;
  read_errors (run);
  end_line (run);
  if (self->run == run && run->error != NULL)
    cause = explain_failure (run);
  run_free (run);
  if (cause != NULL)
    fail (self, cause);
}

static gboolean
send_next_signal (gpointer data)
{
  Run *run = data;

  g_subprocess_send_signal (run->process, run->n_signals++ == 0 ? SIGTERM : SIGKILL);
  return G_SOURCE_CONTINUE;
}

static void
end_run (Run *run, gboolean has_grace)
{
  if (!has_grace && run->n_signals == 0)
    send_next_signal (run);
  if (run->signal_source == 0)
    run->signal_source = g_timeout_add (GRACE_MSEC, send_next_signal, run);
}

/* Something that it has left behind may keep its output open. */
static gboolean
give_up_reading (gpointer data)
{
  Run *run = data;

  g_cancellable_cancel (run->cancellable);
  return G_SOURCE_CONTINUE;
}

static void
on_exited (GObject *process, GAsyncResult *result, gpointer data)
{
  Run *run = data;

  g_subprocess_wait_finish (G_SUBPROCESS (process), result, NULL);
  run->has_exited = TRUE;
  if (run->signal_source == 0)
    run->signal_source = g_timeout_add (GRACE_MSEC, give_up_reading, run);
  finish_if_over (run);
}

static void
bootstrap (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Run *run = data;

  lw_bootstrap_run (run->input, run->output, run->noise, run->cancellable, &run->error);
  if (g_error_matches (run->error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    run->error->code = G_IO_ERROR_CLOSED;
  g_task_return_boolean (task, TRUE);
}

static void
on_bootstrapped (GObject *source, GAsyncResult *result, gpointer data)
{
  Run *run = data;
  LwVia *self = run->via;
  g_autofree char *complaint = g_steal_pointer (&run->last_line);

  end_line (run);
  add_text (run, run->noise->str, (gssize) run->noise->len);
  end_line (run);
  if (complaint != NULL)
    lw_text_set (&run->last_line, complaint);

  if (self->run == run && run->error == NULL)
    {
      lw_machine_attach (self->machine, run->input, run->output);
      run->input = run->output = -1;
      lw_log_add (self->log, LW_LOG_INFO, _ ("Connected to %s through “%s”."),
                  lw_machine_get_host_name (self->machine), self->command);
      answer_waiters (self, NULL);
    }
  else
    end_run (run, TRUE);
  run->is_bootstrapping = FALSE;
  close_streams (run);
  finish_if_over (run);
}

static void
on_prompt (const char *text, gboolean is_secret, gpointer data)
{
  Run *run = data;

  if (run->via->run != run)
    return;
  g_signal_emit (run->via, signals[ASKING], 0, TRUE);
  g_signal_emit (run->via, signals[QUESTION], 0, text, is_secret);
}

/* One that waits in a queue reads nothing, and so would not notice that Lanewise is gone. */
static void
set_up_child (gpointer prompts)
{
  if (prompts != NULL)
    lw_prompts_take (prompts);
  prctl (PR_SET_PDEATHSIG, SIGTERM);
  (void) signal (SIGPIPE, SIG_DFL);
}

/* Returns our end, or -1. */
static int
add_pipe (GSubprocessLauncher *launcher, void (*take) (GSubprocessLauncher *, int), int ours)
{
  int ends[2];

  if (!g_unix_open_pipe (ends, FD_CLOEXEC, NULL))
    return -1;
  take (launcher, ends[1 - ours]);
  g_unix_set_fd_nonblocking (ends[ours], TRUE, NULL);
  return ends[ours];
}

/* The command is the user's own, so it gets their folder. */
static gboolean
spawn (Run *run, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher = lw_spawn_new_launcher (G_SUBPROCESS_FLAGS_NONE);
  g_auto (GStrv) argv = lw_via_command_make_argv (run->via->command, error);

  if (argv == NULL)
    return FALSE;
  if (g_signal_has_handler_pending (run->via, signals[QUESTION], 0, FALSE))
    run->prompts = lw_prompts_new (on_prompt, run);
  run->output = add_pipe (launcher, g_subprocess_launcher_take_stdin_fd, 1);
  run->input = add_pipe (launcher, g_subprocess_launcher_take_stdout_fd, 0);
  run->errors = add_pipe (launcher, g_subprocess_launcher_take_stderr_fd, 0);
  if (run->output < 0 || run->input < 0 || run->errors < 0)
    return lw_file_fail (EMFILE, error);
  g_subprocess_launcher_set_cwd (launcher, NULL);
  g_subprocess_launcher_set_child_setup (launcher, set_up_child, run->prompts, NULL);
  run->process = g_subprocess_launcher_spawnv (launcher, (const char *const *) argv, error);
  return run->process != NULL;
}

static void
start (LwVia *self)
{
  Run *run = g_new (Run, 1);
  g_autoptr (GTask) task = NULL;
  g_autoptr (GError) error = NULL;

  *run = (Run){ g_object_ref (self),
                .input = -1,
                .output = -1,
                .errors = -1,
                .line = g_string_new (NULL),
                .cancellable = g_cancellable_new (),
                .noise = g_string_new (NULL),
                .is_bootstrapping = TRUE };
  self->n_runs++;
  self->has_run = TRUE;
  if (!spawn (run, &error))
    {
      run_free (run);
      fail (self, error->message);
      return;
    }

  self->run = run;
  run->errors_source = g_unix_fd_add (run->errors, G_IO_IN | G_IO_HUP, on_errors, run);
  g_subprocess_wait_async (run->process, NULL, on_exited, run);
  task = g_task_new (NULL, NULL, on_bootstrapped, run);
  g_task_set_task_data (task, run, NULL);
  g_task_run_in_thread (task, bootstrap);
  g_signal_emit (self, signals[CHANGED], 0);
}

static void
abandon_run (LwVia *self, gboolean has_grace)
{
  Run *run = g_steal_pointer (&self->run);

  if (run == NULL)
    return;
  g_cancellable_cancel (run->cancellable);
  end_run (run, has_grace);
}

void
lw_via_connect_async (LwVia *self, GAsyncReadyCallback callback, gpointer data)
{
  g_autoptr (GTask) task = g_task_new (self, NULL, callback, data);

  if (lw_machine_is_connected (self->machine))
    {
      g_task_return_boolean (task, TRUE);
      return;
    }
  g_ptr_array_add (self->waiters, g_steal_pointer (&task));
  if (self->waiters->len > 1)
    return;
  lw_machine_detach (self->machine, EXIT_FAILURE);
  abandon_run (self, FALSE);
  start (self);
}

gboolean
lw_via_connect_finish (LwVia *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}

void
lw_via_answer (LwVia *self, const char *answer)
{
  if (self->run != NULL && self->run->prompts != NULL)
    lw_prompts_answer (self->run->prompts, answer);
  g_signal_emit (self, signals[ASKING], 0, FALSE);
}

void
lw_via_disconnect (LwVia *self)
{
  g_autoptr (GError) error =
      g_error_new_literal (G_IO_ERROR, G_IO_ERROR_CANCELLED, _ ("Connecting was cancelled."));

  abandon_run (self, lw_machine_is_connected (self->machine));
  lw_machine_detach (self->machine, EXIT_SUCCESS);
  answer_waiters (self, error);
}

static void
on_lost (LwVia *self)
{
  abandon_run (self, FALSE);
  g_signal_emit (self, signals[CHANGED], 0);
}

LwVia *
lw_via_new (const char *command, LwLog *log)
{
  LwVia *self = g_object_new (LW_TYPE_VIA, NULL);
  g_autofree char *name = lw_via_command_make_name (command);

  self->command = g_strdup (command);
  self->log = g_object_ref (log);
  self->machine = lw_machine_new (name);
  g_signal_connect_object (self->machine, "lost", G_CALLBACK (on_lost), self, G_CONNECT_SWAPPED);
  return self;
}

const char *
lw_via_get_command (LwVia *self)
{
  return self->command;
}

LwMachine *
lw_via_get_machine (LwVia *self)
{
  return self->machine;
}

gboolean
lw_via_has_run (LwVia *self)
{
  return self->has_run;
}

gboolean
lw_via_is_connecting (LwVia *self)
{
  return self->waiters->len > 0;
}

gboolean
lw_via_is_ending (LwVia *self)
{
  return self->n_runs > (self->run != NULL);
}

static void
lw_via_finalize (GObject *object)
{
  LwVia *self = LW_VIA (object);

  lw_machine_detach (self->machine, EXIT_SUCCESS);
  g_object_unref (self->machine);
  g_object_unref (self->log);
  g_ptr_array_unref (self->waiters);
  g_free (self->command);

  G_OBJECT_CLASS (lw_via_parent_class)->finalize (object);
}

static void
lw_via_class_init (LwViaClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_via_finalize;

  signals[QUESTION] =
      g_signal_new ("question", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                    G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_BOOLEAN);
  signals[ASKING] = g_signal_new ("asking", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 1, G_TYPE_BOOLEAN);
  signals[CHANGED] = g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                   NULL, NULL, G_TYPE_NONE, 0);
}

static void
lw_via_init (LwVia *self)
{
  self->waiters = g_ptr_array_new_with_free_func (g_object_unref);
}
