/* Starting and ending the debugger. Each run gets a new one, so nothing carries over but what the
 * inferior itself holds. */

#include <glib/gi18n.h>

#include "core/base/lw-file-access.h"
#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-connect.h"
#include "core/gdb/lw-gdb-memory.h"
#include "core/inferior/lw-inferior-private.h"
#include "core/system/lw-asan.h"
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
  g_clear_pointer (&self->library_jobs, g_ptr_array_unref);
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

  if (self->connection_id != 0)
    lw_vias_disconnect (self->services->vias, FALSE);
  self->connection_id = 0;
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
    lw_log_add (lw_inferior_get_log (self), LW_LOG_ERROR, "%s", text);
}

static void
on_died (LwInferior *self, const char *how)
{
  const char *silent_debugger = lw_startup_get_silent_debugger (self->startup);
  g_autoptr (GError) error = NULL;

  if (lw_inferior_notice_loss (self))
    return;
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
  lw_log_add (lw_inferior_get_log (self), LW_LOG_WARNING, "%s", text);
}

/* The command line's wins over the target's, and that over the preference, which is for this
 * machine. */
char *
lw_inferior_find_debugger (LwInferior *self, GError **error)
{
  g_autofree char *preferred = g_settings_get_string (self->services->settings, "debugger");
  const char *wanted = self->services->debugger_path;

  if (wanted == NULL && self->target != NULL)
    wanted = self->target->debugger;
  if (wanted == NULL && (self->target == NULL || !lw_path_is_far (self->target->path)))
    wanted = preferred;
  return lw_toolkit_find_debugger (self->target != NULL ? self->target->machine : NULL, wanted,
                                   error);
}

/* @exec is NULL unless a program is being started. */
static LwRecordingFile *
set_up_recording (LwInferior *self, const LwTarget *target, LwExec *exec)
{
  if (target->kind == LW_TARGET_DUMP)
    return lw_recording_file_new_for_dump (target->path);
  if (exec == NULL)
    return lw_recording_file_new_missing (_ ("Only a program that Lanewise starts is recorded."));
  if (target->no_recorder || !g_settings_get_boolean (self->services->settings, "recorder"))
    return lw_recording_file_new_missing (
        _ ("This run is not recorded. Turn on Record CUDA Calls in Preferences and in the "
           "configuration, and restart."));
  return lw_recording_file_new_for_run (target->machine, exec);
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
  self->backend =
      lw_gdb_spawn (debugger, lw_gpu_code_get_search_path (code), target,
                    starts_program ? &exec : NULL, self->services->terminal, flags, error);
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

void
lw_inferior_show_ready (LwInferior *self, const char *file, int line)
{
  g_autofree char *script = lw_python_dup_script (self->target);

  end (self, LW_STATE_IDLE,
       _ ("Ready. Click in the left margin to set a breakpoint, then press F5."));
  if (!self->target->opens_quietly && (script != NULL || file != NULL))
    lw_inferior_reveal (self, script != NULL ? script : file, script != NULL ? 1 : line);
}

static void
on_wrapped (const LwTarget *program, int status, gpointer data)
{
  LwInferior *self = data;
  g_autofree char *message = NULL;

  if (program != NULL)
    {
      lw_log_add (lw_inferior_get_log (self), LW_LOG_INFO, _ ("The script starts %s."),
                  program->path);
      launch_debugger (self, program, lw_inferior_run_job, LW_SPAWN_LIVE);
      return;
    }
  if (self->backend != NULL || self->state != LW_STATE_RUNNING)
    {
      self->exit_status = status;
      g_clear_pointer (&self->wrapper, lw_wrapper_free);
      lw_inferior_emit_changed (self);
      return;
    }
  message =
      g_strdup_printf (_ ("“%s” ended with code %d, and had started no program that has debug "
                          "information or GPU code. Terminal has what it printed."),
                       self->target->path, status);
  if (!lw_inferior_notice_loss (self))
    lw_inferior_fail (self, message);
}

gboolean
lw_inferior_runs_script (LwInferior *self)
{
  return self->wrapper != NULL;
}

static gboolean
launch_wrapper (LwInferior *self, LwSpawnFlags flags, GError **error)
{
  self->elf = (LwElfInfo){ 0 };
  if (!(flags & LW_SPAWN_LIVE))
    {
      lw_inferior_show_ready (self, self->target->path, 1);
      return TRUE;
    }
  lw_log_begin (lw_inferior_get_log (self), LW_LOG_RUN);
  lw_inferior_set_state (self, LW_STATE_RUNNING,
                         _ ("Running the script until it starts a program…"));
  self->wrapper =
      lw_wrapper_start (self->target, self->services->terminal, on_wrapped, self, error);
  return self->wrapper != NULL;
}

void
lw_inferior_begin_launch (LwInferior *self, const char *message)
{
  end (self, LW_STATE_RUNNING, message);
  self->launching = TRUE;
}

static void
launch (LwInferior *self, LwJobFunc func, LwSpawnFlags flags)
{
  g_autofree char *name = lw_target_dup_name (self->target);
  g_autofree char *message = g_strdup_printf (_ ("Opening %s…"), name);
  g_autoptr (GError) error = NULL;

  lw_inferior_begin_launch (self, message);
  if (!self->target->is_rank)
    {
      lw_source_map_forget_saved_edits (self->services->source_map);
      lw_file_forget_all (self->target->machine);
    }
  if (self->target->launcher != NULL && !self->target->is_rank && func == lw_inferior_run_job)
    g_signal_emit_by_name (self, "job-wanted");
  else if (!lw_target_is_wrapper (self->target))
    launch_debugger (self, self->target, func, flags);
  else if (!lw_target_check (self->target, &error) || !launch_wrapper (self, flags, &error))
    lw_inferior_fail (self, error->message);
}

static const LwJobFunc starters[] = {
  [LW_TARGET_PROGRAM] = lw_inferior_run_job,
  [LW_TARGET_DUMP] = lw_inferior_open_dump_job,
  [LW_TARGET_PROCESS] = lw_inferior_attach_job,
  [LW_TARGET_REMOTE] = lw_inferior_connect_job,
};

/* If the target's machine is not connected, has @func called once it is. A command that has never
 * been run may be a stranger's. */
static gboolean
must_wait (LwInferior *self, void (*func) (LwInferior *self))
{
  LwVia *via = lw_vias_find (self->services->vias, self->target->machine);

  if (via == NULL || !lw_via_has_run (via) || lw_machine_is_connected (self->target->machine))
    return FALSE;
  lw_inferior_connect (self, via, (LwConnectedFunc) func, self, NULL);
  return TRUE;
}

static void
start (LwInferior *self)
{
  LwTargetKind kind = self->target->kind;

  if (!must_wait (self, start))
    launch (self, starters[kind], kind != LW_TARGET_DUMP ? LW_SPAWN_LIVE : 0);
}

static void
inspect (LwInferior *self)
{
  if (!must_wait (self, inspect))
    launch (self, lw_inferior_inspect_job, 0);
}

static void
replace_target (LwInferior *self, const LwTarget *target)
{
  g_autoptr (LwTarget) previous = self->target;
  g_autofree char *folder = g_path_get_dirname (target->path);

  lw_inferior_drop_backend (self);
  self->target = lw_target_copy (target);
  g_signal_group_set_target (self->machine_signals, target->machine);
  lw_source_map_set_fallback_folder (self->services->source_map, folder);
  if (previous == NULL || !g_str_equal (previous->path, target->path))
    lw_source_map_set_program_files (self->services->source_map, NULL, NULL);
}

void
lw_inferior_set_target (LwInferior *self, const LwTarget *target, const char *message)
{
  g_autoptr (LwTarget) copy = lw_target_copy (target);

  g_signal_emit_by_name (self, "discarded");
  replace_target (self, copy);
  end (self, LW_STATE_IDLE, message);
}

void
lw_inferior_open (LwInferior *self, const LwTarget *target)
{
  g_autoptr (LwTarget) copy = lw_target_copy (target);

  g_signal_emit_by_name (self, "discarded");
  replace_target (self, copy);
  (copy->kind == LW_TARGET_PROGRAM ? inspect : start) (self);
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

  g_signal_emit_by_name (self, "discarded");
  if (self->target->kind == LW_TARGET_PROCESS && self->backend != NULL)
    lw_inferior_report_problem (
        self, _ ("Lanewise did not start this process, so it cannot restart it."));
  else
    start (self);
}

void
lw_inferior_start_rank (LwInferior *self, const LwTarget *target)
{
  replace_target (self, target);
  start (self);
}

void
lw_inferior_stop (LwInferior *self)
{
  gboolean is_attached = self->backend != NULL && self->target->kind == LW_TARGET_PROCESS;
  const char *message =
      is_attached ? _ ("Detached. The process is still running.") : _ ("Debugging stopped.");

  g_signal_emit_by_name (self, "discarded");
  lw_log_add (lw_inferior_get_log (self), LW_LOG_INFO, "%s", message);
  end (self, LW_STATE_IDLE, message);
}

void
lw_inferior_close (LwInferior *self)
{
  g_signal_emit_by_name (self, "discarded");
  lw_inferior_drop_backend (self);
  g_signal_group_set_target (self->machine_signals, NULL);
  g_clear_pointer (&self->target, lw_target_free);
  end (self, LW_STATE_IDLE, _ ("Ready"));
}

LwRecording *
lw_inferior_read_recording (LwInferior *self, GError **error)
{
  g_autoptr (LwRecordingFile) file = NULL;
  g_autofree char *far_path = NULL;
  g_autoptr (GBytes) header = NULL;
  int pid;

  if (self->recording_file == NULL)
    {
      lw_fail (error, LW_ERROR_UNAVAILABLE, _ ("The program is not running."));
      return NULL;
    }
  file = lw_recording_file_ref (self->recording_file);
  pid = lw_backend_get_pid (self->backend);
  if (self->view == NULL || (far_path = lw_recording_file_dup_far_path (file, pid)) == NULL)
    return lw_recording_file_read (file, pid, error);
  header = lw_gdb_read_program_file (self->backend, far_path, sizeof (LwFileHeader));
  return lw_recording_file_read_far (file, pid, header, error);
}
