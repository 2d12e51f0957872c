#pragma once

#include "core/source/lw-source-map.h"

/* The text of a @file that the debugger names, without the edits that the program has not seen.
 * NULL if it is not found. */
char *lw_source_read (LwSourceMap *map, const char *file);
/* Some lines of that text, or NULL. */
char *lw_source_read_lines (LwSourceMap *map, const char *file, int first, int count);
