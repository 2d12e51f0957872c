#include "core/base/lw-json-builder.h"

#include "core/base/lw-text.h"

void
lw_json_add_string (JsonBuilder *builder, const char *name, const char *text)
{
  g_autofree char *valid = lw_text_for_display (text);

  json_builder_set_member_name (builder, name);
  if (text != NULL)
    json_builder_add_string_value (builder, valid);
  else
    json_builder_add_null_value (builder);
}

void
lw_json_add_int (JsonBuilder *builder, const char *name, gint64 number)
{
  json_builder_add_int_value (json_builder_set_member_name (builder, name), number);
}

void
lw_json_add_boolean (JsonBuilder *builder, const char *name, gboolean value)
{
  json_builder_add_boolean_value (json_builder_set_member_name (builder, name), value);
}
