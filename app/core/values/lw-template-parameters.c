#include "core/values/lw-template-parameters.h"

#include <string.h>

#include "core/base/lw-text.h"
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

static gboolean
declares (const char *parameter, const char *name)
{
  g_autofree char *head = g_strchomp (g_strndup (parameter, strcspn (parameter, "=")));
  const char *last = head + strlen (head);

  while (last > head && (g_ascii_isalnum (last[-1]) || last[-1] == '_'))
    last--;
  return last > head && g_str_equal (last, name);
}

/* The suffix of an argument tells its type. */
static gboolean
read_argument (const char *argument, LwScalar *value)
{
  return g_ascii_isdigit (*argument) ? lw_scalar_parse_literal (value, argument, NULL)
                                     : lw_type_argument_to_number (argument, value);
}

gboolean
lw_template_parameter_find (const char *source,
                            const char *function,
                            const char *name,
                            LwScalar *value)
{
  g_autoptr (GRegex) comment = g_regex_new ("//.*|(?s:/\\*.*?\\*/)", LW_REGEX_BYTES, 0, NULL);
  g_autofree char *code = g_regex_replace_literal (comment, source, -1, 0, " ", 0, NULL);
  g_auto (GStrv) scopes = lw_name_list_scopes (function);

  for (guint i = g_strv_length (scopes); code != NULL && i-- > 0;)
    {
      g_autofree char *stem = lw_type_dup_stem (scopes[i]);
      g_auto (GStrv) arguments = lw_type_list_arguments (scopes[i]);
      g_autofree char *list = arguments != NULL ? find_parameters (code, stem) : NULL;
      g_auto (GStrv) parameters = list != NULL ? lw_type_list_arguments (list) : NULL;

      for (guint j = 0; parameters != NULL && parameters[j] != NULL && arguments[j] != NULL &&
                        strstr (parameters[j], "...") == NULL;
           j++)
        if (declares (parameters[j], name))
          return read_argument (arguments[j], value);
    }
  return FALSE;
}
