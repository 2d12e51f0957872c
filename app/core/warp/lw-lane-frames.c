#include "core/warp/lw-lane-frames.h"

#include "core/gdb/lw-gdb-stack.h"

/* A deeper stack is taken as unknown, since matching needs its outer end. */
#define MAX_DEPTH 1024

typedef struct
{
  LwLaneFrames *frames;
  const LwView *view;
  guint firsts[LW_WARP_SIZE]; /* the first lane at the same PC */
} Reading;

LwLaneRole
lw_view_get_lane_role (const LwView *view, guint lane)
{
  const LwLane *lanes = view->warp.lanes;

  if (lane == view->lane)
    return LW_LANE_ROLE_FOCUS;
  if (!lanes[lane].exists)
    return lw_warp_lane_was_launched (&view->warp, lane) ? LW_LANE_ROLE_EXITED
                                                         : LW_LANE_ROLE_UNLAUNCHED;
  return lanes[lane].pc == lanes[view->lane].pc ? LW_LANE_ROLE_SAME : LW_LANE_ROLE_DIVERGED;
}

/* A bit for each lane of the focus warp that is to blame for the exception. */
guint32
lw_view_get_culprits (const LwView *view, LwFaults *faults)
{
  const LwWarpFault *fault =
      lw_faults_find (faults, view->warp.kernel, view->warp.block, view->warp.index);

  return fault != NULL ? fault->culprits : 0;
}

/* The level in @stack of the frame that was reached through the same functions, from the kernel
 * inwards, as frame @level of @focus_stack. Either stack may go deeper. */
int
lw_stack_match_frame (const GPtrArray *stack, const GPtrArray *focus_stack, int level)
{
  int depth = (int) focus_stack->len - level;

  if (depth <= 0 || (int) stack->len < depth)
    return LW_NO_FRAME;

  for (guint i = 1; i <= (guint) depth; i++)
    {
      const LwFrame *own = g_ptr_array_index (stack, stack->len - i);
      const LwFrame *wanted = g_ptr_array_index (focus_stack, focus_stack->len - i);

      if (own->pc != wanted->pc && own->function == NULL)
        return LW_NO_FRAME;
      if (g_strcmp0 (own->function, wanted->function) != 0)
        return LW_NO_FRAME;
    }
  return (int) stack->len - depth;
}

static void
read_stack (LwJob *job, Reading *reading, guint lane)
{
  LwFocus focus = lw_warp_get_lane_focus (&reading->view->warp, lane);
  g_autoptr (GPtrArray) stack = lw_gdb_list_frames (job, &focus, 0, MAX_DEPTH + 1, NULL);

  if (stack != NULL && stack->len > 0 && stack->len <= MAX_DEPTH)
    reading->frames->stacks[lane] = g_steal_pointer (&stack);
}

static void
read_first (LwJob *job, guint lane, gpointer data)
{
  Reading *reading = data;

  if (reading->view->warp.lanes[lane].exists && reading->firsts[lane] == lane)
    read_stack (job, reading, lane);
}

/* In the kernel itself, one PC means one stack. In a function, it may have many callers. */
static void
read_other (LwJob *job, guint lane, gpointer data)
{
  Reading *reading = data;
  GPtrArray *first = reading->frames->stacks[reading->firsts[lane]];

  if (!reading->view->warp.lanes[lane].exists || reading->firsts[lane] == lane)
    return;
  if (first != NULL && first->len == 1)
    reading->frames->stacks[lane] = g_ptr_array_ref (first);
  else
    read_stack (job, reading, lane);
}

static gboolean
share_scope (const LwLaneFrames *self, guint a, guint b)
{
  const LwFrame *frames[2];

  if (self->levels[a] == LW_NO_FRAME || self->levels[b] == LW_NO_FRAME || self->stacks[a] == NULL ||
      self->stacks[b] == NULL)
    return FALSE;

  /* A caller's PC is just past the call, and its scope that of the call. */
  frames[0] = g_ptr_array_index (self->stacks[a], self->levels[a]);
  frames[1] = g_ptr_array_index (self->stacks[b], self->levels[b]);
  return frames[0]->pc == frames[1]->pc && (self->levels[a] == 0) == (self->levels[b] == 0);
}

/* @view has its focus on the GPU. */
void
lw_lane_frames_read (LwLaneFrames *self, LwJob *job, const LwView *view)
{
  const LwLane *lanes = view->warp.lanes;
  Reading reading = { .frames = self, .view = view };
  const GPtrArray *focus_stack;

  *self = (LwLaneFrames){ 0 };
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    for (guint *first = &reading.firsts[lane];
         *first < lane && !(lanes[*first].exists && lanes[*first].pc == lanes[lane].pc);)
      ++*first;
  lw_job_for_each (job, LW_WARP_SIZE, read_first, &reading);
  lw_job_for_each (job, LW_WARP_SIZE, read_other, &reading);

  focus_stack = self->stacks[view->lane];
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    self->levels[lane] =
        self->stacks[lane] != NULL && focus_stack != NULL
            ? lw_stack_match_frame (self->stacks[lane], focus_stack, view->context.frame)
            : LW_NO_FRAME;
  self->levels[view->lane] = view->context.frame;

  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    if (share_scope (self, lane, view->lane))
      self->leaders[lane] = view->lane;
    else
      while (self->leaders[lane] < lane && !share_scope (self, lane, self->leaders[lane]))
        self->leaders[lane]++;
}

void
lw_lane_frames_clear (LwLaneFrames *self)
{
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    g_clear_pointer (&self->stacks[lane], g_ptr_array_unref);
}

/* A copy of @scope for a @lane that has a matching frame. */
LwScope
lw_lane_frames_get_scope (const LwLaneFrames *self, const LwScope *scope, guint lane)
{
  LwScope copy = *scope;

  copy.context =
      (LwContext){ lw_warp_get_lane_focus (&scope->view->warp, lane), self->levels[lane] };
  return copy;
}
