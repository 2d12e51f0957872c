#pragma once

#include "core/project/lw-build-system.h"

/* The hooks are those of the public functions of the same names. */
typedef struct
{
  const char *name;
  const char *program;
  const char *project_file;

  /* Optional. */
  void (*add_presets) (LwBuildSystem *self, GPtrArray *notes);
  /* The file that is written anew whenever the targets change; NULL if there is none yet. */
  char *(*find_index) (LwBuildSystem *self);
  gboolean (*add_targets) (LwBuildSystem *self, const char *index, GError **error);
  char *(*prepare_configure) (LwBuildSystem *self, GError **error);
  char *(*dup_build) (LwBuildSystem *self, const LwBuildTarget *target);
  char *(*dup_clean) (LwBuildSystem *self);
} LwBuildTool;

struct _LwBuildSystem
{
  const LwBuildTool *tool;
  char *folder;
  GPtrArray *presets;
  const LwPreset *preset;
  gint64 presets_modified; /* the latest of their files */

  GPtrArray *targets;
  LwFileStamp index; /* that the targets were read from; zero if they were not */
};

extern const LwBuildTool lw_cmake;
extern const LwBuildTool lw_meson;

/* These copy their arguments. */
void lw_build_system_add_preset (LwBuildSystem *self, const LwPreset *preset);
void lw_build_system_add_target (LwBuildSystem *self, const LwBuildTarget *target);
/* A path as one word of a command. */
char *lw_build_system_quote_path (LwBuildSystem *self, const char *path);
/* @name is relative to the preset's folder. */
gboolean
lw_build_system_write (LwBuildSystem *self, const char *name, const char *text, GError **error);

/* lw-cmake-presets.c */
void lw_cmake_add_presets (LwBuildSystem *self, GPtrArray *notes);
