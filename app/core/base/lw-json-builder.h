#pragma once

#include <json-glib/json-glib.h>

/* Each adds a member to an open object. */

/* @text may be any bytes; NULL gives null. */
void lw_json_add_string (JsonBuilder *builder, const char *name, const char *text);
void lw_json_add_int (JsonBuilder *builder, const char *name, gint64 number);
void lw_json_add_boolean (JsonBuilder *builder, const char *name, gboolean value);
