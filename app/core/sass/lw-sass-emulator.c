#include "core/sass/lw-sass-emulator.h"

#include <string.h>

#define MAX_TURN_LENGTH 64

/* The results of one instruction, which are kept apart until it has read all that it needs. */
typedef struct
{
  const LwEmulator *emulator;
  const LwSassOp *op;
  guint32 values[G_N_ELEMENTS (((LwSassOp *) NULL)->written)];
  guint8 known[G_N_ELEMENTS (((LwSassOp *) NULL)->written)];
  gboolean is_estimate;
  guint8 known_bytes; /* of the first */
  guint32 filling;    /* for the bytes that are not known */
  guint n_filled;     /* operands */
} Results;

/* The first instruction of the loop of turns that ends at @index, or -1. */
static int
find_turn_start (const GArray *code, guint index)
{
  int start = strstr (lw_flow_get_text (code, index), "BRA.U.ANY ") != NULL
                  ? lw_flow_get_target (code, index)
                  : -1;

  if (start < 0 || index - (guint) start > MAX_TURN_LENGTH)
    return -1;
  for (guint i = (guint) start; i < index; i++)
    if (lw_flow_get_kind (code, i) != LW_FLOW_PLAIN)
      return -1;
  return start;
}

static gboolean
add_until_return (const GArray *code, guint index, gpointer written)
{
  LwSassOp op;

  lw_sass_parse (lw_flow_get_text (code, index), &op);
  if (lw_flow_get_kind (code, index) == LW_FLOW_CALL || lw_flow_is_lost (code, index))
    op = (LwSassOp){ .writes_anything = TRUE };
  lw_slot_set_add_results (written, &op);
  return op.writes_anything || lw_flow_get_kind (code, index) == LW_FLOW_RETURN;
}

/* The rare cases of a division or a root are in a subroutine behind the function's own code. */
static void
find_kept (LwSassOp *call, const GArray *code, guint target)
{
  LwSlotSet written = { 0 };

  if (!add_until_return (code, target, &written))
    g_array_unref (lw_flow_find_frontier (code, target, add_until_return, &written));
  for (guint slot = 0; slot < LW_SLOT_THREAD; slot++)
    call->kept[slot / 8] |= !written.has[slot] << slot % 8;
}

void
lw_emulator_step_init (LwEmulatorStep *self, const GArray *code, guint index)
{
  guint end = index;
  int start;

  while (end + 1 < code->len && end - index < MAX_TURN_LENGTH &&
         lw_flow_get_kind (code, end) == LW_FLOW_PLAIN)
    end++;
  start = find_turn_start (code, end);

  lw_sass_parse (lw_flow_get_text (code, index), &self->op);
  if (lw_sass_is (&self->op, " CALL ") && g_str_equal (self->op.modifiers, ".REL.NOINC") &&
      self->op.n_operands == 1 && lw_flow_get_target (code, index) >= 0)
    find_kept (&self->op, code, (guint) lw_flow_get_target (code, index));
  self->is_in_turn = start >= 0 && (guint) start <= index;
  self->ends_turns = start >= 0 && end == index;
}

/* Estimates fit only each other, so the GPU's own values must not replace some of them. */
static guint8
read_slot (const LwEmulator *self, guint32 slot, guint32 *value)
{
  const LwRegisterSnapshot *source = slot < LW_SLOT_THREAD ? self->registers : self->thread;

  if (slot >= LW_N_SLOTS)
    return FALSE;
  if (source->known[slot] != LW_KNOWN_BY_ESTIMATE && self->recall != NULL &&
      self->recall ((int) slot, value, self->data))
    return TRUE;
  *value = source->values[slot];
  return source->known[slot];
}

gboolean
lw_emulator_read (const LwEmulator *self, int slot, guint32 *value)
{
  return read_slot (self, (guint32) slot, value) != FALSE;
}

LwTruth
lw_emulator_test (const LwEmulator *self, const LwSassOperand *predicate)
{
  guint32 value = predicate->value;

  if (!predicate->is_predicate ||
      (predicate->kind != LW_OPERAND_NUMBER && !read_slot (self, predicate->value, &value)))
    return LW_TRUTH_UNKNOWN;
  return (value != 0) != (predicate->sign == '!') ? LW_TRUTH_YES : LW_TRUTH_NO;
}

LwTruth
lw_emulator_test_branch (const LwEmulator *self, const LwEmulatorStep *step, gboolean always_leaves)
{
  LwTruth guard = lw_emulator_test (self, &step->op.guard);
  LwTruth own = LW_TRUTH_UNKNOWN;

  if (step->ends_turns)
    return LW_TRUTH_NO;
  if (always_leaves)
    return guard;

  /* "BRA.U !UP0,0x3c0" */
  if (lw_sass_is (&step->op, " BRA EXIT ") && lw_sass_has_only (&step->op, " U "))
    own = lw_emulator_test (self, &step->op.operands[0]);
  return guard == LW_TRUTH_NO || own == LW_TRUTH_NO ? LW_TRUTH_NO : MAX (guard, own);
}

static gboolean
read_operand (const LwSassOperand *operand, guint word, guint32 *value, gpointer data)
{
  Results *results = data;
  const LwRegisterSnapshot *thread = results->emulator->thread;
  guint8 known;

  if (operand->kind == LW_OPERAND_CONSTANT)
    return thread->read_constant != NULL &&
           thread->read_constant (operand->value + word * sizeof *value, value, thread->data);

  known = read_slot (results->emulator, operand->value + word, value);
  results->is_estimate |= known == LW_KNOWN_BY_ESTIMATE;
  return known != FALSE;
}

/* Any other reciprocal would keep its error. */
static gboolean
read_estimate (const LwSassOperand *operand, guint word, guint32 *value, gpointer data)
{
  return operand->kind == LW_OPERAND_REGISTER &&
         read_slot (((Results *) data)->emulator, operand->value + word, value) ==
             LW_KNOWN_BY_ESTIMATE;
}

static void
write_result (int slot, guint32 value, gpointer data)
{
  Results *results = data;

  for (guint i = 0; i < results->op->n_written; i++)
    if (results->op->written[i] == slot)
      {
        results->values[i] = value;
        results->known[i] = results->is_estimate ? LW_KNOWN_BY_ESTIMATE : TRUE;
      }
}

/* In a lane's turn it is the one that is elected, and "R2UR P0,UR4,R2" finds no difference. */
static void
compute_turn (Results *results)
{
  const LwSassOp *op = results->op;
  guint32 value;

  if (lw_sass_is (op, " ELECT "))
    write_result ((int) op->operands[0].value, TRUE, results);
  else if (lw_sass_is (op, " R2UR ") && op->n_operands == 3 && op->operands[0].is_predicate)
    {
      write_result ((int) op->operands[0].value, FALSE, results);
      if (op->operands[2].kind == LW_OPERAND_REGISTER &&
          read_operand (&op->operands[2], 0, &value, results))
        write_result ((int) op->operands[1].value, value, results);
    }
}

static gboolean
read_filled (const LwSassOperand *operand, guint word, guint32 *value, gpointer data)
{
  Results *results = data;
  const LwRegisterSnapshot *registers = results->emulator->registers;
  guint32 mask = 0;

  if (read_operand (operand, word, value, data))
    return TRUE;
  if (operand->kind != LW_OPERAND_REGISTER || operand->value >= LW_SLOT_P || operand->sign != 0)
    return FALSE;

  for (guint i = 0; i < 4; i++)
    if (registers->known_bytes[operand->value] >> i & 1)
      mask |= 0xffU << 8 * i;
  *value = (registers->values[operand->value] & mask) | (results->filling & ~mask);
  results->n_filled++;
  return TRUE;
}

/* A debug build keeps a short or a char in half of a register, beside anything. In these
 * instructions each byte comes from one place, so it is known if it is the same whether the unknown
 * bytes are all zeros or all ones. */
static void
compute_bytes (Results *results)
{
  const LwSassOp *op = results->op;
  Results zeros = { results->emulator, op };
  Results ones = { results->emulator, op, .filling = G_MAXUINT32 };

  lw_sass_compute (op, read_filled, write_result, &zeros);
  lw_sass_compute (op, read_filled, write_result, &ones);
  if (zeros.known[0] != TRUE || ones.known[0] != TRUE ||
      (lw_sass_is (op, " PRMT ") ? op->operands[2].kind != LW_OPERAND_NUMBER : ones.n_filled > 1))
    return;

  for (guint i = 0; i < 4; i++)
    results->known_bytes |= (((zeros.values[0] ^ ones.values[0]) >> 8 * i & 0xff) == 0) << i;
  results->values[0] = zeros.values[0];
  results->known[0] = results->known_bytes == 0xf;
}

static void
compute (Results *results, gboolean is_in_turn)
{
  const LwSassOp *op = results->op;

  lw_sass_compute (op, read_operand, write_result, results);
  if (is_in_turn)
    compute_turn (results);
  if (op->n_written == 1 && !results->known[0] && op->written[0] < LW_SLOT_P &&
      lw_sass_is (op, " PRMT MOV LOP3 "))
    compute_bytes (results);
  if (memchr (results->known, FALSE, op->n_written) != NULL)
    {
      results->is_estimate = TRUE;
      lw_sass_estimate (op, lw_sass_is (op, " MUFU F2I UF2I ") ? read_estimate : read_operand,
                        write_result, results);
    }
}

static void
forget (LwRegisterSnapshot *registers, int slot)
{
  registers->known[slot] = FALSE;
  if (slot < LW_SLOT_P)
    registers->known_bytes[slot] = 0;
}

void
lw_emulator_execute (const LwEmulator *self, const LwEmulatorStep *step)
{
  const LwSassOp *op = &step->op;
  LwTruth runs = lw_emulator_test (self, &op->guard);
  gboolean has_own_guard = !self->ignores_other_lanes && op->guard.kind == LW_OPERAND_REGISTER &&
                           op->guard.value < LW_SLOT_UR;
  Results results = { self, op };

  for (int slot = 0; op->writes_anything && slot < LW_SLOT_THREAD; slot++)
    if (runs != LW_TRUTH_NO ? !lw_sass_call_keeps (op, slot) : has_own_guard && slot >= LW_SLOT_UR)
      forget (self->registers, slot);
  if (runs == LW_TRUTH_YES)
    compute (&results, step->is_in_turn);

  /* Another lane may pass the guard, and write the uniform registers that this one shares. */
  for (guint i = 0; i < op->n_written; i++)
    if (runs != LW_TRUTH_NO || (has_own_guard && op->written[i] >= LW_SLOT_UR))
      {
        self->registers->values[op->written[i]] = results.values[i];
        self->registers->known[op->written[i]] = results.known[i];
        if (op->written[i] < LW_SLOT_P)
          self->registers->known_bytes[op->written[i]] = results.known_bytes;
      }
}

void
lw_emulator_save (const LwEmulator *self, LwRegisterSnapshot *snapshot)
{
  for (guint slot = 0; slot < LW_N_SLOTS; slot++)
    snapshot->known[slot] = read_slot (self, slot, &snapshot->values[slot]);
}

void
lw_slot_set_add_results (LwSlotSet *self, const LwSassOp *op)
{
  for (int slot = 0; op->writes_anything && slot < LW_SLOT_THREAD; slot++)
    self->has[slot] |= !lw_sass_call_keeps (op, slot);
  for (guint i = 0; i < op->n_written; i++)
    self->has[op->written[i]] = TRUE;
}

/* A guard keeps a lane's own result from the other turns. */
void
lw_slot_set_add_turns (LwSlotSet *self, const GArray *code, guint index)
{
  while (find_turn_start (code, index) < 0)
    index++;
  for (guint i = (guint) find_turn_start (code, index); i < index; i++)
    {
      LwSassOp op;

      lw_sass_parse (lw_flow_get_text (code, i), &op);
      if (op.n_written == 0 || op.written[0] >= LW_SLOT_P || !lw_sass_is_guarded (&op))
        lw_slot_set_add_results (self, &op);
    }
}

void
lw_register_snapshot_forget (LwRegisterSnapshot *self, const LwSlotSet *slots)
{
  for (int slot = 0; slot < LW_SLOT_THREAD; slot++)
    if (slots->has[slot])
      forget (self, slot);
}

gboolean
lw_register_snapshot_get_address (const LwRegisterSnapshot *self,
                                  const LwSassAccess *access,
                                  guint64 *address)
{
  guint32 parts[LW_N_PARTS] = { 0 };

  for (guint i = 0; i < LW_N_PARTS; i++)
    if (access->slots[i] != LW_SLOT_NONE)
      {
        if (!self->known[access->slots[i]])
          return FALSE;
        parts[i] = self->values[access->slots[i]];
      }
  *address = lw_sass_access_get_address (access, parts);
  return TRUE;
}
