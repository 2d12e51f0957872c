#include "recorder/lw-calls.h"
#include "recorder/lw-stack.h"

#define TORCH_DEVICE_CUDA 1

/* CUDA_MEM_ALLOC_NODE_PARAMS */
typedef struct
{
  uint8_t pool[88];
  const void *access;
  size_t n_access;
  size_t size;
  uint64_t address;
} AllocationParameters;

/* The others outlive the context that they were made in. */
static bool
belongs_to_context (LwAllocationKind kind)
{
  return kind != LW_ALLOCATION_ASYNC && kind != LW_ALLOCATION_POOL &&
         kind != LW_ALLOCATION_MAPPED && kind != LW_ALLOCATION_GRAPH &&
         kind != LW_ALLOCATION_TENSOR;
}

static void
record_allocation (LwAllocationKind kind, uint64_t address, uint64_t size, LwContext context)
{
  bool is_tensor = kind == LW_ALLOCATION_TENSOR;
  LwAllocationEntry allocation = {
    { LW_ENTRY_ALLOCATION }, 0, address, size, kind, context.device
  };
  LwItem *item;

  if (address == 0 || !lw_recorder_lock ())
    return;
  allocation.entry.stack = is_tensor ? lw_stack_record_briefly () : lw_stack_record ();
  allocation.number = is_tensor ? ++lw_recorder.n_tensors : ++lw_recorder.n_allocations;
  item = lw_recorder_add (is_tensor ? LW_SPACE_TENSOR : LW_SPACE_ALLOCATION, address);
  /* Another thread may have yet to record its free. */
  lw_recorder_append_end (item->id, 0);
  item->id = lw_recorder_append (&allocation.entry, sizeof allocation, NULL, 0);
  item->owner = belongs_to_context (kind) ? context.handle : 0;
  item->data = size;
  item->flags = kind;
  lw_recorder_unlock ();
}

void
lw_hook_allocate (LwCall *call)
{
  LwAllocationKind kind = call->hook->detail;

  if ((kind == LW_ALLOCATION_ASYNC || kind == LW_ALLOCATION_POOL) &&
      lw_driver_is_capturing (
          lw_call_get_stream (call, call->arguments[kind == LW_ALLOCATION_POOL ? 3 : 2]), NULL))
    kind = LW_ALLOCATION_GRAPH;
  record_allocation (kind, LW_OUTPUT (call, 0), call->arguments[1], lw_driver_get_context ());
}

void
lw_hook_allocate_pitch (LwCall *call)
{
  record_allocation (call->hook->detail, LW_OUTPUT (call, 0),
                     LW_OUTPUT (call, 1) * call->arguments[3], lw_driver_get_context ());
}

void
lw_hook_allocate_node (LwCall *call)
{
  const AllocationParameters *parameters = LW_ARGUMENT (call, const AllocationParameters *, 4);

  record_allocation (LW_ALLOCATION_GRAPH, parameters->address, parameters->size,
                     lw_driver_get_context ());
}

void
lw_hook_register (LwCall *call)
{
  record_allocation (call->hook->detail, call->arguments[0], call->arguments[1],
                     lw_driver_get_context ());
}

void
lw_hook_import (LwCall *call)
{
  uint64_t address = LW_OUTPUT (call, 0);
  uint64_t start;
  size_t size;

  if (lw_driver.get_range != NULL && lw_driver.get_range (&start, &size, address) == 0)
    record_allocation (call->hook->detail, address, start + size - address,
                       lw_driver_get_context ());
  else
    lw_hook_unknown (call);
}

/* Once the driver has freed the address, another thread may be given it. The detail says that it is
 * of an allocation that was not seen. */
void
lw_hook_before_free (LwCall *call)
{
  LwItem item = lw_recorder_copy (LW_SPACE_ALLOCATION, call->arguments[0]);

  /* A graph's memory comes back each time that it is launched. */
  call->subject = item.flags != LW_ALLOCATION_GRAPH ? item.id : 0;
  call->detail = item.id == 0 && call->arguments[0] != 0;
  if (item.id != 0 && item.flags == LW_ALLOCATION_DEVICE)
    lw_hook_before_wait (call);
}

/* One that is being captured frees nothing yet. */
void
lw_hook_before_free_async (LwCall *call)
{
  if (!lw_driver_is_capturing (lw_call_get_stream (call, call->arguments[1]), NULL))
    lw_hook_before_free (call);
}

void
lw_hook_free (LwCall *call)
{
  LwItem *item;

  if (call->detail)
    lw_hook_unknown (call);
  if (call->last_launch != 0 && call->hook->detail == LW_WAITS_FOR_DEVICE)
    lw_hook_wait (call);
  if (call->subject == 0 || !lw_recorder_lock ())
    return;
  lw_recorder_append_end (call->subject, lw_stack_record ());
  item = lw_recorder_find (LW_SPACE_ALLOCATION, call->arguments[0]);
  if (item != NULL && item->id == call->subject)
    lw_map_remove (&lw_recorder.map, item);
  lw_recorder_unlock ();
}

/* One call may undo several adjacent mappings. */
void
lw_hook_unmap (LwCall *call)
{
  uint64_t address = call->arguments[0];
  uint64_t stack;
  LwItem *item;

  if (!lw_recorder_lock ())
    return;
  stack = lw_stack_record ();
  while (address - call->arguments[0] < call->arguments[1] &&
         (item = lw_recorder_find (LW_SPACE_ALLOCATION, address)) != NULL)
    {
      address += item->data;
      lw_recorder_append_end (item->id, stack);
      lw_map_remove (&lw_recorder.map, item);
    }
  lw_recorder_unlock ();
}

/* The size is negative for a free. The last argument is a type and an index, of a byte each. */
void
lw_hook_tensor (LwCall *call)
{
  int64_t size = (int64_t) call->arguments[1];
  LwItem *item;

  if ((uint8_t) call->arguments[4] != TORCH_DEVICE_CUDA)
    return;
  if (size > 0)
    record_allocation (LW_ALLOCATION_TENSOR, call->arguments[0], size,
                       (LwContext){ 0, (uint8_t) (call->arguments[4] >> 8) });
  if (size >= 0 || !lw_recorder_lock ())
    return;
  item = lw_recorder_find (LW_SPACE_TENSOR, call->arguments[0]);
  if (item != NULL)
    {
      uint64_t id = item->id;

      lw_map_remove (&lw_recorder.map, item);
      lw_recorder_append_end (id, lw_stack_record_briefly ());
    }
  lw_recorder_unlock ();
}
