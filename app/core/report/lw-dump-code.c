#include "core/report/lw-dump-code.h"

#include <string.h>

struct _LwDumpCode
{
  LwElfFile *dump;
  const GArray *modules;
  guint n_unseen;      /* of those, from the first */
  GPtrArray *images;   /* the others that no address has led to */
  GPtrArray *cubins;   /* and those that one has */
  GHashTable *digests; /* by the LwCodeSection, or the LwCubin for its lines */
  gboolean has_mbarriers;
};

LwDumpCode *
lw_dump_code_new (LwElfFile *dump, const GArray *modules)
{
  LwDumpCode *self = g_new (LwDumpCode, 1);

  *self = (LwDumpCode){ dump,
                        modules,
                        modules->len,
                        g_ptr_array_new_with_free_func ((GDestroyNotify) lw_elf_file_unref),
                        g_ptr_array_new_with_free_func ((GDestroyNotify) lw_cubin_free),
                        g_hash_table_new_full (NULL, NULL, NULL, g_free) };
  return self;
}

void
lw_dump_code_free (LwDumpCode *self)
{
  g_hash_table_unref (self->digests);
  g_ptr_array_unref (self->cubins);
  g_ptr_array_unref (self->images);
  g_free (self);
}

static gboolean
has_code_at (LwElfFile *image, guint64 address)
{
  for (gsize i = 1; i < lw_elf_file_count_sections (image); i++)
    {
      GElf_Shdr section = lw_elf_file_get_section_header (image, i);

      if ((section.sh_flags & SHF_EXECINSTR) != 0 && section.sh_addr != 0 &&
          address - section.sh_addr < section.sh_size)
        return TRUE;
    }
  return FALSE;
}

/* The latest comes first. A framework loads hundreds, each as it is needed. */
static gboolean
open_next_module (LwDumpCode *self)
{
  LwElfFile *image = NULL;

  while (image == NULL && self->n_unseen > 0)
    image = lw_elf_file_open_section (self->dump,
                                      g_array_index (self->modules, guint64, --self->n_unseen));
  if (image != NULL)
    g_ptr_array_add (self->images, image);
  return image != NULL;
}

LwCodeSection *
lw_dump_code_find (LwDumpCode *self, guint64 address)
{
  LwCodeSection *code = NULL;

  for (guint i = 0; code == NULL && i < self->cubins->len; i++)
    code = lw_cubin_find_code (self->cubins->pdata[i], address);

  for (guint i = 0; code == NULL && (i < self->images->len || open_next_module (self)); i++)
    if (has_code_at (self->images->pdata[i], address))
      {
        LwCubin *cubin = lw_cubin_new (self->images->pdata[i]);

        g_ptr_array_add (self->cubins, cubin);
        g_ptr_array_remove_index (self->images, i);
        return lw_cubin_find_code (cubin, address);
      }
  return code;
}

/* Leaves out the @width bytes at each place where the loader has put an address. */
static void
add_section (GChecksum *checksum, LwElfFile *image, gsize index, gsize width)
{
  LwSection section = lw_elf_file_get_section (image, index);
  guint64 start = lw_elf_file_get_section_header (image, index).sh_addr;
  g_autofree guint8 *bytes = g_memdup2 (section.data, section.size);

  for (gsize table = 1; section.size > 0 && table < lw_elf_file_count_sections (image); table++)
    {
      GElf_Shdr header = lw_elf_file_get_section_header (image, table);
      GElf_Rela entry;

      if ((header.sh_type != SHT_RELA && header.sh_type != SHT_REL) || header.sh_info != index)
        continue;
      for (int i = 0; lw_elf_file_get_relocation (image, table, i, &entry); i++)
        {
          guint64 offset = entry.r_offset - (entry.r_offset >= start ? start : 0);

          if (offset < section.size)
            memset (bytes + offset, 0, MIN (width, section.size - offset));
        }
    }
  g_checksum_update (checksum, bytes, (gssize) section.size);
}

static const char *
keep_digest (LwDumpCode *self, gpointer key, GChecksum *checksum)
{
  char *digest = g_strdup (g_checksum_get_string (checksum));

  g_hash_table_insert (self->digests, key, digest);
  return digest;
}

static const char *
get_lines_digest (LwDumpCode *self, LwCubin *cubin)
{
  static const char *const names[] = { ".debug_line", ".debug_info" };
  const char *digest = g_hash_table_lookup (self->digests, cubin);
  LwElfFile *image = lw_cubin_get_image (cubin);
  g_autoptr (GChecksum) checksum = NULL;

  if (digest != NULL)
    return digest;
  checksum = g_checksum_new (G_CHECKSUM_MD5);
  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    add_section (checksum, image, lw_elf_file_find_section (image, names[i]), sizeof (guint64));
  return keep_digest (self, cubin, checksum);
}

static const char *
get_digest (LwDumpCode *self, LwCodeSection *code)
{
  const char *digest = g_hash_table_lookup (self->digests, code);
  g_autoptr (GChecksum) checksum = NULL;
  g_autoptr (GArray) mbarriers = NULL;
  const char *symbol;
  guint64 start;

  if (digest != NULL)
    return digest;

  mbarriers = lw_code_section_list_reached (code, LW_OPCODE_MBARRIER);
  self->has_mbarriers |= mbarriers->len > 0;

  checksum = g_checksum_new (G_CHECKSUM_MD5);
  symbol = lw_cubin_find_symbol (code->cubin, code->start, &start);
  g_checksum_update (checksum, (const guchar *) (symbol != NULL ? symbol : ""), -1);
  g_checksum_update (checksum, (const guchar *) get_lines_digest (self, code->cubin), -1);
  add_section (checksum, lw_cubin_get_image (code->cubin), code->index, LW_INSTRUCTION_SIZE);
  return keep_digest (self, code, checksum);
}

void
lw_dump_code_append_name (LwDumpCode *self, GString *text, guint64 address)
{
  LwCodeSection *code = address != 0 ? lw_dump_code_find (self, address) : NULL;

  g_string_append_printf (text, " %s+%" G_GINT64_MODIFIER "x",
                          code != NULL ? get_digest (self, code) : "",
                          address - (code != NULL ? code->start : 0));
}

gboolean
lw_dump_code_has_mbarriers (LwDumpCode *self)
{
  return self->has_mbarriers;
}
