#include "core/checker/lw-allocation-range.h"

#include <glib/gi18n.h>

#include "core/recording/lw-recording.h"
#include "core/values/lw-value.h"

/* Whether the patch's library counts it. */
static gboolean
is_counted (const LwMemoryBlock *block)
{
  return block->kind <= LW_ALLOCATION_HOST;
}

static gboolean
find_allocation (LwRecording *recording, guint64 address, LwAllocationRange *range, GError **error)
{
  const GPtrArray *blocks = lw_recording_get_list (recording, LW_RECORDED_ALLOCATIONS);
  const LwMemoryBlock *found = NULL;
  guint64 n_earlier = 0;

  for (guint i = 0; i < blocks->len && !lw_recording_is_cut_short (recording); i++)
    {
      const LwMemoryBlock *block = blocks->pdata[i];

      if (is_counted (block) && block->life.end_time == 0 && address - block->address < block->size)
        found = block;
    }
  if (found == NULL)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The address 0x%lx is in no allocation that the program is known to have "
                       "made with CUDA. Shared, local and host memory and __device__ variables "
                       "cannot be searched."),
                    (gulong) address);

  range->allocation_size = found->size;
  range->offset = address - found->address;
  for (guint i = 0; blocks->pdata[i] != found; i++)
    {
      const LwMemoryBlock *block = blocks->pdata[i];

      n_earlier += block->kind != LW_ALLOCATION_TENSOR;
      range->ordinal += is_counted (block) && block->size == found->size;
    }
  if (lw_recording_has_dropped (recording) && n_earlier + 1 != found->number)
    return lw_fail (error, LW_ERROR_FAILED,
                    _ ("The record no longer has all earlier allocations, so this one cannot be "
                       "found again. Search from an earlier stop."));
  return range->length <= found->size - range->offset ||
         lw_fail (error, LW_ERROR_FAILED, _ ("Only %lu bytes of its allocation are left there."),
                  (gulong) (found->size - range->offset));
}

static gboolean
find_length (const LwScope *scope,
             const char *expression,
             const LwPlace *place,
             guint64 *length,
             GError **error)
{
  g_auto (LwWatchSyntax) syntax = { 0 };
  g_autoptr (LwValue) whole = NULL;
  g_autoptr (LwValue) counted = NULL;
  guint64 size = MAX (place->size, 1);

  *length = size;
  if (!lw_watch_syntax_parse (&syntax, expression, error))
    return FALSE;
  if (syntax.count == NULL)
    return TRUE;

  /* An address without a type has no slice. */
  whole = lw_evaluate (scope, syntax.body);
  counted = lw_evaluate (scope, whole->has_children ? expression : syntax.count);
  if (counted->error != NULL)
    return lw_fail (error, LW_ERROR_FAILED, "%s", counted->error->message);
  if (whole->kind == LW_VALUE_ARRAY && whole->length > 0)
    size /= whole->length;
  return (g_uint64_checked_mul (length, size,
                                whole->has_children ? counted->length : counted->bits) &&
          *length > 0) ||
         lw_fail (error, LW_ERROR_FAILED, _ ("“%s” is not a number of elements."), syntax.count);
}

gboolean
lw_check_find_range (LwCheck *self, const LwScope *scope, const char *expression, GError **error)
{
  g_autoptr (LwRecording) recording = NULL;
  LwPlace place;

  *self = (LwCheck){ LW_CHECK_WRITERS };
  if (!lw_evaluate_place (scope, expression, &place, error) ||
      !find_length (scope, expression, &place, &self->range.length, error) ||
      (recording = lw_inferior_read_recording (scope->inferior, error)) == NULL)
    return FALSE;

  self->element = place.element;
  return find_allocation (recording, place.address.offset, &self->range, error);
}

gboolean
lw_allocation_range_locate (const LwAllocationRange *self, LwInferior *inferior, guint64 *start)
{
  g_autoptr (LwRecording) recording = lw_inferior_read_recording (inferior, NULL);
  const GPtrArray *blocks =
      recording != NULL ? lw_recording_get_list (recording, LW_RECORDED_ALLOCATIONS) : NULL;
  guint64 n_earlier = 0;
  guint64 ordinal = 0;

  for (guint i = 0; blocks != NULL && i < blocks->len; i++)
    {
      const LwMemoryBlock *block = blocks->pdata[i];

      if (is_counted (block) && block->size == self->allocation_size && ordinal++ == self->ordinal)
        {
          *start = block->address + self->offset;
          return !lw_recording_has_dropped (recording) || n_earlier + 1 == block->number;
        }
      n_earlier += block->kind != LW_ALLOCATION_TENSOR;
    }
  return FALSE;
}
