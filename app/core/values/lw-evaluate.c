/* From what the user typed to a value. */

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-text.h"
#include "core/gdb/lw-gdb-kernel.h"
#include "core/gdb/lw-gdb-names.h"
#include "core/values/lw-known-type.h"
#include "core/values/lw-live-variable.h"
#include "core/values/lw-resolver.h"
#include "core/values/lw-token.h"
#include "core/values/lw-type-info.h"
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
evaluate_count (const LwScope *scope, const char *text, guint64 *length, GError **error)
{
  g_autoptr (LwValue) count = lw_evaluate_bare (scope, text, 0);

  if (count->error != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&count->error));
      return FALSE;
    }
  *length = count->bits;
  return (count->kind == LW_VALUE_NUMBER && !lw_number_type_is_float (count->number) &&
          count->real >= 0) ||
         lw_fail (error, LW_ERROR_FAILED,
                  _ ("The count “%s” is %s, which is not a number of elements."), text,
                  count->text);
}

/* With an empty count, an array keeps its length, and a pointer gets the rest of its allocation. */
static gboolean
make_slice (const LwScope *scope, LwValue *value, const char *count, GError **error)
{
  g_autofree char *element = NULL;
  guint64 length = value->length;
  char *declarator;

  if (*count != '\0' && !evaluate_count (scope, count, &length, error))
    return FALSE;
  if (!(value->kind == LW_VALUE_POINTER && value->has_children) &&
      !(value->kind == LW_VALUE_ARRAY && value->operand.substitute.carrier == NULL))
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("A count needs an array or a typed pointer, but this is “%s”."),
                    value->type);
  if (*count == '\0' && value->kind == LW_VALUE_POINTER &&
      !lw_value_count_rest (scope, value, &length, error))
    return FALSE;

  element = g_strdup (value->type);
  declarator = value->kind == LW_VALUE_POINTER ? strrchr (element, '*') : strchr (element, '[');
  if (declarator != NULL && (declarator == element || declarator[-1] != '('))
    {
      const char *inner = *declarator == '[' ? strchr (declarator + 1, '[') : NULL;

      *declarator = '\0';
      g_free (value->type);
      value->type = g_strdup_printf ("%s[%" G_GUINT64_FORMAT "]%s", element, length,
                                     inner != NULL ? inner : "");
    }

  value->kind = LW_VALUE_ARRAY;
  value->is_slice = TRUE;
  value->length = length;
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

/* An "extern __shared__" array fills the shared memory that the launch asked for. */
static void
size_dynamic_array (const LwScope *scope, LwValue *value)
{
  const LwFocus *focus = &scope->context.focus;
  const LwKernel *kernel =
      focus->on_device ? lw_kernels_find (scope->view->kernels, focus->kernel) : NULL;
  g_autofree char *count = NULL;
  guint32 size;

  if (kernel == NULL || value->kind != LW_VALUE_ARRAY || value->length > 0 || value->is_slice ||
      value->space != LW_SPACE_SHARED || !is_name (value->operand.text) ||
      kernel->generation->dynamic_shared_size == LW_OFFSET_UNKNOWN ||
      !lw_gdb_read_constant (scope->job, focus, 0, kernel->generation->dynamic_shared_size, &size))
    return;

  count = g_strdup_printf ("%u / sizeof (%s[0])", size, value->operand.text);
  make_slice (scope, value, count, NULL);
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
  size_dynamic_array (scope, value);
  lw_value_summarize (scope, value);
  return value;
}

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

LwValue *
lw_evaluate_with_side_effects (const LwScope *scope, const char *text)
{
  g_auto (LwWatchSyntax) syntax = { 0 };
  g_auto (LwOperand) operand = { 0 };
  g_autoptr (GError) error = NULL;
  g_auto (LwTypeInfo) type = { 0 };
  LwValue *value;

  if (!lw_watch_syntax_parse (&syntax, text, &error) ||
      !lw_resolve (scope, syntax.body, TRUE, &operand, &error))
    value = lw_value_new_failure (error);
  else if (lw_type_info_read (&type, scope, operand.text, NULL) && type.kind == LW_TYPE_KIND_VOID)
    value = lw_value_new (scope, &(LwRawValue){ .text = (char *) "void" }, NULL, 0);
  else
    value = lw_value_new_for_operand (scope, &operand, syntax.format);

  lw_value_summarize (scope, value);
  value->has_children = FALSE;
  value->name = g_strdup (text);
  return value;
}

static gboolean
is_simple (const LwRawValue *local)
{
  return local->text != NULL && local->type != NULL && !lw_type_is_reference (local->type);
}

/* A shadowed variable has no expression, so only what the list of locals told can be shown. */
static LwValue *
read_shadowed (const LwScope *scope, const LwRawValue *local, const LwCorrection *correction)
{
  g_autofree char *type = lw_type_unqualified (local->type != NULL ? local->type : "");
  g_autofree char *cast = NULL;
  g_autofree char *text = NULL;
  g_autoptr (GError) error = NULL;
  LwRawValue raw = *local;

  if (correction->kind == LW_CORRECTION_NUMBER)
    {
      cast = g_strdup_printf ("(%s) %s", type, correction->text);
      text = lw_gdb_evaluate (scope->job, &scope->context, cast, NULL);
    }
  if (correction->kind != LW_CORRECTION_NONE)
    raw.text = text;
  if (is_simple (&raw))
    return lw_value_new (scope, &raw, NULL, 0);

  lw_fail (&error, LW_ERROR_NO_VALUE,
           _ ("An inner variable of the same name hides this one from the debugger."));
  return lw_value_new_failure (error);
}

/* To describe a container, the debugger runs its pretty-printer, which a view makes needless. A
 * name of the standard's means one type throughout a function, as a typedef of the program's may
 * not. */
static void
take_as_known (const LwScope *scope, const LwRawValue *local, LwOperand *operand)
{
  g_auto (LwOperand) known = { 0 };

  if (scope->pages == NULL || local->type == NULL ||
      !lw_text_matches (local->type, "^(const )?std::.*[\\w>]$"))
    return;

  lw_operand_copy (operand, &known);
  lw_operand_make_known (&known, scope, local->type);
  if (known.known != NULL && lw_operand_has_view (scope, &known))
    lw_operand_move (&known, operand);
}

LwValue *
lw_evaluate_local (const LwScope *scope, const LwRawValue *local, int n_hiding)
{
  g_auto (LwCorrection) correction = { 0 };
  g_auto (LwOperand) operand = { .text = lw_name_quote (local->name) };
  g_autoptr (GError) error = NULL;
  LwValue *value;

  if (!lw_variable_check_live (scope, local->name, (guint) n_hiding, &correction, &error))
    value = lw_value_new_failure (error);
  else if (n_hiding > 0)
    value = read_shadowed (scope, local, &correction);
  else if (correction.kind != LW_CORRECTION_NONE)
    value = lw_evaluate_bare (scope, local->name, 0);
  else if (is_simple (local))
    value = lw_value_new (scope, local, &operand, 0);
  else
    {
      take_as_known (scope, local, &operand);
      value = lw_value_new_for_operand (scope, &operand, 0);
    }

  if (local->type != NULL && (*value->type == '\0' || lw_type_is_reference (local->type) ||
                              correction.kind != LW_CORRECTION_NONE))
    {
      g_free (value->type);
      value->type = lw_type_as_in_source (local->type);
    }
  return finish (scope, value, local->name, n_hiding > 0 ? NULL : local->name);
}
