/* The integer instructions that addresses and guards are made with: their operands, and arithmetic.
 */

#include <math.h>
#include <string.h>

#include "core/sass/lw-sass-private.h"

typedef struct
{
  const char *opcodes;
  const char *modifiers;
  void (*compute) (LwSassMath *math);
} Rule;

/* @size is 1, 2 or 4. */
static guint32
read_constant (LwSassMath *self, const LwSassOperand *operand, guint word, guint size)
{
  LwSassOperand index = { LW_OPERAND_REGISTER, operand->index };
  LwSassOperand aligned = { LW_OPERAND_CONSTANT };
  guint32 offset = 0;
  guint32 value = 0;

  self->is_known &= !operand->is_indexed || self->read (&index, 0, &offset, self->data);
  offset += operand->value & 0xffffff;
  aligned.value = LW_SASS_CONSTANT (operand->value >> 24, offset & ~3U);
  self->is_known = self->is_known && offset < LW_SASS_BANK_SIZE - 4 * word && offset % size == 0 &&
                   self->read (&aligned, word, &value, self->data);
  return value >> offset % 4 * 8;
}

static guint32
read_word (LwSassMath *self, guint source, guint word)
{
  const LwSassOperand *operand = &self->sources[MIN (source, self->n_sources - 1)];
  guint32 value = 0;

  self->is_known &= source < self->n_sources;
  if (operand->kind == LW_OPERAND_NUMBER)
    return word == 0 ? operand->value : operand->high;
  if (operand->kind == LW_OPERAND_CONSTANT)
    return read_constant (self, operand, word, 4);
  self->is_known &=
      operand->kind == LW_OPERAND_REGISTER && self->read (operand, word, &value, self->data);
  return value;
}

static char
get_sign (const LwSassMath *self, guint source)
{
  return self->sources[MIN (source, self->n_sources - 1)].sign;
}

/* With a 33rd bit, which is set in a negated 0 and so carries. */
static guint64
get_term (LwSassMath *self, guint source)
{
  guint32 value = read_word (self, source, 0);

  switch (get_sign (self, source))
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

guint32
lw_sass_math_get (LwSassMath *self, guint source)
{
  return (guint32) get_term (self, source);
}

guint64
lw_sass_math_get_pair (LwSassMath *self, guint source)
{
  guint64 pair = read_word (self, source, 0) | (guint64) read_word (self, source, 1) << 32;
  char sign = get_sign (self, source);

  return sign == '-' ? -pair : sign == '~' ? ~pair : pair;
}

guint32
lw_sass_math_get_lane (LwSassMath *self)
{
  guint32 lane = 0;

  self->is_known &=
      self->read (&(LwSassOperand){ LW_OPERAND_REGISTER, LW_SLOT_LANE }, 0, &lane, self->data);
  return lane;
}

void
lw_sass_math_put (LwSassMath *self, const LwSassOperand *operand, guint word, guint64 value)
{
  if (self->is_known && operand->kind == LW_OPERAND_REGISTER &&
      operand->value + word < LW_SLOT_THREAD)
    self->write ((int) (operand->value + word), (guint32) value, self->data);
}

void
lw_sass_math_put_result (LwSassMath *self, guint64 value, gboolean is_pair)
{
  lw_sass_math_put (self, self->result, 0, value);
  if (is_pair)
    lw_sass_math_put (self, self->result, 1, value >> 32);
}

static void
put_carry (LwSassMath *math, guint index, guint64 value)
{
  if (index < math->n_carries)
    lw_sass_math_put (math, &math->carries[index], 0, value);
}

/* R2UR takes the value of any one lane. The compiler uses it where all lanes have the same. */
static void
compute_move (LwSassMath *math)
{
  gboolean is_pair = lw_sass_has (math->op, " 64 ") ||
                     (lw_sass_is (math->op, " CS2R ") && !lw_sass_has (math->op, " 32 "));

  math->is_known &= math->n_sources == 1 && math->result == math->op->operands;
  lw_sass_math_put_result (
      math, is_pair ? lw_sass_math_get_pair (math, 0) : lw_sass_math_get (math, 0), is_pair);
}

/* A wide load may reach past the last argument. Its other words are still good. */
static void
compute_constant (LwSassMath *math)
{
  guint size = lw_sass_get_size (math->op);
  guint n_unused = 32 - 8 * MIN (size, 4);
  gboolean is_signed = lw_sass_has (math->op, " S8 S16 ");
  gboolean known[4];
  guint32 words[4];

  if (math->n_sources != 1 || math->sources->kind != LW_OPERAND_CONSTANT)
    return;

  for (guint i = 0; 4 * i < size; i++)
    {
      math->is_known = TRUE;
      words[i] = read_constant (math, math->sources, i, MIN (size, 4)) << n_unused;
      known[i] = math->is_known;
    }
  for (guint i = 0; 4 * i < size; i++)
    {
      math->is_known = known[i];
      lw_sass_math_put (math, math->result, i,
                        is_signed ? (guint32) ((gint32) words[i] >> n_unused)
                                  : words[i] >> n_unused);
    }
}

/* Terms, and with .X the carries that come in. */
static guint64
add_terms (LwSassMath *math)
{
  guint64 total = 0;

  for (guint i = 0; i < math->n_sources; i++)
    total += get_term (math, i);
  return total;
}

static gboolean
has_two_carries (const LwSassMath *math)
{
  return math->n_carries == 2 && math->carries[1].kind == LW_OPERAND_REGISTER;
}

static void
compute_add (LwSassMath *math)
{
  guint64 total = 0;

  if (lw_sass_has (math->op, " 64 "))
    {
      for (guint i = 0; i < math->n_sources; i++)
        total += lw_sass_math_get_pair (math, i);
      math->is_known &= !lw_sass_has (math->op, " X ");
      lw_sass_math_put_result (math, total, TRUE);
      return;
    }

  total = add_terms (math);
  lw_sass_math_put_result (math, total, FALSE);
  /* Which of two predicates gets a single carry is the hardware's secret. */
  if (has_two_carries (math) ? total >> 32 == 0 || total >> 32 == 2 : total >> 32 <= 1)
    {
      put_carry (math, 0, total >> 32 != 0);
      put_carry (math, 1, total >> 32 != 0);
    }
}

static void
estimate_carries (LwSassMath *math)
{
  if (has_two_carries (math) && add_terms (math) >> 32 == 1)
    {
      put_carry (math, 0, 1);
      put_carry (math, 1, 0);
    }
}

static void
compute_multiply (LwSassMath *math)
{
  guint32 a = lw_sass_math_get (math, 0);
  guint32 b = lw_sass_math_get (math, 1);
  guint64 product = lw_sass_has (math->op, " U32 ") ? (guint64) a * b
                                                    : (guint64) ((gint64) (gint32) a * (gint32) b);
  guint32 carry = lw_sass_has (math->op, " X ") ? lw_sass_math_get (math, 3) : 0;
  gboolean is_high = lw_sass_has (math->op, " HI ");
  guint64 total;

  if (!is_high && !lw_sass_has (math->op, " WIDE "))
    {
      lw_sass_math_put_result (math, product + lw_sass_math_get (math, 2) + carry, FALSE);
      return;
    }

  total = product + lw_sass_math_get_pair (math, 2) + carry;
  lw_sass_math_put_result (math, is_high ? total >> 32 : total, !is_high);
  if (lw_sass_has (math->op, " U32 ") && carry == 0 && get_sign (math, 2) == 0)
    put_carry (math, 0, total < product);
}

/* (a << shift) + b. With .HI, a is the low half of a pair, and the high half of the result counts.
 * The sign of a applies after the shift. */
static void
compute_scaled_add (LwSassMath *math)
{
  gboolean is_high = lw_sass_has (math->op, " HI ");
  gboolean has_half = is_high && !lw_sass_has (math->op, " SX32 ");
  guint64 low = read_word (math, 0, 0);
  guint64 pair =
      has_half ? low | (guint64) lw_sass_math_get (math, 2) << 32 : (guint64) (gint32) low;
  guint32 shift = lw_sass_math_get (math, has_half ? 3 : 2);
  guint64 total = (guint32) (pair << (shift % 32) >> (is_high ? 32 : 0));

  if (get_sign (math, 0) != 0)
    total = (guint64) (guint32) ~total + (get_sign (math, 0) == '-');
  total += get_term (math, 1);
  if (lw_sass_has (math->op, " X "))
    total += lw_sass_math_get (math, has_half ? 4 : 3);

  math->is_known &= shift < 32;
  lw_sass_math_put_result (math, total, FALSE);
  if (total >> 32 <= 1)
    put_carry (math, 0, total >> 32);
}

static void
compute_magnitude (LwSassMath *math)
{
  guint32 value = lw_sass_math_get (math, 0);

  lw_sass_math_put_result (math, value >> 31 ? -value : value, FALSE);
}

/* An integer division starts from the reciprocal of the divisor as a float, and corrects the error
 * of that. */

typedef union
{
  guint32 bits;
  float number;
} Float;

static void
estimate_divisor (LwSassMath *math)
{
  guint32 value = lw_sass_math_get (math, 0);
  double exact = lw_sass_has (math->op, " U32 ") ? (double) value : (double) (gint32) value;
  Float result = { .number = (float) exact };

  if (result.number < exact)
    result.number = nextafterf (result.number, INFINITY);
  math->is_known &= lw_sass_has (math->op, " RP ") && get_sign (math, 0) == 0;
  lw_sass_math_put_result (math, result.bits, FALSE);
}

static void
estimate_reciprocal (LwSassMath *math)
{
  Float value = { lw_sass_math_get (math, 0) };

  math->is_known &=
      *math->op->modifiers != '\0' && get_sign (math, 0) == 0 && isnormal (value.number);
  if (math->is_known)
    lw_sass_math_put_result (math, (Float){ .number = 1 / value.number }.bits, FALSE);
}

static void
estimate_factor (LwSassMath *math)
{
  Float value = { lw_sass_math_get (math, 0) };

  math->is_known &= g_str_equal (math->op->modifiers, ".FTZ.U32.TRUNC.NTZ") &&
                    get_sign (math, 0) == 0 && value.number < 0x1p32F;
  if (math->is_known)
    lw_sass_math_put_result (math, (guint32) MAX (value.number, 0), FALSE);
}

static const Rule exact_rules[] = {
  { " MOV UMOV S2R S2UR CS2R R2UR ", " 32 64 BROADCAST ", compute_move },
  { " LDC ULDC LDCU ", " U8 S8 U16 S16 64 128 ", compute_constant },
  { " IADD IADD3 UIADD3 VIADD ", " X 64 ", compute_add },
  { " IMAD UIMAD ", " MOV SHL IADD U32 X WIDE HI ", compute_multiply },
  { " ISETP UISETP ", " LT LE EQ NE GE GT U32 S32 U64 S64 AND OR XOR EX ",
    lw_sass_compute_comparison },
  { " LEA ULEA ", " HI X SX32 ", compute_scaled_add },
  { " SHF USHF ", " L R W HI U32 S32 U64 S64 ", lw_sass_compute_shift },
  { " LOP3 ULOP3 ", " LUT ", lw_sass_compute_logic },
  { " PLOP3 UPLOP3 ", " LUT ", lw_sass_compute_predicate_logic },
  { " SEL USEL ", " 64 ", lw_sass_compute_select },
  { " IABS UIABS ", " ", compute_magnitude },
  { " IMNMX UIMNMX VIMNMX UVIMNMX VIMNMX3 VIADDMNMX ", " U32 S32 U64 S64 RELU ",
    lw_sass_compute_extreme },
  { " PRMT UPRMT ", " ", lw_sass_compute_permutation },
  { " SGXT USGXT ", " W U32 ", lw_sass_compute_extension },
  { " BMSK UBMSK ", " W ", lw_sass_compute_mask },
  { " BREV UBREV ", " ", lw_sass_compute_reversal },
  { " POPC UPOPC ", " ", lw_sass_compute_bit_count },
  { " FLO UFLO ", " U32 SH ", lw_sass_compute_leading_bit },
  { " SHFL ", " IDX ", lw_sass_compute_shuffle },
  { " VOTE VOTEU ", " ALL ANY ", lw_sass_compute_vote },
  { " ELECT ", " ", lw_sass_compute_election },
  { NULL },
};

static const Rule estimating_rules[] = {
  { " IADD3 UIADD3 ", " X ", estimate_carries },
  { " I2F UI2F ", " U32 RP ", estimate_divisor },
  { " MUFU ", " RCP ", estimate_reciprocal },
  { " F2I UF2I ", " FTZ U32 TRUNC NTZ ", estimate_factor },
  { NULL },
};

/* Predicates that are results stand before or behind the register that is one. */
static gboolean
find_operands (LwSassMath *math)
{
  const LwSassOp *op = math->op;
  const LwSassOperand *end = op->operands + op->n_operands;

  math->result = op->operands;
  if (lw_sass_is (op, " PLOP3 UPLOP3 ISETP UISETP ELECT "))
    math->sources = math->result + 2;
  else if (lw_sass_is (op, " VOTE VOTEU "))
    math->sources = op->operands + MAX (op->n_operands, 2) - 1;
  else
    {
      while (math->result < end - 1 && math->result->is_predicate)
        math->result++;
      math->carries = math->sources = math->result + 1;
      while (math->sources < end && math->sources->is_predicate)
        math->sources++;
      math->n_carries = (guint) (math->sources - math->carries);
    }
  math->n_sources = (guint) (end - math->sources);
  return math->sources < end;
}

static void
apply (const Rule *rules, LwSassMath *math)
{
  if (math->op->n_written == 0 || math->op->writes_anything)
    return;
  while (rules->opcodes != NULL && !lw_sass_is (math->op, rules->opcodes))
    rules++;
  if (rules->opcodes != NULL && lw_sass_has_only (math->op, rules->modifiers) &&
      find_operands (math))
    rules->compute (math);
}

void
lw_sass_compute (const LwSassOp *op, LwSassReadFunc read, LwSassWriteFunc write, gpointer data)
{
  apply (exact_rules, &(LwSassMath){ op, read, write, data, .is_known = TRUE });
}

void
lw_sass_estimate (const LwSassOp *op, LwSassReadFunc read, LwSassWriteFunc write, gpointer data)
{
  apply (estimating_rules, &(LwSassMath){ op, read, write, data, .is_known = TRUE });
}

GStrv
lw_sass_list_computed (void)
{
  const Rule *const tables[] = { exact_rules, estimating_rules };
  g_autoptr (GString) words = g_string_new (NULL);

  for (guint i = 0; i < G_N_ELEMENTS (tables); i++)
    for (const Rule *rule = tables[i]; rule->opcodes != NULL; rule++)
      g_string_append (words, rule->opcodes + 1);
  return g_strsplit (g_strchomp (words->str), " ", -1);
}

static gboolean
can_add_at (const LwSassOp *op, guint source)
{
  if (lw_sass_is (op, " IMAD UIMAD "))
    return !lw_sass_has (op, " HI ") &&
           (source == 2 || (source == 0 && !lw_sass_has (op, " WIDE ") &&
                            op->operands[2].kind == LW_OPERAND_NUMBER &&
                            op->operands[2].value == 1 && op->operands[2].sign == 0));
  if (lw_sass_is (op, " LEA ULEA "))
    return source == 1;
  return lw_sass_is (op, " MOV UMOV IADD IADD3 UIADD3 VIADD ") && lw_sass_has_only (op, " X 64 ");
}

gboolean
lw_sass_is_addend (const LwSassOp *op, guint operand)
{
  const LwSassOperand *addend = &op->operands[operand];
  LwSassMath math = { op };

  if (op->n_written == 0 || op->operands[0].kind != LW_OPERAND_REGISTER ||
      op->operands[0].is_predicate || addend->kind != LW_OPERAND_REGISTER || addend->is_predicate ||
      addend->sign != 0 || addend->value + 1 >= LW_SLOT_THREAD || !find_operands (&math) ||
      addend < math.sources || !can_add_at (op, (guint) (addend - math.sources)))
    return FALSE;

  for (const LwSassOperand *other = math.sources; other < op->operands + op->n_operands; other++)
    if (other->is_indexed ||
        (other != addend && other->kind == LW_OPERAND_REGISTER &&
         other->value - addend->value <= (guint) lw_sass_has (op, " 64 WIDE ")))
      return FALSE;
  return TRUE;
}
