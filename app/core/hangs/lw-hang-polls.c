/* Which threads poll: a few at each instruction tell how many more to look at. */

#include "core/hangs/lw-polling-thread.h"

#define MAX_THREADS 16384
/* A kernel whose threads are at this many more places, none of which polls, is not hung. */
#define MAX_IDLE_PLACES 32
/* After this many warps at one place whose lanes all poll the same, only two lanes are compared. */
#define ENOUGH_WARPS 16

typedef struct
{
  LwResidentBlock *block;
  guint index;
} Member;

/* The sets at one instruction. */
typedef struct
{
  LwHangAnalysis *analysis;
  guint64 pc;
  GArray *members;
  GArray *inputs; /* that the last thread has needed; may be NULL */
  gboolean polls;
  guint n_uniform_warps;
  gboolean has_mixed_warp;
} Place;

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
  g_auto (LwPollingThread) thread = { 0 };
  g_autoptr (LwPoll) poll = NULL;

  lw_polling_thread_init (&thread, self->place->analysis, self->block, get_lane (self, lane),
                          self->place->pc);
  lw_polling_thread_fetch (&thread, (const LwInput *) inputs->data, inputs->len);
  if (lw_polling_thread_has_inputs (&thread, inputs))
    return;

  poll = lw_polling_thread_find_poll (&thread);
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
  g_auto (LwPollingThread) thread = { 0 };
  g_autoptr (LwPoll) poll = NULL;

  lw_polling_thread_init (&thread, place->analysis, member->block,
                          lw_resident_block_at (member->block, member->index)->threads.first,
                          place->pc);
  if (likely != NULL)
    lw_polling_thread_fetch (&thread, (const LwInput *) likely->data, likely->len);
  poll = lw_polling_thread_find_poll (&thread);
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

  if (rest->place->analysis->n_threads < MAX_THREADS && !lw_job_is_cancelled (job))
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
list_places (LwHangAnalysis *self)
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
            *place = (Place){ self, set->pc, g_array_new (FALSE, FALSE, sizeof member) };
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
  g_autoptr (GPtrArray) places = list_places (self);

  for (guint i = 0, n_idle = 0; i < places->len && n_idle < MAX_IDLE_PLACES; i++)
    {
      Place *place = g_ptr_array_index (places, i);

      examine_place (place);
      n_idle = place->polls ? 0 : n_idle + 1;
    }
}
