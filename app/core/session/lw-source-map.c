#include "core/session/lw-source-map.h"

#include <string.h>

struct _LwSourceMap
{
  GPtrArray *mappings; /* from, to, from, to… */
  GPtrArray *folders;
  char *fallback_folder;
};

LwSourceMap *
lw_source_map_new (void)
{
  LwSourceMap *self = g_new0 (LwSourceMap, 1);

  self->mappings = g_ptr_array_new_with_free_func (g_free);
  self->folders = g_ptr_array_new_with_free_func (g_free);
  return self;
}

void
lw_source_map_free (LwSourceMap *self)
{
  g_ptr_array_unref (self->mappings);
  g_ptr_array_unref (self->folders);
  g_free (self->fallback_folder);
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

  return g_file_test (path, G_FILE_TEST_IS_REGULAR) ? g_canonicalize_filename (path, NULL) : NULL;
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
          (path[strlen (from)] == '/' || g_str_has_suffix (from, "/")))
        found = existing (g_ptr_array_index (self->mappings, i + 1), path + strlen (from));
    }

  if (found == NULL && g_path_is_absolute (path))
    found = existing ("/", path);
  for (guint i = 0; found == NULL && i < self->folders->len; i++)
    found = search (g_ptr_array_index (self->folders, i), path);
  if (found == NULL && self->fallback_folder != NULL)
    found = search (self->fallback_folder, path);
  return found;
}

/* Whether @path names the file at @local_path. A relative @path matches by its tail. */
gboolean
lw_source_map_matches (LwSourceMap *self, const char *path, const char *local_path)
{
  g_autofree char *resolved = NULL;
  gsize length;

  if (path == NULL || local_path == NULL)
    return FALSE;
  if (g_str_equal (path, local_path))
    return TRUE;

  length = strlen (path);
  if (strlen (local_path) > length && g_str_has_suffix (local_path, path) &&
      local_path[strlen (local_path) - length - 1] == '/')
    return TRUE;

  resolved = lw_source_map_resolve (self, path);
  return g_strcmp0 (resolved, local_path) == 0;
}
