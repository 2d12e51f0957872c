#pragma once

#include "core/base/lw-number.h"
#include "core/base/lw-space.h"

/* A type that the debugger cannot name in a cast, read through one that it can: a vector that the
 * program never uses, or a 16- or 8-bit float. */
typedef struct
{
  char name[24];
  const char *carrier; /* the C type that is read; NULL if there is no substitute */
  guint length;        /* of a vector; 0 for a float */
  LwNumberType number; /* of a float */
} LwSubstituteType;

/* FALSE if the type @name needs no substitute. */
gboolean lw_substitute_type_find (const char *name, LwSubstituteType *substitute);
/* The built-in type behind a standard integer typedef, or NULL. */
const char *lw_type_find_builtin (const char *name);

/* These take types as the debugger prints them: "const @generic float * @register". */
char *lw_type_without_spaces (const char *type);
/* "a::b" as the linker has it. */
char *lw_name_mangle (const char *name);
/* How to write a variable or member in an expression. cuda-gdb takes some names for its own
 * functions even in quotes, but not with a space, which it ignores when it looks a name up. */
char *lw_name_quote (const char *name);
/* In device code, nvcc gives scoped enums and their values mangled names. Undoes the first plain
 * one in @text, and leaves anything else as it is. */
char *lw_name_demangle (const char *text);
/* Also without the template arguments and inner namespaces that nobody writes, so the debugger
 * may not know it by this name. */
char *lw_type_as_in_source (const char *type);
/* Without spaces, const and volatile. */
char *lw_type_unqualified (const char *type);
/* The innermost type of pointers and arrays: "float" for "const float (*)[64]". */
char *lw_type_dup_element (const char *type);
/* Where the value itself lives. */
LwSpace lw_type_get_own_space (const char *type);
/* Where a pointer leads, or where an array lies. */
LwSpace lw_type_get_target_space (const char *type);
gboolean lw_type_is_pointer (const char *type);
gboolean lw_type_is_reference (const char *type);
/* Whether the value itself is const: a pointer to const is not. */
gboolean lw_type_is_const (const char *type);
