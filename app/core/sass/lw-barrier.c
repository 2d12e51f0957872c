#include "core/sass/lw-barrier.h"

#include "core/sass/lw-sass.h"

#define MAX_SKIPPED 64
/* One register can hold both operands of a barrier: the id, and above it the count. */
#define COUNT_SHIFT 16
#define ID_MASK 0xf
/* Of LOP3, for a | (b & c). */
#define MERGE_TABLE 0xf8

typedef struct
{
  const GArray *code;
  guint index;
  LwRegisterFunc read;
  gpointer data;
} Thread;

typedef enum
{
  NO,
  YES,
  PERHAPS,
} Answer;

static gboolean
writes (const GArray *code, guint index, int slot)
{
  LwSassOp op;

  lw_sass_parse (lw_flow_get_text (code, index), &op);
  for (guint i = 0; i < op.n_written; i++)
    if (op.written[i] == slot)
      return TRUE;
  return op.writes_anything;
}

/* An operand as the instruction at @index left it. */
static gboolean
read_operand (const Thread *self, guint index, const LwSassOperand *operand, guint32 *value)
{
  *value = operand->value;
  if (operand->kind != LW_OPERAND_REGISTER)
    return operand->kind == LW_OPERAND_NUMBER;

  for (guint i = index + 1; i < self->index; i++)
    if (lw_flow_get_kind (self->code, i) == LW_FLOW_PLAIN &&
        writes (self->code, i, (int) operand->value))
      return FALSE;
  return self->read ((int) operand->value, value, self->data);
}

static Answer
has_passed_guard (const Thread *self, guint index)
{
  LwSassOp op;
  guint32 value;

  lw_sass_parse (lw_flow_get_text (self->code, index), &op);
  if (!lw_sass_is_guarded (&op))
    return YES;
  if (!read_operand (self, index, &op.guard, &value))
    return PERHAPS;
  return (value != 0) != (op.guard.sign == '!') ? YES : NO;
}

static gboolean
dominates (const GArray *code, guint first, guint second)
{
  return *lw_flow_get_text (code, first) != '@' && !lw_flow_leads (code, 0, second, (int) first);
}

/* An "if" around a barrier can end between it and the thread. Its branch tells, if it is the only
 * way round. */
static Answer
has_come_by (const Thread *self, guint barrier)
{
  int detour = -1;

  if (!lw_flow_leads (self->code, 0, self->index, (int) barrier))
    return YES;

  for (guint i = 0; i < self->code->len; i++)
    {
      int target = lw_flow_get_target (self->code, i);

      if (lw_flow_is_lost (self->code, i))
        return PERHAPS;
      if (target <= (int) barrier || target > (int) self->index)
        continue;
      if (detour >= 0 || i > barrier || !lw_flow_leaves (self->code, i) ||
          lw_flow_leads (self->code, 0, barrier, (int) i))
        return PERHAPS;
      detour = (int) i;
    }

  switch (detour >= 0 ? has_passed_guard (self, (guint) detour) : PERHAPS)
    {
    case YES:
      return NO;
    case NO:
      return YES;
    default:
      return PERHAPS;
    }
}

static gboolean
is_barrier (const GArray *code, guint index)
{
  return lw_flow_get_kind (code, index) == LW_FLOW_BARRIER;
}

static gboolean
jumps (const GArray *code, guint index)
{
  LwFlowKind kind = lw_flow_get_kind (code, index);

  return kind != LW_FLOW_PLAIN && kind != LW_FLOW_CONVERGENCE && kind != LW_FLOW_BARRIER;
}

/* The barrier that only arithmetic separates from @index, or -1. */
static int
find_barrier_before (const GArray *code, guint index)
{
  for (int i = (int) index - 1; i >= 0 && !jumps (code, (guint) i); i--)
    {
      LwSassOp op;

      if (is_barrier (code, (guint) i))
        return i;
      lw_sass_parse (lw_flow_get_text (code, (guint) i), &op);
      if (lw_sass_touches_memory (&op) && !lw_sass_is_guarded (&op))
        break;
    }
  return -1;
}

static int
get_id (const LwSassOp *op)
{
  return op->n_operands > 0 && op->operands[0].kind == LW_OPERAND_NUMBER
             ? (int) op->operands[0].value
             : LW_BARRIER_UNKNOWN;
}

/* NULL if the barrier has no count. One that reduces ends with a predicate. */
static const LwSassOperand *
get_count (const LwSassOp *op)
{
  return op->n_operands > 1 && !op->operands[1].is_predicate ? &op->operands[1] : NULL;
}

/* With -G, the instruction after the barrier shifts the count back to where it was. */
static gboolean
unpacks_count (const Thread *self, guint index, const LwSassOperand *count)
{
  LwSassOp op;

  lw_sass_parse (index < self->index ? lw_flow_get_text (self->code, index) : "", &op);
  return lw_sass_is (&op, " SHF ") && lw_sass_has (&op, " R ") && op.n_operands > 2 &&
         op.operands[0].value == count->value && op.operands[2].value == COUNT_SHIFT;
}

/* The instruction before the barrier merges its number into the register that has its count. */
static int
read_id (const Thread *self, guint index)
{
  guint32 value;
  LwSassOp op;

  lw_sass_parse (index > 0 ? lw_flow_get_text (self->code, index - 1) : "", &op);
  return lw_sass_is (&op, " LOP3 ") && op.n_operands > 4 && op.operands[2].value == ID_MASK &&
                 op.operands[4].value == MERGE_TABLE &&
                 op.operands[3].value != op.operands[0].value &&
                 read_operand (self, index, &op.operands[3], &value)
             ? (int) (value & ID_MASK)
             : LW_BARRIER_UNKNOWN;
}

static void
read_operands (const Thread *self, LwBarrierState *state)
{
  guint index = (guint) state->barrier;
  const LwSassOperand *count;
  guint32 value;
  LwSassOp op;

  lw_sass_parse (lw_flow_get_text (self->code, index), &op);
  state->id = get_id (&op);
  count = get_count (&op);
  if (state->id == LW_BARRIER_UNKNOWN && count != NULL && count->value == op.operands[0].value)
    state->id = read_id (self, index);
  else if (state->id == LW_BARRIER_UNKNOWN && op.n_operands > 0 &&
           read_operand (self, index, &op.operands[0], &value))
    state->id = (int) (value & ID_MASK);

  if (count == NULL || count->kind == LW_OPERAND_NUMBER)
    state->n_threads = count != NULL ? (int) count->value : LW_BARRIER_WHOLE_BLOCK;
  else if (op.operands[0].kind != LW_OPERAND_REGISTER || op.operands[0].value != count->value)
    state->n_threads = LW_BARRIER_UNKNOWN;
  else if (unpacks_count (self, index + 1, count))
    state->n_threads = read_operand (self, index + 1, count, &value) ? (int) (value & G_MAXUINT16)
                                                                     : LW_BARRIER_UNKNOWN;
  else
    state->n_threads = read_operand (self, index, count, &value) ? (int) (value >> COUNT_SHIFT)
                                                                 : LW_BARRIER_UNKNOWN;
}

LwBarrierState
lw_barrier_read_state (const GArray *code, guint index, LwRegisterFunc read, gpointer data)
{
  const Thread self = { code, index, read, data };
  LwBarrierState state = { index, find_barrier_before (code, index) };
  Answer came;
  Answer ran;

  if (state.barrier < 0)
    return state;

  for (guint back = 1; back <= index && back < MAX_SKIPPED && !jumps (code, index - back); back++)
    if (is_barrier (code, index - back) && has_passed_guard (&self, index - back) == NO)
      state.skipped |= G_GUINT64_CONSTANT (1) << back;

  came = has_come_by (&self, (guint) state.barrier);
  ran = came != NO ? has_passed_guard (&self, (guint) state.barrier) : NO;
  state.is_sure = came == YES && ran == YES;
  if (ran == NO)
    state.barrier = -1;
  else
    read_operands (&self, &state);
  return state;
}

static gboolean
may_be_same (int id, int other)
{
  return id == other || id == LW_BARRIER_UNKNOWN || other == LW_BARRIER_UNKNOWN;
}

/* The two arms of an "if" can each have an instruction for the one barrier. */
static gboolean
are_alternatives (const GArray *code, guint first, guint second)
{
  return first == second || (!dominates (code, first, second) && !dominates (code, second, first));
}

/* Whether a thread that runs @index is counted by the barrier that @waiter is behind. */
static gboolean
arrives (const GArray *code, guint index, const LwBarrierState *waiter)
{
  LwSassOp op;

  if ((int) index == waiter->barrier)
    return TRUE;
  if (lw_flow_get_kind (code, index) == LW_FLOW_PLAIN)
    return FALSE;

  lw_sass_parse (lw_flow_get_text (code, index), &op);
  return lw_sass_is (&op, " BAR ") && may_be_same (get_id (&op), waiter->id) &&
         (waiter->n_threads != LW_BARRIER_WHOLE_BLOCK || !is_barrier (code, index) ||
          are_alternatives (code, index, (guint) waiter->barrier));
}

static gboolean
has_skipped (const GArray *code, const LwBarrierState *state, guint index)
{
  return state->index - index < MAX_SKIPPED && (state->skipped >> (state->index - index) & 1) &&
         !lw_flow_leads (code, index, index, -1);
}

/* Nobody gets past a barrier of the whole block while one warp is still at the one before. */
static gboolean
ends_way (const GArray *code, guint index, gpointer goal)
{
  LwSassOp op;

  if (index == GPOINTER_TO_UINT (goal) || lw_flow_is_lost (code, index))
    return TRUE;
  if (!is_barrier (code, index))
    return FALSE;
  lw_sass_parse (lw_flow_get_text (code, index), &op);
  return !lw_sass_is_guarded (&op) && get_count (&op) == NULL;
}

static gboolean
may_go_ahead (const GArray *code, guint from, guint to)
{
  g_autoptr (GArray) frontier = lw_flow_find_frontier (code, from, ends_way, GUINT_TO_POINTER (to));

  for (guint i = 0; i < frontier->len; i++)
    if (g_array_index (frontier, guint, i) == to ||
        lw_flow_is_lost (code, g_array_index (frontier, guint, i)))
      return TRUE;
  return FALSE;
}

LwArrival
lw_barrier_get_arrival (const GArray *code,
                        const LwBarrierState *waiter,
                        const LwBarrierState *other)
{
  guint barrier = (guint) waiter->barrier;
  guint place = other->barrier >= 0 && other->is_sure ? (guint) other->barrier : other->index;
  gboolean may_have_arrived = place == barrier;

  if (other->barrier >= 0 && may_be_same (other->id, waiter->id) &&
      are_alternatives (code, barrier, (guint) other->barrier))
    return other->is_sure || other->index == waiter->index ? LW_ARRIVAL_PRESENT
                                                           : LW_ARRIVAL_UNKNOWN;

  for (guint i = 0; i < code->len && !may_have_arrived; i++)
    may_have_arrived =
        arrives (code, i, waiter) && !has_skipped (code, other, i) && may_go_ahead (code, i, place);

  if (!may_have_arrived)
    return LW_ARRIVAL_NOT_YET;
  return place != barrier && dominates (code, barrier, place) &&
                 !lw_flow_leads (code, place, barrier, -1)
             ? LW_ARRIVAL_PASSED
             : LW_ARRIVAL_UNKNOWN;
}
