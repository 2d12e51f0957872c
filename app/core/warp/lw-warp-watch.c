#include "core/warp/lw-warp-watch.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/warp/lw-autos.h"
#include "core/warp/lw-lane-changes.h"
#include "core/warp/lw-lane-record.h"
#include "core/warp/lw-warp-watch-json.h"

typedef struct
{
  char *expression;
  LwLaneValues *values; /* NULL until read */
  char *warning;
  gboolean is_checked; /* for a warning */
} Column;

struct _LwWarpWatch
{
  LwModel parent_instance;

  LwAccessPattern *access;
  GArray *columns;
  guint n_own; /* of the columns are the user's */
  gboolean offers_autos;

  LwView *view;       /* that the columns were read in; NULL unless on the GPU */
  LwLaneNotes *notes; /* from reading the user's, for the next warp; may be NULL */
  guint epoch;
  LwLaneChanges *changes;
};

G_DEFINE_FINAL_TYPE (LwWarpWatch, lw_warp_watch, LW_TYPE_MODEL)

static const LwLaneValues no_values;

LwAccessPattern *
lw_warp_watch_get_access (LwWarpWatch *self)
{
  return self->access;
}

static Column *
get_column (LwWarpWatch *self, guint index)
{
  return &g_array_index (self->columns, Column, index);
}

static void
column_forget (Column *self)
{
  g_clear_pointer (&self->values, lw_lane_values_free);
  g_clear_pointer (&self->warning, g_free);
  self->is_checked = FALSE;
}

static void
column_clear (gpointer self)
{
  column_forget (self);
  g_free (((Column *) self)->expression);
}

void
lw_warp_watch_offer_autos (LwWarpWatch *self)
{
  self->offers_autos = TRUE;
}

static gboolean
wants_autos (LwWarpWatch *self)
{
  return self->offers_autos &&
         g_settings_get_boolean (lw_inferior_get_settings (lw_model_get_inferior (self)),
                                 "automatic-columns");
}

guint
lw_warp_watch_get_count (LwWarpWatch *self)
{
  return self->n_own;
}

guint
lw_warp_watch_get_n_columns (LwWarpWatch *self)
{
  return self->columns->len;
}

const char *
lw_warp_watch_get_expression (LwWarpWatch *self, guint column)
{
  return get_column (self, column)->expression;
}

int
lw_warp_watch_find (LwWarpWatch *self, const char *expression)
{
  for (guint i = 0; i < self->columns->len; i++)
    if (g_str_equal (get_column (self, i)->expression, expression))
      return (int) i;
  return -1;
}

static gboolean
is_own (LwWarpWatch *self, const char *expression)
{
  return (guint) lw_warp_watch_find (self, expression) < self->n_own;
}

const LwView *
lw_warp_watch_get_view (LwWarpWatch *self)
{
  return self->view;
}

const LwLaneValues *
lw_warp_watch_get_values (LwWarpWatch *self, guint column)
{
  const LwLaneValues *values = get_column (self, column)->values;

  return values != NULL ? values : &no_values;
}

const char *
lw_warp_watch_get_warning (LwWarpWatch *self, guint column)
{
  return get_column (self, column)->warning;
}

guint32
lw_warp_watch_get_faulting_lanes (LwWarpWatch *self)
{
  return self->view != NULL ? lw_view_get_faulting_lanes (
                                  self->view, lw_inferior_get_faults (lw_model_get_inferior (self)))
                            : 0;
}

char *
lw_warp_watch_dup_thread (LwWarpWatch *self, guint lane)
{
  if (self->view == NULL || !lw_warp_lane_was_launched (&self->view->warp, lane))
    return NULL;
  return lw_dim3_to_string (lw_warp_get_lane_focus (&self->view->warp, lane).thread);
}

/* The other columns keep their values until the refresh delivers. */
static void
announce_edit (LwWarpWatch *self)
{
  const char *accessed = lw_access_pattern_get_expression (self->access);

  /* The access pattern goes with its column. */
  if (accessed != NULL && !is_own (self, accessed))
    lw_access_pattern_set_expression (self->access, NULL);
  g_clear_pointer (&self->notes, lw_lane_notes_free);
  lw_model_queue_refresh (self);
  g_signal_emit_by_name (self, "changed");
}

void
lw_warp_watch_remove (LwWarpWatch *self, guint column, guint count)
{
  g_array_remove_range (self->columns, column, count);
  self->n_own -= count;
  announce_edit (self);
}

void
lw_warp_watch_set_expression (LwWarpWatch *self, guint column, const char *text)
{
  g_autofree char *expression =
      g_strstrip (g_strdelimit (lw_text_for_display (text), "\r\n\t", ' '));

  column = MIN (column, self->n_own);
  if (column < self->n_own)
    {
      g_array_remove_index (self->columns, column);
      self->n_own--;
    }
  for (guint i = self->columns->len; i-- > self->n_own;)
    if (g_str_equal (get_column (self, i)->expression, expression))
      g_array_remove_index (self->columns, i);
  if (*expression != '\0')
    {
      g_array_insert_vals (self->columns, column, &(Column){ g_steal_pointer (&expression) }, 1);
      self->n_own++;
    }
  announce_edit (self);
}

static void
lw_warp_watch_take_expression (LwModel *model, const char *expression, const LwFocus *focus)
{
  LwWarpWatch *self = LW_WARP_WATCH (model);

  lw_warp_watch_set_expression (self, self->n_own, expression);
}

void
lw_warp_watch_show_access (LwWarpWatch *self, const char *text)
{
  guint column = is_own (self, text) ? (guint) lw_warp_watch_find (self, text) : self->n_own;

  if (column == self->n_own)
    lw_warp_watch_set_expression (self, column, text);
  lw_access_pattern_set_expression (
      self->access, column < self->n_own ? get_column (self, column)->expression : NULL);
}

char *
lw_warp_watch_to_text (LwWarpWatch *self, guint column, guint count, gboolean with_lanes)
{
  GString *table = g_string_new (NULL);

  for (int lane = -1; lane < (self->view != NULL ? LW_WARP_SIZE : 0); lane++)
    {
      g_autofree char *thread = lane >= 0 ? lw_warp_watch_dup_thread (self, (guint) lane) : NULL;

      if (with_lanes && lane < 0)
        g_string_append_printf (table, "%s\tthreadIdx", _ ("Lane"));
      else if (with_lanes)
        g_string_append_printf (table, "%d\t%s", lane, thread != NULL ? thread : "");

      for (guint i = column; i < column + count; i++)
        {
          const char *text = lane < 0 ? lw_warp_watch_get_expression (self, i)
                                      : lw_warp_watch_get_values (self, i)->cells[lane].text;

          if (with_lanes || i > column)
            g_string_append_c (table, '\t');
          lw_text_append_cell (table, text != NULL ? text : "");
        }
      g_string_append_c (table, '\n');
    }
  return g_string_free (table, FALSE);
}

static void
forget_values (LwWarpWatch *self)
{
  g_clear_pointer (&self->view, lw_view_unref);
  g_clear_pointer (&self->notes, lw_lane_notes_free);
  for (guint i = 0; i < self->columns->len; i++)
    column_forget (get_column (self, i));
}

static void
lw_warp_watch_forget (LwModel *model)
{
  LwWarpWatch *self = LW_WARP_WATCH (model);

  g_array_set_size (self->columns, self->n_own);
  forget_values (self);
}

static void
lw_warp_watch_invalidate (LwModel *model, gboolean is_over)
{
  LwWarpWatch *self = LW_WARP_WATCH (model);

  if (is_over || lw_inferior_is_starting (lw_model_get_inferior (self)))
    lw_lane_changes_reset (self->changes);
}

static gboolean
check_on_device (LwWarpWatch *self, const LwView *view)
{
  if (view->kernel != NULL)
    return TRUE;

  lw_warp_watch_forget (LW_MODEL (self));
  lw_model_set_notice (self, _ ("The focus is on the host. Stop in a kernel, or focus a GPU "
                                "thread, to see the lanes of its warp."));
  return FALSE;
}

static GPtrArray *
list_own (LwWarpWatch *self, gboolean only_unread)
{
  GPtrArray *expressions = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < self->n_own; i++)
    if (!only_unread || get_column (self, i)->values == NULL)
      g_ptr_array_add (expressions, g_strdup (get_column (self, i)->expression));
  return expressions;
}

/* Takes @values. */
static void
store (LwWarpWatch *self, const LwLaneReader *reader, Column *column, LwLaneValues *values)
{
  lw_lane_changes_mark (self->changes, reader, column->expression, values);
  values->pattern = lw_lane_values_find_pattern (values, TRUE, reader->scope->hexadecimal);
  column->values = values;
}

/* With @keep, the values that are there are still right. */
static gboolean
read_own (LwWarpWatch *self, const LwScope *scope, gboolean keep)
{
  guint epoch = lw_inferior_get_epoch (scope->inferior);
  g_autoptr (GPtrArray) expressions = list_own (self, keep);
  g_autoptr (GPtrArray) read = NULL;
  g_auto (LwLaneReader) reader = { 0 };

  if (expressions->len > 0)
    {
      lw_lane_reader_init (&reader, scope);
      if (epoch == self->epoch && self->notes != NULL && !lw_job_is_cancelled (scope->job))
        lw_lane_reader_take_notes (&reader, g_steal_pointer (&self->notes));
      read = lw_lane_reader_read (&reader, &scope->view->warp, expressions);
    }
  if (lw_job_is_cancelled (scope->job))
    return FALSE;

  if (!keep)
    {
      forget_values (self);
      self->notes = g_steal_pointer (&reader.notes);
    }
  g_clear_pointer (&self->view, lw_view_unref);
  self->view = lw_view_ref (scope->view);
  self->epoch = epoch;
  for (guint i = 0; i < self->n_own; i++)
    if (get_column (self, i)->values == NULL)
      store (self, &reader, get_column (self, i), g_ptr_array_steal_index (read, 0));
  lw_model_set_notice (self, NULL);
  return TRUE;
}

/* Not if the line only looked as though it named a variable. */
static gboolean
is_worth_a_column (const LwLaneValues *values)
{
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    {
      const LwValue *value = values->cells[lane].value;

      if (value != NULL &&
          (value->error == NULL || lw_value_failed_with (value, LW_ERROR_NO_VALUE) ||
           lw_value_failed_with (value, LW_ERROR_MEMORY)))
        return TRUE;
    }
  return FALSE;
}

static gboolean
has_autos (LwWarpWatch *self, const GPtrArray *autos)
{
  gboolean is_same = self->columns->len == self->n_own + autos->len;

  for (guint i = 0; is_same && i < autos->len; i++)
    is_same = get_column (self, self->n_own + i)->values != NULL &&
              g_str_equal (get_column (self, self->n_own + i)->expression, autos->pdata[i]);
  return is_same;
}

/* Without columns of the user's, the last stop's picture stays until this one's is whole. */
static gboolean
read_autos (LwWarpWatch *self, const LwScope *scope, gboolean keep)
{
  g_autoptr (GPtrArray) own = list_own (self, FALSE);
  g_autoptr (GPtrArray) autos = lw_autos_list (scope, own);
  g_autoptr (GPtrArray) read = NULL;
  g_auto (LwLaneReader) reader = { 0 };
  gboolean is_read = keep && has_autos (self, autos);

  if (!is_read && autos->len > 0)
    {
      lw_lane_reader_init (&reader, scope);
      read = lw_lane_reader_read (&reader, &scope->view->warp, autos);
    }
  if (lw_job_is_cancelled (scope->job) || (self->n_own == 0 && !read_own (self, scope, keep)))
    return FALSE;
  if (is_read)
    return TRUE;

  g_array_set_size (self->columns, self->n_own);
  for (guint i = 0; i < autos->len; i++)
    {
      g_autoptr (LwLaneValues) values = g_ptr_array_steal_index (read, 0);
      Column column = { 0 };

      if (!is_worth_a_column (values))
        continue;
      column.expression = g_strdup (g_ptr_array_index (autos, i));
      store (self, &reader, &column, g_steal_pointer (&values));
      g_array_append_val (self->columns, column);
    }
  return TRUE;
}

static void
record_columns (LwWarpWatch *self, guint first, guint end)
{
  LwRecord *record = lw_history_get_open (lw_model_get_inferior (self), self->view);

  for (guint i = first; record != NULL && i < end; i++)
    lw_record_add_column (record, get_column (self, i)->expression,
                          lw_lane_values_record (get_column (self, i)->values));
}

static void
record_autos (LwWarpWatch *self)
{
  LwRecord *record = lw_history_get_open (lw_model_get_inferior (self), self->view);

  if (record == NULL)
    return;

  g_strfreev (record->automatic);
  record->automatic = g_new0 (char *, self->columns->len - self->n_own + 1);
  for (guint i = self->n_own; i < self->columns->len; i++)
    record->automatic[i - self->n_own] = g_strdup (get_column (self, i)->expression);
  record_columns (self, self->n_own, self->columns->len);
}

LwSpace
lw_warp_watch_get_element_space (LwWarpWatch *self, guint column)
{
  const LwLaneCell *cell;

  if (self->view == NULL)
    return LW_SPACE_NONE;

  cell = &lw_warp_watch_get_values (self, column)->cells[self->view->lane];
  return lw_lane_cell_has_value (cell) && cell->value->kind != LW_VALUE_ARRAY &&
                 (cell->value->space == LW_SPACE_SHARED || cell->value->space == LW_SPACE_GLOBAL)
             ? cell->value->space
             : LW_SPACE_NONE;
}

/* An edit cancels the job, so the columns stay as they are while it waits. */
static void
check_accesses (LwWarpWatch *self, const LwScope *scope)
{
  for (guint i = 0; i < self->columns->len; i++)
    {
      g_autofree char *expression = g_strdup (get_column (self, i)->expression);
      g_autofree char *warning = NULL;

      if (get_column (self, i)->is_checked ||
          lw_warp_watch_get_element_space (self, i) == LW_SPACE_NONE)
        continue;

      lw_model_changed (self);
      lw_job_set_priority (scope->job, LW_PRIORITY_BACKGROUND);
      warning = lw_access_find_warning (scope, expression);
      if (lw_job_is_cancelled (scope->job))
        return;
      get_column (self, i)->warning = g_steal_pointer (&warning);
      get_column (self, i)->is_checked = TRUE;
    }
}

/* A step waits only for the user's own columns. */
static void
lw_warp_watch_refresh (LwModel *model, LwJob *job, LwView *view)
{
  LwWarpWatch *self = LW_WARP_WATCH (model);
  gboolean keep = lw_inferior_get_epoch (lw_model_get_inferior (self)) == self->epoch &&
                  lw_view_has_same_lanes (view, self->view);
  gboolean with_autos = wants_autos (self);
  g_autoptr (GPtrArray) unread = list_own (self, TRUE);
  g_auto (LwScope) scope = { 0 };

  if (!check_on_device (self, view))
    return;

  /* After a move to a lane alongside, or an edit, the columns that are there are still right.
   * Saying so keeps them from being forgotten while a new one is read. */
  if (keep && unread->len > 0)
    lw_model_changed (self);

  lw_scope_init (&scope, lw_model_get_inferior (self), job, view);
  if (keep || self->n_own > 0 || !with_autos)
    {
      if (!read_own (self, &scope, keep))
        return;
      record_columns (self, 0, self->n_own);
      if (with_autos)
        lw_model_changed (self);
      else
        g_array_set_size (self->columns, self->n_own);
    }

  if (with_autos)
    {
      lw_job_set_priority (job, MAX (lw_job_get_priority (job), LW_PRIORITY_REST));
      if (!read_autos (self, &scope, keep))
        return;
      record_autos (self);
    }
  check_accesses (self, &scope);
}

static void
lw_warp_watch_recall (LwModel *model, const LwRecord *record, LwView *view)
{
  LwWarpWatch *self = LW_WARP_WATCH (model);
  GSettings *settings = lw_inferior_get_settings (lw_model_get_inferior (self));

  lw_warp_watch_forget (model);
  if (!check_on_device (self, view))
    return;

  for (guint i = 0; wants_autos (self) && record->automatic != NULL && record->automatic[i] != NULL;
       i++)
    if (!is_own (self, record->automatic[i]))
      g_array_append_vals (self->columns, &(Column){ g_strdup (record->automatic[i]) }, 1);

  self->view = lw_view_ref (view);
  for (guint i = 0; i < self->columns->len; i++)
    {
      Column *column = get_column (self, i);

      column->values = lw_lane_values_recall (record, column->expression);
      column->values->pattern = lw_lane_values_find_pattern (
          column->values, TRUE, g_settings_get_boolean (settings, "hexadecimal"));
    }
}

static void
lw_warp_watch_constructed (GObject *object)
{
  LwWarpWatch *self = LW_WARP_WATCH (object);

  G_OBJECT_CLASS (lw_warp_watch_parent_class)->constructed (object);

  self->access = lw_access_pattern_new (lw_model_get_inferior (self));
  lw_model_add_child (self, self->access);
}

static void
lw_warp_watch_finalize (GObject *object)
{
  LwWarpWatch *self = LW_WARP_WATCH (object);

  g_array_unref (self->columns);
  g_clear_pointer (&self->view, lw_view_unref);
  g_clear_pointer (&self->notes, lw_lane_notes_free);
  lw_lane_changes_free (self->changes);

  G_OBJECT_CLASS (lw_warp_watch_parent_class)->finalize (object);
}

static void
lw_warp_watch_class_init (LwWarpWatchClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_warp_watch_constructed;
  G_OBJECT_CLASS (klass)->finalize = lw_warp_watch_finalize;
  LW_MODEL_CLASS (klass)->refresh = lw_warp_watch_refresh;
  LW_MODEL_CLASS (klass)->recall = lw_warp_watch_recall;
  LW_MODEL_CLASS (klass)->forget = lw_warp_watch_forget;
  LW_MODEL_CLASS (klass)->invalidate = lw_warp_watch_invalidate;
  LW_MODEL_CLASS (klass)->take_expression = lw_warp_watch_take_expression;
  LW_MODEL_CLASS (klass)->describe = lw_warp_watch_describe;
  LW_MODEL_CLASS (klass)->save = lw_warp_watch_save;
  LW_MODEL_CLASS (klass)->load = lw_warp_watch_load;
  LW_MODEL_CLASS (klass)->needs_gpu_lists = TRUE;
}

static void
lw_warp_watch_init (LwWarpWatch *self)
{
  self->columns = g_array_new (FALSE, TRUE, sizeof (Column));
  g_array_set_clear_func (self->columns, column_clear);
  self->changes = lw_lane_changes_new ();
}
