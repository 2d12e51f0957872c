#include "core/history/lw-timeline.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/history/lw-lane-recorder.h"
#include "core/values/lw-value-record.h"
#include "core/warp/lw-lane-record.h"

struct _LwTimeline
{
  LwModel parent_instance;

  char *expression;
  gboolean is_chosen; /* by the user */
};

G_DEFINE_FINAL_TYPE (LwTimeline, lw_timeline, LW_TYPE_MODEL)

const char *
lw_timeline_get_expression (LwTimeline *self)
{
  return self->expression;
}

void
lw_timeline_set_expression (LwTimeline *self, const char *text)
{
  g_autofree char *expression =
      g_strstrip (g_strdelimit (lw_text_for_display (text), "\r\n\t", ' '));

  self->is_chosen = *expression != '\0';
  if (!lw_text_set (&self->expression, expression))
    return;
  lw_model_queue_refresh (self);
  g_signal_emit_by_name (self, "changed");
}

void
lw_timeline_suggest (LwTimeline *self, const char *text)
{
  if (self->is_chosen)
    return;
  lw_timeline_set_expression (self, text);
  self->is_chosen = FALSE;
}

guint
lw_timeline_get_count (LwTimeline *self)
{
  return lw_history_get_count (lw_model_get_inferior (self));
}

/* While the program runs, that of its last stop. NULL if there has been none. */
static const LwView *
get_subject (LwTimeline *self)
{
  LwInferior *inferior = lw_model_get_inferior (self);
  const LwView *shown = lw_inferior_get_shown_view (inferior);

  return shown == NULL && lw_history_get_count (inferior) > 0 ? lw_history_get (inferior, 0)->view
                                                              : shown;
}

guint
lw_timeline_get_n_lanes (LwTimeline *self)
{
  return get_subject (self) != NULL && get_subject (self)->kernel != NULL ? LW_WARP_SIZE : 1;
}

guint
lw_timeline_get_lane (LwTimeline *self)
{
  return lw_timeline_get_n_lanes (self) > 1 ? get_subject (self)->lane : 0;
}

static gboolean
is_of_subject (LwTimeline *self, const LwRecord *record)
{
  const LwView *subject = get_subject (self);

  return subject->kernel != NULL
             ? record->view->kernel != NULL &&
                   lw_warp_contains (&subject->warp, &record->view->context.focus)
             : lw_focus_equal (&subject->context.focus, &record->view->context.focus);
}

static LwTimelineCell
read_lane (LwTimeline *self, const LwRecord *record, guint lane)
{
  const LwView *view = record->view;
  LwTimelineCell cell = { LW_LANE_LOOK_ABSENT };

  if (!view->warp.lanes[lane].exists)
    return cell;

  cell.is_with_focus = lw_view_get_lane_role (view, lane) != LW_LANE_ROLE_DIVERGED;
  cell.look = lw_view_get_lane_look (view, lane);
  cell.frame = lane == view->lane ? view->frame : lw_record_get_frame (record, lane);
  if (cell.frame == NULL && cell.is_with_focus && view->frame->pc == view->top_frame->pc)
    cell.frame = view->frame;
  if (*self->expression != '\0')
    cell.value = lw_record_find_lane_value (record, self->expression, lane);
  return cell;
}

static void
compare_with (LwTimelineStep *step, const LwWarp *before)
{
  const LwLane *now = step->record->view->warp.lanes;

  for (guint a = 0; a < LW_WARP_SIZE; a++)
    for (guint b = 0; b < a && now[a].exists; b++)
      {
        gboolean were_together = before->lanes[a].pc == before->lanes[b].pc;

        if (!now[b].exists || !before->lanes[a].exists || !before->lanes[b].exists)
          continue;
        step->splits |= were_together && now[a].pc != now[b].pc;
        step->rejoins |= !were_together && now[a].pc == now[b].pc;
      }
}

void
lw_timeline_read_step (LwTimeline *self, guint steps_back, LwTimelineStep *step)
{
  const LwRecord *record = lw_history_get (lw_model_get_inferior (self), steps_back);
  const LwRecord *before = lw_history_get (lw_model_get_inferior (self), steps_back + 1);

  *step = (LwTimelineStep){ record, .is_elsewhere = !is_of_subject (self, record) };
  if (step->is_elsewhere)
    return;

  if (record->view->kernel == NULL)
    {
      step->cells[0] =
          (LwTimelineCell){ LW_LANE_LOOK_ACTIVE, TRUE, record->view->frame,
                            lw_record_find_value (record, record->view, self->expression) };
      return;
    }

  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    step->cells[lane] = read_lane (self, record, lane);
  if (before != NULL && is_of_subject (self, before))
    compare_with (step, &before->view->warp);
}

gboolean
lw_timeline_cell_get_number (const LwTimelineCell *self, double *number)
{
  const LwRecordedValue *value = self->value;

  if (value == NULL || value->is_failure)
    return FALSE;
  if (value->kind == LW_VALUE_NUMBER || value->kind == LW_VALUE_POINTER)
    {
      *number = value->kind == LW_VALUE_NUMBER ? value->real : (double) value->bits;
      return TRUE;
    }

  *number = g_str_equal (value->text, "true");
  return *number != 0 || g_str_equal (value->text, "false");
}

static const char *
get_text (const LwTimelineCell *cell)
{
  return cell->value != NULL ? cell->value->text : lw_describe_not_recorded ();
}

char *
lw_timeline_explain (LwTimeline *self, guint steps_back, guint lane)
{
  GString *text = g_string_new (_ ("The present stop"));
  g_autofree char *place = NULL;
  g_autofree char *state = NULL;
  const LwTimelineCell *cell;
  const LwFrame *frame;
  LwTimelineStep step;

  lw_timeline_read_step (self, steps_back, &step);
  cell = &step.cells[lane];
  frame = step.is_elsewhere ? step.record->view->frame : cell->frame;
  if (steps_back > 0)
    g_string_printf (text, ngettext ("%u stop back", "%u stops back", steps_back), steps_back);
  if (frame != NULL && frame->file != NULL)
    g_string_append_printf (text, ": %s", place = lw_text_location (frame->file, frame->line));

  if (step.is_elsewhere)
    state = g_strdup (_ ("The focus was on another warp or thread."));
  else if (step.record->view->kernel != NULL)
    state = lw_view_explain_lane (step.record->view, lw_model_get_inferior (self), lane);
  if (state != NULL)
    g_string_append_printf (text, "\n%s", state);
  if (cell->look != LW_LANE_LOOK_ABSENT && *self->expression != '\0')
    g_string_append_printf (text, "\n%s: %s", self->expression, get_text (cell));
  return g_string_free (text, FALSE);
}

static void
record_on_host (const LwScope *scope, const char *expression)
{
  g_autoptr (LwValue) value = lw_evaluate (scope, expression);
  LwRecord *record =
      lw_job_is_cancelled (scope->job) ? NULL : lw_history_get_open (scope->inferior, scope->view);
  GArray *rows;

  if (record == NULL || lw_recorded_rows_find (record->watches, expression) >= 0)
    return;
  rows = lw_recorded_values_new ();
  lw_value_record_in (value, rows);
  lw_record_add_watches (record, rows);
}

static void
record_in_lanes (const LwScope *scope, char *expression)
{
  g_autoptr (GPtrArray) expressions = g_ptr_array_new ();
  g_autoptr (GPtrArray) columns = NULL;
  g_auto (LwLaneReader) reader = { 0 };
  LwRecord *record;

  g_ptr_array_add (expressions, expression);
  lw_lane_reader_init (&reader, scope);
  columns = lw_lane_reader_read (&reader, &scope->view->warp, expressions);
  record =
      lw_job_is_cancelled (scope->job) ? NULL : lw_history_get_open (scope->inferior, scope->view);
  if (record != NULL && lw_record_get_column (record, expression) == NULL)
    lw_record_add_column (record, expression, lw_lane_values_record (columns->pdata[0]));
}

/* All that it shows is in the history. A step does not wait for what it adds to that. */
static void
lw_timeline_refresh (LwModel *model, LwJob *job, LwView *view)
{
  LwInferior *inferior = lw_model_get_inferior (model);
  g_autofree char *expression = g_strdup (LW_TIMELINE (model)->expression);
  g_auto (LwScope) scope = { 0 };

  lw_model_changed (model);
  lw_job_set_priority (job, MAX (lw_job_get_priority (job), LW_PRIORITY_REST));
  lw_scope_init (&scope, inferior, job, view);
  if (view->kernel != NULL)
    lw_record_read_stacks (lw_history_get (inferior, 0), &scope, G_MAXUINT32);

  if (*expression == '\0' || lw_history_get_open (inferior, view) == NULL)
    return;
  if (view->kernel != NULL)
    record_in_lanes (&scope, expression);
  else
    record_on_host (&scope, expression);
}

static void
lw_timeline_recall (LwModel *model, const LwRecord *record, LwView *view)
{
  /* It draws on the records themselves. */
}

static gboolean
lw_timeline_is_busy (LwModel *model)
{
  return lw_history_is_recording (lw_model_get_inferior (model));
}

static void
lw_timeline_take_expression (LwModel *model, const char *expression, const LwFocus *focus)
{
  lw_timeline_set_expression (LW_TIMELINE (model), expression);
}

static void
describe_step (LwTimeline *self, guint steps_back, JsonBuilder *builder)
{
  LwTimelineStep step;

  lw_timeline_read_step (self, steps_back, &step);
  json_builder_begin_object (builder);
  lw_json_add_int (builder, "steps_back", steps_back);
  lw_json_add_frame (builder, step.record->view->frame);
  lw_json_add_boolean (builder, "splits", step.splits);
  lw_json_add_boolean (builder, "rejoins", step.rejoins);

  json_builder_begin_array (json_builder_set_member_name (builder, "lanes"));
  for (guint lane = 0; !step.is_elsewhere && lane < lw_timeline_get_n_lanes (self); lane++)
    {
      const LwTimelineCell *cell = &step.cells[lane];

      json_builder_set_member_name (json_builder_begin_object (builder), "line");
      if (cell->frame != NULL && cell->frame->file != NULL)
        json_builder_add_int_value (builder, cell->frame->line);
      else
        json_builder_add_null_value (builder);
      lw_json_add_string (
          builder, "value",
          cell->look != LW_LANE_LOOK_ABSENT && *self->expression != '\0' ? get_text (cell) : NULL);
      json_builder_end_object (builder);
    }
  json_builder_end_object (json_builder_end_array (builder));
}

static void
lw_timeline_describe (LwModel *model, JsonBuilder *builder)
{
  LwTimeline *self = LW_TIMELINE (model);

  lw_json_add_string (builder, "expression", self->expression);
  json_builder_begin_array (json_builder_set_member_name (builder, "rows"));
  for (guint steps_back = lw_timeline_get_count (self); steps_back-- > 0;)
    describe_step (self, steps_back, builder);
  json_builder_end_array (builder);
}

static void
lw_timeline_save (LwModel *model, JsonObject *state)
{
  LwTimeline *self = LW_TIMELINE (model);

  json_object_set_string_member (state, "expression", self->is_chosen ? self->expression : "");
}

static void
lw_timeline_load (LwModel *model, JsonObject *state)
{
  lw_timeline_set_expression (LW_TIMELINE (model), lw_member_get_string (state, "expression"));
}

static void
lw_timeline_finalize (GObject *object)
{
  g_free (LW_TIMELINE (object)->expression);

  G_OBJECT_CLASS (lw_timeline_parent_class)->finalize (object);
}

static void
lw_timeline_class_init (LwTimelineClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_timeline_finalize;
  LW_MODEL_CLASS (klass)->refresh = lw_timeline_refresh;
  LW_MODEL_CLASS (klass)->recall = lw_timeline_recall;
  LW_MODEL_CLASS (klass)->is_busy = lw_timeline_is_busy;
  LW_MODEL_CLASS (klass)->take_expression = lw_timeline_take_expression;
  LW_MODEL_CLASS (klass)->describe = lw_timeline_describe;
  LW_MODEL_CLASS (klass)->save = lw_timeline_save;
  LW_MODEL_CLASS (klass)->load = lw_timeline_load;
  LW_MODEL_CLASS (klass)->needs_gpu_lists = TRUE;
}

static void
lw_timeline_init (LwTimeline *self)
{
  self->expression = g_strdup ("");
}
