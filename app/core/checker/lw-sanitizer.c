#include "core/checker/lw-sanitizer.h"

#include <glib/gi18n.h>
#include <signal.h>

#include "core/base/lw-error.h"
#include "core/base/lw-scratch.h"
#include "core/base/lw-spawn.h"
#include "core/checker/lw-sanitizer-version.h"
#include "core/system/lw-toolkit.h"

#define XML_NAME "findings.xml"
#define LOG_NAME "log"
#define DUMP_NAME "finding.nvcudmp"

struct _LwSanitizer
{
  LwSanitizerDoneFunc done;
  gpointer data;

  LwScratch *folder;
  GSubprocess *process;
  GCancellable *waiting;
  pid_t group; /* 0 once the run is over */
};

static GBytes *
map_file (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, NULL);

  return file != NULL ? g_mapped_file_get_bytes (file) : NULL;
}

/* Each error comes with its stacks, so there can be tens of megabytes. */
static void
read_in_thread (GTask *task, gpointer source, gpointer folder, GCancellable *cancellable)
{
  g_autoptr (GBytes) xml = map_file (folder, XML_NAME);
  g_autoptr (GBytes) log = map_file (folder, LOG_NAME);
  LwSanitizerOutput *output = lw_sanitizer_output_new (xml, log);
  g_autofree char *tool = xml == NULL ? lw_toolkit_find ("compute-sanitizer") : NULL;
  g_autoptr (GError) refusal = NULL;

  /* One that does not know the options ends at once, and writes nothing. */
  if (tool != NULL && !lw_sanitizer_check_version (tool, cancellable, &refusal))
    output->refusal = g_strdup (refusal->message);
  g_task_return_pointer (task, output, (GDestroyNotify) lw_sanitizer_output_free);
}

static void
on_read (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (LwSanitizerOutput) output = g_task_propagate_pointer (G_TASK (result), NULL);
  LwSanitizer *self = data;

  if (output != NULL)
    self->done (output, self->data);
}

static void
on_exited (GObject *process, GAsyncResult *result, gpointer data)
{
  LwSanitizer *self = data;
  g_autoptr (GTask) task = NULL;

  if (!g_subprocess_wait_finish (G_SUBPROCESS (process), result, NULL))
    return;

  self->group = 0;
  task = g_task_new (NULL, self->waiting, on_read, self);
  g_task_set_task_data (task, g_strdup (self->folder->path), g_free);
  g_task_run_in_thread (task, read_in_thread);
}

static void
add_file (GStrvBuilder *builder, const char *option, const char *folder, const char *name)
{
  g_autoptr (GString) path = g_string_new (folder);

  /* The sanitizer expands %p and the like. */
  g_string_replace (path, "%", "%%", 0);
  g_string_append_printf (path, "/%s", name);
  g_strv_builder_add_many (builder, option, path->str, NULL);
}

/* The sanitizer passes its own folder and environment on to the program. Where the environment must
 * differ, it follows the wrapper there. */
static void
add_program (GStrvBuilder *builder, GSubprocessLauncher *launcher, const LwTarget *target)
{
  g_auto (GStrv) wrapper = lw_exec_wrapper_dup_command ();
  g_auto (LwExec) exec = { 0 };

  lw_target_make_exec (target, &exec);
  g_subprocess_launcher_setenv (launcher, "TERM", LW_TARGET_TERM, TRUE);
  if (lw_exec_wrapper_is_needed (launcher, &exec))
    {
      lw_exec_wrapper_prepare (launcher, &exec, LW_EXEC_INSTRUMENTED);
      g_strv_builder_add (builder, "--target-processes=all");
      g_strv_builder_addv (builder, (const char **) wrapper);
    }
  else
    g_strv_builder_addv (builder, (const char **) exec.argv);
  g_subprocess_launcher_set_cwd (launcher, exec.folder);
}

static GStrv
make_command (const char *tool,
              GSubprocessLauncher *launcher,
              const LwTarget *target,
              LwSanitizerMode mode,
              const char *folder)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  g_strv_builder_add_many (builder, tool, "--print-limit", G_STRINGIFY (LW_SANITIZER_MAX_ERRORS),
                           "--xml", NULL);
  add_file (builder, "--save", folder, XML_NAME);
  add_file (builder, "--log-file", folder, LOG_NAME);
  if (mode == LW_SANITIZER_DUMP)
    {
      /* By default it aborts the program, whose own core can take many gigabytes. */
      g_strv_builder_add_many (builder, "--generate-coredump", "--coredump-behavior", "exit", NULL);
      add_file (builder, "--coredump-name", folder, DUMP_NAME);
    }

  add_program (builder, launcher, target);
  return g_strv_builder_end (builder);
}

static char *
find_tool (GError **error)
{
  char *tool = lw_toolkit_find ("compute-sanitizer");

  if (tool == NULL)
    lw_fail (error, LW_ERROR_FAILED,
             _ ("The Memory Checker needs compute-sanitizer, which was not found. It comes with "
                "the CUDA Toolkit: put it on PATH, or set CUDA_HOME."));
  return tool;
}

LwSanitizer *
lw_sanitizer_start (const LwTarget *target,
                    LwSanitizerMode mode,
                    const char *terminal,
                    LwSanitizerDoneFunc done,
                    gpointer data,
                    GError **error)
{
  g_autoptr (LwSanitizer) self = g_new0 (LwSanitizer, 1);
  g_autoptr (GSubprocessLauncher) launcher = NULL;
  g_autofree char *tool = NULL;
  g_auto (GStrv) command = NULL;
  const char *pid;

  if (!lw_target_check (target, error) || (tool = find_tool (error)) == NULL ||
      (launcher = lw_spawn_new_on_terminal (terminal, error)) == NULL ||
      (self->folder = lw_scratch_new ("lanewise-check-XXXXXX", error)) == NULL)
    return NULL;

  command = make_command (tool, launcher, target, mode, self->folder->path);
  self->process = g_subprocess_launcher_spawnv (launcher, (const char *const *) command, error);
  if (self->process == NULL)
    return NULL;

  /* There is none if it has ended already. */
  pid = g_subprocess_get_identifier (self->process);
  self->group = pid != NULL ? (pid_t) g_ascii_strtoll (pid, NULL, 10) : 0;
  self->done = done;
  self->data = data;
  self->waiting = g_cancellable_new ();
  g_subprocess_wait_async (self->process, self->waiting, on_exited, self);
  return g_steal_pointer (&self);
}

char *
lw_sanitizer_dup_dump (LwSanitizer *self)
{
  g_autofree char *path = g_build_filename (self->folder->path, DUMP_NAME, NULL);

  return g_file_test (path, G_FILE_TEST_EXISTS) ? g_steal_pointer (&path) : NULL;
}

char *
lw_sanitizer_describe_end (LwSanitizer *self)
{
  if (g_subprocess_get_if_signaled (self->process))
    return g_strdup_printf (_ ("The run was terminated by a signal (%s)."),
                            g_strsignal (g_subprocess_get_term_sig (self->process)));
  return g_strdup_printf (_ ("The run ended with code %d."),
                          g_subprocess_get_exit_status (self->process));
}

void
lw_sanitizer_free (LwSanitizer *self)
{
  if (self->group != 0)
    kill (-self->group, SIGKILL);
  g_clear_pointer (&self->folder, lw_scratch_free);

  g_cancellable_cancel (self->waiting);
  g_clear_object (&self->waiting);
  g_clear_object (&self->process);
  g_free (self);
}
