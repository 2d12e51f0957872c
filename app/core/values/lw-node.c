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

void
lw_node_free (LwNode *self)
{
  g_free (self->text);
  lw_type_name_clear (&self->type);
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
lw_node_is_query (const LwNode *self)
{
  const LwNode *function = self->kind == LW_NODE_CALL ? lw_node_get (self, 0) : NULL;

  return function != NULL && function->kind == LW_NODE_MEMBER && self->operands->len == 1 &&
         lw_word_is_among (function->text, strlen (function->text), "size empty data get");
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
  if (self->kind == LW_NODE_CALL && !lw_node_is_query (self))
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
