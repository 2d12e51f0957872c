#include "core/values/lw-links.h"

#include <glib/gi18n.h>

#include "core/base/lw-error.h"
#include "core/memory/lw-pages.h"

#define MAX_TREE_DEPTH 100000
#define NODES_PER_BOOKMARK 64

/* How far a walk has come. */
typedef struct
{
  guint64 node;
  GArray *path; /* the nodes above it that are yet to be visited */
  guint64 count;
  guint64 mark; /* a node that has been visited; to meet it again is to go round in a circle */
} Position;

typedef struct
{
  const LwLinks *links;
  const LwScope *scope;
  LwNodeFunc visit;
  gpointer data;
  GArray *bookmarks; /* NULL, or the Position after each NODES_PER_BOOKMARK nodes */
  Position at;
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
  if (node == self->at.mark || self->at.count++ == self->links->size)
    return FALSE;
  if ((self->at.count & (self->at.count - 1)) == 0)
    self->at.mark = node;
  self->is_over = !self->visit (node, self->data);
  return TRUE;
}

static Position
position_copy (const Position *self)
{
  return (Position){ self->node, g_array_copy (self->path), self->count, self->mark };
}

static void
position_clear (gpointer self)
{
  g_array_unref (((Position *) self)->path);
}

static gboolean
take_list_step (Walk *self)
{
  return arrive (self, self->at.node) &&
         (self->is_over || follow (self, &self->at.node, LW_LINK_NEXT));
}

static gboolean
take_tree_step (Walk *self)
{
  Position *at = &self->at;
  guint64 right;

  while (at->node != self->links->end)
    {
      g_array_append_val (at->path, at->node);
      if (at->path->len > MAX_TREE_DEPTH || !read_link (self, at->node, LW_LINK_RIGHT, &right))
        return FALSE;
      lw_pages_prefetch (self->scope->pages, right + (guint64) self->links->offsets[LW_LINK_LEFT]);
      if (!follow (self, &at->node, LW_LINK_LEFT))
        return FALSE;
    }

  at->node = g_array_index (at->path, guint64, at->path->len - 1);
  g_array_set_size (at->path, at->path->len - 1);
  return arrive (self, at->node) && follow (self, &at->node, LW_LINK_RIGHT);
}

/* Goes on from the walk's position, and clears that. */
static gboolean
finish_walk (Walk *self, GError **error)
{
  const LwLinks *links = self->links;
  gboolean ok = TRUE;

  while (ok && !self->is_over && (self->at.node != links->end || self->at.path->len > 0))
    {
      if (self->bookmarks != NULL &&
          self->at.count == (self->bookmarks->len + 1ULL) * NODES_PER_BOOKMARK)
        g_array_append_vals (self->bookmarks, (Position[]){ position_copy (&self->at) }, 1);
      ok = links->offsets[LW_LINK_NEXT] != LW_NO_LINK ? take_list_step (self)
                                                      : take_tree_step (self);
    }

  position_clear (&self->at);
  return (ok &&
          (self->is_over || links->size == LW_UNKNOWN_SIZE || self->at.count == links->size)) ||
         fail_for_links (error);
}

static Position
start_of (const LwLinks *links)
{
  return (Position){ links->first, g_array_new (FALSE, FALSE, sizeof (guint64)), 0, links->end };
}

gboolean
lw_links_walk (
    const LwLinks *self, const LwScope *scope, LwNodeFunc visit, gpointer data, GError **error)
{
  return finish_walk (&(Walk){ self, scope, visit, data, NULL, start_of (self) }, error);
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

/* They hold until the program moves or is written to. On the GPU an address may be a thread's own.
 */
static GArray *
get_bookmarks (const LwLinks *self, const LwScope *scope)
{
  g_autoptr (GString) key = g_string_new (NULL);
  GArray *bookmarks;

  if (scope->context.focus.on_device)
    return NULL;

  g_string_printf (key, "%u %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT,
                   lw_inferior_get_epoch (scope->inferior), self->first, self->end);
  for (guint i = 0; i < LW_N_LINKS; i++)
    g_string_append_printf (key, " %" G_GINT64_FORMAT, self->offsets[i]);

  if ((bookmarks = g_hash_table_lookup (scope->view->bookmarks, key->str)) == NULL)
    {
      bookmarks = g_array_new (FALSE, FALSE, sizeof (Position));
      g_array_set_clear_func (bookmarks, position_clear);
      g_hash_table_insert (scope->view->bookmarks, g_strdup (key->str), bookmarks);
    }
  return bookmarks;
}

static gboolean
walk_to_page (const LwLinks *self, const LwScope *scope, Page page, GError **error)
{
  GArray *bookmarks = page.skip >= NODES_PER_BOOKMARK ? get_bookmarks (self, scope) : NULL;
  guint64 n_passed = bookmarks != NULL ? MIN (bookmarks->len, page.skip / NODES_PER_BOOKMARK) : 0;
  Walk walk = { self,
                scope,
                add_to_page,
                &page,
                bookmarks,
                n_passed > 0 ? position_copy (&g_array_index (bookmarks, Position, n_passed - 1))
                             : start_of (self) };

  page.skip -= walk.at.count;
  lw_pages_expect (scope->pages, page.skip + page.count);
  return finish_walk (&walk, error);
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
