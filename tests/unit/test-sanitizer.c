/* The XML and the log of compute-sanitizer. */

#include <string.h>

#include "core/checker/lw-sanitizer-output.h"

#define BEGIN "<ComputeSanitizerOutput>\n"
#define END "</ComputeSanitizerOutput>\n"
#define INDEX(name, x) "<" name "><x>" x "</x><y>0</y><z>0</z></" name ">"
#define WHO(x) "<who>" INDEX ("threadIdx", x) INDEX ("blockIdx", "0") "</who>"
#define PLACE(tag, path, line) "<" tag "><path>" path "</path><line>" line "</line></" tag ">"
#define RECORD(text, rest) "<record><what><text>" text "</text></what>" rest "</record>\n"
#define READ(x, line) RECORD ("read", WHO (x) PLACE ("where", "/a.cu", line))

static LwSanitizerOutput *
parse (const char *xml, const char *log)
{
  g_autoptr (GBytes) xml_bytes = g_bytes_new (xml, strlen (xml));
  g_autoptr (GBytes) log_bytes = g_bytes_new (log, strlen (log));

  return lw_sanitizer_output_new (xml_bytes, log_bytes, NULL);
}

/* @expected has a line for each finding. */
static void
check (const char *xml, const char *expected, gboolean is_damaged)
{
  g_autoptr (LwSanitizerOutput) output = parse (xml, "");
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < output->findings->len; i++)
    {
      g_autofree char *line = lw_finding_describe (g_ptr_array_index (output->findings, i));

      g_string_append_printf (text, "%s%s", i > 0 ? "\n" : "", line);
    }
  g_assert_cmpstr (text->str, ==, expected);
  g_assert_cmpint (output->damage != NULL, ==, is_damaged);
}

static void
check_file (const char *name, const char *expected)
{
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "dumps", name, NULL);
  g_autofree char *xml = NULL;

  g_assert_true (g_file_get_contents (path, &xml, NULL, NULL));
  check (xml, expected, FALSE);
}

static void
test_recorded (void)
{
  check_file ("misaligned-sanitizer.xml",
              "lab.cu:73: Invalid __global__ read of size 4 bytes is misaligned (80 threads)\n"
              "lab.cu:134: Program hit cudaErrorLaunchFailure (error 719) due to \"unspecified "
              "launch failure\" on CUDA API call to cudaDeviceSynchronize.");
}

static void
test_grouping (void)
{
  check (BEGIN READ ("1", "10") READ ("2", "9") READ ("0", "10") READ ("1", "10") END,
         "a.cu:9: read (1 thread)\na.cu:10: read (2 threads)", FALSE);
  check (BEGIN READ ("1", "9") RECORD ("write", WHO ("1") PLACE ("where", "/a.cu", "9")) END,
         "a.cu:9: read (1 thread)\na.cu:9: write (1 thread)", FALSE);
  check (BEGIN RECORD ("read", "<where><func>f</func></where>")
             RECORD ("read", "<where><func>g</func></where>") END,
         "f: read\ng: read", FALSE);
}

#define HEADER "/usr/local/cuda/include/atomics.hpp"

static void
test_the_users_line (void)
{
  check (BEGIN RECORD ("x",
                       PLACE ("where", HEADER, "1") "<deviceStack>" PLACE ("frame", "/a.cu", "2")
                           PLACE ("frame", "/a.cu", "3") "</deviceStack>") END,
         "a.cu:2: x", FALSE);
  /* The launch is not where a kernel erred. */
  check (BEGIN RECORD ("x", PLACE ("where", HEADER, "1") "<hostStack>" PLACE (
                                "frame", "/a.cu", "2") "</hostStack>") END,
         "atomics.hpp:1: x", FALSE);
}

#define SIDE(tag, direction, line)                                                                 \
  "<" tag "><direction>" direction "</direction>" PLACE ("where", "/a.cu", line) "</" tag ">"
#define RACE(level, sides) "<record><level>" level "</level><what>" sides "</what></record>\n"
#define LEAK                                                                                       \
  "<record><kind>Leak</kind><what><size>8</size></what><hostStack>" PLACE (                        \
      "frame", "/a.cu", "1") "</hostStack></record>\n"

static void
test_races (void)
{
  /* From either side it is the same race, and an error if any report is. */
  g_autoptr (LwSanitizerOutput) output = parse (
      BEGIN RACE ("Warning", SIDE ("source", "Write", "5") SIDE ("destination", "Read", "3"))
          RACE ("Error", SIDE ("source", "Read", "3") SIDE ("destination", "Write", "5")) END,
      "========= Error: Race reported between\n"
      "========= RACECHECK SUMMARY: 2 hazards displayed (1 error, 1 warning)\n");

  g_assert_cmpuint (output->n_read, ==, 1);
  g_assert_cmpuint (output->n_warnings, ==, 0);
  g_assert_cmpint (output->n_errors, ==, 1);
  g_assert_null (output->complaint);

  check (BEGIN RACE ("Warning", SIDE ("source", "Write", "1") SIDE ("destination", "Write", "1"))
             RACE ("Error", SIDE ("source", "Write", "7") SIDE ("destination", "Read", "8")
                                SIDE ("destination", "Write", "6")) END,
         "a.cu:6: Write races with a write at a.cu:7\n"
         "a.cu:7: Write races with a read at a.cu:8\n"
         "a.cu:1: Write races with a write at a.cu:1",
         FALSE);
}

static void
test_leaks_come_last (void)
{
  check (BEGIN LEAK LEAK READ ("1", "9") END,
         "a.cu:9: read (1 thread)\na.cu:1: Leaked 16 bytes in 2 allocations", FALSE);
}

static void
test_paths_are_bytes (void)
{
  g_autoptr (LwSanitizerOutput) output =
      parse (BEGIN RECORD ("x", PLACE ("where", "/caf\xe9 &amp; co.cu", "1")) END, "");

  g_assert_null (output->damage);
  g_assert_cmpstr (LW_FINDING (output->findings->pdata[0])->file, ==, "/caf\xe9 & co.cu");
}

static void
test_damage (void)
{
  g_autofree char *long_text = g_strnfill (LW_SANITIZER_MAX_LINE_BYTES + 1, 'x');
  g_autofree char *long_line = g_strconcat (BEGIN, long_text, END, NULL);
  g_autoptr (GString) deep = g_string_new (BEGIN);

  for (guint i = 0; i < 2 * LW_SANITIZER_MAX_DEPTH; i++)
    g_string_append (deep, i < LW_SANITIZER_MAX_DEPTH ? "<a>" : "</a>");
  check (g_string_append (deep, END)->str, "", TRUE);
  check (long_line, "", TRUE);
  check ("", "", FALSE);
  check ("<html></html>", "", TRUE);
  check (BEGIN READ ("1", "9") "<record><who>", "a.cu:9: read (1 thread)", TRUE);
  /* A thread that cannot be read is not thread 0. */
  check (BEGIN READ ("-1", "9") READ ("4294967296", "9") END, "a.cu:9: read", FALSE);
}

static void
test_too_many (void)
{
  g_autoptr (GString) xml = g_string_new (BEGIN);
  g_autoptr (LwSanitizerOutput) output = NULL;

  for (guint i = 0; i < LW_SANITIZER_MAX_ERRORS + 5; i++)
    g_string_append (xml, RECORD ("x", ""));
  output = parse (xml->str, "========= ERROR SUMMARY: 262145 errors\n"
                            "========= ERROR SUMMARY: 252145 errors were not printed.\n");
  g_assert_cmpuint (output->n_read, ==, LW_SANITIZER_MAX_ERRORS);
  g_assert_cmpint (output->n_errors, ==, 262145);
}

static void
test_complaint (void)
{
  g_autoptr (LwSanitizerOutput) output =
      parse ("", "========= COMPUTE-SANITIZER\n========= Error: first\n========= Error: second\n");

  g_assert_cmpstr (output->complaint, ==, "first");
  g_assert_cmpint (output->n_errors, ==, -1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/sanitizer/recorded", test_recorded);
  g_test_add_func ("/sanitizer/grouping", test_grouping);
  g_test_add_func ("/sanitizer/the-users-line", test_the_users_line);
  g_test_add_func ("/sanitizer/races", test_races);
  g_test_add_func ("/sanitizer/leaks-come-last", test_leaks_come_last);
  g_test_add_func ("/sanitizer/paths-are-bytes", test_paths_are_bytes);
  g_test_add_func ("/sanitizer/damage", test_damage);
  g_test_add_func ("/sanitizer/too-many", test_too_many);
  g_test_add_func ("/sanitizer/complaint", test_complaint);
  return g_test_run ();
}
