#include "core/base/lw-spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "agent/lw-mux.h"
#include "core/base/lw-error.h"
#include "core/base/lw-far-terminal.h"
#include "core/base/lw-file-access.h"
#include "core/base/lw-machine-private.h"

typedef struct
{
  LwSpawnOpcode opcode;
  int as;
  char *operand; /* NULL for the terminal */
  guint channel;
} Descriptor;

typedef struct
{
  const char *variable;
  const char *separators;
  gboolean has_names; /* an entry without a slash is looked up on another path */
} SearchPath;

/* Where the shell, the dynamic linker, libc and the debugger's interpreters find code. An empty or
 * relative entry means the working folder. */
static const SearchPath search_paths[] = {
  { "PATH", ":" },
  { "BASH_ENV", "" },
  { "LD_LIBRARY_PATH", ":;" },
  { "LD_PRELOAD", ": ", TRUE },
  { "LD_AUDIT", ":", TRUE },
  { "GCONV_PATH", ":" },
  { "PYTHONPATH", ":" },
  { "PYTHONHOME", ":" },
  { "PYTHONUSERBASE", "" },
  { "PYTHONPYCACHEPREFIX", "" },
  { "GUILE_LOAD_PATH", ":" },
  { "GUILE_LOAD_COMPILED_PATH", ":" },
};

static gboolean
is_program (const char *path)
{
  return lw_file_test (path, G_FILE_TEST_IS_EXECUTABLE) && !lw_file_test (path, G_FILE_TEST_IS_DIR);
}

char *
lw_spawn_find_program_on (LwMachine *machine, const char *name)
{
  const char *path = lw_machine_getenv (machine, "PATH");
  g_auto (GStrv) folders = g_strsplit (path != NULL ? path : "/bin:/usr/bin", ":", -1);
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_free);

  if (strchr (name, '/') != NULL)
    g_ptr_array_add (files, lw_machine_resolve_path (machine, name));
  for (guint i = 0; strchr (name, '/') == NULL && folders[i] != NULL; i++)
    if (g_path_is_absolute (folders[i]))
      {
        g_autofree char *file = g_canonicalize_filename (name, folders[i]);

        g_ptr_array_add (files, lw_machine_dup_path (machine, file));
      }

  lw_file_prefetch (files);
  for (guint i = 0; i < files->len; i++)
    if (is_program (files->pdata[i]))
      return g_ptr_array_steal_index (files, i);
  return NULL;
}

char *
lw_spawn_find_program (const char *name)
{
  return lw_spawn_find_program_on (NULL, name);
}

const char *
lw_spawn_getenv (LwSpawn *self, const char *name)
{
  return g_environ_getenv (self->environment, name);
}

void
lw_spawn_setenv (LwSpawn *self, const char *name, const char *value)
{
  self->environment = value != NULL ? g_environ_setenv (self->environment, name, value, TRUE)
                                    : g_environ_unsetenv (self->environment, name);
}

static void
drop_relative_entries (LwSpawn *self, const SearchPath *path)
{
  const char *value = lw_spawn_getenv (self, path->variable);
  g_auto (GStrv) entries = g_strsplit_set (value != NULL ? value : "", path->separators, -1);
  g_autoptr (GString) kept = g_string_new (NULL);

  for (char **entry = entries; *entry != NULL; entry++)
    if (g_path_is_absolute (*entry) ||
        (path->has_names && **entry != '\0' && strchr (*entry, '/') == NULL))
      g_string_append_printf (kept, "%s%s", kept->len > 0 ? ":" : "", *entry);
  lw_spawn_setenv (self, path->variable, kept->len > 0 ? kept->str : NULL);
}

static void
descriptor_clear (gpointer data)
{
  g_free (((Descriptor *) data)->operand);
}

LwSpawn *
lw_spawn_new (LwMachine *machine)
{
  LwSpawn *self = g_new0 (LwSpawn, 1);

  g_set_object (&self->machine, machine);
  self->environment = lw_machine_dup_environment (machine);
  self->folder = g_strdup ("/");
  self->descriptors = g_array_new (FALSE, FALSE, sizeof (Descriptor));
  g_array_set_clear_func (self->descriptors, descriptor_clear);
  self->channels = g_array_new (FALSE, FALSE, sizeof (int));
  self->channel_kinds = g_string_new (NULL);
  for (guint i = 0; i < G_N_ELEMENTS (search_paths); i++)
    drop_relative_entries (self, &search_paths[i]);
  return self;
}

/* As the leader of the terminal's session it gets Ctrl+C, and takes the program along if it dies.
 */
LwSpawn *
lw_spawn_new_on_terminal (LwMachine *machine, const char *terminal)
{
  LwSpawn *self = lw_spawn_new (machine);

  self->terminal = g_strdup (terminal);
  self->options = LW_SPAWN_OWN_SESSION | LW_SPAWN_TAKES_TERMINAL;
  self->orphan_signal = SIGKILL;
  for (int stream = STDIN_FILENO; terminal != NULL && stream <= STDERR_FILENO; stream++)
    g_array_append_val (self->descriptors, ((Descriptor){ LW_SPAWN_DEVICE, stream }));
  return self;
}

static void
close_channels (LwSpawn *self)
{
  for (guint i = 0; i < self->channels->len; i++)
    close (g_array_index (self->channels, int, i));
  g_array_set_size (self->channels, 0);
}

void
lw_spawn_free (LwSpawn *self)
{
  close_channels (self);
  g_array_unref (self->channels);
  g_string_free (self->channel_kinds, TRUE);
  g_array_unref (self->descriptors);
  g_clear_object (&self->machine);
  g_strfreev (self->environment);
  g_free (self->folder);
  g_free (self->terminal);
  g_free (self->leftovers);
  g_free (self);
}

/* The child gets it as the descriptors from @first to @last. */
static int
add_channel (LwSpawn *self, LwChannelKind kind, int first, int last)
{
  int ends[2];

  errno = EMFILE;
  if (self->channels->len + 1 >= LW_MUX_MAX_CHANNELS_AT_ONCE ||
      (kind == LW_CHANNEL_PIPE ? pipe2 (ends, O_CLOEXEC)
                               : socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)) != 0)
    {
      self->failure = errno;
      return -1;
    }
  for (int as = first; as <= last; as++)
    g_array_append_val (self->descriptors,
                        ((Descriptor){ LW_SPAWN_CHANNEL, as, .channel = self->channels->len }));
  g_array_append_val (self->channels, ends[1]);
  g_string_append_c (self->channel_kinds, kind);
  return ends[0];
}

int
lw_spawn_add_socket (LwSpawn *self, int as)
{
  return as == LW_SPAWN_STANDARD_STREAMS
             ? add_channel (self, LW_CHANNEL_SOCKET, STDIN_FILENO, STDERR_FILENO)
             : add_channel (self, LW_CHANNEL_SOCKET, as, as);
}

int
lw_spawn_add_pipe (LwSpawn *self, gboolean with_errors)
{
  return add_channel (self, LW_CHANNEL_PIPE, STDOUT_FILENO,
                      with_errors ? STDERR_FILENO : STDOUT_FILENO);
}

void
lw_spawn_add_file (LwSpawn *self, int as, const char *path)
{
  g_array_append_val (
      self->descriptors,
      ((Descriptor){ LW_SPAWN_FILE, as, lw_machine_dup_native_text (self->machine, path) }));
}

void
lw_spawn_add_stream (LwSpawn *self, int as, int pid, int fd)
{
  g_array_append_val (self->descriptors,
                      ((Descriptor){ LW_SPAWN_STREAM, as, g_strdup_printf ("%d %d", fd, pid) }));
}

static void
add_missing_streams (LwSpawn *self)
{
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
    {
      gboolean is_given = FALSE;

      for (guint i = 0; i < self->descriptors->len; i++)
        is_given |= g_array_index (self->descriptors, Descriptor, i).as == stream;
      if (!is_given)
        g_array_append_val (self->descriptors,
                            ((Descriptor){ LW_SPAWN_DEVICE, stream, g_strdup ("/dev/null") }));
    }
}

static GSubprocessLauncher *
new_launcher (LwSpawn *self, GSubprocessFlags flags)
{
  GSubprocessLauncher *launcher = g_subprocess_launcher_new (flags);

  g_subprocess_launcher_set_cwd (launcher, self->folder);
  g_subprocess_launcher_set_environ (launcher, self->environment);
  return launcher;
}

GSubprocessLauncher *
lw_spawn_new_launcher (GSubprocessFlags flags)
{
  g_autoptr (LwSpawn) self = lw_spawn_new (NULL);

  return new_launcher (self, flags);
}

static LwChild *
fail (const char *program, int number, GError **error)
{
  lw_fail (error, LW_ERROR_FAILED, _ ("Cannot start “%s”: %s."), program, g_strerror (number));
  return NULL;
}

static void
set_up_child (gpointer data)
{
  const LwSpawn *self = data;

  lw_agent_set_up_child (self->options, self->orphan_signal);
}

static LwChild *
start_here (LwSpawn *self, const char *const *argv, GError **error)
{
  static void (*const take_stream[]) (GSubprocessLauncher *, int) = {
    g_subprocess_launcher_take_stdin_fd,
    g_subprocess_launcher_take_stdout_fd,
    g_subprocess_launcher_take_stderr_fd,
  };
  g_autoptr (GSubprocessLauncher) launcher = new_launcher (self, G_SUBPROCESS_FLAGS_NONE);
  GSubprocess *process;

  for (guint i = 0; i < self->descriptors->len; i++)
    {
      const Descriptor *each = &g_array_index (self->descriptors, Descriptor, i);
      int fd = each->opcode == LW_SPAWN_CHANNEL
                   ? fcntl (g_array_index (self->channels, int, each->channel), F_DUPFD_CLOEXEC, 0)
                   : lw_agent_open_descriptor (
                         each->opcode, each->operand != NULL ? each->operand : self->terminal);

      if (fd < 0)
        return fail (argv[0], errno, error);
      if (each->as <= STDERR_FILENO)
        take_stream[each->as](launcher, fd);
      else
        g_subprocess_launcher_take_fd (launcher, fd, each->as);
    }

  g_subprocess_launcher_set_child_setup (launcher, set_up_child, self, NULL);
  process = g_subprocess_launcher_spawnv (launcher, argv, error);
  close_channels (self);
  return process != NULL ? lw_child_new_local (process, self->terminal) : NULL;
}

static void
add_instruction (LwSpawn *self, LwMessage *request, LwSpawnOpcode opcode, const char *operand)
{
  g_autofree char *native = lw_machine_dup_native_text (self->machine, operand);

  lw_buffer_append (&request->data, &(char){ (char) opcode }, 1);
  lw_buffer_append_string (&request->data, native);
}

static void
write_request (LwSpawn *self, const char *const *argv, const char *terminal, LwMessage *request)
{
  for (; *argv != NULL; argv++)
    add_instruction (self, request, LW_SPAWN_ARGUMENT, *argv);
  for (char **variable = self->environment; *variable != NULL; variable++)
    add_instruction (self, request, LW_SPAWN_VARIABLE, *variable);
  add_instruction (self, request, LW_SPAWN_FOLDER, self->folder);
  if (self->leftovers != NULL)
    add_instruction (self, request, LW_SPAWN_LEFTOVERS, self->leftovers);

  for (guint i = 0; i < self->descriptors->len; i++)
    {
      const Descriptor *each = &g_array_index (self->descriptors, Descriptor, i);
      g_autofree char *operand =
          each->opcode == LW_SPAWN_CHANNEL
              ? g_strdup_printf ("%d %u", each->as, each->channel + 1)
              : g_strdup_printf ("%d %s", each->as,
                                 each->operand != NULL ? each->operand : terminal);

      add_instruction (self, request, each->opcode, operand);
    }
}

/* There, nothing outlives its LwChild. */
static LwChild *
start_far (LwSpawn *self, const char *const *argv, GError **error)
{
  g_auto (LwMessage) message = {
    LW_REQUEST_SPAWN, { self->options, self->orphan_signal != 0 ? self->orphan_signal : SIGKILL }
  };
  g_autoptr (LwFarTerminal) link = NULL;
  int ends[2];

  if ((self->terminal != NULL &&
       (link = lw_far_terminal_open (self->machine, self->terminal)) == NULL) ||
      socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return fail (argv[0], errno, error);

  write_request (self, argv, link != NULL ? lw_far_terminal_get_device (link) : NULL, &message);
  g_array_prepend_val (self->channels, ends[1]);
  g_string_prepend_c (self->channel_kinds, LW_CHANNEL_SOCKET);
  lw_machine_open_channels (self->machine, self->channel_kinds->str, (int *) self->channels->data);
  g_array_set_size (self->channels, 0);

  if (!lw_message_send (&message, ends[0]) || !lw_message_receive (&message, ends[0]))
    message.kind = ENOTCONN;
  if (message.kind == 0)
    return lw_child_new_far (self->machine, (int) message.numbers[0], ends[0],
                             g_steal_pointer (&link));
  close (ends[0]);
  return fail (argv[0], (int) message.kind, error);
}

LwChild *
lw_spawn_start (LwSpawn *self, const char *const *argv, GError **error)
{
  if (self->failure != 0)
    return fail (argv[0], self->failure, error);
  add_missing_streams (self);
  return self->machine != NULL ? start_far (self, argv, error) : start_here (self, argv, error);
}
