#include "core/symbols/lw-symbol-reader.h"

#include <dwarf.h>
#include <string.h>

#include "core/base/lw-scratch.h"
#include "core/source/lw-compiled-file.h"
#include "core/system/lw-dump-file.h"
#include "core/system/lw-elf.h"
#include "core/system/lw-toolkit.h"

#define MAX_DEPTH 64

typedef struct
{
  const char *path; /* NULL for one that the compiler has made up */
  gboolean is_foreign;
} File;

typedef struct
{
  const char *name;
  gboolean is_class;
  gboolean is_function;
} Scope;

typedef struct
{
  GArray *symbols;
  GStringChunk *strings;
  GHashTable *seen; /* of LwSymbols: a header's are in each unit that includes it */
  GCancellable *cancellable;

  /* Of the unit that is being read. */
  gboolean is_gpu;
  const char *folder;
  GHashTable *files;  /* by libdw's own string */
  GHashTable *scopes; /* of declarations, by the address of their DIE */
} Reader;

static guint
symbol_hash (gconstpointer data)
{
  const LwSymbol *symbol = data;

  return (g_direct_hash (symbol->name) * 31 + g_direct_hash (symbol->file)) * 31 +
         (guint) symbol->line;
}

static gboolean
symbol_equal (gconstpointer a, gconstpointer b)
{
  const LwSymbol *first = a;
  const LwSymbol *second = b;

  return first->name == second->name && first->file == second->file &&
         first->line == second->line && first->kind == second->kind &&
         first->is_declaration == second->is_declaration;
}

/* dwarf_decl_file() of libdw 0.188 aborts in a split unit. */
static const char *
get_file_name (Dwarf_Die *die)
{
  Dwarf_Attribute attribute;
  Dwarf_Files *files;
  Dwarf_Word index;
  Dwarf_Die unit;

  if (dwarf_formudata (dwarf_attr_integrate (die, DW_AT_decl_file, &attribute), &index) != 0 ||
      dwarf_cu_die (attribute.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) == NULL ||
      dwarf_getsrcfiles (&unit, &files, NULL) != 0)
    return NULL;
  return dwarf_filesrc (files, index, NULL, NULL);
}

static const File *
get_file (Reader *reader, const char *name)
{
  File *file = g_hash_table_lookup (reader->files, name);
  g_autofree char *joined = NULL;
  g_autofree char *path = NULL;

  if (file != NULL)
    return file;

  joined = lw_compiled_path_join (reader->folder, name);
  path = lw_compiled_path_normalize (joined);
  file = g_new0 (File, 1);
  if (strstr (path, "/tmpxft_") == NULL && !g_str_has_suffix (path, "<built-in>"))
    *file = (File){ g_string_chunk_insert_const (reader->strings, path),
                    lw_toolkit_owns_source (joined) || lw_toolkit_owns_source (path) };
  g_hash_table_insert (reader->files, (gpointer) name, file);
  return file;
}

/* NULL if it has none. */
static const char *
get_name (Reader *reader, Dwarf_Die *die)
{
  const char *name = dwarf_diename (die);
  g_autofree char *bare = NULL;

  if (name == NULL || *name == '<')
    return NULL;
  bare =
      g_strndup (name, g_str_has_prefix (name, "operator") ? strlen (name) : strcspn (name, "<"));
  return g_utf8_validate (bare, -1, NULL) ? g_string_chunk_insert_const (reader->strings, bare)
                                          : NULL;
}

/* @place is the DIE that has the line. Returns whether it is the user's own. */
static gboolean
add_symbol (Reader *reader, Dwarf_Die *die, Dwarf_Die *place, LwSymbolKind kind, const Scope *scope)
{
  const char *file_name = get_file_name (place);
  const File *file = file_name != NULL ? get_file (reader, file_name) : NULL;
  LwSymbol symbol = { get_name (reader, die), scope->name, .kind = kind };

  if (file == NULL || file->path == NULL)
    return FALSE;
  if (symbol.name == NULL || dwarf_hasattr_integrate (die, DW_AT_artificial) ||
      dwarf_decl_line (place, &symbol.line) != 0 || symbol.line <= 0)
    return !file->is_foreign;

  symbol.file = file->path;
  symbol.is_member = scope->is_class;
  symbol.is_declaration =
      dwarf_hasattr (die, DW_AT_declaration) || dwarf_tag (die) == DW_TAG_typedef;
  symbol.is_foreign = file->is_foreign;
  symbol.lacks_scope = reader->is_gpu;
  if (!g_hash_table_contains (reader->seen, &symbol))
    {
      g_hash_table_add (reader->seen, g_memdup2 (&symbol, sizeof symbol));
      g_array_append_val (reader->symbols, symbol);
    }
  return !file->is_foreign;
}

/* A definition outside its class or namespace refers to the declaration that is inside. */
static const Scope *
find_own_scope (Reader *reader, Dwarf_Die *die, const Scope *around)
{
  const Scope *scope = NULL;
  Dwarf_Attribute attribute;
  Dwarf_Die declaration;

  if (dwarf_hasattr (die, DW_AT_declaration))
    g_hash_table_insert (reader->scopes, die->addr, g_memdup2 (around, sizeof *around));
  else if (dwarf_formref_die (dwarf_attr (die, DW_AT_specification, &attribute), &declaration))
    scope = g_hash_table_lookup (reader->scopes, declaration.addr);
  return scope != NULL ? scope : around;
}

static Scope
enter (Reader *reader, Dwarf_Die *die, const Scope *around, gboolean is_class)
{
  const char *name = get_name (reader, die);
  g_autofree char *joined = NULL;

  if (name == NULL || *around->name == '\0')
    return (Scope){ name != NULL ? name : around->name, is_class };
  joined = g_strconcat (around->name, "::", name, NULL);
  return (Scope){ g_string_chunk_insert_const (reader->strings, joined), is_class };
}

static void read_children (Reader *reader, Dwarf_Die *parent, Scope scope, guint depth);

static void
read_die (Reader *reader, Dwarf_Die *die, Dwarf_Die *parent, const Scope *scope, guint depth)
{
  int tag = dwarf_tag (die);

  /* An instance of a function that is described elsewhere. */
  if (dwarf_hasattr (die, DW_AT_abstract_origin))
    return;

  switch (tag)
    {
    case DW_TAG_namespace:
      read_children (reader, die, enter (reader, die, scope, FALSE), depth);
      break;
    case DW_TAG_class_type:
    case DW_TAG_enumeration_type:
    case DW_TAG_structure_type:
    case DW_TAG_union_type:
      add_symbol (reader, die, die, LW_SYMBOL_TYPE, scope);
      read_children (reader, die, enter (reader, die, scope, tag != DW_TAG_enumeration_type),
                     depth);
      break;
    case DW_TAG_typedef:
      add_symbol (reader, die, die, LW_SYMBOL_TYPE, scope);
      break;
    case DW_TAG_enumerator:
      add_symbol (reader, die, parent, LW_SYMBOL_ENUMERATOR, scope);
      break;
    case DW_TAG_subprogram:
      /* A lambda's function has no line of its own. */
      if (add_symbol (reader, die, die, LW_SYMBOL_FUNCTION, find_own_scope (reader, die, scope)) ||
          get_file_name (die) == NULL)
        read_children (reader, die, (Scope){ scope->name, .is_function = TRUE }, depth);
      break;
    case DW_TAG_lexical_block:
      read_children (reader, die, *scope, depth);
      break;
    case DW_TAG_formal_parameter:
    case DW_TAG_member:
    case DW_TAG_variable:
      if (scope->is_function)
        add_symbol (reader, die, die, LW_SYMBOL_LOCAL, scope);
      else
        add_symbol (reader, die, die, LW_SYMBOL_VARIABLE, find_own_scope (reader, die, scope));
      break;
    default:
      break;
    }
}

static void
read_children (Reader *reader, Dwarf_Die *parent, Scope scope, guint depth)
{
  Dwarf_Die die;

  if (depth == MAX_DEPTH || dwarf_child (parent, &die) != 0)
    return;
  do
    read_die (reader, &die, parent, &scope, depth + 1);
  while (dwarf_siblingof (&die, &die) == 0);
}

static void
read_elf (Reader *reader, LwElfFile *elf)
{
  g_autoptr (Dwarf) dwarf = elf != NULL ? lw_elf_file_begin_dwarf (elf) : NULL;
  Scope top = { g_string_chunk_insert_const (reader->strings, "") };
  Dwarf_Die root;
  Dwarf_Die split;
  uint8_t type;

  for (Dwarf_CU *unit = NULL;
       dwarf != NULL && !g_cancellable_is_cancelled (reader->cancellable) &&
       dwarf_get_units (dwarf, unit, &unit, NULL, &type, &root, &split) == 0;)
    {
      Dwarf_Attribute attribute;
      const char *folder = root.addr != NULL
                               ? dwarf_formstring (dwarf_attr (&root, DW_AT_comp_dir, &attribute))
                               : NULL;

      reader->is_gpu = lw_elf_file_get_header (elf)->e_machine == EM_CUDA;
      reader->folder = folder != NULL ? folder : "";
      if (root.addr != NULL)
        read_children (reader, type == DW_UT_skeleton && split.addr != NULL ? &split : &root, top,
                       0);
      g_hash_table_remove_all (reader->files);
      g_hash_table_remove_all (reader->scopes);
    }
}

static void
read_file (Reader *reader, const char *path)
{
  g_autoptr (LwElfFile) elf = lw_elf_file_open (path, NULL);
  g_autoptr (GArray) modules = elf != NULL ? lw_dump_file_list_modules (elf, path) : NULL;

  read_elf (reader, elf);
  for (guint i = 0; modules != NULL && i < modules->len; i++)
    {
      g_autoptr (LwElfFile) module =
          lw_elf_file_open_section (elf, g_array_index (modules, guint64, i));

      read_elf (reader, module);
    }
}

/* A program has its GPU modules packed, and cuobjdump unpacks them into its working folder. */
static void
read_packed_modules (Reader *reader, const char *path)
{
  LwScratch *scratch = lw_scratch_new_beside (path, "lanewise-modules-XXXXXX", NULL);
  g_auto (GStrv) modules = NULL;

  if (scratch == NULL)
    return;
  modules = lw_toolkit_unpack_modules (path, scratch->path, reader->cancellable);
  for (char **module = modules; *module != NULL; module++)
    read_file (reader, *module);
  lw_scratch_free (scratch);
}

GArray *
lw_symbols_read (const char *const *objects, GStringChunk *strings, GCancellable *cancellable)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (symbol_hash, symbol_equal, g_free, NULL);
  g_autoptr (GHashTable) files = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GHashTable) scopes = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  Reader reader = { g_array_new (FALSE, FALSE, sizeof (LwSymbol)),
                    strings,
                    seen,
                    cancellable,
                    .files = files,
                    .scopes = scopes };

  /* Host code comes first, since it knows the scopes of what is in both. */
  for (guint i = 0; objects[i] != NULL; i++)
    read_file (&reader, objects[i]);
  for (guint i = 0; objects[i] != NULL && !g_cancellable_is_cancelled (cancellable); i++)
    {
      LwElfInfo info;

      if (lw_elf_inspect (objects[i], &info, NULL) && info.has_gpu_debug_info)
        read_packed_modules (&reader, objects[i]);
    }
  return reader.symbols;
}
