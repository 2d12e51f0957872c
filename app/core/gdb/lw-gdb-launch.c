#include "core/gdb/lw-gdb-launch.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "core/base/lw-scratch.h"
#include "core/base/lw-spawn.h"
#include "core/base/lw-text.h"
#include "core/gdb/lw-backend-private.h"
#include "core/gdb/lw-gdb-command.h"
#include "core/system/lw-toolkit.h"

char *
lw_gdb_make_search_path (const char *debugger, const char *first_folder)
{
  /* cuda-gdb looks for these on PATH. */
  static const char *const tools[] = { "nvdisasm", "cuobjdump" };
  g_autoptr (LwMachine) machine = lw_path_dup_machine (debugger);
  g_autoptr (LwSpawn) spawn = lw_spawn_new (machine);
  const char *inherited = lw_spawn_getenv (spawn, "PATH");
  GString *path = g_string_new (inherited != NULL ? inherited : "/bin:/usr/bin");

  for (guint i = 0; i < G_N_ELEMENTS (tools); i++)
    {
      g_autofree char *tool = lw_toolkit_find_beside (debugger, tools[i]);
      g_autofree char *folder = g_path_get_dirname (tool != NULL ? tool : debugger);

      g_string_prepend (g_string_prepend_c (path, ':'), lw_path_get_native (folder));
    }
  if (first_folder != NULL)
    g_string_prepend (g_string_prepend_c (path, ':'), lw_path_get_native (first_folder));
  return g_string_free (path, FALSE);
}

static void
add_dump (GStrvBuilder *builder, LwSpawn *spawn, const LwTarget *target)
{
  lw_spawn_add_file (spawn, LW_GDB_DUMP_FD, target->path);
  if (target->core == NULL)
    return;
  g_strv_builder_add_many (builder, "--args", target->core_program, NULL);
  lw_spawn_add_file (spawn, LW_GDB_CORE_FD, target->core);
}

/* The debugger finds libraries and sources of a relative path from its own folder, so it goes to
 * the program's once it has loaded. For a dump, where it starts other tools, it goes only if
 * approved arguments may need that. */
static void
add_folder (GStrvBuilder *builder, const LwTarget *target)
{
  gboolean has_arguments =
      target->debugger_arguments != NULL && *target->debugger_arguments != NULL;
  g_autofree char *folder = lw_target_dup_folder (target);

  if (target->kind != LW_TARGET_DUMP || has_arguments)
    g_strv_builder_add_many (builder, "--cd", folder, NULL);
}

static void
add_target (GStrvBuilder *builder, const LwTarget *target)
{
  g_autofree char *program = lw_target_dup_program (target);
  g_autofree char *pid = g_strdup_printf ("%d", target->pid);

  /* Attaching by a command, MI or console, crashes cuda-gdb 13.0. */
  if (target->kind == LW_TARGET_PROCESS)
    g_strv_builder_add_many (builder, "-p", pid, NULL);
  else if (program != NULL)
    g_strv_builder_add_many (builder, "--args", program, NULL);
}

/* The debugger appends the program's path to the wrapper, poorly quoted: “#” hides it from the
 * shell. */
static void
add_launch (GStrvBuilder *builder, LwSpawn *spawn, const LwExec *exec)
{
  g_auto (GStrv) wrapper = lw_exec_wrapper_dup_command (spawn->machine);
  g_autoptr (GString) setting = g_string_new ("set exec-wrapper ");

  for (char **word = wrapper; *word != NULL; word++)
    {
      g_autofree char *quoted = g_shell_quote (*word);

      g_string_append_printf (setting, "%s ", quoted);
    }
  g_string_append_c (setting, '#');

  lw_exec_wrapper_prepare (spawn, exec, LW_EXEC_EXACT);
  g_strv_builder_add_many (builder, "-ex", setting->str, "--args", lw_exec_get_program (exec),
                           NULL);
}

typedef struct
{
  char *path;
  int lifeline; /* of its janitor; -1 if it has none yet */
} Leftovers;

static void
remove_leftovers (Leftovers *self)
{
  int lifeline = self->lifeline >= 0 ? self->lifeline : lw_scratch_start_janitor (self->path);

  if (lifeline >= 0)
    close (lifeline);
  g_free (self->path);
  g_free (self);
}

/* A cuda-gdb that is killed leaves its copies of the GPU's code behind. One that has attached needs
 * its folder to detach, also after we are gone, and then removes it. */
static void
arrange_clean_up (LwBackend *backend, const LwTarget *target)
{
  g_autofree char *name = g_strdup_printf ("cuda-dbg/%d", lw_backend_get_own_pid (backend));
  g_autofree char *temporary = g_canonicalize_filename (g_get_tmp_dir (), NULL);
  Leftovers *leftovers = g_new (Leftovers, 1);

  leftovers->path = g_build_filename (temporary, name, NULL);
  leftovers->lifeline =
      target->kind != LW_TARGET_PROCESS ? lw_scratch_start_janitor (leftovers->path) : -1;
  g_signal_connect_swapped (lw_backend_get_process (backend), "exited",
                            G_CALLBACK (remove_leftovers), leftovers);
}

/* A debugger that outlived us would keep the program, and so the GPU. Its own session keeps it
 * from the terminal's Ctrl+C, and if it crashes it leaves no core file among the user's. */
static LwSpawn *
new_spawn (const LwTarget *target, const char *search_path)
{
  LwSpawn *spawn = lw_spawn_new (target->machine);

  spawn->options = LW_SPAWN_OWN_SESSION | LW_SPAWN_NO_CORE_FILE;
  /* Killed outright, it would leave its breakpoints in a process that is not ours. */
  spawn->orphan_signal = target->kind == LW_TARGET_PROCESS ? SIGTERM : SIGKILL;
  spawn->leftovers = g_build_filename (lw_machine_get_tmp_dir (target->machine), "cuda-dbg", NULL);
  lw_spawn_setenv (spawn, "PATH", search_path);
  /* It writes a command for a POSIX shell, and then runs $SHELL. */
  lw_spawn_setenv (spawn, "SHELL", "/bin/sh");
  return spawn;
}

LwBackend *
lw_gdb_spawn (const char *debugger,
              const char *search_path,
              const LwTarget *target,
              const LwExec *exec,
              const char *terminal,
              LwSpawnFlags flags,
              GError **error)
{
  g_autoptr (LwSpawn) spawn = new_spawn (target, search_path);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) argv = NULL;
  LwBackend *backend;

  g_strv_builder_add_many (builder, debugger, "--interpreter=mi", "-q", "-iex",
                           "set debuginfod enabled off", "-iex", "set mi-async on", NULL);
  if (!(flags & LW_SPAWN_INIT_FILES))
    g_strv_builder_add (builder, "-nx");
  /* After an internal error it would lift the limit on core files to write one. */
  g_strv_builder_add_many (builder, "-iex", "maint set internal-error corefile no", "-iex",
                           "maint set internal-warning corefile no", NULL);
  /* Init files, and some builds of the debugger, trust the scripts of every folder. */
  if (!(flags & LW_SPAWN_LIVE))
    g_strv_builder_add_many (builder, "-iex", "set auto-load off", NULL);
  add_folder (builder, target);
  if (target->debugger_arguments != NULL)
    g_strv_builder_addv (builder, (const char **) target->debugger_arguments);

  if (target->stand_in != 0 || target->is_rank)
    lw_exec_wrapper_pass_streams (spawn, target->stand_in);
  if (exec != NULL && !target->is_rank)
    spawn->terminal = g_strdup (terminal);
  if (exec != NULL)
    add_launch (builder, spawn, exec);
  else if (target->kind != LW_TARGET_DUMP)
    add_target (builder, target);
  else
    add_dump (builder, spawn, target);

  argv = g_strv_builder_end (builder);
  backend = lw_backend_new (spawn, (const char *const *) argv, error);
  if (backend != NULL && (target->kind == LW_TARGET_REMOTE || target->kind == LW_TARGET_DUMP))
    lw_backend_set_elsewhere (backend);
  if (backend != NULL && target->machine == NULL)
    arrange_clean_up (backend, target);
  return backend;
}

void
lw_gdb_add_settings (LwBatch *batch)
{
  static const char *const settings[] = {
    "confirm off",
    "pagination off",
    "width 0",
    "height 0",
    "charset UTF-8",
    "radix 0xa",
    "language auto",
    "print address on",
    "print array off",
    "print array-indexes off",
    "print sevenbit-strings off",
    "print union on",
    "print max-depth 20",
    "print raw-values off",
    "print demangle on",
    "print symbol off",
    "print pretty off",
    "print object off",
    "print null-stop on",
    "print elements 200",
    "print repeats unlimited",
    "print static-members off",
    "print frame-arguments none",
    "print finish off",
    "print frame-info auto",
    "print inferior-events on",
    "backtrace limit unlimited",
    "trace-commands off",
    "non-stop off",
    "startup-with-shell on",
    "unwindonsignal on",
    "breakpoint pending on",
    /* Without it, a condition on threadIdx makes no breakpoint. */
    "breakpoint conditional-pending on",
    /* Cached and guessed registers would show one lane a value from an earlier stop. */
    "cuda ptx_cache off",
    "cuda value_extrapolation off",
  };

  for (guint i = 0; i < G_N_ELEMENTS (settings); i++)
    lw_batch_add (batch, "-gdb-set %s", settings[i]);
}

gboolean
lw_gdb_set_up (LwJob *job, LwDebuggerInfo *info, GError **error)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_WRITES);
  const LwMiReply *version = lw_batch_add (batch, "-gdb-version");
  const LwMiReply *cuda = lw_batch_add (batch, "-info-gdb-mi-command cuda-info-devices");

  lw_gdb_add_settings (batch);
  lw_batch_add (batch, "-enable-pretty-printing");
  lw_batch_add_console (batch, "handle SIGSTOP stop print nopass");
  if (!lw_batch_run_for (batch, version, error))
    return FALSE;

  lw_debugger_info_parse (
      info, version->console,
      g_strcmp0 (lw_mi_get_string (lw_mi_get (cuda->results, "command"), "exists"), "true") == 0);
  lw_queue_set_confirms_switches (lw_backend_get_queue (lw_job_get_backend (job)),
                                  info->version < LW_GDB_VERSION (12, 9));
  return TRUE;
}

/* Why a command of a configuration is not sent; NULL if it is. */
static const char *
explain_refusal (const char *line, const LwDebuggerCommand *command)
{
  if (strpbrk (line, "\r\n") != NULL || command->kind == LW_COMMAND_BLOCK)
    return _ ("A command of several lines belongs in a file for “source”.");
  if (command->kind == LW_COMMAND_REFUSED)
    return _ (command->detail);
  if (command->kind == LW_COMMAND_ACTION ||
      lw_text_matches (line, "^-(exec|target|gdb|break|file)-"))
    return _ ("Lanewise starts the program and keeps the breakpoints itself.");
  return NULL;
}

gboolean
lw_gdb_run_command (LwJob *job, const char *line, char **output, GError **error)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_WRITES);
  LwDebuggerCommand command;
  const LwMiReply *reply;
  const char *refusal;

  line += g_str_has_prefix (line, "-gdb-set ") ? strlen ("-gdb-") : 0;
  lw_gdb_parse_command (line, FALSE, &command);
  if ((refusal = explain_refusal (line, &command)) != NULL)
    return lw_fail (error, LW_ERROR_FAILED, "%s", refusal);

  reply =
      *line == '-' ? lw_batch_add (batch, "%s", line) : lw_batch_add_console (batch, "%s", line);
  lw_gdb_add_settings (batch);
  if (!lw_batch_run_for (batch, reply, error))
    return FALSE;
  *output = g_strchomp (g_strdup (reply->console != NULL ? reply->console : ""));
  return TRUE;
}

void
lw_gdb_echo_asan_summaries (LwJob *job)
{
#ifdef __aarch64__
  const char *argument = "$x0";
#else
  const char *argument = "$rdi";
#endif
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_BREAKPOINTS);

  lw_batch_add (batch, "-dprintf-insert -f __sanitizer_report_error_summary \"%%s\\n\" %s",
                argument);
  lw_batch_run (batch, NULL);
}

/* On the debugger's own terminal, the program's output would land in the middle of MI records. */
gboolean
lw_gdb_set_terminal (LwJob *job, GError **error)
{
  const char *terminal = lw_child_get_terminal (
      lw_mi_process_get_child (lw_backend_get_process (lw_job_get_backend (job))));
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_WRITES);
  const LwMiReply *reply = lw_batch_add_quoted (batch, "-inferior-tty-set", "%s",
                                                terminal != NULL ? terminal : "/dev/null");

  return lw_batch_run_for (batch, reply, error);
}

LwStop *
lw_gdb_find_first_stop (LwJob *job, LwStopReason reason)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_READS);
  const LwMiReply *focus = lw_batch_add (batch, LW_GDB_FOCUS_QUERY);
  LwStop *stop = lw_stop_new (reason);

  lw_batch_run (batch, NULL);
  stop->has_focus = lw_gdb_parse_focus_query (focus, &stop->focus);
  return stop;
}
