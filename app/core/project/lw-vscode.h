#pragma once

#include "core/base/lw-json.h"

/* Turns the cuda-gdb and cppdbg entries of a launch.json into checked configurations. @tasks is
 * the tasks.json beside it, or NULL. @notes gets a sentence for each thing that is left out. */
JsonArray *lw_vscode_import (JsonObject *launch, JsonObject *tasks, GPtrArray *notes);

/* lw-vscode-tasks.c */
char *lw_vscode_dup_task_command (JsonObject *tasks, const char *label, GError **error);
JsonObject *lw_vscode_dup_for_linux (JsonObject *entry);
char *lw_vscode_dup_scalar (JsonNode *node);
