/* Where Grid Watch draws threads, how it sums up their values, and how it gets to them. */

#include <math.h>

#include "core/gdb/lw-coordinate-cache.h"
#include "core/grid/lw-grid-layout.h"
#include "core/grid/lw-grid-values.h"
#include "mi/lw-mi-record.h"

/* Every @step-th of the first @end. */
static GArray *
make_blocks (guint64 end, guint64 step)
{
  GArray *blocks = g_array_new (FALSE, FALSE, sizeof (guint64));

  for (guint64 block = 0; block < end; block += step)
    g_array_append_val (blocks, block);
  return blocks;
}

/* Each cell that has a thread is that thread's cell. */
static guint
count_cells (const LwGridLayout *layout)
{
  guint count = 0;

  for (guint i = 0; i < layout->n_rows * layout->n_columns; i++)
    {
      guint64 block;
      guint thread;
      guint row;
      guint column;

      if (!lw_grid_layout_get_thread (layout, i / layout->n_columns, i % layout->n_columns, &block,
                                      &thread))
        continue;
      g_assert_true (lw_grid_layout_get_cell (layout, block, thread, &row, &column));
      g_assert_cmpuint (row * layout->n_columns + column, ==, i);
      count++;
    }
  return count;
}

static void
test_layouts (void)
{
  static const struct
  {
    LwDim3 grid, block;
    guint end, step;
    guint n_rows, n_columns;
  } cases[] = {
    { { 1, 1, 1 }, { 1, 1, 1 }, 1, 1, 1, 1 },
    { { 9, 1, 1 }, { 1024, 1, 1 }, 1, 1, 32, 32 },
    { { 9, 1, 1 }, { 40, 1, 1 }, 1, 1, 2, 32 },
    { { 2, 2, 1 }, { 64, 4, 1 }, 1, 1, 4, 64 },
    { { 2, 1, 1 }, { 16, 16, 1 }, 2, 1, 16, 32 },
    { { 2, 2, 2 }, { 4, 3, 5 }, 8, 2, 60, 8 },
    { { 65535, 65535, 1 }, { 8, 8, 1 }, 5000, 1000, 16, 24 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GArray) blocks = make_blocks (cases[i].end, cases[i].step);
      g_auto (LwGridLayout) layout = { 0 };

      lw_grid_layout_init (&layout, cases[i].grid, cases[i].block, blocks);
      g_assert_cmpuint (layout.n_rows, ==, cases[i].n_rows);
      g_assert_cmpuint (layout.n_columns, ==, cases[i].n_columns);
      g_assert_cmpuint (count_cells (&layout), ==, blocks->len * lw_dim3_volume (cases[i].block));
    }
}

/* @texts are those of the first lanes, which the others have left; "!" is a failure. */
static void
store (LwGridValues *values, guint64 block, guint warp, LwNumberType type, const char *texts)
{
  g_auto (GStrv) words = g_strsplit (texts, " ", -1);
  LwValue numbers[LW_WARP_SIZE];
  LwLaneValues lanes = { 0 };

  for (guint lane = 0; words[lane] != NULL; lane++)
    {
      numbers[lane] = (LwValue){ .text = words[lane],
                                 .kind = LW_VALUE_NUMBER,
                                 .number = type,
                                 .bits = g_ascii_strtoull (words[lane], NULL, 10),
                                 .real = g_ascii_strtod (words[lane], NULL) };
      lanes.cells[lane] =
          (LwLaneCell){ .text = words[lane],
                        .value = &numbers[lane],
                        .error = *words[lane] == '!' ? LW_CELL_ERROR_SCOPE : LW_CELL_ERROR_NONE };
    }
  lw_grid_values_store (values, block, warp, &lanes);
}

static void
test_summary (void)
{
  g_autoptr (LwGridValues) values = lw_grid_values_new ((LwDim3){ 35, 1, 1 });
  g_autoptr (GArray) blocks = make_blocks (3, 1);
  LwGridSummary summary;

  store (values, 0, 1, LW_NUMBER_F32, "nan 2.5 -inf");
  store (values, 2, 0, LW_NUMBER_F32, "! -1 0 nan");
  store (values, 7, 0, LW_NUMBER_F32, "99");
  summary = lw_grid_values_summarize (values, blocks);

  g_assert_cmpuint (summary.counts[LW_THREAD_NUMBER], ==, 6);
  g_assert_cmpuint (summary.counts[LW_THREAD_FAILED], ==, 1);
  g_assert_cmpuint (summary.counts[LW_THREAD_EXITED], ==, 28);
  g_assert_cmpuint (summary.counts[LW_THREAD_UNREAD], ==, 70);
  g_assert_cmpuint (summary.n_nan, ==, 2);
  g_assert_cmpuint (summary.n_infinite, ==, 1);
  g_assert_cmpstr (summary.lowest->text, ==, "-1");
  g_assert_cmpstr (summary.highest->text, ==, "2.5");
  g_assert_cmphex (lw_grid_values_get_read_warps (values, 0), ==, 0x2);
  g_assert_true (isnan (lw_grid_values_get (values, 0, 32)->number));
  g_assert_cmpint (lw_grid_values_get (values, 0, 31)->state, ==, LW_THREAD_UNREAD);
}

/* As doubles these three are equal. */
static void
test_wide_integers (void)
{
  g_autoptr (LwGridValues) values = lw_grid_values_new ((LwDim3){ 3, 1, 1 });
  g_autoptr (GArray) blocks = make_blocks (1, 1);
  LwGridSummary summary;

  store (values, 0, 0, LW_NUMBER_U64,
         "18446744073709551613 18446744073709551614 18446744073709551612");
  summary = lw_grid_values_summarize (values, blocks);
  g_assert_cmpstr (summary.lowest->text, ==, "18446744073709551612");
  g_assert_cmpstr (summary.highest->text, ==, "18446744073709551614");
}

static void
check_switch (
    LwCoordinateCache *coordinate_cache, guint block, guint x, guint y, const char *expected)
{
  g_autofree char *command = lw_coordinate_cache_spell_switch (
      coordinate_cache, &(LwFocus){ TRUE, 0, 4, { block, 0, 0 }, { x, y, 0 } });

  g_assert_cmpstr (command + strlen ("-cuda-focus-switch "), ==, expected);
}

static void
test_coordinate_cache (void)
{
  g_autoptr (LwCoordinateCache) coordinate_cache = lw_coordinate_cache_new ();
  g_autoptr (LwMiRecord) reply =
      lw_mi_record_parse ("^done,CudaFocus={device=\"1\",sm=\"9\",warp=\"33\",lane=\"5\"}");

  lw_coordinate_cache_note_kernel (coordinate_cache, 4, (LwDim3){ 16, 16, 1 });
  lw_coordinate_cache_note_switch (
      coordinate_cache, &(LwFocus){ TRUE, 0, 4, { 200, 0, 0 }, { 5, 2, 0 } }, reply->results);
  check_switch (coordinate_cache, 200, 1, 3, "device 1 sm 9 warp 33 lane 17");
  check_switch (coordinate_cache, 200, 1, 4, "kernel 4 block (200,0,0) thread (1,4,0)");
  check_switch (coordinate_cache, 200, 17, 2, "kernel 4 block (200,0,0) thread (17,2,0)");
  check_switch (coordinate_cache, 201, 1, 3, "kernel 4 block (201,0,0) thread (1,3,0)");
  lw_coordinate_cache_forget (coordinate_cache);
  check_switch (coordinate_cache, 200, 1, 3, "kernel 4 block (200,0,0) thread (1,3,0)");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/grid/layouts", test_layouts);
  g_test_add_func ("/grid/summary", test_summary);
  g_test_add_func ("/grid/wide-integers", test_wide_integers);
  g_test_add_func ("/grid/coordinate-cache", test_coordinate_cache);
  return g_test_run ();
}
