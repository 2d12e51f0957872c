#include "core/session/lw-source-map.h"

#include <string.h>

#include "core/base/lw-text.h"
#include "core/source/lw-splice.h"
#include "core/source/lw-text-file.h"

struct _LwSourceMap
{
  GPtrArray *mappings; /* from, to, from, to… */
  GPtrArray *folders;
  char *fallback_folder;
  char *project_folder;
  GStrv program_files;
  char *main_file;
  GHashTable *edits; /* by local path */
};

static void
edits_free (gpointer edits)
{
  g_array_unref (((LwEdits *) edits)->splices);
  g_free (edits);
}

LwSourceMap *
lw_source_map_new (void)
{
  LwSourceMap *self = g_new0 (LwSourceMap, 1);

  self->mappings = g_ptr_array_new_with_free_func (g_free);
  self->folders = g_ptr_array_new_with_free_func (g_free);
  self->program_files = g_new0 (char *, 1);
  self->edits = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, edits_free);
  return self;
}

void
lw_source_map_free (LwSourceMap *self)
{
  g_ptr_array_unref (self->mappings);
  g_ptr_array_unref (self->folders);
  g_free (self->fallback_folder);
  g_free (self->project_folder);
  g_strfreev (self->program_files);
  g_free (self->main_file);
  g_hash_table_unref (self->edits);
  g_free (self);
}

/* A folder that the user named, searched for files that are not where they were compiled. */
void
lw_source_map_add_folder (LwSourceMap *self, const char *folder)
{
  g_ptr_array_add (self->folders, g_canonicalize_filename (folder, NULL));
}

/* The target's own folder, searched last. */
void
lw_source_map_set_fallback_folder (LwSourceMap *self, const char *folder)
{
  g_free (self->fallback_folder);
  self->fallback_folder = g_strdup (folder);
}

/* What was compiled under the folder @from is under @to. The latest mapping wins. */
void
lw_source_map_add_mapping (LwSourceMap *self, const char *from, const char *to)
{
  g_ptr_array_insert (self->mappings, 0, g_strdup (to));
  g_ptr_array_insert (self->mappings, 0, g_strdup (from));
}

/* From, to, from, to…, the latest first. */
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

  return g_file_test (path, G_FILE_TEST_IS_REGULAR) ? lw_file_canonicalize (path) : NULL;
}

/* Tries ever shorter tails of @path, down to its base name. */
static char *
search (const char *folder, const char *path)
{
  char *found = NULL;

  for (const char *tail = path; found == NULL && tail != NULL && *tail != '\0';
       tail = strchr (tail + 1, '/'))
    found = existing (folder, tail);
  return found;
}

static gboolean
has_tail (const char *path, const char *tail)
{
  return strlen (path) > strlen (tail) && g_str_has_suffix (path, tail) &&
         path[strlen (path) - strlen (tail) - 1] == '/';
}

/* The absolute path of the file here, or NULL. @path may be NULL. */
char *
lw_source_map_resolve (LwSourceMap *self, const char *path)
{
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

  if (found == NULL && g_path_is_absolute (path))
    found = existing ("/", path);
  for (char **file = self->program_files; found == NULL && *path != '/' && *file != NULL; file++)
    if (**file == '/' && has_tail (*file, path))
      found = lw_source_map_resolve (self, *file);
  for (guint i = 0; found == NULL && i < self->folders->len; i++)
    found = search (g_ptr_array_index (self->folders, i), path);
  if (found == NULL && self->project_folder != NULL)
    found = search (self->project_folder, path);
  if (found == NULL && self->fallback_folder != NULL)
    found = search (self->fallback_folder, path);
  return found;
}

/* Whether @path names the file at @local_path. A relative @path matches by its tail. */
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

/* The user has found @path at @local_path. The mapping leaves out the tail that the two share, so
 * that it also finds the files in the folders around. */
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

/* NULL for a bare program or dump. */
void
lw_source_map_set_project_folder (LwSourceMap *self, const char *folder)
{
  lw_text_set (&self->project_folder, folder);
}

/* The folder that the user works in, or NULL if nothing is open. */
char *
lw_source_map_dup_root (LwSourceMap *self)
{
  g_autofree char *main_path = NULL;

  if (self->project_folder != NULL)
    return lw_file_canonicalize (self->project_folder);
  if (self->folders->len > 0)
    return lw_file_canonicalize (g_ptr_array_index (self->folders, 0));
  main_path = lw_source_map_resolve (self, self->main_file);
  if (main_path != NULL)
    return g_path_get_dirname (main_path);
  return self->fallback_folder != NULL ? lw_file_canonicalize (self->fallback_folder) : NULL;
}

/* The sources of the program itself, without its libraries, as the debugger names them. Takes
 * @files. Both may be NULL. */
void
lw_source_map_set_program_files (LwSourceMap *self, GStrv files, const char *main_file)
{
  g_strfreev (self->program_files);
  self->program_files = files != NULL ? files : g_new0 (char *, 1);
  lw_text_set (&self->main_file, main_file);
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

/* They last as long as the map. */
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

/* A new run is taken to have been built from the files as they are saved. */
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
    }
}

static const GArray *
find_splices (LwSourceMap *self, const char *path)
{
  GHashTableIter iter;
  const char *local_path;
  LwEdits *edits;

  g_hash_table_iter_init (&iter, self->edits);
  while (g_hash_table_iter_next (&iter, (gpointer *) &local_path, (gpointer *) &edits))
    if (edits->splices->len > 0 && lw_source_map_matches (self, path, local_path))
      return edits->splices;
  return NULL;
}

/* The two differ while a file is edited under a program that was built before. */
int
lw_source_map_to_text_line (LwSourceMap *self, const char *path, int program_line)
{
  const GArray *splices = find_splices (self, path);

  return splices != NULL ? lw_splices_follow (splices, program_line) : program_line;
}

int
lw_source_map_to_program_line (LwSourceMap *self, const char *path, int text_line)
{
  const GArray *splices = find_splices (self, path);

  return splices != NULL ? lw_splices_trace_back (splices, 0, text_line) : text_line;
}
