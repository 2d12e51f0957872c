#include "core/recording/lw-symbolizer.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/lw-file.h"
#include "core/base/lw-signature.h"
#include "core/base/lw-text.h"
#include "core/system/lw-elf-file.h"

#define MAX_INLINED 64

typedef struct
{
  guint64 address;
  guint64 size;
  const char *name;
} Symbol;

typedef struct
{
  Dwfl *session;
  Dwfl_Module *module; /* NULL if the file is not at hand; its addresses are the file's own */
  GArray *symbols;     /* ascending: libdw would go through them all for each address */
} Binary;

typedef struct
{
  const LwObjectEntry *object;
  guint64 address;
  GPtrArray *frames;
} Site;

struct _LwSymbolizer
{
  char *folder;
  gint64 started;
  GHashTable *binaries; /* by an LwObjectEntry */
  GHashTable *sites;    /* a set */
};

/* The standard callback would ask servers for debug information. */
static const Dwfl_Callbacks callbacks = {
  .find_debuginfo = dwfl_build_id_find_debuginfo,
  .section_address = dwfl_offline_section_address,
};

static const char *
get_path (const LwObjectEntry *object)
{
  return (const char *) (object + 1);
}

static guint
hash_object (gconstpointer object)
{
  return g_str_hash (get_path (object));
}

static gboolean
is_same_file (gconstpointer a, gconstpointer b)
{
  const LwObjectEntry *one = a;
  const LwObjectEntry *other = b;

  return g_str_equal (get_path (one), get_path (other)) &&
         memcmp (one->build_id, other->build_id, sizeof one->build_id) == 0;
}

static void
binary_free (Binary *self)
{
  dwfl_end (self->session);
  g_array_unref (self->symbols);
  g_free (self);
}

static guint
hash_site (gconstpointer site)
{
  return g_int64_hash (&((const Site *) site)->address) ^
         g_direct_hash (((const Site *) site)->object);
}

static gboolean
is_same_site (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, offsetof (Site, frames)) == 0;
}

static void
site_free (Site *self)
{
  g_ptr_array_unref (self->frames);
  g_free (self);
}

LwSymbolizer *
lw_symbolizer_new (const char *record, gint64 started)
{
  g_autofree char *absolute = record != NULL ? g_canonicalize_filename (record, NULL) : NULL;
  LwSymbolizer *self = g_new0 (LwSymbolizer, 1);

  self->folder = absolute != NULL ? g_path_get_dirname (absolute) : NULL;
  self->started = started;
  self->binaries =
      g_hash_table_new_full (hash_object, is_same_file, NULL, (GDestroyNotify) binary_free);
  self->sites = g_hash_table_new_full (hash_site, is_same_site, (GDestroyNotify) site_free, NULL);
  return self;
}

void
lw_symbolizer_free (LwSymbolizer *self)
{
  g_hash_table_unref (self->sites);
  g_hash_table_unref (self->binaries);
  g_free (self->folder);
  g_free (self);
}

static gboolean
open_binary (Binary *self, const char *path, const LwObjectEntry *object)
{
  const unsigned char *build_id = NULL;
  g_autofree char *copy = NULL;
  GElf_Addr address;

  if (!g_path_is_absolute (path) || !lw_file_test (path, G_FILE_TEST_IS_REGULAR) ||
      (copy = lw_elf_file_fetch_symbols (path)) == NULL)
    return FALSE;
  dwfl_end (self->session);
  self->session = dwfl_begin (&callbacks);
  self->module = dwfl_report_elf (self->session, path, copy, -1, 0, true);
  dwfl_report_end (self->session, NULL, NULL);
  if (self->module != NULL &&
      (dwfl_module_build_id (self->module, &build_id, &address) != (int) object->build_id_size ||
       (build_id != NULL && memcmp (build_id, object->build_id, object->build_id_size) != 0)))
    self->module = NULL;
  return self->module != NULL;
}

static int
compare_symbols (gconstpointer a, gconstpointer b)
{
  const Symbol *one = a;
  const Symbol *other = b;

  return (one->address > other->address) - (one->address < other->address);
}

static void
read_symbols (Binary *self)
{
  for (int i = 1, count = dwfl_module_getsymtab (self->module); i < count; i++)
    {
      GElf_Sym symbol;
      GElf_Addr address;
      const char *name =
          dwfl_module_getsym_info (self->module, i, &symbol, &address, NULL, NULL, NULL);

      if (name != NULL && GELF_ST_TYPE (symbol.st_info) == STT_FUNC && symbol.st_size > 0)
        g_array_append_val (self->symbols, ((Symbol){ address, symbol.st_size, name }));
    }
  g_array_sort (self->symbols, compare_symbols);
}

static Binary *
ensure_binary (LwSymbolizer *self, const LwObjectEntry *object)
{
  Binary *binary = g_hash_table_lookup (self->binaries, object);
  g_autofree char *path = lw_path_dup_beside (self->folder, get_path (object));
  g_autofree char *name = NULL;
  g_autofree char *beside = NULL;

  if (binary != NULL)
    return binary;
  binary = g_new0 (Binary, 1);
  binary->symbols = g_array_new (FALSE, FALSE, sizeof (Symbol));
  g_hash_table_insert (self->binaries, (gpointer) object, binary);

  name = g_path_get_basename (path);
  if (self->folder != NULL && object->build_id_size > 0)
    beside = g_canonicalize_filename (name, self->folder);
  if (object->build_id_size == 0 && lw_file_stamp_get (path).modified > self->started)
    return binary;
  if (open_binary (binary, path, object) ||
      (beside != NULL && open_binary (binary, beside, object)))
    read_symbols (binary);
  return binary;
}

static const char *
find_symbol (const Binary *self, guint64 pc)
{
  const Symbol *symbols = (const Symbol *) self->symbols->data;
  guint low = 0;

  for (guint high = self->symbols->len; low < high;)
    {
      guint middle = low + (high - low) / 2;

      if (symbols[middle].address <= pc)
        low = middle + 1;
      else
        high = middle;
    }
  return low > 0 && pc - symbols[low - 1].address < symbols[low - 1].size ? symbols[low - 1].name
                                                                          : NULL;
}

/* Takes @function and @file. */
static void
add_frame (Site *site, char *function, char *file, int line)
{
  LwHostFrame *host = g_new0 (LwHostFrame, 1);

  host->frame = (LwFrame){ .pc = site->address,
                           .function = function,
                           .file = file,
                           .line = file != NULL ? line : 0,
                           .library = g_strdup (get_path (site->object)) };
  g_ptr_array_add (site->frames, host);
}

/* The compiler's copies of a function have a suffix, as in "main.cold". */
static char *
dup_function (const char *symbol)
{
  g_autofree char *bare = symbol != NULL ? g_strndup (symbol, strcspn (symbol, ".@")) : NULL;
  g_autofree char *name = bare != NULL ? lw_symbol_dup_name (bare) : NULL;

  return name != NULL ? lw_text_for_display (name) : NULL;
}

static const char *
get_string (Dwarf_Die *die, int name)
{
  Dwarf_Attribute attribute;

  return dwarf_formstring (dwarf_attr_integrate (die, name, &attribute));
}

static Dwarf_Word
get_number (Dwarf_Die *die, int name)
{
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;

  dwarf_formudata (dwarf_attr (die, name, &attribute), &number);
  return number;
}

static char *
dup_file (Dwarf_Die *unit, const char *file)
{
  const char *folder = get_string (unit, DW_AT_comp_dir);

  if (file == NULL)
    return NULL;
  return folder != NULL && g_path_is_absolute (folder) ? g_canonicalize_filename (file, folder)
                                                       : g_strdup (file);
}

/* clang writes no table of the units' addresses, so they are asked one by one. */
static Dwarf_Die *
find_unit (Binary *binary, guint64 pc, Dwarf_Addr *bias)
{
  Dwarf_Die *unit = dwfl_module_addrdie (binary->module, pc, bias);

  if (unit != NULL && dwarf_haspc (unit, pc - *bias) > 0)
    return unit;
  for (unit = NULL; (unit = dwfl_module_nextcu (binary->module, unit, bias)) != NULL;)
    if (dwarf_haspc (unit, pc - *bias) > 0)
      break;
  return unit;
}

/* The scopes around @pc as they are in the code, innermost first. */
static int
list_scopes (Dwarf_Die *unit, guint64 pc, Dwarf_Die **scopes)
{
  g_autofree Dwarf_Die *lexical = NULL;

  return dwarf_getscopes (unit, pc, &lexical) > 0 ? dwarf_getscopes_die (lexical, scopes) : 0;
}

static void
read_frames (Binary *binary, Site *site)
{
  guint64 pc = site->address - 1 - site->object->bias;
  Dwarf_Addr bias = 0;
  Dwarf_Die *unit = binary->module != NULL ? find_unit (binary, pc, &bias) : NULL;
  Dwarf_Line *row = unit != NULL ? dwarf_getsrc_die (unit, pc - bias) : NULL;
  const char *file = dwarf_linesrc (row, NULL, NULL);
  g_autofree Dwarf_Die *scopes = NULL;
  int n_scopes = row != NULL ? list_scopes (unit, pc - bias, &scopes) : 0;
  Dwarf_Files *files = NULL;
  int line = 0;

  dwarf_lineno (row, &line);
  dwarf_getsrcfiles (unit, &files, NULL);
  for (int i = 0; i < n_scopes && site->frames->len + 1 < MAX_INLINED; i++)
    if (dwarf_tag (&scopes[i]) == DW_TAG_inlined_subroutine)
      {
        const char *symbol = get_string (&scopes[i], DW_AT_linkage_name);

        add_frame (site, dup_function (symbol != NULL ? symbol : dwarf_diename (&scopes[i])),
                   line > 0 ? dup_file (unit, file) : NULL, line);
        file = dwarf_filesrc (files, get_number (&scopes[i], DW_AT_call_file), NULL, NULL);
        line = (int) get_number (&scopes[i], DW_AT_call_line);
      }
  add_frame (site, dup_function (find_symbol (binary, pc)), line > 0 ? dup_file (unit, file) : NULL,
             line);
}

static Site *
ensure_site (LwSymbolizer *self, const LwObjectEntry *object, guint64 address)
{
  Site wanted = { object, address };
  Site *site = g_hash_table_lookup (self->sites, &wanted);

  if (site != NULL)
    return site;
  wanted.frames = g_ptr_array_new_with_free_func ((GDestroyNotify) lw_host_frame_free);
  site = g_memdup2 (&wanted, sizeof wanted);
  g_hash_table_add (self->sites, site);
  return site;
}

gboolean
lw_symbolizer_learn (LwSymbolizer *self,
                     const LwObjectEntry *object,
                     guint64 address,
                     const char *function,
                     const char *file,
                     int line)
{
  Site *site = ensure_site (self, object, address);

  if (site->frames->len >= MAX_INLINED)
    return FALSE;
  add_frame (site, *function != '\0' ? lw_text_for_display (function) : NULL,
             *file != '\0' ? g_strdup (file) : NULL, line);
  return TRUE;
}

const GPtrArray *
lw_symbolizer_look_up (LwSymbolizer *self, const LwObjectEntry *object, guint64 address)
{
  Site *site = ensure_site (self, object, address);

  if (site->frames->len == 0)
    read_frames (ensure_binary (self, object), site);
  return site->frames;
}
