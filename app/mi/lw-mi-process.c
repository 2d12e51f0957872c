#include "mi/lw-mi-process.h"

#include <errno.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define READ_SIZE 65536
#define LAST_WORDS_SIZE 600
#define CONSOLE_SIZE (64 << 20)

typedef struct
{
  guint token;
  LwMiReplyFunc func;
  gpointer data;
} Pending;

struct _LwMiProcess
{
  GObject parent_instance;

  LwChild *child;
  gboolean has_exited;
  int socket; /* its stdin, stdout and stderr; a socket, so that writing never raises SIGPIPE */
  guint read_source;
  guint write_source;
  GString *input;
  GString *output;

  GQueue pending;
  guint last_token;
  GString *console;       /* printed since the last reply */
  GString *last_words;    /* the latest complaints, which explain a crash */
  gboolean is_after_stop; /* and before the first reply since */
  gint64 last_heard;
  FILE *log;
};

enum
{
  RECORD,
  EXITED,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (LwMiProcess, lw_mi_process, G_TYPE_OBJECT)

LwMiReply
lw_mi_reply_copy (const LwMiReply *self)
{
  return (LwMiReply){ g_strdup (self->error),
                      self->results != NULL ? lw_mi_value_ref (self->results) : NULL,
                      g_strdup (self->console) };
}

void
lw_mi_reply_clear (LwMiReply *self)
{
  g_clear_pointer (&self->error, g_free);
  g_clear_pointer (&self->results, lw_mi_value_unref);
  g_clear_pointer (&self->console, g_free);
}

static void
write_log (LwMiProcess *self, char direction, const char *line)
{
  if (self->log != NULL)
    (void) fprintf (self->log, "%.4f %c %s\n", (double) g_get_monotonic_time () / 1e6, direction,
                    line);
}

static void
finish (Pending *pending, LwMiReply *reply)
{
  if (pending->func != NULL)
    pending->func (reply, pending->data);
  lw_mi_reply_clear (reply);
  g_free (pending);
}

static void
fail_first (LwMiProcess *self, const char *message)
{
  finish (g_queue_pop_head (&self->pending), &(LwMiReply){ .error = g_strdup (message) });
}

static int
compare_token (gconstpointer pending, gconstpointer token)
{
  return ((const Pending *) pending)->token != GPOINTER_TO_UINT (token);
}

static void
handle_result (LwMiProcess *self, LwMiRecord *record)
{
  GList *link =
      g_queue_find_custom (&self->pending, GUINT_TO_POINTER (record->token), compare_token);
  LwMiReply reply = { 0 };

  /* A second reply to one token: the debugger took back a "running". */
  if (link == NULL)
    {
      g_signal_emit (self, signals[RECORD], 0, record);
      return;
    }

  /* Replies come in order, so the earlier commands will never get theirs. */
  while (self->pending.head != link)
    fail_first (self, _ ("The debugger skipped the command."));

  if (record->damaged)
    reply.error = g_strdup (_ ("The debugger’s reply could not be read."));
  else if (g_str_equal (record->text, "error"))
    {
      const char *message = lw_mi_get_string (record->results, "msg");

      reply.error = g_strstrip (g_utf8_make_valid (message != NULL ? message : "error", -1));
    }

  reply.results = g_steal_pointer (&record->results);
  reply.console = g_strdup (self->console->str);
  g_string_truncate (self->console, 0);
  g_string_truncate (self->last_words, 0);
  self->is_after_stop = FALSE;
  finish (g_queue_pop_head (&self->pending), &reply);
}

static void
handle_line (LwMiProcess *self, const char *line)
{
  g_autoptr (LwMiRecord) record = lw_mi_record_parse (line);
  gboolean is_complaint =
      record->kind == LW_MI_NOISE || record->kind == LW_MI_LOG ||
      (record->kind == LW_MI_CONSOLE && strstr (record->text, "internal-error") != NULL);

  if (record->kind == LW_MI_PROMPT)
    return;
  write_log (self, '<', line);

  if (is_complaint && self->last_words->len < LAST_WORDS_SIZE)
    g_string_append_printf (self->last_words, "%.*s ",
                            (int) MIN (strcspn (record->text, "\n"), LAST_WORDS_SIZE),
                            record->text);
  if (record->kind == LW_MI_CONSOLE && self->pending.length > 0 &&
      self->console->len < CONSOLE_SIZE)
    g_string_append (self->console, record->text);

  if (record->kind == LW_MI_EXEC && g_str_equal (record->text, "stopped"))
    self->is_after_stop = self->pending.length == 0;
  if (record->kind == LW_MI_RESULT)
    handle_result (self, record);
  else
    g_signal_emit (self, signals[RECORD], 0, record);
}

/* Returns what read() did. */
static gssize
read_some (LwMiProcess *self)
{
  gsize old_length = self->input->len;
  gsize start = 0;
  gssize count;
  char *end;

  g_string_set_size (self->input, old_length + READ_SIZE);
  count = recv (self->socket, self->input->str + old_length, READ_SIZE, MSG_DONTWAIT);
  g_string_set_size (self->input, old_length + (gsize) MAX (count, 0));
  if (count <= 0)
    return count;

  self->last_heard = g_get_monotonic_time ();
  for (gsize from = old_length;
       (end = memchr (self->input->str + from, '\n', self->input->len - from)) != NULL;
       from = start)
    {
      *end = '\0';
      handle_line (self, g_strchomp (self->input->str + start));
      start = (gsize) (end - self->input->str) + 1;
    }
  g_string_erase (self->input, 0, (gssize) start);
  return count;
}

static gboolean
on_readable (int fd, GIOCondition condition, gpointer data)
{
  LwMiProcess *self = data;
  gssize count = read_some (self);

  if (count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR)))
    return G_SOURCE_CONTINUE;

  self->read_source = 0;
  return G_SOURCE_REMOVE;
}

static gboolean
on_writable (int fd, GIOCondition condition, gpointer data)
{
  LwMiProcess *self = data;
  gssize count = send (fd, self->output->str, self->output->len, MSG_DONTWAIT | MSG_NOSIGNAL);

  if (count >= 0)
    g_string_erase (self->output, 0, count);
  else if (errno != EAGAIN && errno != EINTR)
    g_string_truncate (self->output, 0);

  if (self->output->len > 0)
    return G_SOURCE_CONTINUE;

  self->write_source = 0;
  return G_SOURCE_REMOVE;
}

static char *
describe_end (LwMiProcess *self, int status)
{
  g_autofree char *words = g_strstrip (g_utf8_make_valid (self->last_words->str, -1));
  g_autofree char *how = WIFSIGNALED (status)
                             ? g_strdup (g_strsignal (WTERMSIG (status)))
                             : g_strdup_printf (_ ("exit status %d"), WEXITSTATUS (status));

  return *words != '\0' ? g_strdup_printf ("%s: %s", how, words) : g_steal_pointer (&how);
}

static void
on_child_exited (GObject *child, GAsyncResult *result, gpointer data)
{
  g_autoptr (LwMiProcess) self = data;
  g_autofree char *description = NULL;

  lw_child_wait_finish (self->child, result);
  while (read_some (self) > 0)
    ;
  description = describe_end (self, lw_child_get_status (self->child));

  g_clear_handle_id (&self->read_source, g_source_remove);
  g_clear_handle_id (&self->write_source, g_source_remove);
  self->has_exited = TRUE;
  while (self->pending.length > 0)
    fail_first (self, _ ("The debugger has exited."));
  g_signal_emit (self, signals[EXITED], 0, description);
}

static void
open_log (LwMiProcess *self)
{
  const char *path = g_getenv ("LANEWISE_MI_LOG");

  self->log = path != NULL ? fopen (path, "ae") : NULL;
  if (self->log != NULL)
    (void) setvbuf (self->log, NULL, _IOLBF, 0);
}

LwMiProcess *
lw_mi_process_new (LwSpawn *spawn, const char *const *argv, GError **error)
{
  g_autoptr (LwMiProcess) self = g_object_new (LW_TYPE_MI_PROCESS, NULL);

  self->socket = lw_spawn_add_socket (spawn, LW_SPAWN_STANDARD_STREAMS);
  if ((self->child = lw_spawn_start (spawn, argv, error)) == NULL)
    return NULL;

  open_log (self);
  self->last_heard = g_get_monotonic_time ();
  self->read_source = g_unix_fd_add (self->socket, G_IO_IN | G_IO_HUP, on_readable, self);
  lw_child_wait_async (self->child, NULL, on_child_exited, g_object_ref (self));
  return g_steal_pointer (&self);
}

void
lw_mi_process_send (LwMiProcess *self, const char *command, LwMiReplyFunc func, gpointer data)
{
  Pending *pending = g_new (Pending, 1);

  *pending = (Pending){ ++self->last_token, func, data };
  if (self->has_exited || strpbrk (command, "\r\n") != NULL)
    {
      const char *why = self->has_exited ? _ ("The debugger has exited.")
                                         : _ ("A command cannot contain a line break.");

      finish (pending, &(LwMiReply){ .error = g_strdup (why) });
      return;
    }

  write_log (self, '>', command);
  g_queue_push_tail (&self->pending, pending);
  g_string_append_printf (self->output, "%u%s\n", pending->token, command);
  if (self->write_source == 0)
    self->write_source = g_unix_fd_add (self->socket, G_IO_OUT | G_IO_ERR, on_writable, self);
}

guint
lw_mi_process_get_n_pending (LwMiProcess *self)
{
  return self->pending.length;
}

guint
lw_mi_process_get_n_answered (LwMiProcess *self)
{
  return self->last_token - self->pending.length;
}

gint64
lw_mi_process_get_last_heard (LwMiProcess *self)
{
  return self->last_heard;
}

gboolean
lw_mi_process_is_between_commands (LwMiProcess *self)
{
  return self->pending.length == 0 || self->is_after_stop;
}

int
lw_mi_process_get_pid (LwMiProcess *self)
{
  return lw_child_get_pid (self->child);
}

LwChild *
lw_mi_process_get_child (LwMiProcess *self)
{
  return self->child;
}

gboolean
lw_mi_process_has_exited (LwMiProcess *self)
{
  return self->has_exited;
}

void
lw_mi_process_signal (LwMiProcess *self, int signal_number)
{
  if (!self->has_exited)
    lw_child_signal (self->child, signal_number);
}

static void
lw_mi_process_finalize (GObject *object)
{
  LwMiProcess *self = LW_MI_PROCESS (object);

  g_clear_object (&self->child);
  if (self->socket >= 0)
    close (self->socket);
  if (self->log != NULL)
    (void) fclose (self->log);
  g_string_free (self->input, TRUE);
  g_string_free (self->output, TRUE);
  g_string_free (self->console, TRUE);
  g_string_free (self->last_words, TRUE);

  G_OBJECT_CLASS (lw_mi_process_parent_class)->finalize (object);
}

static void
lw_mi_process_class_init (LwMiProcessClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_mi_process_finalize;

  signals[RECORD] = g_signal_new ("record", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
  signals[EXITED] = g_signal_new ("exited", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
lw_mi_process_init (LwMiProcess *self)
{
  self->socket = -1;
  self->input = g_string_new (NULL);
  self->output = g_string_new (NULL);
  self->console = g_string_new (NULL);
  self->last_words = g_string_new (NULL);
}
