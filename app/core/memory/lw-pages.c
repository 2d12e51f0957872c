#include "core/memory/lw-pages.h"

#include <string.h>

#include "core/memory/lw-memory.h"

#define PAGE_SIZE 4096
#define MAX_CHUNK_SIZE (4 << 20)
/* After so many fetches a walk is taken to be a long one, wherever it goes. */
#define MANY_FETCHES 128
#define MAX_KEPT (256 << 20)

struct _LwPages
{
  /* Their bytes, by their number. */
  GHashTable *host_pages;
  GHashTable *gpu_pages;
  GPtrArray *chunks;       /* which own those */
  const guint8 *last_page; /* of the host, with its number */
  gpointer last_number;
  LwFiberLock lock;
  gsize kept;
  gsize chunk_size;
  guint64 fetched; /* what the last fetch was for */
  guint n_fetches;
};

LwPages *
lw_pages_new (void)
{
  LwPages *self = g_rc_box_new0 (LwPages);

  self->host_pages = g_hash_table_new (NULL, NULL);
  self->gpu_pages = g_hash_table_new (NULL, NULL);
  self->chunks = g_ptr_array_new_with_free_func (g_free);
  self->chunk_size = PAGE_SIZE;
  return self;
}

LwPages *
lw_pages_ref (LwPages *self)
{
  return g_rc_box_acquire (self);
}

static void
pages_clear (gpointer data)
{
  LwPages *self = data;

  g_hash_table_unref (self->host_pages);
  g_hash_table_unref (self->gpu_pages);
  g_ptr_array_unref (self->chunks);
}

void
lw_pages_unref (LwPages *self)
{
  g_rc_box_release_full (self, pages_clear);
}

static const guint8 *
find_page (LwPages *self, guint64 pointer, gboolean is_host_only)
{
  gpointer number = GSIZE_TO_POINTER (pointer / PAGE_SIZE);

  if (self->last_page == NULL || self->last_number != number)
    self->last_page = g_hash_table_lookup (self->host_pages, self->last_number = number);
  return self->last_page != NULL || is_host_only ? self->last_page
                                                 : g_hash_table_lookup (self->gpu_pages, number);
}

/* Keeps the whole pages of a chunk that starts @lead bytes before @address. */
static void
fetch_chunk (LwPages *self, const LwScope *scope, LwAddress address, gsize lead, gsize size)
{
  guint64 start = address.offset - lead;
  guint8 *bytes = g_malloc (size);
  gsize got = lw_memory_read_bulk (scope, (LwAddress){ address.space, start }, size, bytes);

  if (self->kept > MAX_KEPT)
    {
      g_hash_table_remove_all (self->host_pages);
      g_hash_table_remove_all (self->gpu_pages);
      g_ptr_array_set_size (self->chunks, 0);
      self->last_page = NULL;
      self->kept = 0;
    }

  bytes = g_realloc (bytes, got);
  g_ptr_array_add (self->chunks, bytes);
  self->kept += got;
  for (gsize offset = 0; offset + PAGE_SIZE <= got; offset += PAGE_SIZE)
    g_hash_table_insert (address.space == LW_SPACE_HOST ? self->host_pages : self->gpu_pages,
                         GSIZE_TO_POINTER ((start + offset) / PAGE_SIZE), bytes + offset);
}

/* Shared and local memory are another's in each thread, and are not kept. */
static gboolean
fetch (
    LwPages *self, const LwScope *scope, guint64 pointer, gboolean is_host_only, LwAddress *address)
{
  gboolean is_near;

  if (!lw_memory_locate (scope, pointer, address) ||
      (is_host_only && address->space != LW_SPACE_HOST))
    return FALSE;
  if (address->space != LW_SPACE_HOST && address->space != LW_SPACE_GLOBAL)
    return TRUE;

  is_near = MAX (pointer, self->fetched) - MIN (pointer, self->fetched) <= 2 * self->chunk_size;
  self->chunk_size = ++self->n_fetches > MANY_FETCHES || is_near
                         ? MIN (2 * self->chunk_size, MAX_CHUNK_SIZE)
                         : PAGE_SIZE;
  self->fetched = pointer;

  /* Near the end of a mapping, a smaller one may fit. */
  for (gsize size = self->chunk_size; size >= PAGE_SIZE && find_page (self, pointer, FALSE) == NULL;
       size /= 2)
    if (size == PAGE_SIZE ||
        lw_memory_is_readable (scope, (LwAddress){ address->space, pointer - pointer % size },
                               size))
      fetch_chunk (self, scope, *address, pointer % size, size);
  return TRUE;
}

static gboolean
read_in_page (LwPages *self,
              const LwScope *scope,
              guint64 pointer,
              gsize length,
              guint8 *bytes,
              gboolean is_host_only)
{
  const guint8 *page = find_page (self, pointer, is_host_only);
  LwAddress address = { 0 };
  gboolean is_there;

  if (page == NULL)
    {
      lw_job_lock (scope->job, &self->lock);
      is_there = find_page (self, pointer, is_host_only) != NULL ||
                 (pointer >= PAGE_SIZE && fetch (self, scope, pointer, is_host_only, &address));
      lw_job_unlock (scope->job, &self->lock);
      if ((page = find_page (self, pointer, is_host_only)) == NULL)
        return is_there && lw_memory_read_bulk (scope, address, length, bytes) == length;
    }

  memcpy (bytes, page + pointer % PAGE_SIZE, length);
  return TRUE;
}

static gboolean
read_bytes (LwPages *self,
            const LwScope *scope,
            guint64 pointer,
            gsize length,
            guint8 *bytes,
            gboolean is_host_only)
{
  for (gsize done = 0, part; done < length; done += part)
    {
      part = MIN (length - done, PAGE_SIZE - (pointer + done) % PAGE_SIZE);
      if (!read_in_page (self, scope, pointer + done, part, bytes + done, is_host_only))
        return FALSE;
    }
  return TRUE;
}

gboolean
lw_pages_read (LwPages *self, const LwScope *scope, guint64 pointer, gsize length, void *bytes)
{
  return read_bytes (self, scope, pointer, length, bytes, FALSE);
}

gboolean
lw_pages_read_host (LwPages *self, const LwScope *scope, guint64 pointer, gsize length, void *bytes)
{
  return read_bytes (self, scope, pointer, length, bytes, TRUE);
}
