#pragma once

#include "core/source/lw-source-map.h"
#include "core/symbols/lw-source-text.h"
#include "core/symbols/lw-symbol-reader.h"

/* The symbols of a program and its own libraries, or of a dump. It goes by names and scopes, and
 * does not know the types of expressions. Results are new arrays of const LwSymbols, which belong
 * to the index. */
typedef struct _LwSymbolIndex LwSymbolIndex;

/* It blocks. */
LwSymbolIndex *lw_symbol_index_new (const char *program, GCancellable *cancellable);
void lw_symbol_index_free (LwSymbolIndex *self);
/* Whether reading @program would give the same. */
gboolean lw_symbol_index_is_current (LwSymbolIndex *self, const char *program);
gboolean lw_symbol_index_is_empty (LwSymbolIndex *self);

/* What @reference may mean in the file at @path, whose present @text it points into. */
GPtrArray *lw_symbol_index_look_up (LwSymbolIndex *self,
                                    LwSourceMap *map,
                                    const char *path,
                                    const char *text,
                                    const LwReference *reference);
/* The best @limit for “NAME” or “SCOPE::NAME”, of which a part or some letters are enough. */
GPtrArray *lw_symbol_index_search (LwSymbolIndex *self, const char *query, guint limit);

/* Such as “geo::Box::area”. */
char *lw_symbol_dup_full_name (const LwSymbol *self);
/* Its name in the present @text of its file, which may have changed since it was compiled, or NULL.
 * Sets @line either way. */
const char *lw_symbol_locate (const LwSymbol *self, LwSourceMap *map, const char *text, int *line);
