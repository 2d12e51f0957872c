#include "core/diagnosis/lw-replay.h"

#include <string.h>

#include "core/sass/lw-sass-paths.h"

/* Of the paths that have come to one place. */
typedef struct
{
  LwRegisterSnapshot registers;
  LwTruth has_run; /* the access */
} State;

typedef struct
{
  LwEmulatorStep base;
  GArray *targets;    /* of guint: the later steps that a branch can lead to; else NULL */
  guint addends;      /* a bit for each operand that can be had from the result */
  gboolean branches;  /* or exits, or returns */
  gboolean leaves;    /* as lw_flow_leaves() */
  gboolean escapes;   /* a thread may not come back from where this takes it */
  gboolean is_entry;  /* a thread can get here from code that is not replayed */
  LwSlotSet *changed; /* on a way that leads back here; else NULL */
} Step;

/* What a register held before each step from @first to @last, as follows from the stop. */
typedef struct
{
  int first;
  int last;
  guint32 value;
} Fact;

struct _LwReplay
{
  GArray *steps; /* of Step; the last is the stop, which has not run */
  guint access_step;
  LwSassAccess access;
  gboolean is_forecast;
  int last_write[LW_N_SLOTS]; /* the step; -1 if none */
  int last_join;              /* from this step on, there is only one path to the stop */
};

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

#define get_step(replay, index) (&g_array_index ((replay)->steps, Step, index))

static void
step_clear (gpointer data)
{
  g_clear_pointer (&((Step *) data)->targets, g_array_unref);
  g_free (((Step *) data)->changed);
}

static void
add_once (GArray *list, guint32 value)
{
  for (guint i = 0; i < list->len; i++)
    if (g_array_index (list, guint32, i) == value)
      return;
  g_array_append_val (list, value);
}

static void
add_target (Step *step, guint target)
{
  if (step->targets == NULL)
    step->targets = g_array_new (FALSE, FALSE, sizeof (guint));
  add_once (step->targets, target);
}

/* A way back to an instruction starts at that one, as in a loop, or at an earlier branch, as for
 * the code that the compiler puts behind the exit. @offset leads from an index to its step. */
static void
add_returns (LwReplay *self, LwPaths *paths, guint first, guint index, guint offset)
{
  g_autoptr (GArray) sources = g_array_new (FALSE, FALSE, sizeof (guint));
  Step *step = get_step (self, index + offset);
  LwSlotSet changed = { 0 };

  if (lw_paths_find_returns (paths, index, &changed, sources))
    step->changed = g_memdup2 (&changed, sizeof changed);
  for (guint i = 0; i < sources->len; i++)
    {
      guint source = g_array_index (sources, guint, i);

      if (source >= first && source < index)
        add_target (get_step (self, source + offset), index + offset);
      else
        step->is_entry = TRUE;
    }
}

/* Adds the instructions from @first to @last of a function. */
static void
add_steps (LwReplay *self, const GArray *code, guint first, guint last)
{
  g_autoptr (LwPaths) paths = lw_paths_new (code);
  guint base = self->steps->len;
  guint offset = base - first;

  g_array_set_size (self->steps, base + last - first + 1);
  for (guint i = first; i <= last; i++)
    {
      Step *step = get_step (self, i + offset);
      LwFlowKind kind = lw_flow_get_kind (code, i);

      lw_emulator_step_init (&step->base, code, i);
      step->leaves = lw_flow_leaves (code, i) && !lw_flow_is_lost (code, i);
      step->branches = step->leaves || kind == LW_FLOW_EXIT ||
                       (kind == LW_FLOW_BRANCH && !lw_flow_is_lost (code, i));
      for (guint j = 1; !lw_sass_is_guarded (&step->base.op) && j < step->base.op.n_operands; j++)
        step->addends |= (guint) lw_sass_is_addend (&step->base.op, j) << j;
      step->is_entry = lw_paths_is_open (paths, i);
      add_returns (self, paths, first, i, offset);
      /* The stop can be in the middle of the turns. */
      if (step->base.ends_turns || (step->base.is_in_turn && i == last && !self->is_forecast))
        {
          if (step->changed == NULL)
            step->changed = g_new0 (LwSlotSet, 1);
          lw_slot_set_add_turns (step->changed, code, i);
        }
    }

  for (guint i = 0; i < last; i++)
    {
      int target = lw_flow_get_kind (code, i) == LW_FLOW_BRANCH ? lw_flow_get_target (code, i) : -1;

      if (target <= (int) i || target < (int) first || target > (int) last)
        continue;
      if (i >= first)
        add_target (get_step (self, i + offset), (guint) target + offset);
      else
        get_step (self, (guint) target + offset)->is_entry = TRUE;
    }
  get_step (self, base)->is_entry |= base == 0 || first > 0;
}

static gboolean
may_write (const Step *step, int slot)
{
  for (guint i = 0; i < step->base.op.n_written; i++)
    if (step->base.op.written[i] == slot)
      return TRUE;
  return step->base.op.writes_anything && !lw_sass_call_keeps (&step->base.op, slot);
}

static void
find_writes (LwReplay *self)
{
  int stop = (int) self->steps->len - 1;

  memset (self->last_write, -1, sizeof self->last_write);
  for (int i = 0; i <= stop; i++)
    {
      const Step *step = get_step (self, i);
      const LwSassOp *op = &step->base.op;

      if (step->is_entry || step->changed != NULL)
        self->last_join = MAX (self->last_join, i);
      for (guint j = 0; step->targets != NULL && j < step->targets->len; j++)
        self->last_join = MAX (self->last_join, (int) g_array_index (step->targets, guint, j));

      for (int slot = 0; (step->is_entry || step->changed != NULL) && slot < LW_SLOT_THREAD; slot++)
        if (step->is_entry || step->changed->has[slot])
          self->last_write[slot] = i - 1;
      for (int slot = 0; i < stop && op->writes_anything && slot < LW_SLOT_THREAD; slot++)
        if (may_write (step, slot))
          self->last_write[slot] = i;
      for (guint j = 0; i < stop && j < op->n_written; j++)
        self->last_write[op->written[j]] = i;
    }
}

static LwReplay *
replay_new (void)
{
  LwReplay *self = g_new0 (LwReplay, 1);

  self->steps = g_array_new (FALSE, TRUE, sizeof (Step));
  g_array_set_clear_func (self->steps, step_clear);
  return self;
}

LwReplay *
lw_replay_new (
    const GArray *code, guint access, guint stop, guint lead, const GArray *caller, guint call)
{
  LwReplay *self = replay_new ();
  guint first = access - MIN (access, lead);

  if (caller != NULL && first == 0)
    {
      add_steps (self, caller, call - MIN (call, lead), call);
      lw_sass_parse ("NOP", &get_step (self, self->steps->len - 1)->base.op);
    }
  self->access_step = self->steps->len + access - first;
  add_steps (self, code, first, stop);
  lw_sass_parse_access (lw_flow_get_text (code, access), &self->access);
  find_writes (self);
  return self;
}

static gboolean
may_end (const GArray *code, guint index)
{
  LwFlowKind kind = lw_flow_get_kind (code, index);

  return kind == LW_FLOW_EXIT || kind == LW_FLOW_RETURN || kind == LW_FLOW_CALL ||
         lw_flow_is_lost (code, index);
}

typedef struct
{
  guint access;
  const guint8 *leads_to_access;
} Goal;

static gboolean
is_decided (const GArray *code, guint index, gpointer data)
{
  const Goal *goal = data;

  return index <= goal->access || !goal->leads_to_access[index] || may_end (code, index);
}

/* Whether a @branch past the access need not come back before it. */
static gboolean
may_stay_behind (const GArray *code, guint branch, Goal *goal)
{
  g_autoptr (GArray) frontier = lw_flow_find_frontier (code, branch, is_decided, goal);

  for (guint i = 0; i < frontier->len; i++)
    if (g_array_index (frontier, guint, i) > goal->access)
      return TRUE;
  return FALSE;
}

LwReplay *
lw_replay_new_forecast (const GArray *code, guint access)
{
  LwReplay *self = replay_new ();
  g_autoptr (LwPaths) paths = lw_paths_new (code);
  g_autofree guint8 *leading = lw_paths_find_leading (paths, access);

  self->is_forecast = TRUE;
  self->access_step = access;
  add_steps (self, code, 0, access);
  lw_sass_parse_access (lw_flow_get_text (code, access), &self->access);
  find_writes (self);
  for (guint i = 0; i < access; i++)
    get_step (self, i)->escapes =
        may_end (code, i) || (lw_flow_get_target (code, i) > (int) access &&
                              may_stay_behind (code, i, &(Goal){ access, leading }));
  return self;
}

void
lw_replay_free (LwReplay *self)
{
  g_array_unref (self->steps);
  g_free (self);
}

void
lw_replay_set_access (LwReplay *self, const LwSassAccess *access)
{
  self->access = *access;
}

/* With the register behind each, where that may be the other half of a pair. */
static void
add_operands (GArray *slots, const LwSassOp *op)
{
  guint n_words = lw_sass_has (op, " 64 U64 S64 WIDE HI ") ? 2 : 1;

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
  const LwSassAccess *access = &self->access;
  const LwSassOperand *guard = &get_step (self, self->access_step)->base.op.guard;
  GArray *slots = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint i = 0; all && i < self->steps->len; i++)
    add_operands (slots, &get_step (self, i)->base.op);
  if (guard->kind == LW_OPERAND_REGISTER)
    add_once (slots, guard->value);
  if (access->condition.kind == LW_OPERAND_REGISTER)
    add_once (slots, access->condition.value);
  for (guint i = 0; i < LW_N_PARTS; i++)
    if (access->slots[i] != LW_SLOT_NONE)
      add_once (slots, (guint32) access->slots[i]);
  if (access->copy == LW_COPY_BULK)
    add_once (slots, (guint32) access->size_slot);
  for (guint i = 0; i < access->rank; i++)
    add_once (slots, (guint32) access->coordinate_slot + i);
  return slots;
}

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
  const Step *step = get_step (self, index);

  return !step->is_entry && (step->changed == NULL || !step->changed->has[slot]) &&
         !may_write (step - 1, slot);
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
  const LwEmulatorStep *step = &get_step (run->replay, index)->base;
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
      const Step *step = get_step (run->replay, i);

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
take_step (Run *run, const LwEmulator *emulator, const Step *step)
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
      const Step *step = get_step (self, i);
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
