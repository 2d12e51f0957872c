#include <dlfcn.h>
#include <string.h>

#include "recorder/lw-calls.h"

#define CAPTURE_IS_ACTIVE 1

LwDriver lw_driver;

void
lw_driver_prepare (void)
{
  static bool is_prepared;
  void *driver;

  if (__atomic_load_n (&is_prepared, __ATOMIC_ACQUIRE))
    return;
  driver = dlopen ("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  if (driver == NULL)
    {
      dlerror ();
      return;
    }
  /* Threads that come here together store the same. */
  lw_driver = (LwDriver){
    lw_find_symbol (driver, "cuCtxGetCurrent"),
    lw_find_symbol (driver, "cuCtxGetDevice"),
    lw_find_symbol (driver, "cuDevicePrimaryCtxGetState"),
    lw_find_symbol (driver, "cuMemGetAddressRange_v2"),
    lw_find_symbol (driver, "cuStreamGetCaptureInfo_v2"),
    lw_find_symbol (driver, "cuStreamSynchronize"),
    { lw_find_symbol (driver, "cuFuncGetName"), lw_find_symbol (driver, "cuKernelGetName") },
    { lw_find_symbol (driver, "cuFuncGetParamInfo"),
      lw_find_symbol (driver, "cuKernelGetParamInfo") },
    lw_find_symbol (driver, "cuGraphGetNodes"),
    lw_find_symbol (driver, "cuGraphNodeGetType"),
    lw_find_symbol (driver, "cuGraphKernelNodeGetParams_v2"),
    lw_find_symbol (driver, "cuGraphChildGraphNodeGetGraph"),
  };
  __atomic_store_n (&is_prepared, true, __ATOMIC_RELEASE);
}

/* The debugger reports each call that fails, so none is made that could be expected to. */
LwContext
lw_driver_get_context (void)
{
  static LW_THREAD_LOCAL LwContext last;
  static LW_THREAD_LOCAL unsigned n_ended_by_last;
  unsigned n_ended = __atomic_load_n (&lw_recorder.n_ended_contexts, __ATOMIC_RELAXED);
  LwContext context = { 0, -1 };

  if (lw_driver.get_context == NULL || lw_driver.get_context (&context.handle) != 0 ||
      context.handle == 0)
    return context;
  if ((context.handle != last.handle || n_ended != n_ended_by_last) &&
      lw_driver.get_device != NULL && lw_driver.get_device (&context.device) == 0)
    {
      last = context;
      n_ended_by_last = n_ended;
    }
  return context.handle == last.handle ? last : context;
}

bool
lw_driver_is_capturing (uint64_t stream, uint64_t *node)
{
  const uint64_t *last_nodes = NULL;
  size_t n_last_nodes = 0;
  int status = 0;

  if (__atomic_load_n (&lw_recorder.n_captures, __ATOMIC_RELAXED) <= 0 ||
      stream == LW_STREAM_LEGACY || lw_driver.get_capture == NULL ||
      lw_driver.get_capture (stream, &status, NULL, NULL, &last_nodes, &n_last_nodes) != 0)
    return false;
  if (node != NULL)
    *node = status == CAPTURE_IS_ACTIVE && n_last_nodes == 1 ? last_nodes[0] : 0;
  return status != 0;
}

uint64_t
lw_call_get_stream (const LwCall *call, uint64_t stream)
{
  return stream != 0 ? stream : call->is_per_thread ? LW_STREAM_PER_THREAD : LW_STREAM_LEGACY;
}

void
lw_hook_unknown (LwCall *call)
{
  LwEntry entry = { LW_ENTRY_UNKNOWN_CALL };

  if (!lw_recorder_lock ())
    return;
  lw_recorder_define (&entry, sizeof entry, call->hook->name, strlen (call->hook->name) + 1);
  lw_recorder_unlock ();
}
