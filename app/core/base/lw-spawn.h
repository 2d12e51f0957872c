#pragma once

#include <gio/gio.h>

/* Every program that Lanewise starts for itself is found and started here. A folder that is only
 * open, or that Lanewise was started in, may be a stranger's, so nothing is loaded from it. */

char *lw_spawn_find_program (const char *name);
GSubprocessLauncher *lw_spawn_new_launcher (GSubprocessFlags flags);
