/* The driver loads this through CUDA_INJECTION64_PATH. It patches each module, numbers the
 * launches, and writes down what the patch reports. It waits for the GPU only when the request
 * changes, so streams and graphs run as they would. */

#define _GNU_SOURCE

#include <dlfcn.h>
#include <elf.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <sanitizer.h>

/* It needs the types of the former. */
#include <generated_cuda_meta.h>

#include "lw-patch.h"

#define PATCH_FUNCTION "lanewise_on_access"
/* The host cannot be further ahead of the GPU than this many launches. */
#define N_LAUNCHES (1 << 16)
#define POLL_MICROSECONDS 10000
#define POLLS_FOR_A_COUNT 50
#define MAX_PROMPT_COUNTS 4096
#define MAX_ERRORS 8
#define STO_CUDA_ENTRY 0x10

#define CHECK(call) check (call, #call)

typedef struct Module Module;
typedef struct Function Function;
typedef struct Context Context;

struct Function
{
  Function *next;
  Module *module;
  char *name;
  CUfunction handle; /* of a kernel */
  uint64_t start;
  uint64_t size;
  unsigned id; /* 0 until it has been written down */
};

struct Module
{
  Module *next;
  CUmodule handle; /* NULL once it is unloaded */
  char *image;     /* NULL once it has been written down */
  size_t size;
  unsigned id;
  Function *functions;
  Function *callees; /* those that are not kernels, and have not been loaded yet */
};

struct Context
{
  Context *next;
  CUcontext handle;
  bool has_patch;
  LwPatchState *state;
  LwPatchRequest request; /* as the GPU has it */
  bool has_stale_sites;
};

typedef struct
{
  uint32_t number;
  Function *kernel;
  uint32_t grid[3];
  uint32_t block[3];
  uint32_t graph; /* the number of the first launch of its graph, or 0 */
  uint64_t grid_id;
  bool is_written;
} Launch;

typedef struct
{
  uint64_t size;
  uint64_t ordinal;
  uint64_t offset;
  uint64_t length;
  uint64_t n_seen;
  uint64_t allocation;
} Range;

static struct
{
  pthread_mutex_t lock;
  pid_t pid;
  char *folder;
  char *patch;
  FILE *out;
  LwPatchRequest request;
  Range range;
  Context *contexts;
  Module *modules;
  Launch launches[N_LAUNCHES];
  uint32_t n_launches;
  uint32_t graph; /* as in a launch, for the graph that is being launched */
  uint32_t n_counted;
  unsigned n_modules;
  unsigned n_functions;
  unsigned n_errors;
  unsigned n_transfers;
  unsigned n_counts;
  bool has_lost;
  bool is_exiting;
} self = { .lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP };

static bool
check (SanitizerResult result, const char *call)
{
  const char *text = "an error";

  if (result != SANITIZER_SUCCESS && self.n_errors++ < MAX_ERRORS)
    {
      sanitizerGetResultString (result, &text);
      fprintf (self.out, "error %.*s: %s\n", (int) strcspn (call, " "), call, text);
    }
  return result == SANITIZER_SUCCESS;
}

static void *
allocate (size_t size)
{
  void *memory = calloc (1, size);

  if (memory == NULL)
    abort ();
  return memory;
}

static void *
duplicate (const void *data, size_t size)
{
  return memcpy (allocate (size + 1), data, size);
}

/* Writing down. */

static void
write_module (Module *module)
{
  char path[PATH_MAX];
  FILE *file;

  snprintf (path, sizeof path, "%s/%d-%u.cubin", self.folder, self.pid, module->id);
  if (module->image != NULL && (file = fopen (path, "we")) != NULL)
    {
      fwrite (module->image, 1, module->size, file);
      fclose (file);
    }
  free (module->image);
  module->image = NULL;
}

static unsigned
write_function (Function *function)
{
  if (function != NULL && function->id == 0)
    {
      function->id = ++self.n_functions;
      write_module (function->module);
      fprintf (self.out, "function %u %u %s\n", function->id, function->module->id, function->name);
    }
  return function != NULL ? function->id : 0;
}

static Function *
find_function (Function *kernel, uint64_t pc)
{
  Function *function = kernel;

  if (kernel != NULL && pc - kernel->start >= kernel->size)
    for (function = kernel->module->functions;
         function != NULL && pc - function->start >= function->size;)
      function = function->next;
  return function;
}

/* All the kernels of a graph get the word of one of them. Their grids tell them apart. */
static uint32_t
find_launch (const LwPatchStore *store)
{
  uint32_t graph = self.launches[store->launch % N_LAUNCHES].graph;

  for (uint32_t number = graph; graph != 0 && number - graph < N_LAUNCHES; number++)
    {
      const Launch *launch = &self.launches[number % N_LAUNCHES];

      if (launch->graph == graph && launch->grid_id == store->grid_id)
        return number;
      if (number == self.n_launches)
        break;
    }
  return store->launch;
}

static void
write_store (const LwPatchStore *store)
{
  uint32_t number = find_launch (store);
  Launch *launch = &self.launches[number % N_LAUNCHES];
  Function *function = find_function (launch->kernel, store->pc);
  unsigned id = write_function (function);

  if (launch->number == number && !launch->is_written)
    fprintf (self.out, "launch %u %u %u %u %u %u %u %u %d\n", launch->number,
             write_function (launch->kernel), launch->grid[0], launch->grid[1], launch->grid[2],
             launch->block[0], launch->block[1], launch->block[2], launch->graph != 0);
  launch->is_written |= launch->number == number;

  fprintf (self.out, "store %u %u %" PRIx64 " %u %u %u %u %u %u %" PRIx64 " %u %u %u ", number, id,
           function != NULL ? store->pc - function->start : 0, store->block[0], store->block[1],
           store->block[2], store->thread[0], store->thread[1], store->thread[2], store->address,
           store->size, store->type, store->word);
  for (unsigned i = 0; store->has_value && i < store->size; i++)
    fprintf (self.out, "%02x", ((const uint8_t *) store->value)[i]);
  fputs (store->has_value ? "\n" : "-\n", self.out);
}

static void
drain_ring (LwPatchRing *ring)
{
  for (uint32_t i = ring->n_read;; i++)
    {
      LwPatchStore *store = &ring->stores[i % LW_PATCH_RING_SIZE];

      if (__atomic_load_n (&store->sequence, __ATOMIC_ACQUIRE) != i + 1)
        break;
      write_store (store);
      __atomic_store_n (&ring->n_read, i + 1, __ATOMIC_RELEASE);
    }
  if (!self.has_lost && __atomic_load_n (&ring->has_lost, __ATOMIC_RELAXED))
    self.has_lost = fputs ("lost\n", self.out) >= 0;
}

/* The lock is held. A long run has its count of launches written only when that @is_due. */
static void
drain (bool is_due)
{
  for (Context *context = self.contexts; context != NULL; context = context->next)
    if (context->state != NULL)
      drain_ring (context->request.ring);
  if (self.n_counted != self.n_launches && (is_due || self.n_counts++ < MAX_PROMPT_COUNTS))
    fprintf (self.out, "count %u\n", self.n_counted = self.n_launches);
  fflush (self.out);
}

/* The driver may free the rings after this. */
static void
finish (void)
{
  if (getpid () != self.pid)
    return;

  pthread_mutex_lock (&self.lock);
  drain (true);
  self.is_exiting = true;
  pthread_mutex_unlock (&self.lock);
}

/* For a program that hangs, or waits for a long kernel. */
static void *
poll_rings (void *data)
{
  for (unsigned turn = 1;; turn++)
    {
      usleep (POLL_MICROSECONDS);
      pthread_mutex_lock (&self.lock);
      if (!self.is_exiting)
        drain (turn % POLLS_FOR_A_COUNT == 0);
      pthread_mutex_unlock (&self.lock);
    }
  return NULL;
}

/* Contexts and modules. */

static Context *
get_context (CUcontext handle)
{
  Context *context = self.contexts;

  while (context != NULL && context->handle != handle)
    context = context->next;
  if (context == NULL)
    {
      context = allocate (sizeof *context);
      *context = (Context){ self.contexts, handle };
      self.contexts = context;
    }
  return context;
}

static void
forget_context (CUcontext handle)
{
  Context *context = get_context (handle);

  drain (true);
  *context = (Context){ context->next };
}

static bool
create_state (Context *context, Sanitizer_StreamHandle stream)
{
  const uintptr_t alignment = (uintptr_t) 1 << LW_PATCH_STATE_SHIFT;
  LwPatchState *state;
  void *memory;
  void *ring;

  if (!CHECK (sanitizerAlloc (context->handle, &memory, sizeof *state + alignment)) ||
      !CHECK (sanitizerAllocHost (context->handle, &ring, sizeof (LwPatchRing))))
    return false;

  state = (LwPatchState *) (((uintptr_t) memory + alignment - 1) & -alignment);
  if (!CHECK (sanitizerMemset (state, 0, sizeof *state, stream)))
    return false;
  context->request.ring = memset (ring, 0, sizeof (LwPatchRing));
  context->state = state;
  return true;
}

/* Other streams may use the state next, so a change of it has to arrive first. */
static bool
update_state (Context *context, Sanitizer_StreamHandle stream)
{
  LwPatchRequest request = self.request;

  if (context->state == NULL && !create_state (context, stream))
    return false;
  if (context->has_stale_sites)
    CHECK (sanitizerMemset (context->state->sites, 0, sizeof context->state->sites, stream));
  context->has_stale_sites = false;

  request.ring = context->request.ring;
  if (memcmp (&request, &context->request, sizeof request) == 0)
    return true;
  context->request = request;
  return CHECK (sanitizerMemcpyHostToDeviceAsync (context->state, &context->request, sizeof request,
                                                  stream)) &&
         CHECK (sanitizerStreamSynchronize (stream));
}

static Function *
new_function (Module *module, const char *name, Function *next)
{
  Function *function = allocate (sizeof *function);

  *function = (Function){ next, module, duplicate (name, strlen (name)) };
  return function;
}

/* The driver has accepted the image, so it is well formed. A function that has a section to itself
 * starts at 0. */
static void
list_callees (Module *module)
{
  const Elf64_Ehdr *header = (const Elf64_Ehdr *) module->image;
  const Elf64_Shdr *sections;

  if (module->size < sizeof *header || memcmp (header->e_ident, ELFMAG, SELFMAG) != 0)
    return;

  sections = (const Elf64_Shdr *) (module->image + header->e_shoff);
  for (const Elf64_Shdr *table = sections; table < sections + header->e_shnum; table++)
    {
      const Elf64_Sym *symbols = (const Elf64_Sym *) (module->image + table->sh_offset);

      for (size_t i = 0; table->sh_type == SHT_SYMTAB && i < table->sh_size / sizeof *symbols; i++)
        if (ELF64_ST_TYPE (symbols[i].st_info) == STT_FUNC && symbols[i].st_shndx != SHN_UNDEF &&
            symbols[i].st_value == 0 && (symbols[i].st_other & STO_CUDA_ENTRY) == 0)
          module->callees = new_function (
              module, module->image + sections[table->sh_link].sh_offset + symbols[i].st_name,
              module->callees);
    }
}

static Module *
get_module (CUmodule handle)
{
  Module *module = self.modules;

  while (module != NULL && module->handle != handle)
    module = module->next;
  if (module == NULL)
    {
      module = allocate (sizeof *module);
      *module = (Module){ self.modules, handle, .id = ++self.n_modules };
      self.modules = module;
    }
  return module;
}

static void
patch_module (const Sanitizer_ResourceModuleData *data)
{
  Context *context = get_context (data->context);
  Module *module = get_module (data->module);

  if (data->pCubin != NULL)
    {
      module->image = duplicate (data->pCubin, data->cubinSize);
      module->size = data->cubinSize;
      list_callees (module);
    }

  if (!context->has_patch)
    context->has_patch = CHECK (sanitizerAddPatchesFromFile (self.patch, data->context));
  if (context->has_patch &&
      CHECK (sanitizerPatchInstructions (SANITIZER_INSTRUCTION_GLOBAL_MEMORY_ACCESS, data->module,
                                         PATCH_FUNCTION)))
    CHECK (sanitizerPatchModule (data->module));
}

/* Other code may come to the same addresses. */
static void
forget_module (const Sanitizer_ResourceModuleData *data)
{
  Module *module = get_module (data->module);

  drain (false);
  free (module->image);
  module->image = NULL;
  module->handle = NULL;
  get_context (data->context)->has_stale_sites = true;
}

static bool
locate (Function *function)
{
  return sanitizerGetFunctionPcAndSize (function->module->handle, function->name, &function->start,
                                        &function->size) == SANITIZER_SUCCESS &&
         function->start != 0;
}

/* The functions that a kernel calls are loaded with it. */
static Function *
get_kernel (const Sanitizer_LaunchData *data)
{
  Module *module = get_module (data->module);
  Function *kernel;

  for (kernel = module->functions; kernel != NULL; kernel = kernel->next)
    if (kernel->handle == data->function)
      return kernel;

  module->functions = kernel = new_function (module, data->functionName, module->functions);
  kernel->handle = data->function;
  locate (kernel);
  for (Function **link = &module->callees, *callee; (callee = *link) != NULL;)
    if (locate (callee))
      {
        *link = callee->next;
        callee->next = module->functions;
        module->functions = callee;
      }
    else
      link = &callee->next;
  return kernel;
}

static void
begin_launch (const Sanitizer_LaunchData *data, Sanitizer_StreamHandle stream, bool is_in_graph)
{
  Context *context = get_context (data->context);
  uint32_t number = ++self.n_launches;
  uintptr_t word;

  self.launches[number % N_LAUNCHES] = (Launch){
    number,
    get_kernel (data),
    { data->gridDim_x, data->gridDim_y, data->gridDim_z },
    { data->blockDim_x, data->blockDim_y, data->blockDim_z },
    is_in_graph ? self.graph : 0,
    data->gridId,
  };
  if (!update_state (context, stream))
    return;

  word = (uintptr_t) context->state >> LW_PATCH_STATE_SHIFT << LW_PATCH_LAUNCH_BITS | number;
  CHECK (
      sanitizerSetLaunchCallbackData (data->hLaunch, data->function, data->hStream, (void *) word));
}

/* The range. */

static void
note_allocation (uint64_t address, uint64_t size)
{
  if (size != self.range.size || self.range.n_seen++ != self.range.ordinal)
    return;

  self.range.allocation = address;
  self.request.start = address + self.range.offset;
  self.request.end = self.request.start + self.range.length;
  fprintf (self.out, "range %" PRIx64 "\n", self.request.start);
}

static void
note_free (uint64_t address)
{
  if (address == self.range.allocation)
    self.request.start = self.request.end = 0;
}

/* The calls are those that the recorder lists. */
static void
note_memory_call (Sanitizer_CallbackId id, const void *parameters)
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
  uint64_t start = self.request.start;
  uint64_t row = n_rows > 1 && pitch > 0 && start >= address + width
                     ? (start - address - width) / pitch + 1
                     : 0;

  address += row * pitch;
  if ((row == 0 || row < n_rows) && address < self.request.end && address + width > start &&
      self.n_transfers++ < LW_PATCH_MAX_WRITES)
    fprintf (self.out, "%s %u\n", verb, self.n_launches);
}

static void
note_copy (const Sanitizer_MemcpyData *data)
{
  note_transfer ("copy", data->dstAddress, data->height > 1 ? data->width : data->size,
                 data->height * (data->depth > 0 ? data->depth : 1), data->dstPitch);
}

static void
note_fill (const Sanitizer_MemsetData *data)
{
  note_transfer ("fill", data->address, data->width * data->elementSize, data->height, data->pitch);
}

/* Events. */

static void
begin_node (const Sanitizer_GraphNodeLaunchData *data)
{
  if (data->isGraphUpload)
    return;
  if (data->nodeType == CU_GRAPH_NODE_TYPE_KERNEL)
    begin_launch (&data->launchData, data->launchData.hApiStream, true);
  else if (data->nodeType == CU_GRAPH_NODE_TYPE_MEMCPY)
    note_copy (&data->memcpyData);
  else if (data->nodeType == CU_GRAPH_NODE_TYPE_MEMSET)
    note_fill (&data->memsetData);
}

/* Any call may have waited for a kernel, and the program may abort at the sight of its results. */
static void
end_call (Sanitizer_CallbackId id, const Sanitizer_CallbackData *call)
{
  if (!self.request.wants_nans && *(const CUresult *) call->functionReturnValue == CUDA_SUCCESS)
    note_memory_call (id, call->functionParams);
  if (!self.is_exiting)
    drain (false);
}

static void
handle_resource (Sanitizer_CallbackId id, const void *data)
{
  if (id == SANITIZER_CBID_RESOURCE_MODULE_LOADED)
    patch_module (data);
  else if (id == SANITIZER_CBID_RESOURCE_MODULE_UNLOAD_STARTING)
    forget_module (data);
  else if (id == SANITIZER_CBID_RESOURCE_CONTEXT_DESTROY_STARTING)
    forget_context (((const Sanitizer_ResourceContextData *) data)->context);
}

static void
on_event (void *unused, Sanitizer_CallbackDomain domain, Sanitizer_CallbackId id, const void *data)
{
  const Sanitizer_CallbackData *call = data;
  const Sanitizer_LaunchData *launch = data;

  pthread_mutex_lock (&self.lock);
  if (domain == SANITIZER_CB_DOMAIN_RESOURCE)
    handle_resource (id, data);
  else if (domain == SANITIZER_CB_DOMAIN_LAUNCH && id == SANITIZER_CBID_LAUNCH_BEGIN)
    begin_launch (launch, launch->hStream, false);
  else if (domain == SANITIZER_CB_DOMAIN_GRAPHS && id == SANITIZER_CBID_GRAPHS_NODE_LAUNCH_BEGIN)
    begin_node (data);
  else if (domain == SANITIZER_CB_DOMAIN_GRAPHS && id == SANITIZER_CBID_GRAPHS_LAUNCH_BEGIN)
    self.graph = self.n_launches + 1;
  else if (domain == SANITIZER_CB_DOMAIN_MEMCPY)
    note_copy (data);
  else if (domain == SANITIZER_CB_DOMAIN_MEMSET)
    note_fill (data);
  else if (domain == SANITIZER_CB_DOMAIN_DRIVER_API && call->callbackSite == SANITIZER_API_EXIT)
    end_call (id, call);
  pthread_mutex_unlock (&self.lock);
}

static void
subscribe (void)
{
  static const Sanitizer_CallbackDomain domains[] = {
    SANITIZER_CB_DOMAIN_RESOURCE,   SANITIZER_CB_DOMAIN_LAUNCH, SANITIZER_CB_DOMAIN_GRAPHS,
    SANITIZER_CB_DOMAIN_DRIVER_API, SANITIZER_CB_DOMAIN_MEMCPY, SANITIZER_CB_DOMAIN_MEMSET,
  };
  /* The last two are for a range. */
  size_t count = sizeof domains / sizeof *domains - (self.request.wants_nans ? 2 : 0);
  Sanitizer_SubscriberHandle handle;

  if (CHECK (sanitizerSubscribe (&handle, on_event, NULL)))
    for (size_t i = 0; i < count; i++)
      CHECK (sanitizerEnableDomain (1, handle, domains[i]));
}

/* The program's signals are for its own threads. */
static void
start_polling (void)
{
  sigset_t all;
  sigset_t before;
  pthread_t thread;

  sigfillset (&all);
  pthread_sigmask (SIG_SETMASK, &all, &before);
  pthread_create (&thread, NULL, poll_rings, NULL);
  pthread_sigmask (SIG_SETMASK, &before, NULL);
}

int
InitializeInjection (void)
{
  const char *folder = getenv (LW_PATCH_FOLDER_VARIABLE);
  const char *range = getenv (LW_PATCH_RANGE_VARIABLE);
  char path[PATH_MAX];
  Dl_info library;

  if (self.out != NULL || folder == NULL || dladdr (&self, &library) == 0 ||
      asprintf (&self.patch, "%.*s/" LW_PATCH_FATBIN,
                (int) (strrchr (library.dli_fname, '/') - library.dli_fname),
                library.dli_fname) < 0)
    return 1;

  self.pid = getpid ();
  self.folder = duplicate (folder, strlen (folder));
  snprintf (path, sizeof path, "%s/%d" LW_PATCH_SUFFIX, folder, self.pid);
  self.out = fopen (path, "we");
  if (self.out == NULL)
    return 1;

  fprintf (self.out, LW_PATCH_MAGIC " %d\n", LW_PATCH_VERSION);
  self.request.wants_nans =
      range == NULL || sscanf (range, "%" SCNu64 "%" SCNu64 "%" SCNu64 "%" SCNu64, &self.range.size,
                               &self.range.ordinal, &self.range.offset, &self.range.length) != 4;
  self.request.wants_infinities = getenv (LW_PATCH_INFINITIES_VARIABLE) != NULL;
  subscribe ();
  fflush (self.out);
  start_polling ();
  atexit (finish);
  return 1;
}
