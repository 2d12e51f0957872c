#pragma once

#include "core/diagnosis/lw-sass.h"
#include "core/gdb/lw-gdb-code.h"

/* The ways through a function. @code is all of it, as LwInstructions; places are indices. */

int lw_flow_find (const GArray *code, guint64 pc);
const char *lw_flow_get_text (const GArray *code, guint index);
LwFlow lw_flow_get (const GArray *code, guint index, int *target, gboolean *goes_on);
gboolean lw_flow_leads (const GArray *code, guint from, guint to, int avoid);
int lw_flow_find_barrier (const GArray *code, guint index);
