#include "core/values/lw-expression.h"

void
lw_operand_clear (LwOperand *self)
{
  g_clear_pointer (&self->text, g_free);
}

/* The arguments may include the old text. */
void
lw_operand_set_text (LwOperand *self, const char *format, ...)
{
  g_autofree char *old = self->text;
  va_list arguments;

  va_start (arguments, format);
  self->text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
}

void
lw_operand_mark_computed (LwOperand *self)
{
  *self = (LwOperand){ .text = self->text, .is_computed = TRUE };
}

/* The space of the operand's address, where the debugger's type for that address will not tell. */
LwSpace
lw_operand_get_hidden_home (const LwOperand *self)
{
  return self->access != LW_ACCESS_NATIVE ? self->home : LW_SPACE_NONE;
}

/* Turns a pointer into its target, or with @index into an element, without any check. */
void
lw_operand_follow (LwOperand *self, const char *index)
{
  if (index != NULL)
    lw_operand_set_text (self, "%s[%s]", self->text, index);
  else
    lw_operand_set_text (self, "(*%s)", self->text);

  *self =
      (LwOperand){ .text = self->text,
                   .home = self->space,
                   .access = self->space != LW_SPACE_NONE ? LW_ACCESS_SPELLED : LW_ACCESS_NATIVE,
                   .stand_in = self->stand_in };
}
