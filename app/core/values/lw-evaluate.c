/* From what the user typed to a value or a place in memory. */

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-names.h"
#include "core/values/lw-resolver.h"
#include "core/values/lw-token.h"
#include "core/values/lw-value-private.h"

/* For an enum or a bool with a format. */
static void
show_as_number (const LwScope *scope, LwValue *value)
{
  g_autofree char *sum = g_strdup_printf ("(%s) + 0", value->operand.text);
  g_autoptr (LwValue) number =
      lw_value_new_for_operand (scope, &(LwOperand){ .text = sum }, value->format);

  if (number->kind == LW_VALUE_NUMBER)
    lw_text_set (&value->text, number->text);
}

/* Without a format specifier in @text, and without a summary. */
LwValue *
lw_evaluate_bare (const LwScope *scope, const char *text, char format)
{
  g_auto (LwOperand) operand = { 0 };
  g_autoptr (GError) error = NULL;
  LwValue *value;

  if (!lw_resolve (scope, text, FALSE, &operand, &error))
    return lw_value_new_failure (error);

  value = lw_value_new_for_operand (scope, &operand, format);
  if (format != 0 && value->error == NULL && value->kind == LW_VALUE_OTHER)
    show_as_number (scope, value);
  return value;
}

static gboolean
make_slice (const LwScope *scope, LwValue *value, const char *count_text, GError **error)
{
  g_autoptr (LwValue) count = lw_evaluate_bare (scope, count_text, 0);
  g_autofree char *element = NULL;
  char *declarator;

  if (count->error != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&count->error));
      return FALSE;
    }
  if (count->kind != LW_VALUE_NUMBER || lw_number_type_is_float (count->number) || count->real < 0)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The count “%s” is %s, which is not a number of elements."), count_text,
                    count->text);
  if (!(value->kind == LW_VALUE_POINTER && value->has_children) &&
      !(value->kind == LW_VALUE_ARRAY && value->operand.stand_in.carrier == NULL))
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("A count needs an array or a typed pointer, and this is “%s”."),
                    value->type);

  element = g_strdup (value->type);
  declarator = value->kind == LW_VALUE_POINTER ? strrchr (element, '*') : strchr (element, '[');
  if (declarator != NULL && (declarator == element || declarator[-1] != '('))
    {
      const char *inner = *declarator == '[' ? strchr (declarator + 1, '[') : NULL;

      *declarator = '\0';
      g_free (value->type);
      value->type = g_strdup_printf ("%s[%" G_GUINT64_FORMAT "]%s", element, count->bits,
                                     inner != NULL ? inner : "");
    }

  value->kind = LW_VALUE_ARRAY;
  value->is_slice = TRUE;
  value->length = count->bits;
  value->has_children = value->length > 0;
  return TRUE;
}

static gboolean
is_name (const char *text)
{
  while (text != NULL && lw_is_name_char (*text))
    text++;
  return text != NULL && *text == '\0';
}

/* The type of a GPU variable that moves from register to register names no space. */
static void
find_register (const LwScope *scope, LwValue *value)
{
  if (scope->context.focus.on_device && value->error == NULL && value->space == LW_SPACE_NONE &&
      value->kind != LW_VALUE_STRUCT && is_name (value->operand.text) &&
      lw_gdb_is_in_register (scope->job, &scope->context, value->operand.text))
    value->space = LW_SPACE_REGISTER;
}

static LwValue *
finish (const LwScope *scope, LwValue *value, const char *name, const char *source)
{
  lw_text_set (&value->name, name);
  lw_text_set (&value->source, source);
  /* cuda-gdb gives all four built-in variables one type. */
  if (g_str_equal (value->type, "dim3") &&
      (g_strcmp0 (source, "threadIdx") == 0 || g_strcmp0 (source, "blockIdx") == 0))
    lw_text_set (&value->type, "uint3");
  /* Lanes that are compared show no spaces. */
  if (scope->simple_types == NULL)
    find_register (scope, value);
  lw_value_summarize (scope, value);
  return value;
}

/* Never changes the program. */
LwValue *
lw_evaluate (const LwScope *scope, const char *text)
{
  g_auto (LwWatchSyntax) syntax = { 0 };
  g_autoptr (LwValue) value = NULL;
  g_autoptr (GError) error = NULL;

  if (lw_watch_syntax_parse (&syntax, text, &error))
    value = lw_evaluate_bare (scope, syntax.body, syntax.format);
  if (value != NULL && value->error == NULL && syntax.count != NULL)
    make_slice (scope, value, syntax.count, &error);

  return finish (scope, error != NULL ? lw_value_new_failure (error) : g_steal_pointer (&value),
                 text, syntax.body);
}

/* Has each side effect exactly once. The result has no children. Invalidate the session afterwards.
 */
LwValue *
lw_evaluate_with_side_effects (const LwScope *scope, const char *text)
{
  g_auto (LwWatchSyntax) syntax = { 0 };
  g_auto (LwOperand) operand = { 0 };
  g_autoptr (GError) error = NULL;
  g_autofree char *result = NULL;
  LwValue *value = NULL;

  if (lw_watch_syntax_parse (&syntax, text, &error) &&
      lw_resolve (scope, syntax.body, TRUE, &operand, &error))
    result = lw_gdb_evaluate_unguarded (scope->job, &scope->context, operand.text, &error);

  if (result == NULL)
    value = lw_value_new_failure (error);
  else
    {
      value = lw_value_new (
          scope, &(LwRawValue){ .text = *result != '\0' ? result : (char *) "void" }, NULL, 0);
      value->has_children = FALSE;
    }

  value->name = g_strdup (text);
  return value;
}

/* A shadowed variable has no expression, so only what the list of locals told can be shown. */
LwValue *
lw_evaluate_local (const LwScope *scope, const LwRawValue *local, gboolean is_shadowed)
{
  gboolean is_simple =
      local->text != NULL && local->type != NULL && !lw_type_is_reference (local->type);
  g_autoptr (GError) error = NULL;
  LwValue *value;

  if (is_simple)
    value =
        lw_value_new (scope, local, is_shadowed ? NULL : &(LwOperand){ .text = local->name }, 0);
  else if (!is_shadowed)
    value = lw_value_new_for_operand (scope, &(LwOperand){ .text = local->name }, 0);
  else
    {
      lw_fail (&error, LW_ERROR_NO_VALUE,
               _ ("An inner variable of the same name hides this one from the debugger."));
      value = lw_value_new_failure (error);
    }

  if (local->type != NULL && (*value->type == '\0' || lw_type_is_reference (local->type)))
    {
      g_free (value->type);
      value->type = lw_type_as_in_source (local->type);
    }
  return finish (scope, value, local->name, is_shadowed ? NULL : local->name);
}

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
