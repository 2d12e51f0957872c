#include "core/base/lw-spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "core/base/lw-error.h"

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

char *
lw_spawn_find_program (const char *name)
{
  const char *path = g_getenv ("PATH");
  g_auto (GStrv) folders = g_strsplit (path != NULL ? path : "/bin:/usr/bin", ":", -1);

  if (strchr (name, '/') != NULL)
    {
      g_autofree char *file = g_canonicalize_filename (name, NULL);

      return g_find_program_in_path (file);
    }

  for (guint i = 0; folders[i] != NULL; i++)
    if (g_path_is_absolute (folders[i]))
      {
        g_autofree char *file = g_canonicalize_filename (name, folders[i]);
        char *found = g_find_program_in_path (file);

        if (found != NULL)
          return found;
      }
  return NULL;
}

static void
drop_relative_entries (GSubprocessLauncher *launcher, const SearchPath *path, const char *value)
{
  g_auto (GStrv) entries = g_strsplit_set (value, path->separators, -1);
  g_autoptr (GString) kept = g_string_new (NULL);

  for (char **entry = entries; *entry != NULL; entry++)
    if (g_path_is_absolute (*entry) ||
        (path->has_names && **entry != '\0' && strchr (*entry, '/') == NULL))
      g_string_append_printf (kept, "%s%s", kept->len > 0 ? ":" : "", *entry);

  if (kept->len > 0)
    g_subprocess_launcher_setenv (launcher, path->variable, kept->str, TRUE);
  else
    g_subprocess_launcher_unsetenv (launcher, path->variable);
}

GSubprocessLauncher *
lw_spawn_new_launcher (GSubprocessFlags flags)
{
  GSubprocessLauncher *launcher = g_subprocess_launcher_new (flags);

  g_subprocess_launcher_set_cwd (launcher, "/");
  for (guint i = 0; i < G_N_ELEMENTS (search_paths); i++)
    {
      const char *value = g_getenv (search_paths[i].variable);

      if (value != NULL)
        drop_relative_entries (launcher, &search_paths[i], value);
    }
  return launcher;
}

/* As the leader of the terminal's session it gets Ctrl+C, and takes the program along if it dies.
 */
static void
set_up_child (gpointer data)
{
  setsid ();
  ioctl (STDIN_FILENO, TIOCSCTTY, 0);
  prctl (PR_SET_PDEATHSIG, SIGKILL);
  (void) signal (SIGPIPE, SIG_DFL);
}

GSubprocessLauncher *
lw_spawn_new_on_terminal (const char *terminal, GError **error)
{
  const char *device = terminal != NULL ? terminal : "/dev/null";
  int fd = open (device, O_RDWR | O_NOCTTY | O_CLOEXEC);
  GSubprocessLauncher *launcher;

  if (fd < 0)
    {
      lw_fail (error, LW_ERROR_FAILED, _ ("Cannot open “%s”: %s."), device, g_strerror (errno));
      return NULL;
    }

  launcher = lw_spawn_new_launcher (G_SUBPROCESS_FLAGS_STDERR_MERGE);
  g_subprocess_launcher_take_stdin_fd (launcher, fcntl (fd, F_DUPFD_CLOEXEC, 0));
  g_subprocess_launcher_take_stdout_fd (launcher, fd);
  g_subprocess_launcher_set_child_setup (launcher, set_up_child, NULL, NULL);
  return launcher;
}

void
lw_spawn_signal_group (GSubprocess *leader, int number)
{
  g_autofree char *pid = g_strdup (g_subprocess_get_identifier (leader));

  if (pid != NULL)
    kill (-(pid_t) g_ascii_strtoll (pid, NULL, 10), number);
}
