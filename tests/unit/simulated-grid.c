#include "simulated-grid.h"

#define N_STEPS (GRID_TURNS + 3)

static void
breakpoint_free (gpointer data)
{
  g_clear_pointer (&((GridBreakpoint *) data)->condition, lw_node_free);
  g_free (data);
}

void
grid_init (SimGrid *self, guint32 seed)
{
  *self = (SimGrid){ g_ptr_array_new_with_free_func (g_free),
                     g_ptr_array_new_with_free_func (breakpoint_free),
                     g_array_new (FALSE, FALSE, sizeof (GridBlock)),
                     .random = g_rand_new_with_seed (seed) };
}

void
grid_clear (SimGrid *self)
{
  g_ptr_array_unref (self->kernels);
  g_ptr_array_unref (self->breakpoints);
  g_array_unref (self->queue);
  g_rand_free (self->random);
}

void
grid_launch (SimGrid *self, LwDim3 size)
{
  LwKernel kernel = { (int) self->kernels->len, .grid_dim = size,
                      .block_dim = { LW_WARP_SIZE, 1, 1 } };
  LwKernel *copy = g_memdup2 (&kernel, sizeof kernel);

  g_ptr_array_add (self->kernels, copy);
  for (guint64 flat = 0; flat < lw_dim3_volume (size); flat++)
    g_array_append_vals (self->queue, &(GridBlock){ copy, flat }, 1);
}

void
grid_shuffle (SimGrid *self)
{
  GridBlock *blocks = (GridBlock *) self->queue->data;

  for (guint i = 1; i < self->queue->len; i++)
    {
      guint other = (guint) g_rand_int_range (self->random, 0, (gint32) i + 1);
      GridBlock block = blocks[i];

      blocks[i] = blocks[other];
      blocks[other] = block;
    }
}

void
grid_break (SimGrid *self, guint64 address, const char *condition)
{
  GridBreakpoint breakpoint = {
    condition != NULL ? lw_expression_parse (condition, NULL, NULL, NULL) : NULL, address
  };

  g_assert_true ((breakpoint.condition == NULL) == (condition == NULL));
  g_ptr_array_add (self->breakpoints, g_memdup2 (&breakpoint, sizeof breakpoint));
}

static guint64
get_pc (const GridBlock *block)
{
  if (block->step < 2)
    return block->step == 0 ? GRID_ENTRY : GRID_BEFORE_LOOP;
  return block->step + 1 < N_STEPS ? GRID_IN_LOOP : GRID_AFTER_LOOP;
}

static gboolean
has_breakpoint (SimGrid *self, guint64 pc)
{
  for (guint i = 0; i < self->breakpoints->len; i++)
    {
      const GridBreakpoint *breakpoint = self->breakpoints->pdata[i];

      if (pc == (breakpoint->is_gated ? GRID_ENTRY : breakpoint->address))
        return TRUE;
    }
  return FALSE;
}

/* FALSE if there is nothing to do here. */
static gboolean
advance (SimGrid *self, GridBlock *block)
{
  if (block->kernel != NULL && ++block->step == N_STEPS)
    block->kernel = NULL;
  if (block->kernel == NULL && self->queue->len > 0)
    {
      *block = g_array_index (self->queue, GridBlock, 0);
      g_array_remove_index (self->queue, 0);
    }
  block->is_trapped = block->kernel != NULL && has_breakpoint (self, get_pc (block));
  return block->kernel != NULL;
}

/* Now and then a warp lags behind the others, unless it has to leave a breakpoint. */
static const GridBlock *
run_sm (SimGrid *self, GridBlock *blocks)
{
  const GridBlock *trapped = NULL;

  for (gboolean is_busy = TRUE; is_busy && trapped == NULL;)
    {
      is_busy = FALSE;
      for (GridBlock *block = blocks; block < blocks + GRID_BLOCKS_PER_SM; block++)
        {
          gboolean lags = !block->is_trapped && g_rand_int_range (self->random, 0, 200) == 0;

          is_busy |= lags || advance (self, block);
          if (block->is_trapped)
            trapped = block;
        }
    }
  return trapped;
}

gboolean
grid_continue (SimGrid *self, LwSweepStop *stop)
{
  const GridBlock *named = NULL;

  for (gsize sm = 0; sm < GRID_SMS; sm++)
    {
      const GridBlock *trapped = run_sm (self, self->blocks + sm * GRID_BLOCKS_PER_SM);

      named = trapped != NULL ? trapped : named;
    }
  if (named != NULL)
    *stop = (LwSweepStop){ self->kernels, self->breakpoints, named->kernel->id, get_pc (named) };
  return named != NULL;
}

static int
compare_indices (gconstpointer a, gconstpointer b)
{
  return (int) *(const guint64 *) a - (int) *(const guint64 *) b;
}

static GArray *
list_blocks (gpointer data, const LwKernel *kernel)
{
  SimGrid *self = data;
  GArray *blocks = g_array_new (FALSE, FALSE, sizeof (guint64));

  for (guint i = 0; i < GRID_ROOM; i++)
    if (self->blocks[i].kernel == kernel)
      g_array_append_val (blocks, self->blocks[i].flat);
  g_array_sort (blocks, compare_indices);
  return blocks;
}

static void
list_warps (gpointer data, const LwKernel *kernel, const LwDim3 *wanted, GArray *warps)
{
  SimGrid *self = data;

  for (const GridBlock *block = self->blocks; block < self->blocks + GRID_ROOM; block++)
    {
      LwWarpSlot warp = { .kernel = kernel->id,
                          .block = lw_dim3_unflatten (block->flat, kernel->grid_dim),
                          .pc = block->is_trapped ? get_pc (block) : 0 };

      if (block->kernel != kernel || (wanted != NULL && !lw_dim3_equal (*wanted, warp.block)))
        continue;
      g_array_append_val (warps, warp);
      self->n_listed++;
    }
}

static gboolean
may_hit (gpointer data, gpointer breakpoint, const LwKernel *kernel, LwDim3 block)
{
  const LwNode *condition = ((GridBreakpoint *) breakpoint)->condition;

  return condition == NULL ||
         lw_condition_may_hold (condition,
                                &(LwCoordinates){ (guint) kernel->id + 1, kernel, &block });
}

static gpointer
add_gate (gpointer data, gpointer pointer, guint64 address)
{
  GridBreakpoint *breakpoint = pointer;

  if (breakpoint->address != address || breakpoint->is_gated)
    return NULL;
  breakpoint->is_gated = TRUE;
  return breakpoint;
}

static void
remove_gate (gpointer data, gpointer gate)
{
  ((GridBreakpoint *) gate)->is_gated = FALSE;
}

const LwSweepDriver grid_driver = { list_blocks, list_warps, may_hit, add_gate, remove_gate };
