#pragma once

#include "core/gdb/lw-gdb-values.h"
#include "core/values/lw-expression.h"
#include "core/values/lw-type-info.h"

/* Evaluates a syntax tree in a stopped program. The debugger finds the variables and reads them,
 * each dereference is checked first, and Lanewise does the arithmetic. All of these may wait. */

typedef enum
{
  LW_EFFECTS_NONE,
  LW_EFFECTS_CALLS,
  LW_EFFECTS_ALL,
} LwEffects;

typedef struct
{
  const LwScope *scope;
  LwEffects effects;
  gboolean is_dry; /* finds types only, as for sizeof: nothing is read, and every number is 1 */
} LwEvaluator;

/* An operand, read so that it can be computed with. */
typedef struct
{
  LwOperand operand;
  LwTypeInfo type;
  LwScalar number;     /* of a number or an enum */
  LwRawValue *pointer; /* of a pointer, an array in memory or a function; NULL if dry */
  guint64 target_size;
} LwTerm;

/* lw-evaluator.c. Clear @result, an LwOperand or an LwTerm, whatever the outcome. */

/* Parses @text as the scope's code would see it. nvcc records no macros for device code. */
LwNode *lw_resolve_syntax (const LwScope *scope, const char *text, GError **error);
/* Leaves a variable, a member or an element unread. */
gboolean
lw_evaluator_run (const LwEvaluator *self, const LwNode *node, LwOperand *result, GError **error);
/* A class becomes its value, if its type view has one. */
gboolean
lw_evaluator_read (const LwEvaluator *self, const LwNode *node, LwTerm *result, GError **error);
/* A name that the debugger does not know may be a value of the enum that @other is. */
gboolean lw_evaluator_read_beside (const LwEvaluator *self,
                                   const LwNode *node,
                                   const LwTerm *other,
                                   LwTerm *result,
                                   GError **error);
/* Finds the type of @node, and evaluates nothing. */
gboolean
lw_evaluator_inspect (const LwEvaluator *self, const LwNode *node, LwTerm *result, GError **error);
gboolean
lw_evaluator_test (const LwEvaluator *self, const LwNode *node, gboolean *holds, GError **error);
/* Reads the two operands of @node into @terms. */
gboolean
lw_evaluator_read_both (const LwEvaluator *self, const LwNode *node, LwTerm *terms, GError **error);

/* lw-evaluator-access.c */

/* With @address_only, the operand's own memory need not be there, as in "&p[n]". */
gboolean lw_evaluator_access (const LwEvaluator *self,
                              const LwNode *node,
                              gboolean address_only,
                              LwOperand *result,
                              GError **error);
/* Whether @node is threadIdx.x or similar, and known without asking. A function can have a local
 * variable of such a name, so this takes a list of those. */
gboolean lw_evaluator_is_built_in (const LwEvaluator *self, const LwNode *node);

/* lw-evaluator-calls.c */

gboolean
lw_evaluator_call (const LwEvaluator *self, const LwNode *node, LwOperand *result, GError **error);
/* Whether the call needs no function of the program, and has been evaluated or has failed. */
gboolean lw_evaluator_answer_call (
    const LwEvaluator *self, const LwNode *node, LwOperand *result, gboolean *ok, GError **error);
/* Evaluates the arguments, and gives the call without making it. */
gboolean lw_evaluator_spell_call (const LwEvaluator *self,
                                  const LwNode *node,
                                  LwOperand *result,
                                  GError **error);
/* For an @operand that only the debugger can evaluate, perhaps by a call. Where calls are allowed,
 * it does so now and keeps the result, so that reading that calls nothing again. Elsewhere the
 * debugger refuses them. */
gboolean lw_evaluator_delegate (const LwEvaluator *self, LwOperand *operand, GError **error);

/* lw-term.c */
void lw_term_clear (LwTerm *self);
/* Finds the type of the term's operand, and reads it if it is a number or a pointer. */
gboolean lw_term_load (LwTerm *self, const LwEvaluator *evaluator, GError **error);
/* Gives a bit field or an enum the type that it is computed in. With @needs_sign, fails where it is
 * not known whether that type is signed. */
gboolean lw_term_promote (LwTerm *self, const LwScope *scope, gboolean needs_sign, GError **error);
/* As "if" would. */
gboolean lw_term_test (LwTerm *self, const LwEvaluator *evaluator, gboolean *holds, GError **error);
/* For the debugger to go on with. A half stays what it is, for a class's operator or a function. */
char *lw_term_spell (const LwTerm *self);

/* lw-known-terms.c: shortcuts for an operand of a known type. FALSE if there is none. */
gboolean lw_known_find_type (const LwOperand *operand, LwTypeInfo *type);
gboolean lw_known_read_number (const LwScope *scope, const LwOperand *operand, LwScalar *number);
gboolean lw_known_load_pointer (const LwScope *scope, LwTerm *term);
gboolean lw_known_take_member (const LwScope *scope, LwOperand *owner, const char *name);
/* Whether @count elements from the index @first lie in the host's memory. */
gboolean lw_known_is_readable (const LwScope *scope,
                               const LwOperand *pointer,
                               LwInt128 first,
                               guint64 count);
/* "pointer + count", or if it @follows, "pointer[count]", unchecked. */
gboolean lw_known_advance (const LwEvaluator *evaluator,
                           const LwOperand *pointer,
                           LwInt128 count,
                           gboolean follows,
                           LwOperand *result);
gboolean lw_known_cast (const LwEvaluator *evaluator, const LwTypeName *type, LwOperand *pointer);

/* lw-pointers.c */

/* Whether the term's address is known, or not needed. */
gboolean lw_pointer_check (const LwTerm *self, const LwEvaluator *evaluator, GError **error);
/* An offset with its space, or else a number in the generic space, which on the host is the only
 * one. A struct's space can leak into a pointer in it, so the type alone does not tell. */
LwAddress lw_pointer_get_address (const LwTerm *self, const LwScope *scope);
/* What a cast to size_t gives in the program. */
gboolean lw_pointer_to_number (const LwTerm *self,
                               const LwEvaluator *evaluator,
                               LwScalar *number,
                               GError **error);
/* At least one side is a pointer, and the other is a pointer or a number. */
gboolean lw_pointer_apply (const LwEvaluator *evaluator,
                           LwTerm *left,
                           const char *symbol,
                           LwTerm *right,
                           LwOperand *result,
                           GError **error);

/* lw-cast.c */
gboolean
lw_evaluator_cast (const LwEvaluator *self, const LwNode *node, LwOperand *result, GError **error);
/* Reinterprets the address in @operand, which is a pointer or an integer. */
gboolean lw_cast_to_pointer (const LwEvaluator *evaluator,
                             const LwTypeName *type,
                             LwOperand *operand,
                             GError **error);
/* If both point to classes, converts @term as assigning or comparing it to @model does. */
gboolean lw_cast_to_class_of (const LwEvaluator *evaluator,
                              const LwTerm *model,
                              LwTerm *term,
                              GError **error);

/* lw-write.c */

/* Assigns as C++ does. @target is what @node has evaluated to. */
gboolean lw_evaluator_write (const LwEvaluator *self,
                             const LwNode *node,
                             const LwOperand *target,
                             LwTerm *source,
                             GError **error);

/* lw-evaluator-functions.c: the functions of several arguments that are worked out here. */

/* min, max and their kin. */
gboolean lw_is_extremum (const char *name);
gboolean lw_evaluator_is_own_function (const LwNode *call);
gboolean lw_evaluator_run_own_function (const LwEvaluator *self,
                                        const LwNode *call,
                                        LwOperand *result,
                                        GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwTerm, lw_term_clear)
