#include "core/sass/lw-mbarrier.h"

#include "core/sass/lw-sass.h"

/* The counts are kept negated. */
#define COUNT_BITS 20
#define BYTES_BITS 21
#define EXPECTED_SHIFT 1
#define BYTES_SHIFT 21
#define PENDING_SHIFT 43
#define PARITY_SHIFT 63

/* Stands for all that the code alone does not tell. The layout does not depend on the count.
 * It is odd, so that no product of it is shifted out of the word. */
#define ANY_VALUE 161

static int
get_negated (guint64 word, guint shift, guint n_bits)
{
  return (int) ((gint64) (-(word >> shift) << (64 - n_bits)) >> (64 - n_bits));
}

gboolean
lw_mbarrier_decode (guint64 word, LwMbarrier *state)
{
  int expected = get_negated (word, EXPECTED_SHIFT, COUNT_BITS);
  int pending = get_negated (word, PENDING_SHIFT, COUNT_BITS);

  *state = (LwMbarrier){ (guint) expected, (guint) pending,
                         get_negated (word, BYTES_SHIFT, BYTES_BITS), word >> PARITY_SHIFT };
  return (word & 1) == 0 && expected > 0 && pending >= 0 && (pending > 0 || state->bytes != 0);
}

static gboolean
read_operand (const LwSassOperand *operand, guint word, guint32 *value, gpointer data)
{
  const guint32 *registers = data;

  *value = operand->kind == LW_OPERAND_REGISTER && operand->value + word < LW_N_SLOTS
               ? registers[operand->value + word]
               : ANY_VALUE;
  return TRUE;
}

static void
write_result (int slot, guint32 value, gpointer data)
{
  ((guint32 *) data)[LW_N_SLOTS + slot] = value;
}

/* Both halves hold the count, which may be too large for its field here. */
static gboolean
is_fresh_word (guint32 low, guint32 high)
{
  return low % 2 == 0 && high == low << (PENDING_SHIFT - 32 - EXPECTED_SHIFT);
}

/* The word is put together right before it is stored, so guards and branches do not matter. */
gboolean
lw_mbarrier_check_layout (const GArray *code)
{
  g_autofree guint32 *registers = g_new (guint32, 2 * LW_N_SLOTS);
  guint32 *results = registers + LW_N_SLOTS;

  for (guint slot = 0; slot < LW_N_SLOTS; slot++)
    registers[slot] = ANY_VALUE;

  for (guint i = 0; i < code->len; i++)
    {
      const LwSassOperand *last;
      guint32 low;
      guint32 high;
      LwSassOp op;

      lw_sass_parse (lw_flow_get_text (code, i), &op);
      last = &op.operands[MAX (op.n_operands, 1) - 1];
      read_operand (last, 0, &low, registers);
      read_operand (last, 1, &high, registers);
      if (lw_sass_is (&op, " SYNCS ") && lw_sass_has (&op, " EXCH ") && !is_fresh_word (low, high))
        return FALSE;

      /* A debug build moves each lane's word into the uniform registers in turn. */
      for (guint j = 0; j < op.n_written; j++)
        results[op.written[j]] = lw_sass_is (&op, " R2UR ") ? low : ANY_VALUE;
      lw_sass_compute (&op, read_operand, write_result, registers);
      for (guint j = 0; j < op.n_written; j++)
        registers[op.written[j]] = results[op.written[j]];
    }
  return TRUE;
}
