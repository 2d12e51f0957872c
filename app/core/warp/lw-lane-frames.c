#include "core/warp/lw-lane-frames.h"

#include <glib/gi18n.h>

#include "core/gdb/lw-gdb-stack.h"

typedef struct
{
  LwFrameMatcher *matcher;
  const LwWarp *warp;
  LwLaneFrame *frames;
  gboolean firsts; /* whether it is the turn of the first lane at each PC, or of the others */
} Matching;

char *
lw_lanes_to_string (guint32 lanes)
{
  GString *text = g_string_new (NULL);

  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    if (lanes >> lane & 1)
      {
        guint first = lane;

        while (lane + 1 < LW_WARP_SIZE && lanes >> (lane + 1) & 1)
          lane++;
        g_string_append_printf (text, "%s%u", text->len > 0 ? ", " : "", first);
        if (lane > first)
          g_string_append_printf (text, "–%u", lane);
      }
  return g_string_free (text, FALSE);
}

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

LwLaneLook
lw_view_get_lane_look (const LwView *view, guint lane)
{
  const LwLane *own = &view->warp.lanes[lane];

  if (!own->exists)
    return LW_LANE_LOOK_ABSENT;
  if (own->wait.kind == LW_WAIT_RECONVERGENCE)
    return LW_LANE_LOOK_RECONVERGING;
  if (own->wait.kind == LW_WAIT_BARRIER)
    return LW_LANE_LOOK_BARRIER;
  return lw_view_get_lane_role (view, lane) == LW_LANE_ROLE_DIVERGED ? LW_LANE_LOOK_DIVERGED
                                                                     : LW_LANE_LOOK_ACTIVE;
}

guint32
lw_view_get_faulting_lanes (const LwView *view, LwFaults *faults)
{
  const LwWarpFault *fault =
      lw_faults_find (faults, view->warp.kernel, view->warp.block, view->warp.index);

  return fault != NULL && !view->is_recorded ? fault->faulting_lanes : 0;
}

const char *
lw_describe_exit (LwInferior *inferior)
{
  return lw_inferior_is_live (inferior) ? _ ("exited") : _ ("exited, or not in the dump");
}

const char *
lw_view_get_absence (const LwView *view, LwInferior *inferior, guint lane)
{
  if (view->warp.lanes[lane].exists)
    return NULL;
  if (!lw_warp_lane_was_launched (&view->warp, lane))
    return _ ("never launched");

  return lw_describe_exit (inferior);
}

char *
lw_view_explain_lane (const LwView *view, LwInferior *inferior, guint lane)
{
  LwLaneRole role = lw_view_get_lane_role (view, lane);
  const char *state = lw_view_get_absence (view, inferior, lane);
  g_autofree char *thread = lw_dim3_to_string (lw_warp_get_lane_focus (&view->warp, lane).thread);
  g_autofree char *wait = lw_wait_describe (&view->warp.lanes[lane].wait);
  g_autofree char *text = NULL;
  gboolean is_faulting =
      (lw_view_get_faulting_lanes (view, lw_inferior_get_faults (inferior)) >> lane & 1) != 0;

  if (role == LW_LANE_ROLE_FOCUS)
    state = _ ("has the focus");
  else if (role == LW_LANE_ROLE_SAME)
    state = _ ("at the same instruction as the focus lane");
  else if (role == LW_LANE_ROLE_DIVERGED)
    state = _ ("diverged, at a different instruction from the focus lane");

  text = role == LW_LANE_ROLE_UNLAUNCHED
             ? g_strdup_printf (_ ("Lane %u: %s"), lane, state)
             : g_strdup_printf (_ ("Lane %u, thread %s: %s"), lane, thread, state);
  return g_strjoin ("\n", text, is_faulting ? _ ("This lane caused the exception.") : wait, NULL);
}

gboolean
lw_view_has_same_lanes (const LwView *view, const LwView *other)
{
  gboolean is_converged = view->context.frame == 0;

  if (other == NULL || view->kernel == NULL ||
      !lw_warp_contains (&view->warp, &other->context.focus) ||
      view->context.frame != other->context.frame || view->top_frame->pc != other->top_frame->pc)
    return FALSE;

  /* In a device function, which frames match depends on how the focus lane came there. */
  for (guint lane = 0; lane < LW_WARP_SIZE; lane++)
    is_converged &= lw_view_get_lane_role (view, lane) != LW_LANE_ROLE_DIVERGED;
  return view->lane == other->lane || is_converged ||
         g_strcmp0 (view->top_frame->function, view->kernel->name) == 0;
}

GPtrArray *
lw_stack_read (LwJob *job, const LwFocus *focus)
{
  g_autoptr (GPtrArray) stack = lw_gdb_list_frames (job, focus, 0, LW_MAX_GPU_DEPTH + 1, NULL);

  return stack != NULL && stack->len > 0 && stack->len <= LW_MAX_GPU_DEPTH
             ? g_steal_pointer (&stack)
             : NULL;
}

static gboolean
is_same_function (const LwFrame *a, const LwFrame *b)
{
  return g_strcmp0 (a->function, b->function) == 0 && (a->function != NULL || a->pc == b->pc);
}

static int
find_only_call (const GPtrArray *stack, const LwFrame *wanted)
{
  int level = LW_NO_FRAME;

  for (guint i = 0; i < stack->len; i++)
    if (is_same_function (g_ptr_array_index (stack, i), wanted))
      {
        if (level != LW_NO_FRAME)
          return LW_NO_FRAME;
        level = (int) i;
      }
  return level;
}

int
lw_stack_match_frame (const GPtrArray *stack, const GPtrArray *focus_stack, int level)
{
  guint shared = 0;
  const LwFrame *wanted;

  if (level >= (int) focus_stack->len)
    return LW_NO_FRAME;

  while (shared < MIN (stack->len, focus_stack->len - (guint) level) &&
         is_same_function (g_ptr_array_index (stack, stack->len - 1 - shared),
                           g_ptr_array_index (focus_stack, focus_stack->len - 1 - shared)))
    shared++;
  if (shared == focus_stack->len - (guint) level)
    return (int) (stack->len - shared);

  wanted = g_ptr_array_index (focus_stack, level);
  return find_only_call (focus_stack, wanted) == level ? find_only_call (stack, wanted)
                                                       : LW_NO_FRAME;
}

/* A caller's PC is just past the call, and its scope that of the call. */
static guint64
get_place (const LwFrame *frame)
{
  return frame->level > 0 ? frame->pc - 1 : frame->pc;
}

/* In the kernel itself, one PC means one stack. In a function, it may have many callers. */
static GPtrArray *
read_stack (LwFrameMatcher *self, const LwFocus *focus, guint64 pc)
{
  GPtrArray *stack = g_hash_table_lookup (self->kernel_stacks, &pc);

  if (stack != NULL)
    return g_ptr_array_ref (stack);

  stack = lw_stack_read (self->job, focus);
  if (stack != NULL && stack->len == 1)
    g_hash_table_insert (self->kernel_stacks, g_memdup2 (&pc, sizeof pc), g_ptr_array_ref (stack));
  return stack;
}

static LwLaneFrame
match_thread (LwFrameMatcher *self, const LwFocus *focus, guint64 pc)
{
  const LwView *view = self->view;
  g_autoptr (GPtrArray) stack = NULL;
  int level;

  /* Lanes at one instruction are in one function, however each of them got there. */
  if (lw_focus_equal (focus, &view->context.focus) ||
      (view->context.frame == 0 && pc == view->warp.lanes[view->lane].pc))
    return (LwLaneFrame){ view->context.frame, self->focus_place };

  stack = self->focus_stack != NULL ? read_stack (self, focus, pc) : NULL;
  if (stack == NULL)
    return (LwLaneFrame){ LW_UNKNOWN_STACK, 0 };

  level = lw_stack_match_frame (stack, self->focus_stack, view->context.frame);
  return (LwLaneFrame){ level, level >= 0 ? get_place (g_ptr_array_index (stack, level)) : 0 };
}

static void
match_lane (LwJob *job, guint lane, gpointer data)
{
  Matching *matching = data;
  const LwWarp *warp = matching->warp;
  LwFocus focus = lw_warp_get_lane_focus (warp, lane);

  if (!warp->lanes[lane].exists)
    matching->frames[lane] = (LwLaneFrame){ LW_NO_FRAME, 0 };
  else if ((lw_warp_find_first_at_pc (warp, lane) == lane) == matching->firsts)
    matching->frames[lane] = match_thread (matching->matcher, &focus, warp->lanes[lane].pc);
}

/* The first lane at each PC goes ahead, as its stack may answer for the others. */
void
lw_frame_matcher_match (LwFrameMatcher *self, const LwWarp *warp, LwLaneFrame frames[LW_WARP_SIZE])
{
  lw_job_for_each (self->job, LW_WARP_SIZE, match_lane, &(Matching){ self, warp, frames, TRUE });
  lw_job_for_each (self->job, LW_WARP_SIZE, match_lane, &(Matching){ self, warp, frames, FALSE });
}

void
lw_frame_matcher_init (LwFrameMatcher *self, LwJob *job, const LwView *view)
{
  *self = (LwFrameMatcher){
    .job = job,
    .view = view,
    .focus_place = get_place (view->frame),
    .kernel_stacks = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free,
                                            (GDestroyNotify) g_ptr_array_unref),
  };
  self->focus_stack = read_stack (self, &view->context.focus, view->warp.lanes[view->lane].pc);
}

void
lw_frame_matcher_clear (LwFrameMatcher *self)
{
  g_clear_pointer (&self->focus_stack, g_ptr_array_unref);
  g_clear_pointer (&self->kernel_stacks, g_hash_table_unref);
}
