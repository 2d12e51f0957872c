#pragma once

#include "core/project/lw-configuration.h"
#include "core/system/lw-target.h"

/* A configuration made ready for use: variables filled in, paths absolute, text turned to bytes. */
typedef struct
{
  LwTarget *target;
  char *build; /* a shell command, or NULL */
  char *environment_file;
  GPtrArray *notes;    /* sentences about that file, once it has been read */
  GPtrArray *mappings; /* from, to, from, to… */
} LwLaunch;

/* @configuration has been checked. Relative paths start at @folder. Without @is_project there are
 * no variables, and the working folder defaults to Lanewise's own instead of @folder. */
LwLaunch *lw_launch_new (JsonObject *configuration, const char *folder, gboolean is_project);
void lw_launch_free (LwLaunch *self);
/* Puts the file's variables before the configuration's own, which so win. A build may make the
 * file, so it is read just before the program starts. */
gboolean lw_launch_read_environment_file (LwLaunch *self, GError **error);
/* The debugger and its arguments, to show; NULL if the configuration sets neither. */
char *lw_launch_dup_debugger_command (const LwLaunch *self);

/* The value of ${@name}, or NULL if there is no such variable. The names are Visual Studio Code's.
 */
char *lw_launch_lookup_variable (const char *name, const char *folder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwLaunch, lw_launch_free)
