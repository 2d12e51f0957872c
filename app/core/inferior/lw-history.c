#include "core/inferior/lw-history.h"

#include <glib/gi18n.h>

#include "core/inferior/lw-inferior-private.h"

gboolean
lw_history_is_kept (LwInferior *self)
{
  return lw_inferior_is_live (self) || (self->target != NULL && self->target->has_sequel);
}

guint
lw_history_get_count (LwInferior *self)
{
  return self->records->len;
}

LwRecord *
lw_history_get (LwInferior *self, guint steps_back)
{
  return steps_back < self->records->len
             ? g_ptr_array_index (self->records, self->records->len - 1 - steps_back)
             : NULL;
}

LwRecord *
lw_history_get_open (LwInferior *self, const LwView *view)
{
  LwRecord *record = lw_history_get (self, 0);

  return record != NULL && lw_record_is_of (record, view) ? record : NULL;
}

guint
lw_history_get_steps_back (LwInferior *self)
{
  return self->steps_back;
}

const LwRecord *
lw_history_get_past (LwInferior *self)
{
  return self->past_view != NULL ? lw_history_get (self, self->steps_back) : NULL;
}

LwView *
lw_inferior_get_shown_view (LwInferior *self)
{
  return self->past_view != NULL ? self->past_view : self->view;
}

static void
add_record (LwInferior *self, const LwView *view)
{
  LwRecord *last = lw_history_get (self, 0);

  if (last != NULL)
    self->records_size += last->size = lw_record_measure (last);
  while (self->records->len >= LW_HISTORY_MAX_STOPS || self->records_size > LW_HISTORY_MAX_BYTES)
    {
      self->records_size -= ((LwRecord *) g_ptr_array_index (self->records, 0))->size;
      g_ptr_array_remove_index (self->records, 0);
    }
  g_ptr_array_add (self->records, lw_record_new (view, self->stop->reason));
}

static void
leave_past (LwInferior *self)
{
  self->steps_back = 0;
  g_clear_pointer (&self->past_view, lw_view_unref);
  g_clear_pointer (&self->past_message, g_free);
}

/* Selecting a frame is only a look around, and leaves the stop's place as it is. */
void
lw_history_follow (LwInferior *self, const LwView *view)
{
  LwRecord *record = lw_history_get (self, 0);

  leave_past (self);
  if (view == NULL)
    return;

  if (record == NULL || record->view->stop_id != view->stop_id)
    add_record (self, view);
  else if (!lw_focus_equal (&record->view->context.focus, &view->context.focus))
    lw_record_move (record, view);
}

void
lw_history_clear (LwInferior *self)
{
  leave_past (self);
  g_ptr_array_set_size (self->records, 0);
  self->records_size = 0;
}

/* Takes @view. */
static void
show_past (LwInferior *self, guint steps_back, LwView *view)
{
  g_autofree char *place = lw_view_describe_place (view);

  leave_past (self);
  self->steps_back = steps_back;
  self->past_view = view;
  self->past_message = g_strdup_printf (
      ngettext ("History, %u stop back: %s", "History, %u stops back: %s", steps_back), steps_back,
      place);
  g_clear_pointer (&self->focus_job, lw_job_cancel_and_unref);
  lw_inferior_start_generation (self);
}

static void
announce (LwInferior *self)
{
  g_signal_emit_by_name (self, "faults-changed");
  lw_inferior_emit_changed (self);
}

/* Models pass through the present's own record, which tells them again what had changed there. */
static void
return_to_present (LwInferior *self)
{
  if (self->past_view == NULL)
    return;

  show_past (self, 0, lw_view_ref (lw_history_get (self, 0)->view));
  leave_past (self);
  lw_inferior_start_generation (self);
  announce (self);
}

/* A lane that the user has chosen in the past stays chosen, where it is known. */
static LwView *
dup_view_to_show (LwInferior *self, const LwRecord *record)
{
  const LwRecord *shown = lw_history_get_past (self);
  const LwView *chosen = self->past_view;
  LwView *view = NULL;

  if (shown != NULL && !lw_record_is_of (shown, chosen) && record->view->kernel != NULL &&
      lw_warp_contains (&record->view->warp, &chosen->context.focus))
    view = lw_record_dup_lane_view (record, chosen->lane);
  return view != NULL ? view : lw_view_ref (record->view);
}

void
lw_history_go_to (LwInferior *self, guint steps_back)
{
  g_return_if_fail (self->view != NULL && steps_back < self->records->len);

  if (steps_back == 0)
    {
      return_to_present (self);
      return;
    }

  show_past (self, steps_back, dup_view_to_show (self, lw_history_get (self, steps_back)));
  announce (self);
}

static LwView *
dup_thread_view (const LwRecord *record, const LwFocus *thread)
{
  const LwView *view = record->view;

  if (lw_focus_equal (thread, &view->context.focus))
    return lw_view_ref (record->view);
  if (view->kernel == NULL || !lw_dim3_contains (view->warp.block_dim, thread->thread) ||
      !lw_warp_contains (&view->warp, thread))
    return NULL;
  return lw_record_dup_lane_view (record, lw_lane_index_of (thread->thread, view->warp.block_dim));
}

void
lw_history_go_to_thread (LwInferior *self, guint steps_back, const LwFocus *thread)
{
  LwFocus wanted = *thread;
  LwView *view;

  g_return_if_fail (self->view != NULL && steps_back < self->records->len);

  if (steps_back == 0)
    {
      return_to_present (self);
      lw_inferior_set_focus (self, &wanted);
    }
  else if ((view = dup_thread_view (lw_history_get (self, steps_back), &wanted)) != NULL)
    {
      show_past (self, steps_back, view);
      announce (self);
    }
  else
    lw_inferior_report_problem (self, _ ("That thread was not recorded at this stop."));
}

void
lw_history_add_job (LwInferior *self, LwJob *job)
{
  for (guint i = self->recording_jobs->len; i > 0; i--)
    if (lw_job_is_finished (g_ptr_array_index (self->recording_jobs, i - 1)))
      g_ptr_array_remove_index_fast (self->recording_jobs, i - 1);
  g_ptr_array_add (self->recording_jobs, lw_job_ref (job));
}

static LwJob *
find_unfinished_job (LwInferior *self)
{
  for (guint i = 0; i < self->recording_jobs->len; i++)
    if (!lw_job_is_finished (g_ptr_array_index (self->recording_jobs, i)))
      return g_ptr_array_index (self->recording_jobs, i);
  return NULL;
}

gboolean
lw_history_is_recording (LwInferior *self)
{
  return find_unfinished_job (self) != NULL && !lw_inferior_is_unresponsive (self);
}

/* A job holds back those of a lower priority, so the one that waits steps down. */
void
lw_history_complete (LwInferior *self, LwJob *job)
{
  LwPriority own = lw_job_get_priority (job);
  LwJob *other;

  for (guint i = 0; i < self->recording_jobs->len; i++)
    {
      other = g_ptr_array_index (self->recording_jobs, i);
      lw_job_set_priority (other, MIN (lw_job_get_priority (other), LW_PRIORITY_REST));
    }

  lw_job_set_priority (job, LW_PRIORITY_BACKGROUND);
  while (!lw_job_is_cancelled (job) && (other = find_unfinished_job (self)) != NULL)
    lw_job_wait_for (other);
  lw_job_set_priority (job, own);
}
