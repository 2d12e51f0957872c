#include "core/source/lw-file-search.h"

#include <string.h>
#include <sys/stat.h>

typedef struct
{
  const char *path;
  int rank;
  guint index;
} Match;

static gboolean
is_worth_opening (const char *name, const struct stat *status)
{
  static const char *const built[] = { ".o",   ".a",     ".so",     ".d",       ".pyc", ".png",
                                       ".npy", ".cubin", ".fatbin", ".nvcudmp", NULL };
  const char *suffix = strrchr (name, '.');

  if (!S_ISREG (status->st_mode))
    return FALSE;
  return suffix != NULL ? !g_strv_contains (built, suffix) : (status->st_mode & 0111) == 0;
}

static gboolean
holds (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  return g_file_test (path, G_FILE_TEST_EXISTS);
}

static gboolean
is_build_folder (const char *folder)
{
  return holds (folder, "meson-private") ||
         (holds (folder, "CMakeCache.txt") && !holds (folder, "CMakeLists.txt"));
}

const char *
lw_path_relative_to (const char *path, const char *folder)
{
  gsize length = folder != NULL ? strlen (folder) : 0;

  return length > 0 && g_str_has_prefix (path, folder) && strchr ("/", path[length]) != NULL
             ? path + length + (path[length] == '/')
             : path;
}

GPtrArray *
lw_file_search_walk (const char *folder, GCancellable *cancellable, gboolean *has_more)
{
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_free);
  GPtrArray *files = g_ptr_array_new_with_free_func (g_free);
  guint count = 0;

  g_ptr_array_add (folders, g_strdup (folder));
  for (guint i = 0; i < folders->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      g_autoptr (GDir) dir = g_dir_open (g_ptr_array_index (folders, i), 0, NULL);

      for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
        {
          g_autofree char *path = g_build_filename (g_ptr_array_index (folders, i), name, NULL);
          struct stat status;

          if (has_more != NULL)
            *has_more = count == LW_FILE_SEARCH_MAX_ENTRIES;
          if (++count > LW_FILE_SEARCH_MAX_ENTRIES)
            return files;
          if (*name == '.' || lstat (path, &status) != 0)
            continue;
          if (S_ISDIR (status.st_mode) && !is_build_folder (path))
            g_ptr_array_add (folders, g_steal_pointer (&path));
          else if (is_worth_opening (name, &status))
            g_ptr_array_add (files, g_steal_pointer (&path));
        }
    }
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
  return (g_str_has_prefix (path, "/usr/") && strstr (path, "/include") != NULL) ||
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
