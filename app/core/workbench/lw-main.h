#pragma once

#include "core/workbench/lw-workbench.h"

/* Shows @workbench until the user or the @script, which may be NULL, has finished, and sets the
 * exit status. It fails only if it cannot begin. */
typedef gboolean (*LwMainFunc) (LwWorkbench *workbench,
                                const LwOptions *options,
                                GInputStream *script,
                                int *status,
                                GError **error);

/* The main() of both programs: all but the frontend, which is @run. */
int lw_main (int argc, char **argv, const char *name, LwMainFunc run);

/* Calls @func at each SIGINT, SIGTERM and SIGHUP, until the array of sources is freed. */
GArray *lw_main_watch_end_signals (GSourceFunc func, gpointer data);
