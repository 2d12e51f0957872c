#pragma once

#include "core/base/lw-json.h"

/* Turns the cuda-gdb, cppdbg and debugpy entries of a launch.json into a new array of checked
 * configurations. @tasks is the tasks.json beside it, or NULL. @notes gets a sentence for each
 * thing that is skipped. */
JsonArray *lw_vscode_import (JsonObject *launch, JsonObject *tasks, GPtrArray *notes);

/* lw-vscode-tasks.c */

/* The task runs after those that it depends on, each in a subshell of its own. With
 * @skips_cmake the tasks of CMake Tools are left out, and the command may so be empty. */
char *lw_vscode_dup_task_command (JsonObject *tasks,
                                  const char *label,
                                  gboolean skips_cmake,
                                  GError **error);
/* Of the task that is called “clean”; NULL if there is none. */
char *lw_vscode_dup_clean_command (JsonObject *tasks);
/* @entry, which may be NULL, with the members of its "linux" on top. */
JsonObject *lw_vscode_dup_for_linux (JsonObject *entry);
/* People write 1024 and true where a string belongs. NULL for anything else. */
char *lw_vscode_dup_scalar (JsonNode *node);
