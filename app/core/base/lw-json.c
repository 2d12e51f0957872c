/* Reads, copies and changes trees of JSON, whatever their shape. */

#include "core/base/lw-json.h"

#include <math.h>

#include "core/base/lw-words.h"

char *
lw_json_print (JsonObject *object)
{
  g_autoptr (JsonNode) root = json_node_init_object (json_node_alloc (), object);
  g_autofree char *text = json_to_string (root, TRUE);

  return g_strconcat (text, "\n", NULL);
}

static void
copy_member (JsonObject *object, const char *key, JsonNode *value, gpointer copy)
{
  json_object_set_member (copy, key, lw_json_node_copy (value));
}

JsonObject *
lw_json_copy (JsonObject *object)
{
  JsonObject *copy = json_object_new ();

  json_object_foreach_member (object, copy_member, copy);
  return copy;
}

JsonArray *
lw_elements_copy (JsonArray *array)
{
  JsonArray *copy = json_array_new ();

  for (guint i = 0; i < lw_elements_count (array); i++)
    json_array_add_element (copy, lw_json_node_copy (json_array_get_element (array, i)));
  return copy;
}

JsonNode *
lw_json_node_copy (JsonNode *node)
{
  g_autoptr (JsonObject) object = NULL;
  g_autoptr (JsonArray) array = NULL;

  if (node == NULL)
    return NULL;
  if (JSON_NODE_HOLDS_OBJECT (node))
    return json_node_init_object (json_node_alloc (),
                                  object = lw_json_copy (json_node_get_object (node)));
  if (JSON_NODE_HOLDS_ARRAY (node))
    return json_node_init_array (json_node_alloc (),
                                 array = lw_elements_copy (json_node_get_array (node)));
  return json_node_copy (node);
}

void
lw_json_overlay (JsonObject *to, JsonObject *from)
{
  if (from != NULL)
    json_object_foreach_member (from, copy_member, to);
}

static gboolean
holds (JsonNode *node, GType type)
{
  return node != NULL && json_node_get_value_type (node) == type;
}

const char *
lw_json_node_get_string (JsonNode *node)
{
  return holds (node, G_TYPE_STRING) ? json_node_get_string (node) : NULL;
}

JsonObject *
lw_json_node_get_object (JsonNode *node)
{
  return holds (node, JSON_TYPE_OBJECT) ? json_node_get_object (node) : NULL;
}

JsonArray *
lw_json_node_get_array (JsonNode *node)
{
  return holds (node, JSON_TYPE_ARRAY) ? json_node_get_array (node) : NULL;
}

JsonNode *
lw_member_get (JsonObject *object, const char *key)
{
  JsonNode *node = object != NULL ? json_object_get_member (object, key) : NULL;

  return node != NULL && !JSON_NODE_HOLDS_NULL (node) ? node : NULL;
}

const char *
lw_member_get_string (JsonObject *object, const char *key)
{
  const char *text = lw_json_node_get_string (lw_member_get (object, key));

  return text != NULL && *text != '\0' ? text : NULL;
}

gint64
lw_member_get_int (JsonObject *object, const char *key, gint64 fallback)
{
  JsonNode *node = lw_member_get (object, key);
  double number = holds (node, G_TYPE_DOUBLE) ? json_node_get_double (node) : NAN;

  /* To JSON, 1.0 is 1. */
  if (fabs (number) <= G_MAXINT32 && number == trunc (number))
    return (gint64) number;
  return holds (node, G_TYPE_INT64) ? json_node_get_int (node) : fallback;
}

gboolean
lw_member_get_boolean (JsonObject *object, const char *key, gboolean fallback)
{
  JsonNode *node = lw_member_get (object, key);

  return holds (node, G_TYPE_BOOLEAN) ? json_node_get_boolean (node) : fallback;
}

JsonObject *
lw_member_get_object (JsonObject *object, const char *key)
{
  return lw_json_node_get_object (lw_member_get (object, key));
}

JsonArray *
lw_member_get_array (JsonObject *object, const char *key)
{
  return lw_json_node_get_array (lw_member_get (object, key));
}

JsonObject *
lw_member_ensure_object (JsonObject *object, const char *key)
{
  if (lw_member_get_object (object, key) == NULL)
    json_object_set_object_member (object, key, json_object_new ());
  return lw_member_get_object (object, key);
}

char *
lw_member_dup_bytes (JsonObject *object, const char *key)
{
  const char *text = lw_member_get_string (object, key);

  return text != NULL ? lw_bytes_from_text (text) : NULL;
}

void
lw_member_set_bytes (JsonObject *object, const char *key, const char *bytes)
{
  g_autofree char *text = bytes != NULL && *bytes != '\0' ? lw_bytes_to_text (bytes) : NULL;

  if (text != NULL)
    json_object_set_string_member (object, key, text);
  else
    json_object_remove_member (object, key);
}

void
lw_member_set_words (JsonObject *object, const char *key, char **words)
{
  JsonArray *array = json_array_new ();

  for (guint i = 0; words[i] != NULL; i++)
    {
      g_autofree char *text = lw_bytes_to_text (words[i]);

      json_array_add_string_element (array, text);
    }
  json_object_set_array_member (object, key, array);
}

guint
lw_elements_count (JsonArray *array)
{
  return array != NULL ? json_array_get_length (array) : 0;
}

JsonObject *
lw_element_get_object (JsonArray *array, guint index)
{
  return index < lw_elements_count (array)
             ? lw_json_node_get_object (json_array_get_element (array, index))
             : NULL;
}
