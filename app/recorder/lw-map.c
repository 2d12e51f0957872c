#include "recorder/lw-map.h"

#include <sys/mman.h>

#define FIRST_CAPACITY 1024

void *
lw_pages_new (size_t size)
{
  void *pages = mmap (NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

  return pages != MAP_FAILED ? pages : NULL;
}

uint64_t
lw_hash_bytes (uint64_t hash, const void *bytes, size_t size)
{
  for (size_t i = 0; i < size; i++)
    hash = lw_hash_mix (hash, ((const uint8_t *) bytes)[i]);
  return lw_hash_mix (hash, size);
}

static size_t
get_home (const LwMap *self, uint32_t space, uint64_t key)
{
  return lw_hash_mix (lw_hash_mix (0, key), space) & (self->capacity - 1);
}

/* The item, or the unused one where it would go. */
static LwItem *
probe (const LwMap *self, uint32_t space, uint64_t key)
{
  size_t i = get_home (self, space, key);

  while (self->items[i].space != 0 && (self->items[i].space != space || self->items[i].key != key))
    i = (i + 1) & (self->capacity - 1);
  return &self->items[i];
}

LwItem *
lw_map_find (const LwMap *self, uint32_t space, uint64_t key)
{
  LwItem *item = self->count > 0 ? probe (self, space, key) : NULL;

  return item != NULL && item->space != 0 ? item : NULL;
}

static bool
grow (LwMap *self)
{
  LwMap larger = { NULL, self->capacity > 0 ? 2 * self->capacity : FIRST_CAPACITY, self->count };

  larger.items = lw_pages_new (larger.capacity * sizeof (LwItem));
  if (larger.items == NULL)
    return false;
  for (size_t i = 0; i < self->capacity; i++)
    if (self->items[i].space != 0)
      *probe (&larger, self->items[i].space, self->items[i].key) = self->items[i];
  lw_map_clear (self);
  *self = larger;
  return true;
}

LwItem *
lw_map_add (LwMap *self, uint32_t space, uint64_t key)
{
  LwItem *item;

  if (2 * self->count >= self->capacity && !grow (self))
    return NULL;
  item = probe (self, space, key);
  if (item->space == 0)
    {
      *item = (LwItem){ key, space };
      self->count++;
    }
  return item;
}

void
lw_map_remove (LwMap *self, LwItem *item)
{
  size_t mask = self->capacity - 1;
  size_t gap = item - self->items;

  for (size_t i = (gap + 1) & mask; self->items[i].space != 0; i = (i + 1) & mask)
    if (((i - get_home (self, self->items[i].space, self->items[i].key)) & mask) >=
        ((i - gap) & mask))
      {
        self->items[gap] = self->items[i];
        gap = i;
      }
  self->items[gap].space = 0;
  self->count--;
}

void
lw_map_clear (LwMap *self)
{
  if (self->items != NULL)
    munmap (self->items, self->capacity * sizeof (LwItem));
  *self = (LwMap){ 0 };
}
