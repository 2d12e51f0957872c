/* libelf reads everything but the section headers of a dump. It would make a descriptor for each as
 * it opens the file: 270 MB and over 100 ms for the 845,000 sections of a full GPU. */

#include "core/system/lw-elf-file.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <string.h>
#include <unistd.h>

#include "core/base/lw-file-access.h"

struct _LwElfFile
{
  GBytes *bytes;
  GElf_Ehdr header;
  gboolean is_truncated;
  gsize n_sections;
  Elf *elf;            /* NULL for a dump */
  const guint8 *table; /* a dump's section headers */

  /* A file of another machine is a sparse copy, whose parts come as they are needed. */
  char *far_path;
  char *copy;
};

/* Given only the first bytes, libelf does not get to the sections. Those that are missing are 0. */
static GElf_Ehdr
read_header (gconstpointer data, gsize size)
{
  Elf64_Ehdr start = { 0 };
  GElf_Ehdr header = { 0 };
  Elf *elf;

  if (size > 0)
    memcpy (&start, data, MIN (size, sizeof start));
  elf_version (EV_CURRENT);
  elf = elf_memory ((char *) &start, sizeof start);
  gelf_getehdr (elf, &header);
  elf_end (elf);
  return header;
}

/* FALSE if that part stays zeros, as it does once the file has changed. */
static gboolean
load (LwElfFile *self, guint64 offset, guint64 size)
{
  g_autofree char *copy =
      self->far_path != NULL ? lw_file_fetch (self->far_path, offset, size) : NULL;

  return g_strcmp0 (copy, self->copy) == 0;
}

static gboolean
load_section (LwElfFile *self, gsize section)
{
  GElf_Shdr header =
      self->far_path != NULL ? lw_elf_file_get_section_header (self, section) : (GElf_Shdr){ 0 };

  return header.sh_type == SHT_NOBITS || load (self, header.sh_offset, header.sh_size);
}

static gsize
count_dump_sections (LwElfFile *self, const guint8 *data, gsize size)
{
  guint64 count = self->header.e_shnum;

  if (self->header.e_ident[EI_CLASS] != ELFCLASS64 || self->header.e_shoff == 0 ||
      self->header.e_shoff > size)
    return 0;

  self->table = data + self->header.e_shoff;
  self->n_sections = (size - self->header.e_shoff) / sizeof (Elf64_Shdr);
  /* A count too large for the header is kept in the first section. */
  if (count == 0)
    count = lw_elf_file_get_section_header (self, 0).sh_size;
  return count <= self->n_sections ? count : 0;
}

static LwElfFile *
elf_file_new (GBytes *bytes, const char *far_path, const char *copy)
{
  LwElfFile *self = g_rc_box_new0 (LwElfFile);
  gsize size;
  const guint8 *data = g_bytes_get_data (bytes, &size);

  self->bytes = g_bytes_ref (bytes);
  self->far_path = g_strdup (far_path);
  self->copy = g_strdup (copy);
  self->header = read_header (data, size);
  /* A GPU module is small, and is also read as plain bytes. */
  if (self->header.e_type != ET_CORE)
    load (self, self->header.e_machine == EM_CUDA ? 0 : self->header.e_shoff, G_MAXUINT64);
  if (self->header.e_type == ET_CORE)
    self->n_sections = count_dump_sections (self, data, size);
  else
    elf_getshdrnum (self->elf = elf_memory ((char *) data, size), &self->n_sections);
  self->is_truncated = self->header.e_shoff != 0 && self->n_sections == 0;
  return self;
}

LwElfFile *
lw_elf_file_new (GBytes *bytes)
{
  return elf_file_new (bytes, NULL, NULL);
}

/* libelf unpacks sections in place, so it gets private pages. A dump's must not count as memory. */
LwElfFile *
lw_elf_file_open (const char *path, GError **error)
{
  g_autofree char *copy = lw_file_fetch_latest (path, sizeof (Elf64_Ehdr));
  int fd = copy != NULL ? open (copy, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
  g_autoptr (GMappedFile) file = NULL;
  g_autoptr (GBytes) bytes = NULL;
  Elf64_Ehdr start;
  gssize length = fd >= 0 ? pread (fd, &start, sizeof start, 0) : -1;

  if (length < 0)
    g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (errno), g_strerror (errno));
  else if (read_header (&start, (gsize) length).e_ident[EI_CLASS] == ELFCLASSNONE)
    bytes = g_bytes_new (&start, (gsize) length);
  else if ((file = g_mapped_file_new_from_fd (fd, start.e_type != ET_CORE, error)) != NULL)
    bytes = g_mapped_file_get_bytes (file);

  if (fd >= 0)
    close (fd);
  if (bytes == NULL)
    return NULL;
  return lw_path_is_far (path) ? elf_file_new (bytes, path, copy) : lw_elf_file_new (bytes);
}

LwElfFile *
lw_elf_file_ref (LwElfFile *self)
{
  return g_rc_box_acquire (self);
}

static void
elf_file_clear (gpointer data)
{
  LwElfFile *self = data;

  elf_end (self->elf);
  g_bytes_unref (self->bytes);
  g_free (self->far_path);
  g_free (self->copy);
}

void
lw_elf_file_unref (LwElfFile *self)
{
  g_rc_box_release_full (self, elf_file_clear);
}

GBytes *
lw_elf_file_get_bytes (LwElfFile *self)
{
  return self->bytes;
}

const GElf_Ehdr *
lw_elf_file_get_header (LwElfFile *self)
{
  return &self->header;
}

gboolean
lw_elf_file_is_truncated (LwElfFile *self)
{
  return self->is_truncated;
}

gsize
lw_elf_file_count_sections (LwElfFile *self)
{
  return self->n_sections;
}

GElf_Shdr
lw_elf_file_get_section_header (LwElfFile *self, gsize section)
{
  GElf_Shdr header = { 0 };

  if (self->table == NULL)
    gelf_getshdr (elf_getscn (self->elf, section), &header);
  else if (section < self->n_sections &&
           load (self, self->header.e_shoff + section * sizeof header, sizeof header))
    memcpy (&header, self->table + section * sizeof header, sizeof header);
  return header;
}

LwElfFile *
lw_elf_file_open_section (LwElfFile *self, gsize section)
{
  GElf_Shdr header = lw_elf_file_get_section_header (self, section);
  g_autoptr (GBytes) bytes = NULL;

  if (g_bytes_get_region (self->bytes, 1, header.sh_offset, header.sh_size) == NULL ||
      !load_section (self, section))
    return NULL;
  bytes = g_bytes_new_from_bytes (self->bytes, header.sh_offset, header.sh_size);
  return lw_elf_file_new (bytes);
}

gsize
lw_elf_file_find_section (LwElfFile *self, const char *name)
{
  gsize names;

  if (elf_getshdrstrndx (self->elf, &names) != 0 || !load_section (self, names))
    return 0;
  for (gsize i = 1; i < self->n_sections; i++)
    if (g_strcmp0 (elf_strptr (self->elf, names, lw_elf_file_get_section_header (self, i).sh_name),
                   name) == 0)
      return i;
  return 0;
}

static Elf_Data *
get_data (LwElfFile *self, gsize section)
{
  Elf_Data *data = section != 0 && load_section (self, section)
                       ? elf_getdata (elf_getscn (self->elf, section), NULL)
                       : NULL;

  return data != NULL && data->d_buf != NULL ? data : NULL;
}

LwSection
lw_elf_file_get_section (LwElfFile *self, gsize section)
{
  const Elf_Data *data = get_data (self, section);

  return data != NULL ? (LwSection){ data->d_buf, data->d_size } : (LwSection){ 0 };
}

LwSection
lw_elf_file_get_named_section (LwElfFile *self, const char *name)
{
  return lw_elf_file_get_section (self, lw_elf_file_find_section (self, name));
}

const char *
lw_elf_file_get_string (LwElfFile *self, gsize table, gsize offset)
{
  gsize strings = lw_elf_file_get_section_header (self, table).sh_link;
  const char *text = load_section (self, strings) ? elf_strptr (self->elf, strings, offset) : NULL;

  return text != NULL ? text : "";
}

gboolean
lw_elf_file_get_symbol (LwElfFile *self, gsize table, int index, GElf_Sym *symbol)
{
  return gelf_getsym (get_data (self, table), index, symbol) != NULL;
}

gboolean
lw_elf_file_get_relocation (LwElfFile *self, gsize table, int index, GElf_Rela *entry)
{
  Elf_Data *data = get_data (self, table);
  GElf_Rel plain;

  if (gelf_getrel (data, index, &plain) == NULL)
    return gelf_getrela (data, index, entry) != NULL;
  *entry = (GElf_Rela){ plain.r_offset, plain.r_info };
  return TRUE;
}

gboolean
lw_elf_file_get_dynamic (LwElfFile *self, gsize table, int index, GElf_Dyn *entry)
{
  return gelf_getdyn (get_data (self, table), index, entry) != NULL;
}

const char *
lw_elf_file_get_debug_link (LwElfFile *self)
{
  return get_data (self, lw_elf_file_find_section (self, ".gnu_debuglink")) != NULL
             ? dwelf_elf_gnu_debuglink (self->elf, &(GElf_Word){ 0 })
             : NULL;
}

static gboolean
load_debug_sections (LwElfFile *self)
{
  gboolean is_loaded = TRUE;

  if (self->far_path == NULL)
    return TRUE;
  if (lw_elf_file_find_section (self, ".debug_line") == 0 &&
      lw_elf_file_find_section (self, ".zdebug_line") == 0)
    return FALSE;
  for (gsize i = 1; i < self->n_sections; i++)
    {
      GElf_Shdr header = lw_elf_file_get_section_header (self, i);

      if (header.sh_type == SHT_PROGBITS && !(header.sh_flags & SHF_ALLOC))
        is_loaded &= load_section (self, i);
    }
  return is_loaded;
}

LwSection
lw_elf_file_get_range (LwElfFile *self, guint64 offset, guint64 size)
{
  const guint8 *data = g_bytes_get_region (self->bytes, 1, offset, size);

  return data != NULL && load (self, offset, size) ? (LwSection){ data, size } : (LwSection){ 0 };
}

char *
lw_elf_file_fetch_symbols (const char *path)
{
  g_autoptr (LwElfFile) self = lw_path_is_far (path) ? lw_elf_file_open (path, NULL) : NULL;
  gboolean is_loaded = self != NULL;

  if (!lw_path_is_far (path))
    return g_strdup (path);
  for (gsize i = 1; is_loaded && i < self->n_sections; i++)
    {
      GElf_Shdr header = lw_elf_file_get_section_header (self, i);

      if (!(header.sh_flags & SHF_ALLOC) ||
          (header.sh_type != SHT_PROGBITS && header.sh_type != SHT_RELA))
        is_loaded = load_section (self, i);
    }
  return is_loaded ? g_strdup (self->copy) : NULL;
}

Dwarf *
lw_elf_file_begin_dwarf (LwElfFile *self)
{
  return self->elf != NULL && load_debug_sections (self)
             ? dwarf_begin_elf (self->elf, DWARF_C_READ, NULL)
             : NULL;
}
