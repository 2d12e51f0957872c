#pragma once

#include "core/gdb/lw-gdb-run.h"
#include "core/inferior/lw-inferior.h"

/* The program must be stopped. A refusal comes as the inferior's "problem". */
void lw_data_breakpoint_add (LwInferior *inferior, const char *expression);
/* Gives the old and the new value as Watch would, or takes them away if they do not tell. May
 * wait. */
void lw_data_breakpoint_explain (LwInferior *inferior, LwJob *job, LwStop *stop);
