#pragma once

#include "core/gdb/lw-gdb-values.h"
#include "core/inferior/lw-scope.h"
#include "core/values/lw-expression.h"
#include "core/values/lw-operand.h"

/* Functions that take a scope may wait. The caller owns any result that is not const. */

/* Decides, by asking the stopped program, which address space each name and dereference of an
 * expression goes to, and refuses those that would read something other than the program's data. */

typedef struct
{
  LwAddress address;
  guint64 size;   /* of what is pointed at */
  gboolean found; /* FALSE if a plain pointer leads nowhere */
} LwTargetInfo;

/* lw-evaluator.c. Clear @result whatever the outcome. */
gboolean lw_resolve (const LwScope *scope,
                     const char *text,
                     gboolean allow_side_effects,
                     LwOperand *result,
                     GError **error);

/* lw-resolver.c */

/* Turns @pointer into its element @index, or into its target if that is NULL. */
gboolean lw_resolve_dereference (const LwScope *scope,
                                 LwOperand *pointer,
                                 const char *index,
                                 GError **error);
/* The same, for a @pointer that has been read as @start, and leads to things of @size bytes. */
gboolean lw_resolve_element (const LwScope *scope,
                             LwOperand *pointer,
                             const LwRawValue *start,
                             guint64 size,
                             const LwScalar *index,
                             GError **error);
void lw_resolve_address_of_reference (const LwScope *scope, LwOperand *reference, const char *type);
gboolean
lw_resolve_reference (const LwScope *scope, LwOperand *reference, const char *type, GError **error);
/* An expression for an array of the @count elements from index @first, or NULL unless all can be
 * read. @pointer becomes what gives one of them when "[i]" is added. */
char *lw_resolve_slice (const LwScope *scope, LwOperand *pointer, guint64 first, guint count);
/* Whether only a variable's own space can be taken from its type. */
gboolean lw_scope_mixes_spaces (const LwScope *scope);
/* The space of an array whose elements' type does not tell it, as in Numba's tuples. None for what
 * is no such array. @first is the address of its first element, or NULL. */
LwSpace
lw_resolve_array_space (const LwScope *scope, const LwOperand *operand, const LwRawValue *first);
LwSpace lw_resolve_space (const char *type, LwSpace cast_space);
/* Where a pointer leads, given the debugger's type and text for it. Leaves the size alone. */
void lw_resolve_pointer (const LwScope *scope,
                         const char *type,
                         const char *text,
                         LwSpace cast_space,
                         LwTargetInfo *target);

/* lw-device-names.c */
gboolean lw_resolve_device_name (const LwScope *scope, LwOperand *name, GError **error);
/* @expression with the types that the function's template parameters stand for; NULL if there are
 * none. */
char *lw_fill_in_template_types (const LwScope *scope, const char *expression);
/* The type of what lies on the GPU, or else NULL. It is asked for once in each function, since a
 * question in every lane would double the time that a warp takes. */
const char *lw_recall_device_type (const LwScope *scope, const char *text);

/* lw-host-names.c */
gboolean lw_resolve_host_name (const LwScope *scope, LwOperand *name, GError **error);
/* The debugger follows a reference by itself, unchecked and in the host's memory. Leaves any other
 * @operand alone. */
gboolean lw_resolve_host_reference (const LwScope *scope, LwOperand *operand, GError **error);

/* lw-members.c */

/* Where the class @base lies in the class @derived, in bytes. FALSE if it is no base of that, or a
 * virtual one, whose place only the object tells. */
gboolean
lw_find_base_offset (const LwScope *scope, const char *derived, const char *base, gint64 *offset);
/* Whether the function is a method, of a class that has or inherits the member @name. */
gboolean lw_has_inherited_member (const LwScope *scope, const char *name);
/* Corrects "owner.name" where the debugger would miss the member, or its space. */
void lw_resolve_device_member (const LwScope *scope, LwOperand *member);
/* In a struct that points to its own kind, cuda-gdb gives some members the address space of
 * another variable, and reads them there. They are right when taken from the struct read whole. */
void
lw_resolve_fetched_member (LwOperand *member, const char *owner, const char *name, LwSpace space);

static inline gboolean
lw_space_is_concrete (LwSpace space)
{
  return lw_space_is_gpu_memory (space) && space != LW_SPACE_GENERIC;
}
