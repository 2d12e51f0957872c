#pragma once

#include "core/inferior/lw-inferior.h"

/* Watches over a new debugger until the first stop: gives up on one that never answers, and shows
 * progress through a long start. */
typedef struct _LwStartup LwStartup;

LwStartup *lw_startup_new (LwInferior *inferior, const char *debugger);
void lw_startup_free (LwStartup *self);
gboolean lw_startup_is_news (LwStartup *self, const char *warning);
const char *lw_startup_get_silent_debugger (LwStartup *self);
