#pragma once

#include "core/workbench/lw-script.h"
#include "shell/window/lw-window.h"

/* A script in the window: each line also waits for its result to be painted, and it can look at the
 * screen. */
#define LW_TYPE_WINDOW_SCRIPT (lw_window_script_get_type ())
G_DECLARE_FINAL_TYPE (LwWindowScript, lw_window_script, LW, WINDOW_SCRIPT, LwScript)

LwScript *lw_window_script_new (LwWindow *window);
