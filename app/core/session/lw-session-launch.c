/* Starting and ending the debugger. Each run gets a new one, so nothing carries over but what the
 * session itself holds. */

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-symbols.h"
#include "core/session/lw-session-private.h"
#include "core/session/lw-toolkit.h"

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

void
lw_session_drop_backend (LwSession *self)
{
  lw_runner_reset (self->runner);
  if (self->backend == NULL)
    return;

  g_signal_handlers_disconnect_by_data (self->backend, self);
  g_signal_handlers_disconnect_by_data (self->backend, self->breakpoints);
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
  gboolean was_launching = self->launching;

  end (self, LW_STATE_FAILED, message);
  if (was_launching)
    lw_session_report_problem (self, "%s", message);
  else
    lw_log_add (self->log, LW_LOG_ERROR, "%s", message);
}

static void
on_died (LwSession *self, const char *how)
{
  g_autoptr (GError) error = NULL;

  if (self->launching && self->target->kind == LW_TARGET_DUMP)
    lw_fail (&error, LW_ERROR_FAILED,
             _ ("The debugger died while opening “%s” (%s). The dump may be damaged or truncated; "
                "copy or record it again."),
             self->target->path, how);
  else if (self->launching)
    lw_fail (&error, LW_ERROR_FAILED,
             _ ("The debugger died while opening “%s” (%s). Check that it runs in a terminal."),
             self->target->path, how);
  else
    lw_fail (&error, LW_ERROR_FAILED,
             _ ("The debugger died (%s). Breakpoints and watches are kept; restart to go on."),
             how);
  lw_session_fail (self, error->message);
}

static void
on_message (LwSession *self, const char *text)
{
  lw_log_add (self->log, LW_LOG_WARNING, "%s", text);
}

static gboolean
spawn (LwSession *self, GError **error)
{
  g_autofree char *preferred = g_settings_get_string (self->settings, "debugger");
  g_autofree char *debugger = NULL;
  const char *wanted = self->debugger_path != NULL ? self->debugger_path : self->target->debugger;

  if (!lw_target_check (self->target, error) ||
      !lw_elf_inspect (self->target->path, &self->elf, error))
    return FALSE;
  debugger = lw_toolkit_find_debugger (wanted != NULL ? wanted : preferred, error);
  if (debugger == NULL || (self->backend = lw_gdb_spawn (debugger, self->target, error)) == NULL)
    return FALSE;

  g_signal_connect_swapped (self->backend, "died", G_CALLBACK (on_died), self);
  g_signal_connect_swapped (self->backend, "message", G_CALLBACK (on_message), self);
  g_signal_connect_swapped (self->backend, "breakpoint-changed", G_CALLBACK (lw_breakpoints_update),
                            self->breakpoints);
  return TRUE;
}

static void
launch (LwSession *self, LwJobFunc func)
{
  g_autofree char *name = lw_target_dup_name (self->target);
  g_autofree char *message = g_strdup_printf (_ ("Opening %s…"), name);
  g_autoptr (GError) error = NULL;

  end (self, LW_STATE_RUNNING, message);
  self->launching = TRUE;
  if (spawn (self, &error))
    lw_job_unref (lw_job_start (self->backend, LW_PRIORITY_CONTROL, func, g_object_ref (self),
                                g_object_unref));
  else
    lw_session_fail (self, error->message);
}

static void
fail_launch (LwSession *self, LwJob *job, GError *error)
{
  g_autofree char *path = g_filename_display_name (self->target->path);
  g_autofree char *message = g_strdup_printf (_ ("Cannot debug “%s”. %s"), path, error->message);

  if (!lw_job_is_cancelled (job))
    lw_session_fail (self, message);
}

static void
open_dump (LwJob *job, gpointer data)
{
  LwSession *self = data;
  g_autoptr (GError) error = NULL;
  LwStop *stop = NULL;

  if (lw_gdb_set_up (job, &self->debugger, &error) && !self->debugger.has_cuda)
    lw_fail (&error, LW_ERROR_FAILED,
             _ ("A GPU dump needs cuda-gdb, and the debugger is %s. Install cuda-gdb from the CUDA "
                "Toolkit or conda-forge."),
             self->debugger.name);
  if (error == NULL)
    stop = lw_gdb_open_dump (job, &error);

  if (stop != NULL)
    lw_session_show_stop (self, job, stop);
  else
    fail_launch (self, job, error);
}

static char *
find_limitation (LwSession *self, gboolean has_lines)
{
  if (self->elf.has_gpu_code && !self->debugger.has_cuda)
    return g_strdup_printf (
        _ ("The debugger is %s, not cuda-gdb, so only host code can be debugged: no breakpoints in "
           "kernels, no warps and no GPU memory. Install cuda-gdb, or set CUDA_HOME."),
        self->debugger.name);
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

static gboolean
has_main_source (LwJob *job, LwLineInfo *main_line)
{
  g_auto (GStrv) sources = NULL;

  if (lw_gdb_find_main (job, main_line))
    return TRUE;
  sources = lw_gdb_list_sources (job, NULL);
  return sources[0] != NULL;
}

/* Shows the source of main(), so that there is somewhere to click a breakpoint. */
static void
look_at_program (LwJob *job, gpointer data)
{
  LwSession *self = data;
  g_auto (LwLineInfo) main_line = { 0 };
  g_autoptr (GError) error = NULL;
  g_autofree char *limitation = NULL;
  gboolean has_lines;

  if (!lw_gdb_set_up (job, &self->debugger, &error))
    {
      fail_launch (self, job, error);
      return;
    }

  has_lines = has_main_source (job, &main_line);
  if (lw_job_is_cancelled (job))
    return;

  limitation = find_limitation (self, has_lines);
  end (self, LW_STATE_IDLE, _ ("Ready. Click left of a line to set a breakpoint, then press F5."));
  if (limitation != NULL)
    {
      lw_log_add (self->log, LW_LOG_WARNING, "%s", limitation);
      lw_session_set_advice (self, limitation, FALSE);
    }
  if (main_line.file != NULL)
    lw_session_reveal (self, main_line.file, main_line.line);
}

static void
run_program (LwJob *job, gpointer data)
{
  LwSession *self = data;
  g_autoptr (GError) error = NULL;
  g_autofree char *name = lw_target_dup_name (self->target);

  if (!lw_gdb_set_up (job, &self->debugger, &error) ||
      !lw_gdb_prepare_program (job, self->target, self->terminal, &error))
    {
      fail_launch (self, job, error);
      return;
    }

  lw_log_add (self->log, LW_LOG_INFO, _ ("Starting %s under %s."), name, self->debugger.name);
  if (!lw_runner_launch (self->runner, job, &error))
    fail_launch (self, job, error);
}

/* A dump is opened and shown. A program waits for lw_session_start(). */
void
lw_session_open (LwSession *self, const LwTarget *target)
{
  g_autoptr (LwTarget) previous = g_steal_pointer (&self->target);
  g_autofree char *folder = g_path_get_dirname (target->path);

  lw_session_drop_backend (self);
  self->target = lw_target_copy (target);
  lw_source_map_set_fallback_folder (self->source_map, folder);
  launch (self, target->kind == LW_TARGET_DUMP ? open_dump : look_at_program);
}

/* Starts from the beginning, ending the run that there may be. */
void
lw_session_start (LwSession *self)
{
  g_return_if_fail (self->target != NULL);

  launch (self, self->target->kind == LW_TARGET_DUMP ? open_dump : run_program);
}

void
lw_session_stop (LwSession *self)
{
  lw_log_add (self->log, LW_LOG_INFO, _ ("Debugging stopped."));
  end (self, LW_STATE_IDLE, _ ("Debugging stopped."));
}

/* Ends the run and forgets the target. The owner calls this before it lets go of the session. */
void
lw_session_close (LwSession *self)
{
  lw_session_drop_backend (self);
  g_clear_pointer (&self->target, lw_target_free);
  end (self, LW_STATE_IDLE, _ ("Ready"));
}
