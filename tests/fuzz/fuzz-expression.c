/* Watches, conditions, types and source text, with an oracle that agrees to everything. */

#include <string.h>

#include "core/values/lw-container.h"
#include "core/values/lw-declarations.h"
#include "core/values/lw-expression.h"
#include "fuzz.h"

static gboolean
is_type (gpointer data, const char *name)
{
  return g_ascii_isupper (*name);
}

static gboolean
trusts_pointers (gpointer data)
{
  return TRUE;
}

static gboolean
leave_alone (gpointer data, LwOperand *operand, GError **error)
{
  return TRUE;
}

static gboolean
owner (gpointer data, LwOperand *operand, gboolean conditional, GError **error)
{
  return TRUE;
}

static gboolean
cast (gpointer data, const LwCast *type, LwOperand *operand, GError **error)
{
  lw_operand_set_text (operand, "((%s %s) %s)", type->type, type->declarator, operand->text);
  operand->space = type->space;
  return TRUE;
}

static gboolean
dereference (
    gpointer data, LwOperand *pointer, const char *index, gboolean conditional, GError **error)
{
  lw_operand_follow (pointer, index);
  return TRUE;
}

static void
translate (const char *text, gboolean allow_side_effects)
{
  static const LwOracle oracle = { .is_type = is_type,
                                   .trusts_pointers = trusts_pointers,
                                   .variable = leave_alone,
                                   .owner = owner,
                                   .member = leave_alone,
                                   .cast = cast,
                                   .dereference = dereference };
  g_auto (LwOperand) result = { 0 };
  g_autoptr (GError) error = NULL;
  gboolean ok = lw_expression_translate (text, allow_side_effects, &oracle, NULL, &result, &error);

  g_assert_true (ok == (error == NULL));
  if (!ok)
    return;

  /* Nothing that is let through may start a second command or, unasked, change the program. */
  g_assert_null (strpbrk (result.text, "\r\n"));
  if (!allow_side_effects && strpbrk (result.text, "\"'") == NULL &&
      strpbrk (text, "0123456789") == NULL)
    g_assert_true (strstr (result.text, " = ") == NULL && strstr (result.text, "++") == NULL);
}

static void
read_as_type (const char *text)
{
  g_free (lw_type_as_in_source (text));
  g_free (lw_type_dup_element (text));
  g_free (lw_container_dup_start (text, "v"));
  lw_type_get_target_space (text);
  lw_type_is_const (text);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_utf8_make_valid ((const char *) data, (gssize) size);
  g_auto (LwWatchSyntax) syntax = { 0 };
  gsize middle = strlen (text) / 2;
  gsize start;
  gsize end;

  if (lw_watch_syntax_parse (&syntax, text, NULL))
    {
      translate (syntax.body, FALSE);
      translate (syntax.body, TRUE);
    }
  g_free (lw_expression_translate_condition (text, NULL));
  g_free (lw_expression_dup_owner (text));
  read_as_type (text);

  if (lw_expression_find (text, middle, &start, &end))
    {
      g_autofree char *found = g_strndup (text + start, end - start);

      g_assert_true (start <= middle && middle < end);
      g_free (lw_declarations_adapt (text, found, 1, 2));
    }
  return 0;
}
