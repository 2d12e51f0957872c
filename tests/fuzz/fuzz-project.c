/* A project file: what is accepted can be launched, edited and written again. */

#include <string.h>

#include "core/project/lw-launch.h"
#include "fuzz.h"

static void
use (JsonObject *configuration)
{
  g_autoptr (LwLaunch) launch =
      lw_launch_new (configuration, &(LwLaunchContext){ "/project", .file = "/project/a.cu" });
  g_autofree char *debugger = lw_launch_dup_debugger_command (launch);

  g_assert_true (g_path_is_absolute (launch->target->path));
  for (guint i = 0; i < LW_N_CONFIGURATION_FIELDS; i++)
    {
      g_autofree char *text = lw_field_format (&lw_fields[i], configuration);
      g_autoptr (JsonObject) edited = json_object_new ();

      g_assert_true (lw_field_parse (&lw_fields[i], edited, text, NULL) ||
                     lw_fields[i].type == LW_FIELD_PAIRS);
    }
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (JsonObject) root = lw_json_parse ((const char *) data, size, NULL, NULL);
  JsonArray *configurations = lw_member_get_array (root, "configurations");
  g_autofree char *text = root != NULL ? lw_json_print (root) : NULL;
  g_autoptr (JsonObject) again =
      root != NULL ? lw_json_parse (text, strlen (text), NULL, NULL) : NULL;

  g_assert_true ((root == NULL) == (again == NULL));
  if (lw_configurations_check (configurations, NULL))
    for (guint i = 0; i < lw_elements_count (configurations); i++)
      use (json_array_get_object_element (configurations, i));
  return 0;
}
