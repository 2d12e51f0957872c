#include "core/base/lw-rank-list.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-error.h"

#define SEPARATORS ", "

static int
compare_ranks (gconstpointer a, gconstpointer b)
{
  guint one = *(const guint *) a;
  guint other = *(const guint *) b;

  return (one > other) - (one < other);
}

static GPtrArray *
list_ranges (const guint *ranks, guint count)
{
  g_autoptr (GArray) sorted = g_array_sized_new (FALSE, FALSE, sizeof (guint), count);
  GPtrArray *ranges = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  g_array_sort (g_array_append_vals (sorted, ranks, count), compare_ranks);
  for (guint i = 0; i < count;)
    {
      guint first = g_array_index (sorted, guint, i);
      guint last = first;

      while (i < count && g_array_index (sorted, guint, i) - last <= 1)
        last = g_array_index (sorted, guint, i++);

      if (last - first == 1)
        g_ptr_array_add (ranges, g_strdup_printf ("%u", first++));
      g_ptr_array_add (ranges, first == last ? g_strdup_printf ("%u", last)
                                             : g_strdup_printf ("%u-%u", first, last));
    }
  return ranges;
}

char *
lw_rank_list_format (const guint *ranks, guint count)
{
  g_autoptr (GPtrArray) ranges = list_ranges (ranks, count);
  g_autofree char *last =
      ranges->len > 1 ? g_ptr_array_steal_index (ranges, ranges->len - 1) : NULL;
  g_autofree char *others = g_strjoinv (", ", (char **) ranges->pdata);

  return last != NULL ? g_strdup_printf (_ ("%s and %s"), others, last) : g_steal_pointer (&others);
}

char *
lw_rank_list_describe (const guint *ranks, guint count)
{
  g_autofree char *list = lw_rank_list_format (ranks, count);

  return g_strdup_printf (ngettext ("rank %s", "ranks %s", count), list);
}

static gboolean
read_number (const char **text, guint64 *number)
{
  if (!g_ascii_isdigit (**text))
    return FALSE;
  *number = g_ascii_strtoull (*text, (char **) text, 10);
  return *number <= G_MAXINT;
}

/* Reads "2" or "2-5", and the separators after it. */
static gboolean
read_range (const char **text, guint64 *first, guint64 *last)
{
  if (!read_number (text, first))
    return FALSE;

  *last = *first;
  if (**text == '-')
    {
      (*text)++;
      if (!read_number (text, last))
        return FALSE;
    }
  *text += strspn (*text, SEPARATORS);
  return *first <= *last;
}

gboolean
lw_rank_list_check (const char *text, GError **error)
{
  const char *rest = text + strspn (text, SEPARATORS);
  guint64 first;
  guint64 last;

  while (read_range (&rest, &first, &last))
    if (*rest == '\0')
      return TRUE;
  return lw_fail (error, LW_ERROR_SYNTAX, _ ("“%s” is not a list of ranks, such as 0,2-5."), text);
}

gboolean
lw_rank_list_contains (const char *text, guint rank)
{
  guint64 first;
  guint64 last;

  text += strspn (text, SEPARATORS);
  while (read_range (&text, &first, &last))
    if (first <= rank && rank <= last)
      return TRUE;
  return FALSE;
}
