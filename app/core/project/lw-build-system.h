#pragma once

#include "core/base/lw-file.h"
#include "core/base/lw-json.h"

/* The folder of a preset that is Lanewise's own starts so, inside the project. */
#define LW_OWN_BUILD_FOLDER "build/lanewise-"

/* One way to configure a project. */
typedef struct
{
  char *name;
  char *folder;     /* absolute */
  char *build_type; /* as CMake spells it; NULL if the preset names none */
  gboolean is_own;  /* Debug or Release, as opposed to one of the project's */
} LwPreset;

/* An executable that the project builds. Paths are absolute. */
typedef struct
{
  char *name;
  char *program;
  GStrv sources;
} LwBuildTarget;

/* What CMake or meson knows of a folder. It only reads files and writes down commands, which are
 * for a shell in that folder. Getters return borrowed data. */
typedef struct _LwBuildSystem LwBuildSystem;

/* NULL if @folder has neither a CMakeLists.txt nor a meson.build. */
LwBuildSystem *lw_build_system_detect (const char *folder);
void lw_build_system_free (LwBuildSystem *self);
/* "CMake" */
const char *lw_build_system_get_name (LwBuildSystem *self);
/* "cmake". Approving it approves every command below. */
const char *lw_build_system_get_program (LwBuildSystem *self);

/* Reads the presets, and the targets of the one named @preset or else of the default one. @notes
 * gets a sentence for each thing that cannot be read. */
void lw_build_system_reload (LwBuildSystem *self, const char *preset, GPtrArray *notes);
const GPtrArray *lw_build_system_get_presets (LwBuildSystem *self);
const LwPreset *lw_build_system_get_preset (LwBuildSystem *self);
const LwPreset *lw_build_system_find_preset (LwBuildSystem *self, const char *name);
/* Whether the preset's folder can be built as it is. */
gboolean lw_build_system_is_configured (LwBuildSystem *self);
/* Sorted by name. Empty until the preset has been configured. */
const GPtrArray *lw_build_system_get_targets (LwBuildSystem *self);
const LwBuildTarget *lw_build_system_find_target (LwBuildSystem *self, const char *name);

/* Writes into the preset's folder what the command needs there. */
char *lw_build_system_prepare_configure (LwBuildSystem *self, GError **error);
/* With NULL, of the project's default targets. */
char *lw_build_system_dup_build (LwBuildSystem *self, const LwBuildTarget *target);
char *lw_build_system_dup_clean (LwBuildSystem *self);

/* The source that defines main(), or NULL. */
const char *lw_build_target_find_main (const LwBuildTarget *self);
