/* What coordinates tell about a condition, against the compiler's own result in every thread. */

#include "core/run/lw-launches.h"

static const LwKernel kernel = { .grid_dim = { 12, 3, 1 }, .block_dim = { 16, 2, 1 } };

typedef gboolean (*Holds) (LwDim3 blockIdx, LwDim3 threadIdx);

/* A prediction @is_tight if it rules out every block in which the condition does not hold. */
static void
check (const char *text, Holds holds, gboolean is_tight)
{
  g_autoptr (LwNode) condition = lw_expression_parse (text, NULL, NULL, NULL);

  g_test_message ("%s", text);
  for (guint64 b = 0; b < lw_dim3_volume (kernel.grid_dim); b++)
    {
      LwDim3 block = lw_dim3_unflatten (b, kernel.grid_dim);
      gboolean may_hold = lw_condition_may_hold (condition, &(LwCoordinates){ 1, &kernel, &block });
      gboolean holds_in_block = FALSE;

      for (guint64 t = 0; t < lw_dim3_volume (kernel.block_dim); t++)
        {
          LwDim3 thread = lw_dim3_unflatten (t, kernel.block_dim);

          holds_in_block |= holds (block, thread);
          g_assert_cmpint (
              lw_condition_may_hold (condition, &(LwCoordinates){ 1, &kernel, &block, &thread }),
              ==, holds (block, thread));
        }
      g_assert_true (may_hold == holds_in_block || (may_hold && !is_tight));
    }
}

#define CONDITIONS                                                                                 \
  X (one, TRUE, blockIdx.x == 5 && threadIdx.y == 1)                                               \
  X (flat, TRUE, blockIdx.x *blockDim.x + threadIdx.x == 77)                                       \
  X (span, TRUE, blockIdx.x * 16 + threadIdx.x >= 47 && blockIdx.x < gridDim.x - 6)                \
  X (either, TRUE, blockIdx.y == 2 || !(blockIdx.x != 3 || threadIdx.x > 2))                       \
  X (never, TRUE, threadIdx.x > 15 || threadIdx.y == 2)                                            \
  X (warp, TRUE, (blockIdx.x * 16 + threadIdx.x) / 32 == 2)                                        \
  X (wrapping, FALSE, threadIdx.x - blockIdx.x > 100)                                              \
  X (overflowing, FALSE, (threadIdx.x + blockIdx.x) * 0x10000000 < 5)                              \
  X (masked, FALSE, (threadIdx.x & blockIdx.x) == 9 && blockIdx.x % 2)

#define blockDim kernel.block_dim
#define gridDim kernel.grid_dim
#define X(name, is_tight, condition)                                                               \
  static gboolean name (LwDim3 blockIdx, LwDim3 threadIdx) { return condition; }
CONDITIONS
#undef X

static void
test_coordinates (void)
{
#define X(name, is_tight, condition) check (#condition, name, is_tight);
  CONDITIONS
}

static void
test_what_is_unknown (void)
{
  static const struct
  {
    const char *text;
    gboolean may_hold;
  } cases[] = {
    { "i == 5 && @blockIdx(2)", FALSE },
    { "i == 5 || @blockIdx(2)", TRUE },
    { "!(i == 5 || @blockIdx(1))", FALSE },
    { "!(i == 5 && @blockIdx(1))", TRUE },
    { "blockIdx.x == i", TRUE },
    { "blockIdx.x == 1.5", TRUE },
    { "blockIdx.x / 0 == 9", TRUE },
    { "other.x == 9", TRUE },
    { "@launch(3)", FALSE },
    { "@launch(4) && i", TRUE },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (LwNode) condition = lw_expression_parse (cases[i].text, NULL, NULL, NULL);

      g_test_message ("%s", cases[i].text);
      g_assert_cmpint (
          lw_condition_may_hold (condition, &(LwCoordinates){ 4, &kernel, &(LwDim3){ 1 } }), ==,
          cases[i].may_hold);
    }
}

static void
test_bad_launches (void)
{
  static const char *const texts[] = { "@launch",       "@launch()",    "@launch(0)",
                                       "@launch(n)",    "@launch(1.5)", "@launch(1,2)",
                                       "@launch(\"a\")" };

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (lw_prefilter_new (texts[i], &error));
      g_assert_error (error, LW_ERROR, LW_ERROR_SYNTAX);
    }
}

/* The debugger's numbers for kernels skip the driver's own. */
static void
test_launches (void)
{
  g_autoptr (LwLaunches) launches = lw_launches_new ();
  LwPrefilter *third = lw_prefilter_new ("@launch(3) && i == 5", NULL);
  LwPrefilter *other = lw_prefilter_new ("!@launch(3)", NULL);

  for (int launch = 1; launch <= 3; launch++)
    {
      g_assert_cmpuint (lw_launches_find_awaited (launches, third), ==, 3);
      g_assert_false (lw_launches_may_hit (launches, third));
      lw_launches_note_call (launches);
      g_assert_cmpint (lw_launches_may_hit (launches, third), ==, launch == 3);
      g_assert_true (lw_launches_may_hit (launches, other));
      g_assert_cmpuint (lw_launches_note_start (launches, 10 * launch), ==, launch);
    }

  g_assert_cmpuint (lw_launches_find_awaited (launches, third), ==, 0);
  lw_launches_close (launches);
  g_assert_cmpuint (lw_launches_note_start (launches, 40), ==, LW_LAUNCH_LATER);
  lw_launches_note_end (launches, 20);
  g_assert_true (lw_launches_may_hit (launches, third));
  lw_launches_note_end (launches, 30);
  g_assert_false (lw_launches_may_hit (launches, third));

  lw_prefilter_free (third);
  lw_prefilter_free (other);
}

/* Two host threads are inside their calls before either launch is announced. */
static void
test_launches_at_once (void)
{
  g_autoptr (LwLaunches) launches = lw_launches_new ();
  LwPrefilter *second = lw_prefilter_new ("@launch(2)", NULL);

  lw_launches_note_call (launches);
  lw_launches_note_call (launches);
  g_assert_true (lw_launches_may_hit (launches, second));
  lw_prefilter_free (second);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/prediction/coordinates", test_coordinates);
  g_test_add_func ("/prediction/what-is-unknown", test_what_is_unknown);
  g_test_add_func ("/prediction/bad-launches", test_bad_launches);
  g_test_add_func ("/prediction/launches", test_launches);
  g_test_add_func ("/prediction/launches-at-once", test_launches_at_once);
  return g_test_run ();
}
