#include "core/base/lw-number.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct
{
  guint size;
  int exponent_bits;          /* 0 for an integer */
  const char *reserved_names; /* as debuggers and CUDA spell them */
  const char *usual_names;    /* which a program can give to other types */
} types[] = {
  [LW_NUMBER_NONE] = { 0, 0, "", "" },
  [LW_NUMBER_I8] = { 1, 0, "|char|signed char|", "|int8_t|" },
  [LW_NUMBER_I16] = { 2, 0, "|short|short int|", "|int16_t|" },
  [LW_NUMBER_I32] = { 4, 0, "|int|", "|int32_t|wchar_t|" },
  [LW_NUMBER_I64] = { 8, 0, "|long|long int|long long|long long int|",
                      "|int64_t|ssize_t|ptrdiff_t|" },
  [LW_NUMBER_U8] = { 1, 0, "|unsigned char|", "|uint8_t|char8_t|" },
  [LW_NUMBER_U16] = { 2, 0, "|unsigned short|short unsigned int|", "|uint16_t|char16_t|" },
  [LW_NUMBER_U32] = { 4, 0, "|unsigned int|unsigned|", "|uint32_t|char32_t|" },
  [LW_NUMBER_U64] = { 8, 0,
                      "|unsigned long|long unsigned int|unsigned long long|long long unsigned int|",
                      "|uint64_t|size_t|" },
  [LW_NUMBER_E4M3] = { 1, 4, "|__nv_fp8_e4m3|", "" },
  [LW_NUMBER_E5M2] = { 1, 5, "|__nv_fp8_e5m2|", "" },
  [LW_NUMBER_F16] = { 2, 5, "|__half|_Float16|__fp16|", "|half|" },
  [LW_NUMBER_BF16] = { 2, 8, "|__nv_bfloat16|__bf16|", "|nv_bfloat16|" },
  [LW_NUMBER_F32] = { 4, 8, "|float|_Float32|", "" },
  [LW_NUMBER_F64] = { 8, 11, "|double|_Float64|_Float32x|", "" },
};

static LwNumberType
find_type (const char *name, gboolean must_be_reserved)
{
  g_autofree char *needle = g_strconcat ("|", name, "|", NULL);

  for (guint i = 0; i < G_N_ELEMENTS (types); i++)
    if (strstr (types[i].reserved_names, needle) != NULL ||
        (!must_be_reserved && strstr (types[i].usual_names, needle) != NULL))
      return (LwNumberType) i;
  return LW_NUMBER_NONE;
}

LwNumberType
lw_number_type_from_c_name (const char *name)
{
  return find_type (name, FALSE);
}

LwNumberType
lw_number_type_from_reserved_name (const char *name)
{
  return find_type (name, TRUE);
}

guint
lw_number_type_get_size (LwNumberType type)
{
  return types[type].size;
}

gboolean
lw_number_type_is_float (LwNumberType type)
{
  return types[type].exponent_bits > 0;
}

gboolean
lw_number_type_is_signed (LwNumberType type)
{
  return type >= LW_NUMBER_I8 && type <= LW_NUMBER_I64;
}

LwNumberType
lw_number_type_get_unsigned (LwNumberType type)
{
  return lw_number_type_is_signed (type) ? type + (LW_NUMBER_U8 - LW_NUMBER_I8) : type;
}

/* GPUs, and the hosts that CUDA runs on, are little-endian. */
guint64
lw_number_load (LwNumberType type, const guint8 *bytes)
{
  guint64 bits = 0;

  for (guint i = 0; i < types[type].size; i++)
    bits |= (guint64) bytes[i] << (8 * i);
  return bits;
}

static guint64
truncate_bits (LwNumberType type, guint64 bits)
{
  return types[type].size < 8 ? bits & ((G_GUINT64_CONSTANT (1) << (8 * types[type].size)) - 1)
                              : bits;
}

static gint64
extend_sign (LwNumberType type, guint64 bits)
{
  guint64 sign = (truncate_bits (type, G_MAXUINT64) >> 1) + 1;

  return (gint64) ((truncate_bits (type, bits) ^ sign) - sign);
}

static int
fraction_bits (LwNumberType type)
{
  return (int) types[type].size * 8 - 1 - types[type].exponent_bits;
}

static int
exponent_bias (LwNumberType type)
{
  return (1 << types[type].exponent_bits) / 2 - 1;
}

static double
decode_float (LwNumberType type, guint64 bits)
{
  int width = fraction_bits (type);
  int top = (1 << types[type].exponent_bits) - 1;
  int exponent = (int) (bits >> width) & top;
  guint64 one = G_GUINT64_CONSTANT (1) << width;
  guint64 fraction = bits & (one - 1);
  double sign = extend_sign (type, bits) < 0 ? -1 : 1;

  /* E4M3 has no infinity, and spends only one pattern on NaN. */
  if (exponent == top && type != LW_NUMBER_E4M3)
    return fraction == 0 ? sign * INFINITY : NAN;
  if (exponent == top && fraction == one - 1)
    return NAN;

  return sign * ldexp ((double) (exponent > 0 ? one + fraction : fraction),
                       MAX (exponent, 1) - exponent_bias (type) - width);
}

LwInt128
lw_number_to_integer (LwNumberType type, guint64 bits)
{
  return lw_number_type_is_signed (type) ? (LwInt128) extend_sign (type, bits)
                                         : (LwInt128) truncate_bits (type, bits);
}

double
lw_number_to_double (LwNumberType type, guint64 bits)
{
  if (lw_number_type_is_float (type))
    return decode_float (type, bits);
  return lw_number_type_is_signed (type) ? (double) extend_sign (type, bits)
                                         : (double) truncate_bits (type, bits);
}

static double
round_to_type (LwNumberType type, double value)
{
  int exponent;
  int last_place;

  (void) frexp (value, &exponent);
  last_place = MAX (exponent - 1, 1 - exponent_bias (type)) - fraction_bits (type);
  return ldexp (nearbyint (ldexp (value, -last_place)), last_place);
}

static void
print_double (char *text, char conversion, int precision, double value)
{
  char format[16];

  g_snprintf (format, sizeof format, "%%.%d%c", precision, conversion);
  g_ascii_formatd (text, G_ASCII_DTOSTR_BUF_SIZE, format, value);
}

char *
lw_number_format_float (LwNumberType type, double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  int decimals = 0;
  int exponent;

  if (isnan (value))
    return g_strdup ("nan");
  if (isinf (value))
    return g_strdup (value < 0 ? "-inf" : "inf");

  value = round_to_type (type, value);
  for (;; decimals++)
    {
      print_double (text, 'e', decimals, value);
      if (decimals == 16 || round_to_type (type, g_ascii_strtod (text, NULL)) == value)
        break;
    }

  exponent = (int) g_ascii_strtoll (strchr (text, 'e') + 1, NULL, 10);
  if (exponent >= -4 && exponent < (type == LW_NUMBER_F64 ? 16 : 9))
    print_double (text, 'f', MAX (decimals - exponent, 0), value);
  return g_strdup (text);
}

char *
lw_number_to_string (LwNumberType type, guint64 bits)
{
  if (lw_number_type_is_float (type))
    return lw_number_format_float (type, decode_float (type, bits));
  if (lw_number_type_is_signed (type))
    return g_strdup_printf ("%" G_GINT64_FORMAT, extend_sign (type, bits));
  return g_strdup_printf ("%" G_GUINT64_FORMAT, truncate_bits (type, bits));
}

const char *
lw_int128_format (LwInt128 value, char buffer[LW_INT128_BUFFER_SIZE])
{
  LwUint128 rest = value < 0 ? -(LwUint128) value : (LwUint128) value;
  char *p = buffer + LW_INT128_BUFFER_SIZE;

  *--p = '\0';
  do
    *--p = (char) ('0' + rest % 10);
  while ((rest /= 10) > 0);
  if (value < 0)
    *--p = '-';
  return p;
}

/* GLib reads and writes only doubles without regard to the locale. */
static locale_t
get_c_locale (void)
{
  static locale_t locale;

  if (g_once_init_enter (&locale))
    g_once_init_leave (&locale, newlocale (LC_ALL_MASK, "C", (locale_t) 0));
  return locale;
}

long double
lw_long_double_parse (const char *text)
{
  return strtold_l (text, NULL, get_c_locale ());
}

char *
lw_long_double_print (long double value, char conversion, int precision)
{
  locale_t previous = uselocale (get_c_locale ());
  char *text = g_strdup_printf (conversion == 'e' ? "%.*Le" : "%.*Lg", precision, value);

  uselocale (previous);
  return text;
}

char *
lw_long_double_format (long double value)
{
  gboolean has_whole_digits = fabsl (value) >= 1 && fabsl (value) < 1e20L;
  int precision = has_whole_digits ? (int) log10l (fabsl (value)) + 1 : 1;

  for (; !isnan (value); precision++)
    {
      g_autofree char *text = lw_long_double_print (value, 'g', precision);

      if (precision >= LDBL_DECIMAL_DIG || lw_long_double_parse (text) == value)
        return g_steal_pointer (&text);
    }
  return g_strdup ("nan");
}

char *
lw_number_to_hex (LwNumberType type, guint64 bits)
{
  return g_strdup_printf ("0x%0*" G_GINT64_MODIFIER "x", (int) types[type].size * 2,
                          truncate_bits (type, bits));
}
