#include "core/session/lw-launcher.h"

#include <errno.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "agent/lw-rendezvous.h"
#include "core/base/lw-error.h"
#include "core/base/lw-fiber.h"
#include "core/base/lw-rank-list.h"
#include "core/base/lw-scratch.h"
#include "core/base/lw-text.h"
#include "core/base/lw-words.h"
#include "core/via/lw-bootstrap.h"

#define MAX_CAUSE_CHARS 300
#define FILES_PER_RANK 32 /* about 10, with room for ranks that are on their way */
#define READ_SIZE 4096

struct _LwLauncher
{
  GObject parent_instance;

  LwMachine *machine;
  char *agent;              /* its path there */
  LwScratchFile agent_file; /* that the path leads to, if the machine is this one */
  char *name;               /* of the socket for claims */
  LwChild *child;
  int control; /* -1 once the job is to end, or has */
  guint control_source;
  GString *errors;
  GPtrArray *held; /* the ranks' machines, and their relays */
};

typedef struct
{
  LwLauncher *launcher;
  LwRankArrival arrival;
} Claim;

G_DEFINE_FINAL_TYPE (LwLauncher, lw_launcher, G_TYPE_OBJECT)

/* The usual soft limit on open files is too low for a large job. Children inherit it, so a small
 * job leaves it alone.
 */
static void
make_room (guint n_ranks)
{
  struct rlimit files;

  if (getrlimit (RLIMIT_NOFILE, &files) == 0 && files.rlim_cur < (rlim_t) n_ranks * FILES_PER_RANK)
    setrlimit (RLIMIT_NOFILE, &(struct rlimit){ files.rlim_max, files.rlim_max });
}

LwMachine *
lw_launcher_adopt (LwLauncher *self, LwRankArrival *arrival)
{
  char view[LW_RENDEZVOUS_VIEW_SIZE];
  LwMachine *machine;

  make_room (self->held->len + 1);
  lw_rendezvous_describe_view (view);
  machine = lw_machine_new (self->machine == NULL && g_str_equal (view, arrival->greeting->view)
                                ? NULL
                                : arrival->greeting->host);
  lw_rendezvous_send (arrival->connection, "", 0);
  lw_machine_attach (machine, arrival->connection, arrival->connection);
  arrival->connection = -1;
  g_ptr_array_add (self->held, g_object_ref (machine));
  return machine;
}

void
lw_arrival_run (LwRankArrival *self, const LwTarget *target)
{
  g_autoptr (GString) words = g_string_new (NULL);
  g_auto (LwExec) exec = { 0 };

  lw_target_make_exec (target, &exec);
  for (char **word = exec.argv; *word != NULL; word++)
    g_string_append_c (g_string_append (words, lw_path_get_native (*word)), '\0');
  lw_rendezvous_send (self->connection, words->str, words->len);
}

static int
start_relay (LwLauncher *self)
{
  g_autoptr (LwSpawn) spawn = lw_spawn_new (self->machine);
  int connection = lw_spawn_add_socket (spawn, STDIN_FILENO);
  LwChild *relay =
      lw_spawn_start (spawn, (const char *[]){ self->agent, "--relay", self->name, NULL }, NULL);

  if (relay != NULL)
    g_ptr_array_add (self->held, relay);
  return connection;
}

static void
read_greeting_in_thread (gpointer data)
{
  Claim *claim = data;
  char **words;

  if (claim->launcher->machine == NULL)
    claim->arrival.connection = lw_rendezvous_claim (claim->launcher->name);
  words = lw_rendezvous_receive (claim->arrival.connection);
  claim->arrival.greeting = words != NULL ? lw_greeting_parse (words) : NULL;
  free (words);
}

static void
claim_rank (gpointer data)
{
  g_autoptr (LwLauncher) self = data;
  Claim claim = { self, { .connection = -1 } };

  if (self->machine != NULL && self->control >= 0)
    claim.arrival.connection = start_relay (self);
  lw_fiber_run_in_thread (read_greeting_in_thread, &claim);
  if (claim.arrival.greeting != NULL && self->control >= 0)
    g_signal_emit_by_name (self, "arrived", &claim.arrival);

  g_clear_pointer (&claim.arrival.greeting, lw_greeting_free);
  if (claim.arrival.connection >= 0)
    close (claim.arrival.connection);
}

static gssize
read_control (LwLauncher *self)
{
  char bytes[READ_SIZE];
  gssize count = recv (self->control, bytes, sizeof bytes, MSG_DONTWAIT);

  for (gssize i = 0; i < count; i++)
    if (bytes[i] == '\0')
      lw_fiber_spawn (claim_rank, g_object_ref (self));
    else
      g_string_append_c (self->errors, bytes[i]);
  return count;
}

static gboolean
on_control_readable (int fd, GIOCondition condition, gpointer data)
{
  LwLauncher *self = data;
  gssize count = read_control (self);

  if (count > 0 || (count < 0 && errno == EAGAIN))
    return G_SOURCE_CONTINUE;
  self->control_source = 0;
  return G_SOURCE_REMOVE;
}

void
lw_launcher_stop (LwLauncher *self)
{
  g_clear_handle_id (&self->control_source, g_source_remove);
  if (self->control >= 0)
    close (self->control);
  self->control = -1;
}

static void
on_ended (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (LwLauncher) self = data;
  g_autofree char *errors = NULL;
  int status;

  lw_child_wait_finish (self->child, result);
  while (self->control >= 0 && read_control (self) > 0)
    ;
  lw_launcher_stop (self);

  status = lw_child_get_status (self->child);
  errors = lw_text_for_display (lw_machine_is_connected (self->machine)
                                    ? self->errors->str
                                    : _ ("The connection to its machine is lost."));
  g_signal_emit_by_name (
      self, "ended", WIFEXITED (status) ? WEXITSTATUS (status) : 128 + WTERMSIG (status), errors);

  for (guint i = 0; i < self->held->len; i++)
    if (LW_IS_MACHINE (self->held->pdata[i]))
      lw_machine_detach (self->held->pdata[i], EXIT_FAILURE);
}

/* Lanewise itself stands for the agent on this machine, but other nodes may lack its libraries. */
static gboolean
find_agent (LwLauncher *self, GError **error)
{
  g_autoptr (GBytes) program = NULL;
  g_auto (GStrv) command = NULL;

  if (self->machine != NULL)
    {
      command = lw_machine_dup_agent_command (self->machine);
      self->agent = g_strdup (command[0]);
      return TRUE;
    }

  program = lw_bootstrap_dup_agent ();
  self->agent_file = lw_scratch_file_make (NULL);
  self->agent = g_strdup (self->agent_file.path);
  return write (self->agent_file.fd, g_bytes_get_data (program, NULL),
                g_bytes_get_size (program)) == (gssize) g_bytes_get_size (program) ||
         lw_fail (error, LW_ERROR_FAILED, _ ("Cannot start “%s”: %s."), "lanewise-agent",
                  g_strerror (errno));
}

/* The launcher gets the folder, the environment and the input that the program would. */
static gboolean
spawn (LwLauncher *self, const LwTarget *target, char **words, const char *terminal, GError **error)
{
  g_autoptr (LwSpawn) tool = lw_spawn_new_on_terminal (self->machine, terminal);
  g_auto (GStrv) wrapper = lw_exec_wrapper_dup_command (self->machine);
  g_autoptr (GStrvBuilder) command = g_strv_builder_new ();
  g_auto (LwExec) exec = { 0 };

  g_strv_builder_add_many (command, self->agent, "--launch", self->name, NULL);
  g_strv_builder_addv (command, (const char **) words);
  lw_target_make_exec (target, &exec);
  g_strfreev (exec.argv);
  exec.argv = g_strv_builder_end (command);
  lw_exec_wrapper_prepare (tool, &exec, LW_EXEC_EXACT);

  tool->orphan_signal = SIGTERM;
  self->control = lw_spawn_add_socket (tool, LW_LAUNCH_CONTROL_FD);
  self->child = lw_spawn_start (tool, (const char *const *) wrapper, error);
  return self->child != NULL;
}

LwLauncher *
lw_launcher_start (const LwTarget *target, const char *terminal, GError **error)
{
  g_autoptr (LwLauncher) self = g_object_new (LW_TYPE_LAUNCHER, NULL);
  g_auto (GStrv) words = lw_words_split (target->launcher, error);
  g_autofree char *id = g_uuid_string_random ();

  if (words != NULL && words[0] == NULL)
    lw_fail (error, LW_ERROR_SYNTAX, _ ("The launcher’s command is empty."));
  if (words == NULL || words[0] == NULL || !lw_target_check (target, error) ||
      (target->ranks != NULL && !lw_rank_list_check (target->ranks, error)))
    return NULL;

  g_set_object (&self->machine, target->machine);
  self->name = g_strconcat ("lanewise-", id, NULL);
  if (!find_agent (self, error) || !spawn (self, target, words, terminal, error))
    return NULL;

  self->control_source = g_unix_fd_add (self->control, G_IO_IN, on_control_readable, self);
  lw_child_wait_async (self->child, NULL, on_ended, g_object_ref (self));
  return g_steal_pointer (&self);
}

/* Open MPI writes paragraphs between rules, and Python ends with the line that matters. */
char *
lw_launcher_find_cause (const char *errors, gboolean may_be_output)
{
  g_auto (GStrv) lines = g_strsplit (errors, "\n", -1);
  g_autoptr (GString) cause = g_string_new (NULL);
  gboolean is_whole = may_be_output;

  for (char **line = lines; *line != NULL; line++)
    {
      gboolean is_blank = lw_text_matches (g_strstrip (*line), "^[-=*]*$");
      gboolean is_error = lw_text_matches (*line, "(?i)error: *[^ ]");

      if (is_error)
        g_string_assign (cause, *line);
      else if (!is_whole && !is_blank)
        g_string_append_printf (cause, cause->len > 0 ? " %s" : "%s", *line);
      is_whole |= cause->len > 0 && (is_blank || is_error);
    }

  if (g_utf8_strlen (cause->str, -1) > MAX_CAUSE_CHARS)
    g_string_append (
        g_string_truncate (
            cause, (gsize) (g_utf8_offset_to_pointer (cause->str, MAX_CAUSE_CHARS) - cause->str)),
        "…");
  return g_strdup (cause->str);
}

static void
lw_launcher_finalize (GObject *object)
{
  LwLauncher *self = LW_LAUNCHER (object);

  lw_launcher_stop (self);
  lw_scratch_file_clear (&self->agent_file);
  g_ptr_array_unref (self->held);
  g_clear_object (&self->child);
  g_clear_object (&self->machine);
  g_string_free (self->errors, TRUE);
  g_free (self->agent);
  g_free (self->name);

  G_OBJECT_CLASS (lw_launcher_parent_class)->finalize (object);
}

static void
lw_launcher_class_init (LwLauncherClass *klass)
{
  GType type = G_TYPE_FROM_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = lw_launcher_finalize;

  g_signal_new ("arrived", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_POINTER);
  g_signal_new ("ended", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2, G_TYPE_INT,
                G_TYPE_STRING);
}

static void
lw_launcher_init (LwLauncher *self)
{
  self->agent_file.fd = -1;
  self->control = -1;
  self->errors = g_string_new (NULL);
  self->held = g_ptr_array_new_with_free_func (g_object_unref);
}
