/* Reads from the debugger what it takes to tell which threads poll, and what. */

#include "core/hangs/lw-hang-analysis.h"

#include "core/cubin/lw-kernel-info.h"
#include "core/cubin/lw-module-data.h"
#include "core/gdb/lw-gdb-fault.h"
#include "core/memory/lw-apertures.h"
#include "core/memory/lw-memory.h"

#define MAX_THREADS 16384
/* A kernel whose threads are at this many more places, none of which polls, is not hung. */
#define MAX_IDLE_PLACES 32
/* After this many warps at one place whose lanes all poll the same, only two lanes are compared. */
#define ENOUGH_WARPS 16
#define MAX_CALLS 64
#define STACK_CHUNK 128

typedef struct
{
  LwResidentBlock *block;
  guint index;
} Member;

/* The sets at one instruction. */
typedef struct
{
  LwHangAnalysis *analysis;
  guint *n_threads; /* that have been examined anywhere */
  guint64 pc;
  GArray *members;
  GArray *inputs; /* that the last thread has needed; may be NULL */
  gboolean polls;
  guint n_uniform_warps;
  gboolean has_mixed_warp;
} Place;

typedef struct
{
  Place *place;
  LwResidentBlock *block;
  LwScope scope;
  GArray *registers; /* LwInputs that have been read */
  GHashTable *stack; /* chunks, each followed by which of its bytes are valid */
  const GArray *code;
} Thread;

/* The lanes of one set. */
typedef struct
{
  Place *place;
  LwResidentBlock *block;
  LwFocus first;
  guint32 lanes; /* to compare with the first */
  const LwPoll *expected;
  LwPoll *polls[LW_WARP_SIZE]; /* of those that differ */
} Warp;

static void
thread_init (Thread *self, Place *place, LwResidentBlock *block, LwFocus focus)
{
  *self =
      (Thread){ place, block, *place->analysis->scope, g_array_new (FALSE, FALSE, sizeof (LwInput)),
                g_hash_table_new_full (NULL, NULL, NULL, g_free) };
  self->scope.context = (LwContext){ focus };
  (*place->n_threads)++;
}

static void
thread_clear (Thread *self)
{
  g_array_unref (self->registers);
  g_hash_table_unref (self->stack);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Thread, thread_clear)

/* Reads the registers among @inputs in one go. */
static void
fetch_registers (Thread *self, const LwInput *inputs, guint n_inputs)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autofree LwWord *words = g_new0 (LwWord, n_inputs);
  guint first = self->registers->len;

  for (guint i = 0; i < n_inputs; i++)
    if (inputs[i].cell < LW_SLOT_THREAD)
      {
        char *name = lw_slot_to_string ((int) inputs[i].cell);

        words[names->len].name = name;
        g_ptr_array_add (names, name);
        g_array_append_val (self->registers, inputs[i]);
      }

  if (names->len > 0)
    lw_gdb_read_words (self->scope.job, &self->scope.context.focus, words, names->len, NULL);
  for (guint i = 0; i < names->len; i++)
    {
      LwInput *input = &g_array_index (self->registers, LwInput, first + i);

      input->is_known = words[i].is_known;
      input->value = words[i].is_known ? words[i].value : 0;
    }
}

static gboolean
read_coordinate (const Thread *self, int slot, guint32 *value)
{
  const LwHangAnalysis *analysis = self->place->analysis;
  const LwFocus *focus = &self->scope.context.focus;
  gboolean has_cluster = lw_dim3_volume (analysis->cluster_dim) > 0;
  const guint coordinates[] = {
    focus->thread.x,
    focus->thread.y,
    focus->thread.z,
    focus->block.x,
    focus->block.y,
    focus->block.z,
    lw_lane_index_of (focus->thread, analysis->kernel->block_dim),
    has_cluster ? lw_block_rank_of (focus->block, analysis->cluster_dim) : 0,
  };

  if (slot > LW_SLOT_RANK || (slot == LW_SLOT_RANK && !has_cluster))
    return FALSE;
  *value = coordinates[slot - LW_SLOT_THREAD];
  return TRUE;
}

static gboolean
read_register (int slot, guint32 *value, gpointer data)
{
  Thread *self = data;
  guint index = 0;

  if (slot >= LW_SLOT_THREAD)
    return read_coordinate (self, slot, value);

  while (index < self->registers->len &&
         g_array_index (self->registers, LwInput, index).cell != (guint32) slot)
    index++;
  if (index == self->registers->len)
    fetch_registers (self, &(LwInput){ (guint32) slot }, 1);
  *value = g_array_index (self->registers, LwInput, index).value;
  return g_array_index (self->registers, LwInput, index).is_known;
}

static gboolean
read_constant (guint32 key, guint32 *value, gpointer data)
{
  return lw_hang_analysis_read_constant (((Thread *) data)->place->analysis, key, value);
}

static gboolean
read_memory (LwAddress address, guint size, guint64 *value, gpointer data)
{
  Thread *self = data;
  guint start = (guint) (address.offset % STACK_CHUNK);
  gpointer key = GSIZE_TO_POINTER (address.offset / STACK_CHUNK);
  guint8 *chunk;

  if (address.space != LW_SPACE_LOCAL)
    return lw_hang_analysis_read (self->place->analysis, self->block, address, size, value);

  chunk = g_hash_table_lookup (self->stack, key);
  if (chunk == NULL)
    {
      chunk = g_malloc (2 * STACK_CHUNK);
      address.offset -= start;
      lw_memory_read (&self->scope, address, STACK_CHUNK, chunk, chunk + STACK_CHUNK);
      g_hash_table_insert (self->stack, key, chunk);
    }

  *value = 0;
  for (guint i = 0; i < size; i++)
    {
      if (start + i >= STACK_CHUNK || !chunk[STACK_CHUNK + start + i])
        return FALSE;
      *value |= (guint64) chunk[start + i] << 8 * i;
    }
  return TRUE;
}

static const GArray *
get_code (guint64 pc, gpointer data)
{
  Thread *self = data;
  guint index;

  if (lw_job_is_cancelled (self->scope.job))
    return NULL;
  if (self->code == NULL || lw_flow_find (self->code, pc) < 0)
    self->code = lw_hang_analysis_find_code (self->place->analysis, pc, &index);
  return self->code;
}

static guint64
find_callee (guint64 call, gpointer data)
{
  guint64 callee;

  return lw_hang_analysis_find_callee (((Thread *) data)->place->analysis, call, &callee) != NULL
             ? callee
             : 0;
}

static gboolean
read_loaded (guint64 pc, guint32 *value, gpointer data)
{
  const LwCodeSection *code =
      lw_hang_analysis_find_section (((Thread *) data)->place->analysis, pc);

  return code != NULL && lw_code_section_read_operand (code, pc, value);
}

static LwAddress
resolve (guint64 pointer, gpointer data)
{
  Thread *self = data;
  LwAddress address;

  if (lw_apertures_locate (&self->scope, pointer, &address))
    return address;

  /* A dump may lack the memory. Another block's shared memory is not followed. */
  address = (LwAddress){ LW_SPACE_GLOBAL, pointer };
  if (lw_apertures_find_foreign_block (&self->scope, pointer, NULL))
    address.space = LW_SPACE_GENERIC;
  return address;
}

static guint64
find_shared_aperture (gpointer data)
{
  LwAddress address = { LW_SPACE_SHARED };

  return lw_apertures_make_generic (&((Thread *) data)->scope, &address) ? address.offset : 0;
}

static gboolean
read_phase (guint32 offset, guint32 *parity, gpointer data)
{
  Thread *self = data;
  LwMbarrier state;
  guint64 word;

  if (!lw_hang_analysis_knows_layout (self->place->analysis) ||
      !read_memory ((LwAddress){ LW_SPACE_SHARED, offset }, sizeof word, &word, self))
    return FALSE;
  lw_mbarrier_decode (word, &state);
  *parity = state.parity;
  return TRUE;
}

static const LwPollTarget target = {
  { read_register, read_constant, read_memory },
  get_code,
  find_callee,
  read_loaded,
  resolve,
  find_shared_aperture,
  read_phase,
};

/* Before sm_90, a wait on an mbarrier polls the upper half of its word. */
static void
find_mbarrier (LwHangAnalysis *analysis, LwPoll *poll)
{
  const LwCodeSection *code = lw_hang_analysis_find_section (analysis, poll->instruction);

  if (code != NULL && lw_code_section_uses_mbarrier (code, poll->instruction))
    {
      poll->kind = LW_POLL_MBARRIER;
      poll->size = sizeof (guint64);
      poll->address.offset -= poll->address.offset % poll->size;
    }
}

static LwPoll *
find_poll (Thread *self)
{
  g_autoptr (GArray) callers = g_array_new (FALSE, FALSE, sizeof (guint64));
  const GArray *code = get_code (self->place->pc, self);
  LwPoll *poll;

  if (code != NULL && !lw_flow_is_kernel (code))
    lw_gdb_list_return_addresses (self->scope.job, &self->scope.context.focus, MAX_CALLS, callers);
  poll = lw_poll_find (&target, self, self->place->pc, callers);
  if (poll->kind == LW_POLL_FLAG && poll->address.space == LW_SPACE_SHARED)
    find_mbarrier (self->place->analysis, poll);
  return poll;
}

static gboolean
has_inputs (Thread *self, const GArray *inputs)
{
  for (guint i = 0; i < inputs->len; i++)
    {
      const LwInput *expected = &g_array_index (inputs, LwInput, i);
      LwInput own = { expected->cell };

      lw_input_read (&own, &target.reader, self);
      if (own.is_known != expected->is_known || (own.is_known && own.value != expected->value))
        return FALSE;
    }
  return TRUE;
}

static gboolean
is_same_poll (const LwPoll *a, const LwPoll *b)
{
  return a->kind == b->kind && a->instruction == b->instruction &&
         a->address.space == b->address.space && a->address.offset == b->address.offset;
}

static LwFocus
get_lane (const Warp *self, guint lane)
{
  LwDim3 size = self->place->analysis->kernel->block_dim;
  LwFocus focus = self->first;

  focus.thread =
      lw_dim3_unflatten (lw_warp_index_of (focus.thread, size) * LW_WARP_SIZE + lane, size);
  return focus;
}

static void
compare_lane (LwJob *job, guint lane, gpointer data)
{
  Warp *self = data;
  const GArray *inputs = self->expected->inputs;
  g_auto (Thread) thread = { 0 };
  g_autoptr (LwPoll) poll = NULL;

  thread_init (&thread, self->place, self->block, get_lane (self, lane));
  fetch_registers (&thread, (const LwInput *) inputs->data, inputs->len);
  if (has_inputs (&thread, inputs))
    return;

  poll = find_poll (&thread);
  if (!is_same_poll (poll, self->expected))
    self->polls[lane] = g_steal_pointer (&poll);
}

static void
compare_wanted_lane (LwJob *job, guint lane, gpointer data)
{
  if (((Warp *) data)->lanes >> lane & 1)
    compare_lane (job, lane, data);
}

/* Whether the lanes of a warp can differ in them. */
static gboolean
are_per_lane (const GArray *inputs)
{
  for (guint i = 0; i < inputs->len; i++)
    {
      guint32 cell = g_array_index (inputs, LwInput, i).cell;

      if (cell < LW_SLOT_UR || cell >= LW_SLOT_THREAD)
        return TRUE;
    }
  return FALSE;
}

/* Returns whether any differs. */
static gboolean
compare_lanes (Warp *self, guint32 lanes)
{
  self->lanes = lanes;
  lw_job_for_each (self->place->analysis->scope->job, LW_WARP_SIZE, compare_wanted_lane, self);
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    if (self->polls[lane] != NULL)
      return TRUE;
  return FALSE;
}

static void
set_poll (LwLaneSet *set, const LwPoll *poll)
{
  set->poll = *poll;
  set->poll.inputs = NULL;
}

/* The lanes that differ from the first of the set at @index get sets of their own. */
static void
split_set (Warp *self, guint index)
{
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    {
      g_autoptr (LwPoll) poll = g_steal_pointer (&self->polls[lane]);
      LwLaneSet *whole = lw_resident_block_at (self->block, index);
      LwLaneSet part = *whole;

      if (poll == NULL)
        continue;

      part.threads.first = get_lane (self, lane);
      part.threads.lanes = 1U << lane;
      for (guint other = lane + 1; other < LW_WARP_SIZE; other++)
        if (self->polls[other] != NULL && is_same_poll (self->polls[other], poll))
          {
            part.threads.lanes |= 1U << other;
            g_clear_pointer (&self->polls[other], lw_poll_free);
          }
      part.threads.n_threads = (guint) __builtin_popcount (part.threads.lanes);
      whole->threads.lanes &= ~part.threads.lanes;
      whole->threads.n_threads -= part.threads.n_threads;
      set_poll (&part, poll);
      g_array_append_val (self->block->sets, part);
    }
}

static void
examine_other_lanes (Place *place, const Member *member, const LwPoll *expected)
{
  LwThreadSet set = lw_resident_block_at (member->block, member->index)->threads;
  Warp warp = { place, member->block, set.first, .expected = expected };
  guint32 others = set.lanes & (set.lanes - 1);
  guint32 last = others != 0 ? 1U << g_bit_nth_msf (others, -1) : 0;
  gboolean is_mixed;

  if (others == 0 || !are_per_lane (expected->inputs))
    return;

  is_mixed = compare_lanes (&warp, last);
  if (!is_mixed && others != last && !place->has_mixed_warp &&
      place->n_uniform_warps >= ENOUGH_WARPS)
    {
      place->analysis->hang->n_sampled_warps++;
      return;
    }

  is_mixed = compare_lanes (&warp, others & ~last);
  place->n_uniform_warps += !is_mixed;
  place->has_mixed_warp |= is_mixed;
  split_set (&warp, member->index);
}

static void
examine (Place *place, guint index)
{
  const Member *member = &g_array_index (place->members, Member, index);
  g_autoptr (GArray) likely = place->inputs != NULL ? g_array_ref (place->inputs) : NULL;
  g_auto (Thread) thread = { 0 };
  g_autoptr (LwPoll) poll = NULL;

  thread_init (&thread, place, member->block,
               lw_resident_block_at (member->block, member->index)->threads.first);
  if (likely != NULL)
    fetch_registers (&thread, (const LwInput *) likely->data, likely->len);
  poll = find_poll (&thread);
  set_poll (lw_resident_block_at (member->block, member->index), poll);
  if (poll->kind == LW_POLL_NONE && !place->polls)
    return;

  place->polls = TRUE;
  g_clear_pointer (&place->inputs, g_array_unref);
  place->inputs = g_array_ref (poll->inputs);
  examine_other_lanes (place, member, poll);
}

typedef struct
{
  Place *place;
  guint first;
} Rest;

static void
examine_rest (LwJob *job, guint index, gpointer data)
{
  const Rest *rest = data;

  if (*rest->place->n_threads < MAX_THREADS && !lw_job_is_cancelled (job))
    examine (rest->place, rest->first + index);
  else
    g_array_index (rest->place->members, Member, rest->first + index).block->is_skipped = TRUE;
}

/* The first warps go one by one, and tell how much there is to read of the others. */
static void
examine_place (Place *self)
{
  guint count = 0;

  while (count < MIN (self->members->len, self->polls ? ENOUGH_WARPS : 2))
    examine (self, count++);
  if (self->polls)
    lw_job_for_each (self->analysis->scope->job, self->members->len - count, examine_rest,
                     &(Rest){ self, count });
}

static void
place_free (gpointer data)
{
  Place *self = data;

  g_array_unref (self->members);
  g_clear_pointer (&self->inputs, g_array_unref);
  g_free (self);
}

static int
compare_places (gconstpointer a, gconstpointer b)
{
  return (int) (*(Place *const *) b)->members->len - (int) (*(Place *const *) a)->members->len;
}

/* The fullest first. */
static GPtrArray *
list_places (LwHangAnalysis *self, guint *n_threads)
{
  g_autoptr (GHashTable) by_pc = g_hash_table_new (g_int64_hash, g_int64_equal);
  GPtrArray *places = g_ptr_array_new_with_free_func (place_free);

  for (guint i = 0; i < self->blocks->len; i++)
    for (Member member = { g_ptr_array_index (self->blocks, i) };
         member.index < member.block->sets->len; member.index++)
      {
        const LwThreadSet *set = &lw_resident_block_at (member.block, member.index)->threads;
        Place *place = g_hash_table_lookup (by_pc, &set->pc);

        if (set->wait.kind == LW_WAIT_BARRIER)
          continue;
        if (place == NULL)
          {
            place = g_new (Place, 1);
            *place = (Place){ self, n_threads, set->pc, g_array_new (FALSE, FALSE, sizeof member) };
            g_ptr_array_add (places, place);
            g_hash_table_insert (by_pc, &place->pc, place);
          }
        g_array_append_val (place->members, member);
      }
  g_ptr_array_sort (places, compare_places);
  return places;
}

void
lw_hang_analysis_find_polls (LwHangAnalysis *self)
{
  guint n_threads = 0;
  g_autoptr (GPtrArray) places = list_places (self, &n_threads);

  for (guint i = 0, n_idle = 0; i < places->len && n_idle < MAX_IDLE_PLACES; i++)
    {
      Place *place = g_ptr_array_index (places, i);

      examine_place (place);
      n_idle = place->polls ? 0 : n_idle + 1;
    }
}
