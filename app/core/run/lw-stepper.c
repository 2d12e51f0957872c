/* A move of one warp or of a block: the warps take turns until none can continue. */

#include "core/run/lw-stepper-private.h"

typedef struct
{
  LwFocus thread;
  guint warp;
} KnownWarp;

/* What has been learnt since the whole GPU last ran. */
struct _LwStepper
{
  GArray *moved;   /* warps that have made a sub-step, and so wait at no barrier */
  KnownWarp focus; /* of the last move, which these two are about */
  gboolean is_holding;
  guint unfinished_depth;
};

LwStepper *
lw_stepper_new (void)
{
  LwStepper *self = g_new0 (LwStepper, 1);

  self->moved = g_array_new (FALSE, FALSE, sizeof (KnownWarp));
  return self;
}

void
lw_stepper_free (LwStepper *self)
{
  g_array_unref (self->moved);
  g_free (self);
}

void
lw_stepper_forget (LwStepper *self)
{
  g_array_set_size (self->moved, 0);
  self->is_holding = FALSE;
  self->unfinished_depth = 0;
}

const LwFocus *
lw_stepper_get_moved (LwStepper *self, guint index)
{
  return index < self->moved->len ? &g_array_index (self->moved, KnownWarp, index).thread : NULL;
}

static KnownWarp
identify (LwWalk *walk, const LwFocus *thread)
{
  return (KnownWarp){ *thread, lw_walk_get_warp_index (walk, thread->thread) };
}

static gboolean
is_same_warp (KnownWarp a, KnownWarp b)
{
  return a.warp == b.warp && lw_focus_same_block (&a.thread, &b.thread);
}

static gboolean
has_moved (LwStepper *self, KnownWarp warp)
{
  for (guint i = 0; i < self->moved->len; i++)
    if (is_same_warp (g_array_index (self->moved, KnownWarp, i), warp))
      return TRUE;
  return FALSE;
}

static void
note_moved (LwStepper *self, KnownWarp warp)
{
  if (!has_moved (self, warp))
    g_array_append_val (self->moved, warp);
}

static void
add_walker (LwStepper *self, LwWalk *walk, const LwFocus *thread, guint frame, const GArray *block)
{
  LwWaitKind shown = walk->request->wait;
  gboolean is_focus = walk->walkers->len == 0;
  LwWalker walker;

  lw_walker_init (&walker, walk, walk->request->move, thread, frame);
  walker.is_waiting =
      walker.state == LW_WALKER_MOVING && !has_moved (self, identify (walk, thread)) &&
      ((is_focus && shown == LW_WAIT_BARRIER) || lw_walk_may_be_waiting (walk, &walker, block));

  /* The step starts at the barrier, so the line that the warp has run on to is a new one. */
  if (walker.is_waiting && shown >= LW_WAIT_BARRIER_OR_PAST && walker.origin_line != 0 &&
      walker.at.depth - walker.origin_depth < walker.at.n_here)
    walker.origin_line = -1;
  g_array_append_val (walk->walkers, walker);
}

static GArray *
list_block (LwWalk *walk, const LwFocus *thread)
{
  return walk->driver->list_block (walk->data, thread);
}

static const LwWarpChoice *
find_choice (LwWalk *walk, const LwWarpSlot *warp)
{
  return lw_warp_choices_find (walk->request->choices, warp->kernel, warp->block,
                               lw_walk_get_warp_index (walk, warp->first_active_thread));
}

/* The warps of a block that move along with the focus warp. */
static void
add_followers (LwStepper *self, LwWalk *walk, const GArray *block, gboolean by_default)
{
  for (guint i = 0; i < block->len; i++)
    {
      const LwWarpChoice *choice = find_choice (walk, &g_array_index (block, LwWarpSlot, i));
      LwFocus thread = lw_warp_slot_get_focus (&g_array_index (block, LwWarpSlot, i));

      if ((choice != NULL ? !choice->is_frozen : by_default) &&
          !is_same_warp (identify (walk, &thread), identify (walk, &walk->request->thread)))
        add_walker (self, walk, &thread, LW_FRAME_AS_FOCUS, block);
    }
}

static gboolean
has_walker_in (LwWalk *walk, const LwFocus *block)
{
  for (guint i = 0; i < walk->walkers->len; i++)
    if (lw_focus_same_block (&lw_walk_get_walker (walk, i)->thread, block))
      return TRUE;
  return FALSE;
}

static void
add_walkers (LwStepper *self, LwWalk *walk)
{
  const LwStepRequest *request = walk->request;
  g_autoptr (GArray) block = list_block (walk, &request->thread);

  add_walker (self, walk, &request->thread, request->frame, block);
  if (request->movers == LW_MOVERS_ALL)
    return;

  add_followers (self, walk, block, request->movers == LW_MOVERS_BLOCK);
  for (guint i = 0; request->choices != NULL && i < request->choices->len; i++)
    {
      const LwWarpChoice *choice = &g_array_index (request->choices, LwWarpChoice, i);
      LwFocus thread = { .on_device = TRUE, .kernel = choice->kernel, .block = choice->block };
      g_autoptr (GArray) other = NULL;

      if (choice->is_frozen || choice->kernel != request->thread.kernel ||
          has_walker_in (walk, &thread))
        continue;
      other = list_block (walk, &thread);
      add_followers (self, walk, other, FALSE);
    }
}

/* A thread that is left of a warp. */
static gboolean
find_live_thread (LwWalk *walk, const GArray *block, LwFocus *thread)
{
  for (guint i = 0; i < block->len; i++)
    {
      LwFocus other = lw_warp_slot_get_focus (&g_array_index (block, LwWarpSlot, i));

      if (is_same_warp (identify (walk, &other), identify (walk, thread)))
        {
          *thread = other;
          return TRUE;
        }
    }
  return FALSE;
}

static guint
count (LwWalk *walk, LwWalkerState state)
{
  guint n = 0;

  for (guint i = 0; i < walk->walkers->len; i++)
    n += lw_walk_get_walker (walk, i)->state == state;
  return n;
}

/* A sub-step for each, so that the warps of a block keep together. */
static void
take_turns (LwWalk *walk)
{
  for (guint i = 0; i < walk->walkers->len && !walk->halted; i++)
    {
      LwWalker *walker = lw_walk_get_walker (walk, i);

      if (walker->state != LW_WALKER_MOVING)
        continue;
      lw_walker_advance (walker, walk);

      if (walker->state == LW_WALKER_EXITED && walker->move == LW_MOVE_CONTINUE)
        {
          g_autoptr (GArray) block = list_block (walk, &walker->thread);

          if (find_live_thread (walk, block, &walker->thread))
            lw_walker_update (walker, walk);
        }
    }
}

/* A step waits for a barrier of the focus block only on behalf of the focus warp. */
static gboolean
needs_barrier (LwWalk *walk)
{
  guint n_walkers = walk->request->move == LW_MOVE_CONTINUE ? walk->walkers->len : 1;

  for (guint i = 0; i < n_walkers; i++)
    if (lw_walk_get_walker (walk, i)->state == LW_WALKER_AT_BARRIER &&
        lw_focus_same_block (&lw_walk_get_walker (walk, i)->thread, &walk->request->thread))
      return TRUE;
  return FALSE;
}

static gboolean
cross (LwStepper *self, LwWalk *walk, const GArray *block)
{
  if (!lw_walk_cross_barrier (walk, block))
    return FALSE;
  for (guint i = 0; i < block->len; i++)
    {
      LwFocus thread = lw_warp_slot_get_focus (&g_array_index (block, LwWarpSlot, i));

      note_moved (self, identify (walk, &thread));
    }
  return TRUE;
}

/* Another block is never released: it crosses only if all its warps are thawed, and there. */
static gboolean
pass_other_barrier (LwStepper *self, LwWalk *walk)
{
  for (guint i = 0; i < walk->walkers->len; i++)
    {
      const LwWalker *walker = lw_walk_get_walker (walk, i);
      g_autoptr (GArray) block = NULL;

      if (walker->state != LW_WALKER_AT_BARRIER ||
          lw_focus_same_block (&walker->thread, &walk->request->thread))
        continue;

      walk->crossing = walker->thread;
      block = list_block (walk, &walk->crossing);
      if (lw_walk_is_block_at_barrier (walk, block))
        return cross (self, walk, block);
    }
  return FALSE;
}

/* Crossing would take a warp along that the user has frozen. */
static gboolean
is_blocked (LwWalk *walk, const GArray *block)
{
  for (guint i = 0; walk->movers != LW_MOVERS_ALL && i < block->len; i++)
    {
      const LwWarpChoice *choice = find_choice (walk, &g_array_index (block, LwWarpSlot, i));

      if (choice != NULL && choice->is_frozen &&
          choice->index != lw_walk_get_warp_index (walk, walk->request->thread.thread))
        {
          walk->outcome.missing_warp = choice->index;
          return TRUE;
        }
    }
  return FALSE;
}

static gboolean
pass_own_barrier (LwStepper *self, LwWalk *walk, gboolean may_release)
{
  g_autoptr (GArray) block = list_block (walk, &walk->request->thread);
  gboolean releases;

  walk->crossing = walk->request->thread;
  releases = !lw_walk_is_block_at_barrier (walk, block);
  if (is_blocked (walk, block))
    walk->outcome.kind = LW_OUTCOME_BLOCKED;
  else if (releases && !may_release)
    walk->outcome.kind = LW_OUTCOME_HELD;
  else
    {
      walk->outcome.released |= releases;
      return cross (self, walk, block);
    }
  return FALSE;
}

/* The focus warp finishes its step, and the others run as they may. */
static void
release (LwWalk *walk)
{
  LwWalker *focus = lw_walk_get_walker (walk, 0);

  walk->movers = LW_MOVERS_ALL;
  g_array_set_size (walk->walkers, 1);
  if (focus->state == LW_WALKER_AT_BARRIER)
    focus->state = LW_WALKER_MOVING;
}

static void
go (LwStepper *self, LwWalk *walk, gboolean was_held)
{
  const LwStepRequest *request = walk->request;
  gboolean is_run = request->move == LW_MOVE_CONTINUE;

  while (!walk->halted && !(is_run && count (walk, LW_WALKER_HIT) > 0))
    {
      /* Being held once pays for the whole of a step, but for only one barrier of a run. */
      gboolean may_release = request->release_barriers || walk->movers == LW_MOVERS_ALL ||
                             (was_held && !(is_run && walk->outcome.released));

      if (walk->movers != LW_MOVERS_ALL && walk->driver->is_released (walk->data))
        release (walk);
      else if (count (walk, LW_WALKER_MOVING) > 0)
        take_turns (walk);
      else if (!pass_other_barrier (self, walk) &&
               (walk->halted || walk->outcome.kind != LW_OUTCOME_DONE || !needs_barrier (walk) ||
                !pass_own_barrier (self, walk, may_release)))
        break;
    }
}

static LwOutcomeKind
describe_exit (LwWalk *walk)
{
  g_autoptr (GArray) block = list_block (walk, &walk->request->thread);
  LwOutcome *outcome = &walk->outcome;

  outcome->has_thread = block->len > 0;
  if (find_live_thread (walk, block, &outcome->thread))
    return LW_OUTCOME_THREAD_EXITED;
  if (block->len == 0)
    return walk->request->movers == LW_MOVERS_BLOCK ? LW_OUTCOME_BLOCK_EXITED
                                                    : LW_OUTCOME_WARP_EXITED;
  outcome->thread = lw_warp_slot_get_focus (&g_array_index (block, LwWarpSlot, 0));
  return LW_OUTCOME_WARP_EXITED;
}

/* The one that the user was stepping in, however deep in a library Break All has found the warp. */
static guint
find_origin_frame (LwWalk *walk, const LwWalker *walker)
{
  LwStepPosition at;

  if (!walk->driver->locate (walk->data, &walker->thread, &at))
    return 0;
  return at.depth - MIN (at.depth, walker->origin_depth);
}

static void
conclude (LwWalk *walk)
{
  const LwWalker *shown = lw_walk_get_walker (walk, 0);
  LwOutcome *outcome = &walk->outcome;

  for (guint i = walk->walkers->len; i > 0 && walk->request->move == LW_MOVE_CONTINUE; i--)
    if (lw_walk_get_walker (walk, i - 1)->state == LW_WALKER_HIT)
      shown = lw_walk_get_walker (walk, i - 1);

  outcome->has_thread = TRUE;
  outcome->thread = shown->thread;
  outcome->frame = shown->state == LW_WALKER_AT_BARRIER && !shown->origin_in_library
                       ? lw_step_position_find_user_frame (&shown->at)
                       : shown->frame;
  if (walk->halted && shown->move != LW_MOVE_CONTINUE)
    outcome->frame = find_origin_frame (walk, shown);

  if (walk->halted)
    outcome->kind = LW_OUTCOME_HALTED;
  else if (shown->state == LW_WALKER_HIT)
    outcome->kind = LW_OUTCOME_HIT;
  else if (shown->state == LW_WALKER_AT_KERNEL_END)
    outcome->kind = LW_OUTCOME_KERNEL_END;
  else if (shown->state == LW_WALKER_EXITED)
    outcome->kind = describe_exit (walk);
  else if (shown->state == LW_WALKER_DONE)
    for (guint i = 0; i < walk->walkers->len; i++)
      outcome->n_waiting +=
          lw_walk_get_walker (walk, i)->state == LW_WALKER_AT_BARRIER &&
          lw_focus_same_block (&lw_walk_get_walker (walk, i)->thread, &shown->thread);
}

LwOutcome
lw_stepper_run (LwStepper *self,
                const LwStepRequest *request,
                const LwStepperDriver *driver,
                gpointer data)
{
  g_autoptr (GArray) walkers = g_array_new (FALSE, FALSE, sizeof (LwWalker));
  LwWalk walk = { request, driver, data, request->movers, .walkers = walkers };
  KnownWarp focus = identify (&walk, &request->thread);
  gboolean is_same = is_same_warp (self->focus, focus);

  walk.unfinished_depth = is_same ? self->unfinished_depth : 0;
  add_walkers (self, &walk);
  go (self, &walk, self->is_holding && is_same);
  conclude (&walk);

  if (walk.movers == LW_MOVERS_ALL)
    lw_stepper_forget (self);
  for (guint i = 0; i < walkers->len && !(walk.halted && walk.movers == LW_MOVERS_ALL); i++)
    if (lw_walk_get_walker (&walk, i)->has_moved)
      note_moved (self, identify (&walk, &lw_walk_get_walker (&walk, i)->thread));

  self->is_holding = walk.outcome.kind == LW_OUTCOME_HELD || walk.outcome.kind == LW_OUTCOME_STUCK;
  self->unfinished_depth = walk.halted ? lw_walk_get_walker (&walk, 0)->origin_depth : 0;
  self->focus = focus;
  return walk.outcome;
}
