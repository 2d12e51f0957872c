#include "core/source/lw-generated-sources.h"

#include <glib/gstdio.h>

#include "core/base/lw-file.h"
#include "core/base/lw-scratch.h"
#include "core/base/lw-text.h"

struct _LwGeneratedSources
{
  GStrv folders;
  GHashTable *texts; /* by name */
  LwScratch *scratch;
};

LwGeneratedSources *
lw_generated_sources_new (void)
{
  LwGeneratedSources *self = g_new0 (LwGeneratedSources, 1);

  self->texts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  return self;
}

void
lw_generated_sources_free (LwGeneratedSources *self)
{
  g_strfreev (self->folders);
  g_hash_table_unref (self->texts);
  g_clear_pointer (&self->scratch, lw_scratch_free);
  g_free (self);
}

void
lw_generated_sources_reset (LwGeneratedSources *self, GStrv folders)
{
  g_strfreev (self->folders);
  self->folders = folders;
  g_hash_table_remove_all (self->texts);
}

void
lw_generated_sources_set (LwGeneratedSources *self, const char *name, const char *text)
{
  g_hash_table_insert (self->texts, g_strdup (name), g_strdup (text));
}

/* The compiler puts its working folder before a relative name. */
static const char *
get_text (LwGeneratedSources *self, const char *path)
{
  gpointer text = NULL;

  for (const char *tail = path;
       tail != NULL && !g_hash_table_lookup_extended (self->texts, tail, NULL, &text);)
    if ((tail = strchr (tail, '/')) != NULL)
      tail++;
  return text;
}

gboolean
lw_generated_sources_has (LwGeneratedSources *self, const char *path)
{
  return get_text (self, path) != NULL;
}

/* Each text has a folder of its own, as many have one name. */
static char *
write_copy (LwGeneratedSources *self, const char *name, const char *text)
{
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA1, text, -1);
  g_autofree char *folder = NULL;
  g_autofree char *path = NULL;

  if (self->scratch == NULL &&
      (self->scratch = lw_scratch_new ("lanewise-sources-XXXXXX", NULL)) == NULL)
    return NULL;

  folder = g_build_filename (self->scratch->path, digest, NULL);
  path = g_build_filename (folder, name, NULL);
  if (!lw_file_test (path, G_FILE_TEST_IS_REGULAR) &&
      (g_mkdir_with_parents (folder, 0700) != 0 ||
       !g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0400, NULL)))
    return NULL;
  return lw_file_canonicalize (path);
}

char *
lw_generated_sources_find (LwGeneratedSources *self, const char *path)
{
  g_autofree char *name = g_path_get_basename (path);
  const char *text = get_text (self, path);

  /* CuPy names a source by its checksum. */
  for (char **folder = self->folders;
       folder != NULL && *folder != NULL && lw_text_matches (name, "^[0-9a-f_]{32,}\\.cubin\\.cu$");
       folder++)
    {
      g_autofree char *kept = g_build_filename (*folder, name, NULL);

      if (lw_file_test (kept, G_FILE_TEST_IS_REGULAR))
        return lw_file_canonicalize (kept);
    }
  return text != NULL ? write_copy (self, name, text) : NULL;
}
