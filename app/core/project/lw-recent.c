/* The projects, programs and dumps that were opened last. */

#include "core/project/lw-recent.h"

#include "core/project/lw-store.h"

#define FILE_NAME "recent.json"
#define MAX_ITEMS 10

static char *
dup_item_path (JsonArray *items, guint index)
{
  return lw_member_dup_bytes (lw_json_node_get_object (json_array_get_element (items, index)),
                              "path");
}

GStrv
lw_recent_list (LwLog *log)
{
  g_autofree char *file = lw_store_build_state_path (FILE_NAME);
  g_autoptr (JsonObject) root = lw_store_read_or_new (file, log, NULL);
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();
  JsonArray *items = lw_member_get_array (root, "items");

  for (guint i = 0; i < MIN (lw_elements_count (items), MAX_ITEMS); i++)
    {
      g_autofree char *path = dup_item_path (items, i);

      if (path != NULL && g_file_test (path, G_FILE_TEST_EXISTS))
        g_strv_builder_add (paths, path);
    }
  return g_strv_builder_end (paths);
}

gboolean
lw_recent_add (const char *path, LwLog *log, GError **error)
{
  g_autofree char *file = lw_store_build_state_path (FILE_NAME);
  g_autoptr (JsonObject) root = lw_store_read_or_new (file, log, error);
  JsonArray *before = lw_member_get_array (root, "items");
  JsonArray *after;
  JsonObject *first;

  if (root == NULL)
    return FALSE;

  after = json_array_new ();
  first = json_object_new ();
  lw_member_set_bytes (first, "path", path);
  json_array_add_object_element (after, first);
  for (guint i = 0; i < lw_elements_count (before); i++)
    {
      g_autofree char *other = dup_item_path (before, i);

      if (g_strcmp0 (other, path) == 0)
        json_node_set_object (json_array_get_element (after, 0),
                              json_array_get_object_element (before, i));
      else if (lw_elements_count (after) < MAX_ITEMS)
        json_array_add_element (after, json_array_dup_element (before, i));
    }

  json_object_set_array_member (root, "items", after);
  return lw_store_write (file, root, log, error);
}
