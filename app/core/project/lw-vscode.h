#pragma once

#include "core/base/lw-json.h"

/* Turns the cuda-gdb and cppdbg entries of a launch.json into a new array of checked
 * configurations. @tasks is the tasks.json beside it, or NULL. @notes gets a sentence for each
 * thing that is skipped. */
JsonArray *lw_vscode_import (JsonObject *launch, JsonObject *tasks, GPtrArray *notes);

/* lw-vscode-tasks.c */

/* The task runs after those that it depends on, each in a subshell of its own. */
char *lw_vscode_dup_task_command (JsonObject *tasks, const char *label, GError **error);
/* @entry, which may be NULL, with the members of its "linux" on top. */
JsonObject *lw_vscode_dup_for_linux (JsonObject *entry);
/* People write 1024 and true where a string belongs. NULL for anything else. */
char *lw_vscode_dup_scalar (JsonNode *node);
