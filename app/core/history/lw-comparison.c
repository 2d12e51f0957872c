#include "core/history/lw-comparison.h"

#include <glib/gi18n.h>

#include "core/base/lw-text.h"
#include "core/history/lw-compared-variables.h"
#include "core/history/lw-lane-recorder.h"
#include "core/history/lw-parting.h"
#include "core/warp/lw-lane-frames.h"

/* What the source tells of a parting. */
typedef struct
{
  char *file; /* NULL if nothing */
  GArray *lines;
  char *condition;
  char *values[2]; /* NULL where it cannot be evaluated */
} Branch;

struct _LwComparison
{
  LwModel parent_instance;

  guint lanes[2];
  GListStore *rows;
  char *places[2];
  char *summary;
  Branch branch;
};

G_DEFINE_FINAL_TYPE (LwComparison, lw_comparison, LW_TYPE_MODEL)

guint
lw_comparison_get_lane (LwComparison *self, guint side)
{
  return self->lanes[side];
}

GListModel *
lw_comparison_get_rows (LwComparison *self)
{
  return G_LIST_MODEL (self->rows);
}

const char *
lw_comparison_get_place (LwComparison *self, guint side)
{
  return self->places[side];
}

const char *
lw_comparison_get_summary (LwComparison *self)
{
  return self->summary;
}

gboolean
lw_comparison_get_branch (LwComparison *self, const char **file, int *line)
{
  if (self->branch.file == NULL || self->branch.lines->len != 1)
    return FALSE;

  *file = self->branch.file;
  *line = g_array_index (self->branch.lines, int, 0);
  return TRUE;
}

static void
clear_texts (LwComparison *self)
{
  for (guint side = 0; side < 2; side++)
    {
      g_clear_pointer (&self->places[side], g_free);
      g_clear_pointer (&self->branch.values[side], g_free);
    }
  g_clear_pointer (&self->summary, g_free);
  g_clear_pointer (&self->branch.file, g_free);
  g_clear_pointer (&self->branch.lines, g_array_unref);
  g_clear_pointer (&self->branch.condition, g_free);
}

static void
lw_comparison_forget (LwModel *model)
{
  clear_texts (LW_COMPARISON (model));
  g_list_store_remove_all (LW_COMPARISON (model)->rows);
}

/* The old values must not stand under the new lanes' numbers. */
void
lw_comparison_set_lanes (LwComparison *self, guint a, guint b)
{
  if (a == self->lanes[0] && b == self->lanes[1])
    return;

  self->lanes[0] = a;
  self->lanes[1] = b;
  lw_comparison_forget (LW_MODEL (self));
  lw_model_queue_refresh (self);
  g_signal_emit_by_name (self, "changed");
}

static char *
explain_absence (LwComparison *self, const LwRecord *record, gboolean is_past)
{
  if (record->view->kernel == NULL)
    return g_strdup (_ ("The focus is on the host. Stop in a kernel, or focus a GPU thread, to "
                        "compare the lanes of its warp."));

  for (guint side = 0; side < 2; side++)
    {
      guint lane = self->lanes[side];

      if (!record->view->warp.lanes[lane].exists)
        return lw_view_explain_lane (record->view, lw_model_get_inferior (self), lane);
      if (record->variables[lane] == NULL)
        return g_strdup_printf (is_past
                                    ? _ ("The variables of lane %u were not recorded at this stop.")
                                    : _ ("The variables of lane %u cannot be read."),
                                lane);
    }
  return NULL;
}

static void
take_branch (LwComparison *self, const LwParting *parting)
{
  Branch *branch = &self->branch;

  branch->file = g_strdup (parting->file);
  branch->lines = g_array_ref (parting->lines);
  branch->condition = g_strdup (parting->condition);
  for (guint side = 0; parting->conditions != NULL && side < 2; side++)
    branch->values[side] =
        g_strdup (lw_recorded_value_at (parting->conditions, self->lanes[side])->text);
}

static void
append_condition (LwComparison *self, GString *text)
{
  const Branch *branch = &self->branch;

  g_string_append_c (text, ' ');
  if (branch->values[0] == NULL || branch->values[1] == NULL)
    g_string_append_printf (text, _ ("Its condition, “%s”, can no longer be evaluated in both."),
                            branch->condition);
  else if (g_str_equal (branch->values[0], branch->values[1]))
    g_string_append_printf (text,
                            _ ("Its condition, “%s”, has changed since: it is now %s in both."),
                            branch->condition, branch->values[0]);
  else
    g_string_append_printf (
        text, _ ("Its condition, “%s”, is now %s in lane %u and %s in lane %u."), branch->condition,
        branch->values[0], self->lanes[0], branch->values[1], self->lanes[1]);
}

static char *
describe_branch (LwComparison *self)
{
  const Branch *branch = &self->branch;
  g_autoptr (GString) places = g_string_new (NULL);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < branch->lines->len; i++)
    {
      g_autofree char *place =
          lw_text_location (branch->file, g_array_index (branch->lines, int, i));

      g_string_append_printf (places, "%s%s", i > 0 ? ", " : "", place);
    }

  g_string_printf (text,
                   branch->lines->len == 1 ? _ ("They parted at the branch at %s.")
                                           : _ ("They parted at one of these branches: %s."),
                   places->str);
  if (branch->condition != NULL)
    append_condition (self, text);
  return g_string_free (text, FALSE);
}

static gboolean
are_together (LwComparison *self, const LwRecord *record)
{
  return (lw_record_get_group (record, self->lanes[0]) >> self->lanes[1] & 1) != 0;
}

static char *
summarize (LwComparison *self, const LwRecord *record)
{
  const LwParting *parting = lw_record_find_parting (record, self->lanes[0], self->lanes[1]);

  if (are_together (self, record))
    return g_strdup (_ ("Both are at the same instruction."));
  if (parting == NULL)
    return g_strdup (_ ("They have diverged. Where they parted was not recorded."));
  if (parting->file == NULL)
    return g_strdup (_ ("They have diverged. The code does not tell where they parted."));

  take_branch (self, parting);
  return describe_branch (self);
}

static char *
describe_place (const LwFrame *frame)
{
  g_autofree char *name = lw_frame_dup_name (frame);
  g_autofree char *location = lw_text_location (frame->file, frame->line);

  return *location != '\0' ? g_strdup_printf ("%s, %s", location, name) : g_steal_pointer (&name);
}

static void
show (LwComparison *self, const LwRecord *record, gboolean is_past)
{
  g_autofree char *absence = explain_absence (self, record, is_past);
  g_autoptr (GPtrArray) rows = NULL;

  lw_model_set_notice (self, absence);
  if (absence != NULL)
    {
      lw_comparison_forget (LW_MODEL (self));
      return;
    }

  clear_texts (self);
  for (guint side = 0; side < 2; side++)
    self->places[side] = describe_place (lw_record_get_frame (record, self->lanes[side]));
  self->summary = summarize (self, record);

  rows = lw_record_compare_lanes (record, self->lanes);
  lw_row_store_assign (self->rows, rows);
  if (rows->len == 0)
    lw_model_set_notice (self,
                         _ ("These lanes have no variables here. Device code has them only if "
                            "it is built with nvcc -G."));
}

static void
lw_comparison_refresh (LwModel *model, LwJob *job, LwView *view)
{
  LwComparison *self = LW_COMPARISON (model);
  LwRecord *record = lw_history_get (lw_model_get_inferior (self), 0);
  guint32 a = 1U << self->lanes[0];
  guint32 b = 1U << self->lanes[1];
  g_auto (LwScope) scope = { 0 };

  lw_scope_init (&scope, lw_model_get_inferior (self), job, view);
  if (view->kernel != NULL)
    {
      lw_record_read_stacks (record, &scope, a | b);
      lw_record_read_variables (record, &scope, a | b);
    }
  if (!lw_job_is_cancelled (job) && record->variables[self->lanes[0]] != NULL &&
      record->variables[self->lanes[1]] != NULL && !are_together (self, record))
    lw_record_read_parting (record, &scope, a, b);
  if (!lw_job_is_cancelled (job))
    show (self, record, FALSE);
}

static void
lw_comparison_recall (LwModel *model, const LwRecord *record, LwView *view)
{
  show (LW_COMPARISON (model), record, TRUE);
}

static void
add_pair (JsonBuilder *builder, const char *name, char *const texts[2])
{
  json_builder_begin_array (json_builder_set_member_name (builder, name));
  for (guint side = 0; side < 2; side++)
    if (texts[side] != NULL)
      json_builder_add_string_value (builder, texts[side]);
    else
      json_builder_add_null_value (builder);
  json_builder_end_array (builder);
}

static void
describe_parting (const Branch *branch, JsonBuilder *builder)
{
  g_autofree char *file = branch->file != NULL ? g_filename_display_basename (branch->file) : NULL;

  json_builder_set_member_name (builder, "branch");
  if (file == NULL)
    {
      json_builder_add_null_value (builder);
      return;
    }

  lw_json_add_string (json_builder_begin_object (builder), "file", file);
  json_builder_begin_array (json_builder_set_member_name (builder, "lines"));
  for (guint i = 0; i < branch->lines->len; i++)
    json_builder_add_int_value (builder, g_array_index (branch->lines, int, i));
  json_builder_end_array (builder);
  lw_json_add_string (builder, "condition", branch->condition);
  add_pair (builder, "values", branch->values);
  json_builder_end_object (builder);
}

static void
lw_comparison_describe (LwModel *model, JsonBuilder *builder)
{
  LwComparison *self = LW_COMPARISON (model);

  json_builder_begin_array (json_builder_set_member_name (builder, "lanes"));
  for (guint side = 0; side < 2; side++)
    json_builder_add_int_value (builder, self->lanes[side]);
  json_builder_end_array (builder);
  add_pair (builder, "places", self->places);
  lw_json_add_string (builder, "summary", self->summary);
  describe_parting (&self->branch, builder);

  json_builder_begin_array (json_builder_set_member_name (builder, "rows"));
  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (self->rows)); i++)
    {
      g_autoptr (LwComparedVariable) row = g_list_model_get_item (G_LIST_MODEL (self->rows), i);

      json_builder_begin_object (builder);
      lw_json_add_string (builder, "name", row->name);
      add_pair (builder, "values", row->texts);
      lw_json_add_boolean (builder, "differs", row->difference <= LW_DIFFERENCE_ONE_SIDED);
      lw_json_add_boolean (builder, "same", row->difference == LW_DIFFERENCE_NONE);
      lw_json_add_string (builder, "type", row->type);
      lw_json_add_string (builder, "function", row->function);
      lw_json_add_boolean (builder, "shadowed", row->is_shadowed);
      json_builder_end_object (builder);
    }
  json_builder_end_array (builder);
}

static void
lw_comparison_finalize (GObject *object)
{
  clear_texts (LW_COMPARISON (object));
  g_object_unref (LW_COMPARISON (object)->rows);

  G_OBJECT_CLASS (lw_comparison_parent_class)->finalize (object);
}

static void
lw_comparison_class_init (LwComparisonClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_comparison_finalize;
  LW_MODEL_CLASS (klass)->refresh = lw_comparison_refresh;
  LW_MODEL_CLASS (klass)->recall = lw_comparison_recall;
  LW_MODEL_CLASS (klass)->forget = lw_comparison_forget;
  LW_MODEL_CLASS (klass)->describe = lw_comparison_describe;
  LW_MODEL_CLASS (klass)->needs_gpu_lists = TRUE;
}

static void
lw_comparison_init (LwComparison *self)
{
  self->lanes[1] = 1;
  self->rows = g_list_store_new (LW_TYPE_COMPARED_VARIABLE);
}
