/* Starting and ending the debugger. Each run gets a new one, so nothing carries over but what the
 * inferior itself holds. */

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-connect.h"
#include "core/gdb/lw-gdb-dump.h"
#include "core/gdb/lw-gdb-fault.h"
#include "core/gdb/lw-gdb-symbols.h"
#include "core/inferior/lw-inferior-private.h"
#include "core/system/lw-asan.h"
#include "core/system/lw-process.h"
#include "core/system/lw-python.h"
#include "core/system/lw-toolkit.h"

void
lw_inferior_drop_backend (LwInferior *self)
{
  gboolean is_frozen = lw_watchdog_is_frozen (self->watchdog) || self->state == LW_STATE_FAILED;

  LW_CALL_ADDINS (self, reset);
  if (!self->keeps_history)
    lw_history_clear (self);
  if (self->backend == NULL)
    return;

  g_signal_handlers_disconnect_by_data (self->backend, self);
  g_clear_pointer (&self->startup, lw_startup_free);
  g_clear_pointer (&self->caches, lw_caches_unref);
  g_clear_pointer (&self->recording_file, lw_recording_file_unref);
  g_clear_pointer (&self->watchdog, lw_watchdog_free);
  if (self->target->kind == LW_TARGET_REMOTE && is_frozen)
    {
      /* It holds the port, which a restart needs. */
      g_clear_pointer (&self->server, lw_server_free);
      lw_backend_close (self->backend);
    }
  else if (self->target->kind == LW_TARGET_PROCESS || self->target->kind == LW_TARGET_REMOTE)
    lw_gdb_disconnect (self->backend, self->target->pid);
  else
    lw_backend_close (self->backend);

  if (self->server != NULL)
    lw_server_free_after (g_steal_pointer (&self->server), self->backend);
  lw_services_retire (self->services, self->backend);
  g_clear_object (&self->backend);
}

static void
end (LwInferior *self, LwState state, const char *message)
{
  const char *caveat = self->target != NULL ? self->target->caveat : NULL;

  self->launching = FALSE;
  lw_inferior_drop_backend (self);
  g_clear_pointer (&self->wrapper, lw_wrapper_free);
  lw_inferior_leave_view (self, state, message);
  lw_inferior_set_advice (self, state == LW_STATE_FAILED ? message : caveat,
                          state == LW_STATE_FAILED && self->target != NULL);
}

/* Breakpoints and watches are kept. A failure to get going is a problem with what the user asked
 * for; a later one is an event. */
void
lw_inferior_fail (LwInferior *self, const char *message)
{
  g_autofree char *text = lw_text_for_display (message);
  gboolean was_launching = self->launching;

  end (self, LW_STATE_FAILED, text);
  if (was_launching)
    lw_inferior_report_problem (self, "%s", text);
  else
    lw_log_add (self->services->log, LW_LOG_ERROR, "%s", text);
}

static void
on_died (LwInferior *self, const char *how)
{
  const char *silent_debugger = lw_startup_get_silent_debugger (self->startup);
  g_autoptr (GError) error = NULL;

  if (silent_debugger != NULL)
    lw_fail (&error, LW_ERROR_FAILED,
             _ ("“%s” exited without answering as a debugger (%s). Check that it is cuda-gdb or "
                "gdb, and that it runs in a terminal."),
             silent_debugger, how);
  else if (self->launching && self->target->kind == LW_TARGET_DUMP)
    lw_fail (&error, LW_ERROR_FAILED,
             _ ("The debugger died while opening “%s” (%s). The dump may be damaged or truncated; "
                "copy or record it again."),
             self->target->path, how);
  else
    lw_fail (&error, LW_ERROR_FAILED,
             _ ("The debugger died while debugging “%s” (%s). Breakpoints and watches are kept; "
                "restart to continue."),
             self->target->path, how);
  lw_inferior_fail (self, error->message);
}

static void
on_message (LwInferior *self, const char *text)
{
  /* Nobody asked for a source line, and the debugger's advice on sysroot is for its own prompt. */
  if (g_regex_match_simple ("^warning: (\\d+\\t|File transfers from remote)", text, 0, 0))
    return;
  /* The processor has registers that the debugger does not know, which it says at every step. */
  if (strstr (text, "`.reg-xstate/") != NULL)
    return;
  /* The recorder counts a kernel's parameters by asking for one too many. */
  if (lw_text_matches (text, "detected: (paramIndex \\d+ outside|.* from cu\\w+GetParamInfo)"))
    return;
  /* Frameworks probe the driver with calls that fail, the same ones again and again. */
  if (self->launching && strstr (text, "Cuda Driver error detected") != NULL &&
      !lw_startup_is_news (self->startup, text))
    return;
  lw_log_add (self->services->log, LW_LOG_WARNING, "%s", text);
}

/* The command line's wins over the target's, and that over the preference. */
char *
lw_inferior_find_debugger (LwInferior *self, GError **error)
{
  g_autofree char *preferred = g_settings_get_string (self->services->settings, "debugger");
  const char *wanted = self->services->debugger_path;

  if (wanted == NULL && self->target != NULL)
    wanted = self->target->debugger;
  return lw_toolkit_find_debugger (wanted != NULL ? wanted : preferred, error);
}

/* @exec is NULL unless a program is being started. */
static LwRecordingFile *
set_up_recording (LwInferior *self, const LwTarget *target, LwExec *exec)
{
  if (target->kind == LW_TARGET_DUMP)
    return lw_recording_file_new_for_dump (target->path);
  if (exec == NULL)
    return lw_recording_file_new_missing (
        _ ("Only a program that Lanewise starts on this machine is recorded."));
  if (target->no_recorder || !g_settings_get_boolean (self->services->settings, "recorder"))
    return lw_recording_file_new_missing (
        _ ("This run is not recorded. Turn on Record CUDA Calls in Preferences and in the "
           "configuration, and restart."));
  return lw_recording_file_new_for_run (exec);
}

static gboolean
spawn (LwInferior *self, const LwTarget *target, LwSpawnFlags flags, GError **error)
{
  g_autofree char *debugger = NULL;
  g_autofree char *program = NULL;
  gboolean starts_program = target->kind == LW_TARGET_PROGRAM && (flags & LW_SPAWN_LIVE);
  g_autoptr (LwRecordingFile) recording_file = NULL;
  g_auto (LwExec) exec = { 0 };
  LwGpuCode *code;

  if (!lw_target_check (target, error))
    return FALSE;
  program = lw_target_dup_program (target);
  self->elf = (LwElfInfo){ 0 };
  if (program != NULL)
    lw_elf_inspect (program, &self->elf, NULL);

  debugger = lw_inferior_find_debugger (self, error);
  if (debugger == NULL)
    return FALSE;
  if (g_settings_get_boolean (self->services->settings, "read-gdbinit"))
    flags |= LW_SPAWN_INIT_FILES;
  if (starts_program)
    {
      lw_target_make_exec (target, &exec);
      lw_asan_set_options (&exec, TRUE);
    }
  recording_file = set_up_recording (self, target, starts_program ? &exec : NULL);
  code = lw_gpu_code_new (self->services->disassembler, debugger,
                          (flags & LW_SPAWN_LIVE) && self->target->kind != LW_TARGET_DUMP &&
                              !g_str_has_suffix (debugger, "/gdb"));
  self->backend = lw_gdb_spawn (debugger, lw_gpu_code_get_search_path (code), target,
                                starts_program ? &exec : NULL, flags, error);
  if (self->backend == NULL)
    {
      lw_gpu_code_unref (code);
      return FALSE;
    }

  self->caches = lw_caches_new (code);
  self->recording_file = g_steal_pointer (&recording_file);
  self->startup = lw_startup_new (self, debugger);
  lw_inferior_follow_sources (self, program);
  self->watchdog = lw_watchdog_new (self);
  g_signal_connect_swapped (self->backend, "died", G_CALLBACK (on_died), self);
  g_signal_connect_swapped (self->backend, "message", G_CALLBACK (on_message), self);
  LW_CALL_ADDINS (self, connect, self->backend);
  return TRUE;
}

static void
launch_debugger (LwInferior *self, const LwTarget *target, LwJobFunc func, LwSpawnFlags flags)
{
  g_autoptr (GError) error = NULL;

  if (spawn (self, target, flags, &error))
    lw_job_unref (lw_job_start (self->backend, LW_PRIORITY_CONTROL, func, g_object_ref (self),
                                g_object_unref));
  else
    lw_inferior_fail (self, error->message);
}

/* @file, which may be NULL, is where the program starts. */
static void
show_ready (LwInferior *self, const char *file, int line)
{
  g_autofree char *script = lw_python_dup_script (self->target);

  end (self, LW_STATE_IDLE,
       _ ("Ready. Click in the left margin to set a breakpoint, then press F5."));
  if (!self->target->opens_quietly && (script != NULL || file != NULL))
    lw_inferior_reveal (self, script != NULL ? script : file, script != NULL ? 1 : line);
}

static void run_program (LwJob *job, gpointer data);

static void
on_wrapped (const LwTarget *program, int status, gpointer data)
{
  LwInferior *self = data;
  g_autofree char *message = NULL;

  if (program != NULL)
    {
      lw_log_add (self->services->log, LW_LOG_INFO, _ ("The script starts %s."), program->path);
      launch_debugger (self, program, run_program, LW_SPAWN_LIVE);
      return;
    }
  message =
      g_strdup_printf (_ ("“%s” ended with code %d, and had started no program that has debug "
                          "information or GPU code. Terminal has what it printed."),
                       self->target->path, status);
  lw_inferior_fail (self, message);
}

static gboolean
launch_wrapper (LwInferior *self, LwSpawnFlags flags, GError **error)
{
  self->elf = (LwElfInfo){ 0 };
  if (!(flags & LW_SPAWN_LIVE))
    {
      show_ready (self, self->target->path, 1);
      return TRUE;
    }
  lw_log_begin (self->services->log, LW_LOG_RUN);
  lw_inferior_set_state (self, LW_STATE_RUNNING,
                         _ ("Running the script until it starts a program…"));
  self->wrapper =
      lw_wrapper_start (self->target, self->services->terminal, on_wrapped, self, error);
  return self->wrapper != NULL;
}

static void
launch (LwInferior *self, LwJobFunc func, LwSpawnFlags flags)
{
  g_autofree char *name = lw_target_dup_name (self->target);
  g_autofree char *message = g_strdup_printf (_ ("Opening %s…"), name);
  g_autoptr (GError) error = NULL;

  end (self, LW_STATE_RUNNING, message);
  self->launching = TRUE;
  lw_source_map_forget_saved_edits (self->services->source_map);
  if (!lw_target_is_wrapper (self->target))
    launch_debugger (self, self->target, func, flags);
  else if (!lw_target_check (self->target, &error) || !launch_wrapper (self, flags, &error))
    lw_inferior_fail (self, error->message);
}

/* A cancelled job's inferior has moved on, perhaps to another target or to none. */
static void
fail_launch (LwInferior *self, LwJob *job, GError *error)
{
  g_autofree char *message = NULL;

  if (lw_job_is_cancelled (job))
    return;
  message = g_strdup_printf (_ ("Cannot debug “%s”. %s"), self->target->path, error->message);
  lw_inferior_fail (self, message);
}

/* A command that fails is no reason not to debug. */
static gboolean
set_up (LwInferior *self, LwJob *job, GError **error)
{
  g_auto (GStrv) commands = NULL;

  if (!lw_gdb_set_up (job, &self->debugger, error))
    return FALSE;

  commands = g_strdupv (self->target->debugger_commands);
  for (char **line = commands; line != NULL && *line != NULL; line++)
    {
      g_autoptr (GError) failure = NULL;
      g_autofree char *output = NULL;

      lw_gdb_run_command (job, *line, &output, &failure);
      if (!lw_job_check (job, error))
        return FALSE;
      if (failure != NULL)
        lw_log_add (self->services->log, LW_LOG_WARNING,
                    _ ("The debugger command “%s” was not carried out. %s"), *line,
                    failure->message);
      else if (*output != '\0')
        lw_log_add (self->services->log, LW_LOG_INFO, "%s", output);
    }
  return TRUE;
}

static gboolean
check_reads_dumps (const LwDebuggerInfo *debugger, GError **error)
{
  g_autofree char *age = debugger->is_too_old ? lw_debugger_info_explain_age (debugger) : NULL;

  if (age != NULL)
    return lw_fail (error, LW_ERROR_FAILED, "%s", age);
  return debugger->has_cuda ||
         lw_fail (error, LW_ERROR_FAILED,
                  _ ("A GPU dump needs cuda-gdb, and the debugger is %s. Install cuda-gdb from the "
                     "CUDA Toolkit or conda-forge."),
                  debugger->name);
}

/* Moves @stop to @thread of the same kernel, if that exists. */
static void
prefer_thread (LwJob *job, LwStop *stop, LwFocus thread)
{
  thread.kernel = stop->focus.kernel;
  if (stop->has_focus && lw_gdb_read_words (job, &thread, &(LwWord){ "R1" }, 1, NULL))
    stop->focus = thread;
}

static LwStop *
open_gpu_dump (LwInferior *self, LwJob *job, const LwTarget *target, GError **error)
{
  g_auto (LwDumpFile) dump = { 0 };

  if (!check_reads_dumps (&self->debugger, error) ||
      !lw_gdb_inspect_dump (job, target->path, &dump, error))
    return NULL;
  /* What the host's debug information takes has nothing to do with the dump's size. */
  if (target->core == NULL)
    lw_watchdog_fit_dump (self->watchdog, &dump);
  return lw_gdb_open_dump (job, target, &dump, &self->debugger, error);
}

static void
open_dump (LwJob *job, gpointer data)
{
  LwInferior *self = data;
  g_autoptr (LwTarget) target = lw_job_is_cancelled (job) ? NULL : lw_target_copy (self->target);
  g_autoptr (GError) error = NULL;
  LwStop *stop = NULL;

  if (target != NULL && set_up (self, job, &error))
    stop = g_strcmp0 (target->path, target->core) == 0
               ? lw_gdb_open_core (job, target->core, &error)
               : open_gpu_dump (self, job, target, &error);
  if (stop != NULL && lw_job_check (job, NULL) && target->preferred_thread.on_device)
    prefer_thread (job, stop, target->preferred_thread);

  if (stop != NULL)
    lw_inferior_show_stop (self, job, stop);
  else
    fail_launch (self, job, error);
}

static char *
find_limitation (LwInferior *self, gboolean has_lines)
{
  gboolean is_python = lw_python_is_target (self->target);
  char *missing;

  if ((self->elf.has_gpu_code || is_python) && self->debugger.is_too_old)
    return lw_debugger_info_explain_age (&self->debugger);
  if ((self->elf.has_gpu_code || is_python) && !self->debugger.has_cuda)
    return g_strdup_printf (
        _ ("The debugger is %s, not cuda-gdb, so only host code can be debugged: no breakpoints in "
           "kernels, no warps and no GPU memory. Install cuda-gdb, or set CUDA_HOME."),
        self->debugger.name);
  if (is_python)
    return NULL;
  if ((missing = lw_inferior_explain_missing_part (self, NULL)) != NULL)
    return missing;
  if (!has_lines && self->elf.has_debug_info)
    return g_strdup_printf (
        _ ("%s cannot read the program’s debug information, which may come from a newer compiler. "
           "Use a newer debugger, or build with -gdwarf-4."),
        self->debugger.name);
  if (!has_lines && !self->elf.has_symbols)
    return g_strdup (_ ("The program is stripped, so it has no source lines or variables. Build it "
                        "with -g (and -G for kernels), and do not strip it."));
  if (!has_lines)
    return g_strdup (_ ("The program’s host code has no debug information. Build it with -g (and "
                        "-G for kernels)."));
  return NULL;
}

static void
give_advice (LwInferior *self, const char *advice)
{
  if (advice == NULL)
    return;
  lw_log_add (self->services->log, LW_LOG_WARNING, "%s", advice);
  if (self->target->caveat == NULL)
    lw_inferior_set_advice (self, advice, FALSE);
}

/* Shows the source of main(), so that there is somewhere to click a breakpoint. */
static void
look_at_program (LwJob *job, gpointer data)
{
  LwInferior *self = data;
  g_auto (LwLineInfo) main_line = { 0 };
  g_autoptr (GError) error = NULL;
  g_autofree char *limitation = NULL;
  g_auto (GStrv) sources = NULL;
  gboolean has_lines;

  if (!lw_gdb_set_up (job, &self->debugger, &error))
    {
      fail_launch (self, job, error);
      return;
    }

  has_lines = lw_gdb_find_main (job, &main_line);
  sources = lw_gdb_list_sources (job, NULL);
  if (lw_job_is_cancelled (job))
    return;

  has_lines |= sources[0] != NULL;
  lw_source_map_set_program_files (self->services->source_map, g_steal_pointer (&sources),
                                   main_line.file);
  limitation = find_limitation (self, has_lines);
  show_ready (self, main_line.file, main_line.line);
  give_advice (self, limitation);
}

static void
run_program (LwJob *job, gpointer data)
{
  LwInferior *self = data;
  g_autoptr (GError) error = NULL;
  g_autofree char *name = NULL;
  g_autofree char *limitation = NULL;

  if (lw_job_is_cancelled (job))
    return;
  if (self->wrapper == NULL)
    lw_log_begin (self->services->log, LW_LOG_RUN);
  if (!set_up (self, job, &error) || !lw_gdb_set_terminal (job, self->services->terminal, &error))
    {
      fail_launch (self, job, error);
      return;
    }

  name = lw_target_dup_name (self->target);
  lw_log_add (self->services->log, LW_LOG_INFO, _ ("Starting %s under %s."), name,
              self->debugger.name);
  limitation = self->debugger.is_too_old ? find_limitation (self, TRUE) : NULL;
  give_advice (self, limitation);
  LW_CALL_ADDINS (self, launch, job, &error);
  if (error != NULL)
    fail_launch (self, job, error);
}

static void
show_first_stop (LwInferior *self, LwJob *job, char *remark)
{
  LwStop *stop = lw_gdb_find_first_stop (job, LW_STOP_INTERRUPT);
  g_autofree char *limitation = NULL;

  stop->remark = remark;
  lw_inferior_show_stop (self, job, stop);
  if (lw_job_is_cancelled (job))
    return;
  limitation = find_limitation (self, TRUE);
  give_advice (self, limitation);
}

/* The debugger has attached, or failed to, by the time it answers. */
static void
attach (LwJob *job, gpointer data)
{
  LwInferior *self = data;
  g_autoptr (GError) error = NULL;

  if (set_up (self, job, &error) && lw_gdb_get_current_host_thread (job) == 0 &&
      lw_job_check (job, &error))
    lw_process_explain_refusal (self->target->pid, &error);

  if (error == NULL && lw_job_check (job, &error))
    show_first_stop (self, job, g_strdup_printf (_ ("Attached to process %d."), self->target->pid));
  else
    fail_launch (self, job, error);
}

static void
connect_remote (LwJob *job, gpointer data)
{
  LwInferior *self = data;
  g_auto (LwLineInfo) main_line = { 0 };
  g_autoptr (GError) error = NULL;

  lw_log_begin (self->services->log, LW_LOG_RUN);
  if (set_up (self, job, &error) && self->target->server_command != NULL)
    self->server = lw_server_start (self->target, self->services->log, &error);
  if (error != NULL || !lw_server_connect (self->server, job, self->target->address, &error))
    {
      fail_launch (self, job, error);
      return;
    }

  show_first_stop (self, job, g_strdup_printf (_ ("Connected to %s."), self->target->address));
  /* A server holds a new program before its first instruction, where there is nothing to see. */
  if (lw_gdb_find_main (job, &main_line) && self->view != NULL && self->view->frame->file == NULL)
    lw_inferior_reveal (self, main_line.file, main_line.line);
}

static const LwJobFunc starters[] = {
  [LW_TARGET_PROGRAM] = run_program,
  [LW_TARGET_DUMP] = open_dump,
  [LW_TARGET_PROCESS] = attach,
  [LW_TARGET_REMOTE] = connect_remote,
};

static void
start (LwInferior *self)
{
  LwTargetKind kind = self->target->kind;

  launch (self, starters[kind], kind != LW_TARGET_DUMP ? LW_SPAWN_LIVE : 0);
}

static void
replace_target (LwInferior *self, const LwTarget *target)
{
  g_autoptr (LwTarget) previous = self->target;
  g_autofree char *folder = g_path_get_dirname (target->path);

  lw_inferior_drop_backend (self);
  self->target = lw_target_copy (target);
  lw_source_map_set_fallback_folder (self->services->source_map, folder);
  if (previous == NULL || !g_str_equal (previous->path, target->path))
    lw_source_map_set_program_files (self->services->source_map, NULL, NULL);
}

void
lw_inferior_set_target (LwInferior *self, const LwTarget *target, const char *message)
{
  replace_target (self, target);
  end (self, LW_STATE_IDLE, message);
}

void
lw_inferior_open (LwInferior *self, const LwTarget *target)
{
  replace_target (self, target);
  if (target->kind == LW_TARGET_PROGRAM)
    launch (self, look_at_program, 0);
  else
    start (self);
}

void
lw_inferior_open_later_dump (LwInferior *self, const LwTarget *target)
{
  self->keeps_history = TRUE;
  lw_inferior_open (self, target);
  self->keeps_history = FALSE;
}

void
lw_inferior_start (LwInferior *self)
{
  g_return_if_fail (self->target != NULL);

  if (self->target->kind == LW_TARGET_PROCESS && self->backend != NULL)
    lw_inferior_report_problem (
        self, _ ("Lanewise did not start this process, so it cannot restart it."));
  else
    start (self);
}

void
lw_inferior_stop (LwInferior *self)
{
  gboolean is_attached = self->backend != NULL && self->target->kind == LW_TARGET_PROCESS;
  const char *message =
      is_attached ? _ ("Detached. The process is still running.") : _ ("Debugging stopped.");

  lw_log_add (self->services->log, LW_LOG_INFO, "%s", message);
  end (self, LW_STATE_IDLE, message);
}

void
lw_inferior_close (LwInferior *self)
{
  lw_inferior_drop_backend (self);
  g_clear_pointer (&self->target, lw_target_free);
  end (self, LW_STATE_IDLE, _ ("Ready"));
}

LwRecording *
lw_inferior_read_recording (LwInferior *self, GError **error)
{
  g_autoptr (LwRecordingFile) file = NULL;

  if (self->recording_file == NULL)
    {
      lw_fail (error, LW_ERROR_UNAVAILABLE, _ ("The program is not running."));
      return NULL;
    }
  file = lw_recording_file_ref (self->recording_file);
  return lw_recording_file_read (file, lw_backend_get_pid (self->backend), error);
}
