#include "core/base/lw-splice.h"

#include <string.h>

#include "core/base/lw-text-format.h"

/* Past this, what is left between two matches counts as replaced. It bounds the time. */
#define MAX_DEPTH 16

int
lw_splice_follow (LwSplice splice, int line)
{
  if (line < splice.line)
    return line;
  if (line >= splice.line + splice.removed)
    return (int) MIN ((gint64) line - splice.removed + splice.added, G_MAXINT);
  return MIN (line, splice.line + MAX (splice.added - 1, 0));
}

int
lw_splices_follow (const GArray *splices, int line)
{
  for (guint i = 0; i < splices->len; i++)
    line = lw_splice_follow (g_array_index (splices, LwSplice, i), line);
  return line;
}

int
lw_splices_trace_back (const GArray *splices, guint first, int line)
{
  for (guint i = splices->len; i-- > first;)
    {
      LwSplice splice = g_array_index (splices, LwSplice, i);

      line = lw_splice_follow ((LwSplice){ splice.line, splice.added, splice.removed }, line);
    }
  return line;
}

/* Lines as numbers, equal for equal text, and the stretch of them that is being compared. */
typedef struct
{
  const guint *lines;
  int start;
  int end;
} Range;

typedef struct
{
  int old_index;
  int new_index;
  int previous; /* the anchor before it in the longest chain that it ends, or -1 */
} Anchor;

static GArray *
number_lines (const char *text, GHashTable *numbers)
{
  GArray *lines = g_array_new (FALSE, FALSE, sizeof (guint));

  for (const char *next; *text != '\0'; text = next)
    {
      g_autofree char *line = NULL;
      guint number;

      next = lw_text_skip_line (text);
      line = g_strndup (text, (gsize) (next - text));
      number = GPOINTER_TO_UINT (g_hash_table_lookup (numbers, line));
      if (number == 0)
        {
          number = g_hash_table_size (numbers) + 1;
          g_hash_table_insert (numbers, g_steal_pointer (&line), GUINT_TO_POINTER (number));
        }
      g_array_append_val (lines, number);
    }
  return lines;
}

/* By line, its index + 1 if it occurs once, and 0 if more often. */
static GHashTable *
index_lines (Range range)
{
  GHashTable *places = g_hash_table_new (NULL, NULL);

  for (int i = range.start; i < range.end; i++)
    {
      gpointer line = GUINT_TO_POINTER (range.lines[i]);

      g_hash_table_insert (places, line,
                           GINT_TO_POINTER (g_hash_table_contains (places, line) ? 0 : i + 1));
    }
  return places;
}

/* Of the lines that occur once on both sides, the most that are in the same order. The last comes
 * first. */
static GArray *
find_anchors (Range old, Range new)
{
  g_autoptr (GHashTable) in_old = index_lines (old);
  g_autoptr (GHashTable) in_new = index_lines (new);
  g_autofree Anchor *all = g_new0 (Anchor, old.end - old.start + 1);
  g_autofree int *tails = g_new0 (int, old.end - old.start + 1);
  GArray *chain = g_array_new (FALSE, FALSE, sizeof (Anchor));
  int count = 0;
  int longest = 0;

  for (int i = old.start; i < old.end; i++)
    {
      gpointer line = GUINT_TO_POINTER (old.lines[i]);
      int new_index = GPOINTER_TO_INT (g_hash_table_lookup (in_new, line)) - 1;
      int low = 0;

      if (new_index < 0 || g_hash_table_lookup (in_old, line) == NULL)
        continue;
      for (int high = longest; low < high;)
        if (all[tails[(low + high) / 2]].new_index < new_index)
          low = (low + high) / 2 + 1;
        else
          high = (low + high) / 2;
      all[count] = (Anchor){ i, new_index, low > 0 ? tails[low - 1] : -1 };
      tails[low] = count++;
      longest = MAX (longest, low + 1);
    }

  for (int i = longest > 0 ? tails[longest - 1] : -1; i >= 0; i = all[i].previous)
    g_array_append_val (chain, all[i]);
  return chain;
}

static void
compare (Range old, Range new, guint depth, GArray *splices)
{
  g_autoptr (GArray) anchors = NULL;
  LwSplice whole;

  for (; old.start < old.end && new.start < new.end &&old.lines[old.start] == new.lines[new.start];
       old.start++)
    new.start++;
  for (; old.start < old.end &&
         new.start < new.end &&old.lines[old.end - 1] == new.lines[new.end - 1];
       old.end--)
    new.end--;

  whole = (LwSplice){ new.start + 1, old.end - old.start, new.end - new.start };
  if (whole.removed > 0 && whole.added > 0 && depth < MAX_DEPTH)
    anchors = find_anchors (old, new);
  if (anchors == NULL || anchors->len == 0)
    {
      if (whole.removed > 0 || whole.added > 0)
        g_array_append_val (splices, whole);
      return;
    }

  for (guint i = anchors->len; i-- > 0;)
    {
      Anchor anchor = g_array_index (anchors, Anchor, i);

      compare ((Range){ old.lines, old.start, anchor.old_index },
               (Range){ new.lines, new.start, anchor.new_index }, depth + 1, splices);
      old.start = anchor.old_index + 1;
      new.start = anchor.new_index + 1;
    }
  compare (old, new, depth + 1, splices);
}

GArray *
lw_splices_compare (const char *old_text, const char *new_text)
{
  g_autoptr (GHashTable) numbers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GArray) old = number_lines (old_text, numbers);
  g_autoptr (GArray) new = number_lines (new_text, numbers);
  GArray *splices = g_array_new (FALSE, FALSE, sizeof (LwSplice));

  compare ((Range){ (guint *) old->data, 0, (int) old->len },
           (Range){ (guint *) new->data, 0, (int) new->len }, 0, splices);
  return splices;
}
