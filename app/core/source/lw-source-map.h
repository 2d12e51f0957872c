#pragma once

#include "core/source/lw-compiled-files.h"

/* Finds, on this machine, the source files and the lines that the debugger names. */
typedef struct _LwSourceMap LwSourceMap;

/* How the text of a file has moved away from the program, as LwSplices. The saved ones come first.
 */
typedef struct
{
  GArray *splices;
  guint n_saved;
  GRefString *compiled_text; /* what the file held before the first of those, or NULL */
} LwEdits;

LwSourceMap *lw_source_map_new (void);
void lw_source_map_free (LwSourceMap *self);
void lw_source_map_add_folder (LwSourceMap *self, const char *folder);
void lw_source_map_set_fallback_folder (LwSourceMap *self, const char *folder);
void lw_source_map_add_mapping (LwSourceMap *self, const char *from, const char *to);
const GPtrArray *lw_source_map_get_mappings (LwSourceMap *self);
void lw_source_map_clear_mappings (LwSourceMap *self);
char *lw_source_map_resolve (LwSourceMap *self, const char *path);
gboolean lw_source_map_matches (LwSourceMap *self, const char *path, const char *local_path);
void lw_source_map_learn (LwSourceMap *self, const char *path, const char *local_path);

void lw_source_map_set_project_folder (LwSourceMap *self, const char *folder);
gboolean lw_source_map_is_in_project (LwSourceMap *self, const char *path);
char *lw_source_map_dup_root (LwSourceMap *self);
void lw_source_map_set_program (LwSourceMap *self, const char *path);
LwCompiledFiles *lw_source_map_get_compiled_files (LwSourceMap *self);
LwLikeness lw_source_map_compare (LwSourceMap *self, const char *local_path);
void lw_source_map_set_program_files (LwSourceMap *self, GStrv files, const char *main_file);
const char *const *lw_source_map_get_program_files (LwSourceMap *self);
gboolean lw_source_map_is_program_file (LwSourceMap *self, const char *local_path);

LwEdits *lw_source_map_ensure_edits (LwSourceMap *self, const char *local_path);
void lw_source_map_forget_saved_edits (LwSourceMap *self);
const char *lw_source_map_get_compiled_text (LwSourceMap *self, const char *path);
int lw_source_map_to_text_line (LwSourceMap *self, const char *path, int program_line);
int lw_source_map_to_saved_line (LwSourceMap *self, const char *path, int program_line);
int lw_source_map_to_program_line (LwSourceMap *self, const char *path, int text_line);
