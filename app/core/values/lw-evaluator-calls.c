/* Functions, methods and the operators of classes. */

#include <glib/gi18n.h>
#include <string.h>

#include "core/values/lw-container.h"
#include "core/values/lw-describe.h"
#include "core/values/lw-evaluator.h"
#include "core/values/lw-resolver.h"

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

/* Works out "owner.name ()" for a container whose layout is known. */
static gboolean
answer_query (const LwEvaluator *self, const char *name, LwOperand *owner)
{
  g_autofree char *type = NULL;
  g_autofree char *length = NULL;

  if (g_str_equal (name, "data") || g_str_equal (name, "get"))
    return lw_resolve_container (self->scope, owner);

  type = lw_describe_type (self->scope, owner->text);
  length = type != NULL ? lw_container_dup_length (type, owner->text) : NULL;
  if (length == NULL)
    return FALSE;

  lw_operand_set_text (owner, g_str_equal (name, "size") ? "((unsigned long) %s)" : "(%s == 0)",
                       length);
  lw_operand_mark_computed (owner);
  return TRUE;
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

/* With Python, the debugger answers queries to some other containers without a call. */
gboolean
lw_evaluator_call (const LwEvaluator *self, const LwNode *node, LwOperand *result, GError **error)
{
  const LwNode *function = lw_node_get (node, 0);

  if (!lw_node_is_query (node))
    return lw_evaluator_spell_call (self, node, result, error) &&
           lw_evaluator_delegate (self, result, error);

  return run_function (self, function, result, error) &&
         (answer_query (self, function->text, result) ||
          (add_arguments (self, node, result, error) &&
           lw_evaluator_delegate (self, result, error)));
}
