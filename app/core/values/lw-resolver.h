#pragma once

#include "core/gdb/lw-gdb-values.h"
#include "core/inferior/lw-scope.h"
#include "core/values/lw-expression.h"
#include "core/values/lw-operand.h"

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
gboolean lw_resolve_dereference (const LwScope *scope,
                                 LwOperand *pointer,
                                 const char *index,
                                 GError **error);
gboolean lw_resolve_element (const LwScope *scope,
                             LwOperand *pointer,
                             const LwRawValue *start,
                             guint64 size,
                             const LwScalar *index,
                             GError **error);
void lw_resolve_address_of_reference (const LwScope *scope, LwOperand *reference, const char *type);
gboolean
lw_resolve_reference (const LwScope *scope, LwOperand *reference, const char *type, GError **error);
gboolean lw_resolve_smart_pointer (const LwScope *scope, LwOperand *pointer);
gboolean lw_resolve_container (const LwScope *scope, LwOperand *container);
char *lw_resolve_slice (const LwScope *scope, LwOperand *pointer, guint64 first, guint count);
gboolean lw_scope_mixes_spaces (const LwScope *scope);
LwSpace
lw_resolve_array_space (const LwScope *scope, const LwOperand *operand, const LwRawValue *first);
LwSpace lw_resolve_space (const char *type, LwSpace cast_space);
void lw_resolve_pointer (const LwScope *scope,
                         const char *type,
                         const char *text,
                         LwSpace cast_space,
                         LwTargetInfo *target);

/* lw-device-names.c */
gboolean lw_resolve_device_name (const LwScope *scope, LwOperand *name, GError **error);
const char *lw_recall_device_type (const LwScope *scope, const char *text);

/* lw-host-names.c */
gboolean lw_resolve_host_name (const LwScope *scope, LwOperand *name, GError **error);
gboolean lw_resolve_host_reference (const LwScope *scope, LwOperand *operand, GError **error);

/* lw-members.c */
gboolean
lw_find_base_offset (const LwScope *scope, const char *derived, const char *base, gint64 *offset);
gboolean lw_has_inherited_member (const LwScope *scope, const char *name);
void lw_resolve_device_member (const LwScope *scope, LwOperand *member);
void
lw_resolve_fetched_member (LwOperand *member, const char *owner, const char *name, LwSpace space);

static inline gboolean
lw_space_is_concrete (LwSpace space)
{
  return lw_space_is_gpu_memory (space) && space != LW_SPACE_GENERIC;
}
