#include "core/warp/lw-source-tokens.h"

#include <string.h>

#include "core/base/lw-text.h"

GArray *
lw_source_tokens_split (const char *text, GStringChunk *strings)
{
  static GRegex *regex;
  GArray *tokens = g_array_new (FALSE, FALSE, sizeof (LwSourceToken));
  g_autoptr (GMatchInfo) match = NULL;
  guint line = 0;
  int counted = 0;

  if (regex == NULL)
    regex = g_regex_new (
        "//[^\\n]*|/\\*.*?(?:\\*/|\\z)|#(?:\\\\\\r?\\n|[^\\n])*+"
        "|([0-9][\\w.']*+|[\\w\\x80-\\xff]++|\"(?:\\\\.|[^\"\\\\\\n])*+\"|'(?:\\\\.|[^'\\\\\\n])*+'"
        "|\\*/(?![*/])|<<=|>>=|[-+*/%&|^=!<>]=|\\+\\+|--|->|::|\\S)",
        G_REGEX_DOTALL | LW_REGEX_BYTES, 0, NULL);

  for (g_regex_match (regex, text, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      int start;
      int end;

      if (!g_match_info_fetch_pos (match, 1, &start, &end) || start < 0)
        continue;
      for (; counted < start; counted++)
        line += text[counted] == '\n';
      g_array_append_vals (
          tokens,
          &(LwSourceToken){ g_string_chunk_insert_len (strings, text + start, end - start), line,
                            start, end },
          1);
    }
  return tokens;
}

const char *
lw_source_tokens_peek (const GArray *tokens, int index)
{
  return index >= 0 && index < (int) tokens->len ? lw_source_token_at (tokens, index)->text : ";";
}

int
lw_source_tokens_find_close (const GArray *tokens, int open)
{
  int depth = 0;

  for (int i = open; i < (int) tokens->len; i++)
    {
      const char *token = lw_source_token_at (tokens, i)->text;

      depth += lw_token_is_one_of (token, "([{") - lw_token_is_one_of (token, ")]}");
      if (depth == 0)
        return i;
    }
  return -1;
}

char *
lw_source_tokens_join (const GArray *tokens, int first, int last)
{
  GString *text = g_string_new (NULL);

  for (int i = first; i <= last; i++)
    {
      if (i > first &&
          lw_source_token_at (tokens, i)->start > lw_source_token_at (tokens, i - 1)->end)
        g_string_append_c (text, ' ');
      g_string_append (text, lw_source_token_at (tokens, i)->text);
    }
  return g_string_free (text, FALSE);
}

gboolean
lw_token_is_one_of (const char *token, const char *characters)
{
  return token[0] != '\0' && token[1] == '\0' && strchr (characters, *token) != NULL;
}

gboolean
lw_token_is_word (const char *token)
{
  return g_ascii_isalpha (*token) || *token == '_' || (guchar) *token >= 0x80;
}
