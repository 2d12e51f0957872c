/* Patches the modules of each context, and tells each launch its number. */

#include "lw-patch-host.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

#define STO_CUDA_ENTRY 0x10
#define CODE_PREFIX ".text."
#define INSTRUCTION_SIZE 16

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

static Context *
get_context (CUcontext handle)
{
  Context *context = lw_host.contexts;

  while (context != NULL && context->handle != handle)
    context = context->next;
  if (context == NULL)
    {
      context = allocate (sizeof *context);
      *context = (Context){ lw_host.contexts, handle };
      lw_host.contexts = context;
    }
  return context;
}

void
lw_code_forget_context (CUcontext handle)
{
  Context *context = get_context (handle);

  lw_log_drain (true);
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
  LwPatchRequest request = lw_host.request;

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

/* The driver has accepted the image, so it is well formed. NULL if there is none. */
static const Elf64_Shdr *
get_sections (const Module *module)
{
  const Elf64_Ehdr *header = (const Elf64_Ehdr *) module->image;

  if (header == NULL || module->size < sizeof *header ||
      memcmp (header->e_ident, ELFMAG, SELFMAG) != 0)
    return NULL;
  return (const Elf64_Shdr *) (module->image + header->e_shoff);
}

static unsigned
get_opcode (const uint8_t *instruction)
{
  return (instruction[0] | instruction[1] << 8) & 0xfff;
}

/* UTMASTG, UTMAREDG, UBLKRED, or UBLKCP to global memory. The API has no patch for most of these.
 */
static bool
is_bulk_store (const uint8_t *instruction)
{
  unsigned opcode = get_opcode (instruction);

  return opcode == 0x3b5 || opcode == 0x3b6 || opcode == 0x3bb ||
         (opcode == 0x3ba && (instruction[9] & 0x04) != 0);
}

/* STSM. The API's patch for it is given no value. */
static bool
is_matrix_store (const uint8_t *instruction)
{
  return get_opcode (instruction) == 0x844;
}

/* In the function called @wanted, or with NULL in any. */
static bool
has_instruction (const Module *module, const char *wanted, bool (*matches) (const uint8_t *))
{
  const char *image = module->image;
  const Elf64_Ehdr *header = (const Elf64_Ehdr *) image;
  const Elf64_Shdr *sections = get_sections (module);

  for (size_t i = 0; sections != NULL && i < header->e_shnum; i++)
    {
      const char *name = image + sections[header->e_shstrndx].sh_offset + sections[i].sh_name;

      if (strncmp (name, CODE_PREFIX, strlen (CODE_PREFIX)) != 0 ||
          (wanted != NULL && strcmp (name + strlen (CODE_PREFIX), wanted) != 0))
        continue;
      for (size_t offset = 0; offset < sections[i].sh_size; offset += INSTRUCTION_SIZE)
        if (matches ((const uint8_t *) image + sections[i].sh_offset + offset))
          return true;
    }
  return false;
}

/* A function that has a section to itself starts at 0. */
static void
list_callees (Module *module)
{
  const Elf64_Ehdr *header = (const Elf64_Ehdr *) module->image;
  const Elf64_Shdr *sections = get_sections (module);

  for (const Elf64_Shdr *table = sections; table != NULL && table < sections + header->e_shnum;
       table++)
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
  Module *module = lw_host.modules;

  while (module != NULL && module->handle != handle)
    module = module->next;
  if (module == NULL)
    {
      module = allocate (sizeof *module);
      *module = (Module){ lw_host.modules, handle, .id = ++lw_host.n_modules };
      lw_host.modules = module;
    }
  return module;
}

static bool
patch (const Module *module, Sanitizer_InstructionId instructions, const char *function)
{
  return CHECK (sanitizerPatchInstructions (instructions, module->handle, function));
}

void
lw_code_patch_module (const Sanitizer_ResourceModuleData *data)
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
    context->has_patch = CHECK (sanitizerAddPatchesFromFile (lw_host.patch, data->context));
  if (!context->has_patch ||
      !patch (module, SANITIZER_INSTRUCTION_GLOBAL_MEMORY_ACCESS, "lanewise_on_access"))
    return;
  module->is_shared_patched =
      lw_host.request.wants_nans && has_instruction (module, NULL, is_bulk_store) &&
      patch (module, SANITIZER_INSTRUCTION_SHARED_MEMORY_ACCESS, "lanewise_on_shared_access");
  CHECK (sanitizerPatchModule (data->module));
}

/* Other code may come to the same addresses. */
void
lw_code_forget_module (const Sanitizer_ResourceModuleData *data)
{
  Module *module = get_module (data->module);

  lw_log_drain (false);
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
  kernel->has_bulk_stores = has_instruction (module, kernel->name, is_bulk_store);
  if (kernel->has_bulk_stores &&
      (!module->is_shared_patched || has_instruction (module, kernel->name, is_matrix_store)))
    fprintf (lw_host.out, "unseen %u %s\n", lw_host.n_launches, kernel->name);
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

static uint32_t
count_node (Function *kernel)
{
  if (kernel->graph != lw_host.graph)
    kernel->n_nodes = 0;
  kernel->graph = lw_host.graph;
  return ++kernel->n_nodes;
}

void
lw_code_begin_launch (const Sanitizer_LaunchData *data,
                      Sanitizer_StreamHandle stream,
                      bool is_in_graph)
{
  Context *context = get_context (data->context);
  uint32_t number = ++lw_host.n_launches;
  Function *kernel = get_kernel (data);
  uintptr_t word;

  lw_host.launches[number % N_LAUNCHES] = (Launch){
    number,
    kernel,
    { data->gridDim_x, data->gridDim_y, data->gridDim_z },
    { data->blockDim_x, data->blockDim_y, data->blockDim_z },
    is_in_graph ? lw_host.graph : 0,
    is_in_graph ? count_node (kernel) : 0,
    data->gridId,
  };
  if (!update_state (context, stream))
    return;

  word = (uintptr_t) context->state >> LW_PATCH_STATE_SHIFT << LW_PATCH_LAUNCH_BITS | number;
  CHECK (
      sanitizerSetLaunchCallbackData (data->hLaunch, data->function, data->hStream, (void *) word));
}
