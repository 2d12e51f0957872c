/* From what the user typed to a place in memory, and the numbers that lie there. */

#include <string.h>

#include "core/gdb/lw-gdb-names.h"
#include "core/values/lw-resolver.h"
#include "core/values/lw-value-private.h"

/* The type of @value without qualifiers, and without a typedef at its core. */
static char *
dup_plain_type (const LwScope *scope, const LwValue *value)
{
  const char *type = value->operand.stand_in.carrier != NULL ? value->type : value->raw_type;
  g_autofree char *name = lw_type_dup_element (type);
  g_autofree char *bare = lw_type_unqualified (type);
  g_autofree char *resolved = NULL;
  g_autofree char *whole = NULL;
  LwStandIn stand_in;

  if (lw_number_type_from_c_name (name) == LW_NUMBER_NONE && !lw_stand_in_find (name, &stand_in))
    resolved = lw_gdb_resolve_type (scope->job, &scope->context, name);
  whole = g_strconcat (resolved != NULL ? resolved : name, bare + strlen (name), NULL);
  return lw_type_unqualified (whole);
}

static void
find_element (const LwScope *scope, const LwValue *value, LwPlace *place)
{
  g_autofree char *type = dup_plain_type (scope, value);
  g_autofree char *name = lw_type_dup_element (type);
  const char *star = strchr (type + strlen (name), '*');
  LwStandIn vector;

  if (star != NULL && (value->kind != LW_VALUE_POINTER || strchr (star + 1, '*') != NULL))
    place->element = LW_NUMBER_U64;
  else if (lw_stand_in_find (name, &vector) && vector.length > 0)
    {
      place->element = lw_number_type_from_c_name (vector.carrier);
      place->components = vector.length;
    }
  else if (g_str_equal (name, "__half2") || g_str_equal (name, "__nv_bfloat162"))
    {
      place->element = g_str_equal (name, "__half2") ? LW_NUMBER_F16 : LW_NUMBER_BF16;
      place->components = 2;
    }
  else
    place->element = g_str_equal (name, "bool") ? LW_NUMBER_U8 : lw_number_type_from_c_name (name);
}

/* What a pointer points at; else the variable itself; else, for a computed number, that address.
 * A pointer that leads nowhere gives a generic or host address that cannot be read. */
gboolean
lw_evaluate_place (const LwScope *scope, const char *text, LwPlace *place, GError **error)
{
  g_auto (LwWatchSyntax) syntax = { 0 };
  g_autoptr (LwValue) value = NULL;
  g_autoptr (LwRawValue) pointer = NULL;
  g_autoptr (GError) local_error = NULL;
  g_autofree char *expression = NULL;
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

  expression =
      g_strdup_printf (value->kind == LW_VALUE_POINTER ? "%s" : "&(%s)", value->operand.text);
  pointer =
      lw_gdb_describe_pointer (scope->job, &scope->context, expression, &place->size, &local_error);
  if (pointer != NULL)
    {
      find_element (scope, value, place);
      lw_resolve_pointer (scope, pointer->type, pointer->text,
                          value->kind == LW_VALUE_POINTER
                              ? value->operand.space
                              : lw_operand_get_hidden_home (&value->operand),
                          &target);
    }
  else if (value->kind == LW_VALUE_NUMBER && !lw_number_type_is_float (value->number) &&
           (g_ascii_isdigit (*syntax.body) || lw_number_type_get_size (value->number) == 8) &&
           value->space != LW_SPACE_REGISTER)
    lw_resolve_pointer (scope, NULL, value->fingerprint, LW_SPACE_NONE, &target);
  else
    {
      g_propagate_error (error, g_steal_pointer (&local_error));
      return FALSE;
    }

  place->address = target.address;
  return lw_job_check (scope->job, error);
}
