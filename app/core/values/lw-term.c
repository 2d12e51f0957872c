/* Reads an operand so that it can be computed with. */

#include <glib/gi18n.h>
#include <string.h>

#include "core/values/lw-describe.h"
#include "core/values/lw-evaluator.h"
#include "core/values/lw-resolver.h"
#include "core/values/lw-value-private.h"
#include "core/values/lw-viewed.h"

void
lw_term_clear (LwTerm *self)
{
  lw_operand_clear (&self->operand);
  lw_type_info_clear (&self->type);
  g_clear_pointer (&self->pointer, lw_raw_value_free);
}

static void
set_type (LwTerm *self, LwTypeKind kind, const char *name)
{
  lw_type_info_clear (&self->type);
  self->type = (LwTypeInfo){ kind, g_strdup (name), g_strdup (name),
                             kind == LW_TYPE_KIND_NUMBER ? lw_scalar_type_from_name (name) : 0 };
}

static gboolean
is_substitute (const LwOperand *operand)
{
  return operand->substitute.carrier != NULL && !operand->points_to_substitute;
}

static gboolean
find_type (LwTerm *self, const LwScope *scope, GError **error)
{
  const LwOperand *operand = &self->operand;
  LwScalarType small = LW_SCALAR_E4M3;

  if (operand->number.type != LW_SCALAR_NONE)
    set_type (self, LW_TYPE_KIND_NUMBER, lw_scalar_type_get_name (operand->number.type));
  else if (!is_substitute (operand))
    return lw_known_find_type (operand, &self->type) ||
           lw_type_info_read (&self->type, scope, operand->text, error);
  else if (operand->substitute.length > 0)
    set_type (self, LW_TYPE_KIND_CLASS, operand->substitute.name);
  else
    {
      while (lw_scalar_type_get_small_float (small) != operand->substitute.number)
        small++;
      set_type (self, LW_TYPE_KIND_NUMBER, lw_scalar_type_get_name (small));
    }
  return TRUE;
}

/* An operator makes the debugger print a plain number for an enum or a reference. */
static gboolean
load_number (LwTerm *self, const LwScope *scope, GError **error)
{
  gboolean is_bits = self->type.is_boxed || is_substitute (&self->operand);
  g_autofree char *expression = g_strdup_printf (self->type.is_boxed                    ? "(%s).__x"
                                                 : self->type.kind == LW_TYPE_KIND_ENUM ? "(%s) + 0"
                                                 : self->type.is_reference              ? "+(%s)"
                                                                                        : "%s",
                                                 self->operand.text);
  g_autofree char *text = lw_describe_value (scope, expression, error);

  if (text == NULL || !lw_raw_value_check (&(LwRawValue){ .text = text }, error))
    return FALSE;
  if (!lw_scalar_parse_reply (&self->number, is_bits ? LW_SCALAR_INT : self->type.scalar, text))
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The debugger returned “%s” where a number was expected."), text);
  if (is_bits)
    self->number = lw_scalar_new_from_bits (self->type.scalar, (guint64) self->number.integer);
  return TRUE;
}

/* An array in registers has no address, which matters only to some operators. */
static gboolean
load_pointer (LwTerm *self, const LwScope *scope, GError **error)
{
  g_autofree char *sum = g_strconcat (self->operand.text, " + 0", NULL);
  g_autoptr (GError) local_error = NULL;

  self->pointer = lw_describe (scope, sum, &self->target_size, &local_error);
  if (self->type.kind == LW_TYPE_KIND_ARRAY && self->operand.space == LW_SPACE_NONE &&
      lw_scope_mixes_spaces (scope))
    self->operand.space = lw_resolve_array_space (scope, &self->operand, self->pointer);

  /* There is no arithmetic on a pointer to an incomplete type. */
  if (self->pointer == NULL && self->type.kind == LW_TYPE_KIND_POINTER && !self->type.is_reference)
    self->pointer = lw_describe (scope, self->operand.text, NULL, NULL);
  if (self->pointer != NULL && self->pointer->type != NULL &&
      g_str_has_prefix (self->pointer->text, "0x"))
    return TRUE;

  g_clear_pointer (&self->pointer, lw_raw_value_free);
  if (self->type.kind == LW_TYPE_KIND_ARRAY || local_error == NULL)
    return lw_job_check (scope->job, error);
  g_propagate_error (error, g_steal_pointer (&local_error));
  return FALSE;
}

gboolean
lw_term_load (LwTerm *self, const LwEvaluator *evaluator, GError **error)
{
  const LwScope *scope = evaluator->scope;

  g_clear_pointer (&self->pointer, lw_raw_value_free);
  if (!find_type (self, scope, error))
    return FALSE;

  if (self->type.is_reference && scope->view->devices->len > 0 && !evaluator->is_dry &&
      !(lw_resolve_reference (scope, &self->operand, self->type.name, error) &&
        find_type (self, scope, error)))
    return FALSE;

  self->number = self->operand.number;
  if (self->number.type != LW_SCALAR_NONE)
    return TRUE;
  if (!lw_type_info_is_number (&self->type))
    return evaluator->is_dry || !lw_type_info_is_address (&self->type) ||
           lw_known_load_pointer (scope, self) || load_pointer (self, scope, error);
  if (!evaluator->is_dry)
    return lw_known_read_number (scope, &self->operand, &self->number) ||
           load_number (self, scope, error);

  self->number = lw_scalar_new_integer (LW_SCALAR_INT, 1);
  return lw_scalar_convert (&self->number, self->type.scalar, error);
}

gboolean
lw_term_promote (LwTerm *self, const LwScope *scope, gboolean needs_sign, GError **error)
{
  LwScalarType type = self->number.type;

  if (self->type.kind == LW_TYPE_KIND_ENUM && !lw_scope_is_in_c (scope) &&
      !lw_type_info_promote_enum (&self->type, scope, &type) && needs_sign)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("Without its source, it is not known whether this enum is signed. Cast it "
                       "to int or unsigned."));

  if (self->type.kind == LW_TYPE_KIND_NUMBER && type > LW_SCALAR_INT &&
      !lw_scalar_type_is_float (type))
    type = lw_scalar_type_promote (type, lw_find_bit_width (scope, &self->operand));
  return lw_scalar_convert (&self->number, type, error);
}

gboolean
lw_term_test (LwTerm *self, const LwEvaluator *evaluator, gboolean *holds, GError **error)
{
  g_autofree char *name = NULL;
  g_autoptr (LwViewed) viewed = NULL;
  LwAddress address;

  *holds = lw_scalar_is_true (self->number);
  if (lw_type_info_is_number (&self->type))
    return TRUE;

  viewed = lw_viewed_new_for_term (evaluator, self);
  if (viewed != NULL && lw_viewed_has_method (viewed, "operator bool", 0))
    {
      g_autoptr (LwNode) test = lw_viewed_call (viewed, "operator bool", NULL, error);

      return test != NULL && lw_evaluator_test (&viewed->evaluator, test, holds, error);
    }
  if (self->type.kind == LW_TYPE_KIND_OTHER)
    {
      lw_operand_set_text (&self->operand, "(!!%s)", self->operand.text);
      lw_operand_mark_computed (&self->operand);
      return lw_term_load (self, evaluator, error) &&
             (*holds = lw_scalar_is_true (self->number), TRUE);
    }
  if (!lw_type_info_is_address (&self->type))
    return lw_fail (
        error, LW_ERROR_SYNTAX,
        _ ("A value of type %s cannot be used as a condition. Compare it with something."),
        name = lw_type_as_in_source (self->type.name));

  *holds = TRUE;
  if (evaluator->is_dry || self->type.kind != LW_TYPE_KIND_POINTER)
    return TRUE;
  if (!lw_pointer_check (self, evaluator, error))
    return FALSE;
  address = lw_pointer_get_address (self, evaluator->scope);
  *holds = address.space != LW_SPACE_GENERIC || address.offset != 0;
  return TRUE;
}

char *
lw_term_spell (const LwTerm *self)
{
  return self->type.kind == LW_TYPE_KIND_NUMBER && is_substitute (&self->operand)
             ? lw_scalar_spell (self->number)
             : g_strdup (self->operand.text);
}
