#pragma once

#include "core/session/lw-session.h"

/* Notices a debugger that leaves a command unanswered, and offers a restart until it answers. */
typedef struct _LwWatchdog LwWatchdog;

LwWatchdog *lw_watchdog_new (LwSession *session);
void lw_watchdog_free (LwWatchdog *self);
gboolean lw_watchdog_is_suspended (LwWatchdog *self);
