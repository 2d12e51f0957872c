#include "core/warp/lw-warp-watch-json.h"

static void
describe_footprint (const LwFootprint *footprint, JsonBuilder *builder)
{
  static const char *const costs[] = { "ways", "sectors", "addresses" };

  lw_json_add_string (builder, "space", lw_space_get_name (footprint->space));
  lw_json_add_int (builder, "size", footprint->size);
  lw_json_add_int (builder, costs[footprint->kind], footprint->cost);

  json_builder_begin_array (json_builder_set_member_name (builder, "lanes"));
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    if (footprint->lanes >> lane & 1)
      {
        g_autofree char *address =
            g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", footprint->addresses[lane]);

        json_builder_begin_object (builder);
        lw_json_add_int (builder, "lane", lane);
        lw_json_add_string (builder, "address", address);
        json_builder_end_object (builder);
      }
  json_builder_end_array (builder);
}

static void
describe_access (LwAccessPattern *pattern, JsonBuilder *builder)
{
  g_autofree char *verdict = lw_access_pattern_dup_verdict (pattern);
  g_autofree char *reasons = lw_access_pattern_explain (pattern);

  json_builder_set_member_name (builder, "access");
  if (lw_access_pattern_get_expression (pattern) == NULL)
    {
      json_builder_add_null_value (builder);
      return;
    }

  json_builder_begin_object (builder);
  lw_json_add_string (builder, "expression", lw_access_pattern_get_expression (pattern));
  lw_json_add_string (builder, "verdict", verdict);
  lw_json_add_string (builder, "explanation", reasons);
  if (lw_access_pattern_get_footprint (pattern) != NULL)
    describe_footprint (lw_access_pattern_get_footprint (pattern), builder);
  json_builder_end_object (builder);
}

static void
describe_cell (const LwLaneCell *cell, JsonBuilder *builder)
{
  json_builder_begin_object (builder);
  lw_json_add_lane_cell (builder, cell);
  lw_json_add_boolean (builder, "other_variable", cell->is_other_variable);
  json_builder_end_object (builder);
}

static void
describe_lane (LwWarpWatch *watch, guint lane, JsonBuilder *builder)
{
  static const char *const states[] = { "focus", "same", "diverged", "inactive", "inactive" };
  LwLaneRole role = lw_view_get_lane_role (lw_warp_watch_get_view (watch), lane);
  g_autofree char *thread = lw_warp_watch_dup_thread (watch, lane);

  json_builder_begin_object (builder);
  lw_json_add_int (builder, "lane", lane);
  lw_json_add_string (builder, "thread", thread);
  lw_json_add_string (builder, "state", states[role]);
  lw_json_add_string (builder, "waiting",
                      lw_wait_get_name (&lw_warp_watch_get_view (watch)->warp.lanes[lane].wait));
  lw_json_add_boolean (builder, "launched", role != LW_LANE_ROLE_UNLAUNCHED);
  lw_json_add_boolean (builder, "fault",
                       (lw_warp_watch_get_faulting_lanes (watch) >> lane & 1) != 0);
  json_builder_begin_array (json_builder_set_member_name (builder, "cells"));
  for (guint i = 0; i < lw_warp_watch_get_count (watch); i++)
    describe_cell (&lw_warp_watch_get_values (watch, i)->cells[lane], builder);
  json_builder_end_object (json_builder_end_array (builder));
}

static void
describe_automatic (LwWarpWatch *watch, JsonBuilder *builder)
{
  json_builder_begin_array (json_builder_set_member_name (builder, "automatic"));
  for (guint i = lw_warp_watch_get_count (watch); i < lw_warp_watch_get_n_columns (watch); i++)
    {
      const LwLaneValues *values = lw_warp_watch_get_values (watch, i);

      json_builder_begin_object (builder);
      lw_json_add_string (builder, "expression", lw_warp_watch_get_expression (watch, i));
      lw_json_add_string (builder, "pattern", values->pattern);
      json_builder_begin_array (json_builder_set_member_name (builder, "cells"));
      for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
        describe_cell (&values->cells[lane], builder);
      json_builder_end_object (json_builder_end_array (builder));
    }
  json_builder_end_array (builder);
}

static void
describe_warnings (LwWarpWatch *watch, JsonBuilder *builder)
{
  json_builder_begin_array (json_builder_set_member_name (builder, "warnings"));
  for (guint i = 0; i < lw_warp_watch_get_n_columns (watch); i++)
    if (lw_warp_watch_get_warning (watch, i) != NULL)
      {
        json_builder_begin_object (builder);
        lw_json_add_string (builder, "expression", lw_warp_watch_get_expression (watch, i));
        lw_json_add_string (builder, "verdict", lw_warp_watch_get_warning (watch, i));
        json_builder_end_object (builder);
      }
  json_builder_end_array (builder);
}

void
lw_warp_watch_describe (LwModel *model, JsonBuilder *builder)
{
  LwWarpWatch *watch = LW_WARP_WATCH (model);

  json_builder_begin_array (json_builder_set_member_name (builder, "columns"));
  for (guint i = 0; i < lw_warp_watch_get_count (watch); i++)
    {
      json_builder_begin_object (builder);
      lw_json_add_string (builder, "expression", lw_warp_watch_get_expression (watch, i));
      lw_json_add_string (builder, "pattern", lw_warp_watch_get_values (watch, i)->pattern);
      json_builder_end_object (builder);
    }
  json_builder_end_array (builder);

  json_builder_begin_array (json_builder_set_member_name (builder, "rows"));
  for (guint lane = 0; lw_warp_watch_get_view (watch) != NULL && lane < LW_WARP_SIZE; lane++)
    describe_lane (watch, lane, builder);
  json_builder_end_array (builder);
  describe_automatic (watch, builder);
  describe_warnings (watch, builder);
  describe_access (lw_warp_watch_get_access (watch), builder);
}

void
lw_warp_watch_save (LwModel *model, JsonObject *state)
{
  LwWarpWatch *watch = LW_WARP_WATCH (model);
  const char *access = lw_access_pattern_get_expression (lw_warp_watch_get_access (watch));
  JsonArray *expressions = json_array_new ();

  for (guint i = 0; i < lw_warp_watch_get_count (watch); i++)
    json_array_add_string_element (expressions, lw_warp_watch_get_expression (watch, i));
  json_object_set_array_member (state, "expressions", expressions);
  json_object_set_string_member (state, "access", access != NULL ? access : "");
}

void
lw_warp_watch_load (LwModel *model, JsonObject *state)
{
  LwWarpWatch *watch = LW_WARP_WATCH (model);
  JsonArray *expressions = lw_member_get_array (state, "expressions");
  const char *access = lw_member_get_string (state, "access");

  lw_warp_watch_remove (watch, 0, lw_warp_watch_get_count (watch));
  for (guint i = 0; i < lw_elements_count (expressions); i++)
    if (lw_json_node_get_string (json_array_get_element (expressions, i)) != NULL)
      lw_model_take_expression (watch, json_array_get_string_element (expressions, i), NULL);
  if (access != NULL)
    lw_warp_watch_show_access (watch, access);
}
