/* From what the user typed to a place in memory, and the numbers that lie there. */

#include "core/values/lw-resolver.h"
#include "core/values/lw-value-private.h"

static gboolean
follow (const LwScope *scope, const char *pointer, LwSpace space, LwPlace *place, GError **error)
{
  g_autoptr (LwRawValue) raw =
      lw_gdb_describe_pointer (scope->job, &scope->context, pointer, &place->size, error);
  LwTargetInfo target;

  if (raw == NULL)
    return FALSE;
  lw_resolve_pointer (scope, raw->type, raw->text, space, &target);
  place->address = target.address;
  return TRUE;
}

gboolean
lw_place_find (
    const LwScope *scope, const char *object, LwSpace home, LwPlace *place, GError **error)
{
  g_autofree char *pointer = g_strdup_printf ("&(%s)", object);

  return follow (scope, pointer, home, place, error);
}

gboolean
lw_evaluate_place (const LwScope *scope, const char *text, LwPlace *place, GError **error)
{
  g_auto (LwWatchSyntax) syntax = { 0 };
  g_autoptr (LwValue) value = NULL;
  g_autoptr (GError) local_error = NULL;
  LwTargetInfo target;

  *place = (LwPlace){ .components = 1 };
  if (!lw_watch_syntax_parse (&syntax, text, error))
    return FALSE;

  value = lw_evaluate_bare (scope, syntax.body, 0);
  if (value->error != NULL && (value->operand.text == NULL || value->space != LW_SPACE_REGISTER ||
                               lw_type_is_pointer (value->type)))
    {
      g_propagate_error (error, g_steal_pointer (&value->error));
      return FALSE;
    }

  if (value->kind == LW_VALUE_POINTER
          ? follow (scope, value->operand.text, value->operand.space, place, &local_error)
          : lw_place_find (scope, value->operand.text, lw_operand_get_hidden_home (&value->operand),
                           place, &local_error))
    {
      LwLayout layout = lw_value_find_layout (scope, value);

      place->element = layout.element;
      place->components = layout.components;
    }
  else if (value->kind == LW_VALUE_NUMBER && !lw_number_type_is_float (value->number) &&
           (g_ascii_isdigit (*syntax.body) || lw_number_type_get_size (value->number) == 8) &&
           value->space != LW_SPACE_REGISTER)
    {
      lw_resolve_pointer (scope, NULL, value->fingerprint, LW_SPACE_NONE, &target);
      place->address = target.address;
    }
  else
    {
      g_propagate_error (error, g_steal_pointer (&local_error));
      return FALSE;
    }

  return lw_job_check (scope->job, error);
}
