#pragma once

#include <gio/gio.h>

/* Every program that Lanewise starts for itself is found and started here. A folder that is only
 * open, or that Lanewise was started in, may be a stranger's, so nothing is loaded from it. */

/* The absolute path of a program, or NULL. A @name without a slash is looked up in the absolute
 * entries of PATH. */
char *lw_spawn_find_program (const char *name);
/* A tool starts in the root folder. Its search paths have absolute entries only, so they stay
 * harmless when it moves to the folder of a program that is run. */
GSubprocessLauncher *lw_spawn_new_launcher (GSubprocessFlags flags);
/* The same, for one that leads a session on the device @terminal, which may be NULL, and that ends
 * with Lanewise. */
GSubprocessLauncher *lw_spawn_new_on_terminal (const char *terminal, GError **error);
/* Does nothing once @leader has ended. */
void lw_spawn_signal_group (GSubprocess *leader, int number);
