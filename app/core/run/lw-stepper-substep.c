/* One warp's way to its goal, a sub-step at a time. */

#include "core/run/lw-stepper-private.h"
#include "core/sass/lw-flow.h"

/* A call with more barriers than this is entered, not stepped over. */
#define MAX_CALLEE_BARRIERS 64

typedef struct
{
  LwWalk *walk;
  LwWalker *walker;
  guint from;
  gboolean is_frozen;
  gboolean ends_with_line;
  int *lines; /* in the frame of the step, if the sub-step is to end with that one's line */
  GArray *stop_pcs;
} Plan;

guint
lw_walk_get_warp_index (LwWalk *walk, LwDim3 thread)
{
  return lw_warp_index_of (thread, walk->request->block_dim);
}

const GArray *
lw_walk_find_code (LwWalk *walk, guint64 pc, guint *index)
{
  const GArray *code = walk->driver->get_code (walk->data, &walk->request->thread, pc);
  int found = code != NULL ? lw_flow_find (code, pc) : -1;

  *index = (guint) found;
  return found >= 0 ? code : NULL;
}

guint
lw_step_position_find_user_frame (const LwStepPosition *self)
{
  for (guint level = 0; level < MIN (self->depth, LW_MAX_STEP_DEPTH); level++)
    if (!self->in_library[level])
      return level;
  return 0;
}

/* A step can belong to a frame that has only inlined code, or only library code, on top. */
static gboolean
can_step (const LwStepPosition *at, guint frame)
{
  return frame < at->n_here || frame == lw_step_position_find_user_frame (at);
}

static guint
match_frame (const LwStepPosition *at, const LwWalker *focus)
{
  guint level = at->depth - MIN (at->depth, focus->origin_depth);

  if (can_step (at, level) && (focus->origin_in_library || !at->in_library[level]))
    return level;
  return focus->origin_in_library ? 0 : lw_step_position_find_user_frame (at);
}

void
lw_walker_init (LwWalker *self, LwWalk *walk, LwMove move, const LwFocus *thread, guint frame)
{
  *self = (LwWalker){ .move = move, .thread = *thread };
  if (!walk->driver->locate (walk->data, thread, &self->at))
    {
      self->state = LW_WALKER_EXITED;
      return;
    }

  if (frame == LW_FRAME_AS_FOCUS)
    frame = match_frame (&self->at, lw_walk_get_walker (walk, 0));
  else if (move == LW_MOVE_STEP_OUT || self->at.depth - frame == walk->unfinished_depth
               ? frame >= self->at.depth
               : !can_step (&self->at, frame))
    frame = 0;
  self->origin_pc = self->at.pc;
  self->origin_depth = self->at.depth - frame;
  self->origin_line = self->at.lines[MIN (frame, LW_MAX_STEP_DEPTH - 1)];
  self->origin_file = self->at.files[MIN (frame, LW_MAX_STEP_DEPTH - 1)];
  self->origin_in_library = self->at.in_library[MIN (frame, LW_MAX_STEP_DEPTH - 1)];
}

static gboolean
passes_libraries (const LwWalker *self, LwWalk *walk)
{
  return walk->request->just_my_code && self->move == LW_MOVE_STEP_INTO && !self->origin_in_library;
}

/* The next line may begin with inlined code, whose frames then lie on top of the step's own. And
 * nvcc leaves some instructions of an inlined library function in the frame that called it. */
static gboolean
is_on_new_line (LwWalker *self, LwWalk *walk, gboolean was_inside)
{
  guint index;
  const GArray *code = lw_walk_find_code (walk, self->at.pc, &index);
  guint level = self->at.depth - self->origin_depth;
  int line = level < MIN (self->at.n_here, LW_MAX_STEP_DEPTH) ? self->at.lines[level] : 0;

  if (line == 0 || line == self->origin_line || (code != NULL && lw_flow_is_join (code, index)) ||
      (self->at.in_library[level] && !self->origin_in_library) ||
      (was_inside && (self->move == LW_MOVE_STEP_OVER || passes_libraries (self, walk)) &&
       self->at.files[level] != self->origin_file))
    return FALSE;
  self->frame = level;
  return TRUE;
}

/* A function of the user's may begin with a library's inlined code. */
static gboolean
is_inside (LwWalker *self, LwWalk *walk)
{
  guint level = passes_libraries (self, walk) ? lw_step_position_find_user_frame (&self->at) : 0;
  guint index;

  if (self->at.depth - level <= self->origin_depth || self->at.lines[level] == 0 ||
      level >= self->at.n_here)
    return FALSE;
  if (self->body == 0 && lw_walk_find_code (walk, self->at.pc, &index) != NULL && index == 0)
    self->body = walk->driver->find_body (walk->data, &self->thread, self->at.pc);
  if (self->at.pc < self->body)
    return FALSE;
  self->frame = level;
  return TRUE;
}

/* The user's function has returned. If that is into a library's, the rest of the step is a Step Out
 * of that. If it is to a library's line in another of the user's, the rest is a Step Over. */
static gboolean
returns_through_library (LwWalker *self, LwWalk *walk)
{
  guint level = 0;

  if (!walk->request->just_my_code || self->origin_in_library || !self->at.in_library[0])
    return FALSE;

  while (level < MIN (self->at.depth, LW_MAX_STEP_DEPTH) && self->at.is_library_function[level])
    level++;
  if (level == MIN (self->at.depth, LW_MAX_STEP_DEPTH))
    return FALSE;

  self->move = level > 0 ? LW_MOVE_STEP_OUT : LW_MOVE_STEP_OVER;
  self->origin_depth = self->at.depth - level + (level > 0);
  self->origin_line = -1;
  return TRUE;
}

static gboolean
has_arrived (LwWalker *self, LwWalk *walk, gboolean was_inside)
{
  if (self->move == LW_MOVE_CONTINUE)
    return FALSE;
  /* Code without lines is stepped by instruction. */
  if (self->move == LW_MOVE_STEP_INSTRUCTION ||
      (self->move != LW_MOVE_STEP_OUT && self->origin_line == 0))
    return self->at.pc != self->origin_pc;
  if (self->at.depth < self->origin_depth)
    return !returns_through_library (self, walk);
  if (self->move == LW_MOVE_STEP_INTO && is_inside (self, walk))
    return TRUE;
  return self->move != LW_MOVE_STEP_OUT && is_on_new_line (self, walk, was_inside);
}

void
lw_walker_update (LwWalker *self, LwWalk *walk)
{
  gboolean was_inside = self->at.depth > self->origin_depth;

  self->has_moved = TRUE;
  self->is_waiting = FALSE;
  if (!walk->driver->locate (walk->data, &self->thread, &self->at))
    self->state = LW_WALKER_EXITED;
  else if (self->at.on_breakpoint && walk->driver->has_hit (walk->data, &self->thread))
    self->state = LW_WALKER_HIT;
  else
    self->state = has_arrived (self, walk, was_inside) ? LW_WALKER_DONE : LW_WALKER_MOVING;
}

/* If the call can be passed in one go, this also puts step breakpoints on the barriers inside
 * it. */
static gboolean
must_enter (Plan *plan, const GArray *code, guint call)
{
  const LwStepperDriver *driver = plan->walk->driver;
  const LwFocus *thread = &plan->walker->thread;
  guint64 address = lw_code_at (code, call)->address;
  guint n_stop_pcs = plan->stop_pcs->len;

  if (plan->walker->move == LW_MOVE_STEP_INTO &&
      driver->may_have_source (plan->walk->data, thread, address))
    return TRUE;
  if (!plan->is_frozen)
    return FALSE;

  if (lw_flow_can_skip_call (code, plan->from, call) &&
      driver->find_barriers (plan->walk->data, thread, address, plan->stop_pcs) &&
      plan->stop_pcs->len - n_stop_pcs <= MAX_CALLEE_BARRIERS)
    return FALSE;
  g_array_set_size (plan->stop_pcs, n_stop_pcs);
  return TRUE;
}

/* With warps frozen, the debugger stops at each line anyway. */
static gboolean
is_passed_over (const Plan *plan, const GArray *code, guint index)
{
  LwWalk *walk = plan->walk;

  return !plan->is_frozen && passes_libraries (plan->walker, walk) &&
         walk->driver->is_in_library (walk->data, &plan->walker->thread,
                                      lw_code_at (code, index)->address);
}

static gboolean
leaves_line (const Plan *plan, const GArray *code, guint index)
{
  if (plan->lines == NULL)
    return plan->ends_with_line &&
           lw_code_at (code, index)->line != lw_code_at (code, plan->from)->line &&
           !lw_flow_is_join (code, index) && !is_passed_over (plan, code, index);
  if (plan->lines[index] == LW_LINE_OUTSIDE)
    return TRUE;
  if (plan->walker->move == LW_MOVE_STEP_OUT || lw_flow_is_join (code, index))
    return FALSE;
  if (plan->lines[index] != 0 && plan->lines[index] != plan->walker->origin_line)
    return TRUE;
  return plan->walker->move == LW_MOVE_STEP_INTO &&
         lw_code_at (code, index)->line != plan->walker->origin_line &&
         !is_passed_over (plan, code, index);
}

static gboolean
ends_substep (const GArray *code, guint index, gpointer data)
{
  Plan *plan = data;
  const LwInstruction *instruction = lw_code_at (code, index);

  if (instruction->address == plan->walker->body || leaves_line (plan, code, index))
    return TRUE;

  switch (lw_flow_get_kind (code, index))
    {
    case LW_FLOW_RETURN:
    case LW_FLOW_EXIT:
      return TRUE;
    case LW_FLOW_CALL:
      return must_enter (plan, code, index);
    case LW_FLOW_BARRIER:
      return plan->is_frozen;
    default:
      /* With a step breakpoint in every loop, each sub-step is short, and Break All can wait for
       * its end. */
      return plan->is_frozen && lw_flow_is_loop_end (code, index);
    }
}

static gboolean
is_at_barrier (LwWalk *walk, guint64 pc)
{
  guint index;
  const GArray *code = lw_walk_find_code (walk, pc, &index);

  return code != NULL && lw_flow_get_kind (code, index) == LW_FLOW_BARRIER;
}

/* With nothing frozen, a sub-step need not end before the step's own frame comes to another line.
 */
static void
widen (Plan *plan)
{
  const LwWalker *walker = plan->walker;
  guint level = walker->at.depth - walker->origin_depth;

  if (level >= walker->at.n_here ||
      (walker->move == LW_MOVE_STEP_OUT && level + 1 == walker->at.n_here))
    plan->ends_with_line = FALSE;
  else
    plan->lines = plan->walk->driver->map_lines (plan->walk->data, &walker->thread, walker->at.pc,
                                                 walker->at.n_here - 1 - level);
}

static LwSubstep
plan_substep (Plan *plan, const GArray *code)
{
  LwWalker *walker = plan->walker;
  LwFlowKind kind = lw_flow_get_kind (code, plan->from);
  gboolean is_leaving = walker->move == LW_MOVE_STEP_OUT;
  g_autoptr (GArray) frontier = NULL;

  if (kind == LW_FLOW_EXIT)
    return LW_SUBSTEP_EXIT;
  if (kind == LW_FLOW_RETURN || walker->move == LW_MOVE_STEP_INSTRUCTION ||
      (!is_leaving && walker->move != LW_MOVE_CONTINUE && walker->origin_line == 0) ||
      (kind == LW_FLOW_CALL && must_enter (plan, code, plan->from)))
    return LW_SUBSTEP_INSTRUCTION;

  plan->ends_with_line = TRUE;
  if (!plan->is_frozen && (walker->move != LW_MOVE_STEP_INTO ||
                           (passes_libraries (walker, plan->walk) &&
                            walker->at.depth - walker->origin_depth < walker->at.n_here)))
    widen (plan);
  frontier = lw_flow_find_frontier (code, plan->from, ends_substep, plan);
  g_clear_pointer (&plan->lines, g_free);
  for (guint i = 0; i < frontier->len; i++)
    g_array_append_val (plan->stop_pcs,
                        lw_code_at (code, g_array_index (frontier, guint, i))->address);
  return plan->is_frozen ? LW_SUBSTEP_LINE : LW_SUBSTEP_FREE;
}

void
lw_walker_advance (LwWalker *self, LwWalk *walk)
{
  g_autoptr (GArray) stop_pcs = g_array_new (FALSE, FALSE, sizeof (guint64));
  Plan plan = { walk, self, .is_frozen = walk->movers != LW_MOVERS_ALL, .stop_pcs = stop_pcs };
  const GArray *code = lw_walk_find_code (walk, self->at.pc, &plan.from);
  LwSubstep how = LW_SUBSTEP_LINE;

  if (code != NULL)
    how = plan_substep (&plan, code);
  else if (self->move == LW_MOVE_STEP_INSTRUCTION)
    how = LW_SUBSTEP_INSTRUCTION;

  if (how != LW_SUBSTEP_FREE && (self->is_waiting || is_at_barrier (walk, self->at.active_pc)))
    self->state = LW_WALKER_AT_BARRIER;
  else if (how == LW_SUBSTEP_EXIT && self->move == LW_MOVE_STEP_OUT && self->has_moved &&
           !lw_flow_is_conditional (code, plan.from))
    self->state = LW_WALKER_AT_KERNEL_END;
  else if (walk->driver->substep (walk->data, &self->thread, how, stop_pcs))
    lw_walker_update (self, walk);
  else
    walk->halted = TRUE;
}
