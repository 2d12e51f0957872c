#include "core/memory/lw-allocations.h"

#include <glib/gi18n.h>

#include "core/inferior/lw-inferior.h"
#include "core/recording/lw-recording.h"

gboolean
lw_allocation_find (const LwScope *scope, LwAddress address, LwAllocationPlace *place)
{
  g_autoptr (LwRecording) recording = NULL;
  g_autofree char *name = NULL;
  const LwMemoryBlock *block;

  if (address.offset == 0 || address.space == LW_SPACE_SHARED || address.space == LW_SPACE_LOCAL ||
      (recording = lw_inferior_read_recording (scope->inferior, NULL)) == NULL)
    return FALSE;

  block = lw_recording_find_nearest (recording, address.offset);
  if (block != NULL && lw_memory_block_get_distance (block, address.offset) != 0)
    block = lw_recording_find_live (recording, address.offset - 1);
  if (block == NULL)
    return FALSE;

  *place = (LwAllocationPlace){ .start = block->address,
                                .size = block->size,
                                .is_freed = block->life.end_time != 0,
                                .kind = lw_allocation_kind_get_name (block->kind) };
  name = lw_memory_block_dup_name (block);
  g_snprintf (place->name, sizeof place->name,
              block->kind == LW_ALLOCATION_TENSOR ? "%s" : _ ("allocation %s"), name);
  return TRUE;
}

guint64
lw_allocation_place_get_rest (const LwAllocationPlace *self, guint64 address)
{
  return self->is_freed ? 0 : self->start + self->size - address;
}

char *
lw_allocation_place_describe (const LwAllocationPlace *self, guint64 address)
{
  g_autofree char *size = lw_format_exact_size (self->size);
  g_autofree char *whole = g_strdup_printf ("%s (%s, %s)", self->name, _ (self->kind), size);
  gulong offset = address - self->start;

  if (offset == self->size)
    return g_strdup_printf (_ ("Just past the end of %s"), whole);
  /* Translators: %s is "allocation #3 (Device, 4 MiB)". */
  return g_strdup_printf (self->is_freed ? _ ("Byte %'lu of %s, which has been freed")
                                         : _ ("Byte %'lu of %s"),
                          offset, whole);
}
