/* The arithmetic types, and conversions between them. */

#include "core/values/lw-scalar.h"

#include <glib/gi18n.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "core/values/lw-token.h"

#define INT_BITS 32

static const struct
{
  const char *name;
  guint size;
  gboolean is_signed;
  const char *other_names; /* Numba's, and the host compiler's */
  LwNumberType small_float;
} types[] = {
  [LW_SCALAR_NONE] = { "", 0 },
  [LW_SCALAR_BOOL] = { "bool", 1, FALSE, "_Bool" },
  [LW_SCALAR_CHAR] = { "char", 1, CHAR_MIN < 0 },
  [LW_SCALAR_SIGNED_CHAR] = { "signed char", 1, TRUE, "int8" },
  [LW_SCALAR_UNSIGNED_CHAR] = { "unsigned char", 1, FALSE, "uint8" },
  [LW_SCALAR_CHAR8] = { "char8_t", 1, FALSE },
  [LW_SCALAR_SHORT] = { "short", 2, TRUE, "int16" },
  [LW_SCALAR_UNSIGNED_SHORT] = { "unsigned short", 2, FALSE, "uint16" },
  [LW_SCALAR_CHAR16] = { "char16_t", 2, FALSE },
  [LW_SCALAR_WCHAR] = { "wchar_t", 4, WCHAR_MIN < 0 },
  [LW_SCALAR_CHAR32] = { "char32_t", 4, FALSE },
  [LW_SCALAR_INT] = { "int", 4, TRUE, "int32" },
  [LW_SCALAR_UNSIGNED_INT] = { "unsigned int", 4, FALSE, "uint32" },
  [LW_SCALAR_LONG] = { "long", 8, TRUE, "int64" },
  [LW_SCALAR_UNSIGNED_LONG] = { "unsigned long", 8, FALSE, "uint64" },
  [LW_SCALAR_LONG_LONG] = { "long long", 8, TRUE },
  [LW_SCALAR_UNSIGNED_LONG_LONG] = { "unsigned long long", 8, FALSE },
  [LW_SCALAR_INT128] = { "__int128", 16, TRUE },
  [LW_SCALAR_UNSIGNED_INT128] = { "unsigned __int128", 16, FALSE },
  [LW_SCALAR_E4M3] = { "__nv_fp8_e4m3", 1, TRUE, NULL, LW_NUMBER_E4M3 },
  [LW_SCALAR_E5M2] = { "__nv_fp8_e5m2", 1, TRUE, NULL, LW_NUMBER_E5M2 },
  [LW_SCALAR_HALF] = { "__half", 2, TRUE, "_Float16", LW_NUMBER_F16 },
  [LW_SCALAR_BFLOAT16] = { "__nv_bfloat16", 2, TRUE, "__bf16", LW_NUMBER_BF16 },
  [LW_SCALAR_FLOAT] = { "float", 4, TRUE, "float32" },
  [LW_SCALAR_DOUBLE] = { "double", 8, TRUE, "float64" },
  [LW_SCALAR_LONG_DOUBLE] = { "long double", sizeof (long double), TRUE },
};

/* The keywords of an integer type come in any order, as in "long unsigned int". */
static LwScalarType
find_integer_type (const char *name)
{
  g_auto (GStrv) words = g_strsplit (name, " ", -1);
  const char *const *all = (const char *const *) words;
  gboolean is_unsigned = g_strv_contains (all, "unsigned");
  guint n_longs = 0;

  for (guint i = 0; words[i] != NULL; i++)
    if (!lw_word_is_among (words[i], strlen (words[i]),
                           "signed unsigned char short int long __int128"))
      return LW_SCALAR_NONE;
    else
      n_longs += g_str_equal (words[i], "long");

  if (words[0] == NULL)
    return LW_SCALAR_NONE;
  if (g_strv_contains (all, "char"))
    return LW_SCALAR_SIGNED_CHAR + is_unsigned;
  if (g_strv_contains (all, "short"))
    return LW_SCALAR_SHORT + is_unsigned;
  if (g_strv_contains (all, "__int128"))
    return LW_SCALAR_INT128 + is_unsigned;
  return LW_SCALAR_INT + 2 * MIN (n_longs, 2) + is_unsigned;
}

LwScalarType
lw_scalar_type_from_name (const char *name)
{
  for (guint i = 0; i < G_N_ELEMENTS (types); i++)
    if (g_str_equal (name, types[i].name) || g_strcmp0 (name, types[i].other_names) == 0)
      return (LwScalarType) i;
  return find_integer_type (name);
}

const char *
lw_scalar_type_get_name (LwScalarType type)
{
  return types[type].name;
}

guint
lw_scalar_type_get_size (LwScalarType type)
{
  return types[type].size;
}

LwNumberType
lw_scalar_type_get_small_float (LwScalarType type)
{
  return types[type].small_float;
}

gboolean
lw_scalar_type_is_float (LwScalarType type)
{
  return type >= LW_SCALAR_E4M3;
}

gboolean
lw_scalar_type_is_signed (LwScalarType type)
{
  return types[type].is_signed;
}

LwScalarType
lw_scalar_type_promote (LwScalarType type, guint bit_width)
{
  guint width = bit_width > 0 ? bit_width : 8 * types[type].size;

  if (lw_scalar_type_is_float (type))
    return types[type].size == 1 ? LW_SCALAR_FLOAT : type;
  if (width > INT_BITS)
    return type;
  return width < INT_BITS || types[type].is_signed ? LW_SCALAR_INT : LW_SCALAR_UNSIGNED_INT;
}

LwScalarType
lw_scalar_type_unite (LwScalarType left, LwScalarType right)
{
  LwScalarType one = lw_scalar_type_promote (left, 0);
  LwScalarType other = lw_scalar_type_promote (right, 0);
  LwScalarType high = MAX (one, other);
  LwScalarType low = MIN (one, other);

  if (lw_scalar_type_is_float (high))
    return high == low ? high : MAX (high, LW_SCALAR_FLOAT);
  return high +
         (types[high].is_signed && !types[low].is_signed && types[high].size == types[low].size);
}

void
lw_scalar_truncate (LwScalar *self, guint bit_width)
{
  guint unused = 8 * sizeof self->integer - bit_width;
  LwUint128 top = (LwUint128) self->integer << unused;

  self->integer =
      types[self->type].is_signed ? (LwInt128) top >> unused : (LwInt128) (top >> unused);
}

LwScalar
lw_scalar_new_integer (LwScalarType type, LwInt128 value)
{
  LwScalar self = { type, type == LW_SCALAR_BOOL ? value != 0 : value };

  lw_scalar_truncate (&self, 8 * types[type].size);
  return self;
}

/* Patterns of bits and magnitudes rise together, up to the first that is not finite. */
static guint64
encode_small_float (LwNumberType type, long double value)
{
  guint64 sign = G_GUINT64_CONSTANT (1) << (8 * lw_number_type_get_size (type) - 1);
  long double magnitude = fabsl (value);
  guint64 bits = 0;
  long double below;
  long double above;

  if (isnan (value))
    return sign - 1;

  for (guint64 bit = sign >> 1; bit > 0; bit >>= 1)
    if (isfinite (below = lw_number_to_double (type, bits | bit)) && below <= magnitude)
      bits |= bit;

  below = lw_number_to_double (type, bits);
  above = lw_number_to_double (type, bits + 1);
  if (!isfinite (above))
    above = 2 * below - lw_number_to_double (type, bits - 1);
  bits += 2 * magnitude > below + above || (2 * magnitude == below + above && bits % 2 == 1);
  return signbit (value) ? bits | sign : bits;
}

LwScalar
lw_scalar_new_real (LwScalarType type, long double value)
{
  LwNumberType small = types[type].small_float;

  if (small != LW_NUMBER_NONE)
    value = lw_number_to_double (small, encode_small_float (small, value));
  else if (type != LW_SCALAR_LONG_DOUBLE)
    value = type == LW_SCALAR_FLOAT ? (long double) (float) value : (long double) (double) value;
  return (LwScalar){ type, 0, value };
}

LwScalar
lw_scalar_new_from_bits (LwScalarType type, guint64 bits)
{
  return (LwScalar){ type, 0, lw_number_to_double (types[type].small_float, bits) };
}

guint64
lw_scalar_get_bits (LwScalar self)
{
  union
  {
    float single;
    double twofold;
    guint64 bits;
  } stored = { .bits = (guint64) self.integer };

  if (types[self.type].small_float != LW_NUMBER_NONE)
    return encode_small_float (types[self.type].small_float, self.real);
  if (self.type == LW_SCALAR_FLOAT)
    stored.single = (float) self.real;
  else if (self.type == LW_SCALAR_DOUBLE)
    stored.twofold = (double) self.real;
  return stored.bits;
}

gboolean
lw_scalar_is_true (LwScalar self)
{
  return lw_scalar_type_is_float (self.type) ? self.real != 0 : self.integer != 0;
}

gboolean
lw_scalar_is_negative (LwScalar self)
{
  return lw_scalar_type_is_float (self.type) ? self.real < 0
                                             : types[self.type].is_signed && self.integer < 0;
}

/* Rounds once: a long double has too few digits for every integer. */
static long double
convert_integer (LwScalar self, LwScalarType type)
{
  gboolean is_negative = lw_scalar_is_negative (self);
  LwUint128 magnitude = is_negative ? -(LwUint128) self.integer : (LwUint128) self.integer;
  long double real = type == LW_SCALAR_FLOAT    ? (long double) (float) magnitude
                     : type == LW_SCALAR_DOUBLE ? (long double) (double) magnitude
                                                : (long double) magnitude;

  return is_negative ? -real : real;
}

gboolean
lw_scalar_convert (LwScalar *self, LwScalarType type, GError **error)
{
  gboolean is_float = lw_scalar_type_is_float (self->type);
  long double limit = ldexpl (1, (int) (8 * types[type].size) - types[type].is_signed);
  long double whole = truncl (self->real);

  if (lw_scalar_type_is_float (type))
    *self = lw_scalar_new_real (type, is_float ? self->real : convert_integer (*self, type));
  else if (!is_float || type == LW_SCALAR_BOOL)
    *self = lw_scalar_new_integer (type, is_float ? lw_scalar_is_true (*self) : self->integer);
  else if (whole < limit && whole >= (types[type].is_signed ? -limit : 0))
    *self =
        lw_scalar_new_integer (type, whole < 0 ? (LwInt128) whole : (LwInt128) (LwUint128) whole);
  else
    {
      g_autofree char *text = lw_scalar_to_string (*self);

      return lw_fail (error, LW_ERROR_FAILED, _ ("%s is outside the range of %s."), text,
                      types[type].name);
    }
  return TRUE;
}
