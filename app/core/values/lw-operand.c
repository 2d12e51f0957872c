#include "core/values/lw-operand.h"

void
lw_operand_clear (LwOperand *self)
{
  g_clear_pointer (&self->text, g_free);
}

void
lw_operand_copy (const LwOperand *self, LwOperand *destination)
{
  lw_operand_clear (destination);
  *destination = *self;
  destination->text = g_strdup (self->text);
}

void
lw_operand_move (LwOperand *self, LwOperand *destination)
{
  lw_operand_clear (destination);
  *destination = *self;
  self->text = NULL;
}

void
lw_operand_set_text (LwOperand *self, const char *format, ...)
{
  g_autofree char *old = self->text;
  va_list arguments;

  va_start (arguments, format);
  self->text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  self->number.type = LW_SCALAR_NONE;
  self->known = NULL;
}

void
lw_operand_set_number (LwOperand *self, LwScalar number)
{
  lw_operand_clear (self);
  *self = (LwOperand){ .text = lw_scalar_spell (number), .is_computed = TRUE, .number = number };
}

void
lw_operand_mark_computed (LwOperand *self)
{
  *self = (LwOperand){ .text = self->text, .is_computed = TRUE };
}

LwSpace
lw_operand_get_hidden_home (const LwOperand *self)
{
  return self->access != LW_ACCESS_NATIVE ? self->home : LW_SPACE_NONE;
}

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
                   .substitute = self->substitute };
}

void
lw_operand_take_address (LwOperand *self)
{
  lw_operand_set_text (self, "(&%s)", self->text);
  *self = (LwOperand){ .text = self->text,
                       .space = lw_operand_get_hidden_home (self),
                       .is_computed = TRUE,
                       .is_never_null = TRUE,
                       .substitute = self->substitute,
                       .points_to_substitute = self->substitute.carrier != NULL };
}
