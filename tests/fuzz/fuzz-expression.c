/* Watches, conditions, types and source text. */

#include <string.h>

#include "core/values/lw-condition.h"
#include "core/values/lw-declarations.h"
#include "core/values/lw-prediction.h"
#include "core/values/lw-type.h"
#include "fuzz.h"

static gboolean
is_type (gconstpointer data, const char *name)
{
  return g_ascii_isupper (*name);
}

/* Applies the operators to whatever literals are below them. */
static LwScalar
fold (const LwNode *node)
{
  LwScalar number = node->operands->len > 0        ? fold (lw_node_get (node, 0))
                    : node->kind == LW_NODE_NUMBER ? node->number
                                                   : lw_scalar_new_integer (LW_SCALAR_INT, -1);

  if (node->kind == LW_NODE_BINARY)
    lw_scalar_apply_binary (&number, node->text, fold (lw_node_get (node, 1)), NULL);
  else if (node->kind == LW_NODE_UNARY && *node->text != '!')
    lw_scalar_apply_unary (&number, *node->text, NULL);
  else if (node->kind == LW_NODE_INTRINSIC)
    lw_scalar_apply_intrinsic (&number, node->text);
  else if (node->kind == LW_NODE_CAST &&
           lw_scalar_type_from_name (node->type.name) != LW_SCALAR_NONE)
    lw_scalar_convert (&number, lw_scalar_type_from_name (node->type.name), NULL);
  return number;
}

static void
parse (const char *text)
{
  static const LwKernel kernel = { .grid_dim = { 9, 9, 9 }, .block_dim = { 8, 4, 2 } };
  static const LwDim3 index = { 5, 0, 1 };
  g_autoptr (GError) error = NULL;
  g_autoptr (LwNode) node = lw_expression_parse (text, is_type, NULL, &error);
  g_autofree char *prefilter = NULL;

  g_assert_true ((node == NULL) == (error != NULL));
  if (node == NULL)
    return;

  g_free (lw_scalar_spell (fold (node)));

  /* What is ruled out for a whole grid is ruled out for its threads. */
  g_assert_true (lw_condition_may_hold (node, &(LwCoordinates){ 0, &kernel }) ||
                 !lw_condition_may_hold (node, &(LwCoordinates){ 2, &kernel, &index, &index }));

  /* Nothing that reaches the debugger may start a second command or change the program. */
  prefilter = lw_condition_spell_prefilter (NULL, node, FALSE);
  g_assert_true (prefilter == NULL || strpbrk (prefilter, "\r\n") == NULL);
  if (prefilter != NULL && strpbrk (prefilter, "\"'") == NULL)
    g_assert_true (strstr (prefilter, " = ") == NULL && strstr (prefilter, "++") == NULL);
}

static void
read_as_type (const char *text)
{
  g_free (lw_type_as_in_source (text));
  g_free (lw_type_dup_element (text));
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
    parse (syntax.body);
  read_as_type (text);

  if (lw_expression_find (text, middle, &start, &end))
    {
      g_autofree char *found = g_strndup (text + start, end - start);

      g_assert_true (start <= middle && middle < end);
      g_free (lw_declarations_adapt (text, found, 1, 2));
    }
  return 0;
}
