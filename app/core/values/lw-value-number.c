/* Reads the debugger's text for a number, and writes it in each format. */

#include <float.h>
#include <math.h>
#include <string.h>

#include "core/base/lw-text.h"
#include "core/values/lw-value-private.h"

typedef struct
{
  LwUint128 bits; /* with the sign extended */
  guint width;
  gboolean is_signed;
  const char *prefix; /* of a character literal of its type */
} Integer;

static void
append_digits (GString *text, LwUint128 bits, guint base, guint at_least, const char *digits)
{
  gssize start = (gssize) text->len;

  for (guint i = 0; i < at_least || bits > 0; i++, bits /= base)
    g_string_insert_c (text, start, digits[bits % base]);
}

/* What a byte cannot hold is a wide character, and what 32 bits cannot hold is none. */
static void
append_as_character (GString *text, const Integer *integer, gboolean is_character)
{
  LwInt128 code = (LwInt128) integer->bits;
  gboolean is_byte = integer->width == 8 || (!is_character && code >= G_MININT8 && code <= 0xff);

  if (code < (integer->is_signed ? G_MININT32 : 0) || code > G_MAXUINT32)
    return;

  g_string_append_printf (text, " %s'", is_byte && !is_character ? "" : integer->prefix);
  lw_append_character (text,
                       is_byte                ? (guint8) code
                       : integer->width == 16 ? (guint16) code
                                              : (guint32) code,
                       !is_byte, '\'');
  g_string_append_c (text, '\'');
}

static char *
format_integer (const Integer *integer, char format, gboolean is_character)
{
  static const char digits[] = "0123456789abcdef";
  LwUint128 bits = integer->bits & (~(LwUint128) 0 >> (128 - integer->width));
  gboolean is_negative = integer->is_signed && (LwInt128) integer->bits < 0;
  GString *text = g_string_new (NULL);

  if (format == 'x' || format == 'X')
    append_digits (g_string_append (text, "0x"), bits, 16, integer->width / 4,
                   format == 'x' ? digits : "0123456789ABCDEF");
  else if (format == 'b')
    append_digits (g_string_append (text, "0b"), bits, 2, integer->width, digits);
  else if (format == 'o')
    append_digits (g_string_append (text, "0"), bits, 8, 0, digits);
  else
    append_digits (g_string_append (text, is_negative ? "-" : ""),
                   is_negative ? -integer->bits : bits, 10, 1, digits);

  if (format == 'c')
    append_as_character (text, integer, is_character);
  return g_string_free (text, FALSE);
}

static gboolean
has_float_format (const LwValue *self)
{
  return self->format == 'e' || self->format == 'g';
}

static void
show_integer (const LwScope *scope, LwValue *self, const Integer *integer, gboolean is_character)
{
  char format = self->format;

  if (format == 0 || format == 's')
    format = (char) (scope->hexadecimal ? 'x' : is_character ? 'c' : 'd');
  lw_value_set_text (self, has_float_format (self)
                               ? lw_long_double_print (integer->is_signed
                                                           ? (long double) (LwInt128) integer->bits
                                                           : (long double) integer->bits,
                                                       format, -1)
                               : format_integer (integer, format, is_character));
}

/* As in Visual Studio, hexadecimal display leaves floats alone. */
static void
show_float (LwValue *self, double real)
{
  self->real = real;
  lw_value_set_text (self, has_float_format (self) ? lw_long_double_print (real, self->format, -1)
                                                   : lw_number_format_float (self->number, real));
}

static LwScalar
parse (LwScalarType type, const char *text)
{
  LwScalar number = { 0 };

  lw_scalar_parse_reply (&number, type, text);
  return number;
}

static LwUint128
parse_integer (const char *text)
{
  return (LwUint128) parse (LW_SCALAR_INT128, text).integer;
}

static double
parse_float (LwNumberType type, const char *text)
{
  return (double) parse (type == LW_NUMBER_E4M3 ? LW_SCALAR_E4M3 : LW_SCALAR_DOUBLE, text).real;
}

static void
read_integer (const LwScope *scope, LwValue *self, const char *name)
{
  const LwSubstituteType *substitute = &self->operand.substitute;
  LwUint128 bits = parse_integer (self->text);

  self->bits = (guint64) bits;
  if (substitute->carrier != NULL && substitute->length == 0)
    {
      self->number = substitute->number;
      show_float (self, lw_number_to_double (self->number, self->bits));
      return;
    }

  /* On Arm, char and wchar_t are unsigned. */
  if (lw_number_to_integer (self->number, self->bits) != (LwInt128) bits)
    self->number = lw_number_type_get_unsigned (self->number);
  self->real = lw_number_to_double (self->number, self->bits);
  show_integer (scope, self,
                &(Integer){ bits, lw_number_type_get_size (self->number) * 8,
                            lw_number_type_is_signed (self->number),
                            lw_get_literal_prefix (name, self->number) },
                lw_value_has_characters (self, name));
}

/* A number of more than 64 bits gets its text, and nothing to compute with. */
static void
read_wide_number (const LwScope *scope, LwValue *self, const char *name)
{
  char *text = NULL;

  if (lw_text_matches (name, "^(unsigned )?(__int128( unsigned)?|u?int128_t)$"))
    show_integer (scope, self,
                  &(Integer){ parse_integer (self->text), 128, strchr (name, 'u') == NULL, "U" },
                  FALSE);
  else if (lw_text_matches (name, "^(long double|__float(80|128)|_Float(64x|128))$"))
    {
      long double real = lw_long_double_parse (self->text);
      g_autofree char *whole = lw_long_double_print (real, 'g', LDBL_DECIMAL_DIG);

      /* The program's type may hold more digits than ours. */
      if (has_float_format (self))
        text = lw_long_double_print (real, self->format, -1);
      else if (isnan (real) || g_str_equal (whole, self->text))
        text = lw_long_double_format (real);
    }

  if (text != NULL)
    lw_value_set_text (self, text);
}

void
lw_value_read_number (const LwScope *scope, LwValue *self)
{
  g_autofree char *type = lw_value_dup_real_type (scope, self);
  g_autofree char *name = lw_type_dup_element (type);

  self->number = lw_find_base_type (name);
  if (self->number == LW_NUMBER_NONE)
    {
      read_wide_number (scope, self, name);
      return;
    }

  self->kind = LW_VALUE_NUMBER;
  if (lw_number_type_is_float (self->number))
    show_float (self, parse_float (self->number, self->text));
  else
    read_integer (scope, self, name);
}
