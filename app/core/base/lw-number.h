#pragma once

#include <glib.h>

typedef __int128 LwInt128;
typedef unsigned __int128 LwUint128;

/* Room for any LwInt128 or LwUint128 as text, with a sign. */
#define LW_INT128_BUFFER_SIZE 48

typedef enum
{
  LW_NUMBER_NONE,
  LW_NUMBER_I8,
  LW_NUMBER_I16,
  LW_NUMBER_I32,
  LW_NUMBER_I64,
  LW_NUMBER_U8,
  LW_NUMBER_U16,
  LW_NUMBER_U32,
  LW_NUMBER_U64,
  LW_NUMBER_E4M3,
  LW_NUMBER_E5M2,
  LW_NUMBER_F16,
  LW_NUMBER_BF16,
  LW_NUMBER_F32,
  LW_NUMBER_F64,
} LwNumberType;

/* What @name usually means. It has no qualifiers. */
LwNumberType lw_number_type_from_c_name (const char *name);
/* What @name means in every program. */
LwNumberType lw_number_type_from_reserved_name (const char *name);
guint lw_number_type_get_size (LwNumberType type);
gboolean lw_number_type_is_float (LwNumberType type);
/* Of integers only. */
gboolean lw_number_type_is_signed (LwNumberType type);
LwNumberType lw_number_type_get_unsigned (LwNumberType type);

/* Reads little-endian bytes. */
guint64 lw_number_load (LwNumberType type, const guint8 *bytes);
/* @type is not a float. */
LwInt128 lw_number_to_integer (LwNumberType type, guint64 bits);
double lw_number_to_double (LwNumberType type, guint64 bits);
char *lw_number_to_string (LwNumberType type, guint64 bits);
/* Padded to the type's width, as in Visual Studio. */
char *lw_number_to_hex (LwNumberType type, guint64 bits);
/* The shortest text that reads back as the same number of @type. Digits before the point are
 * never traded for zeros: the bfloat16 65536 is not shown as 65500. */
char *lw_number_format_float (LwNumberType type, double value);

/* In decimal. The result lies in @buffer. */
const char *lw_int128_format (LwInt128 value, char buffer[LW_INT128_BUFFER_SIZE]);
long double lw_long_double_parse (const char *text);
/* @conversion is printf's 'e' or 'g'. A negative @precision is the default one. */
char *lw_long_double_print (long double value, char conversion, int precision);
/* As lw_number_format_float(). */
char *lw_long_double_format (long double value);
