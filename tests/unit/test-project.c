/* Project files, the user's state, and how both are stored. */

#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/lw-error.h"
#include "core/base/lw-words.h"
#include "core/project/lw-project.h"
#include "core/project/lw-store.h"

static LwLog *log_;

static char *
put (const char *name, const char *text)
{
  char *path = g_build_filename (g_get_home_dir (), name, NULL);

  g_assert_cmpint (g_mkdir_with_parents (g_get_home_dir (), 0700), ==, 0);
  g_assert_true (g_file_set_contents (path, text, -1, NULL));
  return path;
}

static void
assert_holds (const char *path, const char *suffix, const char *expected)
{
  g_autofree char *name = g_strconcat (path, suffix, NULL);
  g_autofree char *text = NULL;

  g_assert_true (g_file_get_contents (name, &text, NULL, NULL));
  g_assert_cmpstr (text, ==, expected);
}

static LwProject *
open_sample (void)
{
  g_autofree char *text = NULL;
  g_autofree char *path = NULL;
  LwProject *project;

  g_assert_true (g_file_get_contents (
      g_test_get_filename (G_TEST_DIST, "samples/version-1/lanewise.json", NULL), &text, NULL,
      NULL));
  path = put (LW_PROJECT_FILE_NAME, text);
  project = lw_project_new (path, log_);
  g_assert_true (lw_project_reload (project, NULL));
  g_assert_true (lw_project_make_persistent (project, NULL));
  return project;
}

static void
test_version_1 (void)
{
  g_autoptr (LwProject) project = open_sample ();
  JsonArray *configurations = lw_project_get_configurations (project);
  g_autoptr (LwLaunch) all =
      lw_project_dup_launch (project, lw_configurations_find (configurations, "Everything"));
  g_autoptr (LwLaunch) remote =
      lw_project_dup_launch (project, lw_configurations_find (configurations, "Cluster"));
  g_autofree char *program = g_build_filename (g_get_home_dir (), "count", NULL);
  g_autofree char *parent = g_path_get_dirname (g_get_home_dir ());
  g_autofree char *debugger = lw_launch_dup_debugger_command (all);
  g_autofree char *environment =
      put (".env", "LEVEL=1\r\nexport NAME=\"a b\" # why\r\n\r\n# no\r\nRAW='$x'\r\nEMPTY=\r\n");

  g_assert_cmpstr (all->target->path, ==, program);
  g_assert_cmpstrv (all->target->arguments, ((const char *[]){ "two words", "*.c", NULL }));
  g_assert_cmpstr (all->target->folder, ==, parent);
  g_assert_cmpstr (debugger, ==, "/opt/tools/gdb -iex 'set confirm off'");
  g_assert_cmpstr (all->mappings->pdata[1], ==, g_get_home_dir ());
  g_assert_true (all->target->stop_at_entry && all->target->break_on_launch &&
                 all->target->break_on_api_error);
  g_assert_true (lw_launch_read_environment_file (all, NULL));
  g_assert_cmpstrv (all->target->environment, ((const char *[]){ "LEVEL=1", "NAME=a b", "RAW=$x",
                                                                 "EMPTY=", "LEVEL=3", NULL }));

  g_assert_cmpint (remote->target->kind, ==, LW_TARGET_REMOTE);
  g_assert_cmpstr (remote->target->server_command, ==, "cuda-gdbserver :2345 ./count");
}

static void
test_editing (void)
{
  g_autoptr (LwProject) project = open_sample ();
  g_autoptr (JsonArray) edited = lw_elements_copy (lw_project_get_configurations (project));
  g_autoptr (JsonObject) root = NULL;

  json_object_set_string_member (json_array_get_object_element (edited, 0), "build", "make");
  g_assert_true (lw_project_set_configurations (project, edited, NULL));

  root = lw_store_read (lw_project_get_file (project), NULL);
  g_assert_cmpfloat (
      json_object_get_double_member (lw_member_get_object (root, "future_project"), "ratio"), ==,
      0.5);
  g_assert_true (lw_member_get_boolean (
      lw_configurations_find (lw_member_get_array (root, "configurations"), "Debug"),
      "future_configuration", FALSE));

  /* Only what was typed counts as approved. */
  g_assert_true (lw_project_is_approved (project, "make"));
  g_assert_false (lw_project_is_approved (project, "cc -g -o count count.c"));
  g_assert_false (lw_project_is_approved (project, "cuda-gdbserver :2345 ./count"));
}

static void
test_refusals (void)
{
  static const char *const cases[][2] = {
    { "", "empty" },
    { "[]", "must start with" },
    { "{\"version\": 1,\n\"a\": 1\n\"b\": 2}", "Line 3: A comma" },
    { "{\"version\": 1, \"a\": \"C:\\Users\"}", "backslash" },
    { "{\"version\": 1, \"a\": \"caf\xe9\"}", "not UTF-8" },
    { "{\"version\": 1, \"a\": 1e999}", "not a value" },
    { "{\"version\": 1, \"configurations\": [", "ends too early" },
    { "{\"configurations\": []}", "version" },
    { "{\"version\": 2}", "newer Lanewise" },
    { "{\"version\": 1}", "no list" },
    { "{\"version\": 1, \"configurations\": [{\"name\": \"A\"}]}", "no program" },
    { "{\"version\": 1, \"configurations\": [{\"name\": \"A\", \"arguments\": 5}]}",
      "“arguments” must be a list" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = put (LW_PROJECT_FILE_NAME, cases[i][0]);
      g_autoptr (LwProject) project = lw_project_new (path, log_);
      g_autoptr (GError) error = NULL;

      g_assert_false (lw_project_reload (project, &error));
      g_test_message ("%s", error->message);
      g_assert_nonnull (strstr (error->message, path));
      g_assert_nonnull (strstr (error->message, cases[i][1]));
      assert_holds (path, "", cases[i][0]);
    }
}

static void
test_limits (void)
{
  g_autofree char *brackets = g_strnfill (100000, '[');
  g_autofree char *deep = g_strconcat ("{\"a\":", brackets, NULL);
  g_autofree char *huge = g_strnfill (LW_JSON_MAX_SIZE + 1, ' ');
  g_autoptr (GError) deep_error = NULL;
  g_autoptr (GError) huge_error = NULL;

  g_assert_null (lw_json_parse (deep, strlen (deep), NULL, &deep_error));
  g_assert_nonnull (strstr (deep_error->message, "too deeply"));
  g_assert_null (lw_json_parse (huge, strlen (huge), NULL, &huge_error));
  g_assert_nonnull (strstr (huge_error->message, "larger than"));
}

static void
test_never_overwritten (void)
{
  g_autoptr (JsonObject) root = lw_store_new ();
  g_autofree char *path = put ("file.json", "{\"version\": 1, \"cut");

  g_assert_true (lw_store_write (path, root, log_, NULL));
  g_free (put ("file.json", "again"));
  g_assert_true (lw_store_write (path, root, log_, NULL));
  assert_holds (path, ".damaged", "{\"version\": 1, \"cut");
  assert_holds (path, ".damaged-2", "again");

  g_free (put ("file.json", "{\"version\": 1} // mine"));
  g_assert_true (lw_store_write (path, root, log_, NULL));
  assert_holds (path, ".old", "{\"version\": 1} // mine");

  g_free (put ("file.json", "{\"version\": 2}"));
  g_assert_false (lw_store_write (path, root, log_, NULL));
  assert_holds (path, "", "{\"version\": 2}");
}

static gboolean
save_number (LwProjectState *state, int number)
{
  json_object_set_int_member (lw_project_state_get_root (state), "number", number);
  lw_project_state_start_saving (state);
  return lw_project_state_finish_saving (state, NULL);
}

static gint64
read_number (void)
{
  g_autoptr (LwProjectState) state = lw_project_state_new (log_);

  g_assert_true (lw_project_state_read (state, "/program", NULL));
  return lw_member_get_int (lw_project_state_get_root (state), "number", -1);
}

/* A limit on the size of files stops a write part of the way, as a full disk does. */
static void
test_full_disk (void)
{
  g_autoptr (LwProjectState) state = lw_project_state_new (log_);
  struct rlimit limit;
  gboolean is_saved;

  g_assert_true (lw_project_state_read (state, "/program", NULL));
  g_assert_true (save_number (state, 1));

  (void) signal (SIGXFSZ, SIG_IGN);
  getrlimit (RLIMIT_FSIZE, &limit);
  setrlimit (RLIMIT_FSIZE, &(struct rlimit){ 20, limit.rlim_max });
  is_saved = save_number (state, 2);
  setrlimit (RLIMIT_FSIZE, &limit);

  g_assert_false (is_saved);
  g_assert_cmpint (read_number (), ==, 1);
  g_assert_true (save_number (state, 2));
  g_assert_cmpint (read_number (), ==, 2);
}

static void
test_kill (void)
{
  g_autofree char *padding = g_strnfill (300000, 'x');
  g_autofree char *text = g_strdup_printf ("{\"version\": 1, \"padding\": \"%s\"}", padding);
  g_autofree char *path = put ("file.json", text);

  for (guint i = 0; i < 20; i++)
    {
      pid_t child = fork ();

      g_assert_cmpint (child, >=, 0);
      if (child == 0)
        {
          while (lw_store_update (path, NULL, text, NULL))
            continue;
          _exit (EXIT_FAILURE);
        }
      g_usleep ((gulong) g_test_rand_int_range (0, 8000));
      kill (child, SIGKILL);
      waitpid (child, NULL, 0);
      assert_holds (path, "", text);
    }
}

static void
test_bytes (void)
{
  g_autoptr (JsonObject) object = json_object_new ();
  g_autofree char *visible = lw_bytes_make_visible ("make\n\xe2\x80\xaerm   x");
  g_autofree char *restored = NULL;
  g_autofree char *text = NULL;
  g_autoptr (JsonObject) read = NULL;

  lw_member_set_bytes (object, "path", "/caf\xe9/é \"\x01\\");
  text = lw_json_print (object);
  read = lw_json_parse (text, strlen (text), NULL, NULL);
  restored = lw_member_dup_bytes (read, "path");
  g_assert_cmpstr (restored, ==, "/caf\xe9/é \"\x01\\");
  g_assert_cmpstr (visible, ==, "make ⏎ <U+202E>rm·· x");
}

int
main (int argc, char **argv)
{
  g_autoptr (LwLog) owned = log_ = g_object_new (LW_TYPE_LOG, NULL);

  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/project/version-1", test_version_1);
  g_test_add_func ("/project/editing", test_editing);
  g_test_add_func ("/project/refusals", test_refusals);
  g_test_add_func ("/project/limits", test_limits);
  g_test_add_func ("/project/bytes", test_bytes);
  g_test_add_func ("/store/never-overwritten", test_never_overwritten);
  g_test_add_func ("/store/full-disk", test_full_disk);
  g_test_add_func ("/store/kill", test_kill);
  return g_test_run ();
}
