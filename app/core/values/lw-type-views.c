/* The registry of type views. */

#include <string.h>

#include "core/base/lw-file-access.h"
#include "core/base/lw-text-file.h"
#include "core/values/lw-type-pattern.h"
#include "core/values/lw-type-view.h"

#define RESOURCES "/org/lanewise/Lanewise/core/values/resources/"

struct _LwTypeViews
{
  GObject parent_instance;

  /* Arrays of views, by the stem of the type. The built-in ones are read at their first use. */
  GHashTable *own;
  GHashTable *built_in;
};

G_DEFINE_FINAL_TYPE (LwTypeViews, lw_type_views, G_TYPE_OBJECT)

static GPtrArray *
views_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) lw_type_view_unref);
}

static gboolean
add_file (GHashTable *table, const char *text, GError **error)
{
  g_autoptr (GPtrArray) views = lw_type_views_parse (text, strlen (text), error);

  for (guint i = 0; views != NULL && i < views->len; i++)
    for (char **pattern = ((LwTypeView *) views->pdata[i])->patterns; *pattern != NULL; pattern++)
      {
        g_autofree char *stem = lw_type_dup_stem (*pattern);
        GPtrArray *alike = g_hash_table_lookup (table, stem);

        if (alike == NULL)
          g_hash_table_insert (table, g_steal_pointer (&stem), alike = views_new ());
        if (alike->len == 0 || alike->pdata[alike->len - 1] != views->pdata[i])
          g_ptr_array_add (alike, lw_type_view_ref (views->pdata[i]));
      }
  return views != NULL;
}

static void
load_built_in (LwTypeViews *self)
{
  g_auto (GStrv) names = g_resources_enumerate_children (RESOURCES, 0, NULL);

  for (guint i = 0; names != NULL && names[i] != NULL; i++)
    {
      g_autofree char *path = g_strconcat (RESOURCES, names[i], NULL);
      g_autoptr (GBytes) bytes = g_resources_lookup_data (path, 0, NULL);
      g_autoptr (GError) error = NULL;

      if (!add_file (self->built_in, g_bytes_get_data (bytes, NULL), &error))
        g_critical ("%s: %s", names[i], error->message);
    }
}

gboolean
lw_type_views_load (LwTypeViews *self, const char *path, GError **error)
{
  g_autofree char *text = NULL;
  LwTextFormat format;

  g_hash_table_remove_all (self->own);
  if (path == NULL || !lw_file_test (path, G_FILE_TEST_EXISTS))
    return TRUE;

  text = lw_text_file_read (path, &format, error);
  return text != NULL && add_file (self->own, text, error);
}

GPtrArray *
lw_type_views_list (LwTypeViews *self, const char *type)
{
  g_autofree char *stem = lw_type_dup_stem (type);
  GHashTable *tables[] = { self->own, self->built_in };
  GPtrArray *views = views_new ();

  if (g_hash_table_size (self->built_in) == 0)
    load_built_in (self);

  for (guint i = 0; i < G_N_ELEMENTS (tables); i++)
    {
      const GPtrArray *alike = g_hash_table_lookup (tables[i], stem);

      for (guint j = 0; alike != NULL && j < alike->len; j++)
        g_ptr_array_add (views, lw_type_view_ref (alike->pdata[j]));
    }
  return views;
}

static void
lw_type_views_finalize (GObject *object)
{
  LwTypeViews *self = LW_TYPE_VIEWS (object);

  g_hash_table_unref (self->own);
  g_hash_table_unref (self->built_in);

  G_OBJECT_CLASS (lw_type_views_parent_class)->finalize (object);
}

static void
lw_type_views_class_init (LwTypeViewsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = lw_type_views_finalize;
}

static void
lw_type_views_init (LwTypeViews *self)
{
  self->own =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  self->built_in =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
}
