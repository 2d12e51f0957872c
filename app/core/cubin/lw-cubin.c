#include "core/cubin/lw-cubin.h"

#define STO_CUDA_ENTRY 0x10
/* From this version on, the number of the architecture is the second byte of the flags. */
#define ABI_VERSION_CUDA_2 8

typedef struct
{
  const LwCodeSection *code;
  guint64 address;
  guint64 size;
  gboolean is_kernel;
  const char *name;
} Function;

typedef struct
{
  guint64 site;
  guint64 target; /* 0 for a function of the driver's, such as vprintf() */
} Reference;

struct _LwCubin
{
  LwElfFile *image;
  guint architecture;
  const LwGpuGeneration *generation;
  LwCodeSection *sections; /* by index; empty for those that are not loaded code */
  gsize n_sections;
  GArray *functions;
  GArray *references; /* to functions, from code */
};

gboolean
lw_code_section_contains (const LwCodeSection *self, guint64 address)
{
  return address - self->start < self->bytes.size;
}

/* Loading makes some values addresses, and leaves others as offsets. */
guint64
lw_code_section_to_offset (const LwCodeSection *self, guint64 value)
{
  return value >= self->start ? value - self->start : value;
}

LwOpcode
lw_code_section_get_opcode (const LwCodeSection *self, guint64 address)
{
  guint64 offset = address - self->start;

  return self->cubin->generation->is_known && offset % LW_INSTRUCTION_SIZE == 0 &&
                 offset / LW_INSTRUCTION_SIZE < self->bytes.size / LW_INSTRUCTION_SIZE
             ? lw_opcode_decode (self->bytes.data + offset)
             : LW_OPCODE_OTHER;
}

static LwCodeSection *
get_code (LwCubin *self, gsize index)
{
  return index < self->n_sections && self->sections[index].start != 0 ? &self->sections[index]
                                                                      : NULL;
}

static gboolean
get_function (LwCubin *self, const GElf_Sym *symbol, Function *function)
{
  const LwCodeSection *code = get_code (self, symbol->st_shndx);

  if (GELF_ST_TYPE (symbol->st_info) != STT_FUNC || code == NULL)
    return FALSE;

  *function = (Function){ code, code->start + lw_code_section_to_offset (code, symbol->st_value),
                          symbol->st_size, (symbol->st_other & STO_CUDA_ENTRY) != 0 };
  return TRUE;
}

static void
add_functions (LwCubin *self, gsize table)
{
  GElf_Sym symbol;
  Function function;

  for (int i = 0; lw_elf_file_get_symbol (self->image, table, i, &symbol); i++)
    if (get_function (self, &symbol, &function))
      {
        function.name = lw_elf_file_get_string (self->image, table, symbol.st_name);
        g_array_append_val (self->functions, function);
        if (function.is_kernel)
          self->sections[symbol.st_shndx].kernel_size = function.code->bytes.size;
      }
}

/* A kernel ends where the first other function of its section starts. */
static void
trim_kernels (LwCubin *self)
{
  for (guint i = 0; i < self->functions->len; i++)
    {
      const Function *function = &g_array_index (self->functions, Function, i);
      LwCodeSection *code = &self->sections[function->code->index];

      if (!function->is_kernel)
        code->kernel_size = MIN (code->kernel_size, function->address - code->start);
    }
}

static void
add_references (LwCubin *self, gsize table)
{
  GElf_Shdr header = lw_elf_file_get_section_header (self->image, table);
  const LwCodeSection *code = get_code (self, header.sh_info);
  GElf_Rela entry;

  for (int i = 0; code != NULL && lw_elf_file_get_relocation (self->image, table, i, &entry); i++)
    {
      Reference reference = { code->start + lw_code_section_to_offset (code, entry.r_offset), 0 };
      Function function = { 0 };
      GElf_Sym symbol;

      if (!lw_elf_file_get_symbol (self->image, header.sh_link, (int) GELF_R_SYM (entry.r_info),
                                   &symbol) ||
          GELF_ST_TYPE (symbol.st_info) != STT_FUNC ||
          (symbol.st_shndx != SHN_UNDEF && !get_function (self, &symbol, &function)))
        continue;
      reference.target = function.address;
      g_array_append_val (self->references, reference);
    }
}

LwCubin *
lw_cubin_new (LwElfFile *image)
{
  const GElf_Ehdr *header = lw_elf_file_get_header (image);
  guint shift = header->e_ident[EI_ABIVERSION] >= ABI_VERSION_CUDA_2 ? 8 : 0;
  LwCubin *self = g_new0 (LwCubin, 1);

  self->image = lw_elf_file_ref (image);
  self->architecture = header->e_flags >> shift & 0xff;
  self->generation = lw_gpu_generation_find (self->architecture);
  self->n_sections = header->e_machine == EM_CUDA ? lw_elf_file_count_sections (image) : 0;
  self->sections = g_new0 (LwCodeSection, self->n_sections);
  self->functions = g_array_new (FALSE, FALSE, sizeof (Function));
  self->references = g_array_new (FALSE, FALSE, sizeof (Reference));

  for (gsize i = 1; i < self->n_sections; i++)
    {
      GElf_Shdr section = lw_elf_file_get_section_header (image, i);

      if ((section.sh_flags & SHF_EXECINSTR) != 0 && section.sh_addr != 0)
        self->sections[i] = (LwCodeSection){ section.sh_addr, lw_elf_file_get_section (image, i),
                                             .cubin = self, .index = i };
    }

  for (gsize i = 1; i < self->n_sections; i++)
    {
      guint type = lw_elf_file_get_section_header (image, i).sh_type;

      if (type == SHT_SYMTAB)
        add_functions (self, i);
      else if (type == SHT_RELA || type == SHT_REL)
        add_references (self, i);
    }
  trim_kernels (self);
  return self;
}

LwCubin *
lw_cubin_open (const char *path, guint64 address)
{
  g_autoptr (LwElfFile) image = lw_elf_file_open (path, NULL);
  g_autoptr (LwCubin) self = image != NULL ? lw_cubin_new (image) : NULL;

  return self != NULL && lw_cubin_find_code (self, address) != NULL ? g_steal_pointer (&self)
                                                                    : NULL;
}

void
lw_cubin_free (LwCubin *self)
{
  for (gsize i = 0; i < self->n_sections; i++)
    g_clear_pointer (&self->sections[i].rows, g_array_unref);
  g_free (self->sections);
  g_array_unref (self->functions);
  g_array_unref (self->references);
  lw_elf_file_unref (self->image);
  g_free (self);
}

LwElfFile *
lw_cubin_get_image (LwCubin *self)
{
  return self->image;
}

const LwGpuGeneration *
lw_cubin_get_generation (LwCubin *self)
{
  return self->generation;
}

guint
lw_cubin_get_architecture (LwCubin *self)
{
  return self->architecture;
}

gboolean
lw_cubin_find_function (LwCubin *self, guint64 address, guint64 *start, LwSection *bytes)
{
  const Function *best = NULL;
  guint64 offset;

  for (guint i = 0; i < self->functions->len; i++)
    {
      const Function *function = &g_array_index (self->functions, Function, i);

      if (address - function->address < function->size &&
          (best == NULL || function->address > best->address))
        best = function;
    }
  if (best == NULL)
    return FALSE;

  offset = best->address - best->code->start;
  if (offset > best->code->bytes.size || best->size > best->code->bytes.size - offset ||
      (offset | best->size) % LW_INSTRUCTION_SIZE != 0)
    return FALSE;
  *start = best->address;
  *bytes = (LwSection){ best->code->bytes.data + offset, best->size };
  return TRUE;
}

const char *
lw_cubin_find_symbol (LwCubin *self, guint64 address, guint64 *start)
{
  const LwCodeSection *code = lw_cubin_find_code (self, address);

  for (guint i = 0; code != NULL && i < self->functions->len; i++)
    if (g_array_index (self->functions, Function, i).address == code->start)
      {
        *start = code->start;
        return g_array_index (self->functions, Function, i).name;
      }
  return NULL;
}

LwCodeSection *
lw_cubin_find_code (LwCubin *self, guint64 address)
{
  for (gsize i = 0; i < self->n_sections; i++)
    if (lw_code_section_contains (&self->sections[i], address))
      return &self->sections[i];
  return NULL;
}

static const Function *
find_function (LwCubin *self, guint64 address)
{
  for (guint i = 0; i < self->functions->len; i++)
    {
      const Function *function = &g_array_index (self->functions, Function, i);

      if (address - function->address < function->size)
        return function;
    }
  return NULL;
}

gboolean
lw_cubin_find_callee (LwCubin *self, guint64 call, guint64 *callee)
{
  for (guint i = 0; i < self->references->len; i++)
    if (g_array_index (self->references, Reference, i).site == call)
      {
        *callee = g_array_index (self->references, Reference, i).target;
        return TRUE;
      }
  return FALSE;
}

static void
collect_own (const Function *function, LwOpcode opcode, GArray *addresses)
{
  for (guint64 address = function->address; address - function->address < function->size &&
                                            lw_code_section_contains (function->code, address);
       address += LW_INSTRUCTION_SIZE)
    if (lw_code_section_get_opcode (function->code, address) == opcode)
      g_array_append_val (addresses, address);
}

static void
add_once (GPtrArray *functions, const Function *function)
{
  if (function != NULL && !function->is_kernel && !g_ptr_array_find (functions, function, NULL))
    g_ptr_array_add (functions, (gpointer) function);
}

/* Adds all that the functions which have been @reached refer to. */
static void
reach (LwCubin *self, GPtrArray *reached)
{
  for (guint i = 0; i < reached->len; i++)
    {
      const Function *function = g_ptr_array_index (reached, i);

      for (guint j = 0; j < self->references->len; j++)
        {
          const Reference *reference = &g_array_index (self->references, Reference, j);

          if (reference->site - function->address < function->size)
            add_once (reached, find_function (self, reference->target));
        }
    }
}

static void
collect (LwCubin *self, GPtrArray *reached, LwOpcode opcode, GArray *addresses)
{
  reach (self, reached);
  for (guint i = 0; i < reached->len; i++)
    collect_own (g_ptr_array_index (reached, i), opcode, addresses);
}

gboolean
lw_cubin_collect_barriers (LwCubin *self, guint64 call, GArray *addresses)
{
  g_autoptr (GPtrArray) reached = g_ptr_array_new ();
  guint64 callee;

  if (!self->generation->is_known)
    return FALSE;

  if (!lw_cubin_find_callee (self, call, &callee))
    {
      for (guint i = 0; i < self->functions->len; i++)
        if (!g_array_index (self->functions, Function, i).is_kernel)
          collect_own (&g_array_index (self->functions, Function, i), LW_OPCODE_BARRIER, addresses);
      return TRUE;
    }

  add_once (reached, find_function (self, callee));
  collect (self, reached, LW_OPCODE_BARRIER, addresses);
  return TRUE;
}

GArray *
lw_code_section_list_reached (const LwCodeSection *self, LwOpcode opcode)
{
  const Function whole = { self, self->start, self->bytes.size };
  g_autoptr (GPtrArray) reached = g_ptr_array_new ();
  GArray *addresses = g_array_new (FALSE, FALSE, sizeof (guint64));

  g_ptr_array_add (reached, (gpointer) &whole);
  collect (self->cubin, reached, opcode, addresses);
  return addresses;
}

GArray *
lw_code_section_list_callees (const LwCodeSection *self)
{
  const Function whole = { self, self->start, self->bytes.size };
  g_autoptr (GPtrArray) reached = g_ptr_array_new ();
  GArray *callees = g_array_new (FALSE, FALSE, sizeof (LwSection));

  g_ptr_array_add (reached, (gpointer) &whole);
  reach (self->cubin, reached);
  for (guint i = 1; i < reached->len; i++)
    {
      LwSection bytes;
      guint64 start;

      if (lw_cubin_find_function (self->cubin, ((const Function *) reached->pdata[i])->address,
                                  &start, &bytes))
        g_array_append_val (callees, bytes);
    }
  return callees;
}

/* A kernel's code is its own. A function can be called through a pointer, and so by any kernel. */
GArray *
lw_cubin_list_entries (LwCubin *self, guint64 address)
{
  const LwCodeSection *code = lw_cubin_find_code (self, address);
  GArray *entries = g_array_new (FALSE, FALSE, sizeof (guint64));

  for (guint i = 0; code != NULL && i < self->functions->len; i++)
    {
      const Function *function = &g_array_index (self->functions, Function, i);

      if (function->is_kernel && (function->code == code || code->kernel_size == 0))
        g_array_append_val (entries, function->address);
    }
  return entries;
}
