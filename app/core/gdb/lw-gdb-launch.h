#pragma once

#include "core/gdb/lw-backend.h"
#include "core/gdb/lw-batch.h"
#include "core/gdb/lw-gdb-run.h"
#include "core/gdb/lw-gdb-version.h"
#include "core/session/lw-target.h"

/* The debugger takes a dump's path raw, so it gets a descriptor instead. */
#define LW_GDB_DUMP_FD 3

LwBackend *lw_gdb_spawn (const char *debugger,
                         const LwTarget *target,
                         gboolean reads_init_files,
                         GError **error);
void lw_gdb_add_settings (LwBatch *batch);
gboolean lw_gdb_set_up (LwJob *job, LwDebuggerInfo *info, GError **error);
gboolean
lw_gdb_prepare_program (LwJob *job, const LwTarget *target, const char *terminal, GError **error);
LwStop *lw_gdb_find_first_stop (LwJob *job, LwStopReason reason);
