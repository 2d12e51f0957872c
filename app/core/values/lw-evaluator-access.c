/* Variables, members, elements and addresses: what names a place. */

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "core/gdb/lw-gdb-names.h"
#include "core/values/lw-describe.h"
#include "core/values/lw-evaluator.h"
#include "core/values/lw-known-type.h"
#include "core/values/lw-resolver.h"
#include "core/values/lw-token.h"
#include "core/values/lw-viewed.h"

static gboolean
has_gpu (const LwEvaluator *self)
{
  return self->scope->view->devices->len > 0;
}

gboolean
lw_evaluator_is_built_in (const LwEvaluator *self, const LwNode *node)
{
  const LwScope *scope = self->scope;
  const LwNode *owner = node->kind == LW_NODE_MEMBER ? lw_node_get (node, 0) : NULL;

  return owner != NULL && owner->kind == LW_NODE_NAME && scope->plain_names != NULL &&
         lw_word_is_among (node->text, strlen (node->text), "x y z") &&
         lw_word_is_among (owner->text, strlen (owner->text), "threadIdx blockIdx") &&
         !g_hash_table_contains (scope->plain_names, owner->text);
}

static gboolean
get_built_in (const LwEvaluator *self, const LwNode *node, LwOperand *result)
{
  const LwFocus *focus = &self->scope->context.focus;
  LwDim3 index = *lw_node_get (node, 0)->text == 't' ? focus->thread : focus->block;

  lw_operand_set_number (
      result, lw_scalar_new_integer (LW_SCALAR_UNSIGNED_INT, *node->text == 'x'   ? index.x
                                                             : *node->text == 'y' ? index.y
                                                                                  : index.z));
  return TRUE;
}

/* As Lanewise shows them and as C spells them, unless the program has a variable of the name. The
 * maths library has a function called nan. */
static gboolean
find_special_float (const LwScope *scope, const char *name, LwOperand *result)
{
  g_auto (LwTypeInfo) type = { 0 };

  if (!lw_word_is_among (name, strlen (name), "nan inf NAN INFINITY") ||
      (lw_type_info_read (&type, scope, name, NULL) && type.kind != LW_TYPE_KIND_FUNCTION &&
       type.kind != LW_TYPE_KIND_OTHER && strstr (type.name, "no debug info") == NULL))
    return FALSE;

  lw_operand_set_number (
      result, lw_scalar_new_real (g_ascii_isupper (*name) ? LW_SCALAR_FLOAT : LW_SCALAR_DOUBLE,
                                  g_ascii_tolower (*name) == 'n' ? NAN : INFINITY));
  return TRUE;
}

/* A variable that has no value here still has a type. */
static gboolean
access_name (const LwEvaluator *self, const char *name, LwOperand *result, GError **error)
{
  const LwScope *scope = self->scope;
  g_autofree char *quoted = lw_name_quote (name);

  if (find_special_float (scope, name, result))
    return TRUE;

  lw_operand_clear (result);
  *result = (LwOperand){ .text = g_strdup (name) };
  if (*name != '$' && !(scope->context.focus.on_device
                            ? lw_resolve_device_name
                            : lw_resolve_host_name) (scope, result, self->is_dry ? NULL : error))
    {
      lw_operand_clear (result);
      *result = (LwOperand){ .text = g_steal_pointer (&quoted) };
      return self->is_dry;
    }

  if (g_str_equal (result->text, name))
    lw_operand_set_text (result, "%s", quoted);
  return TRUE;
}

static gboolean
is_vector (const LwOperand *operand)
{
  return operand->substitute.carrier != NULL && !operand->points_to_substitute;
}

static gboolean
apply_operator (LwViewed *viewed,
                const char *name,
                const GPtrArray *arguments,
                gboolean address_only,
                LwOperand *result,
                GError **error)
{
  g_autoptr (LwNode) node = lw_viewed_call (viewed, name, arguments, error);

  return node != NULL &&
         lw_evaluator_access (&viewed->evaluator, node, address_only, result, error);
}

/* Turns the @base into its element @index, or into its target if that is NULL. */
static gboolean
follow (const LwEvaluator *self,
        LwTerm *base,
        const LwTerm *index,
        gboolean address_only,
        GError **error)
{
  gboolean is_counted = index != NULL && lw_type_info_is_number (&index->type) &&
                        !lw_scalar_type_is_float (index->number.type);
  LwScalar count = lw_scalar_new_integer (LW_SCALAR_LONG, is_counted ? index->number.integer : 0);
  g_autofree char *text = index == NULL ? NULL
                          : is_counted  ? lw_scalar_spell (count)
                                        : lw_term_spell (index);
  const char *symbol = index != NULL ? "operator[]" : "operator*";
  g_autoptr (GPtrArray) arguments = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_node_free);
  g_autoptr (LwViewed) viewed = NULL;
  LwOperand *operand = &base->operand;

  if (is_vector (operand))
    return lw_fail (error, LW_ERROR_FAILED, _ ("The debugger cannot compute with this %s."),
                    operand->substitute.name);

  viewed = lw_viewed_new_for_method (self, base, symbol);
  if (viewed != NULL && index != NULL)
    g_ptr_array_add (arguments, lw_node_new_operand (&index->operand));
  if (viewed != NULL && lw_viewed_has_method (viewed, symbol, arguments->len))
    return apply_operator (viewed, symbol, arguments, address_only, operand, error);
  if (base->type.kind == LW_TYPE_KIND_CLASS)
    {
      g_free (text);
      text = index != NULL ? lw_term_spell (index) : NULL;
      lw_operand_follow (operand, text);
      return lw_evaluator_delegate (self, operand, error);
    }

  if ((index == NULL || is_counted) &&
      (self->is_dry || address_only ||
       lw_known_is_readable (self->scope, operand, count.integer, 1)) &&
      lw_known_advance (self, operand, count.integer, TRUE, operand))
    return TRUE;

  if (self->is_dry || address_only)
    {
      if (base->type.kind == LW_TYPE_KIND_ARRAY && operand->space == LW_SPACE_NONE)
        operand->space = lw_operand_get_hidden_home (operand);

      /* The debugger finds no type for "&p[i]" where p is in a register. */
      if (base->type.kind == LW_TYPE_KIND_POINTER && text != NULL)
        lw_operand_set_text (operand, "(%s + %s)", operand->text, text);
      lw_operand_follow (operand, base->type.kind == LW_TYPE_KIND_POINTER ? NULL : text);
      return TRUE;
    }
  if (base->pointer == NULL || (index != NULL && (!is_counted || base->target_size == 0)))
    return lw_resolve_dereference (self->scope, operand, text, error);
  return lw_resolve_element (self->scope, operand, base->pointer, base->target_size,
                             index != NULL ? &count : NULL, error);
}

/* In "&m[i][j]" the row is not read either, but in "&p[i][j]" a pointer is. */
static gboolean
read_base (const LwEvaluator *self,
           const LwNode *node,
           gboolean address_only,
           LwTerm *base,
           GError **error)
{
  g_auto (LwTerm) probe = { 0 };
  gboolean is_array = address_only && !self->is_dry &&
                      lw_evaluator_inspect (self, node, &probe, NULL) &&
                      probe.type.kind == LW_TYPE_KIND_ARRAY;

  return lw_evaluator_access (self, node, is_array, &base->operand, error) &&
         lw_term_load (base, self, error) && lw_term_convert (base, self, LW_VIEW_VALUE, error);
}

static gboolean
is_tensor (const LwEvaluator *self, const LwNode *node)
{
  g_auto (LwTerm) term = { 0 };
  g_autoptr (LwViewed) viewed =
      lw_evaluator_inspect (self, node, &term, NULL) ? lw_viewed_new_for_term (self, &term) : NULL;

  return viewed != NULL && lw_type_view_has_shape (viewed->view);
}

/* "a[i, j]" is "a(i, j)". */
static void
add_indexes (LwNode *call, const LwNode *node)
{
  if (node->kind == LW_NODE_COMMA)
    add_indexes (call, lw_node_get (node, 0));
  lw_node_add (call,
               lw_node_copy (node->kind == LW_NODE_COMMA ? lw_node_get (node, 1) : node, TRUE));
}

static gboolean
access_element (const LwEvaluator *self,
                const LwNode *node,
                gboolean address_only,
                LwOperand *result,
                GError **error)
{
  const LwNode *base = lw_node_get (node, 0);
  const LwNode *index = lw_node_get (node, 1);
  LwTerm terms[2] = { 0 };
  guint first;
  gboolean ok;

  if (index != NULL && index->kind == LW_NODE_COMMA && is_tensor (self, base))
    {
      g_autoptr (LwNode) call =
          lw_node_new_operation (LW_NODE_CALL, NULL, lw_node_copy (base, TRUE), NULL);

      add_indexes (call, index);
      return lw_evaluator_run (self, call, result, error);
    }

  if (index != NULL && !address_only)
    ok = lw_evaluator_read_both (self, node, terms, error);
  else
    ok = read_base (self, base, address_only, &terms[0], error) &&
         (index == NULL || lw_evaluator_read (self, index, &terms[1], error));

  /* "2[p]" is "p[2]". */
  first = index != NULL && lw_type_info_is_address (&terms[1].type) &&
          lw_type_info_is_number (&terms[0].type);
  ok = ok &&
       follow (self, &terms[first], index != NULL ? &terms[1 - first] : NULL, address_only, error);
  lw_operand_move (&terms[first].operand, result);
  lw_term_clear (&terms[0]);
  lw_term_clear (&terms[1]);
  return ok;
}

/* "p.x" means "p->x" to the debugger, which would follow the pointer unchecked. */
static gboolean
access_owner (const LwEvaluator *self,
              const LwNode *node,
              gboolean address_only,
              LwOperand *result,
              GError **error)
{
  g_auto (LwTerm) term = { 0 };

  if (!lw_evaluator_access (self, node, address_only, result, error))
    return FALSE;
  if (!has_gpu (self) || is_vector (result) ||
      (result->known != NULL && !result->is_computed &&
       result->known->info.kind == LW_TYPE_KIND_CLASS) ||
      !lw_type_info_read (&term.type, self->scope, result->text, NULL))
    return TRUE;
  if (term.type.kind != LW_TYPE_KIND_POINTER)
    return !term.type.is_reference || self->is_dry || !lw_scope_mixes_spaces (self->scope) ||
           lw_resolve_reference (self->scope, result, term.type.name, error);

  lw_operand_move (result, &term.operand);
  if (!lw_term_load (&term, self, error) || !follow (self, &term, NULL, address_only, error))
    return FALSE;
  lw_operand_move (&term.operand, result);
  return TRUE;
}

static gboolean
access_member (const LwEvaluator *self,
               const LwNode *node,
               gboolean address_only,
               LwOperand *result,
               GError **error)
{
  const LwScope *scope = self->scope;
  const char *axis = node->text[1] == '\0' ? strchr ("xyzw", *node->text) : NULL;
  guint component = axis != NULL ? (guint) (4 - strlen (axis)) : G_MAXUINT;
  g_autofree char *name = lw_name_quote (node->text);
  g_autofree char *type = NULL;

  if (lw_evaluator_is_built_in (self, node))
    return get_built_in (self, node, result);
  if (!access_owner (self, lw_node_get (node, 0), address_only, result, error))
    return FALSE;
  if (lw_known_take_member (scope, result, name))
    return TRUE;

  if (!is_vector (result))
    lw_operand_set_text (result, "%s.%s", result->text, name);
  else if (component < result->substitute.length)
    lw_operand_set_text (result, "%s[%u]", result->text, component);
  else
    return lw_fail (error, LW_ERROR_FAILED, _ ("%s has no member “%s”."), result->substitute.name,
                    node->text);
  *result = (LwOperand){ .text = result->text, .home = result->home, .access = result->access };

  if (self->is_dry && (type = lw_recall (scope, lw_gdb_dup_definition, result->text)) != NULL)
    return TRUE;
  if (!scope->context.focus.on_device)
    return self->is_dry || lw_resolve_host_reference (scope, result, error);

  lw_resolve_device_member (scope, result);
  return TRUE;
}

static gboolean
access_address (const LwEvaluator *self, const LwNode *node, LwOperand *result, GError **error)
{
  g_auto (LwTypeInfo) type = { 0 };

  if (!lw_evaluator_access (self, lw_node_get (node, 0), TRUE, result, error))
    return FALSE;
  if (result->number.type != LW_SCALAR_NONE || result->home == LW_SPACE_REGISTER)
    return lw_fail (error, LW_ERROR_NO_ADDRESS,
                    _ ("The value is not in memory, so it has no address."));

  if (result->known != NULL && !result->is_computed)
    lw_operand_set_known (result, result->known, result->address, TRUE);
  else if (self->scope->context.focus.on_device && !self->is_dry &&
           lw_type_info_read (&type, self->scope, result->text, NULL) && type.is_reference)
    lw_resolve_address_of_reference (self->scope, result, type.name);
  else
    lw_operand_take_address (result);
  return TRUE;
}

gboolean
lw_evaluator_access (const LwEvaluator *self,
                     const LwNode *node,
                     gboolean address_only,
                     LwOperand *result,
                     GError **error)
{
  switch (node->kind)
    {
    case LW_NODE_NAME:
      if (g_str_equal (node->text, LW_LAUNCH_NAME))
        return lw_fail (error, LW_ERROR_SCOPE,
                        _ ("Only the condition of a breakpoint in GPU code can name a launch."));
      return access_name (self, node->text, result, error);
    case LW_NODE_MEMBER:
      return access_member (self, node, address_only, result, error);
    case LW_NODE_INDEX:
      return access_element (self, node, address_only, result, error);
    case LW_NODE_ADDRESS:
      return access_address (self, node, result, error);
    default:
      return lw_evaluator_run (self, node, result, error);
    }
}
