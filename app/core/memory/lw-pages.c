#include "core/memory/lw-pages.h"

#include <string.h>

#include "core/memory/lw-memory.h"

#define PAGE_SIZE 4096
#define MAX_CHUNK_SIZE (1 << 20)
#define GROWTH 4
/* After so many fetches a walk is taken to be a long one, wherever it
 * goes. */
#define MANY_FETCHES 384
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
  guint chunk_size;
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

void
lw_pages_expect (LwPages *self, guint64 n_places)
{
  if (n_places > MANY_FETCHES)
    self->n_fetches = MAX (self->n_fetches, MANY_FETCHES);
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

void
lw_pages_prefetch (LwPages *self, guint64 pointer)
{
  const guint8 *page =
      pointer >= PAGE_SIZE
          ? g_hash_table_lookup (self->host_pages, GSIZE_TO_POINTER (pointer / PAGE_SIZE))
          : NULL;

  if (page != NULL)
    __builtin_prefetch (page + pointer % PAGE_SIZE);
}

/* Takes the @bytes of whole pages. */
static void
keep (LwPages *self, LwAddress start, guint8 *bytes, gsize size)
{
  if (self->kept > MAX_KEPT)
    {
      g_hash_table_remove_all (self->host_pages);
      g_hash_table_remove_all (self->gpu_pages);
      g_ptr_array_set_size (self->chunks, 0);
      self->last_page = NULL;
      self->kept = 0;
    }

  g_ptr_array_add (self->chunks, bytes);
  self->kept += size;
  for (gsize offset = 0; offset < size; offset += PAGE_SIZE)
    g_hash_table_insert (start.space == LW_SPACE_HOST ? self->host_pages : self->gpu_pages,
                         GSIZE_TO_POINTER ((start.offset + offset) / PAGE_SIZE), bytes + offset);
}

/* The aligned @size bytes around @address, or none. */
static gboolean
fetch_chunk (LwPages *self, const LwScope *scope, LwAddress address, guint size)
{
  LwAddress start = { address.space, address.offset - address.offset % size };
  g_autofree guint8 *bytes = g_malloc (size);

  if (size > PAGE_SIZE ? !lw_memory_read_whole (scope, start, size, bytes)
                       : lw_memory_read_bulk (scope, start, size, bytes) < size)
    return FALSE;
  keep (self, start, g_steal_pointer (&bytes), size);
  return TRUE;
}

/* Chunks grow while a walk goes through neighbouring memory. */
static guint
choose_chunk_size (LwPages *self, guint64 pointer)
{
  gboolean is_near =
      MAX (pointer, self->fetched) - MIN (pointer, self->fetched) <= 2 * (guint64) self->chunk_size;
  gboolean is_long = ++self->n_fetches > MANY_FETCHES;

  self->fetched = pointer;
  self->chunk_size =
      is_long || is_near ? MIN (GROWTH * self->chunk_size, MAX_CHUNK_SIZE) : PAGE_SIZE;
  return self->chunk_size;
}

/* Shared and local memory are another's in each thread, and are not kept. */
static gboolean
fetch (
    LwPages *self, const LwScope *scope, guint64 pointer, gboolean is_host_only, LwAddress *address)
{
  gboolean has_gpu = scope->view->devices->len > 0 || scope->context.focus.on_device;
  guint size;

  *address = (LwAddress){ LW_SPACE_HOST, pointer };
  if (has_gpu && (!lw_memory_locate (scope, pointer, address) ||
                  (is_host_only && address->space != LW_SPACE_HOST)))
    return FALSE;
  if (address->space != LW_SPACE_HOST && address->space != LW_SPACE_GLOBAL)
    return TRUE;

  size = choose_chunk_size (self, pointer);
  if (fetch_chunk (self, scope, *address, size))
    return TRUE;
  if (!has_gpu && !lw_memory_is_readable (scope, *address, 1))
    return FALSE;

  /* Near the end of a mapping, a smaller one may fit. */
  do
    size /= 2;
  while (size >= PAGE_SIZE && !fetch_chunk (self, scope, *address, size));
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
