#include "core/system/lw-target.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <string.h>
#include <unistd.h>

#include "core/base/lw-error.h"
#include "core/base/lw-file-access.h"
#include "core/base/lw-text.h"
#include "core/system/lw-core-file.h"
#include "core/system/lw-elf.h"
#include "core/system/lw-process.h"
#include "core/system/lw-python.h"

LwTarget *
lw_target_new (LwTargetKind kind, const char *path)
{
  LwTarget *self = g_new0 (LwTarget, 1);

  self->kind = kind;
  /* A bare name that is not here is looked up as a shell would. */
  if (kind == LW_TARGET_PROGRAM && strchr (path, '/') == NULL &&
      !lw_file_test (path, G_FILE_TEST_EXISTS))
    self->path = g_find_program_in_path (path);
  if (self->path == NULL)
    self->path = g_canonicalize_filename (path, NULL);
  self->machine = lw_path_dup_machine (self->path);
  return self;
}

LwTarget *
lw_target_new_for_file (const char *path)
{
  LwElfInfo elf = { 0 };
  gboolean is_dump = g_str_has_suffix (path, ".nvcudmp") ||
                     g_str_has_suffix (path, ".nvcudmp.xz") ||
                     (lw_elf_inspect (path, &elf, NULL) && elf.is_core);

  return lw_target_new (is_dump ? LW_TARGET_DUMP : LW_TARGET_PROGRAM, path);
}

static void
add_companion (LwTarget *self, const char *path)
{
  g_autoptr (LwTarget) other = lw_target_new_for_file (path);

  if (other->kind != LW_TARGET_DUMP)
    lw_text_set (&self->core_program, path);
  else if (lw_is_host_core (path))
    lw_text_set (&self->core, path);
  else if (g_strcmp0 (self->path, self->core) == 0)
    lw_text_set (&self->path, path);
}

void
lw_target_complete_dump (LwTarget *self, char **paths, const char *folder)
{
  g_auto (LwCoreFile) core = { 0 };
  g_autofree char *partner = NULL;

  if (lw_is_host_core (self->path))
    self->core = g_strdup (self->path);
  for (char **word = paths; word != NULL && *word != NULL; word++)
    {
      g_autofree char *path = folder != NULL ? lw_path_resolve (*word, folder)
                                             : lw_machine_resolve_path (self->machine, *word);

      add_companion (self, path);
    }
  if ((self->core == NULL || g_str_equal (self->core, self->path)) &&
      (partner = lw_core_file_find_partner (self->path)) != NULL)
    add_companion (self, partner);

  if (self->core == NULL || self->core_program != NULL)
    return;
  lw_core_file_read (&core, self->core);
  self->core_program = lw_core_file_find_program (&core, self->core);
}

LwTarget *
lw_target_new_for_process (LwMachine *machine, int pid)
{
  g_autofree char *link = lw_machine_dup_proc_path (machine, pid, "exe");
  g_autofree char *program = lw_file_read_link (link);
  LwTarget *self = lw_target_new (LW_TARGET_PROCESS, program != NULL ? program : link);

  self->pid = pid;
  return self;
}

LwTarget *
lw_target_new_remote (const char *address, const char *program)
{
  LwTarget *self = g_new0 (LwTarget, 1);

  self->kind = LW_TARGET_REMOTE;
  self->path = program != NULL ? g_canonicalize_filename (program, NULL) : g_strdup (address);
  self->address = g_strdup (address);
  self->machine = lw_path_dup_machine (program);
  return self;
}

LwTarget *
lw_target_copy (const LwTarget *self)
{
  LwTarget *copy = g_memdup2 (self, sizeof *self);

  copy->path = g_strdup (self->path);
  copy->arguments = g_strdupv (self->arguments);
  copy->folder = g_strdup (self->folder);
  copy->environment = g_strdupv (self->environment);
  copy->input = g_strdup (self->input);
  copy->machine = self->machine != NULL ? g_object_ref (self->machine) : NULL;
  copy->ranks = g_strdup (self->ranks);
  copy->interpreter = g_strdupv (self->interpreter);
  copy->launcher = g_strdup (self->launcher);
  copy->debugger = g_strdup (self->debugger);
  copy->debugger_arguments = g_strdupv (self->debugger_arguments);
  copy->debugger_commands = g_strdupv (self->debugger_commands);
  copy->core = g_strdup (self->core);
  copy->core_program = g_strdup (self->core_program);
  copy->address = g_strdup (self->address);
  copy->server_command = g_strdup (self->server_command);
  copy->introduction = g_strdup (self->introduction);
  copy->caveat = g_strdup (self->caveat);
  return copy;
}

void
lw_target_free (LwTarget *self)
{
  g_free (self->path);
  g_strfreev (self->arguments);
  g_free (self->folder);
  g_strfreev (self->environment);
  g_free (self->input);
  g_clear_object (&self->machine);
  g_free (self->ranks);
  g_strfreev (self->interpreter);
  g_free (self->launcher);
  g_free (self->debugger);
  g_strfreev (self->debugger_arguments);
  g_strfreev (self->debugger_commands);
  g_free (self->core);
  g_free (self->core_program);
  g_free (self->address);
  g_free (self->server_command);
  g_free (self->introduction);
  g_free (self->caveat);
  g_free (self);
}

char *
lw_target_dup_name (const LwTarget *self)
{
  return g_filename_display_basename (self->path);
}

char *
lw_target_dup_program (const LwTarget *self)
{
  if (self->kind == LW_TARGET_PROCESS)
    return lw_machine_dup_proc_path (self->machine, self->pid, "exe");
  if (g_strcmp0 (self->path, self->core) == 0 && self->core_program != NULL)
    return g_strdup (self->core_program);
  if (self->interpreter != NULL)
    return lw_path_dup_beside (self->path, self->interpreter[0]);
  if (self->kind == LW_TARGET_PROGRAM && lw_python_is_script (self->path))
    return lw_python_find_interpreter (self->path, NULL);
  return g_strcmp0 (self->path, self->address) != 0 ? g_strdup (self->path) : NULL;
}

gboolean
lw_target_is_wrapper (const LwTarget *self)
{
  g_autofree char *start = self->kind == LW_TARGET_PROGRAM && !lw_python_is_script (self->path)
                               ? lw_file_read_start (self->path, strlen ("#!"))
                               : NULL;

  return g_strcmp0 (start, "#!") == 0;
}

gboolean
lw_target_has_host (const LwTarget *self)
{
  return self != NULL && (self->kind != LW_TARGET_DUMP || self->core != NULL);
}

char *
lw_target_dup_folder (const LwTarget *self)
{
  if (self->kind == LW_TARGET_PROCESS)
    return lw_machine_dup_proc_path (self->machine, self->pid, "cwd");
  return self->folder != NULL ? g_strdup (self->folder)
                              : lw_machine_dup_current_dir (self->machine);
}

static GStrv
list_removed (LwMachine *machine, GStrv environment)
{
  g_autoptr (GStrvBuilder) removed = g_strv_builder_new ();
  g_auto (GStrv) names = lw_machine_dup_environment (machine);

  for (char **name = names; *name != NULL; name++)
    if (g_environ_getenv (environment, g_strdelimit (*name, "=", '\0')) == NULL)
      g_strv_builder_add (removed, *name);
  return g_strv_builder_end (removed);
}

/* The strings of a file such as /proc/PID/cmdline. */
static GStrv
read_strings (LwMachine *machine, int pid, const char *name)
{
  g_autofree char *path = lw_machine_dup_proc_path (machine, pid, name);
  g_autoptr (GStrvBuilder) strings = g_strv_builder_new ();
  g_autofree char *data = NULL;
  gsize size = 0;

  lw_file_read (path, &data, &size, NULL);
  for (gsize at = 0; at < size; at += strlen (data + at) + 1)
    g_strv_builder_add (strings, data + at);
  return g_strv_builder_end (strings);
}

static void
copy_exec (const LwTarget *self, LwExec *exec)
{
  exec->program = g_strdup (self->path);
  exec->folder = lw_target_dup_folder (self);
  exec->argv = read_strings (self->machine, self->stand_in, "cmdline");
  exec->environment = read_strings (self->machine, self->stand_in, "environ");
  exec->removed = list_removed (self->machine, exec->environment);
}

void
lw_target_make_exec (const LwTarget *self, LwExec *exec)
{
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  g_autofree char *interpreter = NULL;

  if (self->stand_in != 0)
    {
      copy_exec (self, exec);
      return;
    }

  exec->folder = lw_target_dup_folder (self);
  if (self->interpreter != NULL)
    {
      exec->program = lw_target_dup_program (self);
      g_strv_builder_addv (words, (const char **) self->interpreter);
    }
  else if (lw_python_is_script (self->path))
    interpreter = lw_python_find_interpreter (self->path, exec->folder);
  if (interpreter != NULL)
    g_strv_builder_add (words, interpreter);
  g_strv_builder_add (words, self->path);
  if (self->arguments != NULL)
    g_strv_builder_addv (words, (const char **) self->arguments);
  exec->argv = g_strv_builder_end (words);

  exec->environment =
      g_environ_setenv (lw_machine_dup_environment (self->machine), "TERM", LW_TARGET_TERM, TRUE);
  if (lw_python_is_target (self))
    exec->environment = lw_python_keep_sources (self->machine, exec->environment);
  for (char **variable = self->environment; variable != NULL && *variable != NULL; variable++)
    {
      g_auto (GStrv) parts = g_strsplit (*variable, "=", 2);

      exec->environment = parts[1] != NULL
                              ? g_environ_setenv (exec->environment, parts[0], parts[1], TRUE)
                              : g_environ_unsetenv (exec->environment, parts[0]);
    }
  exec->removed = list_removed (self->machine, exec->environment);
  exec->input = g_strdup (self->input);
}

static gboolean
check_dump (const char *path, const LwElfInfo *elf, GError **error)
{
  if (elf->is_xz)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("“%s” is compressed. Unpack it with “xz -dk” first."), path);
  if (elf->is_truncated)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The dump “%s” is truncated. Copy or record it again."), path);
  if (!elf->is_core || !elf->is_gpu)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("“%s” is not a GPU core dump. Run the program with "
                       "CUDA_ENABLE_COREDUMP_ON_EXCEPTION=1 to get one."),
                    path);
  return TRUE;
}

/* With another build, every name and value would be wrong. */
static gboolean
check_core (const LwTarget *self, GError **error)
{
  g_auto (LwCoreFile) core = { 0 };

  lw_core_file_read (&core, self->core);
  if (self->core_program == NULL && core.program == NULL)
    return lw_fail (
        error, LW_ERROR_FAILED,
        _ ("The core file “%s” does not name its program, and may be truncated. Open it "
           "with “lanewise CORE PROGRAM”."),
        self->core);
  if (self->core_program == NULL)
    return lw_fail (
        error, LW_ERROR_FAILED,
        _ ("The core file “%s” is of the program “%s”, which is gone or has been rebuilt. "
           "Put that build beside the core file, or use “lanewise CORE PROGRAM”."),
        self->core, core.program);
  return lw_core_file_fits (&core, self->core_program) ||
         lw_fail (error, LW_ERROR_FAILED,
                  _ ("“%s” is not the build that wrote the core file “%s”."), self->core_program,
                  self->core);
}

static gboolean
check_program (const LwTarget *self, const LwElfInfo *elf, GError **error)
{
  g_autofree char *program = lw_target_dup_program (self);
  const char *path = self->path;

  if (program == NULL)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("No Python interpreter was found for “%s”. Put python3 on PATH, or open the "
                       "interpreter with the script as its argument."),
                    path);
  if (!g_str_equal (program, path))
    return TRUE;

  if (!elf->is_program && !lw_target_is_wrapper (self))
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("“%s” is not an executable program. Open the compiled program, or a "
                       "script that starts with “#!”."),
                    path);
  if (self->kind == LW_TARGET_PROGRAM && !lw_file_can_access (path, X_OK))
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("“%s” is not executable. Make it executable with “chmod +x”."), path);
  if (elf->is_truncated)
    return lw_fail (error, LW_ERROR_FAILED, _ ("The program “%s” is truncated. Rebuild it."), path);
  return TRUE;
}

/* The debugger would take anything else for a device to open, or a command to run. */
static gboolean
check_address (const char *address, GError **error)
{
  const char *port = strrchr (address, ':');

  if (!g_regex_match_simple ("^([\\w.-]*|\\[[[:xdigit:]:.]+\\]):\\d+\\z", address, LW_REGEX_BYTES,
                             0) ||
      !g_ascii_string_to_unsigned (port + 1, 10, 1, G_MAXUINT16, NULL, NULL))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” is not HOST:PORT, such as localhost:2345."),
                    address);
  return TRUE;
}

static gboolean
check_input (const char *path, GError **error)
{
  int number = lw_file_test (path, G_FILE_TEST_IS_DIR) ? EISDIR : 0;

  if (number == 0 && !lw_file_can_access (path, R_OK))
    number = errno;
  return number == 0 || lw_fail (error, LW_ERROR_FAILED, _ ("Cannot read the input file “%s”: %s."),
                                 path, g_strerror (number));
}

gboolean
lw_target_check (const LwTarget *self, GError **error)
{
  g_autoptr (GError) read_error = NULL;
  LwElfInfo elf;

  if (self->kind == LW_TARGET_PROCESS)
    return lw_process_check (self->machine, self->pid, error);
  if (self->kind == LW_TARGET_REMOTE && !check_address (self->address, error))
    return FALSE;
  if (g_strcmp0 (self->path, self->address) == 0)
    return TRUE;

  if (!lw_elf_inspect (self->path, &elf, &read_error))
    return lw_fail (
        error, LW_ERROR_FAILED,
        self->kind == LW_TARGET_DUMP
            ? _ ("Cannot open the dump “%s”: %s. Check the path.")
            : _ ("Cannot open the program “%s”: %s. Check the path, or build it first."),
        self->path, read_error->message);
  if (self->folder != NULL && !lw_file_test (self->folder, G_FILE_TEST_IS_DIR))
    return lw_fail (error, LW_ERROR_FAILED, _ ("The working folder “%s” does not exist."),
                    self->folder);
  if (self->kind == LW_TARGET_PROGRAM && self->input != NULL && !check_input (self->input, error))
    return FALSE;

  if (self->kind != LW_TARGET_DUMP)
    return check_program (self, &elf, error);
  return (g_strcmp0 (self->path, self->core) == 0 || check_dump (self->path, &elf, error)) &&
         (self->core == NULL || check_core (self, error));
}
