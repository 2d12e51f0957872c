#include "core/source/lw-compiled-files.h"

#include <string.h>

#include "core/system/lw-elf.h"

struct _LwCompiledFiles
{
  char *program;
  GHashTable *objects; /* LwObjectSources, by path */
  GHashTable *by_name; /* arrays of LwCompiledFiles, by base name */
  GHashTable *folders;
};

static const char *
get_base_name (const char *path)
{
  const char *slash = strrchr (path, '/');

  return slash != NULL ? slash + 1 : path;
}

LwCompiledFiles *
lw_compiled_files_new (void)
{
  LwCompiledFiles *self = g_new0 (LwCompiledFiles, 1);

  self->objects = g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                         (GDestroyNotify) lw_object_sources_free);
  self->by_name =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) g_ptr_array_unref);
  self->folders = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return self;
}

void
lw_compiled_files_free (LwCompiledFiles *self)
{
  g_hash_table_unref (self->folders);
  g_hash_table_unref (self->by_name);
  g_hash_table_unref (self->objects);
  g_free (self->program);
  g_free (self);
}

gboolean
lw_compiled_files_has_object (LwCompiledFiles *self, const char *path)
{
  return g_hash_table_contains (self->objects, path);
}

gboolean
lw_compiled_files_add_library (LwCompiledFiles *self, const char *path)
{
  LwObjectSources *info;
  const GPtrArray *files;

  if (g_hash_table_contains (self->objects, path))
    return FALSE;

  info = lw_object_sources_read (path);
  files = lw_object_sources_get_files (info);
  g_hash_table_insert (self->objects, g_strdup (path), info);
  for (guint i = 0; i < files->len; i++)
    {
      LwCompiledFile *file = files->pdata[i];
      const char *name = get_base_name (file->path);

      if (!g_hash_table_contains (self->by_name, name))
        g_hash_table_insert (self->by_name, (gpointer) name, g_ptr_array_new ());
      g_ptr_array_add (g_hash_table_lookup (self->by_name, name), file);
      g_hash_table_add (self->folders, g_path_get_dirname (file->path));
    }
  return files->len > 0;
}

static gboolean
is_outdated (gpointer path, gpointer info, gpointer data)
{
  return !lw_object_sources_is_current (info);
}

gboolean
lw_compiled_files_set_program (LwCompiledFiles *self, const char *path)
{
  g_auto (GStrv) libraries = NULL;

  if (g_strcmp0 (path, self->program) == 0 &&
      g_hash_table_find (self->objects, is_outdated, NULL) == NULL)
    return FALSE;

  g_hash_table_remove_all (self->folders);
  g_hash_table_remove_all (self->by_name);
  g_hash_table_remove_all (self->objects);
  g_free (self->program);
  self->program = g_strdup (path);
  if (path == NULL)
    return TRUE;

  /* Once the debugger reports a library, it has already set breakpoints in it. */
  lw_compiled_files_add_library (self, path);
  libraries = lw_elf_list_own_libraries (path);
  for (guint i = 0; libraries[i] != NULL; i++)
    lw_compiled_files_add_library (self, libraries[i]);
  return TRUE;
}

LwObjectSources *
lw_compiled_files_get_program (LwCompiledFiles *self)
{
  return self->program != NULL ? g_hash_table_lookup (self->objects, self->program) : NULL;
}

const GPtrArray *
lw_compiled_files_list_named (LwCompiledFiles *self, const char *path)
{
  static const GPtrArray none = { 0 };
  const GPtrArray *files = g_hash_table_lookup (self->by_name, get_base_name (path));

  return files != NULL ? files : &none;
}

LwCompiledFile *
lw_compiled_files_find (LwCompiledFiles *self, const char *path)
{
  const GPtrArray *files = lw_compiled_files_list_named (self, path);
  g_autofree char *normal = lw_compiled_path_normalize (path);

  for (guint i = 0; i < files->len; i++)
    if (g_str_equal (((LwCompiledFile *) files->pdata[i])->path, normal))
      return files->pdata[i];
  return NULL;
}

gboolean
lw_compiled_files_has_folder (LwCompiledFiles *self, const char *folder)
{
  return g_hash_table_contains (self->folders, lw_path_get_native (folder));
}

/* Fills @files, and returns where the debugger looks for each of them first. */
static GPtrArray *
list_places (LwCompiledFiles *self, const char *working_folder, GPtrArray *files)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);
  GHashTableIter iter;
  GPtrArray *named;

  g_hash_table_iter_init (&iter, self->by_name);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &named))
    g_ptr_array_extend (files, named, NULL, NULL);
  for (guint i = 0; i < files->len; i++)
    {
      g_autofree char *path =
          lw_compiled_path_join (working_folder, ((LwCompiledFile *) files->pdata[i])->path);

      g_ptr_array_add (paths, lw_path_dup_beside (working_folder, path));
    }
  lw_file_prefetch (paths);
  return paths;
}

gboolean
lw_compiled_files_can_be_mistaken (LwCompiledFiles *self, const char *working_folder)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new ();
  g_autoptr (GPtrArray) paths = list_places (self, working_folder, files);
  g_autoptr (GPtrArray) others = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < files->len; i++)
    if (!lw_file_test (paths->pdata[i], G_FILE_TEST_EXISTS))
      {
        const LwCompiledFile *file = files->pdata[i];
        g_autofree char *folder = lw_path_dup_beside (working_folder, file->folder);

        lw_compiled_path_add_tails (file->path, working_folder, others);
        if (*folder == '/')
          lw_compiled_path_add_tails (file->path, folder, others);
      }

  lw_file_prefetch (others);
  for (guint i = 0; i < others->len; i++)
    if (lw_file_test (others->pdata[i], G_FILE_TEST_IS_REGULAR))
      return TRUE;
  return FALSE;
}

static gboolean
is_alias (const char *path)
{
  g_autofree char *real =
      lw_file_test (path, G_FILE_TEST_IS_SYMLINK) ? lw_file_canonicalize (path) : NULL;

  return real != NULL && !g_str_equal (get_base_name (real), get_base_name (path));
}

gboolean
lw_compiled_files_may_have_alias (LwCompiledFiles *self, const char *working_folder)
{
  LwObjectSources *program = lw_compiled_files_get_program (self);
  g_autoptr (GPtrArray) files = g_ptr_array_new ();
  g_autoptr (GPtrArray) paths = list_places (self, working_folder, files);

  for (guint i = 0; i < paths->len; i++)
    if (is_alias (paths->pdata[i]))
      return TRUE;
  return program == NULL || lw_object_sources_get_files (program)->len == 0;
}
