#pragma once

#include "core/project/lw-workspace.h"
#include "shell/window/lw-window.h"

/* What a project has to ask or tell before it continues. A script run never gets here. */
typedef void (*LwApprovedFunc) (LwWindow *window, LwWork work);
typedef void (*LwReopenFunc) (LwWindow *window, const char *path, char **arguments);

void
lw_ask_approval (LwWindow *window, LwWorkspace *workspace, LwWork work, LwApprovedFunc approved);
void
lw_ask_about_damage (LwWindow *window, const char *file, const char *cause, LwReopenFunc reopen);
void lw_tell_open_failed (LwWindow *window, const char *cause);
