#pragma once

#include "shell/window/lw-window.h"

typedef void (*LwScriptDoneFunc) (int exit_status, gpointer data);

void lw_script_run (
    LwWindow *window, GInputStream *input, const char *name, LwScriptDoneFunc done, gpointer data);
