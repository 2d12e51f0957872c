#include "core/live-ranks/lw-rank-watch-json.h"

static void
describe_row (LwRankWatch *watch, const LwRankRow *row, JsonBuilder *builder)
{
  json_builder_begin_object (builder);
  lw_json_add_int (builder, "rank", row->rank);
  lw_json_add_string (builder, "place", row->place);
  json_builder_begin_array (json_builder_set_member_name (builder, "cells"));
  for (guint i = 0; i < lw_rank_watch_get_n_columns (watch); i++)
    {
      lw_json_add_lane_cell (json_builder_begin_object (builder), &row->cells[i]);
      lw_json_add_boolean (builder, "outlier", row->is_outlier[i]);
      json_builder_end_object (builder);
    }
  json_builder_end_object (json_builder_end_array (builder));
}

void
lw_rank_watch_describe (LwModel *model, JsonBuilder *builder)
{
  LwRankWatch *watch = LW_RANK_WATCH (model);
  const LwRankRow *row;

  json_builder_begin_array (json_builder_set_member_name (builder, "columns"));
  for (guint i = 0; i < lw_rank_watch_get_n_columns (watch); i++)
    {
      json_builder_begin_object (builder);
      lw_json_add_string (builder, "expression", lw_rank_watch_get_expression (watch, i));
      lw_json_add_string (builder, "pattern", lw_rank_watch_get_pattern (watch, i));
      json_builder_end_object (builder);
    }
  json_builder_end_array (builder);

  json_builder_begin_array (json_builder_set_member_name (builder, "rows"));
  for (guint i = 0; (row = lw_rank_watch_get_row (watch, i)) != NULL; i++)
    describe_row (watch, row, builder);
  json_builder_end_array (builder);
}

void
lw_rank_watch_save (LwModel *model, JsonObject *state)
{
  LwRankWatch *watch = LW_RANK_WATCH (model);
  JsonArray *expressions = json_array_new ();

  for (guint i = 0; i < lw_rank_watch_get_n_columns (watch); i++)
    json_array_add_string_element (expressions, lw_rank_watch_get_expression (watch, i));
  json_object_set_array_member (state, "expressions", expressions);
}

void
lw_rank_watch_load (LwModel *model, JsonObject *state)
{
  JsonArray *expressions = lw_member_get_array (state, "expressions");

  lw_rank_watch_clear (LW_RANK_WATCH (model));
  for (guint i = 0; i < lw_elements_count (expressions); i++)
    if (lw_json_node_get_string (json_array_get_element (expressions, i)) != NULL)
      lw_model_take_expression (model, json_array_get_string_element (expressions, i), NULL);
}
