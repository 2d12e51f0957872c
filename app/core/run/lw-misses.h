#pragma once

#include "core/inferior/lw-inferior.h"

/* For the end of a run. It writes each reason to Output, and returns the first about a breakpoint
 * that could not have been hit, or NULL. May wait. */
char *lw_misses_explain (LwInferior *inferior, LwJob *job);
