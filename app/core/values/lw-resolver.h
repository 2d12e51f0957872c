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

gboolean lw_resolve (const LwScope *scope,
                     const char *text,
                     gboolean allow_side_effects,
                     LwOperand *result,
                     GError **error);
gboolean lw_resolve_dereference (const LwScope *scope,
                                 LwOperand *pointer,
                                 const char *index,
                                 LwTargetInfo *target,
                                 GError **error);
void lw_resolve_pointer (const LwScope *scope,
                         const char *type,
                         const char *text,
                         LwSpace cast_space,
                         LwTargetInfo *target);
