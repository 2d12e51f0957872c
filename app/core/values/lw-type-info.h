#pragma once

#include "core/inferior/lw-scope.h"
#include "core/values/lw-operand.h"

/* Functions that take a scope may wait. The caller owns any result that is not const. */

/* What an operand's type means for computing with it. These functions read no value. */

typedef enum
{
  LW_TYPE_KIND_OTHER, /* left to the debugger, such as a complex number or a vector register */
  LW_TYPE_KIND_VOID,
  LW_TYPE_KIND_NUMBER,
  LW_TYPE_KIND_ENUM,
  LW_TYPE_KIND_POINTER,
  LW_TYPE_KIND_ARRAY,
  LW_TYPE_KIND_FUNCTION,
  LW_TYPE_KIND_CLASS,
} LwTypeKind;

/* Of a reference, all but the name and the definition are about what it refers to. */
typedef struct
{
  LwTypeKind kind;
  char *name;          /* without typedefs, and with the debugger's address spaces */
  char *definition;    /* with the members of a class or an enum */
  LwScalarType scalar; /* of a number; what the debugger computes an enum in */
  gboolean is_reference;
  gboolean is_boxed; /* a small float that is a struct around its bits */
} LwTypeInfo;

void lw_type_info_clear (LwTypeInfo *self);
/* @text is an expression or the name of a type. Clear @self whatever the outcome. */
gboolean
lw_type_info_read (LwTypeInfo *self, const LwScope *scope, const char *text, GError **error);
gboolean lw_type_info_is_number (const LwTypeInfo *self);
/* A pointer, or what becomes one in an expression. */
gboolean lw_type_info_is_address (const LwTypeInfo *self);
gboolean lw_type_info_points_to_class (const LwTypeInfo *self);
/* Without qualifiers, spaces and "&". */
char *lw_type_info_dup_bare_name (const LwTypeInfo *self);
/* Debug information makes "enum E {A}" and "enum E : unsigned {A}" look alike, but C++ computes the
 * first as an int. Only the source tells them apart: FALSE if it is missing. */
gboolean
lw_type_info_promote_enum (const LwTypeInfo *self, const LwScope *scope, LwScalarType *type);
/* In device code the debugger finds no enumerator of a namespace or a class by its name. @name may
 * leave out outer scopes. */
gboolean lw_type_info_find_enumerator (const LwTypeInfo *self, const char *name, LwScalar *value);
/* Whether the selected frame is in C, whose comparisons and enums differ from those of C++. */
gboolean lw_scope_is_in_c (const LwScope *scope);
/* An LwIsTypeFunc. */
gboolean lw_is_type (gconstpointer scope, const char *name);
/* NULL if it has none. In device code, an empty class does not count. */
char *lw_type_info_dup_first_base (const LwTypeInfo *self, const LwScope *scope);
/* How to write each member called @name that @owner has or inherits. Those of the bases come first.
 */
GStrv lw_list_namesakes (const LwScope *scope, const char *owner, const char *name);
/* 0 unless @operand is a bit field. */
guint lw_find_bit_width (const LwScope *scope, const LwOperand *operand);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwTypeInfo, lw_type_info_clear)
