#pragma once

#include "core/inferior/lw-inferior.h"
#include "core/system/lw-dump-file.h"

/* Notices a debugger that leaves a command unanswered, and offers a restart until it answers. */
typedef struct _LwWatchdog LwWatchdog;

LwWatchdog *lw_watchdog_new (LwInferior *inferior);
void lw_watchdog_free (LwWatchdog *self);
void lw_watchdog_fit_dump (LwWatchdog *self, const LwDumpFile *dump);
gboolean lw_watchdog_is_frozen (LwWatchdog *self);
gboolean lw_watchdog_is_answering (LwWatchdog *self);
