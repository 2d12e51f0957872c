/* A launch is recorded before the driver gets it, since the kernel may stop the program before the
 * call returns. */

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>

#include "recorder/lw-calls.h"
#include "recorder/lw-stack.h"

/* Optimisers pass tables of 4 KiB, and writing those would take longer than all the rest. */
#define MAX_LAUNCH_BYTES 512
#define MAX_HOLD_MSEC 10000
#define EXTRA_BUFFER 1
#define EXTRA_SIZE 2
#define CUDA_ERROR_ILLEGAL_ADDRESS 700
#define CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES 701
#define CUDA_ERROR_LAUNCH_FAILED 719

/* CUlaunchConfig */
typedef struct
{
  uint32_t grid[3];
  uint32_t block[3];
  uint32_t shared_bytes;
  uint64_t stream;
} LaunchConfiguration;

/* The arguments, where the caller has laid them out itself. */
static const void *
find_buffer (void *const *extra, size_t *size)
{
  const void *buffer = NULL;

  *size = 0;
  for (; extra != NULL && extra[0] != NULL; extra += 2)
    if (extra[0] == LW_POINTER (EXTRA_BUFFER))
      buffer = extra[1];
    else if (extra[0] == LW_POINTER (EXTRA_SIZE) && extra[1] != NULL)
      *size = *(const size_t *) extra[1];
    else
      return NULL;
  return buffer;
}

static bool
has_arguments (const LwSignature *signature, void *const *arguments)
{
  if (signature == NULL || arguments == NULL)
    return false;
  for (size_t i = 0; i < signature->count; i++)
    if (arguments[i] == NULL)
      return false;
  return true;
}

uint64_t
lw_append_kernel_call (LwEntry *entry,
                       LwKernelCall *call,
                       const LwFunction *function,
                       const LwKernelParameters *parameters)
{
  const LwSignature *signature = function->signature;
  size_t size = (char *) (call + 1) - (char *) entry;
  size_t buffer_size;
  const void *buffer = find_buffer (parameters->extra, &buffer_size);
  size_t limit = entry->kind == LW_ENTRY_LAUNCH ? MAX_LAUNCH_BYTES : LW_RECORDER_MAX_ARGUMENT_BYTES;
  char *room;

  call->function = function->id;
  memcpy (call->grid, parameters->grid, sizeof call->grid);
  memcpy (call->block, parameters->block, sizeof call->block);
  call->shared_bytes = parameters->shared_bytes;
  if (!has_arguments (signature, parameters->arguments))
    {
      call->argument_bytes = buffer != NULL ? MIN (buffer_size, limit) : 0;
      return lw_recorder_append (entry, size, buffer, call->argument_bytes);
    }

  call->argument_bytes = MIN (signature->bytes, limit);
  room = lw_recorder_begin (entry, size, call->argument_bytes);
  if (room == NULL)
    return 0;
  for (size_t i = 0; i < signature->count; i++)
    {
      LwParameterSlot slot = signature->parameters[i];

      if (slot.offset < limit)
        memcpy (room + slot.offset, parameters->arguments[i], MIN (slot.size, limit - slot.offset));
    }
  return lw_recorder_commit ();
}

void
lw_begin_launch (LwCall *call, LwLaunchEntry *launch, uint64_t n_kernels)
{
  launch->entry.stack = lw_stack_record ();
  launch->number = lw_recorder.n_launches + 1;
  launch->n_kernels = n_kernels;
  launch->thread = lw_recorder_get_thread ();
  lw_recorder.n_launches += n_kernels;
  call->subject = lw_recorder.last_id + 1;
  call->number = launch->number;
  call->detail = n_kernels;
  __atomic_store_n (&lw_recorder.last_launch, call->subject, __ATOMIC_RELAXED);
}

__attribute__ ((noinline)) void
lanewise_before_launch (uint64_t number)
{
  __asm__ volatile("" : : "r"(number) : "memory");
}

static bool
is_awaited (const LwCall *call)
{
  return call->number != 0 && lanewise_stop_launch - call->number < call->detail;
}

void
lw_announce_launch (const LwCall *call, uint64_t stream)
{
  if (!is_awaited (call))
    return;
  /* Earlier launches of the same kernel would all stop at the debugger's breakpoint. */
  if (lw_driver.wait_for_stream != NULL)
    lw_driver.wait_for_stream (stream);
  lanewise_before_launch (lanewise_stop_launch);
}

/* A launch that is being captured has no subject, and its stream as the detail. */
static void
record_launch (LwCall *call, const LwKernelParameters *parameters, uint64_t stream)
{
  LwLaunchEntry launch = { { LW_ENTRY_LAUNCH }, .stream = lw_call_get_stream (call, stream) };
  LwFunction function;

  if (lw_driver_is_capturing (launch.stream, NULL))
    {
      call->detail = launch.stream;
      call->function = parameters->function;
      return;
    }
  function = lw_describe_function (parameters->function);
  launch.device = lw_driver_get_context ().device;
  if (!lw_recorder_lock ())
    return;
  lw_begin_launch (call, &launch, 1);
  lw_append_kernel_call (&launch.entry, &launch.call, &function, parameters);
  lw_recorder_unlock ();
  lw_announce_launch (call, launch.stream);
}

void
lw_hook_before_launch (LwCall *call)
{
  const uintptr_t *w = call->arguments;
  LwKernelParameters parameters = {
    w[0], { w[1], w[2], w[3] }, { w[4], w[5], w[6] },
    w[7], LW_POINTER (w[9]),    call->hook->detail ? LW_POINTER (w[10]) : NULL,
  };

  record_launch (call, &parameters, w[8]);
}

void
lw_hook_before_launch_ex (LwCall *call)
{
  const LaunchConfiguration *configuration = LW_ARGUMENT (call, const LaunchConfiguration *, 0);
  LwKernelParameters parameters = { call->arguments[1], .arguments = LW_ARGUMENT (call, void **, 2),
                                    .extra = LW_ARGUMENT (call, void **, 3) };

  if (configuration == NULL)
    return;
  memcpy (parameters.grid, configuration->grid, sizeof parameters.grid);
  memcpy (parameters.block, configuration->block, sizeof parameters.block);
  parameters.shared_bytes = configuration->shared_bytes;
  record_launch (call, &parameters, configuration->stream);
}

void
lw_hook_launch (LwCall *call)
{
  uint64_t node = 0;

  if (call->subject == 0 && call->detail != 0 && lw_driver_is_capturing (call->detail, &node))
    lw_note_capture (node, call->function);
  /* The debugger is slow, or hangs, if it hears of more launches before the one that it awaits has
   * stopped. It clears the variable then. */
  for (int i = 0; i < MAX_HOLD_MSEC && is_awaited (call); i++)
    nanosleep (&(struct timespec){ 0, 1000000 }, NULL);
}

/* A launch that waits for its kernel returns that kernel's fault, and so do all later ones. */
static bool
has_faulted (int result)
{
  static bool has_had_fault;
  const char *blocking = getenv ("CUDA_LAUNCH_BLOCKING");

  return result >= CUDA_ERROR_ILLEGAL_ADDRESS && result <= CUDA_ERROR_LAUNCH_FAILED &&
         result != CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES && blocking != NULL && *blocking == '1' &&
         !__atomic_exchange_n (&has_had_fault, true, __ATOMIC_RELAXED);
}

void
lw_hook_refuse_launch (LwCall *call)
{
  if (call->subject == 0 || has_faulted (call->result) || !lw_recorder_lock ())
    return;
  lw_recorder.n_launches -= call->detail;
  lw_recorder_append_end (call->subject, 0);
  lw_recorder_unlock ();
}
