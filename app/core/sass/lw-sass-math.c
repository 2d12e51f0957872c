/* The integer instructions that addresses and guards are made with. */

#include <string.h>

#include "core/sass/lw-sass.h"

typedef struct
{
  const LwSassOp *op;
  LwSassReadFunc read;
  LwSassWriteFunc write;
  gpointer data;

  const LwSassOperand *result;
  const LwSassOperand *carry; /* NULL if it has no carry out */
  const LwSassOperand *sources;
  guint n_sources;
  gboolean is_known; /* all that has been read so far */
} Sum;

static guint32
read_word (Sum *sum, guint source, guint word)
{
  const LwSassOperand *operand = source < sum->n_sources ? &sum->sources[source] : NULL;
  guint32 value = 0;

  if (operand != NULL && operand->kind == LW_OPERAND_NUMBER && (word == 0 || operand->value == 0))
    return operand->value;
  sum->is_known &= operand != NULL && sum->read (operand, word, &value, sum->data);
  return value;
}

/* With a 33rd bit, which is set in a negated 0 and so carries. */
static guint64
get_term (Sum *sum, guint source)
{
  guint32 value = read_word (sum, source, 0);

  switch (source < sum->n_sources ? sum->sources[source].sign : 0)
    {
    case '-':
      return (guint64) (guint32) ~value + 1;
    case '~':
      return (guint32) ~value;
    case '!':
      return value == 0;
    default:
      return value;
    }
}

static guint32
get (Sum *sum, guint source)
{
  return (guint32) get_term (sum, source);
}

static guint64
get_pair (Sum *sum, guint source)
{
  sum->is_known &= source < sum->n_sources && sum->sources[source].sign == 0;
  return read_word (sum, source, 0) | (guint64) read_word (sum, source, 1) << 32;
}

/* Writes nothing if an input was not known. */
static void
put (Sum *sum, const LwSassOperand *operand, guint word, guint64 value)
{
  if (sum->is_known && operand != NULL && operand->kind == LW_OPERAND_REGISTER &&
      operand->value + word < LW_SLOT_THREAD)
    sum->write ((int) (operand->value + word), (guint32) value, sum->data);
}

static void
put_with_carry (Sum *sum, guint64 total)
{
  put (sum, sum->result, 0, total);
  if (total >> 32 <= 1)
    put (sum, sum->carry, 0, total >> 32);
}

static void
compute_move (Sum *sum)
{
  gboolean is_pair = lw_sass_has (sum->op, " 64 ") ||
                     (lw_sass_is (sum->op, " CS2R ") && !lw_sass_has (sum->op, " 32 "));
  guint64 value = is_pair ? get_pair (sum, 0) : get (sum, 0);

  sum->is_known &= sum->n_sources == 1;
  put (sum, sum->result, 0, value);
  if (is_pair)
    put (sum, sum->result, 1, value >> 32);
}

/* Terms, and with .X the carries that come in. */
static void
compute_add (Sum *sum)
{
  guint64 total = 0;
  guint n_terms = 0;

  for (guint i = 0; i < sum->n_sources; i++)
    {
      guint64 term = get_term (sum, i);

      total += term;
      n_terms += term != 0 && !sum->sources[i].is_predicate;
    }

  /* Which of two predicates gets a single carry is the hardware's secret. */
  if (total >> 32 != 0 && (n_terms > 2 || (sum->sources - sum->result == 3 &&
                                           sum->result[2].kind == LW_OPERAND_REGISTER)))
    sum->carry = NULL;
  put_with_carry (sum, total);
  if (total >> 32 == 0 && sum->sources - sum->result == 3)
    put (sum, sum->result + 2, 0, 0);
}

static void
compute_multiply (Sum *sum)
{
  guint32 a = get (sum, 0);
  guint32 b = get (sum, 1);
  guint64 product = lw_sass_has (sum->op, " U32 ") ? (guint64) a * b
                                                   : (guint64) ((gint64) (gint32) a * (gint32) b);
  gboolean has_carry = lw_sass_has (sum->op, " X ");

  if (!lw_sass_has (sum->op, " WIDE HI "))
    {
      put (sum, sum->result, 0, product + get (sum, 2) + (has_carry ? get (sum, 3) : 0));
      return;
    }

  product += get_pair (sum, 2);
  sum->is_known &= !has_carry;
  put (sum, sum->result, 0, lw_sass_has (sum->op, " HI ") ? product >> 32 : product);
  if (lw_sass_has (sum->op, " WIDE "))
    put (sum, sum->result, 1, product >> 32);
}

/* (a << shift) + b. With .HI, a is the low half of a pair, and the high half of the result counts.
 */
static void
compute_scaled_add (Sum *sum)
{
  gboolean is_high = lw_sass_has (sum->op, " HI ");
  gboolean has_half = is_high && !lw_sass_has (sum->op, " SX32 ");
  guint64 low = get (sum, 0);
  guint64 pair = has_half ? low | (guint64) get (sum, 2) << 32 : (guint64) (gint64) (gint32) low;
  guint32 shift = get (sum, has_half ? 3 : 2);
  guint64 total =
      get_term (sum, 1) + (lw_sass_has (sum->op, " X ") ? get (sum, has_half ? 4 : 3) : 0);

  sum->is_known &= shift < 32 && sum->sources[0].sign == 0;
  put_with_carry (sum, total + (guint32) (pair << (shift % 32) >> (is_high ? 32 : 0)));
}

static void
compute_shift (Sum *sum)
{
  guint64 pair = get (sum, 0) | (guint64) get (sum, 2) << 32;
  guint32 shift = get (sum, 1);

  sum->is_known &= shift < 32;
  if (lw_sass_has (sum->op, " L "))
    pair <<= shift % 32;
  else
    pair = lw_sass_has (sum->op, " S32 S64 ") ? (guint64) ((gint64) pair >> shift % 32)
                                              : pair >> shift % 32;
  put (sum, sum->result, 0, lw_sass_has (sum->op, " HI ") ? pair >> 32 : pair);
}

/* Any function of three bits, by its truth table. */
static guint32
look_up (Sum *sum)
{
  guint32 a = get (sum, 0);
  guint32 b = get (sum, 1);
  guint32 c = get (sum, 2);
  guint32 table = get (sum, 3);
  guint32 value = 0;

  for (guint row = 0; row < 8; row++)
    if (table >> row & 1)
      value |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  return value;
}

static void
compute_logic (Sum *sum)
{
  guint32 value = look_up (sum);

  put (sum, sum->result, 0, value);
  if (sum->result != sum->op->operands && get (sum, 4) == 0)
    put (sum, sum->op->operands, 0, value != 0);
}

static void
compute_predicate_logic (Sum *sum)
{
  put (sum, sum->result, 0, look_up (sum) & 1);
}

static void
compute_select (Sum *sum)
{
  put (sum, sum->result, 0, get (sum, get (sum, 2) ? 0 : 1));
}

static void
compute_magnitude (Sum *sum)
{
  guint32 value = get (sum, 0);

  put (sum, sum->result, 0, value >> 31 ? -value : value);
}

static int
compare (Sum *sum)
{
  guint32 bias = lw_sass_has (sum->op, " U32 ") ? 0 : 1U << 31;
  guint32 a = get (sum, 0) ^ bias;
  guint32 b = get (sum, 1) ^ bias;

  return (a > b) - (a < b);
}

static void
compute_extreme (Sum *sum)
{
  put (sum, sum->result, 0, get (sum, (compare (sum) < 0) == (get (sum, 2) != 0) ? 0 : 1));
}

/* With .EX these are the high halves, and where they are equal the low ones have decided. */
static void
compute_comparison (Sum *sum)
{
  static const char *const true_for[] = { " LT LE NE ", " EQ LE GE ", " GT GE NE " };
  int order = compare (sum);
  guint32 holds = order == 0 && lw_sass_has (sum->op, " EX ")
                      ? get (sum, 3)
                      : (guint32) lw_sass_has (sum->op, true_for[order + 1]);
  guint32 other = get (sum, 2);

  if (lw_sass_has (sum->op, " AND "))
    put (sum, sum->result, 0, holds & other);
  else if (lw_sass_has (sum->op, " OR "))
    put (sum, sum->result, 0, holds | other);
}

static gboolean
find_operands (Sum *sum, gboolean makes_predicates)
{
  const LwSassOperand *end = sum->op->operands + sum->op->n_operands;

  sum->result = sum->op->operands + (!makes_predicates && sum->op->operands[0].is_predicate);
  sum->sources = sum->result + (makes_predicates ? 2 : 1);
  if (!makes_predicates && sum->sources < end && sum->sources->is_predicate)
    sum->carry = sum->sources;
  while (!makes_predicates && sum->sources < end && sum->sources->is_predicate)
    sum->sources++;
  sum->n_sources = (guint) (end - sum->sources);
  return sum->sources < end;
}

static gboolean
is_same_register (const LwSassOperand *a, const LwSassOperand *b)
{
  return a->kind == LW_OPERAND_REGISTER && b->kind == LW_OPERAND_REGISTER && a->value == b->value;
}

gboolean
lw_sass_is_increment (const LwSassOp *op)
{
  gboolean is_sum = lw_sass_is (op, " IADD IADD3 UIADD3 VIADD ") ||
                    (lw_sass_is (op, " IMAD ") && lw_sass_has (op, " IADD "));
  gboolean is_product = lw_sass_is (op, " IMAD UIMAD ") && lw_sass_has_only (op, " U32 X ");
  guint n_uses = 0;

  for (guint i = 1; i < op->n_operands; i++)
    {
      const LwSassOperand *operand = &op->operands[i];

      if (operand->is_indexed)
        return FALSE;
      if (is_same_register (operand, op->operands))
        n_uses += operand->sign == 0 && (is_sum || (is_product && i == 3)) ? 1 : 2;
    }
  return n_uses == 1 && op->n_written > 0 && !op->operands[0].is_predicate &&
         !lw_sass_is_guarded (op);
}

void
lw_sass_compute (const LwSassOp *op, LwSassReadFunc read, LwSassWriteFunc write, gpointer data)
{
  static const struct
  {
    const char *opcodes;
    const char *modifiers;
    void (*compute) (Sum *sum);
  } rules[] = {
    { " MOV UMOV LDC ULDC LDCU S2R S2UR CS2R ", " 32 64 ", compute_move },
    { " IADD IADD3 UIADD3 VIADD ", " X ", compute_add },
    { " IMAD UIMAD ", " MOV SHL IADD U32 X WIDE HI ", compute_multiply },
    { " LEA ULEA ", " HI X SX32 ", compute_scaled_add },
    { " SHF USHF ", " L R HI U32 S32 U64 S64 ", compute_shift },
    { " LOP3 ULOP3 ", " LUT ", compute_logic },
    { " PLOP3 UPLOP3 ", " LUT ", compute_predicate_logic },
    { " SEL USEL ", " ", compute_select },
    { " IABS ", " ", compute_magnitude },
    { " IMNMX VIMNMX ", " U32 ", compute_extreme },
    { " ISETP UISETP ", " LT LE EQ NE GE GT U32 AND OR EX ", compute_comparison },
  };
  Sum sum = { op, read, write, data, .is_known = TRUE };

  for (guint i = 0; op->n_written > 0 && i < G_N_ELEMENTS (rules); i++)
    if (lw_sass_is (op, rules[i].opcodes))
      {
        if (lw_sass_has_only (op, rules[i].modifiers) &&
            find_operands (&sum, lw_sass_is (op, " PLOP3 UPLOP3 ISETP UISETP ")))
          rules[i].compute (&sum);
        return;
      }
}
