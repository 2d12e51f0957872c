#pragma once

#include "core/search/lw-spot.h"
#include "core/symbols/lw-source-text.h"

/* The definitions that debug information lacks, found in the text of the files under @root. Both
 * return a new array of LwSpots, and only a fiber may call them. */

GPtrArray *
lw_find_macros (const char *name, const char *root, GHashTable *unsaved, GCancellable *cancellable);
/* What the file at @includer means by “#include @name”. */
GPtrArray *lw_find_included_files (const char *name,
                                   const char *includer,
                                   const char *root,
                                   GCancellable *cancellable);
