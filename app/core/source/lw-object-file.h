#pragma once

#include <elfutils/libdw.h>
#include <gelf.h>

#include "core/source/lw-line-table.h"

/* Programs, libraries and dumps, through libelf. What cannot be read is NULL or empty. */
Elf *lw_object_open (const char *path);
Elf *lw_object_open_image (Elf *dump, gsize index);
LwSection lw_object_find_section (Elf *elf, const char *name);
GStrv lw_object_list_own_libraries (const char *path);
char *lw_section_dup_text (LwSection texts, guint64 offset);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Elf, elf_end)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Dwarf, dwarf_end)
