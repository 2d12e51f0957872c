#pragma once

#include "shell/window/lw-window.h"

void lw_prompt_for_command (LwWindow *window,
                            const char *command,
                            const char *heading,
                            const char *explanation);
