#include "core/diagnosis/lw-replay.h"

#include <string.h>

/* How far before the access, and before a call, the replay starts. */
#define MAX_LEAD 1024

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
  gboolean is_entry; /* a thread can get here from behind, or from code that is not replayed */
} Step;

struct _LwReplay
{
  GArray *steps; /* of Step; the last is the stop, which has not run */
  guint access_step;
  LwSassAccess access;
  int last_write[LW_N_SLOTS]; /* the step; -1 if none */
};

/* One thread on its way. */
typedef struct
{
  const LwReplay *replay;
  const LwRegisters *at_stop;
  GHashTable *constants;
  int position;
  State *state;    /* NULL where no path leads */
  State **joining; /* for each step, the paths that branch to it */
  State *results;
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

/* The thread stands at @stop of @code, and the access is at or before that. @caller may be NULL,
 * or the function whose instruction @call has called this one. */
LwReplay *
lw_replay_new (const GArray *code, guint access, guint stop, const GArray *caller, guint call)
{
  LwReplay *self = g_new0 (LwReplay, 1);
  guint first = access - MIN (access, MAX_LEAD);

  self->steps = g_array_new (FALSE, TRUE, sizeof (Step));
  if (caller != NULL && first == 0)
    {
      add_steps (self, caller, call - MIN (call, MAX_LEAD), call);
      lw_sass_parse ("NOP", &g_array_index (self->steps, Step, self->steps->len - 1).op);
    }
  self->access_step = self->steps->len + access - first;
  add_steps (self, code, first, stop);
  lw_sass_parse_access (lw_flow_get_text (code, access), &self->access);

  memset (self->last_write, -1, sizeof self->last_write);
  for (guint i = 0; i + 1 < self->steps->len; i++)
    {
      const LwSassOp *op = &g_array_index (self->steps, Step, i).op;

      for (guint j = 0; j < (op->writes_anything ? LW_SLOT_THREAD : op->n_written); j++)
        self->last_write[op->writes_anything ? (int) j : op->written[j]] = (int) i;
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

/* With the word behind each, where that may be the other half of a pair. */
static GArray *
list_operands (const LwReplay *self, LwOperandKind kind, guint stride, guint32 limit)
{
  GArray *list = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint i = 0; i < self->steps->len; i++)
    {
      const LwSassOp *op = &g_array_index (self->steps, Step, i).op;
      guint n_words = lw_sass_has (op, " 64 WIDE HI ") ? 2 : 1;

      for (guint j = 0; j <= op->n_operands; j++)
        {
          const LwSassOperand *operand = j < op->n_operands ? &op->operands[j] : &op->guard;

          for (guint word = 0;
               operand->kind == kind && word < (operand->is_predicate ? 1 : n_words); word++)
            if (operand->value + word * stride < limit)
              add_once (list, operand->value + word * stride);
        }
    }
  return list;
}

/* The registers worth reading at the stop, as guint32. Those of the access itself often do. */
GArray *
lw_replay_list_slots (const LwReplay *self, gboolean all)
{
  const LwSassOperand *guard = &g_array_index (self->steps, Step, self->access_step).op.guard;
  GArray *slots = list_operands (self, LW_OPERAND_REGISTER, 1, all ? LW_SLOT_THREAD : 0);

  if (guard->kind == LW_OPERAND_REGISTER)
    add_once (slots, guard->value);
  for (guint i = 0; i < LW_N_PARTS; i++)
    if (self->access.slots[i] != LW_SLOT_NONE)
      add_once (slots, (guint32) self->access.slots[i]);
  return slots;
}

/* LW_SASS_CONSTANT()s, as guint32. */
GArray *
lw_replay_list_constants (const LwReplay *self)
{
  return list_operands (self, LW_OPERAND_CONSTANT, sizeof (guint32), G_MAXUINT32);
}

static gboolean
read_operand (const LwSassOperand *operand, guint word, guint32 *value, gpointer data)
{
  const Run *run = data;
  guint32 slot = operand->value + word;
  gpointer constant;

  if (operand->kind == LW_OPERAND_CONSTANT && run->constants != NULL &&
      g_hash_table_lookup_extended (run->constants,
                                    GUINT_TO_POINTER (operand->value + word * sizeof (guint32)),
                                    NULL, &constant))
    {
      *value = GPOINTER_TO_UINT (constant);
      return TRUE;
    }
  if (operand->kind != LW_OPERAND_REGISTER || slot >= LW_N_SLOTS)
    return FALSE;

  if (run->replay->last_write[slot] < run->position && run->at_stop->known[slot])
    {
      *value = run->at_stop->values[slot];
      return TRUE;
    }
  *value = run->state->values[slot];
  return run->state->known[slot];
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

  if (state == NULL || !state->known[SLOT_RAN] || !agrees_with_stop (run))
    return LW_REPLAY_LOST_PATH;
  if (!state->values[SLOT_RAN])
    return LW_REPLAY_SKIPPED;

  known = state->known + SLOT_PARTS;
  *address = lw_sass_access_get_address (&run->replay->access, state->values + SLOT_PARTS);
  if (!known[LW_PART_LOW] || !known[LW_PART_UNIFORM_LOW])
    return LW_REPLAY_LOST_ADDRESS;
  return known[LW_PART_HIGH] && known[LW_PART_UNIFORM_HIGH] ? LW_REPLAY_WHOLE : LW_REPLAY_LOW_HALF;
}

/* In a loop, this is the latest turn. @constants maps LW_SASS_CONSTANT()s to words; it may be NULL.
 */
LwReplayResult
lw_replay_run (const LwReplay *self,
               const LwRegisters *at_stop,
               GHashTable *constants,
               guint64 *address)
{
  g_autofree State **joining = g_new0 (State *, self->steps->len);
  g_autofree State *results = g_new0 (State, 1);
  Run run = { self, at_stop, constants, .joining = joining, .results = results };
  LwReplayResult result;

  for (guint i = 0; i < self->steps->len; i++)
    {
      const Step *step = &g_array_index (self->steps, Step, i);

      run.position = (int) i;
      merge (&run.state, joining[i]);
      if (step->is_entry)
        {
          State *stranger = g_new0 (State, 1);

          stranger->known[SLOT_RAN] = i <= self->access_step;
          merge (&run.state, stranger);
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
