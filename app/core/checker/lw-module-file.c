#include "core/checker/lw-module-file.h"

#include <dwarf.h>
#include <string.h>

#include "core/system/lw-toolkit.h"

#define R_CUDA_64 2
#define SECTION_SHIFT 32

typedef struct
{
  LwElfFile *image;
  Dwarf *dwarf;
} LineTable;

struct _LwModuleFile
{
  LwCubin *cubin;
  LineTable source;
  LineTable ptx;
  GHashTable *ptx_texts; /* an array of lines for each section of PTX, by its index */
};

static void
write_header (LwElfFile *image, gsize index, const GElf_Shdr *header)
{
  gsize size;
  guint8 *data = (guint8 *) g_bytes_get_data (lw_elf_file_get_bytes (image), &size);
  guint64 table = lw_elf_file_get_header (image)->e_shoff;

  if (table <= size && index < (size - table) / sizeof *header)
    memcpy (data + table + index * sizeof *header, header, sizeof *header);
}

static gboolean
is_code (LwElfFile *image, gsize index)
{
  return (lw_elf_file_get_section_header (image, index).sh_flags & SHF_EXECINSTR) != 0;
}

static void
relocate (LwElfFile *image, const char *name)
{
  LwSection section = lw_elf_file_get_named_section (image, name);
  g_autofree char *rela = g_strconcat (".rela", name, NULL);
  g_autofree char *rel = g_strconcat (".rel", name, NULL);
  const gsize tables[] = { lw_elf_file_find_section (image, rela),
                           lw_elf_file_find_section (image, rel) };
  GElf_Rela entry;
  GElf_Sym symbol;

  for (guint t = 0; t < G_N_ELEMENTS (tables) && section.size >= sizeof (guint64); t++)
    for (int i = 0; lw_elf_file_get_relocation (image, tables[t], i, &entry); i++)
      if (GELF_R_TYPE (entry.r_info) == R_CUDA_64 &&
          entry.r_offset <= section.size - sizeof (guint64) &&
          lw_elf_file_get_symbol (image, lw_elf_file_get_section_header (image, tables[t]).sh_link,
                                  (int) GELF_R_SYM (entry.r_info), &symbol) &&
          is_code (image, symbol.st_shndx))
        {
          guint64 address = ((guint64) symbol.st_shndx << SECTION_SHIFT) + symbol.st_value +
                            (guint64) entry.r_addend;

          memcpy ((guint8 *) section.data + entry.r_offset, &address, sizeof address);
        }
}

/* Gives each function an address of its own, as the driver would. libdw reads only the line table
 * that is called .debug_line, so the section @lines gets that name. */
static LwElfFile *
load (const char *path, const char *lines)
{
  g_autoptr (LwElfFile) image = lw_elf_file_open (path, NULL);
  g_autoptr (GBytes) nothing = g_bytes_new (NULL, 0);
  GElf_Shdr header;
  gsize usual;

  if (image == NULL || lw_elf_file_get_header (image)->e_machine != EM_CUDA ||
      lw_elf_file_get_header (image)->e_type == ET_CORE)
    return lw_elf_file_new (nothing);

  relocate (image, lines);
  relocate (image, ".debug_info");
  for (gsize i = 1; i < lw_elf_file_count_sections (image); i++)
    if (is_code (image, i))
      {
        header = lw_elf_file_get_section_header (image, i);
        header.sh_addr = (guint64) i << SECTION_SHIFT;
        write_header (image, i, &header);
      }

  usual = lw_elf_file_find_section (image, ".debug_line");
  header = lw_elf_file_get_section_header (image, lw_elf_file_find_section (image, lines));
  header.sh_name = lw_elf_file_get_section_header (image, usual).sh_name;
  if (usual != 0)
    write_header (image, usual, &header);
  return lw_elf_file_new (lw_elf_file_get_bytes (image));
}

static LineTable
line_table_open (const char *path, const char *lines)
{
  LwElfFile *image = load (path, lines);

  return (LineTable){ image, lw_elf_file_begin_dwarf (image) };
}

static void
line_table_clear (LineTable *self)
{
  dwarf_end (self->dwarf);
  lw_elf_file_unref (self->image);
}

/* The file, or NULL. */
static const char *
line_table_find (const LineTable *self, guint64 address, int *line)
{
  Dwarf_CU *unit = NULL;
  Dwarf_Off offset = 0;
  Dwarf_Lines *lines;
  size_t n_lines;

  while (self->dwarf != NULL &&
         dwarf_next_lines (self->dwarf, offset, &offset, &unit, NULL, NULL, &lines, &n_lines) == 0)
    {
      Dwarf_Addr found = 0;
      Dwarf_Line *row;
      size_t low = 0;

      for (size_t high = n_lines; low < high;)
        {
          size_t middle = low + (high - low) / 2;

          dwarf_lineaddr (dwarf_onesrcline (lines, middle), &found);
          if (found <= address)
            low = middle + 1;
          else
            high = middle;
        }
      row = low > 0 ? dwarf_onesrcline (lines, low - 1) : NULL;
      if (dwarf_lineaddr (row, &found) == 0 && (found ^ address) >> SECTION_SHIFT == 0 &&
          dwarf_lineno (row, line) == 0 && *line > 0)
        {
          const char *file = dwarf_linesrc (row, NULL, NULL);

          return file != NULL ? file : "";
        }
    }
  return NULL;
}

LwModuleFile *
lw_module_file_open (const char *path)
{
  LwModuleFile *self = g_new0 (LwModuleFile, 1);
  g_autoptr (LwElfFile) image = load (path, ".debug_line");

  self->cubin = lw_cubin_new (image);
  self->source = line_table_open (path, ".debug_line");
  self->ptx = line_table_open (path, ".nv_debug_line_sass");
  self->ptx_texts = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);
  return self;
}

void
lw_module_file_free (LwModuleFile *self)
{
  g_hash_table_unref (self->ptx_texts);
  line_table_clear (&self->source);
  line_table_clear (&self->ptx);
  lw_cubin_free (self->cubin);
  g_free (self);
}

LwCodeSection *
lw_cubin_find_named_code (LwCubin *cubin, const char *function)
{
  LwElfFile *image = lw_cubin_get_image (cubin);
  g_autofree char *name = g_strconcat (".text.", function, NULL);
  guint64 start =
      lw_elf_file_get_section_header (image, lw_elf_file_find_section (image, name)).sh_addr;

  return start != 0 ? lw_cubin_find_code (cubin, start) : NULL;
}

LwCodeSection *
lw_module_file_find_code (LwModuleFile *self, const char *function)
{
  return lw_cubin_find_named_code (self->cubin, function);
}

static Dwarf_Word
get_number (Dwarf_Die *scope, guint name)
{
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;

  dwarf_formudata (dwarf_attr (scope, name, &attribute), &number);
  return number;
}

/* Appends the calls in @scope that @address was inlined by, innermost first. */
static gboolean
add_calls (Dwarf_Die *scope, Dwarf_Files *files, guint64 address, GArray *places)
{
  Dwarf_Die inner;

  for (int end = dwarf_child (scope, &inner); !end; end = dwarf_siblingof (&inner, &inner))
    if (dwarf_haspc (&inner, address) > 0)
      {
        LwInlineCall call = {
          .file = dwarf_filesrc (files, get_number (&inner, DW_AT_call_file), NULL, NULL),
          .line = (int) get_number (&inner, DW_AT_call_line),
        };

        add_calls (&inner, files, address, places);
        g_array_append_val (places, call);
        return TRUE;
      }
  return FALSE;
}

static void
add_debug_places (LwModuleFile *self, guint64 address, GArray *places)
{
  LwInlineCall place = { 0 };
  Dwarf_Files *files;
  Dwarf_Die root;

  place.file = line_table_find (&self->source, address, &place.line);
  if (place.file == NULL)
    return;

  g_array_append_val (places, place);
  for (Dwarf_CU *unit = NULL;
       dwarf_get_units (self->source.dwarf, unit, &unit, NULL, NULL, &root, NULL) == 0;)
    if (dwarf_getsrcfiles (&root, &files, NULL) == 0 && add_calls (&root, files, address, places))
      return;
}

GPtrArray *
lw_module_file_list_code_at (LwModuleFile *self, guint64 offset, int line)
{
  GPtrArray *found = g_ptr_array_new ();

  for (guint64 i = 1; i < lw_elf_file_count_sections (self->source.image); i++)
    {
      guint64 address = (i << SECTION_SHIFT) + (guint32) offset;
      LwCodeSection *code;
      int other;

      if (line_table_find (&self->source, address, &other) != NULL && other == line &&
          (code = lw_cubin_find_code (self->cubin, address)) != NULL)
        g_ptr_array_add (found, code);
    }
  return found;
}

GArray *
lw_module_file_list_lines (LwModuleFile *self, LwCodeSection *code, guint64 offset)
{
  GArray *places = lw_code_section_list_inline_calls (code, code->start + offset);

  if (places->len == 0)
    add_debug_places (self, code->start + offset, places);
  for (guint i = places->len; i-- > 0;)
    if (g_array_index (places, LwInlineCall, i).file == NULL ||
        g_array_index (places, LwInlineCall, i).line <= 0)
      g_array_remove_index (places, i);
  return places;
}

const char *
lw_module_file_find_line (LwModuleFile *self, LwCodeSection *code, guint64 offset, int *line)
{
  g_autoptr (GArray) places = lw_module_file_list_lines (self, code, offset);
  const LwInlineCall *best = places->len > 0 ? &g_array_index (places, LwInlineCall, 0) : NULL;

  for (guint i = places->len; i-- > 0;)
    if (!lw_toolkit_owns_source (g_array_index (places, LwInlineCall, i).file))
      best = &g_array_index (places, LwInlineCall, i);
  *line = best != NULL ? best->line : 0;
  return best != NULL ? best->file : NULL;
}

/* Each line ends in a zero. */
static const GPtrArray *
get_ptx_lines (LwModuleFile *self, gsize index)
{
  GPtrArray *lines = g_hash_table_lookup (self->ptx_texts, GSIZE_TO_POINTER (index));
  LwSection rest = lw_elf_file_get_section (self->ptx.image, index);
  const guint8 *end;

  if (lines != NULL)
    return lines;

  lines = g_ptr_array_new ();
  while (rest.size > 0 && (end = memchr (rest.data, '\0', rest.size)) != NULL)
    {
      g_ptr_array_add (lines, (gpointer) rest.data);
      rest = (LwSection){ end + 1, rest.size - (gsize) (end + 1 - rest.data) };
    }
  g_hash_table_insert (self->ptx_texts, GSIZE_TO_POINTER (index), lines);
  return lines;
}

const char *
lw_module_file_find_ptx (LwModuleFile *self, LwCodeSection *code, guint64 offset)
{
  int line = 0;
  const char *file = line_table_find (&self->ptx, code->start + offset, &line);
  /* A module that was linked from several has a section for each. */
  const char *name = file != NULL ? strstr (file, ".nv_debug_ptx_txt") : NULL;
  const GPtrArray *lines = get_ptx_lines (
      self, lw_elf_file_find_section (self->ptx.image, name != NULL ? name : ".nv_debug_ptx_txt"));

  return file != NULL && (guint) line <= lines->len ? lines->pdata[line - 1] : NULL;
}
