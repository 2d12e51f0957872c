#pragma once

#include "core/session/lw-session.h"

/* Watches over a new debugger until the first stop: gives up on one that never answers, and shows
 * progress through a long start. */
void lw_startup_watch (LwSession *session, const char *debugger);
void lw_startup_unwatch (LwBackend *backend);
gboolean lw_startup_is_news (LwBackend *backend, const char *warning);
const char *lw_startup_get_silent_debugger (LwBackend *backend);
