#include "core/warp/lw-statement.h"

#include <string.h>

#include "core/warp/lw-source-tokens.h"

#define MAX_OPERANDS 64
#define MAX_OPERAND_TOKENS 48

#define peek lw_source_tokens_peek

static GArray *
split (const char *text, GStringChunk *strings)
{
  return lw_source_tokens_split (strlen (text) <= LW_STATEMENT_MAX_BYTES ? text : "", strings);
}

/* These come before an expression, where any other word is a type. */
static gboolean
leads_expression (const char *token)
{
  static const char *const words[] = { "return", "else", "case", "do", "throw", NULL };

  return g_strv_contains (words, token);
}

static gboolean
is_name (const char *token)
{
  static const char *const words[] = { "break", "continue", "default", "true", "false", NULL };

  return lw_token_is_word (token) && !leads_expression (token) && !g_strv_contains (words, token);
}

static gboolean
ends_operand (const char *token)
{
  return is_name (token) || g_ascii_isdigit (*token) || lw_token_is_one_of (token, ")]>*");
}

/* The last token of the subscripts and members that follow the name at @index. */
static int
find_end (const GArray *tokens, int index)
{
  int end = index;

  while (end - index < MAX_OPERAND_TOKENS)
    {
      const char *next = peek (tokens, end + 1);
      int close = *next == '[' ? lw_source_tokens_find_close (tokens, end + 1) : -1;

      if (close > end + 2 && close - index < MAX_OPERAND_TOKENS)
        end = close;
      else if ((g_str_equal (next, ".") || g_str_equal (next, "->")) &&
               is_name (peek (tokens, end + 2)) && *peek (tokens, end + 3) != '(')
        end += 2;
      else
        break;
    }
  return end;
}

/* In a declaration, “a[4]” is no element and “*p” no dereference. */
static char *
dup_operand (const GArray *tokens, int index)
{
  const char *before = peek (tokens, index - 1);
  const char *after = peek (tokens, index + 1);

  if (!is_name (peek (tokens, index)) || lw_token_is_word (after) || *after == '(' ||
      g_str_equal (after, "::") || g_str_equal (before, "::") || g_str_equal (before, ".") ||
      g_str_equal (before, "->"))
    return NULL;
  if (is_name (before))
    return g_strdup (peek (tokens, index));

  return lw_source_tokens_join (
      tokens, index - (g_str_equal (before, "*") && !ends_operand (peek (tokens, index - 2))),
      find_end (tokens, index));
}

/* Whether the line has any. */
static gboolean
add_operands (const GArray *tokens, guint line, GPtrArray *operands)
{
  gboolean has_any = FALSE;

  for (int i = 0; i < (int) tokens->len && operands->len < MAX_OPERANDS; i++)
    {
      g_autofree char *operand =
          lw_source_token_at (tokens, i)->line == line ? dup_operand (tokens, i) : NULL;

      if (operand == NULL || !g_utf8_validate (operand, -1, NULL))
        continue;
      has_any = TRUE;
      if (!g_ptr_array_find_with_equal_func (operands, operand, g_str_equal, NULL))
        g_ptr_array_add (operands, g_steal_pointer (&operand));
    }
  return has_any;
}

GPtrArray *
lw_statement_list_operands (const char *text, guint line)
{
  g_autoptr (GStringChunk) strings = g_string_chunk_new (1024);
  g_autoptr (GArray) tokens = split (text, strings);
  GPtrArray *operands = g_ptr_array_new_with_free_func (g_free);

  add_operands (tokens, line, operands);
  while (line > 0 && !add_operands (tokens, line - 1, operands))
    line--;
  return operands;
}

char *
lw_operand_dup_root (const char *operand)
{
  const char *name = operand + strspn (operand, "* ");

  return g_strndup (name, strcspn (name, "[.- "));
}

/* Narrows the tokens between two brackets to the condition among them. It comes after the first of
 * a for's two semicolons, and after the one that ends a declaration in an if. */
static gboolean
find_clause (const GArray *tokens, gboolean is_for, int *open, int *close)
{
  guint n_semicolons = 0;

  for (int i = *open + 1; i < *close; i++)
    if (lw_token_is_one_of (peek (tokens, i), "([{"))
      i = MAX (i, lw_source_tokens_find_close (tokens, i));
    else if (*peek (tokens, i) == ';')
      *(n_semicolons++ == 0 ? open : close) = i;
  return *close > *open + 1 && (is_for ? n_semicolons == 2 : n_semicolons < 2);
}

char *
lw_statement_dup_condition (const char *text, guint line)
{
  static const char *const keywords[] = { "if", "while", "for", "switch", NULL };
  g_autoptr (GStringChunk) strings = g_string_chunk_new (1024);
  g_autoptr (GArray) tokens = split (text, strings);
  g_autofree char *condition = NULL;
  gboolean is_found = FALSE;

  for (int i = 0; i < (int) tokens->len && lw_source_token_at (tokens, i)->line <= line; i++)
    {
      int open = i + 1;
      int close;

      /* The branch may as well be this one. */
      if (*peek (tokens, i) == '?' && lw_source_token_at (tokens, i)->line == line)
        return NULL;
      if (!g_strv_contains (keywords, peek (tokens, i)) || *peek (tokens, open) != '(' ||
          (close = lw_source_tokens_find_close (tokens, open)) < 0 ||
          lw_source_token_at (tokens, close)->line < line)
        continue;
      if (is_found)
        return NULL;

      is_found = TRUE;
      if (find_clause (tokens, g_str_equal (peek (tokens, i), "for"), &open, &close))
        condition = lw_source_tokens_join (tokens, open + 1, close - 1);
    }
  return condition != NULL && g_utf8_validate (condition, -1, NULL) ? g_steal_pointer (&condition)
                                                                    : NULL;
}
