#include "core/info/lw-bookmarks.h"

#include <glib/gi18n.h>

static const struct
{
  const char *name;
  const char *filter;
} built_in[] = {
  { N_ ("Warp Exceptions"), "Status == \"Exception\"" },
  { N_ ("Diverged Warps"), "$(\"Divergent Mask\") != 0" },
  { N_ ("At Breakpoint"), "Status == \"Breakpoint\"" },
  { N_ ("Focus Block"), "$(\"Focus Block\")" },
};

static void
bookmark_clear (gpointer data)
{
  LwBookmark *bookmark = data;

  g_free (bookmark->name);
  g_free (bookmark->filter);
}

GArray *
lw_bookmarks_new (void)
{
  GArray *self = g_array_new (FALSE, FALSE, sizeof (LwBookmark));

  g_array_set_clear_func (self, bookmark_clear);
  for (guint i = 0; i < G_N_ELEMENTS (built_in); i++)
    {
      LwBookmark bookmark = { g_strdup (_ (built_in[i].name)), LW_PAGE_WARPS,
                              g_strdup (built_in[i].filter), built_in[i].name };

      g_array_append_val (self, bookmark);
    }
  return self;
}

const LwBookmark *
lw_bookmarks_find (const GArray *self, const char *name)
{
  for (guint i = 0; i < self->len; i++)
    {
      const LwBookmark *bookmark = &g_array_index (self, LwBookmark, i);

      if (g_str_equal (name, bookmark->name) ||
          (bookmark->english != NULL && lw_filter_is_same_name (name, bookmark->english)))
        return bookmark;
    }
  return NULL;
}

gboolean
lw_bookmarks_add (
    GArray *self, const char *name, LwInfoPage page, const char *filter, GError **error)
{
  g_autofree char *bare = g_strstrip (g_strdup (name));

  if (*bare == '\0')
    return lw_fail (error, LW_ERROR_SYNTAX, _ ("A bookmark needs a name."));
  if (lw_bookmarks_find (self, bare) != NULL)
    return lw_fail (error, LW_ERROR_FAILED, _ ("A bookmark named “%s” already exists."), bare);

  g_array_append_vals (self, &(LwBookmark){ g_steal_pointer (&bare), page, g_strdup (filter) }, 1);
  return TRUE;
}

void
lw_bookmarks_remove (GArray *self, const char *name)
{
  const LwBookmark *bookmark = lw_bookmarks_find (self, name);

  if (bookmark != NULL && bookmark->english == NULL)
    g_array_remove_index (self, (guint) (bookmark - (const LwBookmark *) self->data));
}

void
lw_bookmarks_reset (GArray *self)
{
  g_array_set_size (self, G_N_ELEMENTS (built_in));
}
