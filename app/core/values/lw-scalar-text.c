/* Scalars as users and the debugger write them. */

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "core/values/lw-scalar.h"
#include "core/values/lw-token.h"

#define MAX_UNSIGNED (~(LwUint128) 0)
#define E4M3_SIGN 0x80U
#define E4M3_TOP_EXPONENT 0x78U

static LwScalar
read_real (LwScalarType type, const char *text, char **end)
{
  double real = g_ascii_strtod (text, end);

  return lw_scalar_new_real (type, type == LW_SCALAR_DOUBLE ? real : lw_long_double_parse (text));
}

/* FALSE if there is no digit, or too many. */
static gboolean
read_digits (const char **text, guint base, LwUint128 *value)
{
  const char *start = *text;

  for (*value = 0; (guint) g_ascii_xdigit_value (**text) < base; ++*text)
    {
      guint digit = (guint) g_ascii_xdigit_value (**text);

      if (*value > (MAX_UNSIGNED - digit) / base)
        return FALSE;
      *value = *value * base + digit;
    }
  return *text > start;
}

/* Its type is the first that its suffix allows and that holds it. */
static gboolean
parse_integer (LwScalar *self, const char *text)
{
  guint base = *text != '0' ? 10 : text[1] == 'x' ? 16 : text[1] == 'b' ? 2 : 8;
  const char *suffix = text + (base == 16 || base == 2 ? 2 : 0);
  LwUint128 value;
  gboolean is_unsigned;

  if (!read_digits (&suffix, base, &value) ||
      (*suffix != '\0' && !lw_word_is_among (suffix, strlen (suffix), "u l ul lu ll ull llu")))
    return FALSE;

  is_unsigned = strchr (suffix, 'u') != NULL;
  for (LwScalarType type = LW_SCALAR_INT + 2 * (guint) (strlen (suffix) - is_unsigned);; type++)
    {
      *self = lw_scalar_new_integer (type, (LwInt128) value);
      if (type == LW_SCALAR_UNSIGNED_INT128 ||
          ((LwUint128) self->integer == value && !lw_scalar_is_negative (*self) &&
           (lw_scalar_type_is_signed (type) ? !is_unsigned : is_unsigned || base != 10)))
        return TRUE;
    }
}

static gboolean
parse_real (LwScalar *self, const char *text)
{
  char last = text[strlen (text) - 1];
  char *end;

  *self = read_real (last == 'f'   ? LW_SCALAR_FLOAT
                     : last == 'l' ? LW_SCALAR_LONG_DOUBLE
                                   : LW_SCALAR_DOUBLE,
                     text, &end);
  return end[self->type != LW_SCALAR_DOUBLE && *end != '\0'] == '\0' && isfinite (self->real);
}

static gboolean
read_escape (const char **text, LwUint128 *code)
{
  static const char names[] = "abefnrtv\\'\"?";
  const char *name = strchr (names, **text);

  if (name != NULL && *name != '\0')
    {
      *code = (guchar) "\a\b\033\f\n\r\t\v\\'\"?"[name - names];
      ++*text;
      return TRUE;
    }
  if (g_ascii_isdigit (**text))
    return read_digits (text, 8, code);
  return strchr ("xuU", *(*text)++) != NULL && read_digits (text, 16, code);
}

static gboolean
parse_character (LwScalar *self, const char *text)
{
  LwScalarType type = *text == '\''    ? LW_SCALAR_CHAR
                      : *text == 'L'   ? LW_SCALAR_WCHAR
                      : *text == 'U'   ? LW_SCALAR_CHAR32
                      : text[1] == '8' ? LW_SCALAR_CHAR8
                                       : LW_SCALAR_CHAR16;
  const char *p = strchr (text, '\'') + 1;
  LwUint128 code = g_utf8_get_char_validated (p, -1);

  if (*p++ != '\\')
    {
      if (!g_unichar_validate ((gunichar) code) ||
          (code > G_MAXINT8 && lw_scalar_type_get_size (type) == 1))
        return FALSE;
      p = g_utf8_next_char (p - 1);
    }
  else if (!read_escape (&p, &code))
    return FALSE;

  *self = lw_scalar_new_integer (type, (LwInt128) code);
  return g_str_equal (p, "'") && code >> 8 * lw_scalar_type_get_size (type) == 0;
}

gboolean
lw_scalar_parse_literal (LwScalar *self, const char *text, GError **error)
{
  g_autoptr (GString) number = g_string_ascii_down (g_string_new (text));
  gboolean is_real =
      strpbrk (number->str, g_str_has_prefix (number->str, "0x") ? "p" : ".e") != NULL;

  if (!g_ascii_isdigit (*text) && *text != '.')
    return parse_character (self, text) ||
           lw_fail (error, LW_ERROR_SYNTAX, _ ("%s is not a single character of its type."), text);

  g_string_replace (number, "'", "", 0);
  return (is_real ? parse_real (self, number->str) : parse_integer (self, number->str)) ||
         lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” is not a number, or is too large."), text);
}

/* cuda-gdb takes fp8 e4m3 for an IEEE format, and so calls all from 256 up infinite or NaN. */
static LwScalar
read_top_e4m3 (const char *text)
{
  const char *payload = strchr (text, '(');

  return lw_scalar_new_from_bits (
      LW_SCALAR_E4M3, (*text == '-' ? E4M3_SIGN : 0) | E4M3_TOP_EXPONENT |
                          (payload != NULL ? g_ascii_strtoull (payload + 1, NULL, 16) : 0));
}

gboolean
lw_scalar_parse_reply (LwScalar *self, LwScalarType type, const char *text)
{
  const char *digits = text + (*text == '-');
  gboolean is_hexadecimal = g_str_has_prefix (digits, "0x");
  LwUint128 value;
  char *end = NULL;

  if (lw_scalar_type_is_float (type))
    {
      *self = type == LW_SCALAR_E4M3 && g_ascii_isalpha (*digits) ? read_top_e4m3 (text)
                                                                  : read_real (type, text, &end);
      return end != text;
    }

  digits += is_hexadecimal ? 2 : 0;
  if (g_str_equal (text, "true") || g_str_equal (text, "false"))
    value = *text == 't';
  else if (!read_digits (&digits, is_hexadecimal ? 16 : 10, &value))
    return FALSE;
  *self = lw_scalar_new_integer (type, (LwInt128) (*text == '-' ? -value : value));
  return TRUE;
}

static char *
print_real (LwScalar self)
{
  return lw_long_double_print (self.real, 'g',
                               self.type == LW_SCALAR_LONG_DOUBLE ? LDBL_DECIMAL_DIG
                               : self.type == LW_SCALAR_DOUBLE    ? DBL_DECIMAL_DIG
                                                                  : FLT_DECIMAL_DIG);
}

char *
lw_scalar_to_string (LwScalar self)
{
  gboolean is_negative = lw_scalar_is_negative (self);
  LwUint128 rest = (LwUint128) self.integer;
  GString *text;

  if (lw_scalar_type_is_float (self.type))
    return print_real (self);
  if (self.type == LW_SCALAR_BOOL)
    return g_strdup (rest != 0 ? "true" : "false");

  text = g_string_new (NULL);
  for (rest = is_negative ? -rest : rest; rest > 0 || text->len == 0; rest /= 10)
    g_string_prepend_c (text, (char) ('0' + rest % 10));
  return g_string_free (g_string_prepend (text, is_negative ? "-" : ""), FALSE);
}

char *
lw_scalar_spell (LwScalar self)
{
  guint64 low = (guint64) self.integer;
  g_autofree char *digits = NULL;

  if (self.type == LW_SCALAR_LONG_DOUBLE && isnormal (self.real))
    {
      digits = print_real (self);
      return g_strdup_printf ("(%s%sl)", digits, strpbrk (digits, ".e") == NULL ? "." : "");
    }
  if (lw_scalar_type_is_float (self.type))
    {
      gboolean is_single = self.type <= LW_SCALAR_FLOAT;

      self.type = is_single ? LW_SCALAR_FLOAT : LW_SCALAR_DOUBLE;
      return g_strdup_printf ("((%s [1]) (unsigned %s) 0x%" G_GINT64_MODIFIER "xUL)[0]",
                              lw_scalar_type_get_name (self.type), is_single ? "int" : "long",
                              lw_scalar_get_bits (self));
    }

  if (self.type == LW_SCALAR_BOOL)
    return g_strdup (low != 0 ? "(1 == 1)" : "(1 == 0)");
  if (lw_scalar_type_get_size (self.type) > sizeof low)
    return lw_scalar_to_string (self);
  if (self.type >= LW_SCALAR_CHAR16 && self.type <= LW_SCALAR_CHAR32)
    self.type = lw_scalar_type_promote (self.type, 0);
  return g_strdup_printf (
      "((%s) 0x%" G_GINT64_MODIFIER "xUL)",
      self.type == LW_SCALAR_CHAR8 ? "unsigned char" : lw_scalar_type_get_name (self.type), low);
}
