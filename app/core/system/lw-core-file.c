#include "core/system/lw-core-file.h"

#include <string.h>
#include <sys/procfs.h>

#include "core/base/lw-file-access.h"
#include "core/base/lw-text.h"
#include "core/system/lw-elf.h"

#define PAGE_BYTES 4096
#define DUMP_SUFFIX ".nvcudmp"

/* An entry of the note NT_FILE. The names follow the last. */
typedef struct
{
  guint64 start;
  guint64 end;
  guint64 page;
} Mapping;

typedef struct
{
  LwCoreFile *core;
  guint64 entry;
  LwSection files;
} Notes;

gboolean
lw_is_host_core (const char *path)
{
  LwElfInfo elf;

  return lw_elf_inspect (path, &elf, NULL) && elf.is_core && !elf.is_gpu;
}

static gboolean
read_at (LwSection from, guint64 offset, gpointer to, gsize size)
{
  if (offset > from.size || size > from.size - offset)
    return FALSE;
  memcpy (to, from.data + offset, size);
  return TRUE;
}

/* Empty if it is not all there. */
static LwSection
slice (LwSection from, guint64 offset, guint64 size)
{
  return offset <= from.size && size <= from.size - offset ? (LwSection){ from.data + offset, size }
                                                           : (LwSection){ 0 };
}

static gboolean
get_segment (LwElfFile *file, guint index, Elf64_Phdr *segment)
{
  const GElf_Ehdr *header = lw_elf_file_get_header (file);

  return index < header->e_phnum && header->e_ident[EI_CLASS] == ELFCLASS64 &&
         read_at (lw_elf_file_get_range (file, header->e_phoff + index * sizeof *segment,
                                         sizeof *segment),
                  0, segment, sizeof *segment);
}

/* The thread that took the signal comes first. */
static void
read_note (Notes *notes, guint32 type, LwSection body)
{
  struct elf_prstatus status;
  struct elf_prpsinfo process;
  Elf64_auxv_t pair;

  if (type == NT_PRSTATUS && notes->core->signal == 0 && read_at (body, 0, &status, sizeof status))
    notes->core->signal = status.pr_cursig;
  else if (type == NT_PRPSINFO && read_at (body, 0, &process, sizeof process))
    notes->core->pid = process.pr_pid;
  else if (type == NT_FILE)
    notes->files = body;

  for (gsize at = 0; type == NT_AUXV && read_at (body, at, &pair, sizeof pair); at += sizeof pair)
    if (pair.a_type == AT_ENTRY)
      notes->entry = pair.a_un.a_val;
}

static guint64
pad (guint32 size)
{
  return ((guint64) size + 3) / 4 * 4;
}

static void
read_notes (Notes *notes, LwSection segment)
{
  Elf64_Nhdr header;

  for (guint64 at = 0; read_at (segment, at, &header, sizeof header);)
    {
      LwSection owner = slice (segment, at + sizeof header, header.n_namesz);

      at += sizeof header + pad (header.n_namesz);
      if (owner.size == sizeof "CORE" && memcmp (owner.data, "CORE", owner.size) == 0)
        read_note (notes, header.n_type, slice (segment, at, header.n_descsz));
      at += pad (header.n_descsz);
    }
}

/* The program is the file that holds the entry point. Returns the address of its first page. */
static guint64
find_program (Notes *notes)
{
  const gsize table = 2 * sizeof (guint64);
  LwSection files = notes->files;
  guint64 count = 0;
  guint64 base = 0;
  Mapping mapping;

  if (!read_at (files, 0, &count, sizeof count) || count > files.size / sizeof mapping)
    return 0;
  for (guint64 i = 0, name = table + count * sizeof mapping;
       i < count && name < files.size &&
       read_at (files, table + i * sizeof mapping, &mapping, sizeof mapping);
       i++)
    {
      gsize length = strnlen ((const char *) files.data + name, files.size - name);

      base = mapping.page == 0 ? mapping.start : base;
      if (mapping.start <= notes->entry && notes->entry < mapping.end)
        {
          notes->core->program = g_strndup ((const char *) files.data + name, length);
          return base;
        }
      name += length + 1;
    }
  return 0;
}

void
lw_core_file_parse (LwCoreFile *self, LwElfFile *file)
{
  Notes notes = { self };
  Elf64_Phdr segment;
  guint64 base;

  *self = (LwCoreFile){ 0 };
  for (guint i = 0; get_segment (file, i, &segment); i++)
    if (segment.p_type == PT_NOTE)
      {
        read_notes (&notes, lw_elf_file_get_range (file, segment.p_offset, segment.p_filesz));
        break;
      }

  base = find_program (&notes);
  if (self->program != NULL && g_str_has_suffix (self->program, " (deleted)"))
    self->program[strlen (self->program) - strlen (" (deleted)")] = '\0';
  for (guint i = 0; base != 0 && self->start == NULL && get_segment (file, i, &segment); i++)
    if (segment.p_type == PT_LOAD && segment.p_vaddr == base && segment.p_filesz >= PAGE_BYTES &&
        lw_elf_file_get_range (file, segment.p_offset, PAGE_BYTES).size > 0)
      self->start =
          g_bytes_new (lw_elf_file_get_range (file, segment.p_offset, PAGE_BYTES).data, PAGE_BYTES);
}

void
lw_core_file_read (LwCoreFile *self, const char *path)
{
  g_autoptr (LwElfFile) file = lw_elf_file_open (path, NULL);

  *self = (LwCoreFile){ 0 };
  if (file != NULL)
    lw_core_file_parse (self, file);
}

void
lw_core_file_clear (LwCoreFile *self)
{
  g_clear_pointer (&self->program, g_free);
  g_clear_pointer (&self->start, g_bytes_unref);
}

/* Stripping a program changes its header, and moves what is not loaded. */
gboolean
lw_core_file_fits (const LwCoreFile *self, const char *program)
{
  g_autoptr (LwElfFile) file = lw_elf_file_open (program, NULL);
  LwSection start = { 0 };
  Elf64_Phdr segment;

  if (file == NULL || self->start == NULL)
    return file != NULL;
  start.data = g_bytes_get_data (self->start, &start.size);
  for (guint i = 0; get_segment (file, i, &segment); i++)
    {
      LwSection ran = slice (start, segment.p_offset, segment.p_filesz);
      LwSection own = lw_elf_file_get_range (file, segment.p_offset, segment.p_filesz);

      if (segment.p_type == PT_NOTE && ran.size > 0 &&
          (own.size == 0 || memcmp (ran.data, own.data, ran.size) != 0))
        return FALSE;
    }
  return lw_elf_file_get_header (file)->e_phnum > 0;
}

char *
lw_core_file_find_program (const LwCoreFile *self, const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *in_place = lw_path_dup_beside (path, self->program);
  g_autofree char *name = NULL;
  g_autofree char *beside = NULL;

  if (self->program == NULL || !g_path_is_absolute (self->program))
    return NULL;
  if (lw_core_file_fits (self, in_place))
    return g_steal_pointer (&in_place);
  name = g_path_get_basename (self->program);
  beside = g_build_filename (folder, name, NULL);
  return lw_core_file_fits (self, beside) ? g_steal_pointer (&beside) : NULL;
}

/* @dump is a name, and @core a path. */
static gboolean
are_partners (const char *dump, const char *core)
{
  g_autofree char *twin =
      g_strdup_printf ("/%.*s.core", (int) (strlen (dump) - strlen (DUMP_SUFFIX)), dump);
  g_auto (LwCoreFile) file = { 0 };
  g_autofree char *pattern = NULL;

  if (!g_str_has_suffix (core, twin) && strpbrk (dump, G_CSET_DIGITS) == NULL)
    return FALSE;
  lw_core_file_read (&file, core);
  pattern = g_strdup_printf ("(^|[._-])%d[._-]", file.pid);
  return file.pid != 0 &&
         (g_str_has_suffix (core, twin) || g_regex_match_simple (pattern, dump, LW_REGEX_BYTES, 0));
}

char *
lw_core_file_find_partner (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *own = g_path_get_basename (path);
  gboolean is_dump = g_str_has_suffix (own, DUMP_SUFFIX);
  g_auto (GStrv) names = is_dump || lw_is_host_core (path) ? lw_file_list (folder) : NULL;
  g_autofree char *found = NULL;

  for (guint i = 0; names != NULL && names[i] != NULL; i++)
    {
      const char *name = names[i];
      g_autofree char *other = g_build_filename (folder, name, NULL);

      if (g_str_has_suffix (name, DUMP_SUFFIX) == is_dump ||
          !(is_dump ? strstr (name, "core") != NULL && are_partners (own, other)
                    : are_partners (name, path)))
        continue;
      if (found != NULL)
        return NULL;
      found = g_steal_pointer (&other);
    }
  return g_steal_pointer (&found);
}
