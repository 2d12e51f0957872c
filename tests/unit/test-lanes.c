/* Patterns across lanes, matching frames, and the assignments on the way to a line. */

#include "core/gdb/lw-gdb-stack.h"
#include "core/warp/lw-assignments.h"
#include "core/warp/lw-lane-frames.h"
#include "core/warp/lw-pattern.h"

/* @values are those of the first lanes; "_" is a lane with none. */
static void
check_pattern (const char *values, LwSampleKind kind, const char *expected)
{
  g_auto (GStrv) texts = g_strsplit (values, " ", -1);
  LwSample samples[LW_WARP_SIZE] = { 0 };
  g_autofree char *pattern = NULL;

  for (guint lane = 0; texts[lane] != NULL; lane++)
    if (*texts[lane] != '_')
      samples[lane] = (LwSample){ texts[lane], kind, strtold (texts[lane], NULL) };
  pattern = lw_pattern_find (samples, FALSE);
  g_assert_cmpstr (pattern, ==, expected);
}

static void
test_patterns (void)
{
  check_pattern ("7 7 _ 7", LW_SAMPLE_INTEGER, "all 7");
  check_pattern ("1 0 0 0", LW_SAMPLE_INTEGER, "all 0 but lane 0");
  check_pattern ("_ 10 _ 30 40", LW_SAMPLE_INTEGER, "10*lane");
  check_pattern ("31 30 29", LW_SAMPLE_INTEGER, "31-lane");
  check_pattern ("-1 -3 -5", LW_SAMPLE_INTEGER, "-2*lane-1");
  check_pattern ("0 4 0 4 0", LW_SAMPLE_INTEGER, "4*(lane%2)");
  check_pattern ("0.25 0.75 1.25", LW_SAMPLE_REAL, "0.5*lane+0.25");
  check_pattern ("0x400 0x404 0x408", LW_SAMPLE_ADDRESS, "0x400+4*lane");
  check_pattern ("nan nan nan", LW_SAMPLE_REAL, "all nan");
}

static void
test_near_patterns (void)
{
  check_pattern ("7", LW_SAMPLE_INTEGER, NULL);
  check_pattern ("1 2", LW_SAMPLE_INTEGER, NULL);
  check_pattern ("0 10 20 31", LW_SAMPLE_INTEGER, NULL);
  check_pattern ("0 1 nan 3", LW_SAMPLE_REAL, NULL);
  check_pattern ("0 1 2 3.0000001", LW_SAMPLE_REAL, NULL);
  check_pattern ("9007199254740992 9007199254740994 9007199254740997", LW_SAMPLE_INTEGER, NULL);
}

/* One letter a function, from the kernel inwards. */
static GPtrArray *
make_stack (const char *functions)
{
  GPtrArray *stack = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_frame_free);

  for (const char *letter = functions; *letter != '\0'; letter++)
    g_ptr_array_insert (
        stack, 0, g_memdup2 (&(LwFrame){ .function = g_strndup (letter, 1) }, sizeof (LwFrame)));
  return stack;
}

static void
test_frames (void)
{
  static const struct
  {
    const char *focus;
    const char *own;
    int level;
    int expected;
  } cases[] = {
    { "k", "kfg", 0, 2 },
    { "kf", "k", 0, LW_NO_FRAME },
    { "kf", "k", 1, 0 },
    { "kf", "kg", 0, LW_NO_FRAME },
    { "kgf", "khf", 0, 0 },
    { "kff", "kffff", 0, 2 },
    { "kff", "kf", 0, LW_NO_FRAME },
    { "kgf", "khff", 0, LW_NO_FRAME },
    { "k", "k", 1, LW_NO_FRAME },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GPtrArray) focus = make_stack (cases[i].focus);
      g_autoptr (GPtrArray) own = make_stack (cases[i].own);

      g_assert_cmpint (lw_stack_match_frame (own, focus, cases[i].level), ==, cases[i].expected);
    }
}

static void
test_assignments (void)
{
  /* A declaration in the innermost block ends in "!". */
  static const char *const cases[][2] = {
    { "int g = 1;\nvoid f (int n = 3) {\nint a = 1, *b = &a;\n", "2a! 2b! " },
    { "a = 1;\nb += 2;\na++;\n--c;\n", "1b 2a 3c " },
    { "a = 1;\nif (a == 1) {\nb = 2;\n} else {\nc = 3;\n", "0a 4c " },
    { "a = 1;\nif (x)\na = 2;\nelse b = 3;\n", "0a " },
    { "for (int i = 0; i < n; i++) {\nfloat s[2] = {1, 2};\n", "0i 1s! " },
    { "for (int i = 0; i < n; i++)\nt += i;\n", "" },
    { "a[i] = 1; *p = 2; q->x = 3; s.t.u = 4;\n", "0s " },
    { "switch (k) {\ncase 1: a = 1; break;\ncase 2: b = 2;\n", "2b " },
    { "a = 1;\nint b = f (\n", "0a " },
    { "a = 1;\nrun ([&] (int i) {\nb = 2;\n", "2b " },
    { "a = 1; */\nb = '}'; // c = 3;\n/* d = 4; */ f (\"e = 5\");\n#define X \\\n g = 6;\n",
      "1b " },
    { "a = 1;\n}\nb = 2;\n", "2b " },
    { "int 包x = 1;\n数据 = 2; // 关闭 c = 3;\n", "0包x! 1数据 " },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GArray) found = lw_assignments_find (cases[i][0]);
      g_autoptr (GString) text = g_string_new (NULL);

      for (guint j = 0; j < found->len; j++)
        {
          const LwAssignment *one = &g_array_index (found, LwAssignment, j);

          g_string_append_printf (text, "%u%s%s ", one->line, one->name,
                                  one->is_own_block ? "!" : "");
        }
      g_assert_cmpstr (text->str, ==, cases[i][1]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/lanes/patterns", test_patterns);
  g_test_add_func ("/lanes/near-patterns", test_near_patterns);
  g_test_add_func ("/lanes/frames", test_frames);
  g_test_add_func ("/lanes/assignments", test_assignments);
  return g_test_run ();
}
