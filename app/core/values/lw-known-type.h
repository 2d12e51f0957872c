#pragma once

#include "core/values/lw-describe.h"
#include "core/values/lw-expression.h"
#include "core/values/lw-type-info.h"

/* A type of host code whose layout has been learnt, so that its objects can be read from memory
 * without the debugger. That looks up every name in every expression anew, which makes a step with
 * twenty containers take a second.
 *
 * The debugger keeps a pointer to the type in a variable of its own. The functions here may wait,
 * and give NULL for what only the debugger can do. Their results last as long as its run. */
struct _LwKnownType
{
  LwTypeInfo info;
  LwTypeInfo pointer_info; /* of a pointer to it */
  char *declared;          /* with its typedefs */
  guint64 size;
  GPtrArray *views; /* the LwTypeViews that have proved to fit any object of it */

  /*< private >*/
  char *variable;
  guint64 anchor; /* what that holds */
  GHashTable *relations;
  GHashTable *answers;
};

/* For an object at @address, which becomes that of the member. No bit field, reference or static
 * member is known. */
LwKnownType *lw_known_type_get_member (LwKnownType *self,
                                       const LwScope *scope,
                                       const char *name,
                                       guint64 *address);
/* Of a pointer or an array. */
LwKnownType *lw_known_type_get_target (LwKnownType *self, const LwScope *scope);
/* Casts a pointer to @self, which holds @address, to the type @pointer. Gives its target. */
LwKnownType *lw_known_type_cast (LwKnownType *self,
                                 const LwScope *scope,
                                 const LwTypeName *pointer,
                                 guint64 *address);
/* As lw_recall(), for an answer that depends on this type alone. @self may be NULL. */
char *lw_known_type_recall (LwKnownType *self,
                            const LwScope *scope,
                            char *(*question) (const LwScope *scope,
                                               const char *subject,
                                               const char *detail),
                            const char *subject,
                            const char *detail);

/* Gives the @operand, whose type is called @name, its known type and its address, if it can. */
void lw_operand_make_known (LwOperand *operand, const LwScope *scope, const char *name);
/* Makes @operand the object of this type at @address, or with @is_pointer a pointer to that. */
void
lw_operand_set_known (LwOperand *operand, LwKnownType *type, guint64 address, gboolean is_pointer);
