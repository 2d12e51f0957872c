#pragma once

#include <glib.h>

/* The words that have @command run a shell. */
GStrv lw_via_command_make_argv (const char *command, GError **error);
/* "gpu7" for "ssh -p 22 me@gpu7" and "box" for "docker exec -i box", but "srun" for "srun -n 1". */
char *lw_via_command_make_name (const char *command);
/* Why it has not run that shell, from its wait @status and its @last_line, which may be NULL. */
char *lw_via_command_explain_exit (int status, const char *last_line);
