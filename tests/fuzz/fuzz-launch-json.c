/* One object serves as both launch.json and tasks.json. Whatever it holds, the import is usable. */

#include "core/project/lw-launch.h"
#include "core/project/lw-vscode.h"
#include "fuzz.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (GPtrArray) notes = g_ptr_array_new_with_free_func (g_free);
  LwJsonReading reading = { .numbers_are_text = TRUE, .notes = notes };
  g_autoptr (JsonObject) root = lw_json_parse ((const char *) data, size, &reading, NULL);
  g_autoptr (JsonArray) configurations = lw_vscode_import (root, root, notes);

  g_assert_true (lw_configurations_check (configurations, NULL));
  lw_configurations_list_ignored (configurations, notes);
  for (guint i = 0; i < lw_elements_count (configurations); i++)
    lw_launch_free (lw_launch_new (json_array_get_object_element (configurations, i),
                                   &(LwLaunchContext){ "/project", .file = "/project/a.cu" }));
  return 0;
}
