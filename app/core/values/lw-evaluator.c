/* The operators, and the order in which they evaluate their operands. */

#include "core/values/lw-evaluator.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/gdb/lw-gdb-names.h"
#include "core/gdb/lw-gdb-symbols.h"
#include "core/values/lw-describe.h"
#include "core/values/lw-known-type.h"
#include "core/values/lw-resolver.h"
#include "core/values/lw-viewed.h"

typedef struct
{
  const LwEvaluator *evaluator;
  const LwNode *node;
  LwTerm *terms;
  GError *errors[2];
} Pair;

static LwEvaluator
make_dry (const LwEvaluator *self)
{
  return (LwEvaluator){ self->scope, self->effects, TRUE };
}

gboolean
lw_evaluator_read (const LwEvaluator *self, const LwNode *node, LwTerm *result, GError **error)
{
  return lw_evaluator_run (self, node, &result->operand, error) &&
         lw_term_load (result, self, error) && lw_term_convert (result, self, LW_VIEW_VALUE, error);
}

gboolean
lw_evaluator_read_beside (const LwEvaluator *self,
                          const LwNode *node,
                          const LwTerm *other,
                          LwTerm *result,
                          GError **error)
{
  g_autoptr (GError) failure = NULL;
  LwScalar value;

  if (lw_evaluator_read (self, node, result, &failure))
    return TRUE;
  if (node->kind != LW_NODE_NAME || !g_error_matches (failure, LW_ERROR, LW_ERROR_SCOPE) ||
      !lw_type_info_find_enumerator (&other->type, node->text, &value))
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }

  lw_operand_set_number (&result->operand, value);
  return lw_term_load (result, self, error);
}

gboolean
lw_evaluator_inspect (const LwEvaluator *self, const LwNode *node, LwTerm *result, GError **error)
{
  LwEvaluator dry = make_dry (self);

  return lw_evaluator_run (&dry, node, &result->operand, error) &&
         lw_term_load (result, &dry, error);
}

gboolean
lw_evaluator_test (const LwEvaluator *self, const LwNode *node, gboolean *holds, GError **error)
{
  g_auto (LwTerm) term = { 0 };

  return lw_evaluator_read (self, node, &term, error) && lw_term_test (&term, self, holds, error);
}

static void
read_side (LwJob *job, guint side, gpointer data)
{
  Pair *pair = data;

  lw_evaluator_read (pair->evaluator, lw_node_get (pair->node, side), &pair->terms[side],
                     &pair->errors[side]);
}

static gboolean
is_known (const LwEvaluator *self, const LwNode *node)
{
  return node->kind == LW_NODE_NUMBER || lw_evaluator_is_built_in (self, node);
}

/* Reads the two operands of @node into @terms. Reads that go down the pipe together share one focus
 * switch, which costs as much as ten of them. */
gboolean
lw_evaluator_read_both (const LwEvaluator *self, const LwNode *node, LwTerm *terms, GError **error)
{
  Pair pair = { self, node, terms };

  if (self->effects != LW_EFFECTS_NONE || self->is_dry || is_known (self, lw_node_get (node, 0)) ||
      is_known (self, lw_node_get (node, 1)))
    return lw_evaluator_read (self, lw_node_get (node, 0), &terms[0], error) &&
           lw_evaluator_read_beside (self, lw_node_get (node, 1), &terms[0], &terms[1], error);

  lw_job_for_each (self->scope->job, 2, read_side, &pair);
  if (pair.errors[0] == NULL && pair.errors[1] != NULL && terms[0].type.kind == LW_TYPE_KIND_ENUM)
    {
      g_clear_error (&pair.errors[1]);
      lw_evaluator_read_beside (self, lw_node_get (node, 1), &terms[0], &terms[1], &pair.errors[1]);
    }
  if (pair.errors[0] == NULL && pair.errors[1] == NULL)
    return TRUE;

  g_propagate_error (error, g_steal_pointer (&pair.errors[pair.errors[0] == NULL]));
  g_clear_error (&pair.errors[1]);
  return FALSE;
}

/* In C, a comparison gives an int. */
static gboolean
set_number (const LwEvaluator *self, LwOperand *result, LwScalar number)
{
  if (number.type == LW_SCALAR_BOOL && lw_scope_is_in_c (self->scope))
    number.type = LW_SCALAR_INT;
  lw_operand_set_number (result, number);
  return TRUE;
}

static gboolean
set_truth (const LwEvaluator *self, LwOperand *result, gboolean holds)
{
  return set_number (self, result, lw_scalar_new_integer (LW_SCALAR_BOOL, holds));
}

static gboolean
check_is_nameable (const LwTerm *term, GError **error)
{
  return term->type.kind != LW_TYPE_KIND_CLASS || term->operand.substitute.carrier == NULL ||
         lw_fail (error, LW_ERROR_FAILED, _ ("The debugger cannot compute with this %s."),
                  term->operand.substitute.name);
}

/* What is neither number nor pointer may have an operator of its own. @left is NULL for a unary
 * one. */
static gboolean
delegate_operator (const LwEvaluator *self,
                   const LwTerm *left,
                   const char *symbol,
                   const LwTerm *right,
                   LwOperand *result,
                   GError **error)
{
  g_autofree char *first = left != NULL ? lw_term_spell (left) : g_strdup ("");
  g_autofree char *second = lw_term_spell (right);

  lw_operand_set_text (result, "(%s %s %s)", first, symbol, second);
  lw_operand_mark_computed (result);
  return (left == NULL || check_is_nameable (left, error)) && check_is_nameable (right, error) &&
         lw_evaluator_delegate (self, result, error);
}

static gboolean
run_unary (const LwEvaluator *self, const LwNode *node, LwOperand *result, GError **error)
{
  g_auto (LwTerm) term = { 0 };
  gboolean holds;

  if (!lw_evaluator_read (self, lw_node_get (node, 0), &term, error))
    return FALSE;
  if (*node->text == '!')
    return lw_term_test (&term, self, &holds, error) && set_truth (self, result, !holds);
  if (!lw_type_info_is_number (&term.type))
    return delegate_operator (self, NULL, node->text, &term, result, error);

  return lw_term_promote (&term, self->scope, *node->text != '+', error) &&
         lw_scalar_apply_unary (&term.number, *node->text, error) &&
         set_number (self, result, term.number);
}

static gboolean
run_intrinsic (const LwEvaluator *self, const LwNode *node, LwOperand *result, GError **error)
{
  g_auto (LwTerm) term = { 0 };

  if (!lw_evaluator_read (self, lw_node_get (node, 0), &term, error))
    return FALSE;
  if (!lw_type_info_is_number (&term.type))
    return lw_fail (error, LW_ERROR_FAILED, _ ("%s needs a number."), node->text);
  if (!lw_term_promote (&term, self->scope, FALSE, error))
    return FALSE;

  lw_scalar_apply_intrinsic (&term.number, node->text);
  return set_number (self, result, term.number);
}

/* Promotion changes no value, so it cannot matter to a comparison in which none is negative. */
static gboolean
promote_both (const LwScope *scope, LwTerm *terms, const char *symbol, GError **error)
{
  gboolean has_negative =
      lw_scalar_is_negative (terms[0].number) || lw_scalar_is_negative (terms[1].number);
  gboolean needs_sign = has_negative || *symbol == '-';

  return (lw_is_comparison (symbol) && !has_negative) ||
         (lw_term_promote (&terms[0], scope, needs_sign, error) &&
          lw_term_promote (&terms[1], scope, needs_sign, error));
}

static gboolean
is_plain (const LwTerm *term)
{
  return lw_type_info_is_number (&term->type) || lw_type_info_is_address (&term->type);
}

static gboolean
apply (
    const LwEvaluator *self, LwTerm *terms, const char *symbol, LwOperand *result, GError **error)
{
  LwScalar number = { 0 };

  if ((!is_plain (&terms[0]) || !is_plain (&terms[1])) && strchr ("=!", *symbol) != NULL &&
      !(lw_compare_strings (self, terms, &number, error) &&
        lw_term_convert (&terms[0], self, LW_VIEW_POINTER, error) &&
        lw_term_convert (&terms[1], self, LW_VIEW_POINTER, error)))
    return FALSE;
  if (number.type != LW_SCALAR_NONE)
    return set_truth (self, result, lw_scalar_is_true (number) == (*symbol == '='));

  if (!is_plain (&terms[0]) || !is_plain (&terms[1]))
    return delegate_operator (self, &terms[0], symbol, &terms[1], result, error);
  if (lw_type_info_is_address (&terms[0].type) || lw_type_info_is_address (&terms[1].type))
    return lw_pointer_apply (self, &terms[0], symbol, &terms[1], result, error) &&
           (result->number.type == LW_SCALAR_NONE || set_number (self, result, result->number));
  if (!promote_both (self->scope, terms, symbol, error))
    return FALSE;

  number = terms[0].number;
  if (self->is_dry)
    {
      number = lw_scalar_new_integer (LW_SCALAR_INT, 1);
      lw_scalar_convert (
          &number, lw_scalar_type_of_operation (symbol, terms[0].number.type, terms[1].number.type),
          NULL);
    }
  return (self->is_dry || lw_scalar_apply_binary (&number, symbol, terms[1].number, error)) &&
         set_number (self, result, number);
}

static gboolean
run_binary (const LwEvaluator *self, const LwNode *node, LwOperand *result, GError **error)
{
  LwTerm terms[2] = { 0 };
  gboolean ok = lw_evaluator_read_both (self, node, terms, error) &&
                apply (self, terms, node->text, result, error);

  lw_term_clear (&terms[0]);
  lw_term_clear (&terms[1]);
  return ok;
}

/* The side that is not reached must still make sense, or a misspelt name would go unnoticed. */
static gboolean
run_logical (const LwEvaluator *self, const LwNode *node, LwOperand *result, GError **error)
{
  LwEvaluator dry = make_dry (self);
  gboolean first;
  gboolean second;
  gboolean is_settled;

  if (!lw_evaluator_test (self, lw_node_get (node, 0), &first, error))
    return FALSE;

  is_settled = first == (*node->text == '|');
  return lw_evaluator_test (is_settled ? &dry : self, lw_node_get (node, 1), &second, error) &&
         set_truth (self, result, is_settled ? first : second);
}

static gboolean
have_one_type (const LwTerm *one, const LwTerm *other)
{
  g_autofree char *first = lw_type_info_dup_bare_name (&one->type);
  g_autofree char *second = lw_type_info_dup_bare_name (&other->type);

  return g_str_equal (first, second);
}

/* In a branch of "?:", g++ leaves a bit field its declared type. Other compilers promote it. */
static gboolean
promote_branch (const LwScope *scope, LwTerm *branch, const LwTerm *other, GError **error)
{
  g_autofree char *producer =
      !scope->context.focus.on_device && lw_find_bit_width (scope, &branch->operand) > 0
          ? lw_gdb_dup_producer (scope->job, &scope->context)
          : NULL;

  return (producer != NULL && strstr (producer, "GNU C++") != NULL) ||
         lw_term_promote (branch, scope, lw_scalar_is_negative (other->number), error);
}

/* The branch that is taken has the type that both have in common. */
static gboolean
run_choice (const LwEvaluator *self, const LwNode *node, LwOperand *result, GError **error)
{
  g_auto (LwTerm) taken = { 0 };
  g_auto (LwTerm) other = { 0 };
  LwEvaluator dry = make_dry (self);
  gboolean holds;

  if (!lw_evaluator_test (self, lw_node_get (node, 0), &holds, error) ||
      !lw_evaluator_read (self, lw_node_get (node, holds ? 1 : 2), &taken, error) ||
      !lw_evaluator_read (&dry, lw_node_get (node, holds ? 2 : 1), &other, error))
    return FALSE;

  if (lw_type_info_is_number (&taken.type) && lw_type_info_is_number (&other.type) &&
      (!have_one_type (&taken, &other) || lw_scope_is_in_c (self->scope)))
    return promote_branch (self->scope, &taken, &other, error) &&
           promote_branch (self->scope, &other, &taken, error) &&
           lw_scalar_convert (&taken.number,
                              lw_scalar_type_unite (taken.number.type, other.number.type), error) &&
           set_number (self, result, taken.number);

  if (taken.type.kind == LW_TYPE_KIND_ARRAY && !have_one_type (&taken, &other))
    return lw_pointer_apply (
        self, &taken, "+",
        &(LwTerm){ .type.kind = LW_TYPE_KIND_NUMBER, .number.type = LW_SCALAR_INT }, result, error);

  /* The result is not a bit field. */
  if (taken.type.kind == LW_TYPE_KIND_NUMBER && lw_find_bit_width (self->scope, &taken.operand) > 0)
    return set_number (self, result, taken.number);

  lw_operand_move (&taken.operand, result);
  return TRUE;
}

static char *
ask_size (LwJob *job, const LwContext *context, const char *text)
{
  g_autofree char *question = g_strdup_printf ("sizeof (%s)", text);

  return lw_gdb_evaluate (job, context, question, NULL);
}

static char *
spell_type (const LwScope *scope, const LwTypeName *type)
{
  g_autofree char *bare = lw_type_unqualified (type->name);
  g_autofree char *known = NULL;
  LwSubstituteType substitute;

  if (strchr (type->declarator, '*') != NULL)
    return g_strdup ("void *");
  if (lw_scalar_type_from_name (bare) != LW_SCALAR_NONE && !lw_is_type (scope, bare))
    return g_strdup_printf ("char [%u]", lw_scalar_type_get_size (lw_scalar_type_from_name (bare)));
  if (lw_substitute_type_find (bare, &substitute) && !lw_is_type (scope, bare))
    return g_strdup_printf ("%s [%u]", substitute.carrier, MAX (substitute.length, 1));
  return lw_gdb_name_type (scope->job, &scope->context, type->name);
}

static gboolean
run_sizeof (const LwEvaluator *self, const LwNode *node, LwOperand *result, GError **error)
{
  const LwScope *scope = self->scope;
  g_auto (LwTerm) term = { 0 };
  g_autofree char *size = NULL;

  if (node->type.name != NULL)
    term.operand.text = spell_type (scope, &node->type);
  else if (lw_node_get (node, 0)->kind == LW_NODE_NAME &&
           lw_is_type (scope, lw_node_get (node, 0)->text))
    term.operand.text =
        spell_type (scope, &(LwTypeName){ lw_node_get (node, 0)->text, (char *) "" });
  else if (!lw_evaluator_inspect (self, lw_node_get (node, 0), &term, error))
    return FALSE;

  if (term.type.kind == LW_TYPE_KIND_NUMBER)
    size = g_strdup_printf ("%u", lw_scalar_type_get_size (term.type.scalar));
  else if (term.operand.known != NULL && !term.operand.is_computed)
    size = g_strdup_printf ("%" G_GUINT64_FORMAT, term.operand.known->size);
  else
    size = lw_recall (scope, ask_size, term.operand.text);
  if (size == NULL)
    return lw_type_info_read (&term.type, scope, term.operand.text, error) &&
           lw_fail (error, LW_ERROR_FAILED,
                    _ ("The debugger does not know the size of that expression."));
  return set_number (
      self, result,
      lw_scalar_new_integer (LW_SCALAR_UNSIGNED_LONG, g_ascii_strtoull (size, NULL, 10)));
}

/* An object is assigned whole to another of its class. Otherwise both stand for their values. */
static gboolean
convert_unless_alike (const LwEvaluator *self, LwTerm *terms, GError **error)
{
  g_autoptr (LwNode) place = lw_node_new_operand (&terms[0].operand);
  g_autoptr (LwViewed) viewed = NULL;
  g_auto (LwTerm) target = { 0 };

  if (!lw_evaluator_inspect (self, place, &target, NULL) || have_one_type (&target, &terms[1]))
    return TRUE;

  viewed = lw_viewed_new_for_term (self, &target);
  return lw_term_convert (&terms[1], self, LW_VIEW_VALUE, error) &&
         (viewed == NULL || viewed->view->parts[LW_VIEW_VALUE] == NULL ||
          lw_viewed_run (viewed, LW_VIEW_VALUE, NULL, &terms[0].operand, error));
}

/* What @node assigns, which for "+=" takes the target's value. Leaves that in @terms[0]. */
static gboolean
read_source (const LwEvaluator *self, const LwNode *node, LwTerm *terms, GError **error)
{
  g_auto (LwOperand) sum = { 0 };

  if (!lw_evaluator_run (self, lw_node_get (node, 1), &terms[1].operand, error) ||
      !lw_term_load (&terms[1], self, error) ||
      !lw_evaluator_run (self, lw_node_get (node, 0), &terms[0].operand, error) ||
      !convert_unless_alike (self, terms, error))
    return FALSE;
  if (*node->text == '\0')
    return TRUE;

  if (!lw_term_load (&terms[0], self, error) || !apply (self, terms, node->text, &sum, error))
    return FALSE;
  lw_operand_move (&sum, &terms[1].operand);
  return lw_term_load (&terms[1], self, error);
}

static gboolean
run_assignment (const LwEvaluator *self, const LwNode *node, LwOperand *result, GError **error)
{
  LwTerm terms[2] = { 0 };
  gboolean ok = read_source (self, node, terms, error) &&
                (self->is_dry || lw_evaluator_write (self, lw_node_get (node, 0), &terms[0].operand,
                                                     &terms[1], error));

  if (!ok || node->kind != LW_NODE_POSTFIX || !is_plain (&terms[0]))
    lw_operand_move (&terms[0].operand, result);
  else if (lw_type_info_is_number (&terms[0].type))
    ok = lw_scalar_convert (&terms[0].number, terms[0].type.scalar, error) &&
         set_number (self, result, terms[0].number);
  else
    ok = lw_pointer_apply (
        self, &terms[0], *node->text == '+' ? "-" : "+",
        &(LwTerm){ .type.kind = LW_TYPE_KIND_NUMBER, .number = { LW_SCALAR_INT, 1 } }, result,
        error);

  lw_term_clear (&terms[0]);
  lw_term_clear (&terms[1]);
  return ok;
}

static gboolean
run_comma (const LwEvaluator *self, const LwNode *node, LwOperand *result, GError **error)
{
  g_auto (LwTerm) first = { 0 };

  return lw_evaluator_read (self, lw_node_get (node, 0), &first, error) &&
         lw_evaluator_run (self, lw_node_get (node, 1), result, error);
}

gboolean
lw_evaluator_run (const LwEvaluator *self, const LwNode *node, LwOperand *result, GError **error)
{
  switch (node->kind)
    {
    case LW_NODE_NUMBER:
      lw_operand_set_number (result, node->number);
      return TRUE;
    case LW_NODE_STRING:
      lw_operand_set_text (result, "%s", node->text);
      lw_operand_mark_computed (result);
      return TRUE;
    case LW_NODE_OPERAND:
      lw_operand_copy (&node->operand, result);
      return TRUE;
    case LW_NODE_CALL:
      return lw_evaluator_call (self, node, result, error);
    case LW_NODE_INTRINSIC:
      return run_intrinsic (self, node, result, error);
    case LW_NODE_CAST:
      return lw_evaluator_cast (self, node, result, error);
    case LW_NODE_SIZEOF:
      return run_sizeof (self, node, result, error);
    case LW_NODE_UNARY:
      return run_unary (self, node, result, error);
    case LW_NODE_BINARY:
      return run_binary (self, node, result, error);
    case LW_NODE_LOGICAL:
      return run_logical (self, node, result, error);
    case LW_NODE_CHOICE:
      return run_choice (self, node, result, error);
    case LW_NODE_COMMA:
      return run_comma (self, node, result, error);
    case LW_NODE_ASSIGNMENT:
    case LW_NODE_POSTFIX:
      return run_assignment (self, node, result, error);
    default:
      return lw_evaluator_access (self, node, FALSE, result, error);
    }
}

LwNode *
lw_resolve_syntax (const LwScope *scope, const char *text, GError **error)
{
  g_autofree char *line = g_strdelimit (g_strdup (text), "\r\n", ' ');
  g_autofree char *expanded = scope->context.focus.on_device
                                  ? lw_fill_in_template_types (scope, line)
                                  : lw_gdb_expand_macros (scope->job, &scope->context, line);

  return lw_expression_parse (expanded != NULL ? expanded : line, lw_is_type, scope, error);
}

gboolean
lw_resolve (const LwScope *scope,
            const char *text,
            gboolean allow_side_effects,
            LwOperand *result,
            GError **error)
{
  g_autoptr (LwNode) node = lw_resolve_syntax (scope, text, error);

  *result = (LwOperand){ 0 };
  return node != NULL && (allow_side_effects || lw_node_check_no_writes (node, error)) &&
         lw_evaluator_run (
             &(LwEvaluator){ scope, allow_side_effects ? LW_EFFECTS_ALL : LW_EFFECTS_NONE }, node,
             result, error);
}
