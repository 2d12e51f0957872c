#include "core/memory/lw-pages.h"

#include <string.h>

#include "core/memory/lw-memory.h"

#define PAGE_SIZE 4096
#define MAX_CHUNK_SIZE (1 << 20)
/* Each so many fetches, the chunks double in size. */
#define FETCHES_PER_SIZE 4
#define MAX_KEPT (256 << 20)

struct _LwPages
{
  const LwScope *scope;
  GHashTable *pages; /* their bytes, by their number */
  GPtrArray *chunks; /* which own those */
  gsize kept;
  gsize chunk_size;
  guint n_fetches;
};

LwPages *
lw_pages_new (const LwScope *scope)
{
  LwPages *self = g_new0 (LwPages, 1);

  *self = (LwPages){ scope, g_hash_table_new (NULL, NULL), g_ptr_array_new_with_free_func (g_free),
                     .chunk_size = PAGE_SIZE };
  return self;
}

void
lw_pages_free (LwPages *self)
{
  g_hash_table_unref (self->pages);
  g_ptr_array_unref (self->chunks);
  g_free (self);
}

static const guint8 *
find_page (LwPages *self, guint64 pointer)
{
  return g_hash_table_lookup (self->pages, GSIZE_TO_POINTER (pointer / PAGE_SIZE));
}

/* Keeps the whole pages of a chunk that starts @lead bytes before @pointer, which is at @address.
 */
static void
fetch (LwPages *self, guint64 pointer, LwAddress address, gsize lead)
{
  guint8 *bytes = g_malloc (self->chunk_size);
  gsize got = lw_memory_read_bulk (self->scope, (LwAddress){ address.space, address.offset - lead },
                                   self->chunk_size, bytes);

  if (self->kept > MAX_KEPT)
    {
      g_hash_table_remove_all (self->pages);
      g_ptr_array_set_size (self->chunks, 0);
      self->kept = 0;
    }

  bytes = g_realloc (bytes, got);
  g_ptr_array_add (self->chunks, bytes);
  self->kept += got;
  for (gsize offset = 0; offset + PAGE_SIZE <= got; offset += PAGE_SIZE)
    g_hash_table_insert (self->pages, GSIZE_TO_POINTER ((pointer - lead + offset) / PAGE_SIZE),
                         bytes + offset);
}

static gboolean
read_in_page (LwPages *self, guint64 pointer, gsize length, guint8 *bytes)
{
  const guint8 *page = find_page (self, pointer);
  LwAddress address;

  if (page == NULL)
    {
      if (!lw_memory_locate (self->scope, pointer, &address))
        return FALSE;
      if (address.space == LW_SPACE_SHARED || address.space == LW_SPACE_LOCAL)
        return lw_memory_read_bulk (self->scope, address, length, bytes) == length;

      if (++self->n_fetches % FETCHES_PER_SIZE == 0)
        self->chunk_size = MIN (2 * self->chunk_size, MAX_CHUNK_SIZE);
      fetch (self, pointer, address, pointer % self->chunk_size);
      if (find_page (self, pointer) == NULL && pointer % self->chunk_size >= PAGE_SIZE)
        fetch (self, pointer, address, pointer % PAGE_SIZE);
      if ((page = find_page (self, pointer)) == NULL)
        return lw_memory_read_bulk (self->scope, address, length, bytes) == length;
    }

  memcpy (bytes, page + pointer % PAGE_SIZE, length);
  return TRUE;
}

gboolean
lw_pages_read (LwPages *self, guint64 pointer, gsize length, void *bytes)
{
  for (gsize done = 0, part; done < length; done += part)
    {
      part = MIN (length - done, PAGE_SIZE - (pointer + done) % PAGE_SIZE);
      if (!read_in_page (self, pointer + done, part, (guint8 *) bytes + done))
        return FALSE;
    }
  return TRUE;
}
