#include "core/places/lw-function-image.h"

#include <elfutils/libdw.h>
#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <unistd.h>

#include "core/sass/lw-flow.h"

/* From sm_70 on. The low nine bits name the operation, whatever its kinds of operand. */
#define OPCODE_MASK 0x1ff
#define GUARD_SHIFT 12
#define GUARD_NONE 7
#define STO_CUDA_ENTRY 0x10

/* Above the end of any function. */
#define ELSEWHERE (G_GUINT64_CONSTANT (1) << 40)

/* NVIDIA's line table gives each inlined row the number of the row that holds its call. */
typedef struct
{
  guint64 offset;
  LwInlineCall place;
  int caller; /* an earlier row, or -1 */
} Row;

struct _LwFunctionImage
{
  Elf *elf;
  size_t section;
  guint64 start;
  const Elf_Data *code;
  guint64 kernel_size; /* optimised code has the functions that it calls behind it */
  GArray *rows;        /* ascending; NULL until they are needed */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Dwarf, dwarf_end)

static Elf_Scn *
find_section (Elf *elf, const char *name)
{
  Elf_Scn *section = NULL;
  GElf_Shdr header;
  size_t names;

  while (elf_getshdrstrndx (elf, &names) == 0 && (section = elf_nextscn (elf, section)) != NULL)
    if (gelf_getshdr (section, &header) != NULL &&
        g_strcmp0 (elf_strptr (elf, names, header.sh_name), name) == 0)
      break;
  return section;
}

/* Loading makes some values addresses, and leaves others as offsets. */
static guint64
get_offset (const LwFunctionImage *self, const GElf_Sym *symbol)
{
  return symbol->st_value - (symbol->st_value >= self->start ? self->start : 0);
}

static void
measure_kernel (LwFunctionImage *self)
{
  Elf_Data *symbols = elf_getdata (find_section (self->elf, ".symtab"), NULL);
  guint64 end = self->code->d_size;
  gboolean is_kernel = FALSE;
  GElf_Sym symbol;

  for (int i = 0; gelf_getsym (symbols, i, &symbol) != NULL; i++)
    {
      if (symbol.st_shndx != self->section || GELF_ST_TYPE (symbol.st_info) != STT_FUNC)
        continue;
      if (symbol.st_other & STO_CUDA_ENTRY)
        is_kernel = TRUE;
      else
        end = MIN (end, get_offset (self, &symbol));
    }
  self->kernel_size = is_kernel ? end : 0;
}

/* @path is the file of a loaded module. NULL if it has no code at @address. */
LwFunctionImage *
lw_function_image_open (const char *path, guint64 address)
{
  LwFunctionImage *self = g_new0 (LwFunctionImage, 1);
  int file = open (path, O_RDONLY | O_CLOEXEC);
  Elf_Scn *section = NULL;
  GElf_Shdr header;

  elf_version (EV_CURRENT);
  if (file >= 0)
    {
      self->elf = elf_begin (file, ELF_C_READ_MMAP_PRIVATE, NULL);
      elf_cntl (self->elf, ELF_C_FDREAD);
      close (file);
    }

  while ((section = elf_nextscn (self->elf, section)) != NULL)
    if (gelf_getshdr (section, &header) != NULL && header.sh_type == SHT_PROGBITS &&
        (header.sh_flags & SHF_EXECINSTR) && header.sh_addr != 0 &&
        address - header.sh_addr < header.sh_size &&
        (self->code = elf_rawdata (section, NULL)) != NULL)
      {
        self->section = elf_ndxscn (section);
        self->start = header.sh_addr;
        measure_kernel (self);
        return self;
      }

  lw_function_image_free (self);
  return NULL;
}

void
lw_function_image_free (LwFunctionImage *self)
{
  g_clear_pointer (&self->rows, g_array_unref);
  elf_end (self->elf);
  g_free (self);
}

gboolean
lw_function_image_contains (const LwFunctionImage *self, guint64 address)
{
  return address - self->start < self->code->d_size;
}

guint64
lw_function_image_get_start (const LwFunctionImage *self)
{
  return self->start;
}

/* Whether a thread at @address has no callers. */
gboolean
lw_function_image_is_kernel (const LwFunctionImage *self, guint64 address)
{
  return address - self->start < self->kernel_size;
}

LwOpcode
lw_function_image_get_opcode (const LwFunctionImage *self, guint64 address)
{
  const guint8 *bytes = self->code->d_buf;
  guint64 offset = address - self->start;
  guint bits;

  if (offset / LW_INSTRUCTION_SIZE >= self->code->d_size / LW_INSTRUCTION_SIZE ||
      offset % LW_INSTRUCTION_SIZE != 0)
    return LW_OPCODE_OTHER;

  bits = bytes[offset] | (guint) bytes[offset + 1] << 8;
  switch (bits & OPCODE_MASK)
    {
    case 0x118: /* NOP */
      return LW_OPCODE_NOTHING;
    case 0x11d: /* BAR */
      return LW_OPCODE_BARRIER;
    case 0x141: /* BSYNC */
      return LW_OPCODE_RECONVERGE;
    case 0x148: /* WARPSYNC */
      return LW_OPCODE_WARP_SYNC;
    case 0x143: /* CALL.ABS */
    case 0x144: /* CALL.REL */
    case 0x147: /* BRA */
    case 0x14d: /* EXIT */
    case 0x150: /* RET */
      return LW_OPCODE_BRANCH;
    case 0x180: /* LD */
    case 0x181: /* LDG */
    case 0x184: /* LDS */
    case 0x185: /* ST */
    case 0x186: /* STG */
    case 0x188: /* STS */
      return bits >> GUARD_SHIFT == GUARD_NONE ? LW_OPCODE_MEMORY : LW_OPCODE_OTHER;
    default:
      return LW_OPCODE_OTHER;
    }
}

static gboolean
get_relocation (Elf_Data *table, int index, GElf_Rela *entry)
{
  GElf_Rel plain;

  if (table->d_type == ELF_T_RELA)
    return gelf_getrela (table, index, entry) != NULL;
  if (gelf_getrel (table, index, &plain) == NULL)
    return FALSE;
  *entry = (GElf_Rela){ plain.r_offset, plain.r_info };
  return TRUE;
}

/* Every function's rows start at address 0, and are numbered from there. libdw sorts them all into
 * one list, and so the numbers hold only for the function that comes first: make it this one. */
static void
move_others_away (const LwFunctionImage *self, const char *relocations)
{
  Elf *elf = self->elf;
  Elf_Data *table = elf_getdata (find_section (elf, relocations), NULL);
  Elf_Data *lines = elf_getdata (find_section (elf, ".debug_line"), NULL);
  Elf_Data *symbols = elf_getdata (find_section (elf, ".symtab"), NULL);
  GElf_Rela entry;

  if (table == NULL || lines == NULL || lines->d_buf == NULL || lines->d_size < sizeof (guint64))
    return;

  for (int i = 0; get_relocation (table, i, &entry); i++)
    {
      guint64 address = ELSEWHERE;
      GElf_Sym symbol;

      if (gelf_getsym (symbols, (int) GELF_R_SYM (entry.r_info), &symbol) != NULL &&
          symbol.st_shndx == self->section && get_offset (self, &symbol) == 0)
        address = (guint64) entry.r_addend;
      address = GUINT64_TO_LE (address);
      if (entry.r_offset <= lines->d_size - sizeof address)
        memcpy ((guint8 *) lines->d_buf + entry.r_offset, &address, sizeof address);
    }
}

static void
add_rows (GArray *rows, Dwarf_Lines *lines, size_t n_lines)
{
  g_autoptr (GHashTable) numbers = g_hash_table_new (NULL, NULL);

  for (size_t i = 0; i < n_lines; i++)
    {
      Dwarf_Line *line = dwarf_onesrcline (lines, i);
      Row row = { .place.file = g_intern_string (dwarf_linesrc (line, NULL, NULL)) };
      bool is_end;

      if (dwarf_lineaddr (line, &row.offset) != 0 || row.offset >= ELSEWHERE ||
          dwarf_lineno (line, &row.place.line) != 0 || dwarf_lineendsequence (line, &is_end) != 0 ||
          is_end)
        break;
      row.caller =
          GPOINTER_TO_INT (g_hash_table_lookup (numbers, dwarf_linecontext (lines, line))) - 1;
      g_array_append_val (rows, row);
      g_hash_table_insert (numbers, line, GUINT_TO_POINTER (rows->len));
    }
}

static void
read_rows (LwFunctionImage *self)
{
  g_autoptr (Dwarf) dwarf = NULL;
  Dwarf_CU *unit = NULL;
  Dwarf_Off offset = 0;
  Dwarf_Lines *lines;
  size_t n_lines;

  self->rows = g_array_new (FALSE, FALSE, sizeof (Row));

  /* With full debug information, inlined calls are frames. */
  if (find_section (self->elf, ".debug_info") != NULL)
    return;

  move_others_away (self, ".rela.debug_line");
  move_others_away (self, ".rel.debug_line");
  dwarf = dwarf_begin_elf (self->elf, DWARF_C_READ, NULL);
  while (dwarf != NULL && self->rows->len == 0 &&
         dwarf_next_lines (dwarf, offset, &offset, &unit, NULL, NULL, &lines, &n_lines) == 0)
    add_rows (self->rows, lines, n_lines);
}

/* The LwInlineCalls that lead to an instruction of a build with -lineinfo, innermost first. Such
 * code has no frames for them, and the debugger tells only of the first. */
GArray *
lw_function_image_list_inline_calls (LwFunctionImage *self, guint64 address)
{
  GArray *calls = g_array_new (FALSE, FALSE, sizeof (LwInlineCall));
  const Row *rows;
  guint end = 0;

  if (self->rows == NULL)
    read_rows (self);
  rows = (const Row *) self->rows->data;
  while (end < self->rows->len && rows[end].offset <= address - self->start)
    end++;
  for (int i = end > 0 ? rows[end - 1].caller : -1; i >= 0; i = rows[i].caller)
    g_array_append_val (calls, rows[i].place);
  return calls;
}
