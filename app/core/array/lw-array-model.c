/* Reads the array at each stop, and compares it. */

#include <glib/gi18n.h>
#include <math.h>

#include "core/array/lw-array-model-private.h"
#include "core/array/lw-npy.h"
#include "core/base/lw-fiber.h"
#include "core/base/lw-text.h"

/* What is done on another thread. */
typedef struct
{
  LwArrayStatistics *statistics;
  const char *reference_path;
  GError *error;
} Analysis;

enum
{
  PROP_EXPRESSION = 1,
  PROP_SHAPE,
  PROP_SLICE,
  PROP_PAGE,
  PROP_SERIES,
  PROP_SELECTED,
  N_PROPS
};

G_DEFINE_FINAL_TYPE (LwArrayModel, lw_array_model, LW_TYPE_MODEL)

/* The next run may use the same addresses, but nothing there has "changed". */
static void
lw_array_model_invalidate (LwModel *model, gboolean is_over)
{
  LwArrayModel *self = LW_ARRAY_MODEL (model);

  if (is_over)
    g_clear_pointer (&self->statistics, lw_array_statistics_free);
}

void
lw_array_model_set_expression (LwArrayModel *self,
                               const char *expression,
                               const LwFocus *thread,
                               gboolean prefers_own_shape)
{
  lw_memory_source_set (&self->source, lw_model_get_inferior (self), expression, thread);
  self->prefers_own_shape = prefers_own_shape;
  lw_array_model_set_slice (self, "");
  g_object_notify (G_OBJECT (self), "expression");
  lw_model_queue_refresh (self);
}

/* A pointer keeps the shape, which suits the next matrix of the same kernel. */
static void
lw_array_model_take_expression (LwModel *model, const char *expression, const LwFocus *focus)
{
  lw_array_model_choose_format (LW_ARRAY_MODEL (model), NULL);
  lw_array_model_set_expression (LW_ARRAY_MODEL (model), expression, focus, TRUE);
}

const char *
lw_array_model_get_expression (LwArrayModel *self)
{
  return self->source.expression != NULL ? self->source.expression : "";
}

void
lw_array_model_set_shape (LwArrayModel *self, const char *shape)
{
  lw_text_set (&self->shape, shape);
  g_strstrip (self->shape);
  self->prefers_own_shape = FALSE;
  g_object_notify (G_OBJECT (self), "shape");
  lw_model_queue_refresh (self);
}

const char *
lw_array_model_get_shape (LwArrayModel *self)
{
  return self->shape;
}

void
lw_array_model_set_slice (LwArrayModel *self, const char *slice)
{
  lw_text_set (&self->slice, slice);
  g_strstrip (self->slice);
  g_object_notify (G_OBJECT (self), "slice");
  lw_model_queue_refresh (self);
}

const char *
lw_array_model_get_slice (LwArrayModel *self)
{
  return self->slice;
}

void
lw_array_model_choose_format (LwArrayModel *self, const LwCellFormat *format)
{
  self->chosen_format = format;
  lw_model_queue_refresh (self);
}

const LwCellFormat *
lw_array_model_get_format (LwArrayModel *self)
{
  if (self->chosen_format != NULL &&
      (!self->is_shown || self->chosen_format->type == self->layout.type))
    return self->chosen_format;
  return lw_cell_format_for_type (self->layout.type);
}

void
lw_array_model_set_reference (LwArrayModel *self, const char *path)
{
  g_autofree char *whole = path != NULL ? g_canonicalize_filename (path, NULL) : NULL;

  lw_text_set (&self->reference_path, whole);
  g_clear_pointer (&self->reference_expression, g_free);
  lw_model_queue_refresh (self);
}

const char *
lw_array_model_get_reference (LwArrayModel *self)
{
  return self->reference_path;
}

void
lw_array_model_set_reference_expression (LwArrayModel *self, const char *expression)
{
  g_clear_pointer (&self->reference_path, g_free);
  lw_text_set (&self->reference_expression, expression);
  lw_model_queue_refresh (self);
}

const char *
lw_array_model_get_reference_expression (LwArrayModel *self)
{
  return self->reference_expression;
}

void
lw_array_model_set_partition (LwArrayModel *self, const char *expression)
{
  lw_text_set (&self->partition, expression);
  g_clear_pointer (&self->owners, lw_array_owners_free);
  g_clear_pointer (&self->partition_problem, g_free);
  lw_model_queue_refresh (self);
}

const char *
lw_array_model_get_partition (LwArrayModel *self)
{
  return self->partition;
}

void
lw_array_model_set_tolerance (LwArrayModel *self, LwTolerance tolerance)
{
  self->tolerance = tolerance;
  lw_model_queue_refresh (self);
}

LwTolerance
lw_array_model_get_tolerance (LwArrayModel *self)
{
  return self->tolerance;
}

gboolean
lw_tolerance_parse_part (const char *text, double *part, GError **error)
{
  g_autofree char *number = g_strstrip (g_strdup (text));
  char *end;
  double value = g_ascii_strtod (number, &end);

  if (end == number || *end != '\0' || !isfinite (value) || value < 0)
    return lw_fail (error, LW_ERROR_SYNTAX,
                    _ ("“%s” is not a tolerance. Type a number such as 0, 0.001 or 1e-5."), text);
  *part = value;
  return TRUE;
}

const LwArrayLayout *
lw_array_model_get_layout (LwArrayModel *self)
{
  return &self->layout;
}

const LwArrayStatistics *
lw_array_model_get_statistics (LwArrayModel *self)
{
  return self->is_shown ? self->statistics : NULL;
}

LwArray *
lw_array_model_get_array (LwArrayModel *self, GError **error)
{
  if (lw_array_model_get_statistics (self) != NULL && lw_model_is_current (self))
    return self->statistics->array;
  lw_fail (error, LW_ERROR_FAILED, _ ("The Array dock is not showing an array."));
  return NULL;
}

const char *
lw_array_model_get_reference_problem (LwArrayModel *self)
{
  return self->is_shown ? self->reference_problem : NULL;
}

const LwArrayOwners *
lw_array_model_get_owners (LwArrayModel *self)
{
  return self->is_shown ? self->owners : NULL;
}

const char *
lw_array_model_get_partition_problem (LwArrayModel *self)
{
  return self->is_shown ? self->partition_problem : NULL;
}

static void
run_analysis (gpointer data)
{
  Analysis *analysis = data;
  g_auto (LwNpy) file = { 0 };

  if (analysis->reference_path != NULL &&
      lw_npy_load (&file, analysis->reference_path, &analysis->error) &&
      lw_npy_check_match (&file, analysis->statistics->array, &analysis->error))
    analysis->statistics->reference = g_steal_pointer (&file.array);
  lw_array_statistics_run (analysis->statistics);
}

/* Within a stop, the first reading stands in for a missing earlier one, so that an edit shows. */
static LwArray *
dup_previous (LwArrayModel *self, const LwArrayLayout *layout, guint stop_id)
{
  if (self->statistics == NULL || !lw_array_layout_equal (layout, &self->counted))
    return NULL;
  return lw_array_ref (stop_id == self->stop_id && self->statistics->previous != NULL
                           ? self->statistics->previous
                           : self->statistics->array);
}

static char *
explain (const LwScope *scope, const LwArrayLayout *layout, const LwArray *array)
{
  g_autofree char *index = lw_array_print_index (array, array->n_known);
  LwAddress end = { layout->address.space, lw_array_layout_get_offset (layout, array->n_known) };
  g_autofree char *cause = lw_memory_explain_unreadable (scope, end);

  if (array->n_known == 0)
    return g_steal_pointer (&cause);
  if (array->n_known < array->length)
    return g_strdup_printf (
        _ ("%s The elements from %s onward are omitted. Is the shape too large?"), cause, index);
  if (layout->leaves_variable)
    return g_strdup (_ ("The shape is larger than the array, so other memory is shown too."));
  if (layout->leaves_allocation)
    return g_strdup_printf (
        layout->allocation.is_freed
            ? _ ("It points into %s, which has been freed.")
            : _ ("The shape goes past the end of %s, so other memory is shown too."),
        layout->allocation.name);
  if (layout->n_omitted > 0)
    return g_strdup_printf (_ ("Only the start of %s is shown: %'lu more elements follow."),
                            layout->allocation.name, (gulong) layout->n_omitted);
  return NULL;
}

static LwArray *
read_reference (const LwScope *scope, const LwArrayRequest *request, GError **error)
{
  const LwArrayLayout *like = request->like;
  g_autoptr (LwArray) array = NULL;
  g_autofree char *cause = NULL;
  LwArrayLayout layout;

  if (!lw_array_layout_find (&layout, scope, request, error))
    return NULL;
  if (layout.n_rows != like->n_rows || layout.n_columns != like->n_columns)
    {
      g_autofree char *own = g_strdup_printf ("%u × %u", layout.n_rows, layout.n_columns);
      g_autofree char *wanted = g_strdup_printf ("%u × %u", like->n_rows, like->n_columns);

      lw_fail (error, LW_ERROR_FAILED,
               _ ("The reference has the shape %s, and the array has the shape %s."), own, wanted);
      return NULL;
    }

  array = lw_array_layout_read (&layout, scope);
  if ((cause = explain (scope, &layout, array)) == NULL)
    return g_steal_pointer (&array);
  lw_fail (error, LW_ERROR_FAILED, _ ("The reference cannot be read whole. %s"), cause);
  return NULL;
}

static void
read_and_show (LwArrayModel *self,
               const LwScope *scope,
               const LwArrayLayout *layout,
               const char *slice)
{
  g_autoptr (LwArrayStatistics) statistics = g_new0 (LwArrayStatistics, 1);
  g_autofree char *path = g_strdup (self->reference_path);
  g_autofree char *other = g_strdup (self->reference_expression);
  g_autofree char *partition = g_strdup (self->partition);
  g_autoptr (LwArrayOwners) owners = NULL;
  g_autoptr (GError) partition_problem = NULL;
  g_autofree char *notice = NULL;
  g_autoptr (GError) problem = NULL;
  Analysis analysis = { statistics, path, NULL };

  statistics->previous = dup_previous (self, layout, scope->view->stop_id);
  statistics->tolerance = self->tolerance;
  statistics->array = lw_array_layout_read (layout, scope);
  if (other != NULL)
    statistics->reference = read_reference (
        scope, &(LwArrayRequest){ other, "", .slice = slice, .like = layout }, &analysis.error);
  if (partition != NULL)
    owners = lw_array_owners_find (scope, layout, partition, &partition_problem);
  if (!lw_job_is_cancelled (scope->job))
    lw_fiber_run_in_thread (run_analysis, &analysis);
  problem = analysis.error;
  if (lw_job_is_cancelled (scope->job))
    return;

  notice = explain (scope, layout, statistics->array);
  lw_model_set_notice (self, notice);
  lw_text_set (&self->reference_problem, problem != NULL ? problem->message : NULL);
  lw_text_set (&self->partition_problem,
               partition_problem != NULL ? partition_problem->message : NULL);
  g_clear_pointer (&self->owners, lw_array_owners_free);
  self->owners = g_steal_pointer (&owners);
  g_clear_pointer (&self->statistics, lw_array_statistics_free);
  self->is_shown = statistics->array->n_known > 0;
  self->statistics = g_steal_pointer (&statistics);
  self->counted = *layout;
  self->stop_id = scope->view->stop_id;
}

static void
lw_array_model_refresh (LwModel *model, LwJob *job, LwView *view)
{
  LwArrayModel *self = LW_ARRAY_MODEL (model);
  g_autofree char *expression = g_strdup (self->source.expression);
  g_autofree char *shape = g_strdup (self->shape);
  g_autofree char *slice = g_strdup (self->slice);
  LwArrayRequest request = { expression, shape, self->prefers_own_shape,
                             self->chosen_format != NULL ? self->chosen_format->type
                                                         : LW_NUMBER_NONE,
                             slice };
  g_auto (LwScope) scope = { 0 };
  g_autoptr (GError) error = NULL;
  LwArrayLayout layout = { 0 };

  lw_scope_init (&scope, lw_model_get_inferior (self), job, view);
  lw_memory_source_enter (&self->source, &scope);
  if (expression == NULL)
    lw_fail (&error, LW_ERROR_FAILED,
             _ ("Drag a pointer or an array here from Locals or Watch, or type one above."));
  else if (lw_array_layout_find (&layout, &scope, &request, &error))
    read_and_show (self, &scope, &layout, slice);
  if (lw_job_is_cancelled (job))
    return;

  self->layout = layout;
  if (error != NULL)
    {
      self->is_shown = FALSE;
      lw_model_set_notice (self, error->message);
    }
  lw_array_model_update_selection (self);
  if (self->prefers_own_shape && layout.has_own_shape && lw_text_set (&self->shape, ""))
    g_object_notify (G_OBJECT (self), "shape");
}

static void
lw_array_model_forget (LwModel *model)
{
  LW_ARRAY_MODEL (model)->is_shown = FALSE;
  LW_ARRAY_MODEL (model)->layout.address.space = LW_SPACE_NONE;
}

static void
lw_array_model_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  LwArrayModel *self = LW_ARRAY_MODEL (object);

  if (id == PROP_EXPRESSION)
    g_value_set_string (value, lw_array_model_get_expression (self));
  else if (id == PROP_SHAPE)
    g_value_set_string (value, self->shape);
  else if (id == PROP_SLICE)
    g_value_set_string (value, self->slice);
  else if (id == PROP_SELECTED)
    g_value_set_uint (value, lw_array_model_get_selected (self));
  else
    g_value_set_string (value, id == PROP_PAGE ? self->page : self->series);
}

static void
lw_array_model_finalize (GObject *object)
{
  LwArrayModel *self = LW_ARRAY_MODEL (object);

  lw_memory_source_clear (&self->source);
  g_clear_pointer (&self->statistics, lw_array_statistics_free);
  g_clear_pointer (&self->owners, lw_array_owners_free);
  g_free (self->partition);
  g_free (self->partition_problem);
  g_free (self->shape);
  g_free (self->slice);
  g_free (self->reference_expression);
  g_free (self->reference_path);
  g_free (self->reference_problem);

  G_OBJECT_CLASS (lw_array_model_parent_class)->finalize (object);
}

static void
lw_array_model_class_init (LwArrayModelClass *klass)
{
  GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;
  static GParamSpec *properties[N_PROPS];

  G_OBJECT_CLASS (klass)->get_property = lw_array_model_get_property;
  G_OBJECT_CLASS (klass)->finalize = lw_array_model_finalize;
  LW_MODEL_CLASS (klass)->refresh = lw_array_model_refresh;
  LW_MODEL_CLASS (klass)->forget = lw_array_model_forget;
  LW_MODEL_CLASS (klass)->invalidate = lw_array_model_invalidate;
  LW_MODEL_CLASS (klass)->take_expression = lw_array_model_take_expression;
  LW_MODEL_CLASS (klass)->describe = lw_array_model_describe;
  LW_MODEL_CLASS (klass)->save = lw_array_model_save;
  LW_MODEL_CLASS (klass)->load = lw_array_model_load;

  properties[PROP_EXPRESSION] = g_param_spec_string ("expression", NULL, NULL, "", flags);
  properties[PROP_SHAPE] = g_param_spec_string ("shape", NULL, NULL, "", flags);
  properties[PROP_SLICE] = g_param_spec_string ("slice", NULL, NULL, "", flags);
  properties[PROP_PAGE] = g_param_spec_string ("page", NULL, NULL, "heat-map", flags);
  properties[PROP_SERIES] = g_param_spec_string ("series", NULL, NULL, "all", flags);
  properties[PROP_SELECTED] =
      g_param_spec_uint ("selected", NULL, NULL, 0, LW_NO_INDEX, LW_NO_INDEX, flags);
  g_object_class_install_properties (G_OBJECT_CLASS (klass), N_PROPS, properties);
}

static void
lw_array_model_init (LwArrayModel *self)
{
  self->shape = g_strdup ("");
  self->slice = g_strdup ("");
  self->tolerance = LW_DEFAULT_TOLERANCE;
  self->page = "heat-map";
  self->series = "all";
  self->selected = LW_NO_INDEX;
}
