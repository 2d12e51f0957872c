#include "core/base/lw-machine-private.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/socket.h>
#include <unistd.h>

#include "agent/lw-agent-files.h"
#include "agent/lw-mux.h"

#define DISTANT_USEC 3000
#define MAX_THREADS 16

typedef struct
{
  LwMessage reply;
  const char *parts[LW_N_DESCRIPTIONS];
  GPtrArray *environment;
} Description;

struct _LwMachine
{
  GObject parent_instance;

  char *name;
  char *prefix; /* NULL without a name */
  LwFarFiles *files;
  GThread *thread;

  GMutex lock; /* of the rest */
  LwMux *mux;  /* NULL unless it is attached */
  LwMuxState last_state;
  GTimeSpan round_trip; /* the shortest so far */
  guint end_source;
  GArray *idle_sockets;     /* on which the agent waits for a request */
  Description *description; /* NULL until it is needed */
  GPtrArray *descriptions;  /* of every connection so far */
};

static guint lost_signal;

G_DEFINE_FINAL_TYPE (LwMachine, lw_machine, G_TYPE_OBJECT)

LwMachine *
lw_machine_new (const char *name)
{
  LwMachine *self = g_object_new (LW_TYPE_MACHINE, NULL);

  if (name == NULL)
    return self;
  self->name = lw_path_mount (name, self);
  self->prefix = g_strdup_printf ("/%s:", self->name);
  return self;
}

const char *
lw_machine_get_prefix (LwMachine *self)
{
  return self != NULL && self->prefix != NULL ? self->prefix : "";
}

const char *
lw_machine_get_name (LwMachine *self)
{
  return self != NULL ? self->name : NULL;
}

void
lw_machine_detach (LwMachine *self, int status)
{
  if (self->thread == NULL)
    return;

  lw_mux_quit (self->mux, status);
  g_thread_join (g_steal_pointer (&self->thread));
  g_mutex_lock (&self->lock);
  self->last_state = lw_mux_get_state (self->mux);
  g_clear_pointer (&self->mux, lw_mux_free);
  g_clear_handle_id (&self->end_source, g_source_remove);
  g_array_set_size (self->idle_sockets, 0);
  g_mutex_unlock (&self->lock);
  g_object_unref (self);
}

static gboolean
on_ended (gpointer data)
{
  g_autoptr (LwMachine) self = g_object_ref (data);

  lw_machine_detach (self, EXIT_FAILURE);
  g_signal_emit (self, lost_signal, 0, lw_machine_explain_loss (self));
  return G_SOURCE_REMOVE;
}

/* On a thread of its own, the heartbeats go on while the main loop is busy. */
static gpointer
run (gpointer data)
{
  LwMachine *self = data;
  sigset_t mask;

  sigemptyset (&mask);
  sigaddset (&mask, SIGPIPE);
  pthread_sigmask (SIG_BLOCK, &mask, NULL);
  lw_mux_run (self->mux, -1);

  g_mutex_lock (&self->lock);
  self->end_source = g_idle_add_full (G_PRIORITY_HIGH, on_ended, self, NULL);
  g_mutex_unlock (&self->lock);
  return NULL;
}

void
lw_machine_attach (LwMachine *self, int input, int output)
{
  lw_machine_detach (g_object_ref (self), EXIT_FAILURE);
  g_mutex_lock (&self->lock);
  self->mux = lw_mux_new (input, output, NULL);
  self->description = NULL;
  self->round_trip = G_MAXINT64;
  g_mutex_unlock (&self->lock);
  lw_far_files_forget (self->files, NULL);
  self->thread = g_thread_new ("machine", run, self);
}

static LwMuxState
get_state (LwMachine *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->mux != NULL ? lw_mux_get_state (self->mux) : self->last_state;
}

gboolean
lw_machine_is_connected (LwMachine *self)
{
  return self == NULL || get_state (self) == LW_MUX_RUNNING;
}

const char *
lw_machine_explain_loss (LwMachine *self)
{
  switch (get_state (self))
    {
    case LW_MUX_SILENT:
      return _ ("The other side has stopped answering.");
    case LW_MUX_GARBLED:
      return _ ("Something else has written to it.");
    default:
      return _ ("It has been closed.");
    }
}

gboolean
lw_machine_is_distant (LwMachine *self)
{
  g_autoptr (GMutexLocker) locker = self != NULL ? g_mutex_locker_new (&self->lock) : NULL;

  return self != NULL && self->round_trip >= DISTANT_USEC;
}

void
lw_machine_open_channels (LwMachine *self, const char *kinds, const int *fds)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (self->mux != NULL)
    lw_mux_open (self->mux, kinds, fds);
  else
    for (gsize i = 0; i < strlen (kinds); i++)
      close (fds[i]);
}

static int
open_socket (LwMachine *self)
{
  int ends[2];

  if (socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return -1;
  lw_machine_open_channels (self, (const char[]){ LW_CHANNEL_SOCKET, '\0' }, &ends[1]);
  return ends[0];
}

static int
take_socket (LwMachine *self)
{
  int socket = -1;

  g_mutex_lock (&self->lock);
  if (self->idle_sockets->len > 0)
    socket = g_array_index (self->idle_sockets, int, --self->idle_sockets->len);
  g_mutex_unlock (&self->lock);
  return socket >= 0 ? socket : open_socket (self);
}

static void
exchange (LwMachine *self, const LwMessage *request, LwMessage *reply)
{
  gint64 start = g_get_monotonic_time ();
  int socket = take_socket (self);
  gboolean is_answered = lw_message_send (request, socket) && lw_message_receive (reply, socket);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (!is_answered)
    reply->kind = ENOTCONN;
  else
    self->round_trip = MIN (self->round_trip, g_get_monotonic_time () - start);
  if (is_answered && self->mux != NULL)
    g_array_append_val (self->idle_sockets, socket);
  else if (socket >= 0)
    close (socket);
}

gboolean
lw_machine_ask (LwMachine *self, const LwMessage *request, LwMessage *reply)
{
  LwMessage unwanted = { 0 };
  int number;

  if (reply == NULL)
    reply = &unwanted;
  if (self == NULL)
    lw_agent_answer (request, reply);
  else
    exchange (self, request, reply);
  number = (int) reply->kind;
  lw_message_clear (&unwanted);
  errno = number;
  return number == 0;
}

gboolean
lw_machine_ask_about (const char *path, const LwMessage *request, LwMessage *reply)
{
  g_autoptr (LwMachine) machine = lw_path_dup_machine (path);
  g_auto (LwMessage) whole = *request;

  whole.data = (LwBuffer){ 0 };
  lw_buffer_append_string (&whole.data, lw_path_get_native (path));
  lw_buffer_append (&whole.data, request->data.data, request->data.size);
  return lw_machine_ask (machine, &whole, reply);
}

void
lw_machine_tell (LwMachine *self, const LwMessage *request)
{
  int socket = open_socket (self);

  if (socket < 0)
    return;
  lw_message_send (request, socket);
  close (socket);
}

void
lw_machine_for_each (LwMachine *self, const GPtrArray *items, GFunc func, gpointer data)
{
  GThreadPool *pool =
      self != NULL ? g_thread_pool_new (func, data, MAX_THREADS, FALSE, NULL) : NULL;

  for (guint i = 0; i < items->len; i++)
    if (pool != NULL)
      g_thread_pool_push (pool, items->pdata[i], NULL);
    else
      func (items->pdata[i], data);
  if (pool != NULL)
    g_thread_pool_free (pool, FALSE, TRUE);
}

gboolean
lw_machine_kill (LwMachine *self, int pid, int signal_number)
{
  return lw_machine_ask (self, &(LwMessage){ LW_REQUEST_KILL, { pid, signal_number } }, NULL);
}

static void
description_free (gpointer data)
{
  Description *self = data;

  g_ptr_array_unref (self->environment);
  lw_message_clear (&self->reply);
  g_free (self);
}

static Description *
fetch_description (LwMachine *self)
{
  Description *description = g_new0 (Description, 1);
  const LwBuffer *strings = &description->reply.data;
  guint count = 0;

  description->environment = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  lw_machine_ask (self, &(LwMessage){ LW_REQUEST_DESCRIBE }, &description->reply);
  for (const char *string = NULL; (string = lw_buffer_next_string (strings, string)) != NULL;)
    if (count < LW_N_DESCRIPTIONS)
      description->parts[count++] = string;
    else
      g_ptr_array_add (description->environment, (gpointer) string);
  while (count < LW_N_DESCRIPTIONS)
    description->parts[count++] = "/";
  return description;
}

/* Without a connection it is the last one's, or else an empty one. */
static const Description *
describe (LwMachine *self)
{
  Description *description = g_atomic_pointer_get (&self->description);

  if (description != NULL)
    return description;
  description = fetch_description (self);
  g_mutex_lock (&self->lock);
  g_ptr_array_add (self->descriptions, description);
  g_atomic_pointer_set (&self->description, description);
  g_mutex_unlock (&self->lock);
  return description;
}

const char *
lw_machine_getenv (LwMachine *self, const char *name)
{
  return self != NULL ? g_environ_getenv ((GStrv) describe (self)->environment->pdata, name)
                      : g_getenv (name);
}

GStrv
lw_machine_dup_environment (LwMachine *self)
{
  return self != NULL ? g_strdupv ((GStrv) describe (self)->environment->pdata) : g_get_environ ();
}

const char *
lw_machine_get_host_name (LwMachine *self)
{
  return self != NULL ? describe (self)->parts[LW_DESCRIPTION_HOST_NAME] : g_get_host_name ();
}

const char *
lw_machine_get_tmp_dir (LwMachine *self)
{
  const char *folder = self != NULL ? lw_machine_getenv (self, "TMPDIR") : g_get_tmp_dir ();

  return folder != NULL && *folder != '\0' ? folder : "/tmp";
}

uid_t
lw_machine_get_user (LwMachine *self)
{
  return self != NULL ? (uid_t) describe (self)->reply.numbers[0] : geteuid ();
}

guint64
lw_machine_get_memory (LwMachine *self)
{
  return self != NULL ? (guint64) describe (self)->reply.numbers[1]
                      : (guint64) sysconf (_SC_PHYS_PAGES) * (guint64) sysconf (_SC_PAGESIZE);
}

GStrv
lw_machine_dup_agent_command (LwMachine *self)
{
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  g_autofree char *running = lw_machine_dup_proc_path (NULL, getpid (), "exe");
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const char *program = (const char *) getauxval (AT_EXECFN);

  g_strv_builder_add (words, self != NULL ? describe (self)->parts[LW_DESCRIPTION_AGENT] : running);
  /* In the archive that is the dynamic loader, which was given the program's absolute path. */
  if (self == NULL && getauxval (AT_BASE) == 0)
    g_strv_builder_add (words, program);
  return g_strv_builder_end (words);
}

const char *
lw_machine_get_scratch (LwMachine *self)
{
  return describe (self)->parts[LW_DESCRIPTION_SCRATCH];
}

char *
lw_machine_dup_current_dir (LwMachine *self)
{
  return self != NULL ? lw_machine_dup_path (self, describe (self)->parts[LW_DESCRIPTION_FOLDER])
                      : g_get_current_dir ();
}

char *
lw_machine_dup_home_dir (LwMachine *self)
{
  const char *home = self != NULL ? lw_machine_getenv (self, "HOME") : g_get_home_dir ();

  return lw_machine_dup_path (self, home != NULL && *home == '/' ? home : "/");
}

char *
lw_machine_dup_cache_dir (LwMachine *self)
{
  const char *named =
      self != NULL ? lw_machine_getenv (self, "XDG_CACHE_HOME") : g_get_user_cache_dir ();
  g_autofree char *home = lw_machine_dup_home_dir (self);

  return self == NULL || (named != NULL && *named == '/') ? lw_machine_dup_path (self, named)
                                                          : g_build_filename (home, ".cache", NULL);
}

LwFarFiles *
lw_machine_get_files (LwMachine *self)
{
  return self->files;
}

static void
lw_machine_finalize (GObject *object)
{
  LwMachine *self = LW_MACHINE (object);

  if (self->name != NULL)
    lw_path_unmount (self->name);
  lw_far_files_free (self->files);
  g_ptr_array_unref (self->descriptions);
  g_array_unref (self->idle_sockets);
  g_mutex_clear (&self->lock);
  g_free (self->prefix);
  g_free (self->name);

  G_OBJECT_CLASS (lw_machine_parent_class)->finalize (object);
}

static void
lw_machine_class_init (LwMachineClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_machine_finalize;

  lost_signal = g_signal_new ("lost", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                              NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
close_socket (gpointer data)
{
  close (*(int *) data);
}

static void
lw_machine_init (LwMachine *self)
{
  g_mutex_init (&self->lock);
  self->files = lw_far_files_new (self);
  self->last_state = LW_MUX_CLOSED;
  self->idle_sockets = g_array_new (FALSE, FALSE, sizeof (int));
  g_array_set_clear_func (self->idle_sockets, close_socket);
  self->descriptions = g_ptr_array_new_with_free_func (description_free);
}
