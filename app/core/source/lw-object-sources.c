#include "core/source/lw-object-sources.h"

#include <dwarf.h>
#include <unistd.h>

#include "core/source/lw-line-table.h"
#include "core/system/lw-dump-file.h"

struct _LwObjectSources
{
  char *path;
  LwFileStamp stamp;
  GPtrArray *files;
  GPtrArray *missing_parts;
};

typedef struct
{
  const char *folder; /* interned */
  guint64 offset;
  const char *missing_part;
} Unit;

typedef struct
{
  LwObjectSources *info;
  const char *object; /* its file, or its separate debug file */
  LwFileStamp stamp;
  gsize image;
  GHashTable *units; /* by the offset of their line table */
  GHashTable *paths;
  GHashTable *spellings; /* of the entries so far: most are in many tables */
  GString *spelling;
} Scan;

static void
add_file (Scan *scan, const LwLineTableFile *entry, const Unit *unit)
{
  g_autofree char *folder = g_str_equal (entry->folder, unit->folder)
                                ? g_strdup (unit->folder)
                                : lw_compiled_path_join (unit->folder, entry->folder);
  g_autofree char *joined = lw_compiled_path_join (folder, entry->name);
  g_autofree char *path = lw_compiled_path_normalize (joined);
  LwCompiledFile *file;

  if (!g_hash_table_add (scan->paths, g_strdup (path)))
    return;

  file = g_new (LwCompiledFile, 1);
  *file = (LwCompiledFile){ g_steal_pointer (&path),
                            unit->folder,
                            entry->time,
                            entry->size,
                            g_memdup2 (entry->md5, LW_MD5_SIZE),
                            unit->missing_part,
                            scan->object,
                            scan->stamp,
                            scan->image,
                            unit->offset };
  file->is_first = g_hash_table_size (scan->spellings) == 1;
  g_ptr_array_add (scan->info->files, file);
}

static void
on_entry (const LwLineTableFile *entry, gpointer data)
{
  static const Unit no_unit = { "" };
  Scan *scan = data;
  const Unit *found = g_hash_table_lookup (scan->units, GSIZE_TO_POINTER (entry->table));
  const Unit *unit = found != NULL ? found : &no_unit;
  const char *const parts[] = { *entry->folder != '/' ? unit->folder : "", entry->folder,
                                entry->name };

  g_string_truncate (scan->spelling, 0);
  for (guint i = 0; i < G_N_ELEMENTS (parts); i++)
    g_string_append_c (g_string_append (scan->spelling, parts[i]), '\n');
  if (g_hash_table_contains (scan->spellings, scan->spelling->str))
    return;
  g_hash_table_add (scan->spellings, g_strdup (scan->spelling->str));
  add_file (scan, entry, unit);
}

static const char *
get_text (Dwarf_Die *die, guint name)
{
  Dwarf_Attribute attribute;

  return dwarf_formstring (dwarf_attr (die, name, &attribute));
}

/* -gsplit-dwarf leaves all but the lines in a .dwo file. The debugger also looks for that beside
 * the program, and in a package of them. */
static const char *
find_missing_part (LwObjectSources *self, Dwarf_Die *unit, const char *folder)
{
  const char *name =
      get_text (unit, dwarf_hasattr (unit, DW_AT_dwo_name) ? DW_AT_dwo_name : DW_AT_GNU_dwo_name);
  g_autofree char *own_folder = NULL;
  g_autofree char *package = NULL;
  g_autofree char *beside = NULL;
  g_autofree char *native = NULL;
  g_autofree char *path = NULL;

  if (name == NULL)
    return NULL;

  own_folder = g_path_get_dirname (self->path);
  package = g_strconcat (self->path, ".dwp", NULL);
  beside = lw_path_resolve (name, own_folder);
  native = lw_compiled_path_join (folder, name);
  path = lw_path_dup_beside (self->path, native);
  if (lw_file_can_access (path, R_OK) || lw_file_can_access (beside, R_OK) ||
      lw_file_can_access (package, R_OK))
    return NULL;
  g_ptr_array_add (self->missing_parts, path);
  return g_steal_pointer (&path);
}

static void
add_unit (Scan *scan, Dwarf_Die *die)
{
  const char *folder = get_text (die, DW_AT_comp_dir);
  Unit unit = { g_intern_string (folder != NULL ? folder : ""), dwarf_dieoffset (die) };
  Dwarf_Attribute attribute;
  Dwarf_Word table;

  unit.missing_part = find_missing_part (scan->info, die, unit.folder);
  if (dwarf_tag (die) != DW_TAG_type_unit &&
      dwarf_formudata (dwarf_attr (die, DW_AT_stmt_list, &attribute), &table) == 0)
    g_hash_table_insert (scan->units, GSIZE_TO_POINTER (table), g_memdup2 (&unit, sizeof unit));
}

/* FALSE if it has no DWARF. @elf may be NULL. */
static gboolean
scan_elf (LwObjectSources *self, const char *path, LwElfFile *elf, gsize image, GHashTable *paths)
{
  g_autoptr (Dwarf) dwarf = elf != NULL ? lw_elf_file_begin_dwarf (elf) : NULL;
  g_autoptr (GHashTable) units = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GHashTable) spellings = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GString) spelling = g_string_new (NULL);
  Scan scan = {
    self, g_intern_string (path), lw_file_stamp_get (path), image, units, paths, spellings, spelling
  };
  Dwarf_Die die;

  if (dwarf == NULL)
    return FALSE;

  for (Dwarf_CU *unit = NULL; dwarf_get_units (dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0;)
    if (die.addr != NULL)
      add_unit (&scan, &die);
  lw_line_tables_foreach_file (
      &(LwLineSections){ lw_elf_file_get_named_section (elf, ".debug_line"),
                         lw_elf_file_get_named_section (elf, ".debug_line_str"),
                         lw_elf_file_get_named_section (elf, ".debug_str") },
      on_entry, &scan);
  return TRUE;
}

/* Of the debugger's places for a separate debug file, those of the user's own builds. */
static void
follow_debug_link (LwObjectSources *self, const char *name, GHashTable *paths)
{
  static const char *const subfolders[] = { "", ".debug" };
  g_autofree char *folder = g_path_get_dirname (self->path);

  for (guint i = 0; i < G_N_ELEMENTS (subfolders); i++)
    {
      g_autofree char *path = g_build_filename (folder, subfolders[i], name, NULL);
      g_autoptr (LwElfFile) elf = lw_elf_file_open (path, NULL);

      if (scan_elf (self, path, elf, 0, paths))
        return;
    }
  g_ptr_array_add (self->missing_parts, g_build_filename (folder, name, NULL));
}

LwObjectSources *
lw_object_sources_read (const char *path)
{
  LwObjectSources *self = g_new (LwObjectSources, 1);
  g_autoptr (GHashTable) paths = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (LwElfFile) elf = lw_elf_file_open (path, NULL);
  g_autoptr (GArray) modules = NULL;
  const char *link;

  *self = (LwObjectSources){ g_strdup (path), lw_file_stamp_get (path),
                             g_ptr_array_new_with_free_func (lw_compiled_file_free),
                             g_ptr_array_new_with_free_func (g_free) };
  if (elf == NULL || scan_elf (self, path, elf, 0, paths))
    return self;

  if ((link = lw_elf_file_get_debug_link (elf)) != NULL)
    follow_debug_link (self, link, paths);
  modules = lw_dump_file_list_modules (elf, path);
  for (guint i = 0; i < modules->len; i++)
    {
      gsize section = g_array_index (modules, guint64, i);
      g_autoptr (LwElfFile) image = lw_elf_file_open_section (elf, section);

      if (image != NULL)
        scan_elf (self, path, image, section, paths);
    }
  return self;
}

void
lw_object_sources_free (LwObjectSources *self)
{
  g_ptr_array_unref (self->files);
  g_ptr_array_unref (self->missing_parts);
  g_free (self->path);
  g_free (self);
}

gboolean
lw_object_sources_is_current (LwObjectSources *self)
{
  return lw_file_stamp_equal (self->stamp, lw_file_stamp_get (self->path));
}

const GPtrArray *
lw_object_sources_get_files (LwObjectSources *self)
{
  return self->files;
}

const GPtrArray *
lw_object_sources_get_missing_parts (LwObjectSources *self)
{
  return self->missing_parts;
}
