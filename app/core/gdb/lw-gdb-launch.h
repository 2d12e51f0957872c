#pragma once

#include "core/gdb/lw-backend.h"
#include "core/gdb/lw-batch.h"
#include "core/gdb/lw-gdb-run.h"
#include "core/session/lw-target.h"

typedef struct
{
  char *name; /* "cuda-gdb 13.0", "gdb 13.1" */
  gboolean has_cuda;
} LwDebuggerInfo;

LwBackend *lw_gdb_spawn (const char *debugger,
                         const LwTarget *target,
                         gboolean reads_init_files,
                         GError **error);
char *lw_gdb_parse_version (const char *banner, gboolean has_cuda);
void lw_gdb_add_settings (LwBatch *batch);
gboolean lw_gdb_set_up (LwJob *job, LwDebuggerInfo *info, GError **error);
gboolean
lw_gdb_prepare_program (LwJob *job, const LwTarget *target, const char *terminal, GError **error);
LwStop *lw_gdb_find_first_stop (LwJob *job, LwStopReason reason);
LwStop *lw_gdb_open_dump (LwJob *job, GError **error);
