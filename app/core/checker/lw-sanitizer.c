#include "core/checker/lw-sanitizer.h"

#include <glib/gi18n.h>
#include <signal.h>

#include "core/base/lw-error.h"
#include "core/base/lw-file-access.h"
#include "core/base/lw-scratch.h"
#include "core/base/lw-spawn.h"
#include "core/base/lw-text.h"
#include "core/checker/lw-patch-build.h"
#include "core/checker/lw-sanitizer-version.h"
#include "core/checker/lw-store-search.h"
#include "core/system/lw-python.h"
#include "core/system/lw-toolkit.h"

#define XML_NAME "findings.xml"
#define LOG_NAME "log"
#define DUMP_NAME "finding.nvcudmp"
#define POLL_MSEC 1000

struct _LwSanitizer
{
  LwSanitizerDoneFunc done;
  gpointer data;

  LwTarget *target;
  LwScratch *folder;
  LwSpawn *launcher; /* until it has been used */
  LwChild *process;
  GCancellable *waiting;

  /* Of a search. */
  LwStoreSearch *search;
  gboolean ends_early; /* once it has found something */
  gboolean has_found;
  gboolean is_cut_short;
  gboolean is_reading;
  guint poll_source;
};

static gboolean
is_running (LwSanitizer *self)
{
  return self->process != NULL && lw_child_get_pid (self->process) != 0;
}

static GBytes *
map_file (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  return lw_file_map (path);
}

/* Each error comes with its stacks, so there can be tens of megabytes. */
static void
read_in_thread (GTask *task, gpointer source, gpointer paths, GCancellable *cancellable)
{
  const char *folder = ((GStrv) paths)[0];
  g_autoptr (LwProgramModules) modules =
      lw_program_modules_new (((GStrv) paths)[1], folder, cancellable);
  g_autoptr (GBytes) xml = map_file (folder, XML_NAME);
  g_autoptr (GBytes) log = map_file (folder, LOG_NAME);
  LwSanitizerOutput *output = lw_sanitizer_output_new (xml, log, modules);
  g_autofree char *tool = xml == NULL ? lw_toolkit_find_for (folder, "compute-sanitizer") : NULL;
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

static void read_stores (LwSanitizer *self);

static void
read_stores_in_thread (GTask *task, gpointer source, gpointer search, GCancellable *cancellable)
{
  g_task_return_pointer (task, lw_store_search_read (search, cancellable),
                         (GDestroyNotify) lw_sanitizer_output_free);
}

static void
on_partial_stores_read (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (LwSanitizerOutput) output = g_task_propagate_pointer (G_TASK (result), NULL);
  LwSanitizer *self = data;

  if (output == NULL)
    return;

  self->is_reading = FALSE;
  self->has_found = output->n_read > output->n_warnings;
  output->is_partial = TRUE;
  if (self->poll_source == 0)
    read_stores (self);
  else
    self->done (output, self->data);
}

static void
read_stores (LwSanitizer *self)
{
  g_autoptr (GTask) task = NULL;

  if (self->is_reading)
    return;

  self->is_reading = TRUE;
  task = g_task_new (NULL, self->waiting, self->poll_source != 0 ? on_partial_stores_read : on_read,
                     self);
  g_task_set_task_data (task, lw_store_search_ref (self->search),
                        (GDestroyNotify) lw_store_search_unref);
  g_task_run_in_thread (task, read_stores_in_thread);
}

/* A program that is about to end anyway gets one more period to do so. */
static gboolean
poll_stores (gpointer data)
{
  LwSanitizer *self = data;

  if (self->ends_early && self->has_found && is_running (self))
    {
      lw_child_signal_group (self->process, SIGKILL);
      self->is_cut_short = TRUE;
    }
  else if (!self->is_reading && lw_store_search_has_news (self->search))
    read_stores (self);
  return G_SOURCE_CONTINUE;
}

static void
on_exited (GObject *process, GAsyncResult *result, gpointer data)
{
  LwSanitizer *self = data;
  g_autoptr (GTask) task = NULL;
  g_autofree char *program = NULL;

  if (!lw_child_wait_finish (LW_CHILD (process), result))
    return;

  if (self->search != NULL)
    {
      g_clear_handle_id (&self->poll_source, g_source_remove);
      read_stores (self);
      return;
    }

  task = g_task_new (NULL, self->waiting, on_read, self);
  program = lw_target_dup_program (self->target);
  g_task_set_task_data (task, g_strdupv ((char *[]){ self->folder->path, program, NULL }),
                        (GDestroyNotify) g_strfreev);
  g_task_run_in_thread (task, read_in_thread);
}

static void
add_file (GStrvBuilder *builder, const char *option, const char *folder, const char *name)
{
  g_autoptr (GString) path = g_string_new (lw_path_get_native (folder));

  /* The sanitizer expands %p and the like. */
  g_string_replace (path, "%", "%%", 0);
  g_string_append_printf (path, "/%s", name);
  g_strv_builder_add_many (builder, option, path->str, NULL);
}

/* The sanitizer passes its own folder and environment on to the program. Where the environment must
 * differ, it follows the wrapper there. */
static void
add_program (GStrvBuilder *builder, LwSpawn *launcher, const LwTarget *target)
{
  g_auto (GStrv) wrapper = lw_exec_wrapper_dup_command (target->machine);
  g_auto (LwExec) exec = { 0 };

  lw_target_make_exec (target, &exec);
  lw_spawn_setenv (launcher, "TERM", LW_TARGET_TERM);
  if (lw_exec_wrapper_is_needed (launcher, &exec))
    {
      lw_exec_wrapper_prepare (launcher, &exec, LW_EXEC_INSTRUMENTED);
      g_strv_builder_add (builder, "--target-processes=all");
      g_strv_builder_addv (builder, (const char **) wrapper);
    }
  else
    g_strv_builder_addv (builder, (const char **) exec.argv);
  lw_text_set (&launcher->folder, exec.folder);
}

static GStrv
make_command (const char *tool,
              LwSpawn *launcher,
              const LwTarget *target,
              const LwSanitizerRequest *request,
              const char *folder)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  g_strv_builder_add_many (builder, tool, "--print-limit", G_STRINGIFY (LW_SANITIZER_MAX_ERRORS),
                           "--xml", NULL);
  add_file (builder, "--save", folder, XML_NAME);
  add_file (builder, "--log-file", folder, LOG_NAME);
  if (request->check.kind == LW_CHECK_LEAKS)
    g_strv_builder_add_many (builder, "--leak-check", "full", NULL);
  else if (request->check.kind != LW_CHECK_ACCESSES)
    g_strv_builder_add_many (builder, "--tool", lw_check_kind_get_name (request->check.kind), NULL);
  /* Saving the stacks of PyTorch's threads for leaks makes the program crash as it ends. */
  if (request->check.kind == LW_CHECK_LEAKS && lw_python_is_target (target))
    g_strv_builder_add (builder, "--show-backtrace=device");
  if (request->takes_dump)
    {
      /* By default it aborts the program, whose own core can take many gigabytes. */
      g_strv_builder_add_many (builder, "--generate-coredump", "--coredump-behavior", "exit", NULL);
      add_file (builder, "--coredump-name", folder, DUMP_NAME);
    }

  add_program (builder, launcher, target);
  return g_strv_builder_end (builder);
}

static char *
find_tool (LwMachine *machine, GError **error)
{
  char *tool = lw_toolkit_find_on (machine, "compute-sanitizer");

  if (tool == NULL)
    lw_fail (error, LW_ERROR_FAILED,
             _ ("The Memory Checker needs compute-sanitizer, which was not found. It comes with "
                "the CUDA Toolkit: put it on PATH, or set CUDA_HOME."));
  return tool;
}

static gboolean
spawn (LwSanitizer *self, const char *const *command, GError **error)
{
  g_autoptr (LwSpawn) launcher = g_steal_pointer (&self->launcher);

  if ((self->process = lw_spawn_start (launcher, command, error)) == NULL)
    return FALSE;
  lw_child_wait_async (self->process, self->waiting, on_exited, self);
  return TRUE;
}

static gboolean
spawn_search (LwSanitizer *self, const char *library, GError **error)
{
  g_auto (GStrv) wrapper = lw_exec_wrapper_dup_command (self->target->machine);
  g_auto (LwExec) exec = { 0 };

  lw_target_make_exec (self->target, &exec);
  exec.environment = lw_store_search_extend_environment (self->search, exec.environment, library);
  lw_exec_wrapper_prepare (self->launcher, &exec, LW_EXEC_EXACT);
  if (!spawn (self, (const char *const *) wrapper, error))
    return FALSE;
  self->poll_source = g_timeout_add (POLL_MSEC, poll_stores, self);
  return TRUE;
}

static void
build_in_thread (GTask *task, gpointer source, gpointer folder, GCancellable *cancellable)
{
  GError *error = NULL;
  char *library = lw_patch_build (folder, cancellable, &error);

  if (library != NULL)
    g_task_return_pointer (task, library, g_free);
  else
    g_task_return_error (task, error);
}

static void
on_built (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *library = g_task_propagate_pointer (G_TASK (result), &error);
  g_autoptr (LwSanitizerOutput) output = NULL;
  LwSanitizer *self = data;

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED) ||
      (library != NULL && spawn_search (self, library, &error)))
    return;

  output = lw_sanitizer_output_new (NULL, NULL, NULL);
  output->refusal = g_strdup (error->message);
  self->done (output, self->data);
}

static void
start_search (LwSanitizer *self, const LwSanitizerRequest *request)
{
  g_autoptr (GTask) task = g_task_new (NULL, self->waiting, on_built, self);

  self->search = lw_store_search_new (&request->check, request->ignored, self->folder->path);
  self->ends_early = request->check.kind == LW_CHECK_NANS;
  g_task_set_task_data (task, g_strdup (self->folder->path), g_free);
  g_task_run_in_thread (task, build_in_thread);
}

static gboolean
check_target (const LwTarget *target, GError **error)
{
  if (target->launcher != NULL)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The Memory Checker runs one process. Take the launcher out of the "
                       "configuration to use it."));
  return lw_target_check (target, error);
}

LwSanitizer *
lw_sanitizer_start (const LwTarget *target,
                    const LwSanitizerRequest *request,
                    LwSanitizerDoneFunc done,
                    gpointer data,
                    GError **error)
{
  g_autoptr (LwSanitizer) self = g_new0 (LwSanitizer, 1);
  g_autofree char *tool = NULL;
  g_auto (GStrv) command = NULL;

  *self = (LwSanitizer){ done, data, lw_target_copy (target), .waiting = g_cancellable_new () };
  if (!check_target (target, error) ||
      (self->folder = lw_scratch_new_beside (target->path, "lanewise-check-XXXXXX", error)) == NULL)
    return NULL;
  self->launcher = lw_spawn_new_on_terminal (target->machine, request->terminal);

  if (lw_check_is_search (&request->check))
    {
      start_search (self, request);
      return g_steal_pointer (&self);
    }

  if ((tool = find_tool (target->machine, error)) == NULL)
    return NULL;
  command = make_command (tool, self->launcher, target, request, self->folder->path);
  return spawn (self, (const char *const *) command, error) ? g_steal_pointer (&self) : NULL;
}

char *
lw_sanitizer_dup_dump (LwSanitizer *self)
{
  g_autofree char *path = g_build_filename (self->folder->path, DUMP_NAME, NULL);

  return lw_file_test (path, G_FILE_TEST_EXISTS) ? g_steal_pointer (&path) : NULL;
}

char *
lw_sanitizer_describe_end (LwSanitizer *self)
{
  if (self->is_cut_short)
    return g_strdup (_ ("The run was ended soon after."));
  if (WIFSIGNALED (lw_child_get_status (self->process)))
    return g_strdup_printf (_ ("The run was terminated by a signal (%s)."),
                            g_strsignal (WTERMSIG (lw_child_get_status (self->process))));
  return g_strdup_printf (_ ("The run ended with code %d."),
                          WEXITSTATUS (lw_child_get_status (self->process)));
}

void
lw_sanitizer_free (LwSanitizer *self)
{
  if (is_running (self))
    lw_child_signal_group (self->process, SIGKILL);
  g_clear_handle_id (&self->poll_source, g_source_remove);
  g_clear_pointer (&self->search, lw_store_search_unref);
  g_clear_pointer (&self->target, lw_target_free);
  g_clear_pointer (&self->launcher, lw_spawn_free);
  g_clear_pointer (&self->folder, lw_scratch_free);

  g_cancellable_cancel (self->waiting);
  g_clear_object (&self->waiting);
  g_clear_object (&self->process);
  g_free (self);
}
