/* The barriers and flags that the threads of one block wait on. */

#include "core/hangs/lw-hang-analysis.h"

#include <glib/gi18n.h>

#include "core/gdb/lw-gdb-fault.h"

#define MAX_WARPS 32

typedef struct
{
  LwHangAnalysis *analysis;
  LwResidentBlock *block;
  guint first_barrier;       /* its own follow in the hang's list */
  guint32 living[MAX_WARPS]; /* a bit for each thread */
  guint n_living;
  GHashTable *arrivals; /* whether threads may arrive at a barrier and go on, by its number */
} Block;

LwBarrier *
lw_hang_analysis_add_barrier (LwHangAnalysis *self, LwBarrierKind kind, const LwLaneSet *first)
{
  LwBarrier *barrier = lw_barrier_new (kind, &first->threads.first);

  g_ptr_array_add (self->hang->barriers, barrier);
  return barrier;
}

void
lw_lane_set_wait_on (LwLaneSet *self, LwBarrier *barrier)
{
  self->barrier = barrier;
  barrier->n_threads += self->threads.n_threads;
}

static guint
get_warp (const Block *self, const LwLaneSet *set)
{
  return lw_warp_index_of (set->threads.first.thread, self->analysis->kernel->block_dim) %
         MAX_WARPS;
}

static guint
count_launched (const Block *self)
{
  return (guint) MIN (lw_dim3_volume (self->analysis->kernel->block_dim), MAX_WARPS * LW_WARP_SIZE);
}

static void
note_exited (const Block *self, LwBarrier *barrier)
{
  for (guint64 thread = 0; thread < count_launched (self); thread++)
    if (!(self->living[thread / LW_WARP_SIZE] >> thread % LW_WARP_SIZE & 1))
      g_array_append_val (barrier->exited, thread);
}

/* Who was to arrive is not on record. These are the counts that point to the threads that are gone.
 */
static void
check_exited (const Block *self, LwBarrier *barrier)
{
  int n_living = (int) self->n_living;

  if (barrier->missing > 0 &&
      (barrier->expected > n_living || barrier->n_threads == self->n_living ||
       barrier->missing == (int) count_launched (self) - n_living))
    note_exited (self, barrier);
}

static void
count_mbarrier (const Block *self, LwBarrier *barrier)
{
  LwMbarrier state;
  guint64 word;

  if (barrier->address.space == LW_SPACE_NONE)
    barrier->unknown_because =
        _ ("Which mbarrier some threads wait on cannot be told from their code.");
  else if (!lw_hang_analysis_read (self->analysis, self->block, barrier->address, sizeof word,
                                   &word))
    barrier->unknown_because =
        _ ("What the mbarriers wait for is in shared memory, which cannot be "
           "read.");
  else if (!lw_hang_analysis_knows_layout (self->analysis))
    barrier->unknown_because =
        _ ("The mbarriers’ counts are not known: the kernel’s code initialises none, or does so in "
           "a layout that Lanewise cannot decode.");
  else if (!lw_mbarrier_decode (word, &state))
    barrier->unknown_because = _ ("An mbarrier holds no valid state. It may not have been "
                                  "initialised, or have been overwritten.");
  else
    {
      barrier->expected = (int) state.expected;
      barrier->missing = (int) state.pending;
      barrier->missing_bytes = state.bytes;
      barrier->parity = (int) state.parity;
      check_exited (self, barrier);
    }
}

static gboolean
has_arrival (const GArray *code, int number)
{
  for (guint i = 0; i < code->len; i++)
    {
      LwSassOp op;

      if (lw_flow_get_kind (code, i) != LW_FLOW_CONVERGENCE)
        continue;
      lw_sass_parse (lw_flow_get_text (code, i), &op);
      if (lw_sass_is (&op, " BAR ") &&
          (op.operands[0].kind != LW_OPERAND_NUMBER || (int) op.operands[0].value == number))
        return TRUE;
    }
  return FALSE;
}

/* A thread that has only arrived leaves no trace. */
static gboolean
may_have_arrivals (const Block *self, int number)
{
  const LwCodeSection *section;
  g_autoptr (GArray) barriers = NULL;
  const GArray *checked = NULL;
  gpointer known;
  gboolean has_any;

  if (g_hash_table_lookup_extended (self->arrivals, GINT_TO_POINTER (number), NULL, &known))
    return GPOINTER_TO_INT (known);

  section = lw_hang_analysis_find_kernel (self->analysis);
  barriers = section != NULL ? lw_code_section_list_reached (section, LW_OPCODE_BARRIER) : NULL;
  has_any = barriers == NULL;
  for (guint i = 0; !has_any && i < barriers->len; i++)
    {
      guint index;
      const GArray *code =
          lw_hang_analysis_find_code (self->analysis, g_array_index (barriers, guint64, i), &index);

      has_any = code == NULL || (code != checked && has_arrival (code, number));
      checked = code;
    }
  g_hash_table_insert (self->arrivals, GINT_TO_POINTER (number), GINT_TO_POINTER (has_any));
  return has_any;
}

/* One with a count takes whole warps, also those that are short of threads. */
static void
count_block_barrier (const Block *self, LwBarrier *barrier)
{
  guint32 warps = 0;
  int wanted = -1;
  gboolean is_agreed = TRUE;

  for (guint i = 0; i < self->block->sets->len; i++)
    {
      const LwLaneSet *set = lw_resident_block_at (self->block, i);

      if (set->barrier != barrier)
        continue;
      is_agreed &= warps == 0 || wanted == set->threads.wait.n_threads;
      wanted = set->threads.wait.n_threads;
      warps |= 1U << get_warp (self, set);
    }
  if (wanted < 0 || !is_agreed)
    return;

  barrier->expected = wanted > 0 ? wanted : (int) self->n_living;
  if (barrier->number == LW_COUNT_UNKNOWN || (wanted == 0 && !barrier->is_certain))
    return;
  if (may_have_arrivals (self, barrier->number))
    {
      barrier->unknown_because = _ ("How many threads have arrived at a named barrier without "
                                    "waiting cannot be seen.");
      return;
    }

  barrier->missing = barrier->expected - (wanted > 0 ? __builtin_popcount (warps) * LW_WARP_SIZE
                                                     : (int) barrier->n_threads);
  if (barrier->missing <= 0)
    barrier->missing = LW_COUNT_UNKNOWN;
  else if (wanted > 0)
    check_exited (self, barrier);

  for (guint i = 0; wanted == 0 && i < self->block->sets->len; i++)
    if (lw_resident_block_at (self->block, i)->barrier != barrier)
      lw_resident_block_at (self->block, i)->awaited_by = barrier;
}

/* Lanes that have exited count as present. */
static void
count_warp_barrier (const Block *self, LwBarrier *barrier)
{
  guint warp = lw_warp_index_of (barrier->first.thread, self->analysis->kernel->block_dim);
  int missing = 0;

  for (guint i = 0; i < self->block->sets->len; i++)
    {
      LwLaneSet *set = lw_resident_block_at (self->block, i);
      guint32 lanes = set->threads.lanes & barrier->mask;

      if (get_warp (self, set) != warp || set->barrier == barrier || lanes == 0)
        continue;
      missing += __builtin_popcount (lanes);
      set->awaited_by = barrier;
    }
  barrier->expected = __builtin_popcount (self->living[warp % MAX_WARPS] & barrier->mask);
  barrier->missing = missing;
}

/* The compiler has a warp meet before each barrier too, but that is no __syncwarp(). */
static gboolean
read_warp_mask (const Block *self, const LwLaneSet *set, guint32 *mask)
{
  g_autofree char *name = NULL;
  const GArray *code;
  guint index;
  LwWord word;
  LwSassOp op;

  if (set->threads.wait.kind != LW_WAIT_RECONVERGENCE ||
      (code = lw_hang_analysis_find_code (self->analysis, set->threads.pc, &index)) == NULL)
    return FALSE;

  lw_sass_parse (lw_flow_get_text (code, index), &op);
  if (!lw_sass_is (&op, " WARPSYNC ") || lw_flow_precedes_barrier (code, index))
    return FALSE;

  *mask = lw_sass_has (&op, " ALL ") ? G_MAXUINT32 : op.operands[0].value;
  if (lw_sass_has (&op, " ALL ") || op.operands[0].kind != LW_OPERAND_REGISTER)
    return lw_sass_has (&op, " ALL ") || op.operands[0].kind == LW_OPERAND_NUMBER;

  word = (LwWord){ name = lw_slot_to_string ((int) op.operands[0].value) };
  lw_gdb_read_words (self->analysis->scope->job, &set->threads.first, &word, 1, NULL);
  *mask = word.value;
  return word.is_known;
}

/* Fills in all that tells one barrier of the block from another. */
static gboolean
identify (const Block *self, const LwLaneSet *set, LwBarrier *barrier)
{
  static const LwBarrierKind kinds[] = {
    [LW_POLL_NO_MEMORY] = LW_BARRIER_KIND_NOTHING,
    [LW_POLL_FLAG] = LW_BARRIER_KIND_FLAG,
    [LW_POLL_MBARRIER] = LW_BARRIER_KIND_MBARRIER,
  };
  const LwWait *wait = &set->threads.wait;

  *barrier = (LwBarrier){ .number = wait->has_number ? wait->barrier : LW_COUNT_UNKNOWN };
  if (set->poll.kind != LW_POLL_NONE)
    {
      barrier->kind = kinds[set->poll.kind];
      barrier->address = set->poll.address;
      return TRUE;
    }
  barrier->kind = wait->address != 0 ? LW_BARRIER_KIND_BLOCK : LW_BARRIER_KIND_WARP;
  return wait->address != 0 || read_warp_mask (self, set, &barrier->mask);
}

/* Flags go by the place where they are polled, as each lane may have its own. */
static gboolean
waits_on_same (const Block *self,
               const LwLaneSet *set,
               const LwBarrier *own,
               const LwLaneSet *other)
{
  const LwBarrier *barrier = other->barrier;

  if (barrier == NULL || barrier->kind != own->kind)
    return FALSE;

  switch (own->kind)
    {
    case LW_BARRIER_KIND_BLOCK:
      return barrier->number == own->number &&
             (own->number != LW_COUNT_UNKNOWN ||
              other->threads.wait.address == set->threads.wait.address);
    case LW_BARRIER_KIND_MBARRIER:
      return own->address.space != LW_SPACE_NONE ? barrier->address.offset == own->address.offset
                                                 : other->poll.instruction == set->poll.instruction;
    case LW_BARRIER_KIND_WARP:
      return barrier->mask == own->mask && get_warp (self, other) == get_warp (self, set);
    default:
      return other->poll.instruction == set->poll.instruction;
    }
}

static void
find_barrier (const Block *self, guint index)
{
  LwLaneSet *set = lw_resident_block_at (self->block, index);
  LwBarrier *barrier = NULL;
  LwBarrier own;

  if (set->barrier != NULL || !identify (self, set, &own))
    return;

  for (guint i = 0; barrier == NULL && i < index; i++)
    if (waits_on_same (self, set, &own, lw_resident_block_at (self->block, i)))
      barrier = lw_resident_block_at (self->block, i)->barrier;
  if (barrier == NULL)
    {
      barrier = lw_hang_analysis_add_barrier (self->analysis, own.kind, set);
      barrier->number = own.number;
      barrier->mask = own.mask;
      barrier->address = own.address;
      barrier->size = set->poll.size;
    }

  barrier->has_others |= set->poll.has_others || barrier->address.offset != own.address.offset;
  barrier->is_certain &=
      own.kind != LW_BARRIER_KIND_BLOCK || set->threads.wait.kind == LW_WAIT_BARRIER;
  lw_lane_set_wait_on (set, barrier);
}

static void
count (const Block *self, LwBarrier *barrier)
{
  switch (barrier->kind)
    {
    case LW_BARRIER_KIND_BLOCK:
      count_block_barrier (self, barrier);
      break;
    case LW_BARRIER_KIND_MBARRIER:
      count_mbarrier (self, barrier);
      break;
    case LW_BARRIER_KIND_WARP:
      count_warp_barrier (self, barrier);
      break;
    case LW_BARRIER_KIND_FLAG:
      barrier->has_value = barrier->size <= sizeof barrier->value &&
                           lw_hang_analysis_read (self->analysis, self->block, barrier->address,
                                                  barrier->size, &barrier->value);
      break;
    default:
      break;
    }
}

void
lw_hang_analysis_find_barriers (LwHangAnalysis *self)
{
  g_autoptr (GHashTable) arrivals = g_hash_table_new (NULL, NULL);
  const GPtrArray *barriers = self->hang->barriers;

  for (guint i = 0; i < self->blocks->len; i++)
    {
      Block block = { self, g_ptr_array_index (self->blocks, i), barriers->len,
                      .arrivals = arrivals };

      self->hang->n_skipped_blocks += (guint) block.block->is_skipped;
      for (guint j = 0; !block.block->is_skipped && j < block.block->sets->len; j++)
        {
          const LwLaneSet *set = lw_resident_block_at (block.block, j);

          block.living[get_warp (&block, set)] |= set->threads.lanes;
          block.n_living += set->threads.n_threads;
          find_barrier (&block, j);
        }
      for (guint j = block.first_barrier; j < barriers->len; j++)
        count (&block, g_ptr_array_index (barriers, j));
    }
}
