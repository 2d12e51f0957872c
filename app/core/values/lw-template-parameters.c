#include "core/values/lw-template-parameters.h"

#include <string.h>

#include "core/base/lw-text.h"
#include "core/values/lw-token.h"
#include "core/values/lw-type-pattern.h"

/* The parameters of the last template in @source that is called @stem, as "<int N, class T>". A
 * specialisation has other parameters than arguments, and gives none. */
static char *
find_parameters (const char *source, const char *stem)
{
  g_autofree char *pattern = g_strdup_printf (
      "\\btemplate\\s*(<(?:[^<>;{}]++|(?1))*+>)(?:(?!\\btemplate\\b)[^;{}]){0,400}?"
      "\\b%s\\s*+([<({]|:(?!:))",
      stem);
  g_autoptr (GRegex) regex = g_regex_new (pattern, LW_REGEX_BYTES, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  char *parameters = NULL;

  if (regex == NULL)
    return NULL;

  for (g_regex_match (regex, source, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      g_autofree char *next = g_match_info_fetch (match, 2);

      g_free (parameters);
      parameters = *next != '<' ? g_match_info_fetch (match, 1) : NULL;
    }
  return parameters;
}

/* NULL if the @parameter has none. */
static char *
dup_name (const char *parameter)
{
  g_autofree char *head = g_strchomp (g_strndup (parameter, strcspn (parameter, "=")));
  const char *last = head + strlen (head);

  while (last > head && (g_ascii_isalnum (last[-1]) || last[-1] == '_'))
    last--;
  return last > head && *last != '\0' ? g_strdup (last) : NULL;
}

static void
argument_free (gpointer data)
{
  g_free (((LwTemplateArgument *) data)->type);
  g_free (data);
}

static void
add_argument (GHashTable *table, const char *parameter, const char *text)
{
  g_autofree char *name = dup_name (parameter);
  LwTemplateArgument argument = { 0 };

  /* The suffix of a number tells its type. */
  if (lw_text_matches (parameter, "^(class|typename)\\s+\\w+\\s*(=|$)"))
    argument.type = g_strdup (text);
  else if (!(g_ascii_isdigit (*text) ? lw_scalar_parse_literal (&argument.number, text, NULL)
                                     : lw_type_argument_to_number (text, &argument.number)))
    return;

  if (name != NULL)
    g_hash_table_insert (table, g_steal_pointer (&name), g_memdup2 (&argument, sizeof argument));
  else
    g_free (argument.type);
}

GHashTable *
lw_template_arguments_find (const char *source, const char *function)
{
  GHashTable *table = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, argument_free);
  g_autoptr (GRegex) comment = g_regex_new ("//.*|(?s:/\\*.*?\\*/)", LW_REGEX_BYTES, 0, NULL);
  g_autofree char *code = g_regex_replace_literal (comment, source, -1, 0, " ", 0, NULL);
  g_auto (GStrv) scopes = lw_name_list_scopes (function);

  for (guint i = 0; code != NULL && scopes[i] != NULL; i++)
    {
      g_autofree char *stem = lw_type_dup_stem (scopes[i]);
      g_auto (GStrv) arguments = lw_type_list_arguments (scopes[i]);
      g_autofree char *list = arguments != NULL ? find_parameters (code, stem) : NULL;
      g_auto (GStrv) parameters = list != NULL ? lw_type_list_arguments (list) : NULL;

      for (guint j = 0; parameters != NULL && parameters[j] != NULL && arguments[j] != NULL &&
                        strstr (parameters[j], "...") == NULL;
           j++)
        add_argument (table, parameters[j], arguments[j]);
    }
  return table;
}

static gboolean
is_symbol (const LwToken *token, const char *choices)
{
  return token->kind == LW_TOKEN_SYMBOL &&
         lw_word_is_among (token->text, strlen (token->text), choices);
}

char *
lw_template_arguments_fill_in (GHashTable *arguments, const char *expression)
{
  g_autoptr (GArray) list = lw_tokenize (expression, NULL);
  GString *text = g_string_new (expression);

  /* From the end, so that the offsets stay true. */
  for (guint i = list != NULL ? list->len : 0; i-- > 0;)
    {
      const LwToken *token = &g_array_index (list, LwToken, i);
      const LwTemplateArgument *argument =
          token->kind == LW_TOKEN_NAME ? g_hash_table_lookup (arguments, token->text) : NULL;
      g_autofree char *type = NULL;
      gboolean needs_cast;

      if (argument == NULL || argument->type == NULL || (i > 0 && is_symbol (token - 1, ". -> ::")))
        continue;

      /* "T (x)" is C++, and "unsigned int (x)" is not. */
      needs_cast = is_symbol (token + 1, "(") && !is_symbol (token + 2, "*") &&
                   lw_text_matches (argument->type, "^\\w+( \\w+)+$");
      type = g_strdup_printf (needs_cast ? "(%s)" : "%s", argument->type);
      g_string_erase (text, (gssize) token->offset, (gssize) strlen (token->text));
      g_string_insert (text, (gssize) token->offset, type);
    }
  return g_string_free (text, FALSE);
}
