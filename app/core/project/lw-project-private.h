#pragma once

#include "core/project/lw-project.h"

#define LW_WORKSPACE_SUFFIX ".code-workspace"

struct _LwProject
{
  LwLog *log;
  LwVias *vias; /* or NULL */
  char *path;   /* what is opened again: the folder, a file with another name, or the program */
  char *base;
  char *file;        /* NULL for a bare program; it need not exist yet */
  GHashTable *notes; /* those that have been logged */

  JsonArray *own;            /* the configurations that files have */
  JsonArray *configurations; /* those, and then one for each other target */
  LwBuildSystem *build_system;

  /* As in LwLaunchContext. */
  JsonObject *settings;
  JsonObject *folders;
  JsonObject *answers;
  char *current_file;

  gboolean is_persistent;
  gboolean approves_all;
  LwProjectState *state;
};

JsonObject *lw_project_get_root (LwProject *self);

/* lw-project-import.c */

/* Reads the settings, and a workspace's folders, of which the first becomes the project's. */
gboolean lw_project_read_surroundings (LwProject *self, GError **error);
/* The configurations of a project that has no file of its own. */
JsonArray *lw_project_import (LwProject *self, GError **error);
