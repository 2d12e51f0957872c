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

LwLaunch *lw_launch_new (JsonObject *configuration, const char *folder, gboolean is_project);
void lw_launch_free (LwLaunch *self);
gboolean lw_launch_read_environment_file (LwLaunch *self, GError **error);
char *lw_launch_dup_debugger_command (const LwLaunch *self);

char *lw_launch_lookup_variable (const char *name, const char *folder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwLaunch, lw_launch_free)
