/* Finds the range among the allocations, and the host's writes to it. */

#include "lw-patch-host.h"

#include <generated_cuda_meta.h>

static void
note_allocation (uint64_t address, uint64_t size)
{
  if (size != lw_host.range.size || lw_host.range.n_seen++ != lw_host.range.ordinal)
    return;

  lw_host.range.allocation = address;
  lw_host.request.start = address + lw_host.range.offset;
  lw_host.request.end = lw_host.request.start + lw_host.range.length;
  fprintf (lw_host.out, "range %" PRIx64 "\n", lw_host.request.start);
}

static void
note_free (uint64_t address)
{
  if (address == lw_host.range.allocation)
    lw_host.request.start = lw_host.request.end = 0;
}

/* The calls are those that the recorder lists. */
void
lw_range_note_call (Sanitizer_CallbackId id, const void *parameters)
{
#define CALL(name, statement)                                                                      \
  case SANITIZER_CBID_DRIVER_API_##name:                                                           \
    {                                                                                              \
      const name##_params *p = parameters;                                                         \
      statement;                                                                                   \
      break;                                                                                       \
    }

  switch (id)
    {
      CALL (cuMemAlloc_v2, note_allocation (*p->dptr, p->bytesize))
      CALL (cuMemAllocPitch_v2, note_allocation (*p->dptr, *p->pPitch * p->Height))
      CALL (cuMemAllocManaged, note_allocation (*p->dptr, p->bytesize))
      CALL (cuMemAllocAsync, note_allocation (*p->dptr, p->bytesize))
      CALL (cuMemAllocAsync_ptsz, note_allocation (*p->dptr, p->bytesize))
      CALL (cuMemAllocFromPoolAsync, note_allocation (*p->dptr, p->bytesize))
      CALL (cuMemAllocFromPoolAsync_ptsz, note_allocation (*p->dptr, p->bytesize))
      CALL (cuMemAllocHost_v2, note_allocation ((uintptr_t) *p->pp, p->bytesize))
      CALL (cuMemHostAlloc, note_allocation ((uintptr_t) *p->pp, p->bytesize))
      CALL (cuMemMap, note_allocation (p->ptr, p->size))
      CALL (cuMemFree_v2, note_free (p->dptr))
      CALL (cuMemFreeAsync, note_free (p->dptr))
      CALL (cuMemFreeAsync_ptsz, note_free (p->dptr))
      CALL (cuMemFreeHost, note_free ((uintptr_t) p->p))
      CALL (cuMemUnmap, note_free (p->ptr))
    default:
      break;
    }
}

/* Of @n_rows rows of @width bytes, which are @pitch apart. */
static void
note_transfer (const char *verb, uint64_t address, uint64_t width, uint64_t n_rows, uint64_t pitch)
{
  uint64_t start = lw_host.request.start;
  uint64_t row = n_rows > 1 && pitch > 0 && start >= address + width
                     ? (start - address - width) / pitch + 1
                     : 0;

  address += row * pitch;
  if ((row == 0 || row < n_rows) && address < lw_host.request.end && address + width > start &&
      lw_host.n_transfers++ < LW_PATCH_MAX_WRITES)
    fprintf (lw_host.out, "%s %u\n", verb, lw_host.n_launches);
}

void
lw_range_note_copy (const Sanitizer_MemcpyData *data)
{
  note_transfer ("copy", data->dstAddress, data->height > 1 ? data->width : data->size,
                 data->height * (data->depth > 0 ? data->depth : 1), data->dstPitch);
}

void
lw_range_note_fill (const Sanitizer_MemsetData *data)
{
  note_transfer ("fill", data->address, data->width * data->elementSize, data->height, data->pitch);
}
