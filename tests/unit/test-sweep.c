/* The way to a thread deep in a grid, on a simulated GPU. What must be hit is worked out in C. */

#include "simulated-grid.h"

#define N_SEEDS 10

typedef gboolean (*Holds) (int kernel, LwDim3 block);

typedef struct
{
  guint64 address;
  const char *condition;
  Holds holds;
} Wish;

static gboolean
is_deep (int kernel, LwDim3 block)
{
  return block.x == 7 && block.y == 3 && block.z == 9;
}

static gboolean
is_deep_in_second (int kernel, LwDim3 block)
{
  return kernel == 1 && is_deep (kernel, block);
}

static gboolean
is_scattered (int kernel, LwDim3 block)
{
  return block.x == block.y && block.z % 5 == 4 && block.x > 7;
}

static gboolean
is_any (int kernel, LwDim3 block)
{
  return TRUE;
}

static const LwDim3 size = { 10, 10, 12 };
#define N_WAVES (10 * 10 * 12 / GRID_ROOM)

static guint
count_expected (const SimGrid *grid, const Wish *wish)
{
  guint count = 0;

  for (guint kernel = 0; kernel < grid->kernels->len; kernel++)
    for (guint64 flat = 0; flat < lw_dim3_volume (size); flat++)
      count += (guint) wish->holds ((int) kernel, lw_dim3_unflatten (flat, size));
  return count * (wish->address == GRID_IN_LOOP ? GRID_TURNS : 1);
}

/* Runs to the end, checks that each wish has had all its hits, and returns the number of stops. */
static guint
run (SimGrid *grid, const Wish *wishes, guint n_wishes)
{
  g_autoptr (LwSweep) sweep = lw_sweep_new ();
  g_autofree guint *hits = g_new0 (guint, n_wishes);
  guint n_stops = 0;
  LwSweepStop stop;

  for (guint i = 0; i < n_wishes; i++)
    grid_break (grid, wishes[i].address, wishes[i].condition);

  for (; grid_continue (grid, &stop); n_stops++)
    {
      g_autoptr (GArray) warps = lw_sweep_visit (sweep, &stop, &grid_driver, grid);

      for (guint i = 0; i < warps->len; i++)
        for (guint j = 0; j < n_wishes; j++)
          {
            const LwWarpSlot *warp = &g_array_index (warps, LwWarpSlot, i);

            hits[j] += warp->pc == wishes[j].address && wishes[j].holds (warp->kernel, warp->block);
          }
    }

  lw_sweep_end (sweep, &grid_driver, grid);
  for (guint i = 0; i < n_wishes; i++)
    {
      g_assert_cmpuint (hits[i], ==, count_expected (grid, &wishes[i]));
      g_assert_false (((GridBreakpoint *) grid->breakpoints->pdata[i])->is_gated);
    }
  return n_stops;
}

static void
test_straight_line (void)
{
  g_auto (SimGrid) grid;

  grid_init (&grid, 1);
  grid_launch (&grid, size);
  run (&grid, &(Wish){ GRID_AFTER_LOOP, "@blockIdx(7,3,9) && x > 0", is_deep }, 1);
  g_assert_cmpuint (grid.n_listed, <, GRID_TURNS);
}

/* Without a gate, there would be a stop for each turn of each wave. */
static void
test_loop (void)
{
  g_auto (SimGrid) grid;
  guint n_stops;

  grid_init (&grid, 1);
  grid_launch (&grid, size);
  n_stops = run (&grid, &(Wish){ GRID_IN_LOOP, "@blockIdx(7,3,9)", is_deep }, 1);
  g_assert_cmpuint (n_stops, <, N_WAVES * GRID_TURNS / 3);
}

static void
test_no_hit_is_missed (void)
{
  static const Wish wishes[] = {
    { GRID_IN_LOOP, "@blockIdx(7,3,9)", is_deep },
    { GRID_IN_LOOP, "blockIdx.x == blockIdx.y && blockIdx.z % 5 == 4 && !(blockIdx.x <= 7)",
      is_scattered },
    { GRID_BEFORE_LOOP,
      "@launch(2) && (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x == 937",
      is_deep_in_second },
    { GRID_AFTER_LOOP, NULL, is_any },
  };

  for (guint32 seed = 0; seed < N_SEEDS; seed++)
    for (guint n_wishes = 1; n_wishes <= G_N_ELEMENTS (wishes); n_wishes++)
      {
        g_auto (SimGrid) grid;

        grid_init (&grid, seed);
        grid_launch (&grid, size);
        grid_launch (&grid, size);
        if (seed % 2 == 1)
          grid_shuffle (&grid);
        run (&grid, wishes, n_wishes);
      }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/sweep/straight-line", test_straight_line);
  g_test_add_func ("/sweep/loop", test_loop);
  g_test_add_func ("/sweep/no-hit-is-missed", test_no_hit_is_missed);
  return g_test_run ();
}
