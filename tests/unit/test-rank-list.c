/* Lists of ranks, patterns across them, and the code that authenticates them. */

#include <stdlib.h>

#include "agent/lw-hmac.h"
#include "core/base/lw-rank-list.h"
#include "core/warp/lw-pattern.h"

#define MAX_RANKS 64

static void
check_format (const guint *ranks, guint count, const char *expected)
{
  g_autofree char *text = lw_rank_list_describe (ranks, count);

  g_assert_cmpstr (text, ==, expected);
}

static void
test_format (void)
{
  check_format ((guint[]){ 2 }, 1, "rank 2");
  check_format ((guint[]){ 3, 0, 1 }, 3, "ranks 0, 1 and 3");
  check_format ((guint[]){ 9, 7, 8, 7, 0, 20 }, 6, "ranks 0, 7-9 and 20");
}

static void
test_parse (void)
{
  static const char *const bad[] = {
    "", ",", "x", "1-", "-1", "5-2", "1-2-3", "1;2", "9999999999"
  };

  for (guint i = 0; i < G_N_ELEMENTS (bad); i++)
    g_assert_false (lw_rank_list_check (bad[i], NULL));
  g_assert_true (lw_rank_list_check (" 0, 2-4,7 ", NULL));
  for (guint rank = 0; rank < 9; rank++)
    g_assert_cmpint (lw_rank_list_contains (" 0, 2-4,7 ", rank), ==, 0x9d >> rank & 1);
}

/* @values are those of every @stride-th rank; "_" is a rank with none. */
static void
check_pattern (const char *values, guint stride, const char *expected, guint64 outliers)
{
  g_auto (GStrv) texts = g_strsplit (values, " ", -1);
  guint count = g_strv_length (texts);
  LwSample samples[MAX_RANKS] = { 0 };
  gboolean is_outlier[MAX_RANKS];
  guint ranks[MAX_RANKS];
  g_autofree char *pattern = NULL;

  for (guint i = 0; i < count; i++)
    {
      ranks[i] = i * stride;
      if (*texts[i] != '_')
        samples[i] = (LwSample){ texts[i], LW_SAMPLE_REAL, strtod (texts[i], NULL) };
    }
  pattern = lw_pattern_find_in_ranks (samples, ranks, count, FALSE, is_outlier);
  g_assert_cmpstr (pattern, ==, expected);
  for (guint i = 0; i < count; i++)
    g_assert_cmpint (is_outlier[i], ==, (int) (outliers >> i & 1));
}

static void
test_patterns (void)
{
  check_pattern ("7", 1, NULL, 0);
  check_pattern ("7 8", 1, "7 to 8", 0);
  check_pattern ("7 _ 7", 1, "all 7", 0);
  check_pattern ("0 7 7 7 7 1 7 7", 1, "all 7 but ranks 0 and 5", 0x21);
  check_pattern ("0 7 7 2 7 1 7 7", 1, "0 to 7", 0);
  check_pattern ("0 200 400", 100, "2*rank", 0);
  check_pattern ("0 0 1 1 2 2 3 3", 8, "rank/16", 0);
  check_pattern ("9 _ 2 3 4", 1, "rank but rank 0", 0x1);
  check_pattern ("0.5 0.625 9e9 0.25 0.75", 1, "0.25 to 0.75 but rank 2", 0x4);
  check_pattern ("nan inf 1.5 nan", 1, "all 1.5 but ranks 0, 1 and 3", 0xb);
  check_pattern ("0.5 0.51 0.52 0.53", 1, "0.01*rank+0.5", 0);
  check_pattern ("_ 0.1 0.2 0.30000000000000004", 1, "0.1*rank", 0);
  check_pattern ("0.1 0.2 0.3000001", 1, "0.1 to 0.3000001", 0);
  check_pattern ("0 0.3333333333333333 0.6666666666666666", 1, "0 to 0.6666666666666666", 0);
  check_pattern ("nan inf", 1, NULL, 0);
}

static void
test_hmac (void)
{
  guint8 message[200];
  guint8 code[LW_HMAC_SIZE];
  guint8 expected[LW_HMAC_SIZE];

  for (guint i = 0; i < sizeof message; i++)
    message[i] = (guint8) g_test_rand_int ();
  for (gsize size = 0; size <= sizeof message; size++)
    {
      g_autoptr (GHmac) hmac = g_hmac_new (G_CHECKSUM_SHA256, message + 7, LW_HMAC_SIZE);

      g_hmac_update (hmac, message, (gssize) size);
      g_hmac_get_digest (hmac, expected, &(gsize){ sizeof expected });
      lw_hmac (message + 7, message, size, code);
      g_assert_cmpmem (code, sizeof code, expected, sizeof expected);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/rank-list/format", test_format);
  g_test_add_func ("/rank-list/parse", test_parse);
  g_test_add_func ("/rank-list/patterns", test_patterns);
  g_test_add_func ("/rank-list/hmac", test_hmac);
  return g_test_run ();
}
