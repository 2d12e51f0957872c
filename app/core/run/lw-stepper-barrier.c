/* Taking a block across a barrier. One "stepi" there carries every warp of the block past it, and
 * never returns if one of them cannot arrive. */

#include "core/run/lw-stepper-private.h"
#include "core/sass/lw-flow.h"

/* How many sub-steps a warp gets, to leave a loop in which it polls, or to come to the barrier. */
#define MAX_POLLING_SUBSTEPS 24
#define MAX_ARRIVING_SUBSTEPS 128
#define MAX_CROSSING_SUBSTEPS 8

static gboolean
is_to_cross (LwWalk *walk, const LwWalker *walker)
{
  return walker->state == LW_WALKER_AT_BARRIER &&
         lw_focus_same_block (&walker->thread, &walk->crossing);
}

static LwWalker *
find_walker_at_barrier (LwWalk *walk, const LwWarpSlot *warp)
{
  for (guint i = 0; i < walk->walkers->len; i++)
    {
      LwWalker *walker = lw_walk_get_walker (walk, i);

      if (is_to_cross (walk, walker) &&
          lw_walk_get_warp_index (walk, walker->thread.thread) ==
              lw_walk_get_warp_index (walk, warp->first_active_thread))
        return walker;
    }
  return NULL;
}

static gboolean
has_yet_to_arrive (LwWalk *walk, const LwWarpSlot *warp, const GArray *code, guint barrier)
{
  int index = lw_flow_find (code, warp->pc);

  /* In another function, there is no telling. */
  if (index < 0 || (guint) index == barrier)
    return TRUE;
  return lw_flow_find_barrier (code, (guint) index) != (int) barrier &&
         lw_flow_leads_to_barrier (code, (guint) index, barrier);
}

gboolean
lw_walk_may_be_waiting (LwWalk *walk, const LwWalker *walker, const GArray *block)
{
  guint index;
  const GArray *code = lw_walk_find_code (walk, walker->at.active_pc, &index);
  int barrier = code != NULL ? lw_flow_find_barrier (code, index) : -1;

  if (barrier < 0 || (guint) barrier == index || walker->at.on_breakpoint)
    return FALSE;

  for (guint i = 0; i < block->len; i++)
    if (has_yet_to_arrive (walk, &g_array_index (block, LwWarpSlot, i), code, (guint) barrier))
      return TRUE;
  return FALSE;
}

gboolean
lw_walk_is_block_at_barrier (LwWalk *walk, const GArray *block)
{
  for (guint i = 0; i < block->len; i++)
    if (find_walker_at_barrier (walk, &g_array_index (block, LwWarpSlot, i)) == NULL)
      return FALSE;
  return TRUE;
}

static gboolean
may_poll (LwWalk *walk, guint64 pc)
{
  guint index;
  const GArray *code = lw_walk_find_code (walk, pc, &index);

  return code != NULL && lw_flow_may_poll (code, index);
}

static gboolean
may_wait (LwWalk *walk, guint64 pc)
{
  guint index;
  const GArray *code = lw_walk_find_code (walk, pc, &index);
  int barrier = code != NULL ? lw_flow_find_barrier (code, index) : -1;

  return barrier >= 0 && (guint) barrier != index;
}

/* Runs a warp by itself: to the barrier, or only until it can no longer get stuck on the way. */
static gboolean
bring (LwWalk *walk, const LwWarpSlot *warp, gboolean all_the_way, LwWalker *walker)
{
  LwFocus thread = lw_warp_slot_get_focus (warp);
  guint n_polling = 0;

  lw_walker_init (walker, walk, LW_MOVE_CONTINUE, &thread, 0);
  for (guint n = 0; walker->state == LW_WALKER_MOVING && !walk->halted; n++)
    {
      gboolean polls = may_poll (walk, walker->at.active_pc);

      if (!polls && !all_the_way)
        break;
      if ((n_polling += (guint) polls) > MAX_POLLING_SUBSTEPS || n > MAX_ARRIVING_SUBSTEPS)
        {
          walk->outcome.kind = LW_OUTCOME_STUCK;
          walk->outcome.missing_warp = lw_walk_get_warp_index (walk, thread.thread);
          walk->outcome.missing_line = walker->at.lines[0];
          return FALSE;
        }

      lw_walker_advance (walker, walk);
      if (walker->state == LW_WALKER_HIT)
        walker->state = LW_WALKER_MOVING;
    }
  return !walk->halted;
}

/* The step has to be made by a warp that is on the instruction. */
static gboolean
find_leader (LwWalk *walk, const GArray *block, LwWalker *leader)
{
  *leader = (LwWalker){ .state = LW_WALKER_EXITED };
  for (guint i = 0; i < walk->walkers->len && leader->state != LW_WALKER_AT_BARRIER; i++)
    if (is_to_cross (walk, lw_walk_get_walker (walk, i)) &&
        !lw_walk_get_walker (walk, i)->is_waiting)
      *leader = *lw_walk_get_walker (walk, i);

  for (guint i = 0; i < block->len; i++)
    {
      const LwWarpSlot *warp = &g_array_index (block, LwWarpSlot, i);
      gboolean is_needed = leader->state != LW_WALKER_AT_BARRIER;
      LwWalker latecomer;

      if (find_walker_at_barrier (walk, warp) != NULL || may_wait (walk, warp->pc) ||
          (!is_needed && !may_poll (walk, warp->pc)))
        continue;
      if (!bring (walk, warp, is_needed, &latecomer))
        return FALSE;
      if (is_needed)
        *leader = latecomer;
    }
  return TRUE;
}

static guint64
sum_places (LwWalk *walk)
{
  g_autoptr (GArray) block = walk->driver->list_block (walk->data, &walk->crossing);
  guint64 sum = 0;

  for (guint i = 0; i < block->len; i++)
    sum += g_array_index (block, LwWarpSlot, i).pc;
  return sum;
}

/* A step there may do no more than bring the others nearer. */
static gboolean
try_crossing (LwWalk *walk, const LwWalker *leader)
{
  guint64 places = sum_places (walk);

  for (guint n = 0; n < MAX_CROSSING_SUBSTEPS; n++)
    {
      guint64 before = places;
      LwStepPosition after;

      walk->halted = !walk->driver->substep (walk->data, &leader->thread, LW_SUBSTEP_BARRIER, NULL);
      if (walk->halted || !walk->driver->locate (walk->data, &leader->thread, &after) ||
          after.active_pc != leader->at.active_pc)
        return TRUE;
      if ((places = sum_places (walk)) == before)
        break;
    }
  return FALSE;
}

/* Now and then the driver leaves a warp out, waits some seconds, and moves nothing. Asking it
 * again in the same way does not help, so one other warp gets a try. */
static gboolean
step_across (LwWalk *walk, const LwWalker *leader)
{
  if (try_crossing (walk, leader))
    return TRUE;

  for (guint i = 0; i < walk->walkers->len; i++)
    {
      const LwWalker *other = lw_walk_get_walker (walk, i);

      if (is_to_cross (walk, other) && !other->is_waiting &&
          !lw_focus_equal (&other->thread, &leader->thread))
        return try_crossing (walk, other);
    }
  return FALSE;
}

gboolean
lw_walk_cross_barrier (LwWalk *walk, const GArray *block)
{
  LwWalker leader;

  if (!find_leader (walk, block, &leader))
    return FALSE;

  /* Without one, all the others have exited, which opens the barrier too. */
  if (leader.state == LW_WALKER_AT_BARRIER && !step_across (walk, &leader))
    {
      walk->outcome.kind = LW_OUTCOME_REFUSED;
      return FALSE;
    }

  for (guint i = 0; i < walk->walkers->len && !walk->halted; i++)
    if (is_to_cross (walk, lw_walk_get_walker (walk, i)))
      lw_walker_update (lw_walk_get_walker (walk, i), walk);
  return !walk->halted;
}
