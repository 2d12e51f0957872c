#include "core/warp/lw-warp-watch.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/warp/lw-warp-watch-json.h"

struct _LwWarpWatch
{
  LwModel parent_instance;

  LwAccessPattern *access;
  GPtrArray *expressions;
  GPtrArray *columns; /* of LwLaneValues, which are NULL until read */
  LwView *view;       /* that the columns were read in; NULL unless on the GPU */
  LwLaneNotes *notes; /* from reading all of them, for the next warp; may be NULL */
  guint epoch;

  /* What each cell held at this stop and at the one before, by its warp, frame and expression. */
  guint stop_id;
  GHashTable *present;
  GHashTable *past;
};

G_DEFINE_FINAL_TYPE (LwWarpWatch, lw_warp_watch, LW_TYPE_MODEL)

static const LwLaneValues no_values;

LwAccessPattern *
lw_warp_watch_get_access (LwWarpWatch *self)
{
  return self->access;
}

guint
lw_warp_watch_get_count (LwWarpWatch *self)
{
  return self->expressions->len;
}

const char *
lw_warp_watch_get_expression (LwWarpWatch *self, guint column)
{
  return g_ptr_array_index (self->expressions, column);
}

int
lw_warp_watch_find (LwWarpWatch *self, const char *expression)
{
  guint column;

  return g_ptr_array_find_with_equal_func (self->expressions, expression, g_str_equal, &column)
             ? (int) column
             : -1;
}

const LwView *
lw_warp_watch_get_view (LwWarpWatch *self)
{
  return self->view;
}

const LwLaneValues *
lw_warp_watch_get_values (LwWarpWatch *self, guint column)
{
  const LwLaneValues *values = g_ptr_array_index (self->columns, column);

  return values != NULL ? values : &no_values;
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

static void
free_values (gpointer values)
{
  if (values != NULL)
    lw_lane_values_free (values);
}

/* The other columns keep their values until the refresh delivers. */
static void
announce_edit (LwWarpWatch *self)
{
  const char *accessed = lw_access_pattern_get_expression (self->access);

  /* The access pattern goes with its column. */
  if (accessed != NULL && lw_warp_watch_find (self, accessed) < 0)
    lw_access_pattern_set_expression (self->access, NULL);
  g_clear_pointer (&self->notes, lw_lane_notes_free);
  lw_model_queue_refresh (self);
  g_signal_emit_by_name (self, "changed");
}

void
lw_warp_watch_remove (LwWarpWatch *self, guint column, guint count)
{
  g_ptr_array_remove_range (self->expressions, column, count);
  g_ptr_array_remove_range (self->columns, column, count);
  announce_edit (self);
}

void
lw_warp_watch_set_expression (LwWarpWatch *self, guint column, const char *text)
{
  g_autofree char *expression =
      g_strstrip (g_strdelimit (lw_text_for_display (text), "\r\n\t", ' '));

  column = MIN (column, self->expressions->len);
  if (column < self->expressions->len)
    {
      g_ptr_array_remove_index (self->expressions, column);
      g_ptr_array_remove_index (self->columns, column);
    }
  if (*expression != '\0')
    {
      g_ptr_array_insert (self->expressions, (int) column, g_steal_pointer (&expression));
      g_ptr_array_insert (self->columns, (int) column, NULL);
    }
  announce_edit (self);
}

static void
lw_warp_watch_take_expression (LwModel *model, const char *expression, const LwFocus *focus)
{
  LwWarpWatch *self = LW_WARP_WATCH (model);

  lw_warp_watch_set_expression (self, self->expressions->len, expression);
}

void
lw_warp_watch_show_access (LwWarpWatch *self, const char *text)
{
  int found = lw_warp_watch_find (self, text);
  guint column = found >= 0 ? (guint) found : self->expressions->len;

  if (found < 0)
    lw_warp_watch_set_expression (self, column, text);
  lw_access_pattern_set_expression (self->access, column < self->expressions->len
                                                      ? lw_warp_watch_get_expression (self, column)
                                                      : NULL);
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

static GHashTable *
new_memory (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
}

/* Takes @key. */
static void
compare_cell (LwWarpWatch *self, char *key, LwLaneCell *cell)
{
  const char *now =
      cell->value != NULL && cell->value->error == NULL ? cell->value->fingerprint : "";
  const char *earlier = g_hash_table_lookup (self->present, key);
  const char *before;

  /* The user has changed it during this stop. */
  if (earlier != NULL && *earlier != '\0' && !g_str_equal (earlier, now))
    g_hash_table_insert (self->past, g_strdup (key), g_strdup (earlier));

  before = g_hash_table_lookup (self->past, key);
  cell->is_changed = lw_lane_cell_has_value (cell) && before != NULL && !g_str_equal (before, now);
  g_hash_table_insert (self->present, key, g_strdup (now));
}

/* Stores @values, which it takes, in @column. */
static void
store_column (LwWarpWatch *self, const LwLaneReader *reader, guint column, LwLaneValues *values)
{
  const LwView *view = self->view;
  const GPtrArray *stack = reader->matcher.focus_stack;
  g_autofree char *block = lw_dim3_to_string (view->warp.block);
  g_autofree char *place =
      g_strdup_printf ("%d %s %u %d %s", view->warp.kernel, block, view->warp.index,
                       stack != NULL ? (int) stack->len - view->context.frame : 0,
                       view->frame->function != NULL ? view->frame->function : "");

  if (self->stop_id != view->stop_id)
    {
      g_hash_table_unref (self->past);
      self->past = self->present;
      self->present = new_memory ();
      self->stop_id = view->stop_id;
    }

  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    compare_cell (
        self,
        g_strdup_printf ("%s\n%u\n%s", place, lane, lw_warp_watch_get_expression (self, column)),
        &values->cells[lane]);
  values->pattern = lw_lane_values_find_pattern (values, TRUE, reader->scope->hexadecimal);
  g_ptr_array_index (self->columns, column) = values;
}

static void
lw_warp_watch_forget (LwModel *model)
{
  LwWarpWatch *self = LW_WARP_WATCH (model);

  g_clear_pointer (&self->view, lw_view_unref);
  g_clear_pointer (&self->notes, lw_lane_notes_free);
  g_ptr_array_set_size (self->columns, 0);
  g_ptr_array_set_size (self->columns, (int) self->expressions->len);
}

static void
lw_warp_watch_invalidate (LwModel *model, gboolean is_over)
{
  LwWarpWatch *self = LW_WARP_WATCH (model);

  if (is_over || lw_inferior_is_starting (lw_model_get_inferior (self)))
    {
      g_hash_table_remove_all (self->present);
      g_hash_table_remove_all (self->past);
    }
}

static void
lw_warp_watch_refresh (LwModel *model, LwJob *job, LwView *view)
{
  LwWarpWatch *self = LW_WARP_WATCH (model);
  guint epoch = lw_inferior_get_epoch (lw_model_get_inferior (self));
  gboolean keep = epoch == self->epoch && lw_view_has_same_lanes (view, self->view);
  g_autoptr (GPtrArray) expressions = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) columns = NULL;
  g_auto (LwScope) scope = { 0 };
  g_auto (LwLaneReader) reader = { 0 };

  if (view->kernel == NULL)
    {
      lw_warp_watch_forget (model);
      lw_model_set_notice (self, _ ("The focus is on the host. Stop in a kernel, or focus a GPU "
                                    "thread, to see the lanes of its warp."));
      return;
    }

  /* After a move to a lane alongside, or an edit, the columns that are there are still right.
   * Saying so keeps them from being forgotten while a new one is read. */
  if (keep && g_ptr_array_find (self->columns, NULL, NULL))
    lw_model_changed (self);
  for (guint i = 0; i < self->expressions->len; i++)
    if (!keep || g_ptr_array_index (self->columns, i) == NULL)
      g_ptr_array_add (expressions, g_strdup (lw_warp_watch_get_expression (self, i)));

  if (expressions->len > 0)
    {
      lw_scope_init (&scope, lw_model_get_inferior (self), job, view);
      lw_lane_reader_init (&reader, &scope);
      if (epoch == self->epoch && self->notes != NULL && !lw_job_is_cancelled (job))
        lw_lane_reader_take_notes (&reader, g_steal_pointer (&self->notes));
      columns = lw_lane_reader_read (&reader, &view->warp, expressions);
    }
  if (lw_job_is_cancelled (job))
    return;

  if (!keep)
    {
      lw_warp_watch_forget (model);
      self->notes = g_steal_pointer (&reader.notes);
    }
  g_clear_pointer (&self->view, lw_view_unref);
  self->view = lw_view_ref (view);
  self->epoch = epoch;
  for (guint i = 0; i < self->columns->len; i++)
    if (g_ptr_array_index (self->columns, i) == NULL)
      store_column (self, &reader, i, g_ptr_array_steal_index (columns, 0));
  lw_model_set_notice (self, NULL);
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

  g_ptr_array_unref (self->expressions);
  g_ptr_array_unref (self->columns);
  g_clear_pointer (&self->view, lw_view_unref);
  g_clear_pointer (&self->notes, lw_lane_notes_free);
  g_hash_table_unref (self->present);
  g_hash_table_unref (self->past);

  G_OBJECT_CLASS (lw_warp_watch_parent_class)->finalize (object);
}

static void
lw_warp_watch_class_init (LwWarpWatchClass *klass)
{
  G_OBJECT_CLASS (klass)->constructed = lw_warp_watch_constructed;
  G_OBJECT_CLASS (klass)->finalize = lw_warp_watch_finalize;
  LW_MODEL_CLASS (klass)->refresh = lw_warp_watch_refresh;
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
  self->expressions = g_ptr_array_new_with_free_func (g_free);
  self->columns = g_ptr_array_new_with_free_func (free_values);
  self->present = new_memory ();
  self->past = new_memory ();
}
