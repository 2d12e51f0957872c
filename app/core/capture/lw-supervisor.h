#pragma once

#include <glib.h>

/* --capture: see docs/capture.md. @hang_after is in seconds, or 0. Returns the exit status. Call it
 * before any thread has been started. */
int lw_supervisor_main (const char *folder, double hang_after, char **command);
