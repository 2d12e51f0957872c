#include "core/inferior/lw-record.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/system/lw-toolkit.h"

/* What an allocation, with its entry in a table, costs beyond its content. */
#define OVERHEAD 64

void
lw_recorded_text_set (char **field, const char *text)
{
  g_clear_pointer (field, g_ref_string_release);
  *field = text != NULL ? g_ref_string_new_intern (text) : NULL;
}

static void
value_clear (gpointer data)
{
  LwRecordedValue *value = data;

  lw_recorded_text_set (&value->key, NULL);
  lw_recorded_text_set (&value->name, NULL);
  lw_recorded_text_set (&value->type, NULL);
  lw_recorded_text_set (&value->text, NULL);
  lw_recorded_text_set (&value->fingerprint, NULL);
  lw_recorded_text_set (&value->explanation, NULL);
}

GArray *
lw_recorded_values_new (void)
{
  GArray *values = g_array_new (FALSE, TRUE, sizeof (LwRecordedValue));

  g_array_set_clear_func (values, value_clear);
  return values;
}

int
lw_recorded_rows_find (const GArray *rows, const char *name)
{
  for (guint i = 0; rows != NULL && i < rows->len; i++)
    {
      const LwRecordedValue *row = lw_recorded_value_at (rows, i);

      if (row->level == 0 && !row->is_shadowed && g_str_equal (row->name, name))
        return (int) i;
    }
  return -1;
}

guint
lw_recorded_rows_skip (const GArray *rows, guint index)
{
  guint end = index + 1;

  while (end < rows->len &&
         lw_recorded_value_at (rows, end)->level > lw_recorded_value_at (rows, index)->level)
    end++;
  return end;
}

void
lw_parting_free (LwParting *self)
{
  g_free (self->file);
  g_clear_pointer (&self->lines, g_array_unref);
  g_free (self->condition);
  g_clear_pointer (&self->conditions, g_array_unref);
  g_free (self);
}

LwRecord *
lw_record_new (const LwView *view, LwStopReason reason)
{
  LwRecord *self = g_new0 (LwRecord, 1);

  self->view = lw_view_copy_place (view);
  self->reason = reason;
  return self;
}

static void
drop_thread (LwRecord *self)
{
  g_clear_pointer (&self->locals, g_array_unref);
  g_clear_pointer (&self->watches, g_array_unref);
  g_clear_pointer (&self->columns, g_hash_table_unref);
  g_clear_pointer (&self->automatic, g_strfreev);
}

static void
drop_variables (LwRecord *self)
{
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    g_clear_pointer (&self->variables[lane], g_array_unref);
  g_clear_pointer (&self->partings, g_ptr_array_unref);
}

static void
drop_all (LwRecord *self)
{
  drop_thread (self);
  drop_variables (self);
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    g_clear_pointer (&self->stacks[lane], g_ptr_array_unref);
}

void
lw_record_invalidate (LwRecord *self, const LwView *view)
{
  drop_variables (self);
  if (lw_record_is_of (self, view))
    drop_thread (self);
}

void
lw_record_free (LwRecord *self)
{
  drop_all (self);
  lw_view_unref (self->view);
  g_free (self);
}

void
lw_record_move (LwRecord *self, const LwView *view)
{
  if (self->view->kernel != NULL && lw_warp_contains (&self->view->warp, &view->context.focus))
    drop_thread (self);
  else
    drop_all (self);

  lw_view_unref (self->view);
  self->view = lw_view_copy_place (view);
}

gboolean
lw_record_is_of (const LwRecord *self, const LwView *view)
{
  return view->stop_id == self->view->stop_id && view->context.frame == self->view->context.frame &&
         lw_focus_equal (&view->context.focus, &self->view->context.focus);
}

void
lw_record_add_watches (LwRecord *self, GArray *rows)
{
  g_autofree gpointer values = NULL;
  gsize count;

  if (self->watches == NULL)
    {
      self->watches = rows;
      return;
    }

  for (guint i = 0; i < rows->len; i = lw_recorded_rows_skip (rows, i))
    {
      int old = lw_recorded_rows_find (self->watches, lw_recorded_value_at (rows, i)->name);

      if (old >= 0)
        g_array_remove_range (self->watches, (guint) old,
                              lw_recorded_rows_skip (self->watches, (guint) old) - (guint) old);
    }

  values = g_array_steal (rows, &count);
  g_array_append_vals (self->watches, values, (guint) count);
  g_array_unref (rows);
}

void
lw_record_add_column (LwRecord *self, const char *expression, GArray *cells)
{
  if (self->columns == NULL)
    self->columns =
        g_hash_table_new_full (g_str_hash, g_str_equal, (GDestroyNotify) g_ref_string_release,
                               (GDestroyNotify) g_array_unref);
  g_hash_table_insert (self->columns, g_ref_string_new_intern (expression), cells);
}

const GArray *
lw_record_get_column (const LwRecord *self, const char *expression)
{
  return self->columns != NULL ? g_hash_table_lookup (self->columns, expression) : NULL;
}

const LwRecordedValue *
lw_record_find_variable (const LwRecord *self, guint lane, int level, const char *name)
{
  const GArray *variables = self->variables[lane];

  for (guint i = 0; variables != NULL && i < variables->len; i++)
    {
      const LwRecordedValue *variable = lw_recorded_value_at (variables, i);

      if (variable->level == level && !variable->is_shadowed && g_str_equal (variable->name, name))
        return variable;
    }
  return NULL;
}

static const LwRecordedValue *
find_row (const GArray *rows, const char *name)
{
  int index = lw_recorded_rows_find (rows, name);

  return index >= 0 ? lw_recorded_value_at (rows, index) : NULL;
}

const LwRecordedValue *
lw_record_find_value (const LwRecord *self, const LwView *view, const char *expression)
{
  const GArray *column = lw_record_get_column (self, expression);
  const LwRecordedValue *found = NULL;

  if (lw_record_is_of (self, view) && ((found = find_row (self->watches, expression)) != NULL ||
                                       (found = find_row (self->locals, expression)) != NULL))
    return found;
  if (view->kernel == NULL)
    return NULL;

  found = column != NULL ? lw_recorded_value_at (column, view->lane) : NULL;
  if (found != NULL && found->text != NULL && found->cell_error == 0 &&
      found->level == view->context.frame)
    return found;
  return lw_record_find_variable (self, view->lane, view->context.frame, expression);
}

/* The first instructions of an inlined function can have the line of its call. */
static gboolean
is_call_site (const GPtrArray *stack, guint level)
{
  const LwFrame *frame = g_ptr_array_index (stack, level);
  const LwFrame *outer = level + 1 < stack->len ? g_ptr_array_index (stack, level + 1) : NULL;

  return outer != NULL && outer->pc == frame->pc && outer->line == frame->line &&
         g_strcmp0 (outer->file, frame->file) == 0;
}

const LwFrame *
lw_record_get_frame (const LwRecord *self, guint lane)
{
  const GPtrArray *stack = self->stacks[lane];

  for (guint i = 0; stack != NULL && i < stack->len; i++)
    {
      const LwFrame *frame = g_ptr_array_index (stack, i);

      if (frame->file != NULL && !lw_toolkit_owns_source (frame->file) && !is_call_site (stack, i))
        return frame;
    }
  return stack != NULL ? g_ptr_array_index (stack, 0) : NULL;
}

LwView *
lw_record_dup_lane_view (const LwRecord *self, guint lane)
{
  const LwFrame *frame = lw_record_get_frame (self, lane);
  LwView *view;

  if (lane == self->view->lane)
    return lw_view_ref (self->view);
  if (frame == NULL)
    return NULL;

  view = lw_view_copy_place (self->view);
  view->lane = lane;
  view->context = (LwContext){ lw_warp_get_lane_focus (&view->warp, lane), frame->level };
  lw_frame_free (view->frame);
  lw_frame_free (view->top_frame);
  view->frame = lw_frame_copy (frame);
  view->top_frame = lw_frame_copy (g_ptr_array_index (self->stacks[lane], 0));
  return view;
}

static gsize
measure_text (const char *text)
{
  return text != NULL ? strlen (text) + OVERHEAD : 0;
}

static gsize
measure_values (const GArray *values)
{
  /* An array can have room for twice its length. */
  gsize size = values != NULL ? OVERHEAD + 2 * sizeof (LwRecordedValue) * values->len : 0;

  for (guint i = 0; values != NULL && i < values->len; i++)
    {
      const LwRecordedValue *value = lw_recorded_value_at (values, i);

      size += measure_text (value->text) + measure_text (value->explanation) +
              (value->fingerprint != value->text ? measure_text (value->fingerprint) : 0);
    }
  return size;
}

static gsize
measure_frame (const LwFrame *frame)
{
  return sizeof *frame + OVERHEAD + measure_text (frame->function) + measure_text (frame->file) +
         measure_text (frame->library);
}

static void
measure_column (gpointer expression, gpointer cells, gpointer size)
{
  *(gsize *) size += OVERHEAD + measure_values (cells);
}

gsize
lw_record_measure (const LwRecord *self)
{
  const LwView *view = self->view;
  gsize size = sizeof *self + sizeof *view + measure_frame (view->frame) +
               measure_frame (view->top_frame) + measure_values (self->locals) +
               measure_values (self->watches);

  for (guint i = 0; i < view->kernels->len; i++)
    {
      const LwKernel *kernel = g_ptr_array_index (view->kernels, i);

      size += sizeof *kernel + measure_text (kernel->name) + 2 * sizeof (int) * kernel->sms->len;
    }
  if (self->columns != NULL)
    g_hash_table_foreach (self->columns, measure_column, &size);

  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    {
      const GPtrArray *stack = self->stacks[lane];
      gboolean is_shared = lane > 0 && stack == self->stacks[lane - 1];

      size += measure_values (self->variables[lane]);
      for (guint i = 0; stack != NULL && !is_shared && i < stack->len; i++)
        size += measure_frame (g_ptr_array_index (stack, i));
    }

  for (guint i = 0; self->partings != NULL && i < self->partings->len; i++)
    size += measure_values (((LwParting *) g_ptr_array_index (self->partings, i))->conditions);
  return size;
}

const char *
lw_describe_not_recorded (void)
{
  return _ ("not recorded");
}
