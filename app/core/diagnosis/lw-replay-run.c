/* Takes one thread through a replay: backwards from its registers at the stop, and then forwards.
 */

#include <string.h>

#include "core/diagnosis/lw-replay-private.h"

/* Of the paths that have come to one place. */
typedef struct
{
  LwRegisterSnapshot registers;
  LwTruth has_run; /* the access */
} State;

/* What a register held before each step from @first to @last, as follows from the stop. */
typedef struct
{
  int first;
  int last;
  guint32 value;
} Fact;

/* One thread on its way. */
typedef struct
{
  const LwReplay *replay;
  const LwRegisterSnapshot *at_stop;
  int position;
  State *state;    /* NULL where no path leads */
  State **joining; /* for each step, the paths that branch to it */
  GSList **facts;  /* for each slot; NULL if there are none */
  LwRegisterSnapshot *scratch;

  LwRegisterSnapshot *before; /* all registers at the access, or NULL */
  guint32 parts[LW_N_PARTS];
  gboolean knows_part[LW_N_PARTS];
  gboolean may_escape; /* in a forecast, some path goes past the access */
} Run;

static gboolean
recall (int slot, guint32 *value, gpointer data)
{
  const Run *run = data;

  if (run->replay->last_write[slot] < run->position && run->at_stop->known[slot])
    {
      *value = run->at_stop->values[slot];
      return TRUE;
    }
  for (const GSList *link = run->facts != NULL ? run->facts[slot] : NULL; link != NULL;
       link = link->next)
    {
      const Fact *fact = link->data;

      if (fact->first <= run->position && run->position <= fact->last)
        {
          *value = fact->value;
          return TRUE;
        }
    }
  return FALSE;
}

static gboolean
recall_at (Run *run, int position, int slot, guint32 *value)
{
  run->position = position;
  return recall (slot, value, run);
}

/* Whether @slot is the same before the step @index as before the one before. */
static gboolean
is_kept (const LwReplay *self, int slot, int index)
{
  const LwReplayStep *step = lw_replay_get_step (self, index);

  return !step->is_entry && (step->changed == NULL || !step->changed->has[slot]) &&
         !lw_replay_step_may_write (step - 1, slot);
}

/* @slot holds @value before the step @index, and so from one write to the next. */
static void
add_fact (Run *run, int slot, int index, guint32 value)
{
  Fact fact = { index, index, value };

  while (fact.first > 0 && is_kept (run->replay, slot, fact.first))
    fact.first--;
  while (fact.last + 1 < (int) run->replay->steps->len &&
         is_kept (run->replay, slot, fact.last + 1))
    fact.last++;
  if (run->facts == NULL)
    run->facts = g_new0 (GSList *, LW_N_SLOTS);
  run->facts[slot] = g_slist_prepend (run->facts[slot], g_memdup2 (&fact, sizeof fact));
}

/* By the time the warp stops, a loop has often counted on or moved its pointer, or only a copy is
 * left. What such a step adds is its result for a register that holds 0. Returns whether a carry
 * has come to light, with which a later step may be undone too. */
static gboolean
solve_addend (Run *run, int index, int slot)
{
  const LwEmulatorStep *step = &lw_replay_get_step (run->replay, index)->base;
  const LwSassOp *op = &step->op;
  int result = (int) op->operands[0].value;
  int n_words = lw_sass_has (op, " 64 WIDE ") ? 2 : 1;
  LwEmulator emulator = { run->scratch, run->at_stop, recall, run };
  guint32 after[2];
  guint32 borrow = 0;
  guint32 value;
  int n_solved = 0;

  while (n_solved < n_words && recall_at (run, index + 1, result + n_solved, &after[n_solved]))
    n_solved++;
  if (n_solved == 0 ||
      (recall_at (run, index, slot, &value) && recall_at (run, index, slot + n_solved - 1, &value)))
    return FALSE;

  *run->scratch = (LwRegisterSnapshot){ 0 };
  for (int i = 0; i < n_words; i++)
    {
      /* Unlike an exact value, this is not replaced by what the register really held. */
      run->scratch->known[slot + i] = LW_KNOWN_BY_ESTIMATE;
      run->scratch->values[slot + i] = 0;
    }
  lw_emulator_execute (&emulator, step);
  for (int i = 0; i < n_solved && run->scratch->known[result + i]; i++)
    {
      add_fact (run, slot + i, index, after[i] - run->scratch->values[result + i] - borrow);
      borrow = after[i] < run->scratch->values[result + i];
    }

  if (op->n_written != 2 || n_words != 1 || recall_at (run, index + 1, op->written[1], &value))
    return FALSE;
  *run->scratch = (LwRegisterSnapshot){ 0 };
  run->position = index;
  lw_emulator_execute (&emulator, step);
  if (run->scratch->known[op->written[1]] != TRUE)
    return FALSE;
  add_fact (run, op->written[1], index + 1, run->scratch->values[op->written[1]]);
  return TRUE;
}

static gboolean
rewind_from_stop (Run *run)
{
  gboolean has_new_carry = FALSE;

  for (int i = (int) run->replay->steps->len - 2; i >= run->replay->last_join; i--)
    {
      const LwReplayStep *step = lw_replay_get_step (run->replay, i);

      for (guint j = 1; step->addends >> j != 0; j++)
        if (step->addends >> j & 1)
          has_new_carry |= solve_addend (run, i, (int) step->base.op.operands[j].value);
    }
  return has_new_carry;
}

/* Takes @other, which may be NULL. */
static void
merge (State **state, State *other)
{
  LwRegisterSnapshot *kept = *state != NULL ? &(*state)->registers : NULL;

  if (kept == NULL)
    *state = other;
  else if (other != NULL)
    {
      for (guint i = 0; i < LW_SLOT_P; i++)
        kept->known_bytes[i] &=
            other->registers.values[i] == kept->values[i] ? other->registers.known_bytes[i] : 0;
      for (guint i = 0; i < LW_SLOT_THREAD; i++)
        if (other->registers.known[i] != kept->known[i] ||
            other->registers.values[i] != kept->values[i])
          kept->known[i] = FALSE;
      if (other->has_run != (*state)->has_run)
        (*state)->has_run = LW_TRUTH_UNKNOWN;
      g_free (other);
    }
}

static void
note_access (Run *run, const LwEmulator *emulator, const LwSassOp *op)
{
  const LwSassAccess *access = &run->replay->access;
  LwTruth guard = lw_emulator_test (emulator, &op->guard);
  LwTruth condition = lw_emulator_test (emulator, &access->condition);
  guint32 lane = 0;

  if (access->n_lanes < 32 && !lw_emulator_read (emulator, LW_SLOT_LANE, &lane))
    condition = LW_TRUTH_UNKNOWN;
  run->state->has_run = guard == LW_TRUTH_NO || condition == LW_TRUTH_NO || lane >= access->n_lanes
                            ? LW_TRUTH_NO
                            : MAX (guard, condition);

  for (guint i = 0; i < LW_N_PARTS; i++)
    run->knows_part[i] = access->slots[i] == LW_SLOT_NONE ||
                         lw_emulator_read (emulator, access->slots[i], &run->parts[i]);
  if (run->before != NULL)
    lw_emulator_save (emulator, run->before);
}

/* A path that leaves the replayed code is not the one that led to the stop, and is dropped. */
static void
take_step (Run *run, const LwEmulator *emulator, const LwReplayStep *step)
{
  LwTruth taken = LW_TRUTH_NO;

  if (step->branches)
    taken = lw_emulator_test_branch (emulator, &step->base, step->leaves);
  if (step->escapes)
    run->may_escape |=
        (step->branches ? taken : lw_emulator_test (emulator, &step->base.op.guard)) != LW_TRUTH_NO;
  lw_emulator_execute (emulator, &step->base);

  for (guint i = 0; taken != LW_TRUTH_NO && step->targets != NULL && i < step->targets->len; i++)
    merge (&run->joining[g_array_index (step->targets, guint, i)],
           g_memdup2 (run->state, sizeof (State)));
  if (taken == LW_TRUTH_YES)
    g_clear_pointer (&run->state, g_free);
}

/* The replay has to arrive at the registers that the thread really has. Lanes that went another way
 * may have written the uniform ones. */
static gboolean
agrees_with_stop (const Run *run)
{
  const LwRegisterSnapshot *registers = &run->state->registers;

  for (guint slot = 0; slot < LW_SLOT_THREAD; slot++)
    if (registers->known[slot] == TRUE && run->at_stop->known[slot] &&
        registers->values[slot] != run->at_stop->values[slot] &&
        (slot < LW_SLOT_UR || run->replay->last_write[slot] >= run->replay->last_join))
      return FALSE;
  return TRUE;
}

static void
follow_paths (Run *run)
{
  const LwReplay *self = run->replay;

  for (guint i = 0; i < self->steps->len; i++)
    {
      const LwReplayStep *step = lw_replay_get_step (self, i);
      LwEmulator emulator = { NULL, run->at_stop, self->is_forecast ? NULL : recall, run };

      run->position = (int) i;
      merge (&run->state, run->joining[i]);
      if (step->is_entry)
        {
          State *unknown = g_new0 (State, 1);

          unknown->has_run = i <= self->access_step ? LW_TRUTH_NO : LW_TRUTH_UNKNOWN;
          merge (&run->state, unknown);
        }
      if (run->state == NULL)
        continue;

      emulator.registers = &run->state->registers;
      if (step->changed != NULL)
        lw_register_snapshot_forget (emulator.registers, step->changed);
      if (i == self->access_step)
        note_access (run, &emulator, &step->base.op);
      if (i + 1 < self->steps->len)
        take_step (run, &emulator, step);
    }
}

static LwTruth
replay (Run *run)
{
  g_autofree State **joining = g_new0 (State *, run->replay->steps->len);
  LwRegisterSnapshot scratch;
  LwTruth has_run;

  run->joining = joining;
  run->scratch = &scratch;
  if (!run->replay->is_forecast && rewind_from_stop (run))
    rewind_from_stop (run);
  follow_paths (run);

  if (run->state == NULL)
    has_run = run->replay->is_forecast ? LW_TRUTH_NO : LW_TRUTH_UNKNOWN;
  else if (!agrees_with_stop (run))
    {
      has_run = LW_TRUTH_UNKNOWN;
      if (run->before != NULL)
        memset (run->before->known, FALSE, sizeof run->before->known);
    }
  else
    has_run = run->state->has_run;

  run->joining = NULL;
  run->scratch = NULL;
  g_clear_pointer (&run->state, g_free);
  for (guint slot = 0; run->facts != NULL && slot < LW_N_SLOTS; slot++)
    g_slist_free_full (run->facts[slot], g_free);
  g_clear_pointer (&run->facts, g_free);
  return has_run == LW_TRUTH_YES && run->may_escape ? LW_TRUTH_UNKNOWN : has_run;
}

LwReplayResult
lw_replay_run (const LwReplay *self, const LwRegisterSnapshot *at_stop, guint64 *address)
{
  Run run = { self, at_stop };
  LwTruth has_run = replay (&run);
  const gboolean *known = run.knows_part;

  if (has_run != LW_TRUTH_YES)
    return has_run == LW_TRUTH_NO ? LW_REPLAY_SKIPPED : LW_REPLAY_LOST_PATH;

  *address = lw_sass_access_get_address (&self->access, run.parts);
  if (!known[LW_PART_LOW] || !known[LW_PART_UNIFORM_LOW])
    return LW_REPLAY_LOST_ADDRESS;
  return known[LW_PART_HIGH] && known[LW_PART_UNIFORM_HIGH] ? LW_REPLAY_WHOLE : LW_REPLAY_LOW_HALF;
}

LwTruth
lw_replay_recall (const LwReplay *self,
                  const LwRegisterSnapshot *at_stop,
                  LwRegisterSnapshot *before)
{
  *before = (LwRegisterSnapshot){ 0 };
  return replay (&(Run){ self, at_stop, .before = before });
}
