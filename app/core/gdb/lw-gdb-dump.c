#include "core/gdb/lw-gdb-dump.h"

#include <glib/gi18n.h>
#include <signal.h>
#include <string.h>

#include "core/base/lw-scratch.h"
#include "core/gdb/lw-gdb-caches.h"
#include "core/gdb/lw-gdb-launch.h"
#include "core/system/lw-core-file.h"

/* Work on the file, which can take long, and so is done in a thread. */
typedef struct
{
  const char *path;
  LwDumpFile *inspected;
  const LwDumpFile *original;
  const char *copy;
  GError *error;
} Task;

static void
inspect_in_thread (gpointer data)
{
  Task *task = data;

  lw_dump_file_read (task->inspected, task->path, &task->error);
}

static void
copy_in_thread (gpointer data)
{
  Task *task = data;

  lw_dump_file_copy_unmarked (task->original, task->path, task->copy, &task->error);
}

static gboolean
run_task (LwJob *job, LwFiberFunc func, Task *task, GError **error)
{
  lw_fiber_run_in_thread (func, task);
  if (task->error == NULL)
    return lw_job_check (job, error);
  g_propagate_error (error, task->error);
  return FALSE;
}

gboolean
lw_gdb_inspect_dump (LwJob *job, const char *path, LwDumpFile *dump, GError **error)
{
  return run_task (job, inspect_in_thread, &(Task){ path, .inspected = dump }, error);
}

static gboolean
explain_refusal (const char *refusal, GError **error)
{
  if (strstr (refusal, "ABI version") != NULL || strstr (refusal, "'ident' verification") != NULL ||
      strstr (refusal, "nsupported") != NULL)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The debugger is too old for this dump (%s). Use a cuda-gdb at least as new "
                       "as the driver that wrote it."),
                    refusal);
  return lw_fail (error, LW_ERROR_FAILED,
                  _ ("The debugger cannot read the dump (%s). Copy or record it again."), refusal);
}

/* @copy is NULL for the dump that the debugger was started with. */
static gboolean
select_dump (LwJob *job, const char *copy, gboolean has_core, GError **error)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_WRITES);
  g_autofree char *path = copy != NULL ? g_strdup (lw_path_get_native (copy))
                                       : g_strdup_printf ("/proc/self/fd/%d", LW_GDB_DUMP_FD);
  const LwMiReply *reply =
      has_core
          ? lw_batch_add (batch, "-target-select core /proc/self/fd/%d %s", LW_GDB_CORE_FD, path)
          : lw_batch_add (batch, "-target-select cudacore %s", path);

  return lw_batch_run (batch, error) &&
         (reply->error == NULL || explain_refusal (reply->error, error));
}

/* An exception that only an SM has is taken from the file: cuda-gdb 12.4 overlooks it, and 13.1 and
 * 13.2 abort on it, so that they must be given a copy without. */
LwStop *
lw_gdb_open_dump (LwJob *job,
                  const LwTarget *target,
                  const LwDumpFile *dump,
                  const LwDebuggerInfo *debugger,
                  GError **error)
{
  gboolean needs_copy = dump->exception != NULL && debugger->version > LW_GDB_VERSION (12, 9);
  g_auto (LwScratchFile) copy =
      needs_copy ? lw_scratch_file_make_large (target->machine) : (LwScratchFile){ 0 };
  Task task = { target->path, .original = dump, .copy = copy.path };
  gboolean is_open = (!needs_copy || run_task (job, copy_in_thread, &task, error)) &&
                     select_dump (job, task.copy, target->core != NULL, error);
  LwStop *stop;

  lw_job_get_caches (job)->omissions = dump->omissions;
  lw_job_get_caches (job)->managed = g_array_ref (dump->managed);
  if (!is_open)
    return NULL;

  stop = lw_gdb_find_first_stop (job, dump->exception != NULL ? LW_STOP_EXCEPTION : LW_STOP_DUMP);
  stop->description = g_strdup (dump->exception);
  stop->error_pc = dump->error_pc;
  stop->is_finding = dump->omits_lanes;
  stop->signal = dump->has_trap ? g_strdup ("SIGTRAP") : NULL;
  stop->kernel_entry = dump->kernel_entry;
  return stop;
}

LwOmissions
lw_gdb_get_dump_omissions (LwJob *job)
{
  return lw_job_get_caches (job)->omissions;
}

gboolean
lw_gdb_dump_has_managed (LwJob *job, guint64 address)
{
  const GArray *ends = lw_job_get_caches (job)->managed;

  for (guint i = 0; ends != NULL && i < ends->len; i += 2)
    if (address >= g_array_index (ends, guint64, i) &&
        address < g_array_index (ends, guint64, i + 1))
      return TRUE;
  return FALSE;
}

LwStop *
lw_gdb_open_core (LwJob *job, const char *path, GError **error)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_WRITES);
  const LwMiReply *reply =
      lw_batch_add (batch, "-target-select core /proc/self/fd/%d", LW_GDB_CORE_FD);
  g_auto (LwCoreFile) core = { 0 };
  LwStop *stop;

  lw_core_file_read (&core, path);
  if (!lw_batch_run (batch, error) ||
      (reply->error != NULL && !explain_refusal (reply->error, error)))
    return NULL;

  /* A debugger that writes a core file has stopped the process with one of these. */
  if (sigabbrev_np (core.signal) == NULL || core.signal == SIGSTOP || core.signal == SIGINT ||
      core.signal == SIGTRAP)
    return lw_stop_new (LW_STOP_DUMP);
  stop = lw_stop_new (LW_STOP_SIGNAL);
  stop->signal = g_strconcat ("SIG", sigabbrev_np (core.signal), NULL);
  stop->description = g_strdup (g_strsignal (core.signal));
  return stop;
}
