/* Finds a moved source file by the tail of its path. Many files share a name, so each that is found
 * is compared with all that is known of the compiled one. */

#include "core/source/lw-source-search.h"

#include <string.h>

#include "core/base/lw-file-access.h"

typedef struct
{
  const LwSourceSearch *search;
  const char *path;
  LwCompiledFile *file; /* NULL if nothing is known of it */
  char *best;
  LwLikeness best_likeness;
  guint best_length;
} Query;

/* The number of names that two paths end in alike. */
static guint
measure_common_tail (const char *a, const char *b)
{
  g_auto (GStrv) first = g_strsplit (a, "/", -1);
  g_auto (GStrv) second = g_strsplit (b, "/", -1);
  guint length = 0;

  for (guint i = g_strv_length (first), j = g_strv_length (second);
       i > 0 && j > 0 && g_str_equal (first[--i], second[--j]);)
    length++;
  return length;
}

static gboolean
have_one_folder (const char *a, const char *b)
{
  g_autofree char *first = g_path_get_dirname (a);
  g_autofree char *second = g_path_get_dirname (b);

  return g_str_equal (first, second);
}

/* The folder that holds the file of main() stands for the folder where that was compiled, and for
 * no other. */
static gboolean
is_misplaced (const LwSourceSearch *self, const char *path, const char *candidate)
{
  g_autofree char *main_file = NULL;
  g_autofree char *folder = NULL;
  g_autofree char *name = NULL;
  g_autofree char *neighbour = NULL;

  if (self->main_file == NULL)
    return FALSE;
  main_file = lw_compiled_path_normalize (self->main_file);
  folder = g_path_get_dirname (candidate);
  name = g_path_get_basename (main_file);
  neighbour = g_build_filename (folder, name, NULL);
  return !have_one_folder (path, main_file) && lw_file_test (neighbour, G_FILE_TEST_IS_REGULAR);
}

static guint
rate_place (const LwSourceSearch *self, const char *path, const char *candidate)
{
  return 2 * measure_common_tail (path, candidate) + !is_misplaced (self, path, candidate);
}

/* Whether @candidate could as well be another of the program's files. */
static gboolean
is_ambiguous (const Query *query, const char *candidate, LwLikeness likeness)
{
  const GPtrArray *rivals = lw_compiled_files_list_named (query->search->compiled, query->path);
  guint place = rate_place (query->search, query->path, candidate);

  for (guint i = 0; i < rivals->len; i++)
    {
      LwCompiledFile *rival = rivals->pdata[i];
      g_autofree char *in_place = lw_path_dup_beside (query->search->target_folder, rival->path);

      if (g_str_equal (rival->path, query->path))
        continue;
      if (*in_place == '/' && lw_file_test (in_place, G_FILE_TEST_EXISTS))
        {
          g_autofree char *real = lw_file_canonicalize (in_place);

          if (g_str_equal (real, candidate))
            return TRUE;
        }
      else if (lw_compiled_file_compare (rival, candidate) >= likeness &&
               rate_place (query->search, rival->path, candidate) >= place &&
               lw_compiled_file_fits (rival, candidate))
        return TRUE;
    }
  return FALSE;
}

/* In a folder that the user named, files may have been gathered from several, and edited. */
static gboolean
is_plausible (const Query *query, const char *candidate, LwLikeness likeness, gboolean is_named)
{
  g_autofree char *folder = g_path_get_dirname (candidate);
  gboolean has_moved = *query->path == '/' || !g_str_has_suffix (candidate, query->path);

  if (likeness == LW_LIKENESS_SAME)
    return TRUE;
  if (likeness == LW_LIKENESS_OTHER_CHECKSUM || (likeness == LW_LIKENESS_OTHER_SIZE && !is_named))
    return FALSE;
  /* A folder that was compiled from has not moved, so what is in it is its own. That says nothing
   * against the user's word on a file that is not known to be the program's. */
  if (has_moved && likeness != LW_LIKENESS_SAME_SIZE && (query->file != NULL || !is_named) &&
      (lw_compiled_files_has_folder (query->search->compiled, folder) ||
       (!is_named && is_misplaced (query->search, query->path, candidate))))
    return FALSE;
  if (query->file == NULL && !has_moved)
    return TRUE;
  return (query->file == NULL || lw_compiled_file_fits (query->file, candidate)) &&
         !is_ambiguous (query, candidate, likeness);
}

static void
consider (Query *query, const char *found, gboolean is_named)
{
  g_autofree char *candidate = lw_file_canonicalize (found);
  guint length = measure_common_tail (query->path, found);
  LwLikeness likeness =
      query->file != NULL ? lw_compiled_file_compare (query->file, candidate) : LW_LIKENESS_UNKNOWN;

  if (query->best != NULL && (likeness != query->best_likeness ? likeness < query->best_likeness
                                                               : length <= query->best_length))
    return;
  if (!is_plausible (query, candidate, likeness, is_named))
    return;

  g_free (query->best);
  query->best = g_steal_pointer (&candidate);
  query->best_likeness = likeness;
  query->best_length = length;
}

/* Tries ever shorter tails of @path, down to its base name. @folder may be NULL. */
static void
search_folder (Query *query, const char *folder, const char *path, gboolean is_named)
{
  g_autoptr (GPtrArray) found = g_ptr_array_new_with_free_func (g_free);

  if (folder != NULL)
    lw_compiled_path_add_tails (path, folder, found);
  lw_file_prefetch (found);
  for (guint i = 0; i < found->len; i++)
    if (lw_file_test (found->pdata[i], G_FILE_TEST_IS_REGULAR))
      consider (query, found->pdata[i], is_named);
}

static void
search_named_folders (Query *query, const char *path)
{
  for (guint i = 0; i < query->search->folders->len; i++)
    search_folder (query, query->search->folders->pdata[i], path, TRUE);
}

char *
lw_source_search_find (const LwSourceSearch *self, const char *path)
{
  g_autofree char *normal = lw_compiled_path_normalize (path);
  Query query = { self, normal, lw_compiled_files_find (self->compiled, path) };

  search_named_folders (&query, path);
  search_folder (&query, self->project_folder, path, FALSE);
  search_folder (&query, self->target_folder, path, FALSE);
  return query.best;
}

char *
lw_source_search_find_original (const LwSourceSearch *self, const char *path)
{
  LwCompiledFile *file =
      self->folders->len > 0 ? lw_compiled_files_find (self->compiled, path) : NULL;
  g_autofree char *in_place = lw_path_dup_beside (self->target_folder, path);
  Query query = { self, file != NULL ? file->path : NULL, file };

  if (file != NULL && lw_compiled_file_compare (file, in_place) < LW_LIKENESS_UNKNOWN)
    search_named_folders (&query, path);
  if (query.best_likeness < LW_LIKENESS_SAME_SIZE)
    g_clear_pointer (&query.best, g_free);
  return query.best;
}
