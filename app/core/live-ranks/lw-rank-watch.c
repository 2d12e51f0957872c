#include "core/live-ranks/lw-rank-watch.h"

#include <glib/gi18n.h>

#include "core/base/lw-short-name.h"
#include "core/base/lw-text.h"
#include "core/live-ranks/lw-rank-watch-json.h"

struct _LwRankWatch
{
  LwWorldModel parent_instance;

  GPtrArray *expressions; /* replaced, never changed */
  char *function;         /* of the current rank's frame, or NULL */
  LwFocus thread;         /* the current rank's, if that is on the GPU */
  GArray *rows;
  GPtrArray *patterns;
};

/* Of one rank at one view. */
typedef struct
{
  GPtrArray *expressions;
  LwLaneCell *cells;
  char *place;
  guint stop_id;
} Reading;

G_DEFINE_FINAL_TYPE (LwRankWatch, lw_rank_watch, LW_TYPE_WORLD_MODEL)

guint
lw_rank_watch_get_n_columns (LwRankWatch *self)
{
  return self->expressions->len;
}

const char *
lw_rank_watch_get_expression (LwRankWatch *self, guint column)
{
  return g_ptr_array_index (self->expressions, column);
}

const char *
lw_rank_watch_get_pattern (LwRankWatch *self, guint column)
{
  return g_ptr_array_index (self->patterns, column);
}

const LwRankRow *
lw_rank_watch_get_row (LwRankWatch *self, guint index)
{
  return index < self->rows->len ? &g_array_index (self->rows, LwRankRow, index) : NULL;
}

static void
reading_clear (gpointer data)
{
  Reading *reading = data;

  for (guint i = 0; i < reading->expressions->len; i++)
    lw_lane_cell_clear (&reading->cells[i]);
  g_free (reading->cells);
  g_ptr_array_unref (reading->expressions);
  g_free (reading->place);
}

static void
reading_unref (gpointer reading)
{
  g_rc_box_release_full (reading, reading_clear);
}

static gboolean
is_same_thread (const LwFocus *one, const LwFocus *other)
{
  return one->on_device == other->on_device &&
         (!one->on_device ||
          (lw_dim3_equal (one->block, other->block) && lw_dim3_equal (one->thread, other->thread)));
}

/* The thread of the rank's focus kernel that has the coordinates of @wanted; else its own focus. */
static LwView *
match_thread (LwInferior *inferior, LwJob *job, LwView *view, const LwFocus *wanted)
{
  LwFocus focus = view->context.focus;
  LwView *matched = NULL;

  if (wanted->on_device && focus.on_device && !is_same_thread (&focus, wanted))
    {
      focus.block = wanted->block;
      focus.thread = wanted->thread;
      matched = lw_inferior_read_view (inferior, job, &focus, LW_FRAME_WITH_SOURCE, NULL);
    }
  return matched != NULL ? matched : lw_view_ref (view);
}

/* The rank's innermost call of @function, as Warp Watch matches frames; else its own frame. */
static LwView *
match_frame (LwInferior *inferior, LwJob *job, LwView *view, const char *function)
{
  g_autoptr (GPtrArray) frames = NULL;
  LwView *matched = NULL;

  if (function != NULL && g_strcmp0 (function, view->frame->function) != 0)
    frames = lw_view_list_frames (view, job, 0, LW_MAX_LIBRARY_FRAMES, NULL);
  for (guint i = 0; frames != NULL && i < frames->len && matched == NULL; i++)
    {
      const LwFrame *frame = g_ptr_array_index (frames, i);

      if (g_strcmp0 (frame->function, function) == 0)
        matched = lw_inferior_read_view (inferior, job, &view->context.focus, frame->level, NULL);
    }
  return matched != NULL ? matched : lw_view_ref (view);
}

/* With the GPU thread, unless that is the @expected one. */
static char *
describe_place (const LwView *view, const LwFocus *expected)
{
  const LwFocus *focus = &view->context.focus;
  g_autofree char *name = lw_frame_dup_name (view->frame);
  g_autofree char *brief = lw_name_shorten (name, NULL);
  g_autofree char *block = lw_dim3_to_string (focus->block);
  g_autofree char *thread = lw_dim3_to_string (focus->thread);

  if (!focus->on_device || is_same_thread (focus, expected))
    return g_steal_pointer (&brief);
  return g_strdup_printf (_ ("%s, block %s, thread %s"), brief, block, thread);
}

static void
mark_changes (Reading *reading, const Reading *before)
{
  if (before == NULL || g_strcmp0 (reading->place, before->place) != 0)
    return;

  for (guint i = 0, j; i < reading->expressions->len; i++)
    if (lw_lane_cell_has_value (&reading->cells[i]) &&
        g_ptr_array_find_with_equal_func (before->expressions, reading->expressions->pdata[i],
                                          g_str_equal, &j) &&
        lw_lane_cell_has_value (&before->cells[j]))
      reading->cells[i].is_changed =
          g_strcmp0 (reading->cells[i].value->fingerprint, before->cells[j].value->fingerprint) !=
              0 ||
          (reading->stop_id == before->stop_id && before->cells[j].is_changed);
}

static gpointer
lw_rank_watch_read (LwWorldModel *model, LwLiveRank *rank, LwJob *job, LwView *own_view)
{
  LwRankWatch *self = LW_RANK_WATCH (model);
  LwInferior *inferior = lw_live_rank_get_inferior (rank);
  g_autofree char *function = self->expressions->len > 0 ? g_strdup (self->function) : NULL;
  Reading *reading = g_rc_box_new0 (Reading);
  LwFocus thread = self->expressions->len > 0 ? self->thread : (LwFocus){ 0 };
  g_autoptr (LwView) in_thread = NULL;
  g_autoptr (LwView) view = NULL;
  g_auto (LwScope) scope = { 0 };

  reading->expressions = g_ptr_array_ref (self->expressions);
  reading->cells = g_new0 (LwLaneCell, reading->expressions->len);
  in_thread = match_thread (inferior, job, own_view, &thread);
  view = match_frame (inferior, job, in_thread, function);
  reading->place = describe_place (view, &thread);
  reading->stop_id = view->stop_id;

  lw_scope_init (&scope, inferior, job, view);
  for (guint i = 0; i < reading->expressions->len && !lw_job_is_cancelled (job); i++)
    lw_lane_cell_take_value (&reading->cells[i],
                             lw_evaluate (&scope, g_ptr_array_index (reading->expressions, i)));
  mark_changes (reading, lw_world_model_get_last_reading (self, rank));
  return reading;
}

static gboolean
lw_rank_watch_follow (LwWorldModel *model)
{
  LwRankWatch *self = LW_RANK_WATCH (model);
  LwView *view = lw_inferior_get_view (lw_model_get_inferior (model));
  LwFocus before = self->thread;

  self->thread = view != NULL ? view->context.focus : (LwFocus){ 0 };
  return lw_text_set (&self->function, view != NULL ? view->frame->function : NULL) ||
         !is_same_thread (&before, &self->thread);
}

static void
row_clear (gpointer data)
{
  LwRankRow *row = data;

  if (row->reading != NULL)
    reading_unref (row->reading);
  else
    g_free (row->cells);
  g_free (row->place);
  g_free (row->is_outlier);
}

static char *
explain_absence (LwLiveRank *rank)
{
  g_autoptr (LwRank) plain = lw_rank_new (LW_NO_RANK);

  plain->state = lw_live_rank_get_state (rank);
  if (plain->state != LW_RANK_STOPPED)
    return lw_rank_describe (plain);
  return g_strdup (lw_inferior_is_stopped (lw_live_rank_get_inferior (rank)) ? _ ("Reading…")
                                                                             : _ ("not recorded"));
}

static void
add_row (LwRankWatch *self, LwLiveRank *rank)
{
  Reading *reading = lw_world_model_get_reading (self, rank);
  guint n_columns = self->expressions->len;
  LwRankRow row = {
    .rank = rank->number,
    .is_current = rank == lw_world_get_current (lw_world_model_get_world (self)),
    .is_outlier = g_new0 (gboolean, n_columns),
  };

  if (reading != NULL)
    {
      row.reading = g_rc_box_acquire (reading);
      row.cells = reading->cells;
      row.place = g_strdup (reading->place);
    }
  else
    {
      row.place = explain_absence (rank);
      row.cells = g_new (LwLaneCell, n_columns);
      for (guint i = 0; i < n_columns; i++)
        row.cells[i] = (LwLaneCell){ row.place, .error = LW_CELL_ERROR_OTHER };
    }
  g_array_append_val (self->rows, row);
}

static char *
find_pattern (LwRankWatch *self, guint column)
{
  GSettings *settings = lw_inferior_get_settings (lw_model_get_inferior (self));
  guint count = self->rows->len;
  g_autofree LwSample *samples = g_new0 (LwSample, count);
  g_autofree guint *ranks = g_new (guint, count);
  g_autofree gboolean *is_outlier = g_new (gboolean, count);
  char *pattern;

  for (guint i = 0; i < count; i++)
    {
      const LwRankRow *row = lw_rank_watch_get_row (self, i);

      ranks[i] = row->rank;
      if (!lw_lane_cell_has_value (&row->cells[column]))
        continue;
      if (lw_lane_cell_is_abridged (&row->cells[column]))
        return NULL;
      samples[i] = lw_sample_take (row->cells[column].value);
    }

  pattern = lw_pattern_find_in_ranks (samples, ranks, count,
                                      g_settings_get_boolean (settings, "hexadecimal"), is_outlier);
  for (guint i = 0; i < count; i++)
    lw_rank_watch_get_row (self, i)->is_outlier[column] = is_outlier[i];
  return pattern;
}

static void
lw_rank_watch_show (LwWorldModel *model)
{
  LwRankWatch *self = LW_RANK_WATCH (model);
  const GPtrArray *ranks = lw_world_get_ranks (lw_world_model_get_world (self));

  g_array_set_size (self->rows, 0);
  g_ptr_array_set_size (self->patterns, 0);
  for (guint i = 0; i < ranks->len; i++)
    if (lw_live_rank_get_inferior (lw_live_rank_at (ranks, i)) != NULL)
      add_row (self, lw_live_rank_at (ranks, i));
  for (guint i = 0; i < self->expressions->len; i++)
    g_ptr_array_add (self->patterns, find_pattern (self, i));
  lw_model_changed (self);
}

/* Takes @expressions. The rows must never have other columns than the headings. */
static void
set_expressions (LwRankWatch *self, GPtrArray *expressions)
{
  g_ptr_array_unref (self->expressions);
  self->expressions = expressions;
  lw_world_model_read_again (self);
  lw_rank_watch_show (LW_WORLD_MODEL (self));
}

void
lw_rank_watch_set_expression (LwRankWatch *self, guint column, const char *text)
{
  g_autofree char *expression =
      g_strstrip (g_strdelimit (lw_text_for_display (text), "\r\n\t", ' '));
  GPtrArray *expressions = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < self->expressions->len; i++)
    if (i != column)
      g_ptr_array_add (expressions, g_strdup (lw_rank_watch_get_expression (self, i)));
  if (*expression != '\0')
    g_ptr_array_insert (expressions, (int) MIN (column, expressions->len),
                        g_steal_pointer (&expression));
  set_expressions (self, expressions);
}

void
lw_rank_watch_clear (LwRankWatch *self)
{
  set_expressions (self, g_ptr_array_new ());
}

static void
lw_rank_watch_take_expression (LwModel *model, const char *expression, const LwFocus *focus)
{
  lw_rank_watch_set_expression (LW_RANK_WATCH (model), G_MAXUINT, expression);
}

static const char *
lw_rank_watch_get_notice (LwModel *model)
{
  LwRankWatch *self = LW_RANK_WATCH (model);

  if (self->rows->len == 0)
    return _ ("This dock shows an expression in each rank of a job. Start one with a launcher.");
  return self->expressions->len == 0 ? _ ("Type an expression above, or drop one here.") : NULL;
}

static void
lw_rank_watch_finalize (GObject *object)
{
  LwRankWatch *self = LW_RANK_WATCH (object);

  g_array_unref (self->rows);
  g_ptr_array_unref (self->patterns);
  g_ptr_array_unref (self->expressions);
  g_free (self->function);

  G_OBJECT_CLASS (lw_rank_watch_parent_class)->finalize (object);
}

static void
lw_rank_watch_class_init (LwRankWatchClass *klass)
{
  LwModelClass *model_class = LW_MODEL_CLASS (klass);
  LwWorldModelClass *world_class = LW_WORLD_MODEL_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = lw_rank_watch_finalize;
  model_class->describe = lw_rank_watch_describe;
  model_class->take_expression = lw_rank_watch_take_expression;
  model_class->get_notice = lw_rank_watch_get_notice;
  model_class->save = lw_rank_watch_save;
  model_class->load = lw_rank_watch_load;
  world_class->read = lw_rank_watch_read;
  world_class->free_reading = reading_unref;
  world_class->show = lw_rank_watch_show;
  world_class->follow = lw_rank_watch_follow;
}

static void
lw_rank_watch_init (LwRankWatch *self)
{
  self->expressions = g_ptr_array_new ();
  self->patterns = g_ptr_array_new_with_free_func (g_free);
  self->rows = g_array_new (FALSE, FALSE, sizeof (LwRankRow));
  g_array_set_clear_func (self->rows, row_clear);
}
