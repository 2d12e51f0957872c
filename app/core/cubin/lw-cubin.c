#include "core/cubin/lw-cubin.h"

#include <elf.h>
#include <string.h>

/* From sm_70 on. The low nine bits name the operation, whatever its kinds of operand. */
#define INSTRUCTION_SIZE 16
#define OPCODE_MASK 0x1ff
#define OPCODE_BAR 0x11d
#define STO_CUDA_ENTRY 0x10

typedef struct
{
  guint64 address;
  guint64 size;
  guint64 offset; /* in the image */
  gboolean is_kernel;
} Function;

typedef struct
{
  guint64 site;
  guint64 target; /* 0 for a function of the driver's, such as vprintf() */
} Reference;

struct _LwCubin
{
  GBytes *image;
  Elf64_Ehdr header;
  GArray *functions;
  GArray *references; /* to functions, from code */
};

static gboolean
read_item (LwCubin *self, guint64 table, guint64 index, gpointer item, gsize size)
{
  gconstpointer region = g_bytes_get_region (self->image, size, table, index + 1);

  if (region != NULL)
    memcpy (item, (const guint8 *) region + index * size, size);
  return region != NULL;
}

static gboolean
read_section (LwCubin *self, guint index, Elf64_Shdr *section)
{
  return index < self->header.e_shnum &&
         read_item (self, self->header.e_shoff, index, section, sizeof *section);
}

static gboolean
read_entry (LwCubin *self, const Elf64_Shdr *table, guint64 index, gpointer entry, gsize size)
{
  return index < table->sh_size / size && read_item (self, table->sh_offset, index, entry, size);
}

/* Loading makes some values addresses, and leaves others as offsets. */
static guint64
to_offset (const Elf64_Shdr *section, guint64 value)
{
  return value >= section->sh_addr ? value - section->sh_addr : value;
}

static gboolean
get_function (LwCubin *self, const Elf64_Sym *symbol, Function *function)
{
  Elf64_Shdr section;
  guint64 offset;

  if (ELF64_ST_TYPE (symbol->st_info) != STT_FUNC || symbol->st_shndx == SHN_UNDEF ||
      !read_section (self, symbol->st_shndx, &section) || section.sh_addr == 0)
    return FALSE;

  offset = to_offset (&section, symbol->st_value);
  *function = (Function){ section.sh_addr + offset, symbol->st_size, section.sh_offset + offset,
                          (symbol->st_other & STO_CUDA_ENTRY) != 0 };
  return TRUE;
}

static void
add_functions (LwCubin *self, const Elf64_Shdr *symbols)
{
  Elf64_Sym symbol;
  Function function;

  for (guint64 i = 0; read_entry (self, symbols, i, &symbol, sizeof symbol); i++)
    if (get_function (self, &symbol, &function))
      g_array_append_val (self->functions, function);
}

static void
add_references (LwCubin *self, const Elf64_Shdr *table)
{
  gsize size = table->sh_type == SHT_RELA ? sizeof (Elf64_Rela) : sizeof (Elf64_Rel);
  Elf64_Shdr symbols;
  Elf64_Shdr text;
  Elf64_Rela entry;

  if (!read_section (self, table->sh_link, &symbols) ||
      !read_section (self, table->sh_info, &text) || (text.sh_flags & SHF_EXECINSTR) == 0)
    return;

  for (guint64 i = 0; read_entry (self, table, i, &entry, size); i++)
    {
      Reference reference = { text.sh_addr + to_offset (&text, entry.r_offset), 0 };
      Function function = { 0 };
      Elf64_Sym symbol;

      if (!read_entry (self, &symbols, ELF64_R_SYM (entry.r_info), &symbol, sizeof symbol) ||
          ELF64_ST_TYPE (symbol.st_info) != STT_FUNC ||
          (symbol.st_shndx != SHN_UNDEF && !get_function (self, &symbol, &function)))
        continue;
      reference.target = function.address;
      g_array_append_val (self->references, reference);
    }
}

/* What cannot be read is left out, so a damaged image is an empty module. */
LwCubin *
lw_cubin_new (GBytes *image)
{
  LwCubin *self = g_new0 (LwCubin, 1);
  Elf64_Shdr section;

  self->image = g_bytes_ref (image);
  self->functions = g_array_new (FALSE, FALSE, sizeof (Function));
  self->references = g_array_new (FALSE, FALSE, sizeof (Reference));
  if (!read_item (self, 0, 0, &self->header, sizeof self->header) ||
      self->header.e_machine != EM_CUDA)
    return self;

  for (guint i = 0; read_section (self, i, &section); i++)
    if (section.sh_type == SHT_SYMTAB)
      add_functions (self, &section);
    else if (section.sh_type == SHT_RELA || section.sh_type == SHT_REL)
      add_references (self, &section);
  return self;
}

void
lw_cubin_free (LwCubin *self)
{
  g_bytes_unref (self->image);
  g_array_unref (self->functions);
  g_array_unref (self->references);
  g_free (self);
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
lw_cubin_contains (LwCubin *self, guint64 address)
{
  return find_function (self, address) != NULL;
}

/* FALSE for a call through a pointer. @callee is 0 for a function of the driver's. */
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
collect_own_barriers (LwCubin *self, const Function *function, GArray *addresses)
{
  guint16 instruction[INSTRUCTION_SIZE / 2];

  for (guint64 i = 0; i < function->size / INSTRUCTION_SIZE &&
                      read_item (self, function->offset, i, instruction, sizeof instruction);
       i++)
    if ((GUINT16_FROM_LE (instruction[0]) & OPCODE_MASK) == OPCODE_BAR)
      {
        guint64 address = function->address + i * INSTRUCTION_SIZE;

        g_array_append_val (addresses, address);
      }
}

static void
add_once (GPtrArray *functions, const Function *function)
{
  if (function != NULL && !function->is_kernel && !g_ptr_array_find (functions, function, NULL))
    g_ptr_array_add (functions, (gpointer) function);
}

/* Appends the address (guint64) of each barrier that can be reached before @call returns. */
void
lw_cubin_collect_barriers (LwCubin *self, guint64 call, GArray *addresses)
{
  g_autoptr (GPtrArray) reached = g_ptr_array_new ();
  guint64 callee;

  if (!lw_cubin_find_callee (self, call, &callee))
    {
      for (guint i = 0; i < self->functions->len; i++)
        if (!g_array_index (self->functions, Function, i).is_kernel)
          collect_own_barriers (self, &g_array_index (self->functions, Function, i), addresses);
      return;
    }

  add_once (reached, find_function (self, callee));
  for (guint i = 0; i < reached->len; i++)
    {
      const Function *function = g_ptr_array_index (reached, i);

      collect_own_barriers (self, function, addresses);
      for (guint j = 0; j < self->references->len; j++)
        {
          const Reference *reference = &g_array_index (self->references, Reference, j);

          if (reference->site - function->address < function->size)
            add_once (reached, find_function (self, reference->target));
        }
    }
}
