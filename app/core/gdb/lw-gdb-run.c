#include "core/gdb/lw-gdb-run.h"

#include <signal.h>
#include <string.h>

#include "core/gdb/lw-backend-private.h"
#include "core/system/lw-process.h"

LwStop *
lw_stop_new (LwStopReason reason)
{
  LwStop *self = g_new0 (LwStop, 1);

  self->reason = reason;
  self->frame = g_new0 (LwFrame, 1);
  return self;
}

void
lw_stop_free (LwStop *self)
{
  lw_frame_free (self->frame);
  g_free (self->signal);
  g_free (self->description);
  g_free (self->old_value);
  g_free (self->new_value);
  g_free (self->remark);
  g_free (self->result_name);
  g_free (self->result);
  g_free (self);
}

gboolean
lw_stop_is_end (const LwStop *self)
{
  return self->reason == LW_STOP_EXITED || self->reason == LW_STOP_KILLED;
}

static LwStopReason
classify_signal (const char *name)
{
  if (g_str_has_prefix (name, "CUDA_EXCEPTION"))
    return LW_STOP_EXCEPTION;
  if (g_str_equal (name, "CUDA API ERROR"))
    return LW_STOP_API_ERROR;
  if (g_str_equal (name, "SIGINT") || g_str_equal (name, "SIGSTOP") || g_str_equal (name, "0"))
    return LW_STOP_INTERRUPT;
  return LW_STOP_SIGNAL;
}

static LwStopReason
classify (const LwMiValue *results)
{
  const char *reason = lw_mi_get_string (results, "reason");
  const char *signal = lw_mi_get_string (results, "signal-name");

  if (reason == NULL)
    return LW_STOP_STEP;
  if (g_str_equal (reason, "exited-signalled"))
    return LW_STOP_KILLED;
  if (g_str_has_prefix (reason, "exited"))
    return LW_STOP_EXITED;
  if (g_str_equal (reason, "breakpoint-hit"))
    return lw_mi_get (results, "bkptno") != NULL ? LW_STOP_BREAKPOINT : LW_STOP_KERNEL_LAUNCH;
  if (strstr (reason, "watchpoint") != NULL)
    return LW_STOP_DATA;
  return signal != NULL ? classify_signal (signal) : LW_STOP_STEP;
}

static LwStop *
parse_stop (const LwMiValue *results)
{
  LwStop *stop = g_new0 (LwStop, 1);
  const char *exit_code = lw_mi_get_string (results, "exit-code");

  stop->reason = classify (results);
  stop->has_focus = lw_gdb_parse_focus (results, &stop->focus);
  stop->frame = lw_gdb_parse_frame (lw_mi_get (results, "frame"));
  stop->breakpoint =
      lw_mi_get_int (results, "bkptno", lw_mi_get_int (lw_mi_get (results, "wpt"), "number", 0));
  stop->exit_code = exit_code != NULL ? (int) g_ascii_strtoll (exit_code, NULL, 8) : 0;
  stop->signal = lw_mi_dup_text (results, "signal-name");
  stop->description = lw_mi_dup_text (results, "signal-meaning");
  stop->error_pc = lw_mi_get_address (results, "pc");
  stop->old_value = lw_mi_dup_text (lw_mi_get (results, "value"), "old");
  stop->new_value = lw_mi_dup_text (lw_mi_get (results, "value"), "new");
  stop->result = lw_mi_dup_text (results, "gdb-result-var");
  return stop;
}

void
lw_gdb_set_run_options (LwJob *job, const LwRunOptions *options)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_WRITES);

  lw_batch_add (batch, "-gdb-set cuda break_on_launch %s",
                options->break_on_launch ? "application" : "none");
  lw_batch_add (batch, "-gdb-set cuda api_failures %s",
                options->break_on_api_error ? "stop" : "ignore");
  lw_batch_add (batch, "-gdb-set follow-fork-mode %s", options->follow_child ? "child" : "parent");
  lw_batch_run (batch, NULL);
}

void
lw_gdb_handle_signals (LwJob *job, const char *signals, gboolean stops, gboolean passes)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, NULL, LW_BATCH_BREAKPOINTS);

  lw_batch_add_console (batch, "handle %s %s %s", signals, stops ? "stop" : "noprint",
                        passes ? "pass" : "nopass");
  lw_batch_run (batch, NULL);
}

gboolean
lw_gdb_set_pc (LwJob *job, const LwFocus *thread, guint64 address, GError **error)
{
  g_autoptr (LwBatch) batch = lw_batch_new (job, &(LwContext){ *thread, 0 }, LW_BATCH_WRITES);
  const LwMiReply *reply =
      lw_batch_add_evaluation (batch, "$pc = 0x%" G_GINT64_MODIFIER "x", address);

  return lw_batch_run_for (batch, reply, error);
}

LwStop *
lw_gdb_resume (LwJob *job, const LwContext *context, LwResume how, GError **error)
{
  static const char *const commands[] = {
    [LW_RESUME_RUN] = "run",
    [LW_RESUME_CONTINUE] = "continue",
    [LW_RESUME_NEXT] = "next",
    [LW_RESUME_STEP] = "step",
    [LW_RESUME_FINISH] = "finish",
    [LW_RESUME_STEP_INSTRUCTION] = "step-instruction",
    [LW_RESUME_NEXT_INSTRUCTION] = "next-instruction",
  };
  LwBackend *backend = lw_job_get_backend (job);
  g_autoptr (LwBatch) batch = lw_batch_new (job, context, LW_BATCH_WRITES);
  const LwMiReply *reply = lw_batch_add (batch, "-exec-%s", commands[how]);
  g_autoptr (LwMiValue) results = NULL;
  gboolean has_arrived;
  LwStop *stop;

  lw_backend_expect_stop (backend);
  if (!lw_batch_run_for (batch, reply, error))
    return NULL;

  results = lw_backend_wait_for_stop (backend, job, error);
  if (results == NULL)
    return NULL;

  stop = parse_stop (results);
  has_arrived =
      stop->has_focus && (stop->reason == LW_STOP_BREAKPOINT || stop->reason == LW_STOP_STEP);
  lw_backend_set_arrival (backend, has_arrived ? &stop->focus : NULL);
  if (has_arrived)
    lw_read_ahead_start (lw_queue_get_read_ahead (lw_backend_get_queue (backend)), backend,
                         &stop->focus, stop->frame,
                         how != LW_RESUME_RUN && how != LW_RESUME_CONTINUE);
  return stop;
}

const LwFocus *
lw_gdb_get_arrival (LwJob *job)
{
  return lw_backend_get_arrival (lw_job_get_backend (job));
}

static void
send_interrupt (LwBackend *backend)
{
  lw_mi_process_send (lw_backend_get_process (backend), "-exec-interrupt", NULL, NULL);
}

static void
on_ready_for_signal (LwMiReply *reply, gpointer data)
{
  g_autoptr (LwBackend) backend = data;

  if (!lw_backend_send_sigstop (backend))
    send_interrupt (backend);
}

/* Asks a running program to stop. The stop goes to whoever resumed it.  -exec-interrupt sends
 * SIGINT, which a program that uses sigwait() or signalfd() takes unseen by the debugger. It is
 * kept for a server on another machine, whose protocol has nothing else. */
void
lw_gdb_interrupt (LwBackend *backend)
{
  /* By its reply the debugger is past starting the program, when it passes every signal on. */
  lw_mi_process_send (lw_backend_get_process (backend), "-list-features", on_ready_for_signal,
                      g_object_ref (backend));
}

/* While it steps a warp, cuda-gdb holds the host and looks only for a pending SIGINT. It takes that
 * back through the main thread, and would hang if that blocks it. Such a step runs to its end. */
void
lw_gdb_interrupt_gpu_step (LwBackend *backend)
{
  if (lw_process_blocks_signal (lw_backend_get_machine (backend),
                                lw_backend_get_signal_pid (backend), SIGINT))
    lw_gdb_interrupt (backend);
  else
    send_interrupt (backend);
}

/* While it works on a command the debugger reads no others, but it still takes SIGINT. During a
 * call of a function it would pass that on to the program. */
void
lw_gdb_interrupt_command (LwBackend *backend)
{
  if (!lw_process_is_running (lw_backend_get_machine (backend),
                              lw_backend_get_signal_pid (backend)) ||
      !lw_backend_send_sigstop (backend))
    lw_mi_process_signal (lw_backend_get_process (backend), SIGINT);
}
