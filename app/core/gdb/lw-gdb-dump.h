#pragma once

#include "core/gdb/lw-gdb-run.h"
#include "core/gdb/lw-gdb-version.h"
#include "core/system/lw-dump-file.h"
#include "core/system/lw-target.h"

/* Functions that take a job may wait. The caller owns any result that is not const. */

/* Refuses the damage that can be seen without the debugger, which would never finish. */
gboolean lw_gdb_inspect_dump (LwJob *job, const char *path, LwDumpFile *dump, GError **error);
LwStop *lw_gdb_open_dump (LwJob *job,
                          const LwTarget *target,
                          const LwDumpFile *dump,
                          const LwDebuggerInfo *debugger,
                          GError **error);
/* Of the dump that the job's debugger has open; 0 for any other target. Does not wait. */
LwOmissions lw_gdb_get_dump_omissions (LwJob *job);
/* Whether that dump has managed memory at @address. The debugger cannot read it. Does not wait. */
gboolean lw_gdb_dump_has_managed (LwJob *job, guint64 address);
/* Of a host core file alone. */
LwStop *lw_gdb_open_core (LwJob *job, const char *path, GError **error);
