#pragma once

#include <elfutils/libdw.h>
#include <gelf.h>
#include <glib.h>

/* A program, a library, a GPU module or a dump. A section is named by its index, where 0 is none.
 * What is missing or damaged reads as empty. All data belongs to the file. */
typedef struct _LwElfFile LwElfFile;

typedef struct
{
  const guint8 *data;
  gsize size;
} LwSection;

/* NULL only if it cannot be read: a file that is not ELF has a header of zeros and no sections. */
LwElfFile *lw_elf_file_open (const char *path, GError **error);
LwElfFile *lw_elf_file_new (GBytes *bytes);
LwElfFile *lw_elf_file_ref (LwElfFile *self);
void lw_elf_file_unref (LwElfFile *self);

/* A local file that has the symbols and the debug information of @path, for libdwfl; or NULL. */
char *lw_elf_file_fetch_symbols (const char *path);

/* Of a file on another machine, only the header is sure to be there, unless it is a GPU module. */
GBytes *lw_elf_file_get_bytes (LwElfFile *self);
/* Empty if it is not all in the file. */
LwSection lw_elf_file_get_range (LwElfFile *self, guint64 offset, guint64 size);
const GElf_Ehdr *lw_elf_file_get_header (LwElfFile *self);
/* Whether it ends before its section headers do. It then has no sections. */
gboolean lw_elf_file_is_truncated (LwElfFile *self);
gsize lw_elf_file_count_sections (LwElfFile *self);
GElf_Shdr lw_elf_file_get_section_header (LwElfFile *self, gsize section);
/* The ELF file that a section holds. NULL if it lies outside this one. The caller unrefs it. */
LwElfFile *lw_elf_file_open_section (LwElfFile *self, gsize section);

/* These find nothing in a dump. */
gsize lw_elf_file_find_section (LwElfFile *self, const char *name);
LwSection lw_elf_file_get_section (LwElfFile *self, gsize section);
LwSection lw_elf_file_get_named_section (LwElfFile *self, const char *name);
/* From the string table that the section @table links to. Never NULL. */
const char *lw_elf_file_get_string (LwElfFile *self, gsize table, gsize offset);
/* FALSE past the end of the section @table. */
gboolean lw_elf_file_get_symbol (LwElfFile *self, gsize table, int index, GElf_Sym *symbol);
gboolean lw_elf_file_get_relocation (LwElfFile *self, gsize table, int index, GElf_Rela *entry);
gboolean lw_elf_file_get_dynamic (LwElfFile *self, gsize table, int index, GElf_Dyn *entry);
/* The name of its separate debug file, or NULL. */
const char *lw_elf_file_get_debug_link (LwElfFile *self);
/* NULL if it has none. The caller ends it before the file. From then on, debug sections that were
 * compressed read as unpacked. */
Dwarf *lw_elf_file_begin_dwarf (LwElfFile *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwElfFile, lw_elf_file_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Dwarf, dwarf_end)
