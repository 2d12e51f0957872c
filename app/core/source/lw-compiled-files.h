#pragma once

#include "core/source/lw-object-sources.h"

/* The source files that a program and its libraries, or a dump, were compiled from. */
typedef struct _LwCompiledFiles LwCompiledFiles;

LwCompiledFiles *lw_compiled_files_new (void);
void lw_compiled_files_free (LwCompiledFiles *self);
/* Starts over, unless it is the same program and nothing has been rebuilt. Returns whether it did.
 * @path may be NULL. */
gboolean lw_compiled_files_set_program (LwCompiledFiles *self, const char *path);
/* NULL if there is none. */
LwObjectSources *lw_compiled_files_get_program (LwCompiledFiles *self);
/* Returns whether that has added any files. */
gboolean lw_compiled_files_add_library (LwCompiledFiles *self, const char *path);
gboolean lw_compiled_files_has_object (LwCompiledFiles *self, const char *path);
/* The LwCompiledFiles that have the base name of @path. */
const GPtrArray *lw_compiled_files_list_named (LwCompiledFiles *self, const char *path);
/* @path is as the debugger names it. NULL if nothing is known of it. */
LwCompiledFile *lw_compiled_files_find (LwCompiledFiles *self, const char *path);
gboolean lw_compiled_files_has_folder (LwCompiledFiles *self, const char *folder);
/* Whether a file is gone, and the debugger would take another for it: one of its name in the
 * compiler's working folder or in its own. */
gboolean lw_compiled_files_can_be_mistaken (LwCompiledFiles *self, const char *working_folder);
/* Whether a file was compiled through a symbolic link of another name, or the program does not name
 * its files, as Python does not. */
gboolean lw_compiled_files_may_have_alias (LwCompiledFiles *self, const char *working_folder);
