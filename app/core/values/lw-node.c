/* The syntax tree of an expression. */

#include <glib/gi18n.h>
#include <string.h>

#include "core/values/lw-expression.h"
#include "core/values/lw-token.h"

void
lw_type_name_clear (LwTypeName *self)
{
  g_clear_pointer (&self->name, g_free);
  g_clear_pointer (&self->declarator, g_free);
}

LwNode *
lw_node_new (LwNodeKind kind, const char *text)
{
  LwNode *self = g_new0 (LwNode, 1);

  self->kind = kind;
  self->text = g_strdup (text);
  self->operands = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_node_free);
  return self;
}

LwNode *
lw_node_new_number (LwScalar number)
{
  LwNode *self = lw_node_new (LW_NODE_NUMBER, "");

  self->number = number;
  return self;
}

LwNode *
lw_node_new_operand (const LwOperand *operand)
{
  LwNode *self;

  if (operand->number.type != LW_SCALAR_NONE)
    return lw_node_new_number (operand->number);

  self = lw_node_new (LW_NODE_OPERAND, "");
  lw_operand_copy (operand, &self->operand);
  return self;
}

LwNode *
lw_node_new_operation (LwNodeKind kind, const char *text, LwNode *first, LwNode *second)
{
  LwNode *self = first != NULL ? lw_node_new (kind, text) : NULL;

  if (first != NULL)
    lw_node_add (self, first);
  if (first != NULL && second != NULL)
    lw_node_add (self, second);
  else if (second != NULL)
    lw_node_free (second);
  return self;
}

LwNode *
lw_node_copy (const LwNode *self, gboolean is_deep)
{
  LwNode *copy = lw_node_new (self->kind, self->text);

  copy->number = self->number;
  copy->type = (LwTypeName){ g_strdup (self->type.name), g_strdup (self->type.declarator),
                             self->type.space };
  lw_operand_copy (&self->operand, &copy->operand);
  for (guint i = 0; is_deep && i < self->operands->len; i++)
    lw_node_add (copy, lw_node_copy (lw_node_get (self, i), TRUE));
  return copy;
}

void
lw_node_free (LwNode *self)
{
  g_free (self->text);
  lw_type_name_clear (&self->type);
  lw_operand_clear (&self->operand);
  g_ptr_array_unref (self->operands);
  g_free (self);
}

void
lw_node_add (LwNode *self, LwNode *operand)
{
  g_ptr_array_add (self->operands, operand);
  self->height = MAX (self->height, operand->height + 1);
}

const LwNode *
lw_node_get (const LwNode *self, guint index)
{
  return index < self->operands->len ? g_ptr_array_index (self->operands, index) : NULL;
}

gboolean
lw_is_view_function (const char *name)
{
  return lw_word_is_among (name, strlen (name),
                           "$readable $bits $ones $member $after $count $before $now");
}

gboolean
lw_node_check_no_writes (const LwNode *self, GError **error)
{
  if (self->kind == LW_NODE_ASSIGNMENT || self->kind == LW_NODE_POSTFIX)
    return lw_fail (
        error, LW_ERROR_SIDE_EFFECT,
        _ ("This expression changes the program, so it is not evaluated automatically."));

  for (guint i = 0; i < self->operands->len; i++)
    if (!lw_node_check_no_writes (lw_node_get (self, i), error))
      return FALSE;
  return TRUE;
}

gboolean
lw_node_check_no_calls (const LwNode *self, GError **error)
{
  if (self->kind == LW_NODE_CALL)
    return lw_fail_for_call (error);

  for (guint i = 0; i < self->operands->len; i++)
    if (!lw_node_check_no_calls (lw_node_get (self, i), error))
      return FALSE;
  return TRUE;
}

gboolean
lw_fail_for_call (GError **error)
{
  return lw_fail (error, LW_ERROR_SIDE_EFFECT,
                  _ ("This expression calls a function, so it is not evaluated automatically."));
}
