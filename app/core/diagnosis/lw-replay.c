/* Prepares the steps of a replay, which all threads at one stop share. */

#include "core/diagnosis/lw-replay-private.h"

#include <string.h>

#include "core/sass/lw-sass-paths.h"

static void
step_clear (gpointer data)
{
  g_clear_pointer (&((LwReplayStep *) data)->targets, g_array_unref);
  g_free (((LwReplayStep *) data)->changed);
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
add_target (LwReplayStep *step, guint target)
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
  LwReplayStep *step = lw_replay_get_step (self, index + offset);
  LwSlotSet changed = { 0 };

  if (lw_paths_find_returns (paths, index, &changed, sources))
    step->changed = g_memdup2 (&changed, sizeof changed);
  for (guint i = 0; i < sources->len; i++)
    {
      guint source = g_array_index (sources, guint, i);

      if (source >= first && source < index)
        add_target (lw_replay_get_step (self, source + offset), index + offset);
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
      LwReplayStep *step = lw_replay_get_step (self, i + offset);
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
        add_target (lw_replay_get_step (self, i + offset), (guint) target + offset);
      else
        lw_replay_get_step (self, (guint) target + offset)->is_entry = TRUE;
    }
  lw_replay_get_step (self, base)->is_entry |= base == 0 || first > 0;
}

gboolean
lw_replay_step_may_write (const LwReplayStep *step, int slot)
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
      const LwReplayStep *step = lw_replay_get_step (self, i);
      const LwSassOp *op = &step->base.op;

      if (step->is_entry || step->changed != NULL)
        self->last_join = MAX (self->last_join, i);
      for (guint j = 0; step->targets != NULL && j < step->targets->len; j++)
        self->last_join = MAX (self->last_join, (int) g_array_index (step->targets, guint, j));

      for (int slot = 0; (step->is_entry || step->changed != NULL) && slot < LW_SLOT_THREAD; slot++)
        if (step->is_entry || step->changed->has[slot])
          self->last_write[slot] = i - 1;
      for (int slot = 0; i < stop && op->writes_anything && slot < LW_SLOT_THREAD; slot++)
        if (lw_replay_step_may_write (step, slot))
          self->last_write[slot] = i;
      for (guint j = 0; i < stop && j < op->n_written; j++)
        self->last_write[op->written[j]] = i;
    }
}

static LwReplay *
replay_new (void)
{
  LwReplay *self = g_new0 (LwReplay, 1);

  self->steps = g_array_new (FALSE, TRUE, sizeof (LwReplayStep));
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
      lw_sass_parse ("NOP", &lw_replay_get_step (self, self->steps->len - 1)->base.op);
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
    lw_replay_get_step (self, i)->escapes =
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
  const LwSassOperand *guard = &lw_replay_get_step (self, self->access_step)->base.op.guard;
  GArray *slots = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint i = 0; all && i < self->steps->len; i++)
    add_operands (slots, &lw_replay_get_step (self, i)->base.op);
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
