#pragma once

#include "core/diagnosis/lw-sass.h"
#include "core/gdb/lw-gdb-code.h"

/* The ways through a function. @code is all of it, as LwInstructions; places are indices. */

int lw_paths_find (const GArray *code, guint64 pc);
const char *lw_paths_get_text (const GArray *code, guint index);
LwTurn lw_paths_get (const GArray *code, guint index, int *target, gboolean *goes_on);
gboolean lw_paths_leads (const GArray *code, guint from, guint to, int avoid);
int lw_paths_find_barrier (const GArray *code, guint index);
