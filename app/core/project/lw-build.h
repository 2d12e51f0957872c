#pragma once

#include <gio/gio.h>

#include "core/project/lw-build-message.h"

/* One run of a build command, by bash, in a process group of its own. */
typedef struct _LwBuild LwBuild;

/* @error is NULL on success, and G_IO_ERROR_CANCELLED after lw_build_cancel(). The build may be
 * freed in here. */
typedef void (*LwBuildDoneFunc) (const GError *error, gpointer data);

/* Does not wait. The caller frees the result; @done is not called if this fails. @environment
 * has NAME=VALUE strings, and may be NULL. */
LwBuild *lw_build_start (const char *command,
                         const char *folder,
                         char **environment,
                         LwLog *log,
                         LwBuildDoneFunc done,
                         gpointer data,
                         GError **error);
/* Ends the command and all that it has started. */
void lw_build_cancel (LwBuild *self);
/* Its text is NULL if no line looked like an error. Its file is absolute, or NULL. */
const LwBuildMessage *lw_build_get_first_error (LwBuild *self);
/* A build that still runs is ended, without a call of its function. */
void lw_build_free (LwBuild *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (LwBuild, lw_build_free)
