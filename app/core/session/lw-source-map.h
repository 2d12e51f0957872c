#pragma once

#include <glib.h>

/* Finds, on this machine, the source files that the debugger names. */
typedef struct _LwSourceMap LwSourceMap;

LwSourceMap *lw_source_map_new (void);
void lw_source_map_free (LwSourceMap *self);
void lw_source_map_add_folder (LwSourceMap *self, const char *folder);
void lw_source_map_set_fallback_folder (LwSourceMap *self, const char *folder);
void lw_source_map_add_mapping (LwSourceMap *self, const char *from, const char *to);
const GPtrArray *lw_source_map_get_mappings (LwSourceMap *self);
void lw_source_map_clear_mappings (LwSourceMap *self);
char *lw_source_map_resolve (LwSourceMap *self, const char *path);
gboolean lw_source_map_matches (LwSourceMap *self, const char *path, const char *local_path);
