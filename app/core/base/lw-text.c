#include "core/base/lw-text.h"

#include <glib/gi18n.h>
#include <string.h>

char *
lw_text_for_display (const char *bytes)
{
  return g_utf8_make_valid (bytes != NULL ? bytes : "", -1);
}

char *
lw_text_location (const char *path, int line)
{
  g_autofree char *name = path != NULL ? g_filename_display_basename (path) : NULL;

  return name != NULL ? g_strdup_printf ("%s:%d", name, line) : g_strdup ("");
}

char *
lw_text_enumerate (char *const *parts)
{
  g_autoptr (GString) head = g_string_new (parts[0]);
  guint last = 1;

  if (parts[0] == NULL || parts[1] == NULL)
    return g_strdup (head->str);
  while (parts[last + 1] != NULL)
    g_string_append_printf (head, ", %s", parts[last++]);
  return g_strdup_printf (_ ("%s and %s"), head->str, parts[last]);
}

static int
compare_texts (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

void
lw_texts_sort (GPtrArray *texts)
{
  g_ptr_array_sort (texts, compare_texts);
}

gboolean
lw_text_set (char **field, const char *text)
{
  char *copy;

  if (g_strcmp0 (*field, text) == 0)
    return FALSE;

  copy = g_strdup (text);
  g_free (*field);
  *field = copy;
  return TRUE;
}

static gboolean
is_formula (const char *cell)
{
  char *end;

  if (*cell == '\0' || strchr ("=+-@", *cell) == NULL)
    return FALSE;
  g_ascii_strtod (cell, &end);
  return *end != '\0' || strpbrk (cell, "0123456789") == NULL;
}

void
lw_text_append_cell (GString *table, const char *cell)
{
  gboolean quoted = strpbrk (cell, "\t\r\n") != NULL || *cell == '"';

  if (quoted)
    g_string_append_c (table, '"');
  if (is_formula (cell))
    g_string_append_c (table, '\'');

  for (const char *p = cell; *p != '\0'; p++)
    {
      if (quoted && *p == '"')
        g_string_append_c (table, '"');
      g_string_append_c (table, *p);
    }

  if (quoted)
    g_string_append_c (table, '"');
}

gboolean
lw_text_matches (const char *text, const char *pattern)
{
  static GHashTable *compiled;
  G_LOCK_DEFINE_STATIC (compiled);
  GRegex *regex;

  G_LOCK (compiled);
  if (compiled == NULL)
    compiled = g_hash_table_new (NULL, NULL);
  regex = g_hash_table_lookup (compiled, pattern);
  if (regex == NULL)
    {
      regex = g_regex_new (pattern, LW_REGEX_BYTES, 0, NULL);
      g_hash_table_insert (compiled, (gpointer) pattern, regex);
    }
  G_UNLOCK (compiled);
  return g_regex_match (regex, text, 0, NULL);
}
