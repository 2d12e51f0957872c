#include "core/cubin/lw-inline-calls.h"

#include <string.h>

/* Above the end of any function. */
#define ELSEWHERE (G_GUINT64_CONSTANT (1) << 40)

/* NVIDIA's line table gives each inlined row the number of the row that holds its call. */
typedef struct
{
  guint64 offset;
  LwInlineCall place;
  int caller; /* an earlier row, or -1 */
} Row;

/* Every function's rows start at address 0, and are numbered from there. libdw sorts them all into
 * one list, and so the numbers hold only for the function that comes first: make it this one. */
static void
move_others_away (const LwCodeSection *self, const char *relocations)
{
  LwElfFile *image = lw_cubin_get_image (self->cubin);
  LwSection lines = lw_elf_file_get_named_section (image, ".debug_line");
  gsize table = lw_elf_file_find_section (image, relocations);
  gsize symbols = lw_elf_file_get_section_header (image, table).sh_link;
  GElf_Rela entry;

  if (lines.size < sizeof (guint64))
    return;

  for (int i = 0; lw_elf_file_get_relocation (image, table, i, &entry); i++)
    {
      guint64 address = ELSEWHERE;
      GElf_Sym symbol;

      if (lw_elf_file_get_symbol (image, symbols, (int) GELF_R_SYM (entry.r_info), &symbol) &&
          symbol.st_shndx == self->index && lw_code_section_to_offset (self, symbol.st_value) == 0)
        address = (guint64) entry.r_addend;
      address = GUINT64_TO_LE (address);
      if (entry.r_offset <= lines.size - sizeof address)
        memcpy ((guint8 *) lines.data + entry.r_offset, &address, sizeof address);
    }
}

static void
add_rows (GArray *rows, Dwarf *dwarf, Dwarf_Lines *lines, size_t n_lines)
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
      if (row.caller >= 0)
        row.place.function = g_intern_string (dwarf_linefunctionname (dwarf, line));
      g_array_append_val (rows, row);
      g_hash_table_insert (numbers, line, GUINT_TO_POINTER (rows->len));
    }
}

static void
read_rows (LwCodeSection *self)
{
  LwElfFile *image = lw_cubin_get_image (self->cubin);
  g_autoptr (Dwarf) dwarf = NULL;
  Dwarf_CU *unit = NULL;
  Dwarf_Off offset = 0;
  Dwarf_Lines *lines;
  size_t n_lines;

  self->rows = g_array_new (FALSE, FALSE, sizeof (Row));

  /* With full debug information, inlined calls are frames. */
  if (lw_elf_file_find_section (image, ".debug_info") != 0)
    return;

  move_others_away (self, ".rela.debug_line");
  move_others_away (self, ".rel.debug_line");
  dwarf = lw_elf_file_begin_dwarf (image);
  while (dwarf != NULL && self->rows->len == 0 &&
         dwarf_next_lines (dwarf, offset, &offset, &unit, NULL, NULL, &lines, &n_lines) == 0)
    add_rows (self->rows, dwarf, lines, n_lines);
}

GArray *
lw_code_section_list_inline_calls (LwCodeSection *self, guint64 address)
{
  GArray *calls = g_array_new (FALSE, FALSE, sizeof (LwInlineCall));
  const Row *rows;
  guint end = 0;

  if (self->rows == NULL)
    read_rows (self);
  rows = (const Row *) self->rows->data;
  while (end < self->rows->len && rows[end].offset <= address - self->start)
    end++;
  for (int i = (int) end - 1; i >= 0; i = rows[i].caller)
    g_array_append_val (calls, rows[i].place);
  return calls;
}
