#include "core/symbols/lw-text-definitions.h"

#include "core/base/lw-fiber.h"
#include "core/base/lw-file.h"
#include "core/search/lw-text-search.h"
#include "core/source/lw-file-search.h"

#define SOURCES "*.h *.h?? *.hh *.c *.c?? *.cc *.cu *.inl *.inc"

typedef struct
{
  const char *root;
  GCancellable *cancellable;
  GPtrArray *paths;
} Walk;

GPtrArray *
lw_find_macros (const char *name, const char *root, GHashTable *unsaved, GCancellable *cancellable)
{
  g_autofree char *escaped = g_regex_escape_string (name, -1);
  g_autofree char *pattern = g_strdup_printf ("^\\s*#\\s*define\\s+\\K%s\\b", escaped);
  LwTextQuery query = { pattern, SOURCES, .matches_case = TRUE, .is_regex = TRUE };
  LwTextSearch search;

  lw_text_search_run (&search, &query, root, unsaved, cancellable, NULL);
  return search.spots;
}

static void
walk (gpointer data)
{
  Walk *self = data;

  self->paths = lw_file_search_walk (self->root, self->cancellable, NULL);
}

static void
add_file (GPtrArray *spots, const char *path)
{
  g_autofree char *canonical = lw_file_canonicalize (path);

  g_ptr_array_add (spots, lw_spot_new (canonical, NULL, 1, 0));
}

GPtrArray *
lw_find_included_files (const char *name,
                        const char *includer,
                        const char *root,
                        GCancellable *cancellable)
{
  GPtrArray *spots = g_ptr_array_new_with_free_func (g_object_unref);
  g_autofree char *folder = g_path_get_dirname (includer);
  g_autofree char *beside = g_canonicalize_filename (name, folder);
  g_autofree char *tail = g_strconcat ("/", name, NULL);
  Walk files = { root, cancellable };

  if (lw_file_test (beside, G_FILE_TEST_IS_REGULAR))
    {
      add_file (spots, beside);
      return spots;
    }

  lw_fiber_run_in_thread (walk, &files);
  for (guint i = 0; i < files.paths->len; i++)
    if (g_str_has_suffix (files.paths->pdata[i], tail))
      add_file (spots, files.paths->pdata[i]);
  g_ptr_array_unref (files.paths);
  return spots;
}
