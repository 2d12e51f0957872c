#pragma once

#include "core/base/lw-json.h"

/* A launch configuration is the JsonObject that the project file holds, so that it keeps keys that
 * this version does not know. These are the ones it does. */
typedef enum
{
  LW_FIELD_TEXT,
  LW_FIELD_WORDS, /* a list of strings, or one string to split */
  LW_FIELD_PAIRS, /* an object of strings */
  LW_FIELD_FLAG,
} LwFieldType;

typedef struct
{
  const char *key;
  LwFieldType type;
} LwField;

#define LW_MAX_CONFIGURATIONS 250
#define LW_N_FIELDS 15
extern const LwField lw_fields[LW_N_FIELDS];

gboolean lw_is_variable_name (const char *name);
gboolean lw_field_accepts (const LwField *field, JsonNode *value);
char *lw_field_format (const LwField *field, JsonObject *configuration);
gboolean
lw_field_parse (const LwField *field, JsonObject *configuration, const char *text, GError **error);

gboolean lw_configurations_check (JsonArray *configurations, GError **error);
void lw_configurations_list_ignored (JsonArray *configurations, GPtrArray *notes);
JsonObject *lw_configurations_find (JsonArray *configurations, const char *name);
char *lw_configurations_make_name (JsonArray *configurations, const char *wanted);
GStrv lw_configuration_dup_words (JsonObject *configuration, const char *key);
