/* The part of CUDA's driver API that stand_in_driver.c has. */
#include <stddef.h>
#include <stdint.h>

typedef uint64_t Address;
typedef struct Function *Function;
typedef struct Graph *Graph;
typedef struct Node *Node;
typedef struct Stream *Stream;

typedef struct
{
  Function function;
  unsigned grid[3], block[3], shared_bytes;
  void **arguments, **extra;
  void *kernel, *context;
} KernelParameters;

/* A module is text: for each kernel its name, a colon, and a digit for each parameter's size. */
int cuModuleLoadData (const char **module, const char *text);
int cuModuleUnload (const char *module);
int cuModuleGetFunction (Function *function, const char *module, const char *name);

int cuMemAlloc_v2 (Address *address, size_t size);
int cuMemAllocManaged (Address *address, size_t size, unsigned flags);
int cuMemAllocAsync (Address *address, size_t size, Stream stream);
int cuMemAllocHost_v2 (void **address, size_t size);
int cuMemAllocLater (Address *address, size_t size); /* stands for a call of the future */
int cuMemFree_v2 (Address address);
int cuMemFreeAsync (Address address, Stream stream);
int cuMemFreeHost (void *address);
int cuMemMap (Address address, size_t size, size_t offset, uint64_t handle, uint64_t flags);
int cuMemUnmap (Address address, size_t size);

int cuStreamCreateWithPriority (Stream *stream, unsigned flags, int priority);
int cuStreamDestroy_v2 (Stream stream);
int cuCtxSynchronize (void);
int cuDevicePrimaryCtxRetain (void **context, int device);
int cuDevicePrimaryCtxReset_v2 (int device);

/* It refuses more than 1,024 threads. */
int cuLaunchKernel (Function function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                    unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                    Stream stream, void **arguments, void **extra);

int cuStreamBeginCapture_v2 (Stream stream, int mode);
int cuStreamEndCapture (Stream stream, Graph *graph);
int cuGraphGetNodes (Graph graph, Node *nodes, size_t *count);
int cuGraphInstantiateWithFlags (Graph *executable, Graph graph, uint64_t flags);
int cuGraphExecKernelNodeSetParams_v2 (Graph executable, Node node, const KernelParameters *);
int cuGraphLaunch (Graph executable, Stream stream);
int cuGraphExecDestroy (Graph executable);

int cuGetProcAddress_v2 (const char *name, void **function, int version, uint64_t flags, int *found);

/* The sum of the sizes and of the arguments' bytes of all the launches that it has been given. */
uint64_t stand_in_checksum (void);
