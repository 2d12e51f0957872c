#include "core/sass/lw-sass-trace.h"

#include "core/sass/lw-sass-paths.h"

/* For one thread, and for all. */
#define MAX_STEPS 100000
#define MAX_TOTAL_STEPS 2000000

typedef struct
{
  guint index;
  LwSlotSet written;
  gboolean may_leave;
} Meeting;

typedef struct
{
  LwEmulatorStep base;
  int target;
  Meeting *meeting; /* of a branch, once it was not known whether a thread takes it */
} Step;

struct _LwTrace
{
  const GArray *code;
  guint goal;
  LwPaths *paths;
  guint8 *leads_to_goal;
  Step **steps; /* NULL until a thread gets there */
  guint n_steps;
};

LwTrace *
lw_trace_new (const GArray *code, guint goal)
{
  LwTrace *self = g_new (LwTrace, 1);

  *self = (LwTrace){ code, goal, lw_paths_new (code), .steps = g_new0 (Step *, code->len) };
  self->leads_to_goal = lw_paths_find_leading (self->paths, goal);
  return self;
}

void
lw_trace_free (LwTrace *self)
{
  for (guint i = 0; i < self->code->len; i++)
    if (self->steps[i] != NULL)
      {
        g_free (self->steps[i]->meeting);
        g_free (self->steps[i]);
      }
  g_free (self->steps);
  g_free (self->leads_to_goal);
  lw_paths_free (self->paths);
  g_free (self);
}

static Step *
get_step (LwTrace *self, guint index)
{
  if (self->steps[index] == NULL)
    {
      self->steps[index] = g_new0 (Step, 1);
      self->steps[index]->target = lw_flow_get_target (self->code, index);
      lw_emulator_step_init (&self->steps[index]->base, self->code, index);
    }
  return self->steps[index];
}

static const Meeting *
get_meeting (LwTrace *self, guint branch)
{
  Step *step = get_step (self, branch);

  if (step->meeting == NULL)
    {
      step->meeting = g_new0 (Meeting, 1);
      step->meeting->index = lw_paths_find_meeting (
          self->paths, branch, self->goal, &step->meeting->written, &step->meeting->may_leave);
    }
  return step->meeting;
}

/* Returns the next instruction: one past the last if the thread ends, and -1 if it is not known. */
static int
take_step (LwTrace *self, const LwEmulator *emulator, guint index)
{
  const Step *step = get_step (self, index);
  LwFlowKind kind = lw_flow_get_kind (self->code, index);
  LwTruth leaves = LW_TRUTH_NO;
  const Meeting *meeting;

  if (kind == LW_FLOW_BRANCH || kind == LW_FLOW_EXIT || lw_flow_leaves (self->code, index))
    leaves = lw_emulator_test_branch (emulator, &step->base, lw_flow_leaves (self->code, index));
  lw_emulator_execute (emulator, &step->base);
  if (step->base.ends_turns)
    {
      LwSlotSet written = { 0 };

      lw_slot_set_add_turns (&written, self->code, index);
      lw_register_snapshot_forget (emulator->registers, &written);
    }

  if (leaves != LW_TRUTH_UNKNOWN)
    return leaves == LW_TRUTH_NO  ? (int) index + 1
           : kind == LW_FLOW_EXIT ? (int) self->code->len
                                  : step->target;

  meeting = get_meeting (self, index);
  lw_register_snapshot_forget (emulator->registers, &meeting->written);
  return meeting->may_leave ? -1 : (int) meeting->index;
}

gboolean
lw_trace_run (LwTrace *self, const LwRegisterSnapshot *thread, LwTraceFunc func, gpointer data)
{
  LwRegisterSnapshot registers = { 0 };
  LwEmulator emulator = { &registers, thread, .ignores_other_lanes = TRUE };
  guint n_turns = 0;
  int index = 0;

  for (guint end = MIN (self->n_steps + MAX_STEPS, MAX_TOTAL_STEPS);
       index >= 0 && self->n_steps < end; self->n_steps++)
    {
      LwTruth runs = LW_TRUTH_NO;
      int next;

      if ((guint) index == self->code->len || !self->leads_to_goal[index])
        return TRUE;
      if ((guint) index == self->goal)
        runs = lw_emulator_test (&emulator, &get_step (self, self->goal)->base.op.guard);
      if (runs == LW_TRUTH_UNKNOWN || (runs == LW_TRUTH_YES && !func (&registers, n_turns, data)))
        return FALSE;
      next = take_step (self, &emulator, (guint) index);
      n_turns += next <= index;
      index = next;
    }
  return FALSE;
}
