#pragma once

#include "core/session/lw-session.h"
#include "core/targets/lw-dump-file.h"

/* Notices a debugger that leaves a command unanswered, and offers a restart until it answers. */
typedef struct _LwWatchdog LwWatchdog;

LwWatchdog *lw_watchdog_new (LwSession *session);
void lw_watchdog_free (LwWatchdog *self);
void lw_watchdog_fit_dump (LwWatchdog *self, const LwDumpFile *dump);
gboolean lw_watchdog_is_frozen (LwWatchdog *self);
