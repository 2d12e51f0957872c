#include "core/source/lw-file-search.h"

#include <string.h>

#include "core/base/lw-file-access.h"

#define FOLDERS_AT_ONCE 64

typedef struct
{
  const char *path;
  int rank;
  guint index;
} Match;

static gboolean
is_worth_opening (const char *name, LwEntryType type)
{
  static const char *const built[] = { ".o",   ".a",     ".so",     ".d",       ".pyc", ".png",
                                       ".npy", ".cubin", ".fatbin", ".nvcudmp", NULL };
  const char *suffix = strrchr (name, '.');

  if (type != LW_ENTRY_IS_FILE && type != LW_ENTRY_IS_EXECUTABLE)
    return FALSE;
  return suffix != NULL ? !g_strv_contains (built, suffix) : type == LW_ENTRY_IS_FILE;
}

static gboolean
holds (GStrv entries, const char *name)
{
  for (; *entries != NULL; entries++)
    if (g_str_equal (*entries + 1, name))
      return TRUE;
  return FALSE;
}

static gboolean
is_build_folder (GStrv entries)
{
  return holds (entries, "meson-private") ||
         (holds (entries, "CMakeCache.txt") && !holds (entries, "CMakeLists.txt"));
}

const char *
lw_path_relative_to (const char *path, const char *folder)
{
  gsize length = folder != NULL ? strlen (folder) : 0;

  return length > 0 && g_str_has_prefix (path, folder) && strchr ("/", path[length]) != NULL
             ? path + length + (path[length] == '/')
             : path;
}

/* Returns whether there are more than the @count that are left, which it lowers. */
static gboolean
add_entries (const char *folder, GStrv entries, GPtrArray *folders, GPtrArray *files, guint *count)
{
  for (; *entries != NULL && *count > 0; entries++, (*count)--)
    {
      const char *name = *entries + 1;

      if (*name != '.' && **entries == LW_ENTRY_IS_FOLDER)
        g_ptr_array_add (folders, g_build_filename (folder, name, NULL));
      else if (*name != '.' && is_worth_opening (name, (LwEntryType) * *entries))
        g_ptr_array_add (files, g_build_filename (folder, name, NULL));
    }
  return *entries != NULL;
}

GPtrArray *
lw_file_search_walk (const char *folder, GCancellable *cancellable, gboolean *has_more)
{
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_free);
  GPtrArray *files = g_ptr_array_new_with_free_func (g_free);
  guint count = LW_FILE_SEARCH_MAX_ENTRIES;
  gboolean is_cut = FALSE;

  g_ptr_array_add (folders, g_strdup (folder));
  for (guint i = 0; !is_cut && i < folders->len && !g_cancellable_is_cancelled (cancellable);)
    {
      g_autoptr (GPtrArray) lists = lw_file_list_many ((const char *const *) folders->pdata + i,
                                                       MIN (folders->len - i, FOLDERS_AT_ONCE));

      for (guint j = 0; !is_cut && j < lists->len; i++, j++)
        if (i == 0 || !is_build_folder (lists->pdata[j]))
          is_cut = add_entries (folders->pdata[i], lists->pdata[j], folders, files, &count);
    }
  if (has_more != NULL)
    *has_more = is_cut;
  return files;
}

static gboolean
has_letters_in_order (const char *text, const char *letters)
{
  for (; *text != '\0' && *letters != '\0'; text++)
    letters += g_ascii_tolower (*text) == g_ascii_tolower (*letters);
  return *letters == '\0';
}

int
lw_name_rank (const char *path, const char *query)
{
  const char *name = strrchr (path, '/') != NULL ? strrchr (path, '/') + 1 : path;
  const char *found = strcasestr (name, query);

  if (found == name)
    return name[strlen (query)] == '\0' || name[strlen (query)] == '.' ? 0 : 1;
  if (found != NULL)
    return 2;
  if (strchr (query, '/') != NULL)
    return strcasestr (path, query) != NULL ? 2 : has_letters_in_order (path, query) ? 3 : -1;
  return has_letters_in_order (name, query) ? 3 : -1;
}

/* A program names hundreds of the compiler's headers. They come after the user's own files. */
static gboolean
is_system_file (const char *path)
{
  return (g_str_has_prefix (lw_path_get_native (path), "/usr/") &&
          strstr (path, "/include") != NULL) ||
         strstr (path, "/targets/") != NULL || strstr (path, "/site-packages/") != NULL ||
         strstr (path, "/include/c++/") != NULL || strstr (path, "/tmpxft_") != NULL;
}

static int
compare_matches (gconstpointer a, gconstpointer b)
{
  const Match *first = a;
  const Match *second = b;

  return first->rank != second->rank ? first->rank - second->rank
                                     : (int) first->index - (int) second->index;
}

GPtrArray *
lw_file_search_rank (GPtrArray *paths, const char *query, guint limit)
{
  g_autoptr (GArray) matches = g_array_new (FALSE, FALSE, sizeof (Match));
  GPtrArray *best = g_ptr_array_new ();

  for (guint i = 0; i < paths->len; i++)
    {
      Match match = { g_ptr_array_index (paths, i), 0, i };

      match.rank = lw_name_rank (match.path, query);
      if (match.rank < 0)
        continue;
      match.rank = 2 * match.rank + (is_system_file (match.path) ? 7 : 0);
      g_array_append_val (matches, match);
    }

  g_array_sort (matches, compare_matches);
  for (guint i = 0; i < MIN (matches->len, limit); i++)
    g_ptr_array_add (best, (gpointer) g_array_index (matches, Match, i).path);
  return best;
}
