#pragma once

#include "core/gdb/lw-job.h"
#include "core/session/lw-log.h"
#include "core/session/lw-target.h"

/* Connects to a remote target, after running its server command if it has one. That command's
 * output goes to @log, and it ends with the debugger. */
gboolean lw_server_connect (LwJob *job, const LwTarget *target, LwLog *log, GError **error);
void lw_server_stop (LwBackend *backend);
char *lw_server_explain_silence (const LwTarget *target);
