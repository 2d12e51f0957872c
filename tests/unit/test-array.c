/* Cell formats, the history of bytes, .npy files, and the statistics of an array. */

#include <math.h>
#include <string.h>

#include "core/array/lw-array-statistics.h"
#include "core/array/lw-npy.h"
#include "core/memory-view/lw-byte-history.h"
#include "core/memory-view/lw-cell-format.h"

static void
check_cell (const char *id, guint64 bits, const char *expected)
{
  g_autofree char *text =
      lw_cell_format_print (lw_cell_format_find (id, NULL), (const guint8 *) &bits, FALSE);

  g_assert_cmpstr (text, ==, expected);
}

static void
test_small_floats (void)
{
  check_cell ("f16", 0x7bff, "65504");
  check_cell ("f16", 0x0001, "6e-08");
  check_cell ("f16", 0x2e66, "0.1");
  check_cell ("f16", 0x8000, "-0");
  check_cell ("f16", 0xfc00, "-inf");
  check_cell ("f16", 0x7e00, "nan");
  check_cell ("bf16", 0x3dcd, "0.1");
  check_cell ("bf16", 0x7f80, "inf");
  /* e4m3 has no infinity, and uses that exponent for numbers. */
  check_cell ("e4m3", 0x78, "256");
  check_cell ("e4m3", 0xfe, "-448");
  check_cell ("e4m3", 0x7f, "nan");
  check_cell ("e5m2", 0x7b, "57344");
  check_cell ("e5m2", 0x7c, "inf");
  check_cell ("e5m2", 0x7d, "nan");
}

static void
test_history (void)
{
  LwByteHistory *history = lw_byte_history_new ();
  const guint8 valid[] = { TRUE, TRUE, FALSE };

  lw_byte_history_store (history, 255, 3, (const guint8[]){ 1, 2, 0 }, valid);
  g_assert_cmpint (lw_byte_history_get (history, 255, 2, NULL), ==, LW_BYTES_READ);
  g_assert_cmpint (lw_byte_history_get (history, 255, 3, NULL), ==, LW_BYTES_UNREADABLE);
  g_assert_cmpint (lw_byte_history_get (history, 254, 2, NULL), ==, LW_BYTES_PENDING);

  lw_byte_history_next_stop (history);
  g_assert_cmpint (lw_byte_history_get (history, 255, 1, NULL), ==, LW_BYTES_PENDING);
  lw_byte_history_store (history, 255, 3, (const guint8[]){ 1, 9, 0 }, valid);
  g_assert_cmpint (lw_byte_history_get (history, 255, 1, NULL), ==, LW_BYTES_READ);
  g_assert_cmpint (lw_byte_history_get (history, 255, 2, NULL), ==, LW_BYTES_CHANGED);

  /* What was not seen at the last stop may have changed long before. */
  lw_byte_history_next_stop (history);
  lw_byte_history_next_stop (history);
  lw_byte_history_store (history, 255, 3, (const guint8[]){ 5, 5, 0 }, valid);
  g_assert_cmpint (lw_byte_history_get (history, 255, 2, NULL), ==, LW_BYTES_READ);
  lw_byte_history_free (history);
}

static gboolean
parse (LwNpy *file, const char *header, const char *elements, gsize size, GError **error)
{
  g_autoptr (GString) data = g_string_new_len ("\x93NUMPY\1\0\0\0", 10);

  data->str[8] = (char) strlen (header);
  g_string_append_len (g_string_append (data, header), elements, (gssize) size);
  return lw_npy_parse (file, (const guint8 *) data->str, data->len, error);
}

static void
test_npy_orders (void)
{
  static const gint16 expected[] = { 1, 2, 3, 4, 5, 6 };
  g_auto (LwNpy) file = { 0 };

  g_assert_true (parse (&file, "{'shape': (2L, 3L), 'fortran_order': True, 'descr': '>i2'}",
                        "\0\1\0\4\0\2\0\5\0\3\0\6", 12, NULL));
  g_assert_cmpmem (file.array->bytes, (gsize) file.array->length * 2, expected, sizeof expected);
}

static void
test_npy_refusals (void)
{
  static const char *const cases[][3] = {
    { "'|u1'", "(3,)", "promises 3 bytes" }, { "'|u1'", "(0, 4)", "no elements" },
    { "'|u1'", "(-4,)", "damaged" },         { "'|u1'", "(2 2)", "damaged" },
    { "'|u1'", "(65536, 65536)", "limit" },  { "'|u1'", "(99999999999999999999999,)", "limit" },
    { "'|O'", "(4,)", "the type “|O”" },     { "'<c8'", "(4,)", "the type “<c8”" },
    { "[('a', '<i4')]", "(1,)", "records" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *header = g_strdup_printf (
          "{'descr': %s, 'fortran_order': False, 'shape': %s}", cases[i][0], cases[i][1]);
      g_autoptr (GError) error = NULL;
      g_auto (LwNpy) file = { 0 };

      g_assert_false (parse (&file, header, "1234", 4, &error));
      g_assert_nonnull (strstr (error->message, cases[i][2]));
    }
}

static gboolean
matches (const char *shape, guint n_rows, guint n_columns)
{
  g_autofree char *header =
      g_strdup_printf ("{'descr': '|u1', 'fortran_order': False, 'shape': %s}", shape);
  g_autoptr (LwArray) array = lw_array_new (LW_NUMBER_U8, n_rows, n_columns);
  g_auto (LwNpy) file = { 0 };

  g_assert_true (parse (&file, header, "123456789012", 12, NULL));
  return lw_npy_check_match (&file, array, NULL);
}

static void
test_npy_shapes (void)
{
  g_assert_true (matches ("(3, 4)", 3, 4));
  g_assert_true (matches ("(1, 12)", 12, 1));
  g_assert_true (matches ("(2, 3, 2)", 6, 2));
  g_assert_true (matches ("(2, 3, 2)", 2, 6));
  g_assert_false (matches ("(4, 3)", 3, 4));
  g_assert_false (matches ("(12,)", 3, 4));
  g_assert_false (matches ("(12,)", 1, 11));
}

static LwArray *
make_array (LwNumberType type, gconstpointer elements, guint length)
{
  LwArray *array = lw_array_new (type, 1, length);

  memcpy (array->bytes, elements, (gsize) length * lw_number_type_get_size (type));
  array->n_known = length;
  return array;
}

static void
test_statistics (void)
{
  g_autoptr (LwArrayStatistics) statistics = g_new0 (LwArrayStatistics, 1);

  statistics->array = make_array (LW_NUMBER_F32, (float[]){ 3, NAN, -1, -INFINITY, 99 }, 5);
  statistics->previous = make_array (LW_NUMBER_F32, (float[]){ 3, NAN, 0, -INFINITY, 0 }, 5);
  statistics->reference = make_array (LW_NUMBER_F32, (float[]){ 3.25F, NAN, -2, INFINITY, 0 }, 5);
  statistics->tolerance = (LwTolerance){ 0, 0.1 };
  statistics->array->n_known = 4;
  lw_array_statistics_run (statistics);

  g_assert_cmpuint (statistics->lowest, ==, 2);
  g_assert_cmpuint (statistics->highest, ==, 0);
  g_assert_cmpfloat (statistics->mean, ==, 1);
  g_assert_cmpfloat (statistics->deviation, ==, 2);
  g_assert_cmpuint (statistics->n_nan, ==, 1);
  g_assert_cmpuint (statistics->counts[LW_ARRAY_SEARCH_CHANGED], ==, 1);
  g_assert_cmpuint (statistics->counts[LW_ARRAY_SEARCH_DIFFERENT], ==, 2);
  g_assert_cmpuint (statistics->worst, ==, 3);
  g_assert_cmpuint (lw_array_statistics_find (statistics, LW_ARRAY_SEARCH_NOT_FINITE, 2), ==, 3);
  g_assert_cmpuint (lw_array_statistics_find (statistics, LW_ARRAY_SEARCH_NOT_FINITE, 4), ==, 1);
}

/* These are all one number as doubles. */
static void
test_wide_integers (void)
{
  const gint64 base = G_GINT64_CONSTANT (1) << 62;
  g_autoptr (LwArrayStatistics) statistics = g_new0 (LwArrayStatistics, 1);

  statistics->array = make_array (LW_NUMBER_I64, (gint64[]){ base + 1, base + 2, base }, 3);
  statistics->reference = make_array (LW_NUMBER_I64, (gint64[]){ base + 1, base + 1, base }, 3);
  statistics->tolerance = (LwTolerance){ 1e-8, 1e-5 };
  lw_array_statistics_run (statistics);

  g_assert_cmpuint (statistics->lowest, ==, 2);
  g_assert_cmpuint (statistics->highest, ==, 1);
  g_assert_cmpuint (statistics->counts[LW_ARRAY_SEARCH_DIFFERENT], ==, 1);
  g_assert_true (statistics->mean == base + 1);
  g_assert_cmpfloat_with_epsilon (statistics->deviation, sqrt (2.0 / 3), 1e-12);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/memory/small-floats", test_small_floats);
  g_test_add_func ("/memory/history", test_history);
  g_test_add_func ("/array/npy/orders", test_npy_orders);
  g_test_add_func ("/array/npy/refusals", test_npy_refusals);
  g_test_add_func ("/array/npy/shapes", test_npy_shapes);
  g_test_add_func ("/array/statistics", test_statistics);
  g_test_add_func ("/array/wide-integers", test_wide_integers);
  return g_test_run ();
}
