#include "core/search/lw-text-search.h"

#include <glib/gi18n.h>
#include <string.h>

#include "core/base/lw-error.h"
#include "core/base/lw-fiber.h"
#include "core/base/lw-text-file.h"
#include "core/base/lw-words.h"
#include "core/source/lw-file-search.h"

#define HEAD_SIZE 4096
#define FILES_AT_ONCE 128
#define MAX_PREFETCHED_SIZE (256 << 10)

typedef struct
{
  LwTextSearch *search;
  GRegex *regex;
  char **filters;
  const char *root;
  GHashTable *unsaved;
  GCancellable *cancellable;
  GError *error;
} Work;

static GRegex *
compile (const LwTextQuery *query, GError **error)
{
  GRegexCompileFlags flags = query->matches_case ? 0 : G_REGEX_CASELESS;
  g_autofree char *pattern =
      query->is_regex ? g_strdup (query->text) : g_regex_escape_string (query->text, -1);
  g_autofree char *word = g_strdup_printf ("(?<!\\w)(?:%s)(?!\\w)", pattern);
  g_autoptr (GRegex) regex = g_regex_new (pattern, flags, 0, error);

  return regex != NULL && query->matches_words ? g_regex_new (word, flags, 0, error)
                                               : g_steal_pointer (&regex);
}

static gboolean
is_pattern (const char *filter)
{
  return strpbrk (filter, "*?") != NULL;
}

static gboolean
matches_filter (const char *filter, const char *path)
{
  gsize length = strlen (filter) - (g_str_has_suffix (filter, "/") ? 1 : 0);
  const char *slash = strrchr (path, '/');

  if (is_pattern (filter))
    return g_pattern_match_simple (filter, path) ||
           (slash != NULL && g_pattern_match_simple (filter, slash + 1));
  return strncmp (path, filter, length) == 0 && strchr ("/", path[length]) != NULL;
}

/* It must be in one of the folders, if any are given, and match one of the patterns likewise. */
static gboolean
is_wanted (char **filters, const char *path)
{
  gboolean is_given[2] = { FALSE, FALSE };
  gboolean is_matched[2] = { FALSE, FALSE };

  for (; *filters != NULL; filters++)
    if (**filters != '!')
      {
        is_given[is_pattern (*filters)] = TRUE;
        is_matched[is_pattern (*filters)] |= matches_filter (*filters, path);
      }
    else if (matches_filter (*filters + 1, path))
      return FALSE;
  return is_given[0] == is_matched[0] && is_given[1] == is_matched[1];
}

static gboolean
is_over (Work *work)
{
  return work->error != NULL || work->search->has_more_lines ||
         g_cancellable_set_error_if_cancelled (work->cancellable, &work->error);
}

static void
search_line (Work *work, const char *path, GRefString *text, const char *line, int number)
{
  g_autoptr (GMatchInfo) match = NULL;
  LwSpot *spot;
  int start;
  int end;

  if (!g_regex_match_full (work->regex, line, (gssize) strcspn (line, "\r\n"), 0, 0, &match,
                           &work->error))
    return;
  work->search->has_more_lines = work->search->spots->len == LW_TEXT_SEARCH_MAX_LINES;
  if (work->search->has_more_lines)
    return;

  g_match_info_fetch_pos (match, 0, &start, &end);
  spot = lw_spot_new (path, text, number, start);
  spot->length = end - start;
  lw_spot_quote (spot, line);
  g_ptr_array_add (work->search->spots, spot);
}

/* To spare a data file the search for its encoding. UTF-16 and UTF-32 have zeros too, and a mark.
 */
static gboolean
looks_binary (const char *path)
{
  g_autofree char *copy = lw_file_fetch_latest (path, HEAD_SIZE);
  g_autoptr (GBytes) bytes = copy != NULL ? lw_file_read_range (copy, 0, HEAD_SIZE) : NULL;
  gsize size = 0;
  const char *head = bytes != NULL ? g_bytes_get_data (bytes, &size) : NULL;

  return size >= 4 && memchr (head, '\0', size) != NULL && memchr (head, 0xfe, 4) == NULL;
}

static void
search_file (Work *work, const char *path)
{
  guint before = work->search->spots->len;
  g_autoptr (GRefString) text = NULL;
  int number = 1;

  if (lw_file_stamp_get (path).size > LW_TEXT_SEARCH_MAX_FILE_SIZE)
    work->search->n_too_large++;
  else if (!looks_binary (path))
    text = lw_source_dup_text (work->unsaved, path);
  if (text == NULL)
    return;

  for (const char *line = text; *line != '\0' && !is_over (work); line = lw_text_skip_line (line))
    search_line (work, path, text, line, number++);
  work->search->n_searched++;
  work->search->n_matched += work->search->spots->len > before;
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static void
search_files (gpointer data)
{
  Work *work = data;
  g_autoptr (GPtrArray) paths =
      lw_file_search_walk (work->root, work->cancellable, &work->search->has_more_files);
  g_autoptr (GPtrArray) wanted = g_ptr_array_new ();

  g_ptr_array_sort (paths, compare_paths);
  for (guint i = 0; i < paths->len; i++)
    if (is_wanted (work->filters, lw_path_relative_to (paths->pdata[i], work->root)))
      g_ptr_array_add (wanted, paths->pdata[i]);
  for (guint i = 0; !is_over (work) && i < wanted->len; i++)
    {
      if (i % FILES_AT_ONCE == 0)
        lw_file_prefetch_contents (
            &(GPtrArray){ wanted->pdata + i, MIN (FILES_AT_ONCE, wanted->len - i) },
            MAX_PREFETCHED_SIZE);
      search_file (work, wanted->pdata[i]);
    }
}

gboolean
lw_text_search_run (LwTextSearch *self,
                    const LwTextQuery *query,
                    const char *root,
                    GHashTable *unsaved,
                    GCancellable *cancellable,
                    GError **error)
{
  g_autoptr (GRegex) regex = compile (query, error);
  g_auto (GStrv) filters =
      regex != NULL ? lw_words_split (query->files != NULL ? query->files : "", error) : NULL;
  Work work = { self, regex, filters, root, unsaved, cancellable };

  *self = (LwTextSearch){ g_ptr_array_new_with_free_func (g_object_unref) };
  if (filters == NULL)
    return FALSE;

  lw_fiber_run_in_thread (search_files, &work);
  if (work.error == NULL)
    return !g_cancellable_set_error_if_cancelled (cancellable, error);
  g_propagate_error (error, work.error);
  return FALSE;
}

char *
lw_text_search_dup_summary (const LwTextSearch *self)
{
  GString *text = g_string_new (NULL);

  g_string_printf (text, _ ("Matching lines: %u. Matching files: %u of %u."), self->spots->len,
                   self->n_matched, self->n_searched);
  if (self->has_more_lines)
    g_string_append_printf (text, " %s", _ ("The search stopped there, and there are more."));
  if (self->has_more_files)
    g_string_append_printf (g_string_append_c (text, ' '),
                            _ ("Only the first %d entries of the folder were searched."),
                            LW_FILE_SEARCH_MAX_ENTRIES);
  if (self->n_too_large > 0)
    g_string_append_printf (g_string_append_c (text, ' '),
                            _ ("Files over %d MiB, which were left out: %u."),
                            LW_TEXT_SEARCH_MAX_FILE_SIZE >> 20, self->n_too_large);
  return g_string_free (text, FALSE);
}

void
lw_text_search_clear (LwTextSearch *self)
{
  g_clear_pointer (&self->spots, g_ptr_array_unref);
}
