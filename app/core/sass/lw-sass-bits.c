/* The instructions that shift, rearrange, count and compare bits. */

#include "core/sass/lw-sass-private.h"

#define get lw_sass_math_get

static void
put (LwSassMath *math, guint64 value)
{
  lw_sass_math_put_result (math, value, FALSE);
}

/* With .W a count wraps around at @limit, and otherwise it stops there. */
static guint32
get_count (LwSassMath *math, guint source, guint32 limit)
{
  guint32 count = get (math, source);

  return lw_sass_has (math->op, " W ") ? count % limit : MIN (count, limit);
}

void
lw_sass_compute_shift (LwSassMath *math)
{
  guint64 pair = get (math, 0) | (guint64) get (math, 2) << 32;
  guint32 shift = get_count (math, 1, lw_sass_has (math->op, " U64 S64 ") ? 64 : 32);

  if (lw_sass_has (math->op, " L "))
    pair = shift < 64 ? pair << shift : 0;
  else if (lw_sass_has (math->op, " S32 S64 "))
    pair = (guint64) ((gint64) pair >> MIN (shift, 63));
  else
    pair = shift < 64 ? pair >> shift : 0;
  put (math, lw_sass_has (math->op, " HI ") ? pair >> 32 : pair);
}

/* Any function of three bits, by its truth table. An input that is not known may not matter. */
static guint32
look_up (LwSassMath *math)
{
  static const guint32 rows_without[] = { 0x0f, 0x33, 0x55 };
  guint32 table = get (math, 3);
  guint32 inputs[3];
  guint32 value = 0;

  for (guint i = 0; i < G_N_ELEMENTS (inputs); i++)
    inputs[i] = ((table ^ table >> (4 >> i)) & rows_without[i]) != 0 ? get (math, i) : 0;
  for (guint row = 0; row < 8; row++)
    if (table >> row & 1)
      value |= (row & 4 ? inputs[0] : ~inputs[0]) & (row & 2 ? inputs[1] : ~inputs[1]) &
               (row & 1 ? inputs[2] : ~inputs[2]);
  return value;
}

void
lw_sass_compute_logic (LwSassMath *math)
{
  guint32 value = look_up (math);

  put (math, value);
  if (math->result != math->op->operands && get (math, 4) == 0)
    lw_sass_math_put (math, math->op->operands, 0, value != 0);
}

void
lw_sass_compute_predicate_logic (LwSassMath *math)
{
  put (math, look_up (math) & 1);
}

static gboolean
has_pairs (const LwSassMath *math)
{
  return lw_sass_has (math->op, " 64 U64 S64 ");
}

void
lw_sass_compute_select (LwSassMath *math)
{
  guint source = get (math, 2) ? 0 : 1;

  lw_sass_math_put_result (
      math, has_pairs (math) ? lw_sass_math_get_pair (math, source) : get (math, source),
      has_pairs (math));
}

/* A number's place in the order of the instruction's type. This is its own inverse. */
static guint64
to_order (const LwSassMath *math, guint64 value)
{
  if (lw_sass_has (math->op, " U32 U64 "))
    return value;
  return value ^ G_GUINT64_CONSTANT (1) << (has_pairs (math) ? 63 : 31);
}

static guint64
get_order (LwSassMath *math, guint source)
{
  return to_order (math,
                   has_pairs (math) ? lw_sass_math_get_pair (math, source) : get (math, source));
}

/* The predicate behind the numbers asks for the least. VIADDMNMX adds the first two. */
void
lw_sass_compute_extreme (LwSassMath *math)
{
  gboolean adds = lw_sass_is (math->op, " VIADDMNMX ");
  guint n_numbers = adds || lw_sass_is (math->op, " VIMNMX3 ") ? 3 : 2;
  gboolean wants_least = get (math, n_numbers) != 0;
  guint64 best = adds ? to_order (math, get (math, 0) + get (math, 1)) : get_order (math, 0);

  for (guint i = adds ? 2 : 1; i < n_numbers; i++)
    {
      guint64 other = get_order (math, i);

      best = wants_least ? MIN (best, other) : MAX (best, other);
    }
  if (lw_sass_has (math->op, " RELU "))
    best = MAX (best, to_order (math, 0));

  /* The compiler never sets the last predicate of the 64-bit form. */
  if (math->n_sources == n_numbers + 1 || get (math, n_numbers + 1) == 0)
    lw_sass_math_put_result (math, to_order (math, best), has_pairs (math));
}

/* With .EX these are the high halves, and where they are equal the low ones have decided. */
void
lw_sass_compute_comparison (LwSassMath *math)
{
  guint64 a = get_order (math, 0);
  guint64 b = get_order (math, 1);
  const char *true_for = a < b ? " LT LE NE " : a > b ? " GT GE NE " : " EQ LE GE ";
  guint32 holds = a == b && lw_sass_has (math->op, " EX ")
                      ? get (math, 3)
                      : (guint32) lw_sass_has (math->op, true_for);
  guint32 other = get (math, 2);

  if (lw_sass_has (math->op, " AND "))
    put (math, holds & other);
  else if (lw_sass_has (math->op, " OR "))
    put (math, holds | other);
  else if (lw_sass_has (math->op, " XOR "))
    put (math, holds ^ other);
}

/* Each digit of the selector names one of eight bytes, or with bit 3 its sign. */
void
lw_sass_compute_permutation (LwSassMath *math)
{
  guint32 selector = get (math, 1);
  guint32 value = 0;

  for (guint i = 0; i < 4; i++, selector >>= 4)
    {
      guint32 byte = get (math, selector & 4 ? 2 : 0) >> 8 * (selector & 3) & 0xff;

      value |= (selector & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
    }
  put (math, value);
}

void
lw_sass_compute_extension (LwSassMath *math)
{
  guint64 limit = G_GUINT64_CONSTANT (1) << get_count (math, 1, 32);
  guint64 value = get (math, 0) % limit;

  put (math, !lw_sass_has (math->op, " U32 ") && 2 * value >= limit ? value - limit : value);
}

void
lw_sass_compute_mask (LwSassMath *math)
{
  guint32 first = get_count (math, 0, 32);

  put (math, ((G_GUINT64_CONSTANT (1) << get_count (math, 1, 32)) - 1) << first);
}

void
lw_sass_compute_reversal (LwSassMath *math)
{
  guint32 value = get (math, 0);
  guint32 reversed = 0;

  for (guint i = 0; i < 32; i++)
    reversed |= (value >> i & 1) << (31 - i);
  put (math, reversed);
}

void
lw_sass_compute_bit_count (LwSassMath *math)
{
  put (math, (guint) __builtin_popcount (get (math, 0)));
}

/* The highest bit that differs from the sign, or with .SH its distance from bit 31; else -1. */
void
lw_sass_compute_leading_bit (LwSassMath *math)
{
  guint32 value = get (math, 0);
  int bit = g_bit_nth_msf (value >> 31 && !lw_sass_has (math->op, " U32 ") ? ~value : value, -1);

  put (math, (guint32) (bit >= 0 && lw_sass_has (math->op, " SH ") ? 31 - bit : bit));
}

/* The rest involve other lanes, and have a result only where this lane alone decides it. */

void
lw_sass_compute_shuffle (LwSassMath *math)
{
  if (lw_sass_has (math->op, " IDX ") && get (math, 2) == 0x1f &&
      get (math, 1) == lw_sass_math_get_lane (math))
    put (math, get (math, 0));
}

void
lw_sass_compute_vote (LwSassMath *math)
{
  guint32 own = get (math, 0);

  if (lw_sass_has (math->op, own ? " ANY " : " ALL ") && math->sources[-1].is_predicate)
    lw_sass_math_put (math, &math->sources[-1], 0, own);
}

/* The lowest of the lanes that take part is elected. */
void
lw_sass_compute_election (LwSassMath *math)
{
  if (get (math, 0) != 0 && lw_sass_math_get_lane (math) == 0)
    put (math, TRUE);
}
