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
LwScalarType lw_scalar_type_from_name (const char *name);
const char *lw_scalar_type_get_name (LwScalarType type);
guint lw_scalar_type_get_size (LwScalarType type);
LwNumberType lw_scalar_type_get_small_float (LwScalarType type);
gboolean lw_scalar_type_is_float (LwScalarType type);
gboolean lw_scalar_type_is_signed (LwScalarType type);
LwScalarType lw_scalar_type_promote (LwScalarType type, guint bit_width);
LwScalarType lw_scalar_type_unite (LwScalarType left, LwScalarType right);

LwScalar lw_scalar_new_integer (LwScalarType type, LwInt128 value);
LwScalar lw_scalar_new_real (LwScalarType type, long double value);
LwScalar lw_scalar_new_from_bits (LwScalarType type, guint64 bits);
guint64 lw_scalar_get_bits (LwScalar self);
gboolean lw_scalar_is_true (LwScalar self);
gboolean lw_scalar_is_negative (LwScalar self);
gboolean lw_scalar_convert (LwScalar *self, LwScalarType type, GError **error);
void lw_scalar_truncate (LwScalar *self, guint bit_width);

/* lw-scalar-math.c. A comparison gives a bool. */
LwScalarType
lw_scalar_type_of_operation (const char *symbol, LwScalarType left, LwScalarType right);
gboolean lw_scalar_apply_unary (LwScalar *self, char symbol, GError **error);
gboolean
lw_scalar_apply_binary (LwScalar *self, const char *symbol, LwScalar right, GError **error);
gboolean lw_is_comparison (const char *symbol);
gboolean lw_is_intrinsic (const char *name);
void lw_scalar_apply_intrinsic (LwScalar *self, const char *name);

/* lw-scalar-text.c */
gboolean lw_scalar_parse_literal (LwScalar *self, const char *text, GError **error);
gboolean lw_scalar_parse_reply (LwScalar *self, LwScalarType type, const char *text);
char *lw_scalar_to_string (LwScalar self);
char *lw_scalar_spell (LwScalar self);
