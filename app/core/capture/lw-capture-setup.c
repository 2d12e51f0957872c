#include "core/capture/lw-capture-setup.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/lw-error.h"
#include "core/base/lw-file.h"
#include "core/base/lw-text.h"
#include "core/capture/lw-monitor.h"
#include "core/capture/lw-own-program.h"

/* Global memory would take as much as the GPU has. Without it, driver 580 cuts many dumps short
 * unless the constant banks are left out too; the arguments are kept. With skip_abort, it lets the
 * call that waits for a faulty kernel succeed. */
#define DUMP_FLAGS "skip_nonrelocated_elf_images,skip_global_memory,skip_constbank_memory"
#define DUMP_FLAGS_VARIABLE "LANEWISE_DUMP_FLAGS"

/* The library's path stands in LD_PRELOAD, and unquoted in the command that mpirun gives ssh. */
#define PLAIN_PATH "^[-A-Za-z0-9_./+@=\\x80-\\xff]*$"
/* What a monitor needs of the user's environment. That of the job's processes could harm it. */
#define MONITOR_VARIABLE "^(LANG|LANGUAGE|LC_\\w+|LD_LIBRARY_PATH|G_\\w+|[A-Z]+SAN_OPTIONS)="

static char *
make_folder (const char *parent, const char *name_template)
{
  g_autofree char *path = g_build_filename (parent, name_template, NULL);

  return g_mkdir_with_parents (parent, 0700) == 0 && g_mkdtemp (path) != NULL
             ? g_steal_pointer (&path)
             : NULL;
}

static gboolean
install_library (const char *folder)
{
  g_autofree char *path = g_build_filename (folder, LW_LINK_LIBRARY, NULL);
  g_autoptr (GBytes) library = g_resources_lookup_data (
      "/org/lanewise/Lanewise/recorder/" LW_LINK_LIBRARY, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

  if (lw_text_matches (folder, PLAIN_PATH) &&
      g_file_set_contents_full (path, g_bytes_get_data (library, NULL),
                                (gssize) g_bytes_get_size (library), G_FILE_SET_CONTENTS_NONE, 0700,
                                NULL) &&
      access (path, X_OK) == 0)
    return TRUE;
  g_unlink (path);
  return FALSE;
}

/* Other nodes see the user's folder, and most often the home folder. */
static gboolean
place_library (LwCaptureSetup *self, GError **error)
{
  g_autofree char *cache = g_build_filename (g_get_user_cache_dir (), "lanewise", NULL);
  const char *const parents[] = { cache, g_get_tmp_dir (), "/tmp" };

  if (install_library (self->run))
    self->library_folder = g_strdup (self->run);
  for (guint i = 0; self->library_folder == NULL && i < G_N_ELEMENTS (parents); i++)
    {
      g_autofree char *parent = g_canonicalize_filename (parents[i], NULL);
      g_autofree char *folder = lw_text_matches (parent, PLAIN_PATH)
                                    ? make_folder (parent, "lanewise-capture-XXXXXX")
                                    : NULL;

      if (folder != NULL && install_library (folder))
        self->library_folder = g_steal_pointer (&folder);
      else if (folder != NULL)
        g_rmdir (folder);
    }
  return self->library_folder != NULL ||
         lw_fail (error, LW_ERROR_FAILED,
                  _ ("Neither it nor the temporary folder can hold a library that programs load."));
}

/* The last word, the node's folder, is still missing. */
static GStrvBuilder *
begin_monitor_command (const LwCaptureSetup *self, char **program, const char *option)
{
  GStrvBuilder *words = g_strv_builder_new ();

  g_strv_builder_addv (words, (const char **) program);
  g_strv_builder_add_many (words, option, self->run, self->library_folder, NULL);
  return words;
}

static void
add_word (GString *text, const char *word)
{
  g_string_append_len (text, word, (gssize) strlen (word) + 1);
}

/* Takes @program. */
static void
add_command (const LwCaptureSetup *self, GString *text, GStrv program)
{
  g_autoptr (GStrvBuilder) words = begin_monitor_command (self, program, LW_MONITOR_OPTION);
  g_auto (GStrv) command = g_strv_builder_end (words);

  add_word (text, "");
  for (char **word = command; *word != NULL; word++)
    add_word (text, *word);
  g_strfreev (program);
}

static gboolean
write_settings (LwCaptureSetup *self, GError **error)
{
  g_autofree char *name = g_strdup_printf ("%08x%08x", g_random_int (), g_random_int ());
  g_autofree char *temporary = g_canonicalize_filename (g_get_tmp_dir (), NULL);
  g_autofree char *path = g_build_filename (self->library_folder, LW_LINK_SETTINGS, NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  const char *flags = g_getenv (DUMP_FLAGS_VARIABLE);

  lw_link_name_folder (self->node_folder, temporary, name);
  add_word (text, name);
  add_word (text, temporary);
  add_word (text, flags != NULL ? flags : DUMP_FLAGS);
  add_word (text, self->run);
  for (char **variable = environ; *variable != NULL; variable++)
    if (lw_text_matches (*variable, MONITOR_VARIABLE) &&
        text->len + strlen (*variable) < LW_LINK_MAX_SETTINGS / 2)
      add_word (text, *variable);
  add_command (self, text, lw_own_program_dup_command ());
  add_command (self, text, lw_own_program_dup_copy_command (self->library_folder));
  return lw_state_write (path, text->str, text->len) || lw_file_fail (errno, error);
}

static void
prepend (GStrv *environment, const char *name, const char *start, char separator, const char *usual)
{
  const char *own = g_environ_getenv (*environment, name);
  const char *rest = own != NULL && *own != '\0' ? own : usual;
  g_autofree char *value = g_strjoin ((char[]){ separator, '\0' }, start, rest, NULL);

  *environment = g_environ_setenv (*environment, name, value, TRUE);
}

/* The library does the rest, in each process. Open MPI passes no variables to other nodes, and its
 * ways to ask for that rule out each other, and so the user's own. But ranks inherit from its
 * daemons. */
static GStrv
make_environment (const char *library_folder)
{
  g_autofree char *library = g_build_filename (library_folder, LW_LINK_LIBRARY, NULL);
  g_autofree char *agent = g_strconcat ("env LD_PRELOAD=", library, NULL);
  GStrv environment = g_get_environ ();

  prepend (&environment, "LD_PRELOAD", library, ':', NULL);
  prepend (&environment, "OMPI_MCA_orte_launch_agent", agent, ' ', "orted");
  prepend (&environment, "PRTE_MCA_prte_launch_agent", agent, ' ', "prted");
  return environment;
}

static gboolean
start_monitor (LwCaptureSetup *self, GError **error)
{
  g_auto (GStrv) program = lw_own_program_dup_command ();
  g_autoptr (GStrvBuilder) words = begin_monitor_command (self, program, LW_FIRST_MONITOR_OPTION);
  g_auto (GStrv) command = NULL;
  gboolean is_started;
  int ends[2];
  char byte;

  g_strv_builder_add (words, self->node_folder);
  command = g_strv_builder_end (words);
  if (socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return lw_file_fail (errno, error);
  is_started = g_spawn_async_with_fds (NULL, command, NULL,
                                       G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, NULL,
                                       NULL, &self->monitor, ends[1], -1, -1, error);
  close (ends[1]);
  self->lifeline = ends[0];
  return is_started && (read (self->lifeline, &byte, 1) == 1 ||
                        lw_fail (error, LW_ERROR_FAILED, _ ("The monitor did not start.")));
}

gboolean
lw_capture_setup_init (LwCaptureSetup *self,
                       const char *folder,
                       const LwCaptureSummary *summary,
                       LwRunState *state,
                       GError **error)
{
  g_autofree char *text = lw_capture_summary_print (summary);
  g_autofree char *summary_path = NULL;
  g_autofree char *state_path = NULL;

  self->lifeline = -1;
  if (*folder == '\0' || g_mkdir_with_parents (folder, 0700) != 0)
    return lw_file_fail (*folder == '\0' ? ENOENT : errno, error);
  self->folder = lw_file_canonicalize (folder);
  self->run = make_folder (self->folder, LW_RUN_FOLDER_PREFIX "XXXXXX");
  if (self->run == NULL)
    return lw_file_fail (errno, error);

  state->next = lw_capture_find_free (self->folder);
  summary_path = g_build_filename (self->run, LW_SUMMARY_NAME, NULL);
  state_path = lw_run_folder_dup_state_path (self->run);
  if (!lw_state_write (summary_path, text, strlen (text)) ||
      !lw_state_write (state_path, state, sizeof *state))
    return lw_file_fail (errno, error);
  if (!place_library (self, error) || !write_settings (self, error))
    return FALSE;
  self->environment = make_environment (self->library_folder);
  return start_monitor (self, error);
}

void
lw_capture_setup_serve_copy (LwCaptureSetup *self)
{
  g_autofree char *wanted = g_build_filename (self->run, LW_LINK_COPY_WANTED, NULL);
  g_autofree char *made = g_build_filename (self->run, LW_LINK_COPY_MADE, NULL);
  g_autoptr (GError) error = NULL;

  if (self->has_copy || !lw_shared_file_exists (wanted))
    return;
  self->has_copy = TRUE;
  if (!lw_own_program_copy (self->library_folder, &error))
    g_printerr (_ ("lanewise: Cannot copy Lanewise for a node that lacks it: %s\n"),
                error->message);
  lw_state_write (made, "", 0);
}

/* The monitor removes the folders, also if this process is killed. */
void
lw_capture_setup_clear (LwCaptureSetup *self)
{
  if (self->folder == NULL)
    return;
  if (self->lifeline >= 0)
    close (self->lifeline);
  if (self->monitor != 0)
    waitpid (self->monitor, NULL, 0);
  if (self->library_folder != NULL)
    lw_private_folder_remove (self->library_folder);
  if (self->run != NULL)
    lw_private_folder_remove (self->run);
  g_strfreev (self->environment);
  g_free (self->library_folder);
  g_free (self->run);
  g_free (self->folder);
}
