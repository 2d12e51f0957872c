#pragma once

#include "core/source/lw-compiled-files.h"

/* Where to look for a source file that is not where it was compiled. */
typedef struct
{
  LwCompiledFiles *compiled;
  GPtrArray *folders;   /* that the user named */
  char *project_folder; /* this and the rest may be NULL */
  char *target_folder;
  char *main_file; /* as the debugger names it */
} LwSourceSearch;

/* The most alike of the files that can be @path, then the one with the longest tail. Or NULL. */
char *lw_source_search_find (const LwSourceSearch *self, const char *path);
/* There is a file at @path. If it is not what was compiled, and a folder that the user named has
 * that, returns the latter. */
char *lw_source_search_find_original (const LwSourceSearch *self, const char *path);
