#pragma once

#include "core/session/lw-scope.h"
#include "core/values/lw-expression.h"

/* Decides, by asking the stopped program, which address space each cast and dereference of an
 * expression goes to, and refuses those that would read something other than the program's data. */

typedef struct
{
  LwAddress address;
  guint64 size;   /* of what is pointed at */
  gboolean found; /* FALSE if a plain pointer leads nowhere */
} LwTargetInfo;

/* lw-oracle.c */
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
gboolean lw_resolve_container (const LwScope *scope, LwOperand *container);
char *lw_resolve_slice (const LwScope *scope, LwOperand *pointer, guint64 first, guint count);
gboolean lw_resolve_for_writing (const LwScope *scope, LwOperand *variable, GError **error);
LwSpace lw_resolve_space (const char *type, LwSpace cast_space);
void lw_resolve_pointer (const LwScope *scope,
                         const char *type,
                         const char *text,
                         LwSpace cast_space,
                         LwTargetInfo *target);

/* lw-device-names.c */
gboolean lw_resolve_device_name (const LwScope *scope, LwOperand *name, GError **error);
const char *lw_recall_device_type (const LwScope *scope, const char *text);

/* lw-device-arithmetic.c */
void lw_resolve_device_number (const LwScope *scope, LwOperand *operand);
gboolean lw_resolve_device_pointers (
    const LwScope *scope, LwOperand *operands, guint n_operands, gboolean assigns, GError **error);

/* lw-members.c */
gboolean lw_check_device_write (const LwScope *scope, const LwOperand *target, GError **error);
gboolean lw_has_inherited_member (const LwScope *scope, const char *name);
void lw_resolve_device_member (const LwScope *scope, LwOperand *member);
void
lw_resolve_fetched_member (LwOperand *member, const char *owner, const char *name, LwSpace space);

static inline gboolean
lw_space_is_concrete (LwSpace space)
{
  return lw_space_is_gpu_memory (space) && space != LW_SPACE_GENERIC;
}
