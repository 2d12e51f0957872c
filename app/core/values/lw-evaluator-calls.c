/* Functions, methods and the operators of classes. */

#include <glib/gi18n.h>
#include <string.h>

#include "core/values/lw-resolver.h"
#include "core/values/lw-token.h"
#include "core/values/lw-viewed.h"

gboolean
lw_evaluator_delegate (const LwEvaluator *self, LwOperand *operand, GError **error)
{
  const LwScope *scope = self->scope;
  g_auto (LwTypeInfo) type = { 0 };
  g_autofree char *variable = NULL;
  g_autofree char *assignment = NULL;
  g_autofree char *value = NULL;

  if (self->is_dry || self->effects == LW_EFFECTS_NONE)
    return TRUE;

  /* The debugger's variables keep a copy of what a reference refers to. */
  lw_type_info_read (&type, scope, operand->text, NULL);
  variable =
      g_strdup_printf ("$_result%u", lw_backend_next_serial (lw_job_get_backend (scope->job)) %
                                         LW_EXPRESSION_MAX_LENGTH);
  assignment = g_strdup_printf ("%s = %s%s", variable, type.is_reference ? "&" : "", operand->text);
  value = lw_gdb_evaluate_with_side_effects (scope->job, &scope->context, assignment, error);

  lw_operand_set_text (operand, "%s", variable);
  lw_operand_mark_computed (operand);
  return value != NULL &&
         (!type.is_reference || lw_resolve_dereference (scope, operand, NULL, error));
}

static gboolean
run_function (const LwEvaluator *self, const LwNode *node, LwOperand *result, GError **error)
{
  if (node->kind == LW_NODE_NAME)
    lw_operand_set_text (result, "%s", node->text);
  else if (!lw_evaluator_run (self, node->kind == LW_NODE_MEMBER ? lw_node_get (node, 0) : node,
                              result, error))
    return FALSE;
  return TRUE;
}

/* @result is the function, or the owner of a method. */
static gboolean
add_arguments (const LwEvaluator *self, const LwNode *node, LwOperand *result, GError **error)
{
  g_autoptr (GString) call = g_string_new (result->text);

  if (lw_node_get (node, 0)->kind == LW_NODE_MEMBER)
    g_string_append_printf (call, ".%s", lw_node_get (node, 0)->text);
  g_string_append_c (call, '(');
  for (guint i = 1; i < node->operands->len; i++)
    {
      g_auto (LwOperand) argument = { 0 };

      if (!lw_evaluator_run (self, lw_node_get (node, i), &argument, error))
        return FALSE;
      g_string_append_printf (call, "%s%s", i > 1 ? ", " : "", argument.text);
    }

  lw_operand_set_text (result, "%s)", call->str);
  lw_operand_mark_computed (result);
  return TRUE;
}

gboolean
lw_evaluator_spell_call (const LwEvaluator *self,
                         const LwNode *node,
                         LwOperand *result,
                         GError **error)
{
  return (self->is_dry || self->effects != LW_EFFECTS_NONE || lw_fail_for_call (error)) &&
         run_function (self, lw_node_get (node, 0), result, error) &&
         add_arguments (self, node, result, error);
}

/* A call as a type view would answer it: "x.f (a)", "x (a)", or "size (x)" and the like. */
typedef struct
{
  const LwNode *owner;
  const char *name;
  guint first; /* the operand that is the first argument */
} Method;

static gboolean
has_method (const LwEvaluator *self, const LwNode *call, Method method)
{
  g_auto (LwTerm) owner = { 0 };
  LwEvaluator dry = { self->scope, self->effects, TRUE };
  g_autoptr (LwViewed) viewed = lw_evaluator_inspect (self, method.owner, &owner, NULL)
                                    ? lw_viewed_new_for_method (&dry, &owner, method.name)
                                    : NULL;

  return viewed != NULL &&
         lw_viewed_has_method (viewed, method.name, call->operands->len - method.first);
}

static gboolean
find_method (const LwEvaluator *self, const LwNode *call, Method *method)
{
  const LwNode *function = lw_node_get (call, 0);
  const char *name = function->kind == LW_NODE_NAME ? function->text : "";

  if (function->kind == LW_NODE_MEMBER &&
      has_method (self, call, *method = (Method){ lw_node_get (function, 0), function->text, 1 }))
    return TRUE;

  name = strrchr (name, ':') != NULL ? strrchr (name, ':') + 1 : name;
  if (call->operands->len == 2 && lw_word_is_among (name, strlen (name), "size empty data rank") &&
      has_method (self, call, *method = (Method){ lw_node_get (call, 1), name, 2 }))
    return TRUE;
  return has_method (self, call, *method = (Method){ function, "operator()", 1 });
}

static gboolean
call_method (
    const LwEvaluator *self, const LwNode *call, Method method, LwOperand *result, GError **error)
{
  g_autoptr (GPtrArray) arguments = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_node_free);
  g_auto (LwTerm) owner = { 0 };
  g_autoptr (LwViewed) viewed = NULL;
  g_autoptr (LwNode) node = NULL;

  if (!lw_evaluator_run (self, method.owner, &owner.operand, error) ||
      !lw_term_load (&owner, self, error))
    return FALSE;

  for (guint i = method.first; i < call->operands->len; i++)
    {
      g_auto (LwOperand) argument = { 0 };

      if (!lw_evaluator_run (self, lw_node_get (call, i), &argument, error))
        return FALSE;
      g_ptr_array_add (arguments, lw_node_new_operand (&argument));
    }

  viewed = lw_viewed_new_for_method (self, &owner, method.name);
  if (viewed == NULL || !lw_viewed_has_method (viewed, method.name, arguments->len))
    return lw_fail (error, LW_ERROR_FAILED, _ ("The type view does not fit this object."));
  node = lw_viewed_call (viewed, method.name, arguments, error);
  return node != NULL && lw_evaluator_run (&viewed->evaluator, node, result, error);
}

gboolean
lw_evaluator_answer_call (
    const LwEvaluator *self, const LwNode *node, LwOperand *result, gboolean *ok, GError **error)
{
  Method method;

  if (lw_evaluator_is_own_function (node))
    *ok = lw_evaluator_run_own_function (self, node, result, error);
  else if (find_method (self, node, &method))
    *ok = call_method (self, node, method, result, error);
  else
    return FALSE;
  return TRUE;
}

gboolean
lw_evaluator_call (const LwEvaluator *self, const LwNode *node, LwOperand *result, GError **error)
{
  const LwNode *function = lw_node_get (node, 0);
  g_auto (LwTerm) owner = { 0 };
  gboolean ok;

  if (lw_evaluator_answer_call (self, node, result, &ok, error))
    return ok;

  /* That there is no such object says more than that a call is refused. */
  if (function->kind == LW_NODE_MEMBER && self->effects == LW_EFFECTS_NONE &&
      !lw_evaluator_read (self, lw_node_get (function, 0), &owner, error))
    return FALSE;
  return lw_evaluator_spell_call (self, node, result, error) &&
         lw_evaluator_delegate (self, result, error);
}
