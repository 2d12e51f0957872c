#pragma once

#include "panels/base/lw-alert.h"
#include "panels/base/lw-completer.h"
#include "shell/window/lw-window.h"

/* Asks for one line of text, and runs a command with it. */
#define LW_TYPE_PROMPT (lw_prompt_get_type ())
G_DECLARE_FINAL_TYPE (LwPrompt, lw_prompt, LW, PROMPT, LwAlert)

/* @command is a static string. */
void lw_prompt_for_command (LwWindow *window,
                            const char *command,
                            LwCompletionKind kind,
                            const char *heading,
                            const char *explanation);
/* The same for the name of a file. What comes before the suffix of the initial @name is selected.
 */
void lw_prompt_for_name (LwWindow *window,
                         const char *command,
                         const char *heading,
                         const char *explanation,
                         const char *name);
