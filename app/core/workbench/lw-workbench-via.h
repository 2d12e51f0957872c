#pragma once

#include "core/workbench/lw-workbench.h"

/* The machine behind the command that the user has named for the session; or NULL. */
LwMachine *lw_workbench_get_machine (LwWorkbench *self);
/* What a @path that the user has given means: with such a command, a file of that machine. */
char *lw_workbench_locate (LwWorkbench *self, const char *path);
/* Names @command for the session, connects, and then opens @words: a path and its arguments, or
 * NULL. */
void lw_workbench_connect (LwWorkbench *self, const char *command, char **words);
