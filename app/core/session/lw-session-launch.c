/* Starting and ending the debugger. Each run gets a new one, so nothing carries over but what the
 * session itself holds. */

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/diagnosis/lw-inquest.h"
#include "core/gdb/lw-gdb-connect.h"
#include "core/gdb/lw-gdb-dump.h"
#include "core/gdb/lw-gdb-symbols.h"
#include "core/run/lw-misses.h"
#include "core/session/lw-session-private.h"
#include "core/session/lw-startup.h"
#include "core/session/lw-toolkit.h"
#include "core/targets/lw-process.h"
#include "core/targets/lw-python.h"
#include "core/targets/lw-server.h"

/* The device that programs read and write. */
void
lw_session_set_terminal (LwSession *self, const char *path)
{
  lw_text_set (&self->terminal, path);
}

/* A debugger for every target. */
void
lw_session_set_debugger (LwSession *self, const char *path)
{
  lw_text_set (&self->debugger_path, path);
}

gboolean
lw_session_has_chosen_debugger (LwSession *self)
{
  return self->debugger_path != NULL;
}

/* The user's choice for a target that names none; empty to search for one. */
char *
lw_session_dup_default_debugger (LwSession *self)
{
  return self->debugger_path != NULL ? g_strdup (self->debugger_path)
                                     : g_settings_get_string (self->settings, "debugger");
}

void
lw_session_drop_backend (LwSession *self)
{
  gboolean is_frozen = lw_watchdog_is_frozen (self->watchdog) || self->state == LW_STATE_FAILED;

  lw_runner_reset (self->runner);
  lw_checker_cancel (self->checker);
  if (self->backend == NULL)
    return;

  g_signal_handlers_disconnect_by_data (self->backend, self);
  g_signal_handlers_disconnect_by_data (self->backend, self->breakpoints);
  lw_startup_unwatch (self->backend);
  g_clear_pointer (&self->watchdog, lw_watchdog_free);
  if (self->target->kind == LW_TARGET_REMOTE && is_frozen)
    {
      /* It holds the port, which a restart needs. */
      lw_server_stop (self->backend);
      lw_backend_close (self->backend);
    }
  else if (self->target->kind == LW_TARGET_PROCESS || self->target->kind == LW_TARGET_REMOTE)
    lw_gdb_disconnect (self->backend, self->target->pid);
  else
    lw_backend_close (self->backend);
  g_clear_object (&self->backend);
  lw_breakpoints_detach (self->breakpoints);
}

static void
end (LwSession *self, LwState state, const char *message)
{
  self->launching = FALSE;
  lw_session_drop_backend (self);
  lw_session_leave_view (self, state, message);
  lw_session_set_advice (self, state == LW_STATE_FAILED ? message : NULL,
                         state == LW_STATE_FAILED && self->target != NULL);
}

/* Breakpoints and watches are kept. A failure to get going is a problem with what the user asked
 * for; a later one is an event. */
void
lw_session_fail (LwSession *self, const char *message)
{
  g_autofree char *text = lw_text_for_display (message);
  gboolean was_launching = self->launching;

  end (self, LW_STATE_FAILED, text);
  if (was_launching)
    lw_session_report_problem (self, "%s", text);
  else
    lw_log_add (self->log, LW_LOG_ERROR, "%s", text);
}

static void
on_died (LwSession *self, const char *how)
{
  const char *silent_debugger = lw_startup_get_silent_debugger (self->backend);
  g_autoptr (GError) error = NULL;

  if (silent_debugger != NULL)
    lw_fail (&error, LW_ERROR_FAILED,
             _ ("“%s” ended without answering as a debugger (%s). Check that it is cuda-gdb or "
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
                "restart to go on."),
             self->target->path, how);
  lw_session_fail (self, error->message);
}

static void
on_message (LwSession *self, const char *text)
{
  /* Nobody asked for a source line, and the debugger's advice on sysroot is for its own prompt. */
  if (g_regex_match_simple ("^warning: (\\d+\\t|File transfers from remote)", text, 0, 0))
    return;
  /* Frameworks probe the driver with calls that fail, the same ones again and again. */
  if (self->launching && strstr (text, "Cuda Driver error detected") != NULL &&
      !lw_startup_is_news (self->backend, text))
    return;
  lw_log_add (self->log, LW_LOG_WARNING, "%s", text);
}

/* The command line's wins over the target's, and that over the preference. */
char *
lw_session_find_debugger (LwSession *self, GError **error)
{
  g_autofree char *preferred = g_settings_get_string (self->settings, "debugger");
  const char *wanted = self->debugger_path;

  if (wanted == NULL && self->target != NULL)
    wanted = self->target->debugger;
  return lw_toolkit_find_debugger (wanted != NULL ? wanted : preferred, error);
}

static gboolean
spawn (LwSession *self, LwSpawnFlags flags, GError **error)
{
  g_autofree char *debugger = NULL;
  g_autofree char *program = NULL;

  if (!lw_target_check (self->target, error))
    return FALSE;
  program = lw_target_dup_program (self->target);
  self->elf = (LwElfInfo){ 0 };
  if (program != NULL)
    lw_elf_inspect (program, &self->elf, NULL);

  debugger = lw_session_find_debugger (self, error);
  if (debugger == NULL)
    return FALSE;
  if (g_settings_get_boolean (self->settings, "read-gdbinit"))
    flags |= LW_SPAWN_INIT_FILES;
  self->backend = lw_gdb_spawn (debugger, self->target, flags, error);
  if (self->backend == NULL)
    return FALSE;

  lw_startup_watch (self, debugger);
  lw_session_follow_sources (self, program);
  self->watchdog = lw_watchdog_new (self);
  g_signal_connect_swapped (self->backend, "died", G_CALLBACK (on_died), self);
  g_signal_connect_swapped (self->backend, "message", G_CALLBACK (on_message), self);
  g_signal_connect_swapped (self->backend, "breakpoint-changed", G_CALLBACK (lw_breakpoints_update),
                            self->breakpoints);
  return TRUE;
}

static void
launch (LwSession *self, LwJobFunc func, LwSpawnFlags flags)
{
  g_autofree char *name = lw_target_dup_name (self->target);
  g_autofree char *message = g_strdup_printf (_ ("Opening %s…"), name);
  g_autoptr (GError) error = NULL;

  end (self, LW_STATE_RUNNING, message);
  self->launching = TRUE;
  lw_source_map_forget_saved_edits (self->source_map);
  if (spawn (self, flags, &error))
    lw_job_unref (lw_job_start (self->backend, LW_PRIORITY_CONTROL, func, g_object_ref (self),
                                g_object_unref));
  else
    lw_session_fail (self, error->message);
}

/* A cancelled job's session has moved on, perhaps to another target or to none. */
static void
fail_launch (LwSession *self, LwJob *job, GError *error)
{
  g_autofree char *message = NULL;

  if (lw_job_is_cancelled (job))
    return;
  message = g_strdup_printf (_ ("Cannot debug “%s”. %s"), self->target->path, error->message);
  lw_session_fail (self, message);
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

static void
open_dump (LwJob *job, gpointer data)
{
  LwSession *self = data;
  g_autoptr (GError) error = NULL;
  g_autofree char *path = g_strdup (self->target->path);
  g_auto (LwDumpFile) dump = { 0 };
  LwStop *stop = NULL;

  if (lw_gdb_set_up (job, &self->debugger, &error) && check_reads_dumps (&self->debugger, &error) &&
      lw_gdb_inspect_dump (job, path, &dump, &error))
    {
      lw_watchdog_fit_dump (self->watchdog, &dump);
      stop = lw_gdb_open_dump (job, path, &dump, &self->debugger, &error);
    }
  if (stop != NULL && lw_job_check (job, NULL) && self->target->suspect.on_device)
    lw_inquest_prefer_thread (job, stop, self->target->suspect);

  if (stop != NULL)
    lw_session_show_stop (self, job, stop);
  else
    fail_launch (self, job, error);
}

static char *
find_limitation (LwSession *self, gboolean has_lines)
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
  if ((missing = lw_session_explain_missing_part (self, NULL)) != NULL)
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
give_advice (LwSession *self, const char *advice)
{
  if (advice == NULL)
    return;
  lw_log_add (self->log, LW_LOG_WARNING, "%s", advice);
  lw_session_set_advice (self, advice, FALSE);
}

/* Shows the source of main(), so that there is somewhere to click a breakpoint. */
static void
look_at_program (LwJob *job, gpointer data)
{
  LwSession *self = data;
  g_auto (LwLineInfo) main_line = { 0 };
  g_autoptr (GError) error = NULL;
  g_autofree char *limitation = NULL;
  g_autofree char *script = NULL;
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
  lw_source_map_set_program_files (self->source_map, g_steal_pointer (&sources), main_line.file);
  limitation = find_limitation (self, has_lines);
  end (self, LW_STATE_IDLE, _ ("Ready. Click left of a line to set a breakpoint, then press F5."));
  give_advice (self, limitation);
  if (self->target->opens_quietly)
    return;
  script = lw_python_dup_script (self->target);
  if (script != NULL)
    lw_session_reveal (self, script, 1);
  else if (main_line.file != NULL)
    lw_session_reveal (self, main_line.file, main_line.line);
}

static void
run_program (LwJob *job, gpointer data)
{
  LwSession *self = data;
  g_autoptr (GError) error = NULL;
  g_autofree char *name = NULL;
  g_autofree char *limitation = NULL;

  if (!lw_gdb_set_up (job, &self->debugger, &error) ||
      !lw_gdb_set_terminal (job, self->terminal, &error))
    {
      fail_launch (self, job, error);
      return;
    }

  name = lw_target_dup_name (self->target);
  lw_log_begin (self->log, LW_LOG_RUN);
  lw_log_add (self->log, LW_LOG_INFO, _ ("Starting %s under %s."), name, self->debugger.name);
  limitation = self->debugger.is_too_old ? find_limitation (self, TRUE) : NULL;
  give_advice (self, limitation);
  if (!lw_runner_launch (self->runner, job, &error))
    fail_launch (self, job, error);
}

static void
show_first_stop (LwSession *self, LwJob *job, char *remark)
{
  LwStop *stop = lw_gdb_find_first_stop (job, LW_STOP_INTERRUPT);
  g_autofree char *limitation = NULL;

  stop->remark = remark;
  lw_session_show_stop (self, job, stop);
  if (lw_job_is_cancelled (job))
    return;
  limitation = find_limitation (self, TRUE);
  give_advice (self, limitation);
}

/* The debugger has attached, or failed to, by the time it answers. */
static void
attach (LwJob *job, gpointer data)
{
  LwSession *self = data;
  g_autoptr (GError) error = NULL;

  if (lw_gdb_set_up (job, &self->debugger, &error) && lw_gdb_get_current_host_thread (job) == 0 &&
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
  LwSession *self = data;
  g_auto (LwLineInfo) main_line = { 0 };
  g_autoptr (GError) error = NULL;

  lw_log_begin (self->log, LW_LOG_RUN);
  if (!lw_gdb_set_up (job, &self->debugger, &error) ||
      !lw_server_connect (job, self->target, self->log, &error))
    {
      fail_launch (self, job, error);
      return;
    }

  show_first_stop (self, job, g_strdup_printf (_ ("Connected to %s."), self->target->address));
  /* A server holds a new program before its first instruction, where there is nothing to see. */
  if (lw_gdb_find_main (job, &main_line) && self->view != NULL && self->view->frame->file == NULL)
    lw_session_reveal (self, main_line.file, main_line.line);
}

static const LwJobFunc starters[] = {
  [LW_TARGET_PROGRAM] = run_program,
  [LW_TARGET_DUMP] = open_dump,
  [LW_TARGET_PROCESS] = attach,
  [LW_TARGET_REMOTE] = connect_remote,
};

static void
start (LwSession *self)
{
  LwTargetKind kind = self->target->kind;

  launch (self, starters[kind], kind != LW_TARGET_DUMP ? LW_SPAWN_LIVE : 0);
}

static void
replace_target (LwSession *self, const LwTarget *target)
{
  g_autoptr (LwTarget) previous = self->target;
  g_autofree char *folder = g_path_get_dirname (target->path);

  lw_session_drop_backend (self);
  self->target = lw_target_copy (target);
  lw_source_map_set_fallback_folder (self->source_map, folder);
  if (previous == NULL || !g_str_equal (previous->path, target->path))
    lw_source_map_set_program_files (self->source_map, NULL, NULL);
}

/* Ends the run, and starts no debugger: the program need not exist yet. */
void
lw_session_set_target (LwSession *self, const LwTarget *target, const char *message)
{
  replace_target (self, target);
  end (self, LW_STATE_IDLE, message);
}

/* A dump, a process or a server is opened and shown. A program waits for lw_session_start(). */
void
lw_session_open (LwSession *self, const LwTarget *target)
{
  replace_target (self, target);
  if (target->kind == LW_TARGET_PROGRAM)
    launch (self, look_at_program, 0);
  else
    start (self);
}

/* Starts from the beginning, ending the run that there may be. */
void
lw_session_start (LwSession *self)
{
  g_return_if_fail (self->target != NULL);

  if (self->target->kind == LW_TARGET_PROCESS && self->backend != NULL)
    lw_session_report_problem (self,
                               _ ("Lanewise did not start this process, so it cannot restart it."));
  else
    start (self);
}

void
lw_session_stop (LwSession *self)
{
  gboolean is_attached = self->backend != NULL && self->target->kind == LW_TARGET_PROCESS;
  const char *message =
      is_attached ? _ ("Detached. The process goes on running.") : _ ("Debugging stopped.");

  lw_log_add (self->log, LW_LOG_INFO, "%s", message);
  end (self, LW_STATE_IDLE, message);
}

/* Ends the run and forgets the target. The owner calls this before it lets go of the session. */
void
lw_session_close (LwSession *self)
{
  lw_session_drop_backend (self);
  if (self->target != NULL)
    lw_misses_leave_program (self);
  g_clear_pointer (&self->target, lw_target_free);
  end (self, LW_STATE_IDLE, _ ("Ready"));
}
