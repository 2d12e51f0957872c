#include "core/base/lw-short-name.h"

#include <string.h>

#define MAX_LENGTH 64
#define MAX_NAMESPACES_LENGTH 24
/* Of the levels of arguments that are ever shown. */
#define MAX_DEPTH 4

/* "operator<" and "->" are no brackets. */
static int
get_nesting (const char *name, const char *p)
{
  const char *start = p;

  if (*p != '<' && *p != '>')
    return 0;
  while (start > name && p - start < 2 && strchr ("<>=-", start[-1]) != NULL)
    start--;
  if ((p > name && p[-1] == '-') || (start - name >= (gssize) strlen ("operator") &&
                                     g_str_has_prefix (start - strlen ("operator"), "operator")))
    return 0;
  return *p == '<' ? 1 : -1;
}

static void
drop_namespace (GString *text)
{
  gsize length = text->len;

  while (length > 0 && (g_ascii_isalnum (text->str[length - 1]) || text->str[length - 1] == '_'))
    length--;
  if (length == text->len)
    g_string_append (text, "::");
  else
    g_string_truncate (text, length);
}

/* Without the namespaces of the arguments, and without those deeper than @max_depth. */
static char *
collapse (const char *name, int max_depth)
{
  GString *text = g_string_new (NULL);
  int depth = 0;

  for (const char *p = name; *p != '\0'; p++)
    {
      int nesting = get_nesting (name, p);

      depth += MIN (nesting, 0);
      if (depth > 0 && depth <= max_depth && g_str_has_prefix (p, "::"))
        {
          drop_namespace (text);
          p++;
        }
      else if (depth <= max_depth && !(p[0] == ' ' && p[1] == '>'))
        g_string_append_c (text, *p);
      if (nesting > 0 && depth++ == max_depth)
        g_string_append (text, "…");
    }
  return g_string_free (text, FALSE);
}

/* "NAME<…, ARGUMENT, …>" for the innermost argument that holds the byte @at. */
static char *
keep_argument (const char *name, const char *stem, gsize at)
{
  const char *start = name + at;
  const char *end = name + at;
  g_autofree char *argument = NULL;
  g_autofree char *bracketed = NULL;
  g_autofree char *brief = NULL;
  g_autoptr (GString) text = g_string_new (stem);
  g_autofree char *arguments = NULL;

  while (start > name && strchr ("<,", start[-1]) == NULL)
    start--;
  end += strcspn (end, "<,>");
  argument = g_strstrip (g_strndup (start, (gsize) (end - start)));
  bracketed = g_strconcat ("<", argument, *end == '<' ? "<x>>" : ">", NULL);
  brief = collapse (bracketed, 1);
  arguments = g_strdup_printf ("<…, %.*s, …>", (int) strlen (brief) - 2, brief + 1);
  g_string_replace (text, "<…>", arguments, 1);
  return g_string_free (g_steal_pointer (&text), FALSE);
}

static char *
shorten_alone (const char *name)
{
  char *text = NULL;

  for (int depth = MAX_DEPTH; depth >= 0; depth--)
    {
      g_free (text);
      text = collapse (name, depth);
      if (g_utf8_strlen (text, -1) <= MAX_LENGTH)
        break;
    }
  return text;
}

static char *
shorten_arguments (const char *name, const char *const *others)
{
  g_autofree char *text = NULL;
  g_autofree char *stem = NULL;
  gsize latest = 0;

  /* The most similar name agrees with it for longest. */
  text = shorten_alone (name);
  for (guint i = 0; others != NULL && others[i] != NULL; i++)
    {
      g_autofree char *other = NULL;
      gsize same = 0;

      while (name[same] != '\0' && name[same] == others[i][same])
        same++;
      if (same > MAX (latest, strcspn (name, "<")) && name[same] != others[i][same] &&
          g_str_equal (other = shorten_alone (others[i]), text))
        latest = same;
    }
  if (latest == 0)
    return g_steal_pointer (&text);

  stem = collapse (name, 0);
  return keep_argument (name, stem, latest);
}

/* The length of what stands before the last "::" of the leading "a::b::c". */
static gsize
measure_namespaces (const char *name)
{
  gsize length = 0;

  for (gsize i = 0; g_ascii_isalnum (name[i]) || name[i] == '_' || name[i] == ':'; i++)
    if (g_str_has_prefix (name + i, "::"))
      length = i;
  return length;
}

/* Whether one of the @others has the same name in other namespaces. */
static gboolean
has_namesake (const char *name, const char *const *others)
{
  gsize length = measure_namespaces (name);

  for (guint i = 0; others != NULL && others[i] != NULL; i++)
    if (strncmp (name, others[i], length + 1) != 0 &&
        strncmp (name + length, others[i] + measure_namespaces (others[i]),
                 strcspn (name + length, "<") + 1) == 0)
      return TRUE;
  return FALSE;
}

char *
lw_name_shorten (const char *name, const char *const *others)
{
  gsize namespaces = measure_namespaces (name);
  g_autofree char *text = NULL;

  if (strlen (name) <= MAX_LENGTH || strchr (name, '<') == NULL)
    return g_strdup (name);

  /* In a narrow column, long namespaces would be all that shows. */
  text = shorten_arguments (name, others);
  if (namespaces > MAX_NAMESPACES_LENGTH && !has_namesake (name, others))
    return g_strconcat ("…", text + namespaces, NULL);
  return g_steal_pointer (&text);
}
