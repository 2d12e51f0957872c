/* Finds the entry of a map that has a key. Its order and its hash may be the program's own, so the
 * keys are compared one by one, as they lie in memory. */

#include <glib/gi18n.h>
#include <string.h>

#include "core/memory/lw-pages.h"
#include "core/values/lw-viewed.h"

typedef struct
{
  const LwScope *scope;
  GBytes *wanted;
  guint8 *bytes;         /* room for as many */
  guint64 offset;        /* in a node: of the key, or of the pointer to its characters */
  guint64 length_offset; /* of a string's length */
  guint unit_size;       /* 0 unless it is a string */
  gboolean is_zero;      /* the key is the float 0, which equals -0 */
  gboolean has_failed;
  guint64 found;
} Search;

static gboolean
has_key (Search *self, guint64 node)
{
  gsize size = g_bytes_get_size (self->wanted);
  guint64 address = node + self->offset;
  guint64 length = 0;

  if (self->unit_size > 0)
    {
      self->has_failed =
          !lw_pages_read (self->scope->pages, self->scope, node + self->length_offset,
                          sizeof length, &length) ||
          !lw_pages_read (self->scope->pages, self->scope, address, sizeof address, &address);
      if (self->has_failed || length != size / self->unit_size || size == 0)
        return !self->has_failed && length == 0 && size == 0;
    }

  self->has_failed = !lw_pages_read (self->scope->pages, self->scope, address, size, self->bytes);
  if (self->is_zero)
    self->bytes[size - 1] &= 0x7f;
  return !self->has_failed &&
         memcmp (self->bytes, g_bytes_get_data (self->wanted, NULL), size) == 0;
}

static gboolean
visit (guint64 node, gpointer data)
{
  Search *self = data;

  if (has_key (self, node))
    self->found = node;
  return self->found == 0 && !self->has_failed;
}

static gboolean
fail_for_key (GError **error)
{
  return lw_fail (error, LW_ERROR_FAILED,
                  _ ("Only numbers, pointers and strings can be looked up as keys."));
}

/* Where @place, which it takes, lies in the @node, and how large it is. */
static gboolean
locate (LwViewed *self, LwNode *place, guint64 node, guint64 *offset, guint64 *size, GError **error)
{
  g_autoptr (LwNode) address = lw_node_new_operation (LW_NODE_ADDRESS, NULL, place, NULL);
  g_auto (LwTerm) term = { 0 };
  LwScalar number;

  if (address == NULL || !lw_evaluator_read (&self->evaluator, address, &term, error) ||
      !lw_pointer_to_number (&term, &self->evaluator, &number, error))
    return FALSE;
  *offset = (guint64) number.integer - node;
  *size = term.target_size;
  return TRUE;
}

/* Only what lies in the key itself lies alike in every node. */
static gboolean
locate_word (LwViewed *string, LwViewPart part, guint64 node, guint64 *offset, GError **error)
{
  guint64 key_offset;
  guint64 key_size;
  guint64 size;

  return locate (string, lw_node_copy (string->object, TRUE), node, &key_offset, &key_size,
                 error) &&
         locate (string, lw_viewed_expand (string, string->view->parts[part], NULL, error), node,
                 offset, &size, error) &&
         ((size == sizeof (guint64) && *offset - key_offset < key_size) ||
          lw_fail (error, LW_ERROR_FAILED,
                   _ ("Strings of this kind cannot be looked up as keys.")));
}

static gboolean
prepare_string (Search *self, LwViewed *string, guint64 node, const LwTerm *wanted, GError **error)
{
  g_auto (LwTerm) data = { 0 };

  if (!lw_viewed_read (string, LW_VIEW_DATA, NULL, &data, error))
    return FALSE;
  if (data.type.kind != LW_TYPE_KIND_POINTER || data.target_size == 0 ||
      data.target_size > sizeof (guint32))
    return fail_for_key (error);

  self->unit_size = (guint) data.target_size;
  return locate_word (string, LW_VIEW_DATA, node, &self->offset, error) &&
         locate_word (string, LW_VIEW_SIZE, node, &self->length_offset, error) &&
         (self->wanted = lw_term_dup_string (wanted, &string->evaluator, self->unit_size, error)) !=
             NULL;
}

/* The @wanted key is converted to the type of the first @key, as for a call. */
static gboolean
prepare_number (
    Search *self, LwViewed *map, const LwTerm *key, guint64 node, LwTerm *wanted, GError **error)
{
  gboolean is_pointer = key->type.kind == LW_TYPE_KIND_POINTER;
  guint64 size;
  guint64 bits;

  if (is_pointer && lw_type_info_is_address (&wanted->type))
    {
      if (!lw_cast_to_class_of (&map->evaluator, key, wanted, error) ||
          !lw_pointer_to_number (wanted, &map->evaluator, &wanted->number, error))
        return FALSE;
    }
  else if (!lw_type_info_is_number (&wanted->type) ||
           !(is_pointer || lw_type_info_is_number (&key->type)))
    return fail_for_key (error);

  if (!lw_scalar_convert (&wanted->number, is_pointer ? LW_SCALAR_UNSIGNED_LONG : key->type.scalar,
                          error) ||
      !locate (map, lw_viewed_get_item (map, LW_VIEW_KEY, node, error), node, &self->offset, &size,
               error))
    return FALSE;
  if (size == 0 || size > sizeof bits)
    return fail_for_key (error);

  self->is_zero = lw_scalar_type_is_float (wanted->number.type) && wanted->number.real == 0;
  bits = self->is_zero ? 0 : lw_scalar_get_bits (wanted->number);
  self->wanted = g_bytes_new (&bits, size);
  return TRUE;
}

static gboolean
prepare (Search *self, LwViewed *map, guint64 node, const LwNode *wanted, GError **error)
{
  g_autoptr (LwNode) place = lw_viewed_get_item (map, LW_VIEW_KEY, node, error);
  g_auto (LwTerm) key = { 0 };
  g_auto (LwTerm) term = { 0 };
  g_autoptr (LwViewed) string = NULL;

  if (place == NULL || !lw_evaluator_run (&map->evaluator, place, &key.operand, error) ||
      !lw_term_load (&key, &map->evaluator, error) ||
      !lw_evaluator_read (&map->evaluator, wanted, &term, error))
    return FALSE;

  string = lw_viewed_new_for_term (&map->evaluator, &key);
  return string != NULL && string->view->is_string
             ? prepare_string (self, string, node, &term, error)
             : prepare_number (self, map, &key, node, &term, error);
}

gboolean
lw_viewed_find_node (LwViewed *self, const LwNode *key, guint64 *node, GError **error)
{
  Search search = { 0 };
  LwLinks links;
  gboolean ok;

  *node = 0;
  if (!lw_viewed_read_links (self, &links, error))
    return FALSE;
  if (links.first == links.end)
    return TRUE;
  if (!prepare (&search, self, links.first, key, error))
    return FALSE;

  search.scope = &self->scope;
  search.bytes = g_malloc0 (g_bytes_get_size (search.wanted));
  lw_pages_expect (self->scope.pages, links.size);
  ok = lw_links_walk (&links, &self->scope, visit, &search, error) &&
       (!search.has_failed || lw_fail (error, LW_ERROR_MEMORY, _ ("Cannot read this value.")));
  *node = search.found;
  g_free (search.bytes);
  g_bytes_unref (search.wanted);
  return ok;
}
