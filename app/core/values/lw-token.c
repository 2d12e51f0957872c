#include "core/values/lw-token.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-error.h"

static void
token_clear (gpointer token)
{
  g_free (((LwToken *) token)->text);
}

gboolean
lw_is_name_char (char c)
{
  return g_ascii_isalnum (c) || c == '_' || c == '$' || (guchar) c >= 0x80;
}

static const char *
skip_quoted (const char *p)
{
  char quote = *p;

  for (p++; *p != quote; p++)
    {
      p += *p == '\\';
      if (*p == '\0' || *p == '\n' || *p == '\r')
        return NULL;
    }
  return p + 1;
}

/* The length of the "L" in L'x', and of its kin. */
static gsize
measure_encoding (const char *p)
{
  gsize length = *p == 'u' && p[1] == '8' ? 2 : *p == 'L' || *p == 'u' || *p == 'U';

  return p[length] == '"' || p[length] == '\'' ? length : 0;
}

static const char *
skip_number (const char *p)
{
  const char *exponents = p[0] == '0' && g_ascii_tolower (p[1]) == 'x' ? "pP" : "eE";

  for (p++; lw_is_name_char (*p) || *p == '.' || (*p == '\'' && g_ascii_isxdigit (p[1])) ||
            ((*p == '+' || *p == '-') && strchr (exponents, p[-1]) != NULL);
       p++)
    ;
  return p;
}

static const char *
skip_symbol (const char *p)
{
  static const char *const symbols[] = { "<<=", ">>=", "->", "::", "++", "--", "<<", ">>",
                                         "<=",  ">=",  "==", "!=", "&&", "||", "+=", "-=",
                                         "*=",  "/=",  "%=", "&=", "|=", "^=" };

  for (guint i = 0; i < G_N_ELEMENTS (symbols); i++)
    if (g_str_has_prefix (p, symbols[i]))
      return p + strlen (symbols[i]);
  return p + 1;
}

GArray *
lw_tokenize (const char *text, GError **error)
{
  g_autoptr (GArray) tokens = g_array_new (FALSE, FALSE, sizeof (LwToken));
  const char *p = text;
  LwToken token;

  g_array_set_clear_func (tokens, token_clear);
  do
    {
      const char *end;

      p += strspn (p, " \t\r\n");
      end = p;
      if (*p == '\0')
        token.kind = LW_TOKEN_END;
      else if (*p == '"' || *p == '\'')
        {
          end = skip_quoted (p);
          token.kind = *p == '\'' && end != NULL && end - p > 3 && p[1] != '\\' ? LW_TOKEN_NAME
                                                                                : LW_TOKEN_LITERAL;
        }
      else if (measure_encoding (p) > 0)
        {
          end = skip_quoted (p + measure_encoding (p));
          token.kind = LW_TOKEN_LITERAL;
        }
      else if (g_ascii_isdigit (*p) || (*p == '.' && g_ascii_isdigit (p[1])))
        {
          end = skip_number (p);
          token.kind = LW_TOKEN_LITERAL;
        }
      else if (lw_is_name_char (*p))
        {
          while (lw_is_name_char (*end))
            end++;
          token.kind = LW_TOKEN_NAME;
        }
      else
        {
          end = skip_symbol (p);
          token.kind = LW_TOKEN_SYMBOL;
        }

      if (end == NULL)
        {
          lw_fail (error, LW_ERROR_SYNTAX, _ ("A quotation mark is not closed."));
          return NULL;
        }

      token.text = g_strndup (p, (gsize) (end - p));
      token.offset = (gsize) (p - text);
      g_array_append_val (tokens, token);
      p = end;
    }
  while (token.kind != LW_TOKEN_END);

  return g_steal_pointer (&tokens);
}

gboolean
lw_word_is_among (const char *word, gsize length, const char *choices)
{
  for (const char *p = choices; *p != '\0'; p += strspn (p, " "))
    {
      if (strcspn (p, " ") == length && strncmp (p, word, length) == 0)
        return TRUE;
      p += strcspn (p, " ");
    }
  return FALSE;
}
