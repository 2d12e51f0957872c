#include "core/gdb/lw-queue.h"

#include <glib/gi18n.h>

#include "core/gdb/lw-answers.h"
#include "core/gdb/lw-gdb-stack.h"

/* Nothing overtakes a command that has been sent, so this bounds how long a step waits. */
#define MAX_IN_FLIGHT 96
#define MAX_IN_FLIGHT_UNSEEN 24
/* Behind a slow link, a round trip costs more than that wait. */
#define DISTANT_FACTOR 8
#define CLEAN_UP_SLICE 32
#define MAX_CLEAN_UPS 4096
#define UNKNOWN_FRAME (-1)

/* A command that moves the debugger. Replies come in order, so its outcome is known by the time
 * the batches that relied on it are answered. */
typedef struct
{
  LwContext context;
  gboolean answered;
  char *refusal;
} Switch;

/* A batch, or a switch alone, on its way. */
typedef struct
{
  LwQueue *queue;
  LwBatch *batch;
  Switch *thread;
  Switch *frame;
} PendingRequest;

struct _LwQueue
{
  LwMiProcess *process;
  LwCoordinateCache *coordinate_cache;
  GHashTable *answers;
  LwReadAhead *read_ahead;
  gboolean is_distant;
  LwFocus stopped; /* the thread of the stop, until the program is resumed; else zeros */
  GPtrArray *jobs;
  GQueue waiting[LW_N_PRIORITIES];
  GQueue clean_ups;
  guint pump_source;
  gboolean confirms_switches;

  /* Where the debugger will be once it has read all that was sent. NULL if unknown. */
  Switch *thread;
  Switch *frame;
  int frame_level;
  gboolean is_read_only;

  PendingRequest *held; /* a writing batch that waits for its switch */
};

static void
switch_clear (gpointer data)
{
  g_free (((Switch *) data)->refusal);
}

static void
switch_unref (Switch *self)
{
  g_rc_box_release_full (self, switch_clear);
}

static Switch *
switch_ref (Switch *self)
{
  return self != NULL ? g_rc_box_acquire (self) : NULL;
}

static PendingRequest *
pending_request_new (LwQueue *queue, LwBatch *batch, Switch *thread, Switch *frame)
{
  PendingRequest *pending = g_new (PendingRequest, 1);

  *pending = (PendingRequest){ queue, batch, switch_ref (thread), switch_ref (frame) };
  return pending;
}

static void
pending_request_free (PendingRequest *pending)
{
  g_clear_pointer (&pending->thread, switch_unref);
  g_clear_pointer (&pending->frame, switch_unref);
  g_free (pending);
}

static const char *
pending_request_get_refusal (PendingRequest *pending)
{
  if (pending->thread != NULL && pending->thread->refusal != NULL)
    return pending->thread->refusal;
  return pending->frame != NULL ? pending->frame->refusal : NULL;
}

static gboolean
pending_request_is_cleared (PendingRequest *pending)
{
  return (pending->thread == NULL || pending->thread->answered) &&
         (pending->frame == NULL || pending->frame->answered);
}

static void
land (PendingRequest *pending)
{
  LwBatch *batch = pending->batch;

  batch->refusal = g_strdup (pending_request_get_refusal (pending));
  pending_request_free (pending);
  if (batch->job != NULL)
    lw_fiber_wake (&batch->waiter);
  else
    batch->landed (batch->landed_data);
}

static void
forget_frame (LwQueue *self, int level)
{
  g_clear_pointer (&self->frame, switch_unref);
  self->frame_level = level;
}

static void
forget_thread (LwQueue *self)
{
  g_clear_pointer (&self->thread, switch_unref);
  forget_frame (self, UNKNOWN_FRAME);
}

void
lw_queue_forget_answers (LwQueue *self)
{
  g_hash_table_unref (self->answers);
  self->answers = lw_answers_new ();
  lw_read_ahead_forget (self->read_ahead);
}

static void
forget_program (LwQueue *self)
{
  forget_thread (self);
  lw_coordinate_cache_forget (self->coordinate_cache);
  lw_queue_forget_answers (self);
}

void
lw_queue_note_stop (LwQueue *self, const LwMiValue *results)
{
  LwFocus focus;

  forget_program (self);
  self->stopped = lw_gdb_parse_focus (results, &focus) ? focus : (LwFocus){ 0 };
  if (self->stopped.on_device)
    lw_coordinate_cache_note_stop (self->coordinate_cache, &focus, results);
}

GHashTable *
lw_queue_get_answers (LwQueue *self)
{
  return self->answers;
}

LwCoordinateCache *
lw_queue_get_coordinate_cache (LwQueue *self)
{
  return self->coordinate_cache;
}

/* cuda-gdb may settle for the nearest thread. @reached is NULL if it has named none. */
static void
check_arrival (Switch *move, const LwFocus *reached)
{
  if (reached == NULL || !lw_focus_equal (reached, &move->context.focus))
    move->refusal = g_strdup (_ ("That thread is not on the GPU."));
}

static void
on_switched (LwMiReply *reply, gpointer data)
{
  PendingRequest *pending = data;
  Switch *move = pending->thread != NULL ? pending->thread : pending->frame;
  LwFocus reached;

  move->answered = TRUE;
  move->refusal = g_steal_pointer (&reply->error);

  if (move->refusal == NULL && move == pending->thread && move->context.focus.on_device)
    {
      if (lw_gdb_parse_focus (reply->results, &reached))
        {
          lw_coordinate_cache_note_switch (pending->queue->coordinate_cache, &reached,
                                           reply->results);
          check_arrival (move, &reached);
        }
      else if (pending->queue->confirms_switches)
        move->answered = FALSE;
      else
        check_arrival (move, NULL);
    }

  lw_queue_pump (pending->queue);
  pending_request_free (pending);
}

static void
on_confirmed (LwMiReply *reply, gpointer data)
{
  PendingRequest *pending = data;
  LwFocus reached;

  if (!pending->thread->answered)
    check_arrival (pending->thread, lw_gdb_parse_focus_query (reply, &reached) ? &reached : NULL);
  pending->thread->answered = TRUE;

  lw_queue_pump (pending->queue);
  pending_request_free (pending);
}

void
lw_queue_set_confirms_switches (LwQueue *self, gboolean confirms)
{
  self->confirms_switches = confirms;
}

static Switch *
switch_new (const LwContext *context)
{
  Switch *move = g_rc_box_new0 (Switch);

  move->context = *context;
  return move;
}

static void
enter_context (LwQueue *self, const LwContext *context)
{
  const LwFocus *focus = &context->focus;

  if (self->thread == NULL || self->thread->refusal != NULL ||
      !lw_focus_equal (&self->thread->context.focus, focus))
    {
      g_autofree char *command =
          focus->on_device ? lw_coordinate_cache_spell_switch (self->coordinate_cache, focus)
                           : g_strdup_printf ("-thread-select %d", focus->host_thread);

      /* A switch that changes nothing leaves the selected frame as it is. */
      forget_frame (self, focus->on_device && self->frame_level == 0 ? 0 : UNKNOWN_FRAME);
      g_clear_pointer (&self->thread, switch_unref);
      self->thread = switch_new (context);
      lw_mi_process_send (self->process, command, on_switched,
                          pending_request_new (self, NULL, self->thread, NULL));
      if (focus->on_device && self->confirms_switches)
        lw_mi_process_send (self->process, LW_GDB_FOCUS_QUERY, on_confirmed,
                            pending_request_new (self, NULL, self->thread, NULL));
    }

  /* --frame needs --thread, which would leave the GPU. */
  if (self->frame_level != context->frame)
    {
      g_autofree char *command = g_strdup_printf ("-stack-select-frame %d", context->frame);

      forget_frame (self, context->frame);
      self->frame = switch_new (context);
      lw_mi_process_send (self->process, command, on_switched,
                          pending_request_new (self, NULL, NULL, self->frame));
    }
}

/* Writes must be allowed for running, because breakpoints are written to memory. */
static void
set_read_only (LwQueue *self, gboolean is_read_only)
{
  if (self->is_read_only == is_read_only)
    return;

  self->is_read_only = is_read_only;
  lw_mi_process_send (
      self->process,
      is_read_only ? "-gdb-set may-write-memory off" : "-gdb-set may-write-memory on", NULL, NULL);
  lw_mi_process_send (self->process,
                      is_read_only ? "-gdb-set may-call-functions off"
                                   : "-gdb-set may-call-functions on",
                      NULL, NULL);
}

static void
on_reply (LwMiReply *reply, gpointer data)
{
  PendingRequest *pending = data;
  LwBatch *batch = pending->batch;

  *(LwMiReply *) g_ptr_array_index (batch->replies, batch->n_answered++) = *reply;
  *reply = (LwMiReply){ 0 };

  lw_queue_pump (pending->queue);
  if (batch->n_answered == batch->replies->len)
    land (pending);
}

static void
send_commands (LwQueue *self, PendingRequest *pending)
{
  /* Once the debugger has exited, a batch without a job is gone with its last command. */
  LwBatch *batch = pending->batch;
  LwBatchKind kind = batch->kind;
  guint count = batch->commands->len;

  if (count == 0 || pending_request_get_refusal (pending) != NULL ||
      (batch->job != NULL && lw_job_is_cancelled (batch->job)))
    {
      land (pending);
      return;
    }

  if (batch->kind != LW_BATCH_READS || batch->has_context)
    set_read_only (self, batch->kind == LW_BATCH_READS);

  for (guint i = 0; i < count; i++)
    {
      const char *command = g_ptr_array_index (batch->commands, i);

      /* Each of these resets the selected frame. */
      if (g_str_has_prefix (command, "-cuda-") || g_str_has_prefix (command, "-interpreter-exec") ||
          g_str_has_prefix (command, "-thread-"))
        forget_frame (self, self->frame_level == 0 ? 0 : UNKNOWN_FRAME);
      if (g_str_has_prefix (command, "-exec-"))
        self->stopped = (LwFocus){ 0 };
      lw_mi_process_send (self->process, command, on_reply, pending);
    }

  if (kind == LW_BATCH_WRITES || kind == LW_BATCH_ASSIGNS)
    forget_program (self);
  else if (kind == LW_BATCH_BREAKPOINTS)
    forget_thread (self);
}

/* A switch to the thread that has just stopped is not worth a slow round trip. */
static gboolean
is_sure_to_arrive (LwQueue *self, const LwBatch *batch)
{
  return self->is_distant && batch->context.frame == 0 &&
         (self->stopped.on_device || self->stopped.host_thread != 0) &&
         lw_focus_equal (&batch->context.focus, &self->stopped);
}

static void
launch (LwQueue *self, LwBatch *batch)
{
  PendingRequest *pending;

  if (batch->kind == LW_BATCH_ASSIGNS && batch->has_context && batch->context.focus.on_device)
    {
      lw_mi_process_send (self->process,
                          "-interpreter-exec console \"maintenance flush register-cache\"", NULL,
                          NULL);
      forget_thread (self);
    }
  if (batch->has_context)
    enter_context (self, &batch->context);
  pending = batch->has_context ? pending_request_new (self, batch, self->thread, self->frame)
                               : pending_request_new (self, batch, NULL, NULL);

  if ((batch->kind != LW_BATCH_READS || batch->commands->len == 0) &&
      !pending_request_is_cleared (pending) && !is_sure_to_arrive (self, batch))
    self->held = pending;
  else
    send_commands (self, pending);
}

static void
on_cleaned_up (LwMiReply *reply, gpointer data)
{
  lw_queue_pump (data);
}

static void
send_clean_ups (LwQueue *self)
{
  for (guint i = 0; i < CLEAN_UP_SLICE && self->clean_ups.length > 0; i++)
    {
      g_autofree char *command = g_queue_pop_head (&self->clean_ups);

      lw_mi_process_send (self->process, command, on_cleaned_up, self);
    }
}

static gboolean
is_quiet (LwQueue *self)
{
  return lw_mi_process_get_n_pending (self->process) == 0 &&
         !lw_queue_has_jobs (self, LW_PRIORITY_VISIBLE);
}

/* A change of thread costs as much as ten reads, so reads of the present one go first. */
static LwBatch *
take_nearest (LwQueue *self, GQueue *waiting)
{
  for (GList *link = waiting->head; link != NULL && self->thread != NULL; link = link->next)
    {
      LwBatch *batch = link->data;

      if (batch->kind != LW_BATCH_READS)
        break;
      if (!batch->has_context ||
          lw_focus_equal (&batch->context.focus, &self->thread->context.focus))
        {
          g_queue_delete_link (waiting, link);
          return batch;
        }
    }
  return g_queue_pop_head (waiting);
}

static LwBatch *
take_next (LwQueue *self)
{
  if (self->waiting[LW_PRIORITY_CONTROL].length > 0)
    return g_queue_pop_head (&self->waiting[LW_PRIORITY_CONTROL]);
  for (LwPriority priority = LW_PRIORITY_VISIBLE; priority < LW_N_PRIORITIES; priority++)
    if (self->waiting[priority].length > 0 || lw_queue_has_jobs (self, priority))
      return lw_mi_process_get_n_pending (self->process) <
                     (priority == LW_PRIORITY_VISIBLE ? MAX_IN_FLIGHT : MAX_IN_FLIGHT_UNSEEN) *
                         (self->is_distant ? DISTANT_FACTOR : 1U)
                 ? take_nearest (self, &self->waiting[priority])
                 : NULL;
  return NULL;
}

static gboolean
pump (gpointer data)
{
  LwQueue *self = data;
  LwBatch *batch;

  self->pump_source = 0;
  if (self->held != NULL && pending_request_is_cleared (self->held))
    send_commands (self, g_steal_pointer (&self->held));
  while (self->held == NULL && (batch = take_next (self)) != NULL)
    launch (self, batch);

  if (self->held == NULL && (is_quiet (self) || (self->clean_ups.length > MAX_CLEAN_UPS &&
                                                 !lw_queue_has_jobs (self, LW_PRIORITY_CONTROL))))
    send_clean_ups (self);
  return G_SOURCE_REMOVE;
}

void
lw_queue_pump (LwQueue *self)
{
  if (self->pump_source == 0)
    self->pump_source = g_idle_add_full (G_PRIORITY_DEFAULT, pump, self, NULL);
}

void
lw_queue_push (LwQueue *self, LwBatch *batch)
{
  if (batch->kind == LW_BATCH_WRITES || batch->kind == LW_BATCH_ASSIGNS)
    lw_read_ahead_forget (self->read_ahead);
  g_queue_push_tail (&self->waiting[batch->job != NULL ? lw_job_get_batch_priority (batch->job)
                                                       : LW_PRIORITY_CONTROL],
                     batch);
  lw_queue_pump (self);
}

void
lw_queue_send_now (LwQueue *self, LwBatch *batch)
{
  launch (self, batch);
}

void
lw_queue_enter (LwQueue *self, const LwContext *context)
{
  enter_context (self, context);
}

gboolean
lw_queue_is_clear (LwQueue *self)
{
  return self->held == NULL && self->waiting[LW_PRIORITY_CONTROL].length == 0;
}

LwReadAhead *
lw_queue_get_read_ahead (LwQueue *self)
{
  return self->read_ahead;
}

void
lw_queue_add_job (LwQueue *self, LwJob *job)
{
  g_ptr_array_add (self->jobs, job);
}

void
lw_queue_add_clean_ups (LwQueue *self, GPtrArray *clean_ups)
{
  while (clean_ups->len > 0)
    g_queue_push_tail (&self->clean_ups, g_ptr_array_steal_index (clean_ups, clean_ups->len - 1));
}

void
lw_queue_remove_job (LwQueue *self, LwJob *job, GPtrArray *clean_ups)
{
  lw_queue_add_clean_ups (self, clean_ups);
  g_ptr_array_remove_fast (self->jobs, job);
  lw_queue_pump (self);
}

/* Left behind at a lower priority, they would wait for their own job to end. */
void
lw_queue_move_batches (LwQueue *self, LwJob *job)
{
  LwPriority priority = lw_job_get_batch_priority (job);

  for (guint i = priority + 1; i < LW_N_PRIORITIES; i++)
    for (guint left = self->waiting[i].length; left > 0; left--)
      {
        LwBatch *batch = g_queue_pop_head (&self->waiting[i]);

        g_queue_push_tail (&self->waiting[batch->job == job ? priority : i], batch);
      }
  lw_queue_pump (self);
}

void
lw_queue_drop_batches (LwQueue *self, LwJob *job)
{
  for (guint i = 0; i < LW_N_PRIORITIES; i++)
    for (guint left = self->waiting[i].length; left > 0; left--)
      {
        LwBatch *batch = g_queue_pop_head (&self->waiting[i]);

        if (batch->job == job)
          lw_fiber_wake (&batch->waiter);
        else
          g_queue_push_tail (&self->waiting[i], batch);
      }
}

void
lw_queue_cancel_jobs (LwQueue *self)
{
  for (guint i = 0; i < self->jobs->len; i++)
    lw_job_cancel (g_ptr_array_index (self->jobs, i));
}

gboolean
lw_queue_has_jobs (LwQueue *self, LwPriority down_to)
{
  for (guint i = 0; i < self->jobs->len; i++)
    {
      LwJob *job = g_ptr_array_index (self->jobs, i);

      if (lw_job_get_priority (job) <= down_to && !lw_job_is_cancelled (job))
        return TRUE;
    }
  return FALSE;
}

LwQueue *
lw_queue_new (LwMiProcess *process)
{
  LwQueue *self = g_new0 (LwQueue, 1);

  self->process = process;
  self->coordinate_cache = lw_coordinate_cache_new ();
  self->answers = lw_answers_new ();
  self->is_distant =
      lw_machine_is_distant (lw_child_get_machine (lw_mi_process_get_child (process)));
  self->read_ahead = lw_read_ahead_new (self->is_distant ? self : NULL);
  self->jobs = g_ptr_array_new ();
  self->frame_level = UNKNOWN_FRAME;
  return self;
}

void
lw_queue_free (LwQueue *self)
{
  g_clear_handle_id (&self->pump_source, g_source_remove);
  /* Only posted batches can be left. They fail at once. */
  pump (self);
  g_clear_handle_id (&self->pump_source, g_source_remove);
  forget_thread (self);
  g_hash_table_unref (self->answers);
  lw_read_ahead_free (self->read_ahead);
  g_queue_clear_full (&self->clean_ups, g_free);
  lw_coordinate_cache_free (self->coordinate_cache);
  g_ptr_array_unref (self->jobs);
  g_free (self);
}
