/* The parts of a watch around its expression. */

#include <glib/gi18n.h>
#include <string.h>

#include "core/values/lw-expression.h"
#include "core/values/lw-token.h"

void
lw_watch_syntax_clear (LwWatchSyntax *self)
{
  g_clear_pointer (&self->body, g_free);
  g_clear_pointer (&self->count, g_free);
}

/* The offset of the first comma outside all brackets, or the length of the text. A comma between
 * template arguments is followed by a '>', and a specifier never is. */
static gsize
find_comma (GArray *tokens, gsize length)
{
  gsize comma = length;
  int depth = 0;

  for (guint i = 0; i < tokens->len; i++)
    {
      const LwToken *token = &g_array_index (tokens, LwToken, i);

      if (token->kind != LW_TOKEN_SYMBOL)
        continue;
      depth += (strchr ("([{", *token->text) != NULL) - (strchr (")]}", *token->text) != NULL);
      if (depth == 0 && *token->text == ',')
        comma = MIN (comma, token->offset);
      else if (depth == 0 && *token->text == '>')
        comma = length;
    }
  return comma;
}

/* Takes "3", "[n]", "x", "3x", "[n]x" and "3,x"; and "" and "[]" for an empty count. */
static gboolean
parse_specifier (LwWatchSyntax *self, const char *text)
{
  const char *p = text + strspn (text, " ");
  const char *end = *p == '[' ? strrchr (p, ']') : NULL;
  char *after_number;

  if (end != NULL)
    {
      self->count = g_strstrip (g_strndup (p + 1, (gsize) (end - p - 1)));
      p = end + 1;
    }
  else if (*p == '\0')
    self->count = g_strdup ("");
  else if (g_ascii_isdigit (*p))
    {
      self->count = g_strdup_printf (
          "%" G_GUINT64_FORMAT,
          g_ascii_strtoull (p, &after_number, g_str_has_prefix (p, "0x") ? 16 : 10));
      p = after_number;
    }

  p += strspn (p, " ,");
  if (*p != '\0' && strchr ("dxXobcseg", *p) != NULL)
    self->format = *p++;
  return p[strspn (p, " ")] == '\0' && (self->count != NULL || self->format != 0);
}

gboolean
lw_watch_syntax_parse (LwWatchSyntax *self, const char *text, GError **error)
{
  g_autoptr (GArray) tokens = NULL;
  gsize length = strlen (text);
  gsize comma;

  *self = (LwWatchSyntax){ 0 };
  if (length > LW_EXPRESSION_MAX_LENGTH)
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("The expression is longer than %d bytes."),
                    LW_EXPRESSION_MAX_LENGTH);
  tokens = lw_tokenize (text, error);
  if (tokens == NULL)
    return FALSE;

  comma = find_comma (tokens, length);
  self->body = g_strstrip (g_strdelimit (g_strndup (text, comma), "\r\n", ' '));
  if (comma < length && !parse_specifier (self, text + comma + 1))
    return lw_fail (error, LW_ERROR_SYNTAX,
                    _ ("“%s” is not a format. The comma must be followed by a count, [expression], "
                       "or one of d x X o b c s e g."),
                    text + comma + 1);
  return TRUE;
}

char *
lw_expression_wrap (const char *text)
{
  g_autoptr (GArray) tokens = lw_tokenize (text, NULL);
  gboolean is_postfix = tokens != NULL && *text != '(';
  int depth = 0;

  for (guint i = 0; is_postfix && i < tokens->len; i++)
    {
      const LwToken *token = &g_array_index (tokens, LwToken, i);

      if (token->kind != LW_TOKEN_SYMBOL)
        continue;
      depth += (*token->text == '[') - (*token->text == ']');
      is_postfix =
          depth > 0 ||
          g_strv_contains ((const char *const[]){ "]", ".", "->", "::", NULL }, token->text);
    }
  return is_postfix ? g_strdup (text) : g_strconcat ("(", text, ")", NULL);
}

static gsize
skip_name_backwards (const char *line, gsize offset)
{
  while (offset > 0 && lw_is_name_char (line[offset - 1]))
    offset--;
  return offset;
}

static gsize
skip_subscripts_backwards (const char *line, gsize offset)
{
  for (int depth = 0; offset > 0 && (depth > 0 || line[offset - 1] == ']'); offset--)
    depth += (line[offset - 1] == ']') - (line[offset - 1] == '[');
  return offset;
}

gboolean
lw_expression_find (const char *line, gsize offset, gsize *start, gsize *end)
{
  if (!lw_is_name_char (line[offset]))
    return FALSE;
  for (*end = offset; lw_is_name_char (line[*end]);)
    ++*end;

  for (*start = skip_name_backwards (line, offset);;)
    {
      gsize link = *start > 0 && line[*start - 1] == '.' ? 1
                   : *start > 1 && (g_str_has_prefix (line + *start - 2, "->") ||
                                    g_str_has_prefix (line + *start - 2, "::"))
                       ? 2
                       : 0;
      gsize name_end;

      if (link == 0)
        return !g_ascii_isdigit (line[*start]);
      name_end = skip_subscripts_backwards (line, *start - link);
      *start = skip_name_backwards (line, name_end);
      if (*start == name_end)
        return line[*start] == ':';
    }
}
