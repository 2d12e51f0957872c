#pragma once

#include "core/project/lw-configuration.h"
#include "core/project/lw-variables.h"
#include "core/system/lw-target.h"

typedef enum
{
  LW_WORK_CONFIGURE, /* has CMake or meson list the targets */
  LW_WORK_CLEAN,
  LW_WORK_BUILD,
  LW_WORK_REBUILD,
  /* These start the program, after a build if the configuration has one. */
  LW_WORK_START,
  LW_WORK_RUN,   /* without a debugger */
  LW_WORK_CHECK, /* under the Memory Checker */
} LwWork;

/* A command for a shell. Both members are NULL if there is none. */
typedef struct
{
  char *command;
  char *written; /* the configuration's own part of it, which needs approval; or NULL */
} LwBuildStep;

/* A configuration made ready for use: variables filled in, paths absolute, text turned to bytes. */
typedef struct
{
  LwTarget *target;
  LwVia *via;        /* behind which it runs, or NULL; the session owns it */
  char *via_command; /* NULL unless the configuration has named that */
  char *environment_file;
  GPtrArray *notes;    /* sentences about that file, once it has been read */
  GPtrArray *mappings; /* from, to, from, to… */

  LwBuildStep build;
  LwBuildStep clean;
  char *build_folder;
  GStrv build_environment;
  char *source; /* the lone source file that is built, or NULL */

  /* As in LwVariables. */
  JsonObject *questions;
  gboolean uses_build_system;
  char *target_name; /* of the build system's target that it runs, or NULL */
  gboolean follows_choice;
  char *obstacle;
} LwLaunch;

static inline gboolean
lw_work_starts (LwWork work)
{
  return work >= LW_WORK_START;
}

/* @configuration has been checked. The result borrows nothing. */
LwLaunch *lw_launch_new (JsonObject *configuration, const LwLaunchContext *context);
void lw_launch_free (LwLaunch *self);
/* Puts the file's variables before the configuration's own, which so win. A build may make the
 * file, so it is read just before the program starts. */
gboolean lw_launch_read_environment_file (LwLaunch *self, GError **error);
/* The debugger and its arguments, to show; NULL if the configuration sets neither. */
char *lw_launch_dup_debugger_command (const LwLaunch *self);
/* Adds what @work would run that the configuration has named. */
void lw_launch_list_commands (const LwLaunch *self, LwWork work, GPtrArray *commands);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwLaunch, lw_launch_free)
