#pragma once

#include <json-glib/json-glib.h>

/* Limits of lw_json_parse(). */
#define LW_JSON_MAX_SIZE (16 << 20)
#define LW_JSON_MAX_DEPTH 128

typedef struct
{
  gboolean numbers_are_text; /* each becomes a string, exactly as it is written */
  GPtrArray *notes;          /* gets a sentence for each key that is given twice; may be NULL */
  GHashTable *lines;     /* gets the line of each value, by a path such as "/a/0"; may be NULL */
  gboolean has_comments; /* a result */
} LwJsonReading;

/* lw-json-parse.c */

/* Reads a document whose root is an object. @reading may be NULL. Returns a new reference. */
JsonObject *lw_json_parse (const char *data, gsize size, LwJsonReading *reading, GError **error);

/* lw-json-merge.c */

/* @base may be NULL. The result shares nothing with the arguments. */
JsonObject *lw_json_merge (JsonObject *base, JsonObject *ours, JsonObject *theirs);
/* A new array: our elements in our order, followed by those that only they have. @base and @theirs
 * may be NULL. */
JsonArray *lw_elements_merge (JsonArray *base, JsonArray *ours, JsonArray *theirs);

char *lw_json_print (JsonObject *object);
/* A deep copy, which json-glib lacks. */
JsonObject *lw_json_copy (JsonObject *object);
/* @node may be NULL. */
JsonNode *lw_json_node_copy (JsonNode *node);
/* Sets the members of @from in @to, whose other members stay. */
void lw_json_overlay (JsonObject *to, JsonObject *from);

/* These give NULL for a node that is NULL or of another type. */
const char *lw_json_node_get_string (JsonNode *node);
JsonObject *lw_json_node_get_object (JsonNode *node);
JsonArray *lw_json_node_get_array (JsonNode *node);

/* A missing object, a missing member and a member of another type all read as absent. */

/* All lw_member_get functions borrow from @object. A null reads as absent too. */
JsonNode *lw_member_get (JsonObject *object, const char *key);
/* An empty string reads as absent too. */
const char *lw_member_get_string (JsonObject *object, const char *key);
gint64 lw_member_get_int (JsonObject *object, const char *key, gint64 fallback);
gboolean lw_member_get_boolean (JsonObject *object, const char *key, gboolean fallback);
JsonObject *lw_member_get_object (JsonObject *object, const char *key);
JsonArray *lw_member_get_array (JsonObject *object, const char *key);
/* Adds an empty object if the member is not one. Borrowed. */
JsonObject *lw_member_ensure_object (JsonObject *object, const char *key);
/* NULL if it is absent. */
char *lw_member_dup_bytes (JsonObject *object, const char *key);
/* NULL or "" removes the member. */
void lw_member_set_bytes (JsonObject *object, const char *key, const char *bytes);
/* @words are bytes. */
void lw_member_set_words (JsonObject *object, const char *key, char **words);

/* @array may be NULL. */
guint lw_elements_count (JsonArray *array);
/* NULL past the end, and for an element of another type. */
JsonObject *lw_element_get_object (JsonArray *array, guint index);
JsonArray *lw_elements_copy (JsonArray *array);
