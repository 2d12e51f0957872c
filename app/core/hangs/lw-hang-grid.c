/* The barrier of a cooperative launch. */

#include "core/hangs/lw-hang-analysis.h"

/* Of the grid's barrier, in the workspace of a cooperative launch. */
#define COUNTER_OFFSET 4
#define COUNTER_PARITY 0x80000000U

static LwLaneSet *
find_poller (const LwResidentBlock *block, guint64 counter)
{
  for (guint i = 0; i < block->sets->len; i++)
    {
      LwLaneSet *set = lw_resident_block_at (block, i);

      if (set->poll.kind == LW_POLL_FLAG && set->poll.address.space == LW_SPACE_GLOBAL &&
          (counter == 0 || set->poll.address.offset == counter))
        return set;
    }
  return NULL;
}

/* 0 unless the launch is cooperative. */
static guint64
find_counter (LwHangAnalysis *self)
{
  guint offset = self->kernel->generation->grid_workspace;
  guint32 high;
  guint32 low;

  if (offset == LW_OFFSET_UNKNOWN ||
      !lw_hang_analysis_read_constant (self, LW_SASS_CONSTANT (0, offset), &high) ||
      !lw_hang_analysis_read_constant (self, LW_SASS_CONSTANT (0, offset + sizeof high), &low) ||
      (high | low) == 0)
    return 0;
  return ((guint64) high << 32 | low) + COUNTER_OFFSET;
}

/* One thread of a block polls, and the others wait for it at the block's barrier. */
static void
join_block (LwHangAnalysis *self, LwResidentBlock *block, LwLaneSet *poller, LwBarrier *barrier)
{
  LwDim3 size = self->kernel->block_dim;

  for (guint i = 0; i < block->sets->len; i++)
    {
      LwLaneSet *set = lw_resident_block_at (block, i);
      const LwWait *wait = &set->threads.wait;

      if (set == poller || (wait->address != 0 && wait->barrier == 0) ||
          (wait->kind == LW_WAIT_RECONVERGENCE &&
           lw_warp_index_of (set->threads.first.thread, size) ==
               lw_warp_index_of (poller->threads.first.thread, size)))
        lw_lane_set_wait_on (set, barrier);
    }
}

/* Each block adds 1 to the counter, but the first adds what makes its top bit turn with the last.
 */
static void
count_blocks (LwHangAnalysis *self, LwBarrier *barrier)
{
  guint64 n_blocks = lw_dim3_volume (self->kernel->grid_dim);
  guint64 word;
  guint64 count;

  if (self->kernel->grid_origin == LW_GRID_AT_LEAST || n_blocks > G_MAXUINT16)
    return;

  barrier->expected = (int) n_blocks;
  if (lw_hang_analysis_read (self, g_ptr_array_index (self->blocks, 0), barrier->address,
                             sizeof (guint32), &word))
    {
      count = word % COUNTER_PARITY;
      count = count < n_blocks ? n_blocks - count : COUNTER_PARITY - count;
      barrier->missing = count < n_blocks ? (int) count : LW_COUNT_UNKNOWN;
      barrier->parity = (int) (word / COUNTER_PARITY);
    }

  /* All blocks of such a launch are resident from its start. */
  for (guint64 index = 0, resident = 0; index < n_blocks; index++)
    if (resident < self->blocks->len &&
        lw_dim3_flatten (((LwResidentBlock *) g_ptr_array_index (self->blocks, resident))->index,
                         self->kernel->grid_dim) == index)
      resident++;
    else
      g_array_append_val (barrier->exited, index);
}

/* The counter is the driver's, and a dump may lack it. */
static void
find_absent (LwHangAnalysis *self, LwBarrier *barrier)
{
  gboolean are_all_present = TRUE;

  for (guint i = 0; i < self->blocks->len; i++)
    {
      LwResidentBlock *block = g_ptr_array_index (self->blocks, i);

      if (find_poller (block, barrier->address.offset) != NULL)
        continue;
      are_all_present = FALSE;
      for (guint j = 0; j < block->sets->len; j++)
        lw_resident_block_at (block, j)->awaited_by = barrier;
    }
  if (barrier->missing == LW_COUNT_UNKNOWN && are_all_present && barrier->exited->len > 0)
    barrier->missing = (int) barrier->exited->len;
}

void
lw_hang_analysis_find_grid_barrier (LwHangAnalysis *self)
{
  LwBarrier *barrier = NULL;
  guint64 counter = 0;

  for (guint i = 0; i < self->blocks->len; i++)
    {
      LwResidentBlock *block = g_ptr_array_index (self->blocks, i);
      LwLaneSet *poller;

      if (block->is_skipped || find_poller (block, 0) == NULL)
        continue;
      if (counter == 0 && (counter = find_counter (self)) == 0)
        return;
      poller = find_poller (block, counter);
      if (poller == NULL)
        continue;
      if (barrier == NULL)
        {
          barrier = lw_hang_analysis_add_barrier (self, LW_BARRIER_KIND_GRID, poller);
          barrier->address = poller->poll.address;
          count_blocks (self, barrier);
        }
      join_block (self, block, poller, barrier);
    }

  if (barrier != NULL)
    find_absent (self, barrier);
}
