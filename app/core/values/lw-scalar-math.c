/* The operators. Signed integers wrap, as on the processors. What C++ leaves undefined and the
 * processors do differently is an error. */

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "core/values/lw-scalar.h"
#include "core/values/lw-token.h"

#define COMPUTE(symbol, a, b)                                                                      \
  ((symbol) == '+'   ? (a) + (b)                                                                   \
   : (symbol) == '-' ? (a) - (b)                                                                   \
   : (symbol) == '*' ? (a) * (b)                                                                   \
                     : (a) / (b))

gboolean
lw_is_comparison (const char *symbol)
{
  return lw_word_is_among (symbol, strlen (symbol), "== != < > <= >=");
}

static gboolean
is_shift (const char *symbol)
{
  return lw_word_is_among (symbol, strlen (symbol), "<< >>");
}

LwScalarType
lw_scalar_type_of_operation (const char *symbol, LwScalarType left, LwScalarType right)
{
  if (lw_is_comparison (symbol))
    return LW_SCALAR_BOOL;
  return is_shift (symbol) ? lw_scalar_type_promote (left, 0) : lw_scalar_type_unite (left, right);
}

static gboolean
check_is_integer (LwScalarType type, const char *symbol, GError **error)
{
  return !lw_scalar_type_is_float (type) ||
         lw_fail (error, LW_ERROR_FAILED, _ ("“%s” needs integers, and this is a %s."), symbol,
                  lw_scalar_type_get_name (type));
}

gboolean
lw_scalar_apply_unary (LwScalar *self, char symbol, GError **error)
{
  LwUint128 bits = (LwUint128) self->integer;

  lw_scalar_convert (self, lw_scalar_type_promote (self->type, 0), NULL);
  if (symbol == '~' && !check_is_integer (self->type, "~", error))
    return FALSE;

  if (symbol == '-' && lw_scalar_type_is_float (self->type))
    self->real = -self->real;
  else if (symbol != '+')
    *self = lw_scalar_new_integer (self->type, (LwInt128) (symbol == '-' ? -bits : ~bits));
  return TRUE;
}

static gboolean
is_less (LwScalar left, LwScalar right)
{
  if (lw_scalar_type_is_float (left.type))
    return left.real < right.real;
  return lw_scalar_type_is_signed (left.type)
             ? left.integer < right.integer
             : (LwUint128) left.integer < (LwUint128) right.integer;
}

/* Both have one type. */
static gboolean
compare (LwScalar left, const char *symbol, LwScalar right)
{
  gboolean is_equal = left.integer == right.integer && left.real == right.real;

  if (*symbol == '=' || *symbol == '!')
    return is_equal == (*symbol == '=');
  return (*symbol == '<' ? is_less (left, right) : is_less (right, left)) ||
         (symbol[1] == '=' && is_equal);
}

static gboolean
shift (LwScalar *self, const char *symbol, LwScalar right, GError **error)
{
  LwScalarType type = lw_scalar_type_promote (self->type, 0);
  LwUint128 bits = (LwUint128) self->integer;
  LwUint128 count = (LwUint128) right.integer;
  guint width = 8 * lw_scalar_type_get_size (type);

  if (!check_is_integer (type, symbol, error) || !check_is_integer (right.type, symbol, error))
    return FALSE;
  if (count >= width)
    {
      g_autofree char *text = lw_scalar_to_string (right);

      return lw_fail (error, LW_ERROR_FAILED, _ ("Shifting a %u-bit value by %s is undefined."),
                      width, text);
    }

  *self =
      lw_scalar_new_integer (type, *symbol == '<'                    ? (LwInt128) (bits << count)
                                   : lw_scalar_type_is_signed (type) ? self->integer >> count
                                                                     : (LwInt128) (bits >> count));
  return TRUE;
}

static gboolean
divide (LwScalar *self, char symbol, LwScalar right, GError **error)
{
  LwUint128 a = (LwUint128) self->integer;
  LwUint128 b = (LwUint128) right.integer;

  if (b == 0)
    return lw_fail (error, LW_ERROR_FAILED, _ ("Division by zero."));
  if (!lw_scalar_type_is_signed (self->type))
    self->integer = (LwInt128) (symbol == '/' ? a / b : a % b);
  else if (right.integer == -1 && a != 0 &&
           lw_scalar_new_integer (self->type, (LwInt128) -a).integer == self->integer)
    return lw_fail (error, LW_ERROR_FAILED, _ ("The division overflows."));
  else
    self->integer = symbol == '/' ? self->integer / right.integer : self->integer % right.integer;
  return TRUE;
}

static gboolean
compute_integer (LwScalar *self, char symbol, LwScalar right, GError **error)
{
  LwUint128 a = (LwUint128) self->integer;
  LwUint128 b = (LwUint128) right.integer;

  if (symbol == '/' || symbol == '%')
    return divide (self, symbol, right, error);

  *self = lw_scalar_new_integer (self->type, (LwInt128) (symbol == '&'   ? a & b
                                                         : symbol == '|' ? a | b
                                                         : symbol == '^' ? a ^ b
                                                                         : COMPUTE (symbol, a, b)));
  return TRUE;
}

/* A double has digits enough for the narrower types to be rounded twice without harm. */
static LwScalar
compute_real (LwScalar left, char symbol, LwScalar right)
{
  return lw_scalar_new_real (left.type,
                             left.type == LW_SCALAR_LONG_DOUBLE
                                 ? COMPUTE (symbol, left.real, right.real)
                                 : COMPUTE (symbol, (double) left.real, (double) right.real));
}

gboolean
lw_scalar_apply_binary (LwScalar *self, const char *symbol, LwScalar right, GError **error)
{
  LwScalarType type = lw_scalar_type_unite (self->type, right.type);

  if (is_shift (symbol))
    return shift (self, symbol, right, error);

  lw_scalar_convert (self, type, NULL);
  lw_scalar_convert (&right, type, NULL);
  if (lw_is_comparison (symbol))
    *self = lw_scalar_new_integer (LW_SCALAR_BOOL, compare (*self, symbol, right));
  else if (!lw_scalar_type_is_float (type))
    return compute_integer (self, *symbol, right, error);
  else if (strchr ("+-*/", *symbol) != NULL)
    *self = compute_real (*self, *symbol, right);
  else
    return check_is_integer (type, symbol, error);
  return TRUE;
}

gboolean
lw_is_intrinsic (const char *name)
{
  return lw_word_is_among (name, strlen (name), "isnan isinf isfinite abs fabs fabsf");
}

void
lw_scalar_apply_intrinsic (LwScalar *self, const char *name)
{
  if (g_str_has_prefix (name, "is"))
    {
      *self = lw_scalar_new_integer (LW_SCALAR_BOOL,
                                     g_str_equal (name, "isnan")   ? isnan (self->real)
                                     : g_str_equal (name, "isinf") ? isinf (self->real)
                                                                   : isfinite (self->real));
      return;
    }

  if (g_str_equal (name, "fabsf"))
    lw_scalar_convert (self, LW_SCALAR_FLOAT, NULL);
  else if (g_str_equal (name, "fabs") && !lw_scalar_type_is_float (self->type))
    lw_scalar_convert (self, LW_SCALAR_DOUBLE, NULL);
  lw_scalar_apply_unary (self, lw_scalar_is_negative (*self) ? '-' : '+', NULL);
  self->real = fabsl (self->real);
}
