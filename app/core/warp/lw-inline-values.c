#include "core/warp/lw-inline-values.h"

#include <string.h>

#include "core/memory/lw-pages.h"
#include "core/warp/lw-assignments.h"
#include "core/warp/lw-lane-values.h"

/* Each costs an evaluation in 32 lanes at every step. */
#define MAX_VALUES 8

struct _LwInlineValues
{
  LwModel parent_instance;

  char *path;
  GArray *values;

  /* The patterns by name, which outlast a move to a lane alongside. */
  GHashTable *patterns;
  LwView *view;
  guint epoch;
};

typedef struct
{
  const LwScope *scope;
  const LwRawValue *local;
  int line;
  LwValue *value;
} Candidate;

static guint read_lines_signal;

G_DEFINE_FINAL_TYPE (LwInlineValues, lw_inline_values, LW_TYPE_MODEL)

LwInlineValues *
lw_inline_values_new (LwInferior *inferior, const char *path)
{
  LwInlineValues *self = g_object_new (LW_TYPE_INLINE_VALUES, "inferior", inferior, NULL);

  self->path = g_strdup (path);
  return self;
}

const GArray *
lw_inline_values_get (LwInlineValues *self)
{
  return self->values;
}

static void
clear_value (gpointer data)
{
  LwInlineValue *value = data;

  g_free (value->name);
  g_free (value->text);
  g_free (value->pattern);
}

static GArray *
new_values (void)
{
  GArray *values = g_array_new (FALSE, FALSE, sizeof (LwInlineValue));

  g_array_set_clear_func (values, clear_value);
  return values;
}

/* Of two variables with one name the debugger sees the inner, even above its declaration. */
static const LwRawValue *
find_local (const GPtrArray *locals, const LwAssignment *assignment)
{
  const LwRawValue *found = NULL;

  for (guint i = 0; locals != NULL && i < locals->len; i++)
    {
      const LwRawValue *local = g_ptr_array_index (locals, i);

      if (!g_str_equal (local->name, assignment->name))
        continue;
      if (found != NULL)
        return assignment->is_own_block ? found : NULL;
      found = local;
    }
  return found;
}

static void
evaluate_candidate (LwJob *job, guint index, gpointer data)
{
  Candidate *candidate = (Candidate *) data + index;

  candidate->value = lw_evaluate_local (candidate->scope, candidate->local, 0);
}

/* Reads the @count candidates side by side, and puts those that have a value before the @values. */
static void
prepend_values (GArray *values, Candidate *candidates, guint count)
{
  lw_job_for_each (candidates->scope->job, count, evaluate_candidate, candidates);
  for (guint i = 0; i < count; i++)
    {
      g_autoptr (LwValue) value = candidates[i].value;

      if (value->error == NULL)
        g_array_prepend_vals (values,
                              &(LwInlineValue){ candidates[i].line,
                                                g_strdup (candidates[i].local->name),
                                                g_strdup (value->text), NULL },
                              1);
    }
}

/* Reading them would take longer than the step. @line is the number of the first of @text. */
static const char *
skip_earlier_functions (const char *text, int *line)
{
  const char *end = g_strrstr (text, "\n}\n\n");

  for (; end != NULL && text < end + strlen ("\n}\n"); text++)
    *line += *text == '\n';
  return text;
}

static GArray *
read_values (LwInlineValues *self, const LwScope *scope)
{
  int line = scope->view->frame->line;
  int first = MAX (line - LW_ASSIGNMENTS_MAX_LINES, 1);
  GArray *values = new_values ();
  g_autofree char *text = NULL;
  g_autoptr (GArray) assignments = NULL;
  g_autoptr (GPtrArray) locals = NULL;
  Candidate candidates[MAX_VALUES];
  guint count = 0;

  g_signal_emit (self, read_lines_signal, 0, first, line - 1, &text);
  assignments = lw_assignments_find (text != NULL ? skip_earlier_functions (text, &first) : "");
  if (assignments->len > 0)
    locals = lw_gdb_list_locals (scope->job, &scope->context, FALSE, NULL);

  for (guint i = assignments->len; i-- > 0 && values->len < MAX_VALUES;)
    {
      const LwAssignment *assignment = &g_array_index (assignments, LwAssignment, i);
      const LwRawValue *local = find_local (locals, assignment);

      if (local != NULL)
        candidates[count++] = (Candidate){ scope, local, first + (int) assignment->line };
      if (count > 0 && (i == 0 || values->len + count == MAX_VALUES))
        {
          prepend_values (values, candidates, count);
          count = 0;
        }
    }
  return values;
}

/* Fills in the patterns that are known, and gives the names of the others. */
static GPtrArray *
apply_patterns (LwInlineValues *self)
{
  GPtrArray *missing = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < self->values->len; i++)
    {
      LwInlineValue *value = &g_array_index (self->values, LwInlineValue, i);

      /* A summary that leaves something out has none, and takes long to read in each lane. */
      if (strstr (value->text, "…") != NULL)
        continue;
      if (!g_hash_table_contains (self->patterns, value->name))
        g_ptr_array_add (missing, g_strdup (value->name));
      else if (value->pattern == NULL)
        value->pattern = g_strdup (g_hash_table_lookup (self->patterns, value->name));
    }
  return missing;
}

/* A step does not wait for this. */
static void
read_patterns (LwInlineValues *self, const LwScope *scope)
{
  guint epoch = lw_inferior_get_epoch (lw_model_get_inferior (self));
  g_autoptr (GPtrArray) names = NULL;
  g_autoptr (GPtrArray) columns = NULL;
  g_auto (LwLaneReader) reader = { 0 };

  if (epoch != self->epoch || !lw_view_has_same_lanes (scope->view, self->view))
    g_hash_table_remove_all (self->patterns);
  g_clear_pointer (&self->view, lw_view_unref);
  self->view = lw_view_ref (scope->view);
  self->epoch = epoch;

  names = apply_patterns (self);
  if (names->len == 0)
    return;

  lw_model_changed (self);
  lw_job_set_priority (scope->job, LW_PRIORITY_BACKGROUND);
  lw_lane_reader_init (&reader, scope);
  reader.wants_locals = TRUE;
  columns = lw_lane_reader_read (&reader, &scope->view->warp, names);
  if (lw_job_is_cancelled (scope->job))
    return;

  for (guint i = 0; i < names->len; i++)
    g_hash_table_insert (
        self->patterns, g_strdup (g_ptr_array_index (names, i)),
        lw_lane_values_find_pattern (g_ptr_array_index (columns, i), FALSE, scope->hexadecimal));
  g_ptr_array_unref (apply_patterns (self));
}

static void
lw_inline_values_forget (LwModel *model)
{
  g_array_set_size (LW_INLINE_VALUES (model)->values, 0);
}

static void
lw_inline_values_refresh (LwModel *model, LwJob *job, LwView *view)
{
  LwInlineValues *self = LW_INLINE_VALUES (model);
  LwInferior *inferior = lw_model_get_inferior (self);
  g_autoptr (GArray) values = NULL;
  g_autoptr (LwPages) pages = lw_pages_new ();
  g_auto (LwScope) scope = { 0 };

  if (!g_settings_get_boolean (lw_inferior_get_settings (inferior), "inline-values") ||
      view->frame->file == NULL ||
      !lw_source_map_matches (lw_inferior_get_source_map (inferior), view->frame->file, self->path))
    {
      lw_inline_values_forget (model);
      return;
    }

  lw_scope_init (&scope, inferior, job, view);
  scope.pages = pages;
  values = read_values (self, &scope);
  if (lw_job_is_cancelled (job))
    return;

  g_array_unref (self->values);
  self->values = g_steal_pointer (&values);
  if (view->kernel != NULL)
    read_patterns (self, &scope);
}

static void
lw_inline_values_describe (LwModel *model, JsonBuilder *builder)
{
  const GArray *values = LW_INLINE_VALUES (model)->values;

  json_builder_begin_array (json_builder_set_member_name (builder, "values"));
  for (guint i = 0; i < values->len; i++)
    {
      const LwInlineValue *value = &g_array_index (values, LwInlineValue, i);

      json_builder_begin_object (builder);
      lw_json_add_int (builder, "line", value->line);
      lw_json_add_string (builder, "name", value->name);
      lw_json_add_string (builder, "value", value->text);
      lw_json_add_string (builder, "pattern", value->pattern);
      json_builder_end_object (builder);
    }
  json_builder_end_array (builder);
}

static void
lw_inline_values_finalize (GObject *object)
{
  LwInlineValues *self = LW_INLINE_VALUES (object);

  g_free (self->path);
  g_array_unref (self->values);
  g_hash_table_unref (self->patterns);
  g_clear_pointer (&self->view, lw_view_unref);

  G_OBJECT_CLASS (lw_inline_values_parent_class)->finalize (object);
}

static void
lw_inline_values_class_init (LwInlineValuesClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_inline_values_finalize;
  LW_MODEL_CLASS (klass)->refresh = lw_inline_values_refresh;
  LW_MODEL_CLASS (klass)->forget = lw_inline_values_forget;
  LW_MODEL_CLASS (klass)->describe = lw_inline_values_describe;
  LW_MODEL_CLASS (klass)->needs_gpu_lists = TRUE;

  read_lines_signal = g_signal_new ("read-lines", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0,
                                    NULL, NULL, NULL, G_TYPE_STRING, 2, G_TYPE_INT, G_TYPE_INT);
}

static void
lw_inline_values_init (LwInlineValues *self)
{
  self->values = new_values ();
  self->patterns = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
}
