#include "core/inferior/lw-watchdog.h"

#include <glib/gi18n.h>
#include <signal.h>

#include "core/gdb/lw-gdb-connection.h"
#include "core/inferior/lw-inferior-private.h"
#include "core/inferior/lw-server.h"
#include "core/system/lw-process.h"

#define TICK_MSEC 1000
/* Saving a dump of a full GPU, the slowest thing that it is asked, takes 7 s. */
#define PATIENCE (15 * G_TIME_SPAN_SECOND)
#define PING_PATIENCE (3 * G_TIME_SPAN_SECOND)

/* What a dump may cost. That of a full H200 has 128 MB of state, and takes 0.7 GB and 3 s. */
#define MEBIBYTE (G_GUINT64_CONSTANT (1) << 20)
#define DUMP_MEMORY (768 * MEBIBYTE)
#define DUMP_MEMORY_PER_BYTE 32
#define DUMP_CPU_TIME (8 * G_TIME_SPAN_SECOND)
#define DUMP_CPU_TIME_PER_MEBIBYTE G_TIME_SPAN_SECOND

typedef enum
{
  ANSWERING,
  SILENT,
  SUSPENDED,
  SERVER_SILENT,
} Condition;

/* What /proc says. A thread reads it, since on another machine that takes round trips. */
typedef struct
{
  LwMachine *machine;
  int debugger;
  int program;
  int served; /* the program of a server */
  gboolean is_dump;

  LwProcessUsage usage;
  gboolean is_suspended;
  gboolean is_program_dead;
  gboolean is_server_suspended;
} Sample;

struct _LwWatchdog
{
  LwInferior *inferior;
  LwConnection *connection; /* NULL unless the target is remote */
  Condition condition;
  guint source;
  GCancellable *sampling; /* NULL between samples */
  gint64 last_idle;       /* when it last owed no answer */

  guint64 max_memory;
  GTimeSpan max_cpu_time; /* for one command; 0 if there is no bound */
  guint n_answered;
  GTimeSpan cpu_time; /* that it had used when it gave the last of those answers */
};

static char *
find_excess (LwWatchdog *self, LwProcessUsage usage)
{
  LwBackend *backend = self->inferior->backend;
  gboolean is_dump = self->inferior->target->kind == LW_TARGET_DUMP;
  g_autofree char *size = g_format_size (usage.memory);
  const char *path = self->inferior->target->path;

  if (lw_backend_get_n_answered (backend) != self->n_answered ||
      !lw_backend_is_silent (backend, G_MAXINT64))
    self->cpu_time = usage.cpu_time;
  self->n_answered = lw_backend_get_n_answered (backend);

  if (usage.memory > self->max_memory)
    return g_strdup_printf (
        is_dump ? _ ("The debugger took %s of memory for “%s” and was terminated. The dump may be "
                     "damaged; copy or record it again.")
                : _ ("The debugger took %s of memory for “%s”, most of what this machine has, and "
                     "was terminated. The debug information may be damaged; rebuild the program."),
        size, path);
  if (self->max_cpu_time > 0 && usage.cpu_time - self->cpu_time > self->max_cpu_time)
    return g_strdup_printf (_ ("The debugger worked for %d s on one query about “%s” and was "
                               "terminated. The dump may be damaged; copy or record it again."),
                            (int) ((usage.cpu_time - self->cpu_time) / G_TIME_SPAN_SECOND), path);
  return NULL;
}

/* Returns whether it has ended the run, and so freed @self. */
static gboolean
end_runaway (LwWatchdog *self, const Sample *sample)
{
  int pid = lw_backend_get_own_pid (self->inferior->backend);
  g_autofree char *excess = pid != 0 ? find_excess (self, sample->usage) : NULL;

  if (excess == NULL)
    return FALSE;

  /* It leads a process group, which a program that it has launched is not in. */
  lw_machine_kill (sample->machine, -pid, SIGKILL);
  lw_inferior_fail (self->inferior, excess);
  return TRUE;
}

/* While its program runs a server answers nothing, so only one on this machine is seen to freeze.
 */
static gboolean
is_server_silent (LwWatchdog *self, const Sample *sample)
{
  return lw_connection_get_delay (self->connection) > PING_PATIENCE || sample->is_server_suspended;
}

static Condition
examine (LwWatchdog *self, const Sample *sample)
{
  LwBackend *backend = self->inferior->backend;
  gint64 now = g_get_monotonic_time ();

  if (sample->is_suspended)
    return SUSPENDED;
  if (!lw_backend_is_silent (backend, now - TICK_MSEC * G_TIME_SPAN_MILLISECOND))
    self->last_idle = now;

  if (self->connection != NULL && is_server_silent (self, sample))
    return SERVER_SILENT;
  /* A start shows its own progress. */
  return now - self->last_idle > PATIENCE && !self->inferior->launching ? SILENT : ANSWERING;
}

static char *
describe (LwWatchdog *self, Condition condition)
{
  if (condition == SERVER_SILENT || (condition == SILENT && self->connection != NULL))
    return lw_server_explain_silence (self->inferior->target);
  return g_strdup (
      condition == SUSPENDED
          ? _ ("The debugger has been suspended by a signal. Send it SIGCONT, or restart: "
               "breakpoints, watches and the layout are kept.")
          : _ ("The debugger is taking a long time to respond. Wait, or restart: breakpoints, "
               "watches and the layout are kept."));
}

static void
set_condition (LwWatchdog *self, Condition condition)
{
  g_autofree char *advice = describe (self, condition != ANSWERING ? condition : self->condition);

  self->condition = condition;
  if (condition != ANSWERING)
    {
      lw_log_add (lw_inferior_get_log (self->inferior), LW_LOG_WARNING, "%s", advice);
      lw_inferior_set_advice (self->inferior, advice, TRUE);
    }
  else if (g_strcmp0 (self->inferior->advice, advice) == 0)
    lw_inferior_dismiss_advice (self->inferior);
}

static void
sample_free (gpointer data)
{
  g_clear_object (&((Sample *) data)->machine);
  g_free (data);
}

static void
take_sample (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Sample *self = data;

  /* With a dump, its children are the disassemblers; otherwise they are the program. */
  self->usage = lw_process_measure (self->machine, self->debugger, self->is_dump);
  self->is_suspended = lw_process_is_suspended (self->machine, self->debugger);
  self->is_program_dead = self->program == 0 || lw_process_is_dead (self->machine, self->program);
  self->is_server_suspended =
      self->served != 0 && lw_process_has_suspended_server (self->machine, self->served);
  g_task_return_boolean (task, TRUE);
}

static void
on_sampled (GObject *source, GAsyncResult *result, gpointer data)
{
  const Sample *sample = g_task_get_task_data (G_TASK (result));
  LwWatchdog *self = data;
  gboolean is_stopped;
  Condition condition;

  if (!g_task_propagate_boolean (G_TASK (result), NULL))
    return;
  g_clear_object (&self->sampling);
  is_stopped = self->inferior->state == LW_STATE_STOPPED;
  if ((is_stopped && sample->is_program_dead && lw_inferior_notice_kill (self->inferior)) ||
      end_runaway (self, sample))
    return;

  condition = examine (self, sample);
  if (condition != self->condition)
    set_condition (self, condition);
  if (self->connection != NULL && is_stopped && condition == ANSWERING)
    lw_connection_ping (self->connection);
}

static gboolean
on_tick (gpointer data)
{
  LwWatchdog *self = data;
  LwBackend *backend = self->inferior->backend;
  g_autoptr (GTask) task = NULL;
  Sample *sample;

  if (self->sampling != NULL)
    return G_SOURCE_CONTINUE;

  sample = g_new0 (Sample, 1);
  g_set_object (&sample->machine, lw_backend_get_machine (backend));
  sample->debugger = lw_backend_get_own_pid (backend);
  sample->program = lw_backend_get_pid (backend);
  sample->served = self->connection != NULL ? lw_connection_get_pid (self->connection) : 0;
  sample->is_dump = self->inferior->target->kind == LW_TARGET_DUMP;
  task = g_task_new (NULL, self->sampling = g_cancellable_new (), on_sampled, self);
  g_task_set_task_data (task, sample, sample_free);
  g_task_run_in_thread (task, take_sample);
  return G_SOURCE_CONTINUE;
}

static void
on_connection_lost (gpointer data)
{
  LwWatchdog *self = data;
  g_autofree char *message =
      g_strdup_printf (_ ("The connection to the server at %s is lost. Restart to connect again: "
                          "breakpoints, watches and the layout are kept."),
                       self->inferior->target->address);

  self->condition = SERVER_SILENT;
  lw_inferior_fail (self->inferior, message);
}

/* It must be freed before the inferior lets go of its backend. */
LwWatchdog *
lw_watchdog_new (LwInferior *inferior)
{
  LwWatchdog *self = g_new0 (LwWatchdog, 1);

  self->inferior = inferior;
  self->source = g_timeout_add (TICK_MSEC, on_tick, self);
  self->last_idle = g_get_monotonic_time ();
  /* A program's size says little of its libraries' debug information. */
  self->max_memory = lw_machine_get_memory (inferior->target->machine) / 4 * 3;
  if (inferior->target->kind == LW_TARGET_REMOTE)
    self->connection = lw_connection_new (inferior->backend, on_connection_lost, self);
  return self;
}

void
lw_watchdog_free (LwWatchdog *self)
{
  g_source_remove (self->source);
  g_cancellable_cancel (self->sampling);
  g_clear_object (&self->sampling);
  g_clear_pointer (&self->connection, lw_connection_free);
  g_free (self);
}

/* Damage to a dump can make the debugger grow or spin without end. From now on, it may use only as
 * much as @dump accounts for. The time is the processor's, so a busy machine makes no difference.
 */
void
lw_watchdog_fit_dump (LwWatchdog *self, const LwDumpFile *dump)
{
  self->max_memory =
      MIN (self->max_memory, DUMP_MEMORY + dump->size + dump->state_size * DUMP_MEMORY_PER_BYTE);
  self->max_cpu_time =
      DUMP_CPU_TIME +
      (GTimeSpan) ((dump->state_size + dump->size / 64) / MEBIBYTE) * DUMP_CPU_TIME_PER_MEBIBYTE;
}

/* Whether the debugger or its server is frozen, so that there is no point in waiting for it. @self
 * may be NULL. */
gboolean
lw_watchdog_is_frozen (LwWatchdog *self)
{
  return self != NULL && (self->condition == SUSPENDED || self->condition == SERVER_SILENT);
}

gboolean
lw_watchdog_is_answering (LwWatchdog *self)
{
  return self == NULL || self->condition == ANSWERING;
}
