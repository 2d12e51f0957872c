#pragma once

#include "core/source/lw-object-sources.h"

/* The source files that a program and its libraries, or a dump, were compiled from. */
typedef struct _LwCompiledFiles LwCompiledFiles;

LwCompiledFiles *lw_compiled_files_new (void);
void lw_compiled_files_free (LwCompiledFiles *self);
gboolean lw_compiled_files_set_program (LwCompiledFiles *self, const char *path);
LwObjectSources *lw_compiled_files_get_program (LwCompiledFiles *self);
gboolean lw_compiled_files_add_library (LwCompiledFiles *self, const char *path);
const GPtrArray *lw_compiled_files_list_named (LwCompiledFiles *self, const char *path);
LwCompiledFile *lw_compiled_files_find (LwCompiledFiles *self, const char *path);
gboolean lw_compiled_files_has_folder (LwCompiledFiles *self, const char *folder);
gboolean lw_compiled_files_can_be_mistaken (LwCompiledFiles *self, const char *working_folder);
