/* Stands in for libcuda.so.1 where there is no GPU. It runs no kernel. Link it with -Bsymbolic. */
#define _GNU_SOURCE
#include "stand_in_driver.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#define INVALID_VALUE 1
#define NOT_FOUND 500
#define PER_THREAD 2

struct Function
{
  char name[64];
  char sizes[16];
};

struct Node
{
  KernelParameters parameters;
  void *pointers[16];
  uint64_t values[16];
};

struct Graph
{
  struct Node nodes[8];
  size_t count;
};

struct Stream
{
  Graph capture;
  Node last;
};

static struct Function functions[64];
static struct Graph graphs[8];
static struct Stream streams[8];
static int n_functions, n_graphs, n_streams, context;
static _Atomic Address next_address = 0x7e0000000000;
static _Atomic uint64_t checksum;

uint64_t stand_in_checksum (void) { return checksum; }

int cuCtxGetCurrent (void **current) { *current = &context; return 0; }
int cuCtxGetDevice (int *device) { *device = 0; return 0; }
int cuCtxSynchronize (void) { return 0; }
int cuDevicePrimaryCtxRetain (void **primary, int device) { return cuCtxGetCurrent (primary); }
int cuDevicePrimaryCtxReset_v2 (int device) { return 0; }

int cuModuleLoadData (const char **module, const char *text) { *module = text; return 0; }
int cuModuleUnload (const char *module) { return 0; }

int
cuModuleGetFunction (Function *function, const char *module, const char *name)
{
  if (strstr (module, name) == NULL)
    return NOT_FOUND;
  *function = &functions[n_functions++];
  sscanf (strstr (module, name), "%63[^:]:%15[0-9]", (*function)->name, (*function)->sizes);
  return 0;
}

int
cuFuncGetParamInfo (Function function, size_t index, size_t *offset, size_t *size)
{
  if (index >= strlen (function->sizes))
    return INVALID_VALUE;
  *offset = *size = 0;
  for (size_t i = 0; i <= index; i++)
    {
      *offset += *size;
      *size = function->sizes[i] - '0';
      *offset = (*offset + *size - 1) / *size * *size;
    }
  return 0;
}

/* Allocations lie a gigabyte apart. */
int
cuMemAlloc_v2 (Address *address, size_t size)
{
  if (size == 0 || size > 1 << 30)
    return INVALID_VALUE;
  *address = next_address += 1 << 30;
  return 0;
}

int cuMemAllocManaged (Address *a, size_t size, unsigned flags) { return cuMemAlloc_v2 (a, size); }
int cuMemAllocAsync (Address *a, size_t size, Stream stream) { return cuMemAlloc_v2 (a, size); }
int cuMemAllocHost_v2 (void **a, size_t size) { return cuMemAlloc_v2 ((Address *) a, size); }
int cuMemAllocLater (Address *a, size_t size) { return cuMemAlloc_v2 (a, size); }
int cuMemFree_v2 (Address address) { return address % (1 << 30) == 0 ? 0 : INVALID_VALUE; }
int cuMemFreeAsync (Address address, Stream stream) { return cuMemFree_v2 (address); }
int cuMemFreeHost (void *address) { return 0; }
int cuMemMap (Address a, size_t size, size_t offset, uint64_t handle, uint64_t flags) { return 0; }
int cuMemUnmap (Address address, size_t size) { return 0; }

int
cuStreamCreateWithPriority (Stream *stream, unsigned flags, int priority)
{
  *stream = &streams[n_streams++];
  return 0;
}

int cuStreamDestroy_v2 (Stream stream) { return 0; }

int
cuLaunchKernel (Function function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                Stream stream, void **arguments, void **extra)
{
  uint64_t sum = grid_x + grid_y + grid_z + block_x + block_y + block_z + shared_bytes;
  Node node = NULL;

  if (block_x * block_y * block_z > 1024)
    return INVALID_VALUE;
  if (stream != NULL && stream->capture != NULL)
    {
      node = stream->last = &stream->capture->nodes[stream->capture->count++];
      node->parameters = (KernelParameters){
        function, { grid_x, grid_y, grid_z }, { block_x, block_y, block_z }, shared_bytes,
        node->pointers
      };
    }
  for (int i = 0; arguments != NULL && function->sizes[i] != '\0'; i++)
    {
      uint64_t value = 0;

      memcpy (&value, arguments[i], function->sizes[i] - '0');
      sum += value;
      if (node != NULL)
        node->pointers[i] = memcpy (&node->values[i], &value, sizeof value);
    }
  checksum += sum;
  return 0;
}

int
cuLaunchKernel_ptsz (Function f, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by,
                     unsigned bz, unsigned shared, Stream stream, void **arguments, void **extra)
{
  return cuLaunchKernel (f, gx, gy, gz, bx, by, bz, shared, stream, arguments, extra);
}

int
cuStreamBeginCapture_v2 (Stream stream, int mode)
{
  stream->capture = &graphs[n_graphs++];
  return 0;
}

int
cuStreamGetCaptureInfo_v2 (Stream stream, int *status, uint64_t *id, Graph *graph, Node **last,
                           size_t *n_last)
{
  *status = stream->capture != NULL;
  *last = &stream->last;
  *n_last = stream->last != NULL;
  return 0;
}

int
cuStreamEndCapture (Stream stream, Graph *graph)
{
  *graph = stream->capture;
  *stream = (struct Stream){ 0 };
  return 0;
}

int
cuGraphGetNodes (Graph graph, Node *nodes, size_t *count)
{
  *count = graph->count;
  for (size_t i = 0; nodes != NULL && i < graph->count; i++)
    nodes[i] = &graph->nodes[i];
  return 0;
}

int cuGraphNodeGetType (Node node, int *type) { return *type = 0; }
int cuGraphChildGraphNodeGetGraph (Node node, Graph *graph) { return INVALID_VALUE; }
int cuGraphKernelNodeGetParams_v2 (Node n, KernelParameters *p) { *p = n->parameters; return 0; }
int cuGraphInstantiateWithFlags (Graph *e, Graph graph, uint64_t flags) { *e = graph; return 0; }
int cuGraphExecKernelNodeSetParams_v2 (Graph e, Node node, const KernelParameters *p) { return 0; }
int cuGraphLaunch (Graph executable, Stream stream) { return 0; }
int cuGraphExecDestroy (Graph executable) { return 0; }

int
cuGetProcAddress_v2 (const char *name, void **function, int version, uint64_t flags, int *found)
{
  const char *suffixes[] = { flags & PER_THREAD ? "_ptsz" : "_v2", "_v2", "" };
  void *self = dlopen ("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
  char symbol[128];

  *function = NULL;
  for (int i = 0; i < 3 && *function == NULL; i++)
    {
      snprintf (symbol, sizeof symbol, "%s%s", name, suffixes[i]);
      *function = dlvsym (self, symbol, "libcuda.so.1");
    }
  return *function != NULL ? 0 : NOT_FOUND;
}

/* PyTorch's c10::reportMemoryUsageToProfiler(). */
void _ZN3c1027reportMemoryUsageToProfilerEPvlmmNS_6DeviceE (void) {}
