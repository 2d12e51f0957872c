#pragma once

#include "core/source/lw-compiled-files.h"
#include "core/source/lw-generated-sources.h"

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
/* A folder that the user named, searched for files that are not where they were compiled. */
void lw_source_map_add_folder (LwSourceMap *self, const char *folder);
/* The target's own folder, searched last. */
void lw_source_map_set_fallback_folder (LwSourceMap *self, const char *folder);
/* What was compiled under the folder @from is under @to. The latest mapping wins. */
void lw_source_map_add_mapping (LwSourceMap *self, const char *from, const char *to);
/* From, to, from, to…, the latest first. */
const GPtrArray *lw_source_map_get_mappings (LwSourceMap *self);
void lw_source_map_clear_mappings (LwSourceMap *self);
/* The absolute path of the file here, or NULL. @path may be NULL. */
char *lw_source_map_resolve (LwSourceMap *self, const char *path);
/* Spares the round trips of resolving each of @paths on another machine. */
void lw_source_map_prefetch (LwSourceMap *self, const GPtrArray *paths);
/* Whether @path is not the user's: it is NULL, the system's, the toolkit's or made by nvcc. */
gboolean lw_source_map_is_external (LwSourceMap *self, const char *path);
/* Whether @path names the file at @local_path. A relative @path matches by its tail. */
gboolean lw_source_map_matches (LwSourceMap *self, const char *path, const char *local_path);
/* The user has found @path at @local_path. The mapping leaves out the tail that the two share, so
 * that it also finds the files in the folders around. */
void lw_source_map_learn (LwSourceMap *self, const char *path, const char *local_path);

/* NULL for a bare program or dump. */
void lw_source_map_set_project_folder (LwSourceMap *self, const char *folder);
/* Whether a project is open, and holds the source @path unless that is NULL. */
gboolean lw_source_map_is_in_project (LwSourceMap *self, const char *path);
/* The folder that the user works in, or NULL if nothing is open. */
char *lw_source_map_dup_root (LwSourceMap *self);
/* Reads what a program or dump records about its sources. @path may be NULL. */
void lw_source_map_set_program (LwSourceMap *self, const char *path);
LwCompiledFiles *lw_source_map_get_compiled_files (LwSourceMap *self);
LwGeneratedSources *lw_source_map_get_generated (LwSourceMap *self);
/* With the compiled file that it stands for. */
LwLikeness lw_source_map_compare (LwSourceMap *self, const char *local_path);
/* The sources of the program itself, without its libraries, as the debugger names them. Takes
 * @files. Both may be NULL. */
void lw_source_map_set_program_files (LwSourceMap *self, GStrv files, const char *main_file);
const char *const *lw_source_map_get_program_files (LwSourceMap *self);
gboolean lw_source_map_is_program_file (LwSourceMap *self, const char *local_path);

/* They last as long as the map. */
LwEdits *lw_source_map_ensure_edits (LwSourceMap *self, const char *local_path);
/* A new run is taken to have been built from the files as they are saved. */
void lw_source_map_forget_saved_edits (LwSourceMap *self);
/* NULL unless the file has been saved over since the run began. */
const char *lw_source_map_get_compiled_text (LwSourceMap *self, const char *path);
/* The two differ while a file is edited under a program that was built before. */
int lw_source_map_to_text_line (LwSourceMap *self, const char *path, int program_line);
/* The same, in the file as it is saved. */
int lw_source_map_to_saved_line (LwSourceMap *self, const char *path, int program_line);
int lw_source_map_to_program_line (LwSourceMap *self, const char *path, int text_line);
