/* What a Memory dock says above and below its rows. */

#include <glib/gi18n.h>

#include "core/memory-view/lw-memory-model-private.h"

/* Not the rows on screen, whose number depends on whether there is a hint. */
#define NEAR_ROWS 32

char *
lw_memory_model_dup_caption (LwMemoryModel *self)
{
  const LwMemoryAnchor *anchor = lw_memory_model_get_anchor (self);
  g_autofree char *owner = NULL;

  if (anchor == NULL)
    return NULL;

  if (anchor->is_other_lane && anchor->address.space != LW_SPACE_LOCAL)
    {
      g_autofree char *thread = lw_dim3_to_string (anchor->thread.thread);

      owner = g_strdup_printf (_ ("As evaluated in thread %s"), thread);
    }
  else
    owner = lw_memory_describe_owner (anchor->address.space, &anchor->thread);
  if (anchor->allocation.size > 0)
    {
      g_autofree char *place =
          lw_allocation_place_describe (&anchor->allocation, anchor->address.offset);
      g_autofree char *other = g_steal_pointer (&owner);

      owner = g_strjoin (" · ", place, other, NULL);
    }
  if (self->is_automatic)
    return g_steal_pointer (&owner);
  return g_strdup_printf (owner != NULL ? _ ("Pinned at 0x%llx · %s") : _ ("Pinned at 0x%llx%s"),
                          (unsigned long long) anchor->address.offset, owner != NULL ? owner : "");
}

char *
lw_memory_model_dup_hint (LwMemoryModel *self)
{
  const LwMemoryAnchor *anchor = lw_memory_model_get_anchor (self);

  if (anchor != NULL && lw_memory_model_is_beyond (self, self->rows.top + NEAR_ROWS, 0))
    return g_strdup_printf (_ ("The bytes from 0x%llx on are past the end of %s."),
                            (unsigned long long) anchor->allocation.start + anchor->allocation.size,
                            anchor->allocation.name);
  if (anchor == NULL || !anchor->has_data_start)
    return NULL;
  if (anchor->data_start == 0)
    return g_strdup_printf (_ ("There is no user data here, and none was found in %s memory."),
                            lw_space_get_name (anchor->address.space));
  if (lw_memory_model_get_top (self) < anchor->data_start)
    return g_strdup_printf (_ ("There is no user data here. In %s memory it starts at 0x%llx."),
                            lw_space_get_name (anchor->address.space),
                            (unsigned long long) anchor->data_start);
  return NULL;
}
