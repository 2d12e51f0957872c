#pragma once

#include "core/project/lw-workspace.h"
#include "shell/window/lw-window.h"

/* Adds the action "win.configuration", with its button in the toolbar and its menu under Build. */
void lw_configuration_chooser_add (LwWindow *window, LwWorkspace *workspace);
