#pragma once

#include "core/inferior/lw-inferior.h"

/* Writes a line to Output for each LwFocus in @threads. May wait. */
void lw_trace_log (LwInferior *inferior, LwJob *job, const char *format, const GArray *threads);
