/* Three-way merge, for a file that several windows write. Each side keeps what it changed; where
 * both changed the same thing, ours wins. */

#include "core/base/lw-json.h"

/* The members that tell which breakpoint, mapping or configuration an element is. */
static const char *const identifying_keys[] = { "file", "line", "function", "from", "name" };

static gboolean
is_equal (JsonNode *a, JsonNode *b)
{
  return a == NULL || b == NULL ? a == b : json_node_equal (a, b);
}

static gboolean
is_same_item (JsonNode *a, JsonNode *b)
{
  gboolean has_identity = FALSE;

  for (guint i = 0; i < G_N_ELEMENTS (identifying_keys); i++)
    {
      JsonNode *member = lw_member_get (lw_json_node_get_object (a), identifying_keys[i]);

      if (!is_equal (member, lw_member_get (lw_json_node_get_object (b), identifying_keys[i])))
        return FALSE;
      has_identity |= member != NULL;
    }
  return has_identity || is_equal (a, b);
}

static JsonNode *
find_item (JsonArray *array, JsonNode *item)
{
  for (guint i = 0; i < lw_elements_count (array); i++)
    if (is_same_item (json_array_get_element (array, i), item))
      return json_array_get_element (array, i);
  return NULL;
}

static JsonNode *merge_nodes (JsonNode *base, JsonNode *ours, JsonNode *theirs);

static void
add_merged (JsonArray *merged, JsonNode *base, JsonNode *ours, JsonNode *theirs)
{
  JsonNode *node = merge_nodes (base, ours, theirs);

  if (node != NULL)
    json_array_add_element (merged, node);
}

JsonArray *
lw_elements_merge (JsonArray *base, JsonArray *ours, JsonArray *theirs)
{
  JsonArray *merged = json_array_new ();

  for (guint i = 0; i < lw_elements_count (ours); i++)
    {
      JsonNode *item = json_array_get_element (ours, i);

      add_merged (merged, find_item (base, item), item, find_item (theirs, item));
    }
  for (guint i = 0; i < lw_elements_count (theirs); i++)
    {
      JsonNode *item = json_array_get_element (theirs, i);

      if (find_item (ours, item) == NULL)
        add_merged (merged, find_item (base, item), NULL, item);
    }
  return merged;
}

static void
merge_members (JsonObject *merged, JsonObject *keys, JsonObject *const sides[3])
{
  g_autoptr (GList) names = keys != NULL ? json_object_get_members (keys) : NULL;

  for (const GList *name = names; name != NULL; name = name->next)
    {
      JsonNode *nodes[3];
      JsonNode *node;

      if (json_object_has_member (merged, name->data))
        continue;
      for (guint i = 0; i < 3; i++)
        nodes[i] = sides[i] != NULL ? json_object_get_member (sides[i], name->data) : NULL;
      /* Parts of two layouts make no layout. */
      if (g_str_equal (name->data, "layout") && !is_equal (nodes[0], nodes[1]))
        nodes[2] = nodes[0];
      node = merge_nodes (nodes[0], nodes[1], nodes[2]);
      if (node != NULL)
        json_object_set_member (merged, name->data, node);
    }
}

JsonObject *
lw_json_merge (JsonObject *base, JsonObject *ours, JsonObject *theirs)
{
  JsonObject *const sides[] = { base, ours, theirs };
  JsonObject *merged = json_object_new ();

  merge_members (merged, ours, sides);
  merge_members (merged, theirs, sides);
  return merged;
}

/* NULL stands for a node that is absent. */
static JsonNode *
merge_nodes (JsonNode *base, JsonNode *ours, JsonNode *theirs)
{
  g_autoptr (JsonObject) object = NULL;
  g_autoptr (JsonArray) array = NULL;

  if (is_equal (base, ours))
    return lw_json_node_copy (theirs);
  if (is_equal (base, theirs))
    return lw_json_node_copy (ours);

  if (lw_json_node_get_object (ours) != NULL && lw_json_node_get_object (theirs) != NULL)
    {
      object = lw_json_merge (lw_json_node_get_object (base), lw_json_node_get_object (ours),
                              lw_json_node_get_object (theirs));
      return json_node_init_object (json_node_alloc (), object);
    }
  if (lw_json_node_get_array (ours) != NULL && lw_json_node_get_array (theirs) != NULL)
    {
      array = lw_elements_merge (lw_json_node_get_array (base), lw_json_node_get_array (ours),
                                 lw_json_node_get_array (theirs));
      return json_node_init_array (json_node_alloc (), array);
    }
  return lw_json_node_copy (ours);
}
