#include "core/cubin/lw-cubin-variables.h"

#include <string.h>

#include "core/cubin/lw-inline-calls.h"

static gboolean
find_symbol (LwCodeSection *kernel, LwAddress address, LwVariablePlace *place)
{
  LwElfFile *image = lw_cubin_get_image (kernel->cubin);
  gsize table = lw_elf_file_find_section (image, ".symtab");
  gsize global = lw_elf_file_find_section (image, ".nv.global");
  gsize initialised = lw_elf_file_find_section (image, ".nv.global.init");
  guint64 start;
  g_autofree char *name = g_strconcat (
      ".nv.shared.", lw_cubin_find_symbol (kernel->cubin, kernel->start, &start), NULL);
  gsize shared = lw_elf_file_find_section (image, name);
  GElf_Sym symbol;

  for (int i = 0; lw_elf_file_get_symbol (image, table, i, &symbol); i++)
    if (GELF_ST_TYPE (symbol.st_info) == STT_OBJECT && symbol.st_shndx != SHN_UNDEF &&
        address.offset - symbol.st_value < symbol.st_size &&
        (address.space == LW_SPACE_SHARED
             ? symbol.st_shndx == shared
             : symbol.st_shndx == global || symbol.st_shndx == initialised))
      {
        *place =
            (LwVariablePlace){ g_strdup (lw_elf_file_get_string (image, table, symbol.st_name)),
                               symbol.st_size, (gint64) (address.offset - symbol.st_value) };
        return TRUE;
      }
  return FALSE;
}

static gboolean
swap_names (LwElfFile *image, GByteArray *copy, const char *first, const char *second)
{
  const GElf_Ehdr *header = lw_elf_file_get_header (image);
  const gsize sections[] = { lw_elf_file_find_section (image, first),
                             lw_elf_file_find_section (image, second) };

  for (guint i = 0; i < G_N_ELEMENTS (sections); i++)
    {
      guint32 name =
          GUINT32_TO_LE (lw_elf_file_get_section_header (image, sections[1 - i]).sh_name);
      guint64 offset = header->e_shoff + sections[i] * sizeof (Elf64_Shdr);

      if (sections[i] == 0 || offset > copy->len - sizeof name)
        return FALSE;
      memcpy (copy->data + offset, &name, sizeof name);
    }
  return TRUE;
}

/* The PTX has a line table of its own. libdw reads it once it has the usual name. 0 if there is
 * none.
 */
static guint
find_ptx_line (LwElfFile *image, guint64 instruction)
{
  g_autoptr (GByteArray) copy =
      g_bytes_unref_to_array (g_bytes_ref (lw_elf_file_get_bytes (image)));
  g_autoptr (GBytes) bytes = NULL;
  g_autoptr (LwElfFile) renamed = NULL;
  g_autoptr (LwCubin) cubin = NULL;
  g_autoptr (GArray) lines = NULL;
  LwCodeSection *code;

  if (!swap_names (image, copy, ".debug_line", ".nv_debug_line_sass") ||
      !(swap_names (image, copy, ".rela.debug_line", ".rela.nv_debug_line_sass") ||
        swap_names (image, copy, ".rel.debug_line", ".rel.nv_debug_line_sass")))
    return 0;

  bytes = g_byte_array_free_to_bytes (g_steal_pointer (&copy));
  renamed = lw_elf_file_new (bytes);
  cubin = lw_cubin_new (renamed);
  code = lw_cubin_find_code (cubin, instruction);
  lines = code != NULL ? lw_code_section_list_inline_calls (code, instruction) : NULL;
  return lines != NULL && lines->len > 0 ? (guint) g_array_index (lines, LwInlineCall, 0).line : 0;
}

gboolean
lw_code_section_find_variable (LwCodeSection *kernel,
                               guint64 instruction,
                               LwAddress address,
                               LwVariablePlace *place)
{
  LwElfFile *image = lw_cubin_get_image (kernel->cubin);
  LwSection ptx = lw_elf_file_get_named_section (image, ".nv_debug_ptx_txt");

  return find_symbol (kernel, address, place) ||
         (address.space == LW_SPACE_SHARED && ptx.size > 0 &&
          lw_ptx_find_shared_variable (ptx, find_ptx_line (image, instruction), place));
}
