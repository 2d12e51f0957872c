#include "core/sass/lw-poll-private.h"

#include <string.h>

/* libcu++ takes some 3,000 instructions for one try in a debug build. */
#define MAX_INSTRUCTIONS 100000

static void
stretch_free (gpointer data)
{
  LwPollStretch *self = data;

  lw_poll_state_free (self->state);
  g_ptr_array_unref (self->successors);
  g_array_unref (self->reads);
  g_free (self);
}

static gboolean
is_at (const LwPollSearch *self, const LwPollStretch *stretch)
{
  return stretch->start.depth == self->position.depth &&
         memcmp (stretch->start.pcs, self->position.pcs,
                 (self->position.depth + 1) * sizeof (guint64)) == 0;
}

/* Hands the state on to the stretch that starts at @pc. */
static void
pass_on (LwPollSearch *self, guint64 pc)
{
  LwPollStretch *next = NULL;
  gboolean has_changed = TRUE;

  self->position.pcs[self->position.depth] = pc;
  for (guint i = 0; next == NULL && i < self->stretches->len; i++)
    if (is_at (self, g_ptr_array_index (self->stretches, i)))
      next = g_ptr_array_index (self->stretches, i);

  if (next != NULL)
    has_changed = lw_poll_state_merge (next->state, self->state);
  else
    {
      next = g_new (LwPollStretch, 1);
      *next = (LwPollStretch){ self->position, lw_poll_state_copy (self->state),
                               .successors = g_ptr_array_new (),
                               .reads = g_array_new (FALSE, FALSE, sizeof (LwPollRead)) };
      g_ptr_array_add (self->stretches, next);
    }

  if (self->stretch != NULL)
    g_ptr_array_add (self->stretch->successors, next);
  if (has_changed && !next->is_queued)
    g_queue_push_tail (&self->queue, next);
  next->is_queued |= has_changed;
}

/* These return where the stretch goes on, or 0 if it ends. */

static guint64
escape (LwPollSearch *self)
{
  self->stretch->escapes = TRUE;
  return self->is_certain ? 0 : lw_poll_search_get_pc (self) + LW_INSTRUCTION_SIZE;
}

static guint64
branch (LwPollSearch *self, const GArray *code, guint index)
{
  guint64 next = lw_poll_search_get_pc (self) + LW_INSTRUCTION_SIZE;
  int target = lw_flow_get_target (code, index);
  gboolean is_taken = TRUE;
  gboolean is_known = lw_flow_leaves (code, index) ||
                      (self->op->operands[0].is_predicate && lw_sass_has_only (self->op, " U ") &&
                       lw_poll_search_test (self, &self->op->operands[0], &is_taken));

  if (target < 0)
    return escape (self);
  if (is_known && !is_taken)
    return next;
  if (is_known && self->is_certain && (guint) target > index)
    return lw_code_at (code, target)->address;

  pass_on (self, lw_code_at (code, target)->address);
  if (!is_known || !self->is_certain)
    pass_on (self, next);
  return 0;
}

static guint64
call (LwPollSearch *self)
{
  guint64 callee = self->target->find_callee (lw_poll_search_get_pc (self), self->data);

  if (callee == 0 || !self->is_certain || self->position.depth == LW_POLL_MAX_DEPTH)
    return escape (self);
  self->position.pcs[self->position.depth++] += LW_INSTRUCTION_SIZE;
  return callee;
}

static guint64
leave_function (LwPollSearch *self)
{
  const char *operand = strstr (self->text, " R");
  g_autofree char *name =
      operand != NULL ? g_strndup (operand + 1, strcspn (operand + 1, " ,")) : NULL;
  int slot = name != NULL ? lw_slot_parse (name) : LW_SLOT_NONE;
  guint32 value;

  if (!self->is_certain || self->position.depth == 0 || slot == LW_SLOT_NONE)
    return escape (self);

  /* Another lane may have come by another call. */
  if (lw_poll_search_read (self, (guint32) slot, &value))
    self->stretch->decisive |= self->sources;
  if (lw_poll_search_read (self, LW_SLOT_STACK_POINTER, &value))
    lw_poll_state_pop (self->state, value);
  return self->position.pcs[--self->position.depth];
}

static const LwSassOp *
parse (LwPollSearch *self, const char *text)
{
  LwSassOp *op = g_hash_table_lookup (self->ops, text);

  if (op == NULL)
    {
      op = g_new (LwSassOp, 1);
      lw_sass_parse (text, op);
      g_hash_table_insert (self->ops, (gpointer) text, op);
    }
  return op;
}

static guint64
step (LwPollSearch *self)
{
  const GArray *code = self->target->get_code (lw_poll_search_get_pc (self), self->data);
  int index = code != NULL ? lw_flow_find (code, lw_poll_search_get_pc (self)) : -1;
  guint64 next = lw_poll_search_get_pc (self) + LW_INSTRUCTION_SIZE;
  gboolean runs;

  self->is_certain = TRUE;
  if (index < 0)
    return escape (self);

  self->text = lw_flow_get_text (code, (guint) index);
  self->op = parse (self, self->text);
  self->is_certain = lw_poll_search_test (self, &self->op->guard, &runs);
  if (self->is_certain && !runs)
    return next;

  switch (lw_flow_get_kind (code, (guint) index))
    {
    case LW_FLOW_BRANCH:
      return branch (self, code, (guint) index);
    case LW_FLOW_CALL:
      return call (self);
    case LW_FLOW_RETURN:
      return leave_function (self);
    default:
      /* A trap is no way out. */
      if (lw_sass_is (self->op, " BPT "))
        return self->is_certain ? 0 : next;
      return lw_poll_search_execute (self) ? next : escape (self);
    }
}

static void
run_stretch (LwPollSearch *self, LwPollStretch *stretch)
{
  g_autoptr (LwPollState) state = lw_poll_state_copy (stretch->state);

  stretch->is_queued = stretch->escapes = FALSE;
  stretch->tested = stretch->decisive = 0;
  g_ptr_array_set_size (stretch->successors, 0);
  g_array_set_size (stretch->reads, 0);

  self->stretch = stretch;
  self->state = state;
  self->position = stretch->start;
  for (guint64 pc; self->n_instructions++ < MAX_INSTRUCTIONS && (pc = step (self)) != 0;)
    {
      self->position.pcs[self->position.depth] = pc;
      if (is_at (self, g_ptr_array_index (self->stretches, 0)))
        {
          pass_on (self, pc);
          break;
        }
    }
  self->state = NULL;
}

static void
mark_loop (const GPtrArray *stretches)
{
  for (gboolean has_grown = TRUE; has_grown;)
    {
      has_grown = FALSE;
      for (guint i = stretches->len; i-- > 0;)
        {
          LwPollStretch *stretch = g_ptr_array_index (stretches, i);

          for (guint j = 0; !stretch->leads_back && j < stretch->successors->len; j++)
            {
              const LwPollStretch *next = g_ptr_array_index (stretch->successors, j);

              has_grown |= stretch->leads_back =
                  next == g_ptr_array_index (stretches, 0) || next->leads_back;
            }
        }
    }
}

static gboolean
is_same_address (LwAddress a, LwAddress b)
{
  return a.space == b.space && a.offset == b.offset;
}

/* Of the loop's @reads. Any loop may test a plain one, so that counts only in an endless loop. */
static void
choose_read (LwPoll *poll, const GArray *reads, LwSources tested, gboolean is_endless)
{
  const LwPollRead *best = NULL;

  for (guint i = 0; i < reads->len; i++)
    {
      const LwPollRead *read = &g_array_index (reads, LwPollRead, i);

      if ((read->address.space == LW_SPACE_GENERIC && read->kind != LW_POLL_READ_PHASE) ||
          (read->source & tested) == 0 || (read->kind == LW_POLL_READ_PLAIN && !is_endless) ||
          (best != NULL && read->kind < best->kind))
        continue;
      if (best != NULL && read->kind == best->kind)
        poll->has_others |= !is_same_address (read->address, best->address);
      else
        {
          best = read;
          poll->has_others = FALSE;
        }
    }

  if (best == NULL)
    {
      poll->kind = is_endless && reads->len == 0 ? LW_POLL_NO_MEMORY : LW_POLL_NONE;
      return;
    }
  poll->kind = best->kind == LW_POLL_READ_PHASE ? LW_POLL_MBARRIER : LW_POLL_FLAG;
  poll->instruction = best->instruction;
  poll->address = best->address.space != LW_SPACE_GENERIC ? best->address : (LwAddress){ 0 };
  poll->size = best->size;
}

static LwPoll *
conclude (const LwPollSearch *self)
{
  const LwPollStretch *first = g_ptr_array_index (self->stretches, 0);
  g_autoptr (GArray) reads = g_array_new (FALSE, FALSE, sizeof (LwPollRead));
  LwPoll *poll = g_new0 (LwPoll, 1);
  gboolean is_endless = TRUE;
  LwSources tested = 0;
  LwSources decisive = 0;

  mark_loop (self->stretches);
  for (guint i = 0; i < self->stretches->len; i++)
    {
      const LwPollStretch *stretch = g_ptr_array_index (self->stretches, i);

      is_endless &= !stretch->escapes;
      decisive |= stretch->decisive;
      if (!stretch->leads_back)
        continue;
      tested |= stretch->tested;
      g_array_append_vals (reads, stretch->reads->data, stretch->reads->len);
    }

  poll->instruction = first->start.pcs[first->start.depth];
  poll->inputs = lw_inputs_list (self->inputs, decisive);
  if (first->leads_back && self->n_instructions <= MAX_INSTRUCTIONS)
    choose_read (poll, reads, tested, is_endless);
  return poll;
}

LwPoll *
lw_poll_find (const LwPollTarget *target, gpointer data, guint64 pc, const GArray *callers)
{
  g_autoptr (LwInputs) inputs = lw_inputs_new (&target->reader, data);
  g_autoptr (LwPollState) at_stop = lw_poll_state_new (inputs);
  g_autoptr (GHashTable) ops = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GPtrArray) stretches = g_ptr_array_new_with_free_func (stretch_free);
  LwPollSearch self = { target, data, inputs, ops, stretches, .state = at_stop };

  for (guint i = callers->len - MIN (callers->len, LW_POLL_MAX_DEPTH); i < callers->len; i++)
    self.position.pcs[self.position.depth++] = g_array_index (callers, guint64, i);
  pass_on (&self, pc);
  while (!g_queue_is_empty (&self.queue))
    run_stretch (&self, g_queue_pop_head (&self.queue));
  return conclude (&self);
}

void
lw_poll_free (LwPoll *self)
{
  g_array_unref (self->inputs);
  g_free (self);
}
