#pragma once

#include "core/gdb/lw-gdb-run.h"
#include "core/inferior/lw-inferior.h"

void lw_data_breakpoint_add (LwInferior *inferior, const char *expression);
void lw_data_breakpoint_explain (LwInferior *inferior, LwJob *job, LwStop *stop);
