/* Puts operands together with the operators between them. */

#include <string.h>

#include "core/values/lw-expression-private.h"

void
lw_terms_clear (LwTerms *self)
{
  g_clear_pointer (&self->operands, g_array_unref);
  g_clear_pointer (&self->symbols, g_ptr_array_unref);
}

static LwOperand *
get_operand (LwTerms *self, guint index)
{
  return &g_array_index (self->operands, LwOperand, index);
}

/* Gives an empty operand, which stays where it is until the next is added. Borrows @symbol. */
LwOperand *
lw_terms_add (LwTerms *self, const char *symbol)
{
  if (self->operands == NULL)
    {
      self->operands = g_array_new (FALSE, TRUE, sizeof (LwOperand));
      self->symbols = g_ptr_array_new ();
      g_array_set_clear_func (self->operands, (GDestroyNotify) lw_operand_clear);
    }

  g_ptr_array_add (self->symbols, (char *) symbol);
  g_array_set_size (self->operands, self->symbols->len);
  return get_operand (self, self->symbols->len - 1);
}

/* Shows the oracle each run of operands in which two pointers may meet, as in "p + 1 < end". */
gboolean
lw_terms_reconcile (LwTerms *self, LwParser *parser)
{
  static const char *const dividers[] = { "&&", "||", "?", ":", ",", NULL };
  static const char *const meetings[] = { "-", "==", "!=", "<", ">", "<=", ">=", "=", NULL };

  if (parser->oracle->pointers == NULL || parser->unevaluated > 0)
    return TRUE;

  for (guint first = 0, end; first < self->symbols->len; first = end)
    {
      gboolean meet = FALSE;
      gboolean assigns = FALSE;

      for (end = first + 1;
           end < self->symbols->len && !g_strv_contains (dividers, self->symbols->pdata[end]);
           end++)
        {
          meet |= g_strv_contains (meetings, self->symbols->pdata[end]);
          assigns |= g_str_equal (self->symbols->pdata[end], "=");
        }
      if (meet && !parser->oracle->pointers (parser->data, get_operand (self, first), end - first,
                                             assigns, parser->error))
        return FALSE;
    }
  return TRUE;
}

/* A pointer with an offset is still that pointer; the difference of two is not. */
static void
combine (LwOperand *left, const char *symbol, const LwOperand *right, gboolean only_offsets)
{
  gboolean right_leads = right->points_to_stand_in || right->space != LW_SPACE_NONE;
  const LwOperand *pointer = right_leads ? right : left;

  lw_operand_set_text (left, "%s %s %s", left->text, symbol, right->text);
  if (!only_offsets || (*symbol == '-' && right_leads))
    lw_operand_mark_computed (left);
  else
    *left = (LwOperand){ .text = left->text,
                         .space = pointer->space,
                         .is_computed = TRUE,
                         .stand_in = pointer->stand_in,
                         .points_to_stand_in = pointer->points_to_stand_in };
}

void
lw_terms_join (LwTerms *self, LwOperand *result)
{
  gboolean only_offsets = TRUE;

  *result = *get_operand (self, 0);
  get_operand (self, 0)->text = NULL;
  for (guint i = 1; i < self->symbols->len; i++)
    {
      const char *symbol = self->symbols->pdata[i];

      only_offsets &= symbol[1] == '\0' && strchr ("+-*/%", *symbol) != NULL;
      combine (result, symbol, get_operand (self, i), only_offsets);
    }
}
