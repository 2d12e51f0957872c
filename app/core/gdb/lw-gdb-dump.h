#pragma once

#include "core/gdb/lw-gdb-run.h"
#include "core/gdb/lw-gdb-version.h"
#include "core/system/lw-dump-file.h"

gboolean lw_gdb_inspect_dump (LwJob *job, const char *path, LwDumpFile *dump, GError **error);
LwStop *lw_gdb_open_dump (LwJob *job,
                          const char *path,
                          const LwDumpFile *dump,
                          const LwDebuggerInfo *debugger,
                          GError **error);
