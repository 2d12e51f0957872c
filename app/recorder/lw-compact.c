/* No entry is ever changed. When the file is nearly full, what still matters is copied to a new
 * one, which takes its name in one step. */

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "recorder/lw-recorder.h"

/* A pointer may be used long after its free, so the latest frees outlast the launches. */
#define BYTES_FOR_EACH_KEPT_FREE 4096

enum
{
  DRIVER_ALLOCATION = 1,
  DROPPED,
  USED_STACK,
};

typedef struct
{
  const LwEntry *first;
  const LwEntry *recent; /* all from here on are kept */
  const LwEntry *end;
  LwMap marks; /* by id */
  bool has_failed;
} Compaction;

static const LwEntry *
get_next (const LwEntry *entry)
{
  return (const LwEntry *) ((const char *) entry + entry->size);
}

static void
mark (Compaction *self, uint32_t space, uint64_t id)
{
  self->has_failed |= lw_map_add (&self->marks, space, id) == NULL;
}

static bool
is_marked (const Compaction *self, uint32_t space, uint64_t id)
{
  return lw_map_find (&self->marks, space, id) != NULL;
}

static uint64_t
get_subject (const LwEntry *entry)
{
  return entry->kind == LW_ENTRY_END ? ((const LwEndEntry *) entry)->subject : 0;
}

static void
mark_dropped (Compaction *self, size_t n_kept_frees)
{
  size_t n_frees = 0;

  for (const LwEntry *entry = self->first; entry < self->end; entry = get_next (entry))
    if (entry->kind == LW_ENTRY_ALLOCATION &&
        ((const LwAllocationEntry *) entry)->kind != LW_ALLOCATION_TENSOR)
      mark (self, DRIVER_ALLOCATION, entry->id);
    else if (entry->kind == LW_ENTRY_END)
      n_frees += is_marked (self, DRIVER_ALLOCATION, get_subject (entry));

  for (const LwEntry *entry = self->first; entry < self->end; entry = get_next (entry))
    if (entry->kind == LW_ENTRY_END && entry < self->recent &&
        (!is_marked (self, DRIVER_ALLOCATION, get_subject (entry)) || n_frees-- > n_kept_frees))
      mark (self, DROPPED, get_subject (entry));
}

/* The oldest go first. */
static void
mark_dropped_sources (Compaction *self, LwMap *map, size_t kept_bytes)
{
  size_t bytes = 0;

  for (const LwEntry *entry = self->first; entry < self->end; entry = get_next (entry))
    bytes += entry->kind == LW_ENTRY_SOURCE ? entry->size : 0;
  for (const LwEntry *entry = self->first; entry < self->end; entry = get_next (entry))
    if (entry->kind == LW_ENTRY_SOURCE && bytes > kept_bytes)
      {
        mark (self, DROPPED, entry->id);
        bytes -= entry->size;
      }
  for (size_t i = 0; i < map->capacity; i++)
    while (map->items[i].space == LW_SPACE_SOURCE && is_marked (self, DROPPED, map->items[i].id))
      lw_map_remove (map, &map->items[i]);
}

static bool
is_kept (const Compaction *self, const LwEntry *entry)
{
  switch (entry->kind)
    {
    case LW_ENTRY_STACK:
      return is_marked (self, USED_STACK, entry->id);
    case LW_ENTRY_LAUNCH:
    case LW_ENTRY_WAIT:
      return entry >= self->recent;
    case LW_ENTRY_END:
      return !is_marked (self, DROPPED, get_subject (entry));
    case LW_ENTRY_PARAMETERS:
      return !is_marked (self, DROPPED, ((const LwParametersEntry *) entry)->function);
    case LW_ENTRY_NODE:
      return !is_marked (self, DROPPED, ((const LwNodeEntry *) entry)->graph) &&
             !is_marked (self, DROPPED, entry->id);
    default:
      return !is_marked (self, DROPPED, entry->id);
    }
}

static void
mark_stacks (Compaction *self, const LwMap *map)
{
  for (const LwEntry *entry = self->first; entry < self->end; entry = get_next (entry))
    if (entry->stack != 0 && is_kept (self, entry))
      mark (self, USED_STACK, entry->stack);
  for (size_t i = 0; i < map->capacity; i++)
    if (map->items[i].space == LW_SPACE_CAPTURE)
      mark (self, USED_STACK, map->items[i].data);
}

static int
copy_kept (const Compaction *self, LwRecorder *recorder, LwFile *file, const char *path)
{
  size_t length = sizeof (LwFileHeader);
  int number = 0;

  for (const LwEntry *entry = self->first; entry < self->end; entry = get_next (entry))
    if (is_kept (self, entry))
      {
        number = lw_file_reserve (file, path, length + entry->size, recorder->limit);
        if (number != 0)
          return number;
        memcpy ((char *) file->header + length, entry, entry->size);
        length += entry->size;
      }
    else if (entry->kind == LW_ENTRY_STACK)
      {
        LwItem *item = lw_recorder_find (LW_SPACE_STACK, ((const LwStackEntry *) entry)->hash);

        if (item != NULL)
          lw_map_remove (&recorder->map, item);
      }

  *file->header = *recorder->file.header;
  file->header->length = length;
  file->header->generation++;
  /* With more than this alive, it would be copied again and again. */
  return length > recorder->limit / 8 * 5 ? EFBIG : 0;
}

int
lw_recorder_compact (LwRecorder *self)
{
  const LwFileHeader *header = self->file.header;
  const char *end = (const char *) header + header->length;
  Compaction compaction = { (const LwEntry *) (header + 1),
                            (const LwEntry *) (end - self->limit / 8), (const LwEntry *) end };
  static char path[PATH_MAX + 1];
  LwFile file = { 0 };
  int number;

  mark_dropped (&compaction, self->limit / BYTES_FOR_EACH_KEPT_FREE);
  mark_dropped_sources (&compaction, &self->map, self->limit / 8);
  mark_stacks (&compaction, &self->map);
  (void) snprintf (path, sizeof path, "%s~", self->path);
  number = compaction.has_failed ? ENOMEM : lw_file_create (&file, path, self->limit);
  if (number == 0)
    number = copy_kept (&compaction, self, &file, path);
  if (number == 0 && rename (path, self->path) != 0)
    number = errno;
  lw_map_clear (&compaction.marks);
  self->last_stack = 0;

  lw_file_close (number == 0 ? &self->file : &file, self->limit);
  if (number == 0)
    self->file = file;
  else
    unlink (path);
  return number;
}
