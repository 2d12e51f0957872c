#include "core/live-ranks/lw-rank-stacks.h"

/* Stacks are merged from their outer ends, so a deeper one stands apart. */
#define MAX_FRAMES 256

struct _LwRankStacks
{
  LwWorldModel parent_instance;

  LwRanks *ranks;      /* its parent; NULL once that is gone */
  gboolean is_showing; /* the dock is ours, and not that of a folder of dumps */
};

G_DEFINE_FINAL_TYPE (LwRankStacks, lw_rank_stacks, LW_TYPE_WORLD_MODEL)

static gpointer
lw_rank_stacks_read (LwWorldModel *model, LwLiveRank *rank, LwJob *job, LwView *view)
{
  return lw_view_list_stack (view, job, lw_inferior_get_faults (lw_live_rank_get_inferior (rank)),
                             0, MAX_FRAMES, NULL);
}

static LwRank *
describe (LwRankStacks *self, LwLiveRank *live)
{
  GPtrArray *stack = lw_world_model_get_reading (self, live);
  LwRank *rank = lw_live_rank_describe (live);

  if (stack != NULL)
    rank->stacks[lw_inferior_is_on_device (lw_live_rank_get_inferior (live)) ? LW_STACK_GPU
                                                                             : LW_STACK_HOST] =
        g_ptr_array_ref (stack);
  return rank;
}

static void
lw_rank_stacks_show (LwWorldModel *model)
{
  LwRankStacks *self = LW_RANK_STACKS (model);
  LwWorld *world = lw_world_model_get_world (self);
  const GPtrArray *live = lw_world_get_ranks (world);
  g_autoptr (GPtrArray) ranks = lw_rank_array_new ();
  int current = -1;

  if (self->ranks == NULL || (live->len == 0 && !self->is_showing))
    return;

  for (guint i = 0; i < live->len; i++)
    {
      g_ptr_array_add (ranks, describe (self, lw_live_rank_at (live, i)));
      if (lw_live_rank_at (live, i) == lw_world_get_current (world))
        current = (int) i;
    }
  self->is_showing = live->len > 0;
  lw_ranks_set (self->ranks, ranks);
  lw_ranks_set_current (self->ranks, current);
  lw_ranks_set_summary (self->ranks, lw_world_get_warning (world));
}

static void
on_chosen (LwRankStacks *self, const LwRank *rank)
{
  if (self->is_showing)
    lw_world_choose (lw_world_model_get_world (self), (guint) rank->number);
}

void
lw_rank_stacks_add_to (LwRanks *ranks, LwWorld *world)
{
  LwRankStacks *self = g_object_new (LW_TYPE_RANK_STACKS, "inferior", lw_model_get_inferior (ranks),
                                     "world", world, NULL);

  g_set_weak_pointer (&self->ranks, ranks);
  g_signal_connect_object (ranks, "chosen", G_CALLBACK (on_chosen), self, G_CONNECT_SWAPPED);
  lw_model_add_child (ranks, self);
  lw_rank_stacks_show (LW_WORLD_MODEL (self));
}

static void
lw_rank_stacks_finalize (GObject *object)
{
  g_clear_weak_pointer (&LW_RANK_STACKS (object)->ranks);

  G_OBJECT_CLASS (lw_rank_stacks_parent_class)->finalize (object);
}

static void
lw_rank_stacks_class_init (LwRankStacksClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_rank_stacks_finalize;
  LW_WORLD_MODEL_CLASS (klass)->read = lw_rank_stacks_read;
  LW_WORLD_MODEL_CLASS (klass)->free_reading = (GDestroyNotify) g_ptr_array_unref;
  LW_WORLD_MODEL_CLASS (klass)->show = lw_rank_stacks_show;
}

static void
lw_rank_stacks_init (LwRankStacks *self)
{
}
