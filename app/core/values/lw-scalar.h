#pragma once

#include "core/base/lw-error.h"
#include "core/base/lw-number.h"

/* The arithmetic of C++. The debugger's own differs from it in promotions, conversions and signed
 * zeros, and from release to release, so the debugger only reads and Lanewise computes. */

/* From int on, in the order of the usual arithmetic conversions. */
typedef enum
{
  LW_SCALAR_NONE,
  LW_SCALAR_BOOL,
  LW_SCALAR_CHAR,
  LW_SCALAR_SIGNED_CHAR,
  LW_SCALAR_UNSIGNED_CHAR,
  LW_SCALAR_CHAR8,
  LW_SCALAR_SHORT,
  LW_SCALAR_UNSIGNED_SHORT,
  LW_SCALAR_CHAR16,
  LW_SCALAR_WCHAR,
  LW_SCALAR_CHAR32,
  LW_SCALAR_INT,
  LW_SCALAR_UNSIGNED_INT,
  LW_SCALAR_LONG,
  LW_SCALAR_UNSIGNED_LONG,
  LW_SCALAR_LONG_LONG,
  LW_SCALAR_UNSIGNED_LONG_LONG,
  LW_SCALAR_INT128,
  LW_SCALAR_UNSIGNED_INT128,
  LW_SCALAR_E4M3,
  LW_SCALAR_E5M2,
  LW_SCALAR_HALF,
  LW_SCALAR_BFLOAT16,
  LW_SCALAR_FLOAT,
  LW_SCALAR_DOUBLE,
  LW_SCALAR_LONG_DOUBLE,
} LwScalarType;

typedef struct
{
  LwScalarType type;
  LwInt128 integer; /* the value of an integer; the largest unsigned ones wrap */
  long double real; /* the value of a float */
} LwScalar;

/* lw-scalar.c */

/* @name has no qualifiers. It must be a keyword, or what the debugger gives as a base type: a
 * program's typedef or struct can have any name. */
LwScalarType lw_scalar_type_from_name (const char *name);
const char *lw_scalar_type_get_name (LwScalarType type);
guint lw_scalar_type_get_size (LwScalarType type);
/* LW_NUMBER_NONE unless it is a float of 8 or 16 bits. */
LwNumberType lw_scalar_type_get_small_float (LwScalarType type);
gboolean lw_scalar_type_is_float (LwScalarType type);
gboolean lw_scalar_type_is_signed (LwScalarType type);
/* The type that an operand is computed in. @bit_width is that of a bit field, or else 0. */
LwScalarType lw_scalar_type_promote (LwScalarType type, guint bit_width);
/* The usual arithmetic conversions. A half that meets another type becomes a float. */
LwScalarType lw_scalar_type_unite (LwScalarType left, LwScalarType right);

/* @value wraps to fit @type, which is an integer type. */
LwScalar lw_scalar_new_integer (LwScalarType type, LwInt128 value);
/* @value is rounded to @type, which is a floating type. */
LwScalar lw_scalar_new_real (LwScalarType type, long double value);
/* For the floats of 8 and 16 bits. */
LwScalar lw_scalar_new_from_bits (LwScalarType type, guint64 bits);
/* How it is stored. For types of up to 8 bytes. */
guint64 lw_scalar_get_bits (LwScalar self);
gboolean lw_scalar_is_true (LwScalar self);
gboolean lw_scalar_is_negative (LwScalar self);
/* Fails for a float that @type cannot hold, of which the host and the GPU make different numbers.
 */
gboolean lw_scalar_convert (LwScalar *self, LwScalarType type, GError **error);
/* Keeps the low bits of an integer, as a bit field does. */
void lw_scalar_truncate (LwScalar *self, guint bit_width);

/* lw-scalar-math.c. A comparison gives a bool. */
LwScalarType
lw_scalar_type_of_operation (const char *symbol, LwScalarType left, LwScalarType right);
/* @symbol is one of + - ~. */
gboolean lw_scalar_apply_unary (LwScalar *self, char symbol, GError **error);
/* @symbol is any binary operator but && || and the comma. */
gboolean
lw_scalar_apply_binary (LwScalar *self, const char *symbol, LwScalar right, GError **error);
gboolean lw_is_comparison (const char *symbol);
/* The functions of the maths library that are worked out here. The debugger cannot call one on the
 * GPU, or in a dump. */
gboolean lw_is_intrinsic (const char *name);
void lw_scalar_apply_intrinsic (LwScalar *self, const char *name);

/* lw-scalar-text.c */

/* @text is a token for a number or a character. */
gboolean lw_scalar_parse_literal (LwScalar *self, const char *text, GError **error);
/* Reads the debugger's text for a value of @type. FALSE if it is not a number. */
gboolean lw_scalar_parse_reply (LwScalar *self, LwScalarType type, const char *text);
/* As the debugger would print it: with digits enough to read back the same. */
char *lw_scalar_to_string (LwScalar self);
/* An expression for the debugger with the same value, and as near the same type as it has one. It
 * has no literal for a NaN or a negative zero, but takes the bits of a number for an array of the
 * same size. */
char *lw_scalar_spell (LwScalar self);
