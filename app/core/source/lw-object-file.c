#include "core/source/lw-object-file.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* A section of a GPU dump that holds a module, relocated. */
#define SHT_CUDBG_RELF_IMG (SHT_LOUSER + 7)

Elf *
lw_object_open (const char *path)
{
  int fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  Elf *elf;

  if (fd < 0)
    return NULL;
  elf_version (EV_CURRENT);
  elf = elf_begin (fd, ELF_C_READ_MMAP, NULL);
  elf_cntl (elf, ELF_C_FDDONE);
  close (fd);
  return elf;
}

/* NULL unless that section of a dump holds a module. */
Elf *
lw_object_open_image (Elf *dump, gsize index)
{
  Elf_Scn *section = elf_getscn (dump, index);
  GElf_Shdr header;
  Elf_Data *data = gelf_getshdr (section, &header) != NULL && header.sh_type == SHT_CUDBG_RELF_IMG
                       ? elf_rawdata (section, NULL)
                       : NULL;

  return data != NULL && data->d_buf != NULL ? elf_memory (data->d_buf, data->d_size) : NULL;
}

/* dwarf_begin_elf() has unpacked it, if it was compressed. */
LwSection
lw_object_find_section (Elf *elf, const char *name)
{
  gsize names = 0;

  elf_getshdrstrndx (elf, &names);
  for (Elf_Scn *section = NULL; (section = elf_nextscn (elf, section)) != NULL;)
    {
      GElf_Shdr header;
      Elf_Data *data;

      if (gelf_getshdr (section, &header) != NULL &&
          g_strcmp0 (elf_strptr (elf, names, header.sh_name), name) == 0 &&
          (data = elf_getdata (section, NULL)) != NULL && data->d_buf != NULL)
        return (LwSection){ data->d_buf, data->d_size };
    }
  return (LwSection){ 0 };
}

char *
lw_section_dup_text (LwSection texts, guint64 offset)
{
  const char *text = offset < texts.size ? (const char *) texts.data + offset : NULL;

  return text != NULL ? g_strndup (text, strnlen (text, texts.size - offset)) : g_strdup ("");
}

/* The libraries that a program names, and that are beside it or on its own run path. */
GStrv
lw_object_list_own_libraries (const char *path)
{
  g_autoptr (Elf) elf = lw_object_open (path);
  LwSection entries = lw_object_find_section (elf, ".dynamic");
  LwSection texts = lw_object_find_section (elf, ".dynstr");
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GStrvBuilder) found = g_strv_builder_new ();
  g_autoptr (GString) run_path = g_string_new ("$ORIGIN");
  g_autofree char *origin = g_path_get_dirname (path);
  g_auto (GStrv) folders = NULL;

  for (gsize offset = 0; offset + sizeof (Elf64_Dyn) <= entries.size; offset += sizeof (Elf64_Dyn))
    {
      Elf64_Dyn entry;
      g_autofree char *text = NULL;

      memcpy (&entry, entries.data + offset, sizeof entry);
      if (entry.d_tag == DT_NEEDED)
        g_ptr_array_add (names, lw_section_dup_text (texts, entry.d_un.d_val));
      else if (entry.d_tag == DT_RUNPATH || entry.d_tag == DT_RPATH)
        g_string_append_printf (run_path, ":%s",
                                text = lw_section_dup_text (texts, entry.d_un.d_val));
    }

  g_string_replace (run_path, "$ORIGIN", origin, 0);
  folders = g_strsplit (run_path->str, ":", -1);
  for (guint i = 0; i < names->len; i++)
    for (guint j = 0; folders[j] != NULL; j++)
      {
        g_autofree char *joined = g_build_filename (folders[j], names->pdata[i], NULL);
        g_autofree char *library = g_canonicalize_filename (joined, origin);

        if (g_file_test (library, G_FILE_TEST_IS_REGULAR))
          g_strv_builder_add (found, library);
      }
  return g_strv_builder_end (found);
}
