#include "core/source/lw-source-map.h"

#include <string.h>

#include "core/base/lw-file-access.h"
#include "core/base/lw-splice.h"
#include "core/base/lw-text.h"
#include "core/source/lw-source-search.h"
#include "core/system/lw-toolkit.h"

struct _LwSourceMap
{
  GPtrArray *mappings; /* from, to, from, to… */
  LwSourceSearch search;
  LwGeneratedSources *generated;
  GHashTable *found; /* by compiled path: a file stays the source when it is edited */
  GStrv program_files;
  GHashTable *edits; /* by local path */
};

static void
edits_free (gpointer data)
{
  LwEdits *edits = data;

  g_array_unref (edits->splices);
  g_clear_pointer (&edits->compiled_text, g_ref_string_release);
  g_free (edits);
}

LwSourceMap *
lw_source_map_new (void)
{
  LwSourceMap *self = g_new0 (LwSourceMap, 1);

  self->mappings = g_ptr_array_new_with_free_func (g_free);
  self->search.folders = g_ptr_array_new_with_free_func (g_free);
  self->search.compiled = lw_compiled_files_new ();
  self->generated = lw_generated_sources_new ();
  self->found = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->program_files = g_new0 (char *, 1);
  self->edits = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, edits_free);
  return self;
}

void
lw_source_map_free (LwSourceMap *self)
{
  g_ptr_array_unref (self->mappings);
  g_ptr_array_unref (self->search.folders);
  g_free (self->search.target_folder);
  g_free (self->search.project_folder);
  lw_compiled_files_free (self->search.compiled);
  lw_generated_sources_free (self->generated);
  g_hash_table_unref (self->found);
  g_strfreev (self->program_files);
  g_free (self->search.main_file);
  g_hash_table_unref (self->edits);
  g_free (self);
}

void
lw_source_map_add_folder (LwSourceMap *self, const char *folder)
{
  g_ptr_array_add (self->search.folders, g_canonicalize_filename (folder, NULL));
}

void
lw_source_map_set_fallback_folder (LwSourceMap *self, const char *folder)
{
  if (lw_text_set (&self->search.target_folder, folder))
    g_hash_table_remove_all (self->found);
}

void
lw_source_map_add_mapping (LwSourceMap *self, const char *from, const char *to)
{
  g_ptr_array_insert (self->mappings, 0, g_strdup (to));
  g_ptr_array_insert (self->mappings, 0, g_strdup (from));
}

const GPtrArray *
lw_source_map_get_mappings (LwSourceMap *self)
{
  return self->mappings;
}

void
lw_source_map_clear_mappings (LwSourceMap *self)
{
  g_ptr_array_set_size (self->mappings, 0);
}

static char *
existing (const char *folder, const char *rest)
{
  g_autofree char *path = g_build_filename (folder, rest, NULL);

  return lw_file_test (path, G_FILE_TEST_IS_REGULAR) ? lw_file_canonicalize (path) : NULL;
}

static gboolean
has_tail (const char *path, const char *tail)
{
  return strlen (path) > strlen (tail) && g_str_has_suffix (path, tail) &&
         path[strlen (path) - strlen (tail) - 1] == '/';
}

/* @path is relative, and may be the tail of a source's full name. @is_known tells whether it is. */
static char *
resolve_tail (LwSourceMap *self, const char *path, gboolean *is_known)
{
  const GPtrArray *compiled = lw_compiled_files_list_named (self->search.compiled, path);
  guint n_listed = g_strv_length (self->program_files);
  char *found = NULL;

  for (guint i = 0; found == NULL && i < n_listed + compiled->len; i++)
    {
      const char *file = i < n_listed ? self->program_files[i]
                                      : ((LwCompiledFile *) compiled->pdata[i - n_listed])->path;

      if (*file == '/' && has_tail (file, path))
        {
          *is_known = TRUE;
          found = lw_source_map_resolve (self, file);
        }
    }
  return found;
}

/* A project of this machine is often mounted on the other at the same path. Its files are then
 * the ones that the user has open. */
static char *
find_twin (LwSourceMap *self, const char *path, const char *far_path)
{
  const char *project = self->search.project_folder;
  g_autofree char *twin = project != NULL && !lw_path_is_far (project) &&
                                  g_str_has_prefix (path, project) && path[strlen (project)] == '/'
                              ? existing ("/", path)
                              : NULL;
  g_autoptr (GBytes) here = twin != NULL ? lw_file_map (twin) : NULL;
  g_autoptr (GBytes) there = here != NULL ? lw_file_map (far_path) : NULL;

  return there != NULL && g_bytes_equal (here, there) ? g_steal_pointer (&twin) : NULL;
}

static char *
find (LwSourceMap *self, const char *path)
{
  const char *before = g_hash_table_lookup (self->found, path);
  g_autofree char *there = lw_path_dup_beside (self->search.target_folder, path);
  g_autofree char *in_place = *path == '/' ? existing ("/", there) : NULL;
  char *found;

  if (before != NULL && lw_file_test (before, G_FILE_TEST_IS_REGULAR))
    return g_strdup (before);

  found = in_place != NULL ? lw_source_search_find_original (&self->search, path)
                           : lw_source_search_find (&self->search, path);
  if (found == NULL && in_place != NULL && lw_path_is_far (in_place))
    found = find_twin (self, path, in_place);
  if (found == NULL)
    return g_steal_pointer (&in_place);
  g_hash_table_insert (self->found, g_strdup (path), g_strdup (found));
  return found;
}

char *
lw_source_map_resolve (LwSourceMap *self, const char *path)
{
  gboolean is_known = FALSE;
  char *found = NULL;

  if (path == NULL)
    return NULL;

  for (guint i = 0; found == NULL && i < self->mappings->len; i += 2)
    {
      const char *from = g_ptr_array_index (self->mappings, i);

      if (g_str_has_prefix (path, from) &&
          (path[strlen (from)] == '/' || path[strlen (from)] == '\0' ||
           g_str_has_suffix (from, "/")))
        found = existing (g_ptr_array_index (self->mappings, i + 1), path + strlen (from));
    }

  if (found == NULL && *path != '/')
    found = resolve_tail (self, path, &is_known);
  if (found == NULL && !is_known)
    found = find (self, path);
  return found != NULL ? found : lw_generated_sources_find (self->generated, path);
}

void
lw_source_map_prefetch (LwSourceMap *self, const GPtrArray *paths)
{
  g_autoptr (GPtrArray) far = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < paths->len; i++)
    if (*(const char *) paths->pdata[i] == '/')
      g_ptr_array_add (far, lw_path_dup_beside (self->search.target_folder, paths->pdata[i]));
  lw_file_prefetch (far);
}

gboolean
lw_source_map_is_external (LwSourceMap *self, const char *path)
{
  g_autofree char *found = NULL;

  if (path == NULL || lw_toolkit_owns_source (path) || strstr (path, ".cudafe1.") != NULL)
    return TRUE;

  /* A distribution's libraries have lines too, in files that are not installed. */
  if (g_path_is_absolute (path) && !g_str_has_prefix (path, "/usr/src/debug/") &&
      !g_str_has_prefix (path, "/build/"))
    return FALSE;
  found = lw_source_map_resolve (self, path);
  return found == NULL || g_str_has_prefix (lw_path_get_native (found), "/usr/src/debug/");
}

gboolean
lw_source_map_matches (LwSourceMap *self, const char *path, const char *local_path)
{
  g_autofree char *resolved = NULL;

  if (path == NULL || local_path == NULL)
    return FALSE;
  if (g_str_equal (path, local_path) || has_tail (local_path, path))
    return TRUE;

  resolved = lw_source_map_resolve (self, path);
  return g_strcmp0 (resolved, local_path) == 0;
}

void
lw_source_map_learn (LwSourceMap *self, const char *path, const char *local_path)
{
  g_autofree char *from = g_strdup (path);
  g_autofree char *to = g_strdup (local_path);

  for (;;)
    {
      char *from_tail = strrchr (from, '/');
      char *to_tail = strrchr (to, '/');

      if (from_tail == NULL || from_tail == from || to_tail == NULL || to_tail == to ||
          !g_str_equal (from_tail, to_tail))
        break;
      *from_tail = *to_tail = '\0';
    }
  lw_source_map_add_mapping (self, from, to);
}

void
lw_source_map_set_project_folder (LwSourceMap *self, const char *folder)
{
  if (lw_text_set (&self->search.project_folder, folder))
    g_hash_table_remove_all (self->found);
}

gboolean
lw_source_map_is_in_project (LwSourceMap *self, const char *path)
{
  g_autofree char *local_path = lw_source_map_resolve (self, path);
  g_autofree char *root = lw_source_map_dup_root (self);

  return self->search.project_folder != NULL &&
         (path == NULL || (local_path != NULL && g_str_has_prefix (local_path, root) &&
                           local_path[strlen (root)] == '/'));
}

char *
lw_source_map_dup_root (LwSourceMap *self)
{
  g_autofree char *main_path = NULL;

  if (self->search.project_folder != NULL)
    return lw_file_canonicalize (self->search.project_folder);
  if (self->search.folders->len > 0)
    return lw_file_canonicalize (g_ptr_array_index (self->search.folders, 0));
  main_path = lw_source_map_resolve (self, self->search.main_file);
  if (main_path != NULL)
    return g_path_get_dirname (main_path);
  return self->search.target_folder != NULL ? lw_file_canonicalize (self->search.target_folder)
                                            : NULL;
}

void
lw_source_map_set_program (LwSourceMap *self, const char *path)
{
  if (lw_compiled_files_set_program (self->search.compiled, path))
    g_hash_table_remove_all (self->found);
}

LwCompiledFiles *
lw_source_map_get_compiled_files (LwSourceMap *self)
{
  return self->search.compiled;
}

LwGeneratedSources *
lw_source_map_get_generated (LwSourceMap *self)
{
  return self->generated;
}

LwLikeness
lw_source_map_compare (LwSourceMap *self, const char *local_path)
{
  const GPtrArray *files = lw_compiled_files_list_named (self->search.compiled, local_path);

  for (guint i = 0; i < files->len; i++)
    {
      const LwCompiledFile *file = files->pdata[i];

      if ((file->md5 != NULL || file->size != 0) &&
          lw_source_map_matches (self, file->path, local_path))
        return lw_compiled_file_compare (file, local_path);
    }
  return LW_LIKENESS_UNKNOWN;
}

void
lw_source_map_set_program_files (LwSourceMap *self, GStrv files, const char *main_file)
{
  g_strfreev (self->program_files);
  self->program_files = files != NULL ? files : g_new0 (char *, 1);
  if (lw_text_set (&self->search.main_file, main_file))
    g_hash_table_remove_all (self->found);
}

const char *const *
lw_source_map_get_program_files (LwSourceMap *self)
{
  return (const char *const *) self->program_files;
}

gboolean
lw_source_map_is_program_file (LwSourceMap *self, const char *local_path)
{
  for (char **file = self->program_files; *file != NULL; file++)
    if (g_str_has_suffix (*file, strrchr (local_path, '/')) &&
        lw_source_map_matches (self, *file, local_path))
      return TRUE;
  return FALSE;
}

LwEdits *
lw_source_map_ensure_edits (LwSourceMap *self, const char *local_path)
{
  LwEdits *edits = g_hash_table_lookup (self->edits, local_path);

  if (edits == NULL)
    {
      edits = g_new0 (LwEdits, 1);
      edits->splices = g_array_new (FALSE, FALSE, sizeof (LwSplice));
      g_hash_table_insert (self->edits, g_strdup (local_path), edits);
    }
  return edits;
}

void
lw_source_map_forget_saved_edits (LwSourceMap *self)
{
  GHashTableIter iter;
  LwEdits *edits;

  g_hash_table_iter_init (&iter, self->edits);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &edits))
    {
      g_array_remove_range (edits->splices, 0, edits->n_saved);
      edits->n_saved = 0;
      g_clear_pointer (&edits->compiled_text, g_ref_string_release);
    }
}

static const LwEdits *
find_edits (LwSourceMap *self, const char *path)
{
  GHashTableIter iter;
  const char *local_path;
  LwEdits *edits;

  g_hash_table_iter_init (&iter, self->edits);
  while (g_hash_table_iter_next (&iter, (gpointer *) &local_path, (gpointer *) &edits))
    if ((edits->splices->len > 0 || edits->compiled_text != NULL) &&
        lw_source_map_matches (self, path, local_path))
      return edits;
  return NULL;
}

const char *
lw_source_map_get_compiled_text (LwSourceMap *self, const char *path)
{
  const LwEdits *edits = find_edits (self, path);

  return edits != NULL ? edits->compiled_text : NULL;
}

int
lw_source_map_to_text_line (LwSourceMap *self, const char *path, int program_line)
{
  const LwEdits *edits = find_edits (self, path);

  return edits != NULL ? lw_splices_follow (edits->splices, program_line) : program_line;
}

int
lw_source_map_to_saved_line (LwSourceMap *self, const char *path, int program_line)
{
  const LwEdits *edits = find_edits (self, path);

  for (guint i = 0; edits != NULL && i < edits->n_saved; i++)
    program_line = lw_splice_follow (g_array_index (edits->splices, LwSplice, i), program_line);
  return program_line;
}

int
lw_source_map_to_program_line (LwSourceMap *self, const char *path, int text_line)
{
  const LwEdits *edits = find_edits (self, path);

  return edits != NULL ? lw_splices_trace_back (edits->splices, 0, text_line) : text_line;
}
