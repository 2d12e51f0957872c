#pragma once

#include "core/base/lw-json.h"

/* A launch configuration is the JsonObject that the project file holds, so that it keeps keys that
 * this version does not know. These are the ones it does. */
typedef enum
{
  LW_FIELD_TEXT,
  LW_FIELD_WORDS, /* a list of strings, or one string to split */
  LW_FIELD_LINES, /* a list of strings */
  LW_FIELD_PAIRS, /* an object of strings */
  LW_FIELD_FLAG,
} LwFieldType;

typedef struct
{
  const char *key;
  LwFieldType type;
} LwField;

#define LW_MAX_CONFIGURATIONS 250
#define LW_N_CONFIGURATION_FIELDS 24
extern const LwField lw_fields[LW_N_CONFIGURATION_FIELDS];

/* Whether an environment can hold it. */
gboolean lw_is_variable_name (const char *name);
gboolean lw_field_accepts (const LwField *field, JsonNode *value);
/* The field as a person edits it. A flag is "on" or empty. */
char *lw_field_format (const LwField *field, JsonObject *configuration);
/* The inverse of lw_field_format(). Text that has not changed leaves the member untouched. */
gboolean
lw_field_parse (const LwField *field, JsonObject *configuration, const char *text, GError **error);

gboolean lw_configurations_check (JsonArray *configurations, GError **error);
/* Adds a sentence to @notes for each thing in checked configurations that has no effect. */
void lw_configurations_list_ignored (JsonArray *configurations, GPtrArray *notes);
/* Borrowed; NULL if there is none. */
JsonObject *lw_configurations_find (JsonArray *configurations, const char *name);
/* @wanted, with a number if that is taken. */
char *lw_configurations_make_name (JsonArray *configurations, const char *wanted);
/* Of a checked configuration. The words are text, not yet bytes. */
GStrv lw_configuration_dup_words (JsonObject *configuration, const char *key);
