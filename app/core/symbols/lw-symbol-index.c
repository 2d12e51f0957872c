#include "core/symbols/lw-symbol-index.h"

#include <string.h>

#include "core/source/lw-file-search.h"
#include "core/system/lw-elf-file.h"
#include "core/system/lw-elf.h"

/* Locals of one name that are looked at, the nearest first. Each takes a pass over the text. */
#define MAX_LOCALS 32

struct _LwSymbolIndex
{
  GStrv objects; /* the program first */
  LwFileStamp *stamps;
  GStringChunk *strings;
  GArray *symbols;
};

/* Where a name is used. */
typedef struct
{
  const LwReference *reference;
  const char *file;  /* the index's own string, or NULL if the file was not compiled */
  int line;          /* as the program counts */
  char *scope;       /* of the function or class around it */
  gboolean in_class; /* or it cannot be told */
} Use;

typedef struct
{
  const LwSymbol *symbol;
  int rank; /* lower is better */
} Match;

static void
add_with_debug_file (GStrvBuilder *objects, const char *path)
{
  g_autoptr (LwElfFile) elf = lw_elf_file_open (path, NULL);
  const char *link = elf != NULL ? lw_elf_file_get_debug_link (elf) : NULL;
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *beside = g_build_filename (folder, link, NULL);
  g_autofree char *below = g_build_filename (folder, ".debug", link, NULL);

  g_strv_builder_add (objects, path);
  if (link != NULL)
    g_strv_builder_add_many (objects, beside, below, NULL);
}

LwSymbolIndex *
lw_symbol_index_new (const char *program, GCancellable *cancellable)
{
  LwSymbolIndex *self = g_new (LwSymbolIndex, 1);
  g_autoptr (GStrvBuilder) objects = g_strv_builder_new ();
  g_auto (GStrv) libraries = lw_elf_list_own_libraries (program);

  add_with_debug_file (objects, program);
  for (guint i = 0; libraries[i] != NULL; i++)
    add_with_debug_file (objects, libraries[i]);
  self->objects = g_strv_builder_end (objects);
  self->stamps = g_new (LwFileStamp, g_strv_length (self->objects));
  for (guint i = 0; self->objects[i] != NULL; i++)
    self->stamps[i] = lw_file_stamp_get (self->objects[i]);
  self->strings = g_string_chunk_new (1 << 16);
  self->symbols = lw_symbols_read ((const char *const *) self->objects, self->strings, cancellable);
  return self;
}

void
lw_symbol_index_free (LwSymbolIndex *self)
{
  g_array_unref (self->symbols);
  g_string_chunk_free (self->strings);
  g_free (self->stamps);
  g_strfreev (self->objects);
  g_free (self);
}

gboolean
lw_symbol_index_is_current (LwSymbolIndex *self, const char *program)
{
  for (guint i = 0; self->objects[i] != NULL; i++)
    if (!lw_file_stamp_equal (self->stamps[i], lw_file_stamp_get (self->objects[i])))
      return FALSE;
  return g_str_equal (self->objects[0], program);
}

gboolean
lw_symbol_index_is_empty (LwSymbolIndex *self)
{
  return self->symbols->len == 0;
}

static const LwSymbol *
get (LwSymbolIndex *self, guint index)
{
  return &g_array_index (self->symbols, LwSymbol, index);
}

char *
lw_symbol_dup_full_name (const LwSymbol *self)
{
  return g_strconcat (self->scope, *self->scope != '\0' ? "::" : "", self->name, NULL);
}

const char *
lw_symbol_locate (const LwSymbol *self, LwSourceMap *map, const char *text, int *line)
{
  g_autofree char *path = lw_source_map_resolve (map, self->file);
  gboolean looks_up = self->kind != LW_SYMBOL_ENUMERATOR;
  int edited = path != NULL ? lw_source_map_to_text_line (map, path, self->line) : self->line;
  int as_built = self->line;
  const char *name;
  const char *unmoved;

  /* The map has the edits since the last run began, of which a later build may have some. */
  *line = edited;
  name = lw_source_find_name (text, self->name, line, looks_up);
  if (*line == edited || edited == self->line)
    return name;
  unmoved = lw_source_find_name (text, self->name, &as_built, looks_up);
  if (as_built != self->line)
    return name;
  *line = as_built;
  return unmoved;
}

static const char *
find_compiled_name (LwSymbolIndex *self, LwSourceMap *map, const char *path)
{
  g_autoptr (GHashTable) tried = g_hash_table_new (NULL, NULL);
  const char *name = strrchr (path, '/') + 1;

  for (guint i = 0; i < self->symbols->len; i++)
    {
      const char *file = get (self, i)->file;

      if (g_hash_table_add (tried, (gpointer) file) && g_str_has_suffix (file, name) &&
          lw_source_map_matches (map, file, path))
        return file;
    }
  return NULL;
}

/* That of the last function or type to begin above the use. */
static void
find_scope (LwSymbolIndex *self, Use *use)
{
  const LwSymbol *last = NULL;

  for (guint i = 0; i < self->symbols->len; i++)
    {
      const LwSymbol *symbol = get (self, i);

      if (symbol->file == use->file && symbol->kind <= LW_SYMBOL_FUNCTION &&
          symbol->line <= use->line && (last == NULL || symbol->line > last->line) &&
          (!symbol->is_declaration || symbol->is_member))
        last = symbol;
    }
  use->in_class =
      last == NULL || last->is_member || last->lacks_scope || last->kind == LW_SYMBOL_TYPE;
  use->scope = last != NULL && last->kind == LW_SYMBOL_TYPE
                   ? lw_symbol_dup_full_name (last)
                   : g_strdup (last != NULL ? last->scope : "");
}

static int
compare_matches (gconstpointer a, gconstpointer b)
{
  return ((const Match *) a)->rank - ((const Match *) b)->rank;
}

/* The innermost one that is in scope. */
static const LwSymbol *
find_local (GPtrArray *named, LwSourceMap *map, const char *text, const Use *use)
{
  g_autoptr (GArray) locals = g_array_new (FALSE, FALSE, sizeof (Match));
  const LwSymbol *best = NULL;
  const char *best_name = NULL;

  for (guint i = 0; i < named->len; i++)
    {
      const LwSymbol *symbol = named->pdata[i];

      if (symbol->kind == LW_SYMBOL_LOCAL && symbol->file == use->file)
        g_array_append_val (locals, ((Match){ symbol, ABS (symbol->line - use->line) }));
    }
  g_array_sort (locals, compare_matches);

  for (guint i = 0; i < MIN (locals->len, MAX_LOCALS); i++)
    {
      const LwSymbol *symbol = g_array_index (locals, Match, i).symbol;
      const char *name = lw_symbol_locate (symbol, map, text, &(int){ 0 });

      if (name != NULL && (best == NULL || name > best_name) &&
          lw_source_is_in_scope (name, use->reference->start))
        {
          best = symbol;
          best_name = name;
        }
    }
  return best;
}

static gboolean
has_part (const char *scope, const char *name, gboolean must_be_last)
{
  gsize length = strlen (name);

  for (const char *part = scope; (part = strstr (part, name)) != NULL; part++)
    if ((part == scope || part[-1] == ':') &&
        (part[length] == '\0' || (!must_be_last && part[length] == ':')))
      return TRUE;
  return FALSE;
}

static gboolean
is_constructor (const LwSymbol *symbol)
{
  return symbol->is_member && has_part (symbol->scope, symbol->name, TRUE);
}

/* Lower is likelier, and only the lowest count. G_MAXINT cannot be meant. */
static int
rank_for_use (const LwSymbol *symbol, const Use *use)
{
  const LwReference *reference = use->reference;
  gsize length = strlen (symbol->scope);

  if (symbol->kind == LW_SYMBOL_LOCAL ||
      (is_constructor (symbol) && g_strcmp0 (reference->qualifier, reference->name) != 0))
    return G_MAXINT;
  if (reference->is_member)
    return symbol->is_member || (symbol->lacks_scope && symbol->kind == LW_SYMBOL_FUNCTION)
               ? 0
               : G_MAXINT;
  if (reference->qualifier != NULL)
    return has_part (symbol->scope, reference->qualifier, TRUE)                           ? 0
           : symbol->lacks_scope || has_part (symbol->scope, reference->qualifier, FALSE) ? 1
                                                                                          : 2;
  if (length > 0 && g_str_has_prefix (use->scope, symbol->scope) &&
      strchr (":", use->scope[length]) != NULL)
    return -(int) length;
  if (symbol->is_member && !use->in_class)
    return G_MAXINT;
  /* A static one hides its namesakes in other files. */
  return symbol->file == use->file && !symbol->is_member && !symbol->is_declaration ? 0 : 1;
}

/* The first @limit, without the declarations of what is defined among them. */
static GPtrArray *
take_best (GArray *matches, guint limit)
{
  g_autoptr (GHashTable) defined = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GPtrArray *best = g_ptr_array_new ();

  g_array_sort (matches, compare_matches);
  for (guint i = 0; i < matches->len; i++)
    if (!g_array_index (matches, Match, i).symbol->is_declaration)
      g_hash_table_add (defined,
                        lw_symbol_dup_full_name (g_array_index (matches, Match, i).symbol));

  for (guint i = 0; i < matches->len && best->len < limit; i++)
    {
      const LwSymbol *symbol = g_array_index (matches, Match, i).symbol;
      g_autofree char *name = lw_symbol_dup_full_name (symbol);

      if (!symbol->is_declaration || !g_hash_table_contains (defined, name))
        g_ptr_array_add (best, (gpointer) symbol);
    }
  return best;
}

static GPtrArray *
find_likeliest (GPtrArray *named, const Use *use)
{
  g_autoptr (GArray) matches = g_array_new (FALSE, FALSE, sizeof (Match));
  int lowest = G_MAXINT - 1;

  for (guint i = 0; i < named->len; i++)
    lowest = MIN (lowest, rank_for_use (named->pdata[i], use));
  for (guint i = 0; i < named->len; i++)
    {
      const LwSymbol *symbol = named->pdata[i];

      if (rank_for_use (symbol, use) == lowest)
        g_array_append_val (matches, ((Match){ symbol, symbol->is_foreign }));
    }
  return take_best (matches, G_MAXUINT);
}

GPtrArray *
lw_symbol_index_look_up (LwSymbolIndex *self,
                         LwSourceMap *map,
                         const char *path,
                         const char *text,
                         const LwReference *reference)
{
  g_autoptr (GPtrArray) named = g_ptr_array_new ();
  Use use = { reference, find_compiled_name (self, map, path),
              lw_source_map_to_program_line (map, path, reference->line) };
  const LwSymbol *local = NULL;
  GPtrArray *found;

  for (guint i = 0; i < self->symbols->len; i++)
    if (g_str_equal (get (self, i)->name, reference->name))
      g_ptr_array_add (named, (gpointer) get (self, i));

  if (!reference->is_member && reference->qualifier == NULL)
    local = find_local (named, map, text, &use);
  if (local != NULL)
    {
      found = g_ptr_array_new ();
      g_ptr_array_add (found, (gpointer) local);
      return found;
    }

  find_scope (self, &use);
  found = find_likeliest (named, &use);
  g_free (use.scope);
  return found;
}

GPtrArray *
lw_symbol_index_search (LwSymbolIndex *self, const char *query, guint limit)
{
  const char *colons = g_strrstr (query, "::");
  const char *name = colons != NULL ? colons + strlen ("::") : query;
  g_autofree char *scope = g_strndup (query, colons != NULL ? (gsize) (colons - query) : 0);
  g_autoptr (GArray) matches = g_array_new (FALSE, FALSE, sizeof (Match));

  for (guint i = 0; i < self->symbols->len; i++)
    {
      const LwSymbol *symbol = get (self, i);
      int rank = symbol->kind != LW_SYMBOL_LOCAL ? lw_name_rank (symbol->name, name) : -1;

      /* The user's own come first, and of equally good ones the shortest. */
      if (rank >= 0 && strcasestr (symbol->scope, scope) != NULL)
        g_array_append_val (matches,
                            ((Match){ symbol, (2 * rank + (symbol->is_foreign ? 5 : 0)) * 1024 +
                                                  (int) MIN (strlen (symbol->name), 500) * 2 +
                                                  is_constructor (symbol) }));
    }
  return take_best (matches, limit);
}
