#pragma once

#include "core/source/lw-compiled-file.h"

/* What a program, library or dump records about its source files. */
typedef struct _LwObjectSources LwObjectSources;

LwObjectSources *lw_object_sources_read (const char *path);
void lw_object_sources_free (LwObjectSources *self);
gboolean lw_object_sources_is_current (LwObjectSources *self);
const GPtrArray *lw_object_sources_get_files (LwObjectSources *self);
const GPtrArray *lw_object_sources_get_missing_parts (LwObjectSources *self);
