#pragma once

#include "core/project/lw-workspace.h"
#include "shell/window/lw-window.h"

/* Makes the breakpoints, the docks' contents, the open files, the source mappings and the layout
 * of @window follow the project: restored when it is opened, and saved as they change. */
void lw_window_state_attach (LwWindow *window, LwWorkspace *workspace);
