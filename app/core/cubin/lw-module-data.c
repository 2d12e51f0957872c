#include "core/cubin/lw-module-data.h"

#include <string.h>

#define R_CUDA_ABS32_LO_32 56
#define R_CUDA_ABS32_HI_32 57

/* With @code, places may have been made addresses. A symbol that cannot be read is left empty. */
static gboolean
find_relocation (LwElfFile *image,
                 gsize section,
                 const LwCodeSection *code,
                 guint64 offset,
                 GElf_Rela *entry,
                 GElf_Sym *symbol)
{
  for (gsize table = 1; section != 0 && table < lw_elf_file_count_sections (image); table++)
    {
      GElf_Shdr header = lw_elf_file_get_section_header (image, table);

      if ((header.sh_type != SHT_RELA && header.sh_type != SHT_REL) || header.sh_info != section)
        continue;
      for (int i = 0; lw_elf_file_get_relocation (image, table, i, entry); i++)
        if ((code != NULL ? lw_code_section_to_offset (code, entry->r_offset) : entry->r_offset) ==
            offset)
          {
            if (!lw_elf_file_get_symbol (image, header.sh_link, (int) GELF_R_SYM (entry->r_info),
                                         symbol))
              *symbol = (GElf_Sym){ 0 };
            return TRUE;
          }
    }
  return FALSE;
}

static gboolean
find_relocated (
    LwElfFile *image, gsize section, const LwCodeSection *code, guint64 offset, GElf_Sym *object)
{
  GElf_Rela entry;

  return find_relocation (image, section, code, offset, &entry, object) && entry.r_addend == 0 &&
         object->st_name != 0 && GELF_ST_TYPE (object->st_info) != STT_FUNC;
}

gboolean
lw_code_section_read_operand (const LwCodeSection *self, guint64 address, guint32 *value)
{
  GElf_Rela entry;
  GElf_Sym object;
  guint64 whole;

  *value = 0;
  if (!find_relocation (lw_cubin_get_image (self->cubin), self->index, self, address - self->start,
                        &entry, &object))
    return TRUE;

  whole = object.st_value + (guint64) entry.r_addend;
  *value = (guint32) (GELF_R_TYPE (entry.r_info) == R_CUDA_ABS32_HI_32 ? whole >> 32 : whole);
  return GELF_ST_TYPE (object.st_info) == STT_OBJECT && object.st_value > G_MAXUINT32 &&
         (GELF_R_TYPE (entry.r_info) == R_CUDA_ABS32_LO_32 ||
          GELF_R_TYPE (entry.r_info) == R_CUDA_ABS32_HI_32);
}

gboolean
lw_code_section_find_operand (const LwCodeSection *self, guint64 address, GElf_Sym *object)
{
  return find_relocated (lw_cubin_get_image (self->cubin), self->index, self, address - self->start,
                         object);
}

gboolean
lw_cubin_find_addressed (LwCubin *self, guint offset, GElf_Sym *object)
{
  LwElfFile *image = lw_cubin_get_image (self);

  return find_relocated (image, lw_elf_file_find_section (image, ".nv.constant4"), NULL, offset,
                         object);
}

static guint
count_objects_like (LwElfFile *image, const GElf_Sym *object)
{
  gsize table = lw_elf_file_find_section (image, ".symtab");
  guint count = 0;
  GElf_Sym other;

  for (int i = 0; lw_elf_file_get_symbol (image, table, i, &other); i++)
    count += other.st_shndx == object->st_shndx && other.st_size == object->st_size;
  return count;
}

static gboolean
is_string (const guint8 *bytes, gsize size)
{
  return memchr (bytes, '\0', size) == bytes + size - 1 &&
         g_utf8_validate ((const char *) bytes, -1, NULL);
}

/* Loading replaces an object's offset by its address. All that is then left to know it by is its
 * size. */
char *
lw_cubin_dup_string (LwCubin *self, const GElf_Sym *object)
{
  LwElfFile *image = lw_cubin_get_image (self);
  LwSection data = lw_elf_file_get_section (image, object->st_shndx);
  const guint8 *found = NULL;

  if (data.data == NULL || object->st_size == 0 || object->st_size > data.size)
    return NULL;
  if (object->st_value <= data.size - object->st_size)
    return is_string (data.data + object->st_value, object->st_size)
               ? g_strdup ((const char *) data.data + object->st_value)
               : NULL;
  if (count_objects_like (image, object) != 1)
    return NULL;

  for (gsize i = 0; i <= data.size - object->st_size; i++)
    if ((i == 0 || data.data[i - 1] == '\0') && is_string (data.data + i, object->st_size))
      {
        if (found != NULL)
          return NULL;
        found = data.data + i;
      }
  return g_strdup ((const char *) found);
}
