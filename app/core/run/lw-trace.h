#pragma once

#include "core/inferior/lw-inferior.h"

void lw_trace_log (LwInferior *inferior, LwJob *job, const char *format, const GArray *threads);
