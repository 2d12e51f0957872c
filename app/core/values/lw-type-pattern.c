#include "core/values/lw-type-pattern.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-text.h"
#include "core/values/lw-token.h"

#define REST "..."
/* Those in which libraries keep their version or their mode. */
#define INLINE_NAMESPACE "^(__cxx11|__cxx1998|__debug|__v?\\d+|_V\\d+|(THRUST|CUB)_\\w+_NS)$"

GHashTable *
lw_captures_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_strfreev);
}

static gsize
measure_name (const char *text)
{
  gsize length = 0;

  while (lw_is_name_char (text[length]))
    length++;
  return length;
}

char *
lw_captures_substitute (GHashTable *captures, const char *text)
{
  GString *result = g_string_new (NULL);

  for (gsize length; *text != '\0'; text += length)
    {
      g_autofree char *word = g_strndup (text, length = MAX (measure_name (text), 1));
      GStrv arguments = g_hash_table_lookup (captures, word);
      g_autofree char *joined = arguments != NULL ? g_strjoinv (", ", arguments) : NULL;

      g_string_append (result, joined != NULL ? joined : word);
    }
  return g_string_free (result, FALSE);
}

static int
get_nesting (char c)
{
  return (c == '<' || c == '(' || c == '[') - (c == '>' || c == ')' || c == ']');
}

/* At each @separator that is outside all brackets. */
static GStrv
split (const char *text, gsize length, const char *separator)
{
  g_autoptr (GStrvBuilder) parts = g_strv_builder_new ();
  gsize start = 0;
  int depth = 0;

  for (gsize i = 0; i <= length && length > 0; i++)
    if (i == length || (depth == 0 && i >= start && g_str_has_prefix (text + i, separator)))
      {
        g_autofree char *part = g_strndup (text + start, i - MIN (i, start));

        g_strv_builder_add (parts, g_strstrip (part));
        start = i + strlen (separator);
      }
    else
      depth += get_nesting (text[i]);
  return g_strv_builder_end (parts);
}

GStrv
lw_name_list_scopes (const char *name)
{
  return split (name, strlen (name), "::");
}

/* Without the inline namespaces. */
static GPtrArray *
list_scopes (const char *name)
{
  g_auto (GStrv) parts = lw_name_list_scopes (name);
  GPtrArray *scopes = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; parts[i] != NULL; i++)
    if (parts[i + 1] == NULL || !lw_text_matches (parts[i], INLINE_NAMESPACE))
      g_ptr_array_add (scopes, g_strdup (parts[i]));
  return scopes;
}

/* Of one such part. */
static GStrv
list_arguments (const char *part)
{
  const char *start = strchr (part, '<');

  if (start == NULL || !g_str_has_suffix (part, ">"))
    return NULL;
  return split (start + 1, strlen (start + 1) - 1, ",");
}

static char *
dup_last_scope (const char *type)
{
  g_auto (GStrv) parts = lw_name_list_scopes (type);

  return g_strdup (parts[0] != NULL ? parts[g_strv_length (parts) - 1] : "");
}

char *
lw_type_dup_stem (const char *type)
{
  g_autofree char *last = dup_last_scope (type);

  return g_strndup (last, measure_name (last));
}

GStrv
lw_type_list_arguments (const char *type)
{
  g_autofree char *last = dup_last_scope (type);

  return list_arguments (last);
}

gboolean
lw_type_argument_to_number (const char *argument, LwScalar *number)
{
  const char *digits =
      *argument == '(' && strchr (argument, ')') != NULL ? strrchr (argument, ')') + 1 : argument;
  LwInt128 value;

  if (g_str_equal (argument, "true") || g_str_equal (argument, "false"))
    {
      *number = lw_scalar_new_integer (LW_SCALAR_BOOL, *argument == 't');
      return TRUE;
    }
  if (!lw_text_matches (digits, "^-?\\d{1,20}[uUlL]*$"))
    return FALSE;

  value = *digits == '-' ? -(LwInt128) g_ascii_strtoull (digits + 1, NULL, 10)
                         : g_ascii_strtoull (digits, NULL, 10);
  *number = lw_scalar_new_integer (value >= G_MININT32 && value <= G_MAXINT32 ? LW_SCALAR_INT
                                   : value <= G_MAXINT64                      ? LW_SCALAR_LONG
                                                         : LW_SCALAR_UNSIGNED_LONG,
                                   value);
  return TRUE;
}

gboolean
lw_type_pattern_check (const char *pattern, GHashTable *captures, GError **error)
{
  g_autofree char *stem = NULL;
  int depth = 0;

  if (strlen (pattern) > LW_TYPE_PATTERN_MAX_LENGTH)
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("The type is longer than %d bytes."),
                    LW_TYPE_PATTERN_MAX_LENGTH);

  for (const char *p = pattern; *p != '\0' && depth >= 0; p++)
    {
      depth += get_nesting (*p);
      if (*p == '$')
        g_hash_table_insert (captures, g_strndup (p, measure_name (p)), g_new0 (char *, 1));
    }
  if (depth != 0 && !g_str_has_suffix (pattern, REST))
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("The brackets of the type do not match."));

  stem = lw_type_dup_stem (pattern);
  return (*stem != '\0' && *stem != '$') ||
         lw_fail (error, LW_ERROR_SYNTAX, _ ("The type must be the name of a class."));
}

static gboolean
capture (GHashTable *captures, const char *name, char **arguments)
{
  g_hash_table_insert (captures, g_strndup (name, measure_name (name)), g_strdupv (arguments));
  return TRUE;
}

static gboolean
match_argument (const char *pattern,
                char *argument,
                gboolean lacks_namespaces,
                GHashTable *captures)
{
  LwScalar wanted;
  LwScalar found;

  if (*pattern == '$' && pattern[measure_name (pattern)] == '\0')
    return capture (captures, pattern, (char *[]){ argument, NULL });
  if (lw_type_argument_to_number (pattern, &wanted))
    return lw_type_argument_to_number (argument, &found) && found.integer == wanted.integer;
  return lw_type_pattern_match (pattern, argument, lacks_namespaces, captures);
}

static gboolean
match_scope (const char *pattern, const char *part, gboolean lacks_namespaces, GHashTable *captures)
{
  g_auto (GStrv) wanted = list_arguments (pattern);
  g_auto (GStrv) found = list_arguments (part);
  guint i = 0;

  if (wanted == NULL && g_str_has_suffix (pattern, REST))
    return strncmp (pattern, part, strlen (pattern) - strlen (REST)) == 0;
  if (wanted == NULL || found == NULL)
    return g_str_equal (pattern, part);
  if (*pattern != '$' && strncmp (pattern, part, strcspn (pattern, "<") + 1) != 0)
    return FALSE;

  for (; wanted[i] != NULL; i++)
    if (g_str_has_suffix (wanted[i], REST))
      return capture (captures, wanted[i], found + i);
    else if (found[i] == NULL || !match_argument (wanted[i], found[i], lacks_namespaces, captures))
      return FALSE;
  return found[i] == NULL;
}

gboolean
lw_type_pattern_match (const char *pattern,
                       const char *type,
                       gboolean lacks_namespaces,
                       GHashTable *captures)
{
  g_autoptr (GPtrArray) wanted = list_scopes (pattern);
  g_autoptr (GPtrArray) found = list_scopes (type);
  guint count = MIN (wanted->len, found->len);

  if (count == 0 ||
      (wanted->len != found->len && *pattern != '$' && !(lacks_namespaces && found->len == 1)))
    return FALSE;

  for (guint i = 1; i <= count; i++)
    if (!match_scope (wanted->pdata[wanted->len - i], found->pdata[found->len - i],
                      lacks_namespaces, captures))
      return FALSE;
  return TRUE;
}
