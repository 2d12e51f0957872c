/* A Memory dock for scripts, and in a project's state. */

#include "core/memory-view/lw-memory-model-private.h"

static void
describe_row (LwMemoryModel *self, JsonBuilder *builder, gint64 row)
{
  g_autofree char *address = lw_memory_model_dup_address (self, row);
  g_autofree char *text = lw_memory_model_dup_text (self, row);
  g_autoptr (JsonArray) changed = json_array_new ();

  json_builder_begin_object (builder);
  lw_json_add_string (builder, "address", address);
  json_builder_begin_array (json_builder_set_member_name (builder, "cells"));
  for (guint column = 0; column < self->rows.n_columns; column++)
    {
      LwBytesState state;
      g_autofree char *cell = lw_memory_model_dup_cell (self, row, column, &state);

      json_builder_add_string_value (builder, cell != NULL ? cell : "");
      if (state == LW_BYTES_CHANGED)
        json_array_add_int_element (changed, column);
    }
  json_builder_end_array (builder);
  json_builder_add_value (json_builder_set_member_name (builder, "changed"),
                          json_node_init_array (json_node_alloc (), changed));
  for (guint column = 0; column < self->rows.n_columns; column++)
    if (lw_memory_model_is_beyond (self, row, column))
      {
        lw_json_add_int (builder, "beyond", column);
        break;
      }
  if (text != NULL)
    lw_json_add_string (builder, "text", text);
  json_builder_end_object (builder);
}

void
lw_memory_model_describe (LwModel *model, JsonBuilder *builder)
{
  LwMemoryModel *self = LW_MEMORY_MODEL (model);
  g_autofree char *caption = lw_memory_model_dup_caption (self);
  g_autofree char *hint = lw_memory_model_dup_hint (self);

  lw_json_add_string (builder, "expression", lw_memory_model_get_expression (self));
  lw_json_add_string (builder, "space",
                      self->is_shown ? lw_space_get_name (self->anchor.address.space) : NULL);
  lw_json_add_string (builder, "format", self->rows.format->id);
  lw_json_add_string (builder, "caption", caption);
  lw_json_add_string (builder, "hint", hint);

  json_builder_begin_array (json_builder_set_member_name (builder, "rows"));
  for (guint i = 0; self->is_shown && i < self->rows.n_shown; i++)
    describe_row (self, builder, self->rows.top + i);
  json_builder_end_array (builder);
}

void
lw_memory_model_save (LwModel *model, JsonObject *state)
{
  LwMemoryModel *self = LW_MEMORY_MODEL (model);

  json_object_set_string_member (state, "expression", lw_memory_model_get_expression (self));
  json_object_set_string_member (state, "format",
                                 self->chosen_format != NULL ? self->chosen_format->id : "");
  json_object_set_int_member (state, "columns", self->chosen_columns);
  json_object_set_boolean_member (state, "text", self->shows_text);
  json_object_set_boolean_member (state, "automatic", self->is_automatic);
}

/* A number will do for it too. */
static gboolean
get_switch (JsonObject *state, const char *key, gboolean fallback)
{
  return lw_member_get_boolean (state, key, lw_member_get_int (state, key, fallback) != 0);
}

void
lw_memory_model_load (LwModel *model, JsonObject *state)
{
  LwMemoryModel *self = LW_MEMORY_MODEL (model);
  const char *format = lw_member_get_string (state, "format");
  gint64 columns = lw_member_get_int (state, "columns", 0);

  lw_memory_model_choose_format (self, format != NULL ? lw_cell_format_find (format, NULL) : NULL);
  g_object_set (self, "columns", (guint) CLAMP (columns, 0, LW_MEMORY_MAX_COLUMNS), "text",
                get_switch (state, "text", FALSE), "automatic",
                get_switch (state, "automatic", TRUE), NULL);
  lw_memory_model_set_expression (self, lw_member_get_string (state, "expression"), NULL);
}
