#include "core/system/lw-elf.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FATBIN_MAGIC 0xba55ed50
#define FATBIN_HEADER_SIZE 16
#define FATBIN_FLAG_DEBUG 0x2

static gboolean
read_at (int fd, gpointer buffer, gsize size, guint64 offset)
{
  return offset <= G_MAXINT64 && pread (fd, buffer, size, (off_t) offset) == (gssize) size;
}

static void
note_section (LwElfInfo *info, const char *name)
{
  info->has_debug_info |= g_str_equal (name, ".debug_info") || g_str_equal (name, ".zdebug_info");
  info->has_symbols |= g_str_equal (name, ".symtab");
  info->has_gpu_code |= g_str_equal (name, ".nv_fatbin");
}

/* The section is a row of containers, each a row of images. Both start with a header. That of an
 * image names its source file if the image has lines. */
static void
inspect_images (int fd, const Elf64_Shdr *section, LwElfInfo *info)
{
  guint64 offset = section->sh_offset;
  struct
  {
    guint32 magic_or_kind;
    guint32 header_size;
    guint64 size;
    guint8 unused[20];
    guint32 source_name_size;
    guint64 flags;
  } header;

  while (offset - section->sh_offset < section->sh_size &&
         read_at (fd, &header, sizeof header, offset))
    {
      if (header.magic_or_kind == FATBIN_MAGIC)
        offset += FATBIN_HEADER_SIZE;
      else if (header.header_size < sizeof header || header.size > section->sh_size)
        break;
      else
        {
          info->has_gpu_debug_info |= (header.flags & FATBIN_FLAG_DEBUG) != 0;
          info->has_gpu_lines |= info->has_gpu_debug_info || header.source_name_size > 0;
          offset += header.header_size + header.size;
        }
    }
}

static void
inspect_sections (int fd, guint64 file_size, const Elf64_Ehdr *header, LwElfInfo *info)
{
  guint64 count = header->e_shnum;
  Elf64_Shdr section;
  Elf64_Shdr names;

  /* A count too large for the header is kept in the first section. */
  if (count == 0 && read_at (fd, &section, sizeof section, header->e_shoff))
    count = section.sh_size;

  info->is_truncated =
      header->e_shoff >= file_size || count > (file_size - header->e_shoff) / sizeof section;
  if (info->is_truncated || info->is_core ||
      !read_at (fd, &names, sizeof names, header->e_shoff + header->e_shstrndx * sizeof names))
    return;

  for (guint64 i = 0;
       i < count && read_at (fd, &section, sizeof section, header->e_shoff + i * sizeof section);
       i++)
    {
      char name[16] = "";

      if (read_at (fd, name, sizeof name - 1, names.sh_offset + section.sh_name))
        note_section (info, name);
      if (g_str_equal (name, ".nv_fatbin"))
        inspect_images (fd, &section, info);
    }
}

/* Fails only if the file cannot be read. */
gboolean
lw_elf_inspect (const char *path, LwElfInfo *info, GError **error)
{
  int fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  Elf64_Ehdr header = { 0 };
  struct stat status;
  gssize length = fd >= 0 && fstat (fd, &status) == 0 ? pread (fd, &header, sizeof header, 0) : -1;

  *info = (LwElfInfo){ 0 };
  if (length < 0)
    g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (errno), g_strerror (errno));
  else
    {
      info->is_xz = memcmp (header.e_ident,
                            "\xfd"
                            "7zXZ",
                            5) == 0;
      info->is_elf = memcmp (header.e_ident, ELFMAG, SELFMAG) == 0;
      info->is_core = info->is_elf && header.e_type == ET_CORE;
      info->is_gpu = info->is_elf && header.e_machine == EM_CUDA;
      info->is_program =
          info->is_elf && !info->is_gpu && (header.e_type == ET_EXEC || header.e_type == ET_DYN);
      info->is_truncated = length == 0 || (info->is_elf && length < (gssize) sizeof header);
      if (info->is_elf && !info->is_truncated && header.e_ident[EI_CLASS] == ELFCLASS64 &&
          header.e_shoff != 0)
        inspect_sections (fd, (guint64) status.st_size, &header, info);
    }

  if (fd >= 0)
    close (fd);
  return length >= 0;
}
