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
LwNode *lw_resolve_syntax (const LwScope *scope, const char *text, GError **error);
gboolean
lw_evaluator_run (const LwEvaluator *self, const LwNode *node, LwOperand *result, GError **error);
gboolean
lw_evaluator_read (const LwEvaluator *self, const LwNode *node, LwTerm *result, GError **error);
gboolean lw_evaluator_read_beside (const LwEvaluator *self,
                                   const LwNode *node,
                                   const LwTerm *other,
                                   LwTerm *result,
                                   GError **error);
gboolean
lw_evaluator_inspect (const LwEvaluator *self, const LwNode *node, LwTerm *result, GError **error);
gboolean
lw_evaluator_test (const LwEvaluator *self, const LwNode *node, gboolean *holds, GError **error);
gboolean
lw_evaluator_read_both (const LwEvaluator *self, const LwNode *node, LwTerm *terms, GError **error);

/* lw-evaluator-access.c */
gboolean lw_evaluator_access (const LwEvaluator *self,
                              const LwNode *node,
                              gboolean address_only,
                              LwOperand *result,
                              GError **error);
gboolean lw_evaluator_is_built_in (const LwEvaluator *self, const LwNode *node);

/* lw-evaluator-calls.c */
gboolean
lw_evaluator_call (const LwEvaluator *self, const LwNode *node, LwOperand *result, GError **error);
gboolean lw_evaluator_spell_call (const LwEvaluator *self,
                                  const LwNode *node,
                                  LwOperand *result,
                                  GError **error);
gboolean lw_evaluator_delegate (const LwEvaluator *self, LwOperand *operand, GError **error);

/* lw-term.c */
void lw_term_clear (LwTerm *self);
gboolean lw_term_load (LwTerm *self, const LwEvaluator *evaluator, GError **error);
gboolean lw_term_promote (LwTerm *self, const LwScope *scope, gboolean needs_sign, GError **error);
gboolean lw_term_test (LwTerm *self, const LwEvaluator *evaluator, gboolean *holds, GError **error);
char *lw_term_spell (const LwTerm *self);

/* lw-pointers.c */
gboolean lw_pointer_check (const LwTerm *self, const LwEvaluator *evaluator, GError **error);
LwAddress lw_pointer_get_address (const LwTerm *self, const LwScope *scope);
gboolean lw_pointer_to_number (const LwTerm *self,
                               const LwEvaluator *evaluator,
                               LwScalar *number,
                               GError **error);
gboolean lw_pointer_apply (const LwEvaluator *evaluator,
                           LwTerm *left,
                           const char *symbol,
                           LwTerm *right,
                           LwOperand *result,
                           GError **error);

/* lw-cast.c */
gboolean
lw_evaluator_cast (const LwEvaluator *self, const LwNode *node, LwOperand *result, GError **error);
gboolean lw_cast_to_pointer (const LwEvaluator *evaluator,
                             const LwTypeName *type,
                             LwOperand *operand,
                             GError **error);
gboolean lw_cast_to_class_of (const LwEvaluator *evaluator,
                              const LwTerm *model,
                              LwTerm *term,
                              GError **error);

/* lw-write.c */
gboolean lw_evaluator_write (const LwEvaluator *self,
                             const LwNode *node,
                             const LwOperand *target,
                             LwTerm *source,
                             GError **error);

/* lw-numba.c */
gboolean lw_is_numba_array (const LwTypeInfo *type);
gboolean lw_numba_index (const LwEvaluator *evaluator,
                         const LwNode *index,
                         LwOperand *array,
                         GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (LwTerm, lw_term_clear)
