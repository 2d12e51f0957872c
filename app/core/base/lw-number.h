#pragma once

#include <glib.h>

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

LwNumberType lw_number_type_from_c_name (const char *name);
guint lw_number_type_get_size (LwNumberType type);
gboolean lw_number_type_is_float (LwNumberType type);
gboolean lw_number_type_is_signed (LwNumberType type);

guint64 lw_number_load (LwNumberType type, const guint8 *bytes);
double lw_number_to_double (LwNumberType type, guint64 bits);
char *lw_number_to_string (LwNumberType type, guint64 bits);
char *lw_number_to_hex (LwNumberType type, guint64 bits);
char *lw_number_format_float (LwNumberType type, double value);
