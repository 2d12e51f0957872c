#include "mi/lw-mi-quote.h"
#include "mi/lw-mi-record.h"

static void
test_result (void)
{
  g_autoptr (LwMiRecord) record = lw_mi_record_parse (
      "42^done,stack=[frame={level=\"0\",addr=\"0x7f00\"},frame={level=\"1\"}],empty=[]");
  const LwMiValue *stack = lw_mi_get (record->results, "stack");

  g_assert_cmpint (record->kind, ==, LW_MI_RESULT);
  g_assert_cmpuint (record->token, ==, 42);
  g_assert_cmpstr (record->text, ==, "done");
  g_assert_cmpuint (lw_mi_length (stack), ==, 2);
  g_assert_cmphex (lw_mi_get_address (lw_mi_nth (stack, 0), "addr"), ==, 0x7f00);
  g_assert_cmpint (lw_mi_get_int (lw_mi_nth (stack, 1), "level", -1), ==, 1);
  g_assert_cmpint (lw_mi_get_int (lw_mi_nth (stack, 2), "level", -1), ==, -1);
  g_assert_cmpuint (lw_mi_length (lw_mi_get (record->results, "empty")), ==, 0);
}

static void
test_bytes (void)
{
  g_autoptr (LwMiRecord) record = lw_mi_record_parse ("~\"caf\\351 \\\"a\\\\b\\\"\\n\"");

  g_assert_cmpint (record->kind, ==, LW_MI_CONSOLE);
  g_assert_cmpstr (record->text, ==, "caf\351 \"a\\b\"\n");
}

static void
test_malformed_breakpoints (void)
{
  g_autoptr (LwMiRecord) record = lw_mi_record_parse (
      "=breakpoint-modified,bkpt={number=\"1\",script={\"p x\",\"c\"}},{number=\"1.1\"}");
  const LwMiValue *script = lw_mi_get (lw_mi_get (record->results, "bkpt"), "script");

  g_assert_false (record->damaged);
  g_assert_cmpstr (lw_mi_nth (script, 1)->text, ==, "c");
  g_assert_cmpstr (lw_mi_get_string (lw_mi_nth (record->results, 1), "number"), ==, "1.1");
}

static void
test_noise_and_damage (void)
{
  g_autoptr (LwMiRecord) noise = lw_mi_record_parse ("exec: /opt/cuda/bin/cuda-gdb-minimal");
  g_autoptr (LwMiRecord) cut = lw_mi_record_parse ("7^done,value=\"12");

  g_assert_cmpint (noise->kind, ==, LW_MI_NOISE);
  g_assert_true (cut->damaged);
  g_assert_cmpuint (cut->token, ==, 7);
  g_assert_null (lw_mi_get_string (cut->results, "value"));
}

static void
test_depth (void)
{
  for (gsize depth = LW_MI_MAX_DEPTH; depth <= LW_MI_MAX_DEPTH + 1; depth++)
    {
      g_autofree char *open = g_strnfill (depth, '[');
      g_autofree char *close = g_strnfill (depth, ']');
      g_autofree char *line = g_strconcat ("^done,a=", open, close, NULL);
      g_autoptr (LwMiRecord) record = lw_mi_record_parse (line);

      g_assert_cmpint (record->damaged, ==, depth > LW_MI_MAX_DEPTH);
    }
}

static void
test_quote (void)
{
  g_autofree char *quoted = lw_mi_quote ("a\n-gdb-exit \"\\ \351");

  g_assert_cmpstr (quoted, ==, "\"a\\012-gdb-exit \\\"\\\\ \351\"");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/mi/result", test_result);
  g_test_add_func ("/mi/bytes", test_bytes);
  g_test_add_func ("/mi/malformed-breakpoints", test_malformed_breakpoints);
  g_test_add_func ("/mi/noise-and-damage", test_noise_and_damage);
  g_test_add_func ("/mi/depth", test_depth);
  g_test_add_func ("/mi/quote", test_quote);
  return g_test_run ();
}
