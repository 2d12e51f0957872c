#pragma once

#include "core/base/lw-number.h"
#include "core/base/lw-space.h"

/* A type that the debugger cannot name in a cast, read through one that it can: a vector that the
 * program never uses, or a 16- or 8-bit float. */
typedef struct
{
  char name[24];
  const char *carrier; /* the C type that is read; NULL if there is no stand-in */
  guint length;        /* of a vector; 0 for a float */
  LwNumberType number; /* of a float */
} LwStandIn;

gboolean lw_stand_in_find (const char *name, LwStandIn *stand_in);
const char *lw_type_find_builtin (const char *name);

/* These take types as the debugger prints them: "const @generic float * @register". */
char *lw_type_without_spaces (const char *type);
char *lw_name_mangle (const char *name);
char *lw_name_quote (const char *name);
char *lw_name_demangle (const char *text);
char *lw_type_as_in_source (const char *type);
char *lw_type_unqualified (const char *type);
char *lw_type_dup_element (const char *type);
LwSpace lw_type_get_own_space (const char *type);
LwSpace lw_type_get_target_space (const char *type);
gboolean lw_type_is_pointer (const char *type);
gboolean lw_type_is_reference (const char *type);
gboolean lw_type_is_const (const char *type);
