/* Running a build, and reading what its tools print. */

#include <string.h>

#include "core/project/lw-build-message.h"
#include "core/project/lw-build-output.h"
#include "core/project/lw-build.h"

typedef struct
{
  LwBuild *build;
  GPtrArray *lines;
  char *link;
  GError *error;
} Run;

static void
test_messages (void)
{
  static const struct
  {
    const char *text;
    LwLogLevel level;
    const char *file;
    int line;
  } cases[] = {
    { "my kernel.cu(12): error: identifier \"x\" is undefined", LW_LOG_ERROR, "my kernel.cu", 12 },
    { "/a/b.cuh(7): warning #177-D: variable \"v\" was declared", LW_LOG_WARNING, "/a/b.cuh", 7 },
    { "\x1b[01m\x1b[Ka.c:3:9:\x1b[m\x1b[K \x1b[01;31merror: \x1b[mexpected ‘;’", LW_LOG_ERROR,
      "a.c", 3 },
    { "a.cu:1:10: fatal error: x.h: No such file or directory", LW_LOG_ERROR, "a.cu", 1 },
    { "公司/a.c:3:9: error: expected ‘;’", LW_LOG_ERROR, "公司/a.c", 3 },
    { "/公司/voilà/ld: b.c:9: undefined reference to `f'", LW_LOG_ERROR, "b.c", 9 },
    { "/voilà/cc1: fatal error: x.c: No such file or directory", LW_LOG_ERROR },
    { "a.c:5:3: note: declared here", LW_LOG_INFO, "a.c", 5 },
    { "In file included from a.c:2:", LW_LOG_INFO, "a.c", 2 },
    { "/usr/bin/ld: /a/b.c:9: undefined reference to `f'", LW_LOG_ERROR, "/a/b.c", 9 },
    { "ptxas k.ptx, line 40; error   : Unknown symbol", LW_LOG_ERROR, "k.ptx", 40 },
    { "nvcc fatal   : Unsupported gpu architecture 'sm_20'", LW_LOG_ERROR },
    { "make: *** [Makefile:19: all] Error 2", LW_LOG_ERROR, "Makefile", 19 },
    { "CMake Error at CMakeLists.txt:4 (add_executable):", LW_LOG_ERROR, "CMakeLists.txt", 4 },
    { "/bin/sh: 1: nvcc: not found", LW_LOG_ERROR },
    { "    3 |   puts (\"a.c:1: error: no\");", LW_LOG_INFO },
    { "nvcc -o error_test error_test.cu", LW_LOG_INFO },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (LwBuildMessage) message = { 0 };

      lw_build_message_parse (&message, cases[i].text);
      g_test_message ("%s", message.text);
      g_assert_cmpint (message.level, ==, cases[i].level);
      g_assert_cmpstr (message.file, ==, cases[i].file);
      g_assert_cmpint (message.line, ==, cases[i].line);
    }
}

static void
on_added (Run *run, const LwLogEntry *entry)
{
  g_ptr_array_add (run->lines, g_strdup (entry->text));
  if (entry->file != NULL && run->link == NULL)
    run->link = g_strdup_printf ("%s:%d", entry->file, entry->line);
  if (g_str_equal (entry->text, "cancel me"))
    lw_build_cancel (run->build);
}

static void
on_done (const GError *error, gpointer data)
{
  Run *run = data;

  run->error = error != NULL ? g_error_copy (error) : NULL;
  g_clear_pointer (&run->build, lw_build_free);
}

static void
run_clear (Run *run)
{
  g_ptr_array_unref (run->lines);
  g_free (run->link);
  g_clear_error (&run->error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Run, run_clear)

static void
perform (Run *run, const char *command)
{
  g_autoptr (LwLog) log = g_object_new (LW_TYPE_LOG, NULL);

  g_assert_cmpint (g_mkdir_with_parents (g_get_home_dir (), 0700), ==, 0);
  run->lines = g_ptr_array_new_with_free_func (g_free);
  g_signal_connect_swapped (log, "added", G_CALLBACK (on_added), run);
  run->build = lw_build_start (command, g_get_home_dir (), NULL, log, on_done, run, NULL);
  g_assert_nonnull (run->build);
  while (run->build != NULL)
    g_main_context_iteration (NULL, TRUE);
}

static void
test_error_in_another_folder (void)
{
  g_autofree char *link = g_build_filename (g_get_home_dir (), "sub", "a.c:2", NULL);
  g_auto (Run) run = { 0 };

  perform (&run, "mkdir sub; printf '\\nint a = b;' >sub/a.c; echo \"make: Entering directory "
                 "'$PWD/sub'\"; cd sub; LC_ALL=C cc -c a.c");
  g_assert_cmpstr (run.link, ==, link);
  g_assert_nonnull (strstr (run.error->message, "a.c:2:9: error"));
}

static void
test_flood (void)
{
  g_auto (Run) run = { 0 };

  perform (&run, "seq 100000; echo 'late: error: here'; seq 100000; printf end");
  g_assert_no_error (run.error);
  g_assert_cmpuint (run.lines->len, <, LW_BUILD_HEAD_LINES + 100);
  g_assert_true (
      g_ptr_array_find_with_equal_func (run.lines, "late: error: here", g_str_equal, NULL));
  g_assert_cmpstr (run.lines->pdata[run.lines->len - 1], ==, "end");
}

/* The child ignores the first request, and holds a lock for as long as it lives. */
static void
test_cancel (void)
{
  g_auto (Run) run = { 0 };
  g_auto (Run) after = { 0 };

  perform (&run, "flock lock sh -c 'trap \"\" TERM; echo cancel me; sleep 600'; echo too late");
  g_assert_error (run.error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_false (g_ptr_array_find_with_equal_func (run.lines, "too late", g_str_equal, NULL));
  perform (&after, "flock -w 30 lock true");
  g_assert_no_error (after.error);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/build/messages", test_messages);
  g_test_add_func ("/build/error-in-another-folder", test_error_in_another_folder);
  g_test_add_func ("/build/flood", test_flood);
  g_test_add_func ("/build/cancel", test_cancel);
  return g_test_run ();
}
