#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A hash table in pages of its own, so that the program's heap stays as it would be. A key is a
 * number in a space, which is not 0. Adding and removing move the items. */
typedef struct
{
  uint64_t key;
  uint32_t space;
  uint32_t flags;
  uint64_t id;
  uint64_t owner;
  uint64_t data;
} LwItem;

typedef struct
{
  LwItem *items; /* the space of an unused one is 0 */
  size_t capacity;
  size_t count;
} LwMap;

/* Zeroed pages, or NULL. */
void *lw_pages_new (size_t size);

static inline uint64_t
lw_hash_mix (uint64_t hash, uint64_t value)
{
  hash = (hash ^ value) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 29;
}

uint64_t lw_hash_bytes (uint64_t hash, const void *bytes, size_t size);

LwItem *lw_map_find (const LwMap *self, uint32_t space, uint64_t key);
/* The item that is there, or an empty one. NULL if memory has run out. */
LwItem *lw_map_add (LwMap *self, uint32_t space, uint64_t key);
/* A later item may take its place. */
void lw_map_remove (LwMap *self, LwItem *item);
void lw_map_clear (LwMap *self);
