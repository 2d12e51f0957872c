/* Importing launch.json and tasks.json. */

#include <string.h>

#include "core/project/lw-launch.h"
#include "core/project/lw-store.h"
#include "core/project/lw-vscode.h"

static char *
read_sample (const char *name)
{
  char *text = lw_store_read_bytes (g_test_get_filename (G_TEST_DIST, "samples/vscode", name, NULL),
                                    NULL, NULL);

  g_assert_nonnull (text);
  return text;
}

static JsonObject *
parse (const char *text)
{
  JsonObject *root = lw_json_parse (text, strlen (text), NULL, NULL);

  g_assert_nonnull (root);
  return root;
}

static void
check_import (const char *data, gsize size)
{
  g_autofree char *tasks_text = read_sample ("tasks.json");
  g_autoptr (JsonObject) tasks = parse (tasks_text);
  g_autoptr (JsonObject) root = lw_json_parse (data, size, NULL, NULL);
  g_autoptr (GPtrArray) notes = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autoptr (JsonArray) configurations = lw_vscode_import (root, tasks, notes);
  g_autoptr (LwLaunch) cuda =
      lw_launch_new (json_array_get_object_element (configurations, 0), &(LwLaunchContext){ "/p" });
  g_autoptr (LwLaunch) host =
      lw_launch_new (json_array_get_object_element (configurations, 1), &(LwLaunchContext){ "/p" });
  const char *const named[] = { "colour" };

  g_assert_cmpuint (lw_elements_count (configurations), ==, 4);
  g_assert_cmpstr (cuda->target->path, ==, "/p/build/solver");
  g_assert_cmpstrv (cuda->target->arguments,
                    ((const char *[]){ "--size", "1024", "two words", "//not/a/comment", NULL }));
  g_assert_cmpstr (cuda->target->folder, ==, "/sample/data");
  g_assert_cmpstr (cuda->environment_file, ==, "/p/.env");
  g_assert_cmpstr (cuda->target->debugger, ==, "/opt/cuda/bin/cuda-gdb");
  g_assert_true (cuda->target->break_on_launch && cuda->target->break_on_api_error &&
                 !cuda->target->stop_at_entry);
  g_assert_cmpstr (cuda->build.written, ==,
                   "(mkdir -p \"${workspaceFolder}\"/build) && (nvcc -g -G \"my solver.cu\" -o "
                   "\"${workspaceFolder}/build/solver\")");

  g_assert_cmpstr (host->target->path, ==, "/p/a.out");
  g_assert_cmpstrv (host->target->arguments,
                    ((const char *[]){ "-n", "5", "${input:file}", NULL }));
  g_assert_cmpstrv (host->target->environment, ((const char *[]){ "OMP_NUM_THREADS=4", NULL }));
  g_assert_cmpstrv (host->target->debugger_commands,
                    ((const char *[]){ "set print elements 0", NULL }));
  g_assert_nonnull (strstr (host->obstacle, "${input:file}"));
  g_assert_cmpstr (host->mappings->pdata[1], ==, "/p/src");
  g_assert_true (host->target->stop_at_entry && !host->target->break_on_launch);

  g_assert_cmpuint (notes->len, ==, G_N_ELEMENTS (named));
  for (guint i = 0; i < notes->len; i++)
    g_assert_nonnull (strstr (notes->pdata[i], named[i]));
}

static void
test_as_people_save_it (void)
{
  g_autofree char *sample = read_sample ("launch.json");
  g_autoptr (GString) text = g_string_new (sample);
  g_autofree char *wide = NULL;
  gsize size;

  check_import (text->str, text->len);

  g_string_replace (text, "\n", "\r\n", 0);
  wide = g_convert (text->str, -1, "UTF-16", "UTF-8", NULL, &size, NULL);
  check_import (wide, size);

  g_string_prepend (text, "\xef\xbb\xbf");
  g_string_append (text, "// Latin-1: caf\xe9");
  check_import (text->str, text->len);
}

static void
test_tasks_that_cannot_be_run (void)
{
  static const char *const cases[][2] = {
    { "cycle", "depends on itself" },
    { "npm", "type “npm”" },
    { "none", "no task" },
  };
  g_autoptr (JsonObject) tasks =
      parse ("{\"tasks\": [{\"label\": \"cycle\", \"dependsOn\": \"cycle\"},"
             "{\"label\": \"npm\", \"type\": \"npm\", \"command\": \"build\"}]}");

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (lw_vscode_dup_task_command (tasks, cases[i][0], FALSE, &error));
      g_assert_nonnull (strstr (error->message, cases[i][1]));
    }
}

int
main (int argc, char **argv)
{
  g_setenv ("LANEWISE_SAMPLE", "/sample", TRUE);
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/vscode/as-people-save-it", test_as_people_save_it);
  g_test_add_func ("/vscode/tasks-that-cannot-be-run", test_tasks_that_cannot_be_run);
  return g_test_run ();
}
