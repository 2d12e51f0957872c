/* The filter language of CUDA Info, and the text that names a thread. */

#include <string.h>

#include "core/info/lw-info-page.h"
#include "core/info/lw-navigation.h"

static LwKernel kernel = { .name = (char *) "reduce<float>",
                           .grid_dim = { 30, 4, 1 },
                           .block_dim = { 4, 3, 5 } };

/* The tests name them by their positions. The place of the last is not known. */
static const LwInfoRow warps[] = {
  { .kernel = &kernel,
    .slot = { .active_mask = 0xffffffff },
    .pc = 0x100,
    .source.label = "lab.cu:9",
    .status = LW_STATUS_BREAKPOINT,
    .has_focus = TRUE },
  { { .flat_block = 31, .warp = 1 },
    .kernel = &kernel,
    .slot = { .block = { 1, 1, 0 }, .active_mask = 0xffff },
    .pc = 0x1a0,
    .source.label = "lab.cu:10",
    .status = LW_STATUS_BREAKPOINT,
    .is_frozen = TRUE },
  { { .flat_block = 62, .warp = 2 },
    .kernel = &kernel,
    .slot = { .block = { 2, 2, 0 }, .active_mask = 0x20 },
    .pc = 0x900,
    .source.label = "it's.cuh:3",
    .status = LW_STATUS_EXCEPTION,
    .exception = "Warp Assert",
    .is_frozen = TRUE },
  { { .flat_block = 3, .warp = 3 },
    .kernel = &kernel,
    .slot = { .block = { 3, 0, 0 }, .active_mask = 0xffffffff } },
};

static LwCellValue
get_cell (gconstpointer row, guint column, gconstpointer data)
{
  static LwCellBuffer buffer;

  return lw_info_row_get (row, lw_info_page_get_spec (LW_PAGE_WARPS)->columns[column].field,
                          &buffer);
}

static void
check (const char *text, const char *expected)
{
  g_autoptr (GError) error = NULL;
  LwFilterSpan mistake;
  g_autoptr (LwFilter) filter = lw_info_page_parse_filter (LW_PAGE_WARPS, text, &mistake, &error);
  g_autoptr (GString) passed = g_string_new (NULL);

  g_test_message ("%.60s", text);
  g_assert_no_error (error);
  for (guint i = 0; i < G_N_ELEMENTS (warps); i++)
    if (lw_filter_matches (filter, get_cell, &warps[i], NULL))
      g_string_append_printf (passed, "%u", i);
  g_assert_cmpstr (passed->str, ==, expected);
}

/* @marked has the mistake in square brackets. */
static void
check_mistake (const char *marked, const char *cause)
{
  g_autoptr (GString) text = g_string_new (marked);
  g_autoptr (GError) error = NULL;
  LwFilterSpan mistake;

  g_string_replace (text, "[", "", 1);
  g_string_replace (text, "]", "", 1);
  g_assert_null (lw_info_page_parse_filter (LW_PAGE_WARPS, text->str, &mistake, &error));
  g_string_insert_c (g_string_insert_c (text, mistake.end, ']'), mistake.start, '[');
  g_assert_cmpstr (text->str, ==, marked);
  g_assert_nonnull (strstr (error->message, cause));
}

static void
test_plain_text (void)
{
  check ("", "0123");
  check ("  breakPOINT ", "01");
  check ("lab.cu:1", "1");
  check ("(2,2,0)", "2");
  check ("reduce<float>", "0123");
  check ("Warp Assert", "2");
  check ("0x0000ffff", "1");
  check ("no", "");
  check ("'lab' && !'cu:9'", "1");
}

static void
test_comparisons (void)
{
  check ("Status == \"Breakpoint\" && FlatBlockIdx > 30", "1");
  check ("$(\"Active Mask\") != 0xffffffff", "12");
  check ("activemask == \"0x20\"", "2");
  check ("Source.Contains(\"lab\")", "01");
  check ("Source.StartsWith('it\\'s') || Source.EndsWith(':9')", "02");
  check ("Source > 'lab.cu:9'", "1");
  check ("Block == (1,1,0) || Block == '(3,0,0)'", "13");
  check ("Block > (3,0,0)", "12");
  check ("Block.y <= 1 && 0 < Warp", "13");
  check ("Exception != ''", "2");
  check ("Warp > -1", "0123");
}

static void
test_flags (void)
{
  check ("Frozen", "12");
  check ("!Frozen && !Focus", "3");
  check ("Frozen == 'No'", "03");
  check ("Frozen == \"Yes\" && Frozen == true", "12");
}

static void
test_precedence (void)
{
  check ("Warp == 0 || Warp == 1 && Frozen", "01");
  check ("(Warp == 0 || Warp == 1) && Frozen", "1");
  check ("!Warp == 1", "023");
  check ("!(Warp == 1 || Warp == 2)", "03");
  check ("ActiveMask & 0x30 == 0x20", "2");
  check ("1 + Warp * 2 == 7 - 1 - 1", "2");
  check ("Warp % 2 == 1", "13");
}

static void
test_unknown_values_pass_nothing (void)
{
  check ("PC >= 0", "012");
  check ("!(PC >= 0)", "");
  check ("PC == 0 || Warp == 3", "3");
  check ("6 / Warp >= 0", "123");
  check ("0x8000000000000000 / -1 != 0", "0123");
}

static void
test_arithmetic_is_exact (void)
{
  check ("Warp < 0xffffffffffffffff", "0123");
  check ("Warp >= 9223372036854775808", "");
  check ("PC < 0xffff800000000000", "012");
  check ("Warp > -18446744073709551615", "0123");
  check ("0xffffffffffffffff == -1", "");
  check ("Warp + 0x7fffffffffffffff > 0", "0123");
  check ("Warp * 0x8000000000000000 == 0", "0");
  check ("0xffffffffffffffff / 0x5555555555555555 == Warp", "3");
  check ("0xffffffffffffffff % 4 == Warp", "3");
  check ("ActiveMask * ActiveMask > 0xffffffff", "03");
  check ("Warp - 2 < 0", "01");
  check ("-Warp<-1", "23");
  check ("-1<Warp-2", "23");
  check ("2*Warp>4", "3");
  check ("0x1<Warp", "23");
  check ("(0 < Warp) == (Warp < 3)", "12");

  check_mistake ("0 < Warp [<] 3", "chained");
  check_mistake ("Frozen && Warp == 1 [==] 1", "chained");
  check_mistake ("Warp == 1 || [2]", "compared");
  check_mistake ("ActiveMask == [-1]", "never negative");
  check_mistake ("ActiveMask & [0x10000000000000001]", "64 bits");
  check_mistake ("Warp < [0xffffffffffffffff * 0xffffffffffffffff]", "too large");
}

static void
test_mistakes (void)
{
  check_mistake ("Status == [Breakpoint]", "in quotes");
  check_mistake ("[$(\"Mask\")] != 0", "no column “Mask”");
  check_mistake ("Warp [=] 1", "==");
  check_mistake ("Warp == 1 &&[]", "expected");
  check_mistake ("(Warp == 1[]", "closing bracket");
  check_mistake ("Warp == 1[)]", "closes nothing");
  check_mistake ("Status == [\"Break]", "closing quote");
  check_mistake ("Warp == ['one']", "number");
  check_mistake ("Block == [3]", "index");
  check_mistake ("Warp.[x] == 1", "index");
  check_mistake ("Source.[Has]('a')", "Contains");
  check_mistake ("Warp == [18446744073709551616]", "64 bits");
  check_mistake ("'é' == [é]", "no column “é”");
}

static void
check_refused (const char *text, const char *cause)
{
  g_autoptr (GError) error = NULL;
  LwFilterSpan mistake;

  g_assert_null (lw_info_page_parse_filter (LW_PAGE_WARPS, text, &mistake, &error));
  g_assert_nonnull (strstr (error->message, cause));
}

static void
test_limits (void)
{
  g_autoptr (GString) chain = g_string_new ("Warp == 2");
  g_autoptr (GString) nest = g_string_new ("Frozen");

  while (chain->len < LW_FILTER_MAX_LENGTH)
    g_string_append (chain, chain->len + 8 < LW_FILTER_MAX_LENGTH ? "||Warp>9" : " ");
  check (chain->str, "2");
  check_refused (g_string_append_c (chain, ' ')->str, "too long");

  for (guint depth = 1; depth < LW_FILTER_MAX_NESTING; depth++)
    g_string_append_c (g_string_prepend_c (nest, '('), ')');
  check (nest->str, "12");
  check_refused (g_string_prepend_c (nest, '!')->str, "too deeply");
  check_refused ("\xff", "UTF-8");
}

/* The focus is on thread (1,0,0) of block (2,0,0). @expected is NULL for an error. */
static void
check_focus (const char *text, const char *expected)
{
  g_autoptr (GPtrArray) kernels = g_ptr_array_new ();
  LwView view = { .kernels = kernels,
                  .kernel = &kernel,
                  .context.focus = { .on_device = TRUE, .block = { 2 }, .thread = { 1 } } };
  g_autofree char *found = NULL;
  LwFocus focus;

  g_ptr_array_add (kernels, &kernel);
  if (lw_focus_parse (text, &view, &focus, NULL))
    found = focus.on_device
                ? g_strdup_printf ("%u%u%u %u%u%u", focus.block.x, focus.block.y, focus.block.z,
                                   focus.thread.x, focus.thread.y, focus.thread.z)
                : g_strdup_printf ("host %d", focus.host_thread);
  g_assert_cmpstr (found, ==, expected);
}

static void
test_focus_text (void)
{
  check_focus ("block (1,2,0) thread (3,2,4)", "120 324");
  check_focus ("thread (0, 1) kernel 0", "200 010");
  check_focus ("block 7", "700 100");
  check_focus ("lane 13", "200 101");
  check_focus ("warp 1", "200 122");
  check_focus ("host 4", "host 4");
  check_focus ("warp 1 lane 28", NULL);
  check_focus ("lane 1 thread 1", NULL);
  check_focus ("lane -1", NULL);
  check_focus ("kernel 1", NULL);
  check_focus ("", NULL);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/filter/plain-text", test_plain_text);
  g_test_add_func ("/filter/comparisons", test_comparisons);
  g_test_add_func ("/filter/flags", test_flags);
  g_test_add_func ("/filter/precedence", test_precedence);
  g_test_add_func ("/filter/unknown-values", test_unknown_values_pass_nothing);
  g_test_add_func ("/filter/exact-arithmetic", test_arithmetic_is_exact);
  g_test_add_func ("/filter/mistakes", test_mistakes);
  g_test_add_func ("/filter/limits", test_limits);
  g_test_add_func ("/focus/text", test_focus_text);
  return g_test_run ();
}
