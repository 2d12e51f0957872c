#pragma once

#include "core/source/lw-compiled-file.h"

/* What a program, library or dump records about its source files. */
typedef struct _LwObjectSources LwObjectSources;

/* The caller frees it. A file that cannot be read records nothing. */
LwObjectSources *lw_object_sources_read (const char *path);
void lw_object_sources_free (LwObjectSources *self);
/* Whether reading it again would give the same. */
gboolean lw_object_sources_is_current (LwObjectSources *self);
/* Of LwCompiledFiles. */
const GPtrArray *lw_object_sources_get_files (LwObjectSources *self);
/* The paths of files with more of the debug information, which were not there. */
const GPtrArray *lw_object_sources_get_missing_parts (LwObjectSources *self);
