#include "core/grid/lw-grid-watch-json.h"

#include "core/grid/lw-grid-text.h"

static void
describe_focus_block (LwGridWatch *watch, JsonBuilder *builder)
{
  const LwView *view = lw_grid_watch_get_view (watch);
  const LwKernel *kernel = view->kernel;
  guint64 index = lw_dim3_flatten (view->context.focus.block, kernel->grid_dim);
  g_autofree char *block = lw_dim3_to_string (view->context.focus.block);

  for (guint i = 0; i < lw_dim3_volume (kernel->block_dim); i++)
    {
      const LwThreadValue *value = lw_grid_values_get (lw_grid_watch_get_values (watch), index, i);
      g_autofree char *thread = lw_dim3_to_string (lw_dim3_unflatten (i, kernel->block_dim));

      json_builder_begin_object (builder);
      lw_json_add_string (builder, "block", block);
      lw_json_add_string (builder, "thread", thread);
      lw_json_add_string (builder, "text", value->text != NULL ? value->text : "");
      lw_json_add_string (builder, "error", lw_cell_error_get_name (value->error));
      json_builder_end_object (builder);
    }
}

void
lw_grid_watch_describe (LwModel *model, JsonBuilder *builder)
{
  LwGridWatch *watch = LW_GRID_WATCH (model);
  const LwGridSummary *summary = lw_grid_watch_get_summary (watch);
  g_autofree char *statistics = lw_grid_describe_statistics (watch);
  g_autofree char *detail = lw_grid_describe_thread (watch, lw_grid_watch_get_detailed (watch));

  lw_json_add_string (builder, "expression", lw_grid_watch_get_expression (watch));
  lw_json_add_string (builder, "scope", lw_grid_watch_get_scope (watch));
  lw_json_add_int (builder, "threads", (gint64) lw_grid_summary_count_threads (summary));
  lw_json_add_int (builder, "unread", (gint64) summary->counts[LW_THREAD_UNREAD]);
  lw_json_add_int (builder, "exited", (gint64) summary->counts[LW_THREAD_EXITED]);
  lw_json_add_int (builder, "failed", (gint64) summary->counts[LW_THREAD_FAILED]);
  lw_json_add_int (builder, "nan", (gint64) summary->n_nan);
  lw_json_add_int (builder, "infinite", (gint64) summary->n_infinite);
  lw_json_add_string (builder, "min", summary->lowest != NULL ? summary->lowest->text : NULL);
  lw_json_add_string (builder, "max", summary->highest != NULL ? summary->highest->text : NULL);
  lw_json_add_string (builder, "statistics", statistics);
  lw_json_add_string (builder, "detail", detail);

  json_builder_begin_array (json_builder_set_member_name (builder, "rows"));
  if (lw_grid_watch_get_view (watch) != NULL)
    describe_focus_block (watch, builder);
  json_builder_end_array (builder);
}

void
lw_grid_watch_save (LwModel *model, JsonObject *state)
{
  LwGridWatch *watch = LW_GRID_WATCH (model);

  json_object_set_string_member (state, "expression", lw_grid_watch_get_expression (watch));
  json_object_set_string_member (state, "scope", lw_grid_watch_get_scope (watch));
  json_object_set_string_member (state, "condition",
                                 lw_thread_search_get_condition (lw_grid_watch_get_search (watch)));
}

void
lw_grid_watch_load (LwModel *model, JsonObject *state)
{
  LwGridWatch *watch = LW_GRID_WATCH (model);
  const char *expression = lw_member_get_string (state, "expression");

  lw_thread_search_set_condition (lw_grid_watch_get_search (watch),
                                  lw_member_get_string (state, "condition"));
  lw_grid_watch_set_scope (
      watch, g_strcmp0 (lw_member_get_string (state, "scope"), "all") == 0 ? "all" : "block", NULL);
  lw_grid_watch_set_expression (watch, expression != NULL ? expression : "");
}
