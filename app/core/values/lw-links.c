#include "core/values/lw-links.h"

#include <glib/gi18n.h>

#include "core/base/lw-error.h"
#include "core/memory/lw-pages.h"

#define MAX_TREE_DEPTH 100000

typedef struct
{
  const LwLinks *links;
  const LwScope *scope;
  LwNodeFunc visit;
  gpointer data;
  guint64 count;
  guint64 mark; /* a node that has been visited; to meet it again is to go round in a circle */
  gboolean is_over;
} Walk;

typedef struct
{
  guint64 skip;
  guint count;
  GArray *nodes;
} Page;

static gboolean
fail_for_links (GError **error)
{
  return lw_fail (error, LW_ERROR_MEMORY,
                  _ ("The links between the elements are broken. The container is not constructed "
                     "yet, is being changed, or is damaged."));
}

static gboolean
read_link (Walk *self, guint64 node, LwLink link, guint64 *target)
{
  return lw_pages_read (self->scope->pages, self->scope,
                        node + (guint64) self->links->offsets[link], sizeof *target, target);
}

static gboolean
follow (Walk *self, guint64 *node, LwLink link)
{
  LwLink back = link == LW_LINK_NEXT ? LW_LINK_PREVIOUS : LW_LINK_PARENT;
  guint64 origin = *node;
  guint64 claimed;

  return read_link (self, origin, link, node) &&
         (*node == self->links->end || self->links->offsets[back] == LW_NO_LINK ||
          (read_link (self, *node, back, &claimed) && claimed == origin));
}

/* The mark moves on at each power of two, as in Brent's algorithm. */
static gboolean
arrive (Walk *self, guint64 node)
{
  if (node == self->mark || self->count++ == self->links->size)
    return FALSE;
  if ((self->count & (self->count - 1)) == 0)
    self->mark = node;
  self->is_over = !self->visit (node, self->data);
  return TRUE;
}

static gboolean
walk_list (Walk *self)
{
  for (guint64 node = self->links->first; node != self->links->end && !self->is_over;)
    if (!arrive (self, node) || (!self->is_over && !follow (self, &node, LW_LINK_NEXT)))
      return FALSE;
  return TRUE;
}

static gboolean
walk_tree (Walk *self)
{
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (guint64));
  guint64 node = self->links->first;

  while ((node != self->links->end || path->len > 0) && !self->is_over)
    if (node != self->links->end)
      {
        g_array_append_val (path, node);
        if (path->len > MAX_TREE_DEPTH || !follow (self, &node, LW_LINK_LEFT))
          return FALSE;
      }
    else
      {
        node = g_array_index (path, guint64, path->len - 1);
        g_array_set_size (path, path->len - 1);
        if (!arrive (self, node) || !follow (self, &node, LW_LINK_RIGHT))
          return FALSE;
      }
  return TRUE;
}

gboolean
lw_links_walk (
    const LwLinks *self, const LwScope *scope, LwNodeFunc visit, gpointer data, GError **error)
{
  Walk walk = { self, scope, visit, data, .mark = self->end };
  gboolean ok = self->offsets[LW_LINK_NEXT] != LW_NO_LINK ? walk_list (&walk) : walk_tree (&walk);

  return (ok && (walk.is_over || self->size == LW_UNKNOWN_SIZE || walk.count == self->size)) ||
         fail_for_links (error);
}

static gboolean
add_to_page (guint64 node, gpointer data)
{
  Page *page = data;

  if (page->skip > 0)
    page->skip--;
  else
    g_array_append_val (page->nodes, node);
  return page->nodes->len < page->count;
}

static gboolean
walk_to_page (const LwLinks *self, const LwScope *scope, Page page, GError **error)
{
  lw_pages_expect (scope->pages, page.skip + page.count);
  return lw_links_walk (self, scope, add_to_page, &page, error);
}

/* The same nodes in the opposite order, if the links allow that. */
static gboolean
mirror (const LwLinks *self, const LwScope *scope, LwLinks *mirrored)
{
  *mirrored = *self;
  mirrored->offsets[LW_LINK_LEFT] = self->offsets[LW_LINK_RIGHT];
  mirrored->offsets[LW_LINK_RIGHT] = self->offsets[LW_LINK_LEFT];
  mirrored->offsets[LW_LINK_NEXT] = self->offsets[LW_LINK_PREVIOUS];
  mirrored->offsets[LW_LINK_PREVIOUS] = self->offsets[LW_LINK_NEXT];
  return self->offsets[LW_LINK_NEXT] == LW_NO_LINK ||
         (self->offsets[LW_LINK_PREVIOUS] != LW_NO_LINK && self->end != 0 &&
          read_link (&(Walk){ self, scope }, self->end, LW_LINK_PREVIOUS, &mirrored->first));
}

static gboolean
list_backwards (const LwLinks *mirrored, const LwScope *scope, Page page, GError **error)
{
  guint64 *nodes;

  page.count = (guint) MIN (page.count, mirrored->size - page.skip);
  page.skip = mirrored->size - page.skip - page.count;
  if (!walk_to_page (mirrored, scope, page, error))
    return FALSE;

  nodes = (guint64 *) page.nodes->data;
  for (guint i = 0, last = page.count - 1; i < last; i++, last--)
    {
      guint64 node = nodes[i];

      nodes[i] = nodes[last];
      nodes[last] = node;
    }
  return TRUE;
}

GArray *
lw_links_list (
    const LwLinks *self, const LwScope *scope, guint64 first, guint count, GError **error)
{
  g_autoptr (GArray) nodes = g_array_new (FALSE, FALSE, sizeof (guint64));
  g_autoptr (GHashTable) seen = g_hash_table_new (g_int64_hash, g_int64_equal);
  LwLinks mirrored;

  if (self->size != LW_UNKNOWN_SIZE && first > self->size / 2 && first < self->size &&
              mirror (self, scope, &mirrored)
          ? !list_backwards (&mirrored, scope, (Page){ first, count, nodes }, error)
          : !walk_to_page (self, scope, (Page){ first, count, nodes }, error))
    return NULL;

  /* The walk notices a circle only after some rounds. */
  for (guint i = 0; i < nodes->len; i++)
    if (!g_hash_table_add (seen, &g_array_index (nodes, guint64, i)))
      {
        fail_for_links (error);
        return NULL;
      }
  return g_steal_pointer (&nodes);
}
