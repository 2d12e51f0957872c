#include "core/project/lw-state-mappings.h"

static JsonObject *
get_element (JsonArray *array, guint index)
{
  return lw_json_node_get_object (json_array_get_element (array, index));
}

static gboolean
has_bytes (JsonObject *object, const char *key, const char *bytes)
{
  g_autofree char *present = lw_member_dup_bytes (object, key);

  return g_strcmp0 (present, bytes) == 0;
}

void
lw_state_save_mappings (JsonObject *root, GPtrArray *mappings)
{
  JsonArray *before = lw_member_get_array (root, "source_mappings");
  JsonArray *after = json_array_new ();

  for (guint i = 0; i < mappings->len; i += 2)
    {
      JsonObject *mapping = json_object_new ();

      for (guint j = 0; j < lw_elements_count (before); j++)
        if (has_bytes (get_element (before, j), "from", mappings->pdata[i]))
          lw_json_overlay (mapping, get_element (before, j));
      lw_member_set_bytes (mapping, "from", mappings->pdata[i]);
      lw_member_set_bytes (mapping, "to", mappings->pdata[i + 1]);
      json_array_add_object_element (after, mapping);
    }
  json_object_set_array_member (root, "source_mappings", after);
}

void
lw_state_load_mappings (JsonObject *root, LwSourceMap *map)
{
  JsonArray *mappings = lw_member_get_array (root, "source_mappings");

  lw_source_map_clear_mappings (map);
  for (guint i = 0; i < lw_elements_count (mappings); i++)
    {
      g_autofree char *from = lw_member_dup_bytes (get_element (mappings, i), "from");
      g_autofree char *to = lw_member_dup_bytes (get_element (mappings, i), "to");

      if (to != NULL)
        lw_source_map_add_mapping (map, from != NULL ? from : "", to);
    }
}
