#pragma once

#include <glib.h>

/* Each node of a captured job has one process that watches the others there, and gathers their
 * evidence. It is Lanewise, with this option, the run's folder, the library's and the node's. */
#define LW_MONITOR_OPTION "--capture-monitor"
/* The one that the supervisor starts has this instead. It says on its standard input, a socket,
 * when it listens. It lasts until that is closed, and then removes all three folders. */
#define LW_FIRST_MONITOR_OPTION "--capture-first-monitor"

/* Returns the exit status. */
int lw_monitor_main (gboolean is_first, const char *run, const char *library, const char *node);
