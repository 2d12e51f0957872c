#include "core/system/lw-elf.h"

#include <string.h>

#include "core/base/lw-file-access.h"
#include "core/system/lw-elf-file.h"

#define XZ_MAGIC "\3757zXZ"
#define FATBIN_MAGIC 0xba55ed50
#define FATBIN_HEADER_SIZE 16
#define FATBIN_FLAG_DEBUG 0x2

/* The section is a row of containers, each a row of images. Both start with a header. That of an
 * image names its source file if the image has lines. */
static void
inspect_images (LwSection fatbin, LwElfInfo *info)
{
  struct
  {
    guint32 magic_or_kind;
    guint32 header_size;
    guint64 size;
    guint8 unused[20];
    guint32 source_name_size;
    guint64 flags;
  } header;

  for (guint64 offset = 0; offset + sizeof header <= fatbin.size;)
    {
      memcpy (&header, fatbin.data + offset, sizeof header);
      if (header.magic_or_kind == FATBIN_MAGIC)
        offset += FATBIN_HEADER_SIZE;
      else if (header.header_size < sizeof header || header.size > fatbin.size)
        break;
      else
        {
          info->has_gpu_debug_info |= (header.flags & FATBIN_FLAG_DEBUG) != 0;
          info->has_gpu_lines |= info->has_gpu_debug_info || header.source_name_size > 0;
          offset += header.header_size + header.size;
        }
    }
}

static gboolean
starts_with (GBytes *bytes, const char *magic)
{
  gconstpointer start = g_bytes_get_region (bytes, strlen (magic), 0, 1);

  return start != NULL && memcmp (start, magic, strlen (magic)) == 0;
}

/* Among the libraries and symbols that it needs or offers. */
static gboolean
has_dynamic_name (LwElfFile *file, const char *part)
{
  LwSection strings = lw_elf_file_get_named_section (file, ".dynstr");

  return strings.size > 0 && memmem (strings.data, strings.size, part, strlen (part)) != NULL;
}

gboolean
lw_elf_inspect (const char *path, LwElfInfo *info, GError **error)
{
  g_autoptr (LwElfFile) file = lw_elf_file_open (path, error);
  const GElf_Ehdr *header;
  GBytes *bytes;
  gsize fatbin;

  *info = (LwElfInfo){ 0 };
  if (file == NULL)
    return FALSE;

  bytes = lw_elf_file_get_bytes (file);
  header = lw_elf_file_get_header (file);
  info->is_xz = starts_with (bytes, XZ_MAGIC);
  info->is_elf = starts_with (bytes, ELFMAG);
  info->is_core = header->e_type == ET_CORE;
  info->is_gpu = header->e_machine == EM_CUDA;
  info->is_program = !info->is_gpu && (header->e_type == ET_EXEC || header->e_type == ET_DYN);
  info->is_truncated = lw_elf_file_is_truncated (file) ||
                       g_bytes_get_size (bytes) < (info->is_elf ? sizeof *header : 1);

  fatbin = lw_elf_file_find_section (file, ".nv_fatbin");
  info->has_debug_info = lw_elf_file_find_section (file, ".debug_info") != 0 ||
                         lw_elf_file_find_section (file, ".zdebug_info") != 0;
  info->has_symbols = lw_elf_file_find_section (file, ".symtab") != 0;
  info->has_asan = has_dynamic_name (file, "__asan_") || has_dynamic_name (file, "libasan.so");
  info->links_cuda = has_dynamic_name (file, "libcuda");
  info->has_gpu_code = fatbin != 0;
  inspect_images (lw_elf_file_get_section (file, fatbin), info);
  return TRUE;
}

GStrv
lw_elf_list_own_libraries (const char *path)
{
  g_autoptr (LwElfFile) file = lw_elf_file_open (path, NULL);
  gsize table = file != NULL ? lw_elf_file_find_section (file, ".dynamic") : 0;
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autoptr (GStrvBuilder) found = g_strv_builder_new ();
  g_autoptr (GString) run_path = g_string_new ("$ORIGIN");
  g_autofree char *origin = g_path_get_dirname (lw_path_get_native (path));
  g_auto (GStrv) folders = NULL;
  GElf_Dyn entry;

  for (int i = 0; table != 0 && lw_elf_file_get_dynamic (file, table, i, &entry); i++)
    if (entry.d_tag == DT_NEEDED)
      g_ptr_array_add (names, (gpointer) lw_elf_file_get_string (file, table, entry.d_un.d_val));
    else if (entry.d_tag == DT_RUNPATH || entry.d_tag == DT_RPATH)
      g_string_append_printf (run_path, ":%s",
                              lw_elf_file_get_string (file, table, entry.d_un.d_val));

  g_string_replace (run_path, "$ORIGIN", origin, 0);
  folders = g_strsplit (run_path->str, ":", -1);
  for (guint i = 0; i < names->len; i++)
    for (guint j = 0; folders[j] != NULL; j++)
      {
        g_autofree char *joined = g_build_filename (folders[j], names->pdata[i], NULL);
        g_autofree char *native = g_canonicalize_filename (joined, origin);
        g_autofree char *library = lw_path_dup_beside (path, native);

        if (lw_file_test (library, G_FILE_TEST_IS_REGULAR))
          g_strv_builder_add (found, library);
      }
  return g_strv_builder_end (found);
}

static char *
demangle_plainly (const char *symbol)
{
  g_autoptr (GString) name = g_string_new (NULL);
  gboolean is_nested = g_str_has_prefix (symbol, "_ZN");
  char *p = (char *) symbol;

  if (!g_str_has_prefix (symbol, "_Z"))
    return g_strndup (symbol, strcspn (symbol, ".@"));

  p += strlen ("_Z");
  for (p += strspn (p, "NLK"); g_ascii_isdigit (*p) && (is_nested || name->len == 0);)
    {
      guint64 length = g_ascii_strtoull (p, &p, 10);

      if (length > strlen (p))
        return NULL;
      g_string_append (name, name->len > 0 ? "::" : "");
      g_string_append_len (name, p, (gssize) length);
      p += length;
    }
  return name->len > 0 && (!is_nested || *p == 'E' || *p == 'I') ? g_strdup (name->str) : NULL;
}

GStrv
lw_elf_list_functions (const char *path)
{
  g_autoptr (LwElfFile) file = lw_elf_file_open (path, NULL);
  gsize table = file != NULL ? lw_elf_file_find_section (file, ".symtab") : 0;
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  GElf_Sym symbol;

  for (int i = 0; table != 0 && lw_elf_file_get_symbol (file, table, i, &symbol); i++)
    {
      g_autofree char *name =
          GELF_ST_TYPE (symbol.st_info) == STT_FUNC && symbol.st_shndx != SHN_UNDEF
              ? demangle_plainly (lw_elf_file_get_string (file, table, symbol.st_name))
              : NULL;

      if (name != NULL && g_utf8_validate (name, -1, NULL))
        g_strv_builder_add (names, name);
    }
  return g_strv_builder_end (names);
}
