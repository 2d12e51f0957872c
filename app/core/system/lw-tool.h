#pragma once

#include <gio/gio.h>

/* What a program prints, as UTF-8. It blocks, so the window calls it in a thread. NULL if the
 * program fails, takes too long or is cancelled. */
char *lw_tool_ask (const char *const *argv, GCancellable *cancellable, GError **error);
