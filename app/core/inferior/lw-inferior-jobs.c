/* The first job of a new debugger, for each kind of target. */

#include <glib/gi18n.h>

#include "core/gdb/lw-gdb-connect.h"
#include "core/gdb/lw-gdb-dump.h"
#include "core/gdb/lw-gdb-fault.h"
#include "core/gdb/lw-gdb-symbols.h"
#include "core/inferior/lw-inferior-private.h"
#include "core/system/lw-process.h"
#include "core/system/lw-python.h"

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
        lw_log_add (lw_inferior_get_log (self), LW_LOG_WARNING,
                    _ ("The debugger command “%s” was not carried out. %s"), *line,
                    failure->message);
      else if (*output != '\0')
        lw_log_add (lw_inferior_get_log (self), LW_LOG_INFO, "%s", output);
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

void
lw_inferior_open_dump_job (LwJob *job, gpointer data)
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
  lw_log_add (lw_inferior_get_log (self), LW_LOG_WARNING, "%s", advice);
  if (self->target->caveat == NULL)
    lw_inferior_set_advice (self, advice, FALSE);
}

void
lw_inferior_inspect_job (LwJob *job, gpointer data)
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
  lw_inferior_show_ready (self, main_line.file, main_line.line);
  give_advice (self, limitation);
}

void
lw_inferior_run_job (LwJob *job, gpointer data)
{
  LwInferior *self = data;
  g_autoptr (GError) error = NULL;
  g_autofree char *name = NULL;
  g_autofree char *limitation = NULL;

  if (lw_job_is_cancelled (job))
    return;
  if (self->wrapper == NULL)
    lw_log_begin (lw_inferior_get_log (self), LW_LOG_RUN);
  if (!set_up (self, job, &error) || !lw_gdb_set_terminal (job, &error))
    {
      fail_launch (self, job, error);
      return;
    }

  name = lw_target_dup_name (self->target);
  lw_log_add (lw_inferior_get_log (self), LW_LOG_INFO, _ ("Starting %s under %s."), name,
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
void
lw_inferior_attach_job (LwJob *job, gpointer data)
{
  LwInferior *self = data;
  g_autoptr (GError) error = NULL;

  if (set_up (self, job, &error) && lw_gdb_get_current_host_thread (job) == 0 &&
      lw_job_check (job, &error))
    lw_process_explain_refusal (self->target->machine, self->target->pid, &error);

  if (error == NULL && lw_job_check (job, &error))
    show_first_stop (self, job, g_strdup_printf (_ ("Attached to process %d."), self->target->pid));
  else
    fail_launch (self, job, error);
}

void
lw_inferior_connect_job (LwJob *job, gpointer data)
{
  LwInferior *self = data;
  g_auto (LwLineInfo) main_line = { 0 };
  g_autoptr (GError) error = NULL;

  lw_log_begin (lw_inferior_get_log (self), LW_LOG_RUN);
  if (set_up (self, job, &error) && self->target->server_command != NULL)
    self->server = lw_server_start (self->target, lw_inferior_get_log (self), &error);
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
