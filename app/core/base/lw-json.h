#pragma once

#include <json-glib/json-glib.h>

/* Limits of lw_json_parse(). */
#define LW_JSON_MAX_SIZE (16 << 20)
#define LW_JSON_MAX_DEPTH 128

typedef struct
{
  gboolean numbers_are_text; /* each becomes a string, exactly as it is written */
  GPtrArray *notes;          /* gets a sentence for each key that is given twice; may be NULL */
  gboolean has_comments;     /* a result */
} LwJsonReading;

/* lw-json-parse.c */
JsonObject *lw_json_parse (const char *data, gsize size, LwJsonReading *reading, GError **error);

/* lw-json-merge.c */
JsonObject *lw_json_merge (JsonObject *base, JsonObject *ours, JsonObject *theirs);
JsonArray *lw_elements_merge (JsonArray *base, JsonArray *ours, JsonArray *theirs);

char *lw_json_print (JsonObject *object);
JsonObject *lw_json_copy (JsonObject *object);
JsonNode *lw_node_copy (JsonNode *node);
void lw_json_overlay (JsonObject *to, JsonObject *from);

/* These give NULL for a node that is NULL or of another type. */
const char *lw_node_get_string (JsonNode *node);
JsonObject *lw_node_get_object (JsonNode *node);
JsonArray *lw_node_get_array (JsonNode *node);

/* A missing object, a missing member and a member of another type all read as absent. */
JsonNode *lw_member_get (JsonObject *object, const char *key);
const char *lw_member_get_string (JsonObject *object, const char *key);
gint64 lw_member_get_int (JsonObject *object, const char *key, gint64 fallback);
gboolean lw_member_get_boolean (JsonObject *object, const char *key, gboolean fallback);
JsonObject *lw_member_get_object (JsonObject *object, const char *key);
JsonArray *lw_member_get_array (JsonObject *object, const char *key);
JsonObject *lw_member_ensure_object (JsonObject *object, const char *key);
char *lw_member_dup_bytes (JsonObject *object, const char *key);
void lw_member_set_bytes (JsonObject *object, const char *key, const char *bytes);
void lw_member_set_words (JsonObject *object, const char *key, char **words);

guint lw_elements_count (JsonArray *array);
JsonArray *lw_elements_copy (JsonArray *array);
