/* The Array dock for scripts, and in a project's state. */

#include "core/array/lw-array-model-private.h"
#include "core/array/lw-array-text.h"

#define MAX_PRINTED_INDICES 100
#define MAX_PRINTED_SIDE 64

/* Takes @text. */
static void
add_text (JsonBuilder *builder, const char *name, char *text)
{
  lw_json_add_string (builder, name, text);
  g_free (text);
}

static void
add_finding (JsonBuilder *builder,
             const char *name,
             const LwArrayStatistics *statistics,
             LwArraySearch finding)
{
  guint index = 0;

  json_builder_begin_object (json_builder_set_member_name (builder, name));
  lw_json_add_int (builder, "count", statistics->counts[finding]);
  json_builder_begin_array (json_builder_set_member_name (builder, "first"));
  for (guint i = 0; i < MIN (statistics->counts[finding], MAX_PRINTED_INDICES); i++, index++)
    {
      g_autofree char *text = NULL;

      index = lw_array_statistics_find (statistics, finding, index);
      text = lw_array_print_index (statistics->array, index);
      json_builder_add_string_value (builder, text);
    }
  json_builder_end_object (json_builder_end_array (builder));
}

/* The elements that @owner has, or one nearer to the focus. */
static void
add_owned (JsonBuilder *builder, const char *name, LwArrayModel *model, LwOwner owner)
{
  const LwArrayOwners *owners = lw_array_model_get_owners (model);
  const LwArray *array = lw_array_model_get_statistics (model)->array;
  guint count = owner == LW_OWNER_FOCUS ? owners->n_of_focus : owners->n_of_warp;

  json_builder_begin_object (json_builder_set_member_name (builder, name));
  lw_json_add_int (builder, "count", count);
  json_builder_begin_array (json_builder_set_member_name (builder, "first"));
  for (guint index = 0, left = MIN (count, MAX_PRINTED_INDICES); left > 0; index++)
    if (lw_array_owners_get (owners, index) >= owner)
      {
        g_autofree char *text = lw_array_print_index (array, index);

        json_builder_add_string_value (builder, text);
        left--;
      }
  json_builder_end_object (json_builder_end_array (builder));
}

static void
describe_statistics (LwArrayModel *model, JsonBuilder *builder)
{
  const LwArrayStatistics *statistics = lw_array_model_get_statistics (model);
  const LwArray *array = statistics->array;
  gboolean has_range = statistics->lowest != LW_NO_INDEX;

  lw_json_add_int (builder, "height", array->n_rows);
  lw_json_add_int (builder, "width", array->n_columns);
  add_text (builder, "summary", lw_array_describe_statistics (model));
  add_text (builder, "minimum",
            has_range ? lw_array_print_cell (model, array, statistics->lowest) : NULL);
  add_text (builder, "maximum",
            has_range ? lw_array_print_cell (model, array, statistics->highest) : NULL);
  add_text (builder, "mean", has_range ? lw_array_print_mean (statistics) : NULL);
  add_text (builder, "deviation", has_range ? lw_array_print_deviation (statistics) : NULL);
  lw_json_add_int (builder, "zeros", statistics->n_zero);
  lw_json_add_int (builder, "nan", statistics->n_nan);
  lw_json_add_int (builder, "infinite", lw_array_count_infinite (statistics));
  add_finding (builder, "not_finite", statistics, LW_ARRAY_SEARCH_NOT_FINITE);
  add_finding (builder, "changed", statistics, LW_ARRAY_SEARCH_CHANGED);
  if (statistics->reference != NULL)
    add_finding (builder, "different", statistics, LW_ARRAY_SEARCH_DIFFERENT);
  add_text (builder, "comparison", lw_array_describe_comparison (model));
  add_text (builder, "ownership", lw_array_describe_owners (model));
  if (lw_array_model_get_owners (model) != NULL)
    {
      add_owned (builder, "owned_by_thread", model, LW_OWNER_FOCUS);
      add_owned (builder, "owned_by_warp", model, LW_OWNER_WARP);
    }
}

/* The top left corner of the array, whichever page shows. */
static void
describe_rows (LwArrayModel *self, JsonBuilder *builder)
{
  const LwArray *array =
      lw_array_model_get_statistics (self) != NULL ? self->statistics->array : NULL;
  guint n_rows = array != NULL ? MIN (array->n_rows, MAX_PRINTED_SIDE) : 0;

  json_builder_begin_array (json_builder_set_member_name (builder, "rows"));
  for (guint row = 0; row < n_rows; row++)
    {
      guint limit = MAX_PRINTED_SIDE * (n_rows == 1 ? MAX_PRINTED_SIDE : 1);

      json_builder_begin_array (builder);
      for (guint column = 0; column < MIN (array->n_columns, limit); column++)
        {
          g_autofree char *text =
              lw_array_print_cell (self, array, row * array->n_columns + column);

          json_builder_add_string_value (builder, text);
        }
      json_builder_end_array (builder);
    }
  json_builder_end_array (builder);
}

void
lw_array_model_describe (LwModel *model, JsonBuilder *builder)
{
  LwArrayModel *self = LW_ARRAY_MODEL (model);
  LwSpace space = lw_array_model_get_layout (self)->address.space;
  const LwCellFormat *format = lw_array_model_get_format (self);
  g_autofree char *selected = lw_array_describe_element (self, lw_array_model_get_selected (self));

  lw_json_add_string (builder, "expression", lw_array_model_get_expression (self));
  lw_json_add_string (builder, "shape", lw_array_model_get_shape (self));
  lw_json_add_string (builder, "slice", self->slice);
  lw_json_add_string (builder, "partition", self->partition);
  lw_json_add_string (builder, "space", space != LW_SPACE_NONE ? lw_space_get_name (space) : NULL);
  lw_json_add_string (builder, "format", format != NULL ? format->id : NULL);
  lw_json_add_string (builder, "view", self->page);
  lw_json_add_string (builder, "selected", selected);
  if (lw_array_model_get_statistics (self) != NULL)
    describe_statistics (self, builder);
  describe_rows (self, builder);
}

static void
save_number (JsonObject *state, const char *name, double value)
{
  g_autofree char *text = lw_number_format_float (LW_NUMBER_F64, value);

  json_object_set_string_member (state, name, text);
}

void
lw_array_model_save (LwModel *model, JsonObject *state)
{
  LwArrayModel *self = LW_ARRAY_MODEL (model);
  const LwCellFormat *format = self->chosen_format;
  const char *path = lw_array_model_get_reference (self);
  g_autofree char *uri = path != NULL ? g_filename_to_uri (path, NULL, NULL) : NULL;

  json_object_set_string_member (state, "expression", lw_array_model_get_expression (self));
  json_object_set_string_member (state, "shape", lw_array_model_get_shape (self));
  json_object_set_string_member (state, "slice", self->slice);
  lw_member_set_bytes (state, "referenceExpression", self->reference_expression);
  lw_member_set_bytes (state, "partition", self->partition);
  json_object_set_string_member (state, "format", format != NULL ? format->id : "");
  json_object_set_string_member (state, "view", self->page);
  json_object_set_string_member (state, "reference", uri != NULL ? uri : "");
  save_number (state, "atol", lw_array_model_get_tolerance (self).absolute);
  save_number (state, "rtol", lw_array_model_get_tolerance (self).relative);
}

/* "" if it is absent. */
static const char *
get_text (JsonObject *state, const char *key)
{
  const char *text = lw_member_get_string (state, key);

  return text != NULL ? text : "";
}

void
lw_array_model_load (LwModel *model, JsonObject *state)
{
  LwArrayModel *self = LW_ARRAY_MODEL (model);
  g_autofree char *path = g_filename_from_uri (get_text (state, "reference"), NULL, NULL);
  LwTolerance tolerance = LW_DEFAULT_TOLERANCE;

  lw_tolerance_parse_part (get_text (state, "atol"), &tolerance.absolute, NULL);
  lw_tolerance_parse_part (get_text (state, "rtol"), &tolerance.relative, NULL);
  lw_array_model_set_tolerance (self, tolerance);
  lw_array_model_set_reference (self, path);
  lw_array_model_choose_format (self, lw_cell_format_find (get_text (state, "format"), NULL));
  lw_array_model_set_expression (self, get_text (state, "expression"), NULL, FALSE);
  lw_array_model_set_shape (self, get_text (state, "shape"));
  lw_array_model_set_slice (self, get_text (state, "slice"));
  if (*get_text (state, "referenceExpression") != '\0')
    lw_array_model_set_reference_expression (self, get_text (state, "referenceExpression"));
  lw_array_model_set_partition (self, lw_member_get_string (state, "partition"));
  if (!lw_array_model_set_page (self, get_text (state, "view"), NULL))
    lw_array_model_set_page (self, "heat-map", NULL);
}
