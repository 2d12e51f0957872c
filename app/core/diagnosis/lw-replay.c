#include "core/diagnosis/lw-replay.h"

#include <string.h>

/* What a path has found out about the access is kept, and merged, like its registers. */
enum
{
  SLOT_RAN = LW_N_SLOTS,
  SLOT_PARTS,
  N_CELLS = SLOT_PARTS + LW_N_PARTS,
};

typedef struct
{
  guint32 values[N_CELLS];
  guint8 known[N_CELLS];
} State;

typedef struct
{
  LwSassOp op;
  int target;        /* of a branch forward that stays before the stop; else -1 */
  gboolean leaves;   /* as lw_flow_leaves() */
  gboolean escapes;  /* a thread may not come back from where this takes it */
  gboolean is_entry; /* a thread can get here from behind, or from code that is not replayed */
} Step;

struct _LwReplay
{
  GArray *steps; /* of Step; the last is the stop, which has not run */
  guint access_step;
  LwSassAccess access;
  gboolean is_forecast;
  int last_write[LW_N_SLOTS];  /* the step; -1 if none */
  int prior_write[LW_N_SLOTS]; /* the one before that */
  int last_join;               /* from this step on, there is only one path to the stop */
};

/* One thread on its way. */
typedef struct
{
  const LwReplay *replay;
  const LwRegisterSnapshot *at_stop;
  int position;
  State *state;    /* NULL where no path leads */
  State **joining; /* for each step, the paths that branch to it */
  State *results;
  State *rewound;      /* what registers held before their last write */
  gboolean may_escape; /* in a forecast, some path goes past the access */
} Run;

/* Adds the instructions from @first to @last of a function. */
static void
add_steps (LwReplay *self, const GArray *code, guint first, guint last)
{
  guint base = self->steps->len;
  gboolean has_jumps = FALSE;
  Step *steps;

  g_array_set_size (self->steps, base + last - first + 1);
  steps = &g_array_index (self->steps, Step, base);
  for (guint i = first; i <= last; i++)
    {
      lw_sass_parse (lw_flow_get_text (code, i), &steps[i - first].op);
      steps[i - first].target = -1;
      steps[i - first].leaves = lw_flow_leaves (code, i) && !lw_flow_is_lost (code, i);
    }

  for (guint i = 0; i < code->len; i++)
    {
      int target = lw_flow_get_target (code, i);

      has_jumps |= lw_flow_is_lost (code, i);
      if (target < (int) first || target > (int) last)
        continue;
      if (lw_flow_get_kind (code, i) != LW_FLOW_CALL && i >= first && (int) i < target)
        steps[i - first].target = target - (int) first + (int) base;
      else
        steps[target - (int) first].is_entry = TRUE;
    }

  steps[0].is_entry |= base == 0 || first > 0;
  for (guint i = first; has_jumps && i <= last; i++)
    steps[i - first].is_entry = TRUE;
}

static void
find_writes (LwReplay *self)
{
  memset (self->last_write, -1, sizeof self->last_write);
  for (int i = 0; i < (int) self->steps->len; i++)
    {
      const Step *step = &g_array_index (self->steps, Step, i);
      guint count = step->op.writes_anything ? LW_SLOT_THREAD : step->op.n_written;

      self->last_join = MAX (self->last_join, MAX (step->target, step->is_entry ? i : 0));
      for (guint j = 0; i + 1 < (int) self->steps->len && j < count; j++)
        {
          int slot = step->op.writes_anything ? (int) j : step->op.written[j];

          self->prior_write[slot] = self->last_write[slot];
          self->last_write[slot] = i;
        }
    }
}

LwReplay *
lw_replay_new (
    const GArray *code, guint access, guint stop, guint lead, const GArray *caller, guint call)
{
  LwReplay *self = g_new0 (LwReplay, 1);
  guint first = access - MIN (access, lead);

  self->steps = g_array_new (FALSE, TRUE, sizeof (Step));
  if (caller != NULL && first == 0)
    {
      add_steps (self, caller, call - MIN (call, lead), call);
      lw_sass_parse ("NOP", &g_array_index (self->steps, Step, self->steps->len - 1).op);
    }
  self->access_step = self->steps->len + access - first;
  add_steps (self, code, first, stop);
  lw_sass_parse_access (lw_flow_get_text (code, access), &self->access);
  find_writes (self);
  return self;
}

LwReplay *
lw_replay_new_forecast (const GArray *code, guint access)
{
  LwReplay *self = lw_replay_new (code, access, access, access, NULL, 0);

  self->is_forecast = TRUE;
  for (guint i = 0; i < access; i++)
    {
      LwFlowKind kind = lw_flow_get_kind (code, i);

      g_array_index (self->steps, Step, i).escapes =
          kind == LW_FLOW_EXIT || kind == LW_FLOW_RETURN || kind == LW_FLOW_CALL ||
          lw_flow_is_lost (code, i) || lw_flow_get_target (code, i) > (int) access;
    }
  return self;
}

void
lw_replay_free (LwReplay *self)
{
  g_array_unref (self->steps);
  g_free (self);
}

static void
add_once (GArray *list, guint32 value)
{
  for (guint i = 0; i < list->len; i++)
    if (g_array_index (list, guint32, i) == value)
      return;
  g_array_append_val (list, value);
}

/* With the register behind each, where that may be the other half of a pair. */
static void
add_operands (GArray *slots, const LwSassOp *op)
{
  guint n_words = lw_sass_has (op, " 64 WIDE HI ") ? 2 : 1;

  for (guint i = 0; i <= op->n_operands; i++)
    {
      const LwSassOperand *operand = i < op->n_operands ? &op->operands[i] : &op->guard;

      for (guint word = 0;
           operand->kind == LW_OPERAND_REGISTER && word < (operand->is_predicate ? 1 : n_words);
           word++)
        if (operand->value + word < LW_SLOT_THREAD)
          add_once (slots, operand->value + word);
    }
}

GArray *
lw_replay_list_slots (const LwReplay *self, gboolean all)
{
  const LwSassOperand *guard = &g_array_index (self->steps, Step, self->access_step).op.guard;
  GArray *slots = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint i = 0; all && i < self->steps->len; i++)
    add_operands (slots, &g_array_index (self->steps, Step, i).op);
  if (guard->kind == LW_OPERAND_REGISTER)
    add_once (slots, guard->value);
  for (guint i = 0; i < LW_N_PARTS; i++)
    if (self->access.slots[i] != LW_SLOT_NONE)
      add_once (slots, (guint32) self->access.slots[i]);
  return slots;
}

static gboolean
read_slot (const Run *run, guint32 slot, guint32 *value)
{
  if (slot >= LW_N_SLOTS)
    return FALSE;

  if (run->replay->last_write[slot] < run->position && run->at_stop->known[slot])
    {
      *value = run->at_stop->values[slot];
      return TRUE;
    }
  if (run->rewound->known[slot] && run->replay->prior_write[slot] < run->position &&
      run->position <= run->replay->last_write[slot])
    {
      *value = run->rewound->values[slot];
      return TRUE;
    }
  *value = run->state->values[slot];
  return run->state->known[slot];
}

static gboolean
read_constant (const Run *run, const LwSassOperand *operand, guint word, guint32 *value)
{
  guint32 index = 0;
  guint64 offset;

  if (run->at_stop->read_constant == NULL ||
      (operand->is_indexed && !read_slot (run, operand->index, &index)))
    return FALSE;

  offset = (guint64) (operand->value & 0xffffff) + index + word * sizeof (guint32);
  return offset < LW_SASS_BANK_SIZE && offset % sizeof (guint32) == 0 &&
         run->at_stop->read_constant (LW_SASS_CONSTANT (operand->value >> 24, offset), value,
                                      run->at_stop->data);
}

static gboolean
read_operand (const LwSassOperand *operand, guint word, guint32 *value, gpointer run)
{
  if (operand->kind == LW_OPERAND_CONSTANT)
    return read_constant (run, operand, word, value);
  return operand->kind == LW_OPERAND_REGISTER && read_slot (run, operand->value + word, value);
}

static void
write_result (int slot, guint32 value, gpointer data)
{
  State *results = ((Run *) data)->results;

  results->values[slot] = value;
  results->known[slot] = TRUE;
}

static gboolean
read_guard (Run *run, const LwSassOp *op, guint32 *runs)
{
  *runs = op->guard.value;
  if (op->guard.kind != LW_OPERAND_NUMBER && !read_operand (&op->guard, 0, runs, run))
    return FALSE;
  *runs = (*runs != 0) != (op->guard.sign == '!');
  return TRUE;
}

/* Takes @other, which may be NULL. */
static void
merge (State **state, State *other)
{
  if (*state == NULL)
    *state = other;
  else if (other != NULL)
    {
      for (guint i = 0; i < N_CELLS; i++)
        (*state)->known[i] &= other->known[i] && other->values[i] == (*state)->values[i];
      g_free (other);
    }
}

/* A loop has often counted on, or moved its pointer, by the time the warp stops. What such a step
 * adds is its result for a register that holds 0. */
static void
rewind_increments (Run *run)
{
  const LwReplay *replay = run->replay;
  g_autofree State *blank = g_new0 (State, 1);

  run->state = blank;
  for (int i = (int) replay->steps->len - 2; i >= replay->last_join; i--)
    {
      const LwSassOp *op = &g_array_index (replay->steps, Step, i).op;
      guint32 slot = op->operands[0].value;

      if (!lw_sass_is_increment (op) || replay->last_write[slot] != i || !run->at_stop->known[slot])
        continue;

      run->position = i;
      run->results->known[slot] = FALSE;
      blank->known[slot] = TRUE;
      lw_sass_compute (op, read_operand, write_result, run);
      blank->known[slot] = FALSE;
      run->rewound->known[slot] = run->results->known[slot];
      run->rewound->values[slot] = run->at_stop->values[slot] - run->results->values[slot];
    }
  run->state = NULL;
}

static void
note_access (Run *run, const LwSassOp *op)
{
  State *state = run->state;

  state->known[SLOT_RAN] = (guint8) read_guard (run, op, &state->values[SLOT_RAN]);
  for (guint i = 0; i < LW_N_PARTS; i++)
    {
      int slot = run->replay->access.slots[i];
      LwSassOperand part = { .kind = LW_OPERAND_REGISTER, .value = (guint32) slot };

      state->known[SLOT_PARTS + i] =
          slot == LW_SLOT_NONE || read_operand (&part, 0, &state->values[SLOT_PARTS + i], run);
    }
}

static void
compute (Run *run, const LwSassOp *op, gboolean is_certain)
{
  if (op->writes_anything)
    memset (run->state->known, FALSE, LW_N_SLOTS);

  for (guint i = 0; i < op->n_written; i++)
    run->results->known[op->written[i]] = FALSE;
  if (is_certain && !op->writes_anything)
    lw_sass_compute (op, read_operand, write_result, run);
  for (guint i = 0; i < op->n_written; i++)
    {
      run->state->values[op->written[i]] = run->results->values[op->written[i]];
      run->state->known[op->written[i]] = run->results->known[op->written[i]];
    }
}

/* A path that leaves the replayed code is not the one that led to the stop, and is dropped. */
static void
take_step (Run *run, const Step *step)
{
  guint32 runs;
  gboolean is_certain = read_guard (run, &step->op, &runs);

  if (is_certain && !runs)
    return;

  compute (run, &step->op, is_certain);
  run->may_escape |= step->escapes;
  if (step->target >= 0)
    merge (&run->joining[step->target], g_memdup2 (run->state, sizeof (State)));
  if (is_certain && step->leaves)
    g_clear_pointer (&run->state, g_free);
}

/* The replay has to arrive at the registers that the thread really has. */
static gboolean
agrees_with_stop (const Run *run)
{
  for (guint slot = 0; slot < LW_SLOT_THREAD; slot++)
    if (run->state->known[slot] && run->at_stop->known[slot] &&
        run->state->values[slot] != run->at_stop->values[slot])
      return FALSE;
  return TRUE;
}

static LwReplayResult
conclude (const Run *run, guint64 *address)
{
  const State *state = run->state;
  const guint8 *known;

  if (state == NULL)
    return run->replay->is_forecast ? LW_REPLAY_SKIPPED : LW_REPLAY_LOST_PATH;
  if (!state->known[SLOT_RAN] || !agrees_with_stop (run))
    return LW_REPLAY_LOST_PATH;
  if (!state->values[SLOT_RAN])
    return LW_REPLAY_SKIPPED;
  if (run->may_escape)
    return LW_REPLAY_LOST_PATH;

  known = state->known + SLOT_PARTS;
  *address = lw_sass_access_get_address (&run->replay->access, state->values + SLOT_PARTS);
  if (!known[LW_PART_LOW] || !known[LW_PART_UNIFORM_LOW])
    return LW_REPLAY_LOST_ADDRESS;
  return known[LW_PART_HIGH] && known[LW_PART_UNIFORM_HIGH] ? LW_REPLAY_WHOLE : LW_REPLAY_LOW_HALF;
}

LwReplayResult
lw_replay_run (const LwReplay *self, const LwRegisterSnapshot *at_stop, guint64 *address)
{
  g_autofree State **joining = g_new0 (State *, self->steps->len);
  g_autofree State *results = g_new0 (State, 1);
  g_autofree State *rewound = g_new0 (State, 1);
  Run run = { self, at_stop, .joining = joining, .results = results, .rewound = rewound };
  LwReplayResult result;

  rewind_increments (&run);
  for (guint i = 0; i < self->steps->len; i++)
    {
      const Step *step = &g_array_index (self->steps, Step, i);

      run.position = (int) i;
      merge (&run.state, joining[i]);
      if (step->is_entry)
        {
          State *unknown = g_new0 (State, 1);

          unknown->known[SLOT_RAN] = i <= self->access_step;
          merge (&run.state, unknown);
        }

      if (run.state != NULL && i == self->access_step)
        note_access (&run, &step->op);
      if (run.state != NULL && i + 1 < self->steps->len)
        take_step (&run, step);
    }

  result = conclude (&run, address);
  g_free (run.state);
  return result;
}
